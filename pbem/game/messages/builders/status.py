"""The `status` message: the state of the game, limited to what its recipient may see."""

from collections.abc import Iterator

from pbem.game.messages.blocks import Block, Heading, Section, Text, Verbatim, Writing
from pbem.game.messages.builders.cast import list_visible_characters
from pbem.game.messages.builders.groups import build_group_heading, list_visible_groups
from pbem.game.messages.builders.round import build_next_move_blocks, build_situation_blocks
from pbem.game.messages.builders.story import format_post
from pbem.game.model import Phase, Seat
from pbem.game.parsing.settings import format_setting_value
from pbem.game.session.session import GameSession
from pbem.rules import Panel, Row

_PHASE_DESCRIPTIONS = {
    Phase.SETUP: "The game is in setup: the first round has not opened.",
    Phase.COLLECTING: "Round {number} is collecting posts.",
    Phase.REVIEW: "Round {number} has closed, and is with the GM for review.",
    Phase.FINISHED: "The game has finished.",
}


def build_status_blocks(session: GameSession, seat: Seat, include_next_move: bool = True) -> Iterator[Block]:
    summary = _PHASE_DESCRIPTIONS[session.machine.phase].format(number=session.round.number)
    if session.machine.is_paused:
        summary += " The game is paused."
    yield Heading(f"The state of {session.state.display_title}")
    yield Text(summary)
    listed_seats = session.roster.seats.values() if seat.is_gm else session.roster.players.values()
    rows = [Row(other.name, ", ".join(_describe_seat(session, other, seat))) for other in listed_seats]
    rows += [Row(name, "has no player") for name in session.state.vacant_sheets]
    yield Panel("The table", rows)
    if entry := session.round.entries.get(seat.character):
        yield Writing(format_post(entry), seat.name, "your post", tuple(entry.files))
    with session.scope.enter_group(session.scope.find_name(seat)):
        groups = list_visible_groups(session, seat)
    for group in groups:
        with session.scope.enter_group(group):
            blocks = [*build_group_heading(session, groups), *build_situation_blocks(session, seat)]
        yield from blocks
    if not seat.is_gm:
        other_names = [name for name in list_visible_characters(session, seat) if name != seat.character]
        yield from map(session.world.get_public_panel, other_names)
    if include_next_move:
        yield from build_next_move_blocks(session, seat)
    if seat.standing_orders:
        yield from [Section("Your standing orders"), Verbatim(seat.standing_orders)]
    if seat.notes:
        yield from [Section("Your latest notes"), *map(Writing, seat.notes)]
    if seat.is_gm:
        settings = [*session.state.settings, *session.world.current.options]
        yield Panel("Settings", [Row(key, format_setting_value(value)) for key, value in settings])


def _describe_seat(session: GameSession, seat: Seat, recipient: Seat) -> Iterator[str]:
    if not seat.is_player:
        yield "runs the game" if seat.is_gm else seat.role.value
    elif not recipient.is_gm and session.scope.find_name(seat) != session.scope.find_name(recipient):
        yield "elsewhere"
        return
    elif session.machine.is_in_play:
        yield "has posted" if session.has_posted(seat.character) else "has not posted"
    else:
        yield "seated"
    if seat.away_until and seat.is_away(session.now):
        yield f"away until {session.format_time(seat.away_until, recipient)}"
    if not recipient.is_gm:
        return
    if seat.name != seat.address:
        yield seat.address
    if seat.application is not None:
        yield "waiting for your answer"
    if seat.missed_round_count:
        yield f"missed {seat.missed_round_count} running"
    if seat.has_bounced:
        yield "mail bounces"
