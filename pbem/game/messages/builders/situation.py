"""Sheets and panels: complete for a `status`, and abbreviated for a `round` or a `draft`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pbem.game.messages.blocks import Block
from pbem.game.model import Seat
from pbem.game.parsing.sheets.vocabulary import WORDS
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.game.session.world import PublishedWorld
from pbem.rules import GM, Panel, Row, fold


def build_sheet_panels(session: GameSession, seat: Seat) -> list[Panel]:
    """Return a player's own sheet, or every sheet for a GM."""
    audience = get_audience(seat)
    with session.scope.enter_group(session.scope.name if seat.is_gm else session.scope.find_name(seat)):
        world = session.world
    names = [name for name in world.character_names if audience.gm or name == audience.character]
    return [session.ruleset.sheet(world.current, name, audience) for name in names]


def remove_background_rows(panel: Panel) -> Panel:
    return replace(panel, rows=[row for row in panel.rows if not row.background])


def build_brief_sheet_panels(
    session: GameSession, seat: Seat, earlier_world: PublishedWorld | None
) -> Iterator[Block]:
    """Yield a player's health, and the numbers and rows that changed since `earlier_world`.

    Without an `earlier_world` that has the character, yield nothing: the welcome had the whole sheet.
    """
    if earlier_world is None or seat.character not in earlier_world.character_names:
        return
    earlier_rows = session.ruleset.sheet(earlier_world.current, seat.character, get_audience(seat)).rows
    for panel in map(remove_background_rows, build_sheet_panels(session, seat)):
        health_rows = _select_health_rows(panel.rows)
        rows = [row for row in panel.rows if row in health_rows or _is_changed_row(row, earlier_rows)]
        if rows or panel.picture:
            yield replace(panel, rows=rows)


def _is_changed_row(row: Row, earlier_rows: Sequence[Row]) -> bool:
    """Return whether `row` is absent from `earlier_rows`, or is a number that has changed."""
    if isinstance(row.value, int):
        return row not in earlier_rows
    return all(row.label != earlier_row.label for earlier_row in earlier_rows)


def build_gm_party_panels(session: GameSession, world: Any) -> Iterator[Panel]:
    """Yield the health of every character of `world`."""
    rows = [
        replace(row, label=f"{name}'s {row.label}")
        for name in session.ruleset.characters(world)
        for row in _select_health_rows(session.ruleset.sheet(world, name, GM).rows)
    ]
    if rows:
        yield Panel("The party", rows)


def _select_health_rows(rows: Sequence[Row]) -> list[Row]:
    """Return the `rows` whose label means health or, if there are none, the first gauge."""
    health_rows = [row for row in rows if fold(row.label) in WORDS.health_keys]
    return health_rows or [row for row in rows if row.out_of][:1]
