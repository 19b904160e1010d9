"""The content of a map for one audience. Equal maps share one snapshot, which is rendered only once."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from pbem.rules import fold
from pbem.rulesets.zombiepocalypse.models import Hex, Zombie, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.board import Board

SURVIVOR_MARGIN = 6  # hexes shown around each survivor: one move at the default speed
DEFAULT_MARGIN = 1  # hexes shown around a zombie, loot or a wall
MIN_COLUMN_COUNT = 11


@dataclass(frozen=True, slots=True)
class HexOccupants:
    hex: Hex
    survivor_labels: tuple[str, ...]
    zombie_labels: tuple[str, ...]
    names: tuple[str, ...]  # the survivors' names, then the zombies' names


@dataclass(frozen=True, slots=True, eq=False)
class MapSnapshot:
    columns: range
    rows: range
    walls: frozenset[Hex]
    visible_hexes: frozenset[Hex]
    loot_hexes: frozenset[Hex]
    occupants: tuple[HexOccupants, ...]


@lru_cache(maxsize=16)
def assign_survivor_labels(names: tuple[str, ...]) -> dict[str, str]:
    """Return a unique label for each name: its initial and a later ASCII letter, else `P` and a number."""
    labels: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        letters = re.sub("[^a-z]", "", fold(name))
        if len(letters) == 1:
            candidates = [letters.upper()]
        else:
            candidates = [letters[0].upper() + letter for letter in letters[1:]]
        candidates.append(f"P{number}")
        labels[name] = next(label for label in candidates if label not in labels.values())
    return labels


@lru_cache(maxsize=4096)
def _get_zombie_label(name: str) -> str:
    """Return the initial and any trailing number of `name`, or only the number for a name like `Z12`."""
    initial = "".join(re.findall("[a-z]", fold(name))[:1]).upper() or "Z"
    if number_match := re.search(r"[0-9]{1,4}$", name):
        return initial.removeprefix("Z") + number_match[0]
    return initial


def build_map_snapshot(
    world: ZombiepocalypseWorld, zombies: list[Zombie], visible_hexes: frozenset[Hex], include_all_walls: bool
) -> MapSnapshot:
    """Return the map of the active `zombies`, the survivors and the loot, cropped to them.

    If `include_all_walls`, the cropped map also covers every wall.
    """
    return _build_cached_snapshot(
        world.board,
        visible_hexes,
        include_all_walls,
        tuple((survivor.name, survivor.hex, survivor.is_dead) for survivor in world.survivors.values()),
        tuple([(zombie.name, zombie.hex) for zombie in zombies]),
        frozenset(source.hex for source in world.loot_sources),
    )


@lru_cache(maxsize=4)  # for the GM and for all players, in this round and in the previous one
def _build_cached_snapshot(
    board: Board,
    visible_hexes: frozenset[Hex],
    include_all_walls: bool,
    survivors: tuple[tuple[str, Hex, bool], ...],
    zombies: tuple[tuple[str, Hex], ...],
    loot_hexes: frozenset[Hex],
) -> MapSnapshot:
    occupants = _group_occupants(survivors, zombies)
    margins = dict.fromkeys((group.hex for group in occupants), DEFAULT_MARGIN)
    margins |= dict.fromkeys(loot_hexes, DEFAULT_MARGIN)
    if include_all_walls:
        margins |= dict.fromkeys(board.walls, DEFAULT_MARGIN)
    margins |= {position: SURVIVOR_MARGIN for _, position, _ in survivors}
    column_margins = [(position.column, margin) for position, margin in margins.items()]
    row_margins = [(position.row, margin) for position, margin in margins.items()]
    columns = _crop_axis(column_margins, board.column_count, MIN_COLUMN_COUNT)
    rows = _crop_axis(row_margins, board.row_count, min_length=1)
    return MapSnapshot(columns, rows, board.walls, visible_hexes, loot_hexes, occupants)


def _group_occupants(
    survivors: tuple[tuple[str, Hex, bool], ...], zombies: tuple[tuple[str, Hex], ...]
) -> tuple[HexOccupants, ...]:
    label_by_name = assign_survivor_labels(tuple(name for name, _, _ in survivors))
    survivor_labels: defaultdict[Hex, list[str]] = defaultdict(list)
    zombie_labels: defaultdict[Hex, list[str]] = defaultdict(list)
    names: defaultdict[Hex, list[str]] = defaultdict(list)
    for name, position, is_dead in survivors:
        if not is_dead:
            survivor_labels[position].append(label_by_name[name])
            names[position].append(name)
    for name, position in zombies:
        zombie_labels[position].append(_get_zombie_label(name))
        names[position].append(name)
    return tuple(
        HexOccupants(
            position, tuple(survivor_labels[position]), tuple(zombie_labels[position]), tuple(names[position])
        )
        for position in names
    )


def _crop_axis(index_margins: list[tuple[int, int]], axis_length: int, min_length: int) -> range:
    """Return the range that covers each index and its margin, extended to `min_length` within the axis."""
    start = max(min((index - margin for index, margin in index_margins), default=0), 0)
    stop = max((index + margin + 1 for index, margin in index_margins), default=axis_length)
    stop = min(max(stop, start + min_length), axis_length)
    start = max(min(start, stop - min_length), 0)
    return range(start, stop)
