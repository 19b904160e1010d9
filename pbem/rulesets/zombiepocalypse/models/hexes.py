"""Coordinates of flat-topped hexes in lettered columns. Columns B, D, F… are half a hex lower."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from string import ascii_uppercase
from typing import NamedTuple, Protocol, TypeVar

from pbem.rules.wording import counted

MAX_COLUMN_COUNT = 26
MAX_ROW_COUNT = 99
HEX_PATTERN = r"[A-Za-z][ -]?\d{1,3}"

AxialOffset = tuple[int, int]
"""A difference of columns and a difference of axial rows."""

_NEIGHBOR_OFFSETS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
_LINE_EPSILON = 1e-6


class Hex(NamedTuple):
    """Zero-based offset coordinates: `C4` is column 2, row 3."""

    column: int
    row: int

    @classmethod
    def parse_label(cls, text: str) -> "Hex | None":
        """Return the hex that `text` names, such as `C4` or `to hex C4`, or None."""
        match = re.fullmatch(rf"(?:(?:to|at|in|on|hex) )*({HEX_PATTERN})", text.strip(" .,!:"), re.I | re.A)
        if not match:
            return None
        label = match[1]
        return cls(ascii_uppercase.index(label[0].upper()), int(label[1:].strip(" -")) - 1)

    @property
    def axial_row(self) -> int:
        """The row in axial coordinates, in which a direction has the same offset in every column."""
        return self.row - self.column // 2

    def list_neighbors(self) -> list["Hex"]:
        """Return the six adjacent hexes clockwise from the top, in the order of a splash die's faces."""
        neighbors = []
        for column_offset, row_offset in _NEIGHBOR_OFFSETS:
            column = self.column + column_offset
            neighbors.append(Hex(column, self.axial_row + row_offset + column // 2))
        return neighbors

    def get_distance(self, other: "Hex") -> int:
        """Return the number of steps to `other`, ignoring walls."""
        # `get_offset` is inlined, because this is the sort key for thousands of zombies.
        column, row = self
        other_column, other_row = other
        column_offset = other_column - column
        row_offset = other_row - other_column // 2 - row + column // 2
        return (abs(column_offset) + abs(row_offset) + abs(column_offset + row_offset)) // 2

    def get_squared_distance(self, other: "Hex") -> int:
        """Return the squared Euclidean distance to `other`, which breaks ties in `get_distance`."""
        column_offset, row_offset = self.get_offset(other)
        return column_offset * column_offset + column_offset * row_offset + row_offset * row_offset

    def get_offset(self, other: "Hex") -> AxialOffset:
        return other.column - self.column, other.axial_row - self.axial_row

    def __str__(self) -> str:
        return f"{ascii_uppercase[self.column]}{self.row + 1}"


@cache
def trace_lines(column_offset: int, row_offset: int) -> tuple[tuple[AxialOffset, ...], ...]:
    """Return two lines of the hexes strictly between the origin and an axial offset.

    They differ where the exact line runs along the edge of a hex: one passes on each side.
    """
    step_count = max(abs(column_offset), abs(row_offset), abs(column_offset + row_offset))
    return tuple(
        tuple(
            _round_to_hex(column_offset * step / step_count + bias, row_offset * step / step_count + 2 * bias)
            for step in range(1, step_count)
        )
        for bias in (_LINE_EPSILON, -_LINE_EPSILON)
    )


def _round_to_hex(column_offset: float, row_offset: float) -> AxialOffset:
    """Round in cube coordinates, whose sum must stay 0, by correcting the axis with the largest error."""
    exact = (column_offset, row_offset, -column_offset - row_offset)
    rounded = [round(coordinate) for coordinate in exact]
    max_error_axis = max(range(3), key=lambda axis: abs(rounded[axis] - exact[axis]))
    rounded[max_error_axis] -= sum(rounded)
    return rounded[0], rounded[1]


def format_distance(hex_count: int) -> str:
    return counted(hex_count, "hex", "hexes")


class _Positioned(Protocol):
    @property
    def hex(self) -> Hex: ...


PositionedT = TypeVar("PositionedT", bound=_Positioned)


def sort_by_distance(viewpoint: Hex, entities: Sequence[PositionedT]) -> list[PositionedT]:
    """Return `entities` with the nearest to `viewpoint` first. The sort is stable."""
    indexes = _sort_indexes(viewpoint, tuple([entity.hex for entity in entities]))
    return [entities[index] for index in indexes]


@lru_cache(maxsize=8)  # one player's mail sorts the same zombies several times
def _sort_indexes(viewpoint: Hex, positions: tuple[Hex, ...]) -> list[int]:
    distances = list(map(cache(viewpoint.get_distance), positions))  # creatures share hexes
    return sorted(range(len(positions)), key=distances.__getitem__)
