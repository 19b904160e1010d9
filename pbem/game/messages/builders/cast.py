"""The public view of each character: the cast list of `/who`, and the party's health."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.game.messages.blocks import Block, Section
from pbem.game.messages.builders.groups import list_visible_groups
from pbem.game.messages.builders.portraits import build_current_portrait_blocks
from pbem.game.model import MainRound, Seat
from pbem.game.parsing.sheets.vocabulary import WORDS, is_secret_key
from pbem.game.session.session import GameSession
from pbem.rules import Panel, Row, Sheet, fold


def list_visible_characters(session: GameSession, seat: Seat) -> list[str]:
    """Return the characters whose stats `seat` may see."""
    return list(session.world.character_names)


def build_cast_blocks(session: GameSession, seat: Seat) -> Iterator[Block]:
    """Yield the answer to `/who`. A GM also gets each character's player and secrets."""
    blocks: list[Block] = []
    for group in list_visible_groups(session, seat):
        with session.scope.enter_group(group):
            for name in list_visible_characters(session, seat):
                blocks += build_character_blocks(
                    session, name, _build_gm_rows(session, name) if seat.is_gm else ()
                )
    yield from blocks


def build_character_blocks(session: GameSession, name: str, extra_rows: Sequence[Row] = ()) -> list[Block]:
    """Return the look, the public lines and the portrait of the character `name`."""
    panel = session.world.get_public_panel(name)
    panel = add_look_rows(panel, session.state.looks.get(name, {}))
    vacancy_rows = [Row("Player", "none at present")] if name in session.state.vacant_sheets else []
    panel = replace(panel, rows=[*panel.rows, *vacancy_rows, *extra_rows])
    return [panel, *build_current_portrait_blocks(session, name)]


def add_look_rows(panel: Panel, look: dict[str, str]) -> Panel:
    """Return `panel` with the `look` rows first.

    `background` is cleared on every row, so that a round mail omits no row.
    """
    panel_keys = {fold(row.label) for row in panel.rows}
    look_rows = [Row(key, value) for key, value in look.items() if fold(key) not in panel_keys]
    rows = sorted(panel.rows, key=lambda row: fold(row.label) not in WORDS.look_keys)
    return replace(panel, rows=[*look_rows, *(replace(row, background=False) for row in rows)])


def build_secret_rows(sheet_text: str) -> list[Row]:
    return [Row(key, value) for key, value in Sheet.parse(sheet_text).fields.items() if is_secret_key(key)]


def build_party_blocks(session: GameSession, seat: Seat, previous_round: MainRound | None) -> Iterator[Block]:
    """Yield, for a round's mail, the characters who are new to the table and the health of the others."""
    if seat.is_gm:  # a GM receives `build_gm_party_panels` instead
        return
    other_names = [name for name in list_visible_characters(session, seat) if name != seat.character]
    new_names = [name for name in other_names if _is_new_character(session, name, previous_round)]
    if seat.character in session.round.newcomers:
        new_names = other_names
    health_rows = [_build_health_row(session, name) for name in other_names if name not in new_names]
    if rows := [row for row in health_rows if row.value != ""]:
        yield Panel("The party", rows)
    if new_names:
        yield Section("The cast" if new_names == other_names else "New in the cast")
        for name in new_names:
            yield from build_character_blocks(session, name)


def is_introduced(name: str, previous_round: MainRound | None) -> bool:
    if previous_round is None or name in previous_round.find_group(name).newcomers:
        return False
    return _has_post(name, previous_round)


def _is_new_character(session: GameSession, name: str, previous_round: MainRound | None) -> bool:
    """Return whether the table has yet to see `name`. A handover also lists a character in `newcomers`."""
    if is_introduced(name, previous_round):
        return False
    if previous_round is None or previous_round.number == 1 or not _has_post(name, previous_round):
        return True
    return not _has_post(name, session.get_published_round(previous_round.number - 1))


def _has_post(name: str, main_round: MainRound | None) -> bool:
    draft = main_round.find_group(name).draft if main_round else None
    return draft is not None and any(post.character == name for post in draft.posts)


def _build_health_row(session: GameSession, name: str) -> Row:
    """Return one row with the public health values of `name`, or else with its public gauges."""
    public_rows = session.world.get_public_panel(name).rows
    rows = [row for row in public_rows if fold(row.label) in WORDS.health_keys]
    rows = rows or [row for row in public_rows if row.out_of is not None and fold(row.label) != "xp"]
    rows = [*rows[:1], *(row for row in rows[1:] if row.value != 0)]
    return Row(name, ", ".join(map(_format_health, rows)))


def _format_health(row: Row) -> str:
    if row.out_of is not None:
        return f"{row.label} {row.value} of {row.out_of}"
    return f"{row.label} {row.value}" if isinstance(row.value, int) else row.value


def _build_gm_rows(session: GameSession, name: str) -> list[Row]:
    seat = session.roster.players.get(name)
    if seat is None:
        return build_secret_rows(session.state.vacant_sheets.get(name, ""))
    return [Row("Player", seat.address), *build_secret_rows(seat.sheet)]
