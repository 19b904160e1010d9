"""Read-only commands."""

from functools import partial

from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import get_commands, register_command
from pbem.game.group_scope import OUTSIDERS
from pbem.game.messages.blocks import Block, Glossary, Heading, Text
from pbem.game.messages.builders.cast import build_cast_blocks
from pbem.game.messages.builders.draft import send_draft
from pbem.game.messages.builders.finale import send_finale
from pbem.game.messages.builders.round import send_round
from pbem.game.messages.builders.status import build_status_blocks
from pbem.game.messages.builders.welcome import send_invitation
from pbem.game.model import MessageKind, ReplyContext, SeatRole
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.state_machine import (
    IN_ANY_PHASE,
    IN_PLAY,
)
from pbem.rules import Refusal, Who

_HELP_INTRODUCTIONS = {
    SeatRole.GM: "Reply to any mail of the game. Each command goes on a line of its own.",
    SeatRole.PLAYER: "To play, reply to the round's mail and write. You need no command, "
    "but each may go on a line of its own.",
    SeatRole.OBSERVER: "You get the game's public mail. What you write back goes to the GM alone.",
    SeatRole.INVITED: "To join, reply to your invitation with the form filled in.",
    SeatRole.APPLICANT: "The GM has your request to join.",
}
_QUERY_TRAITS = Trait.QUERY | Trait.ONCE_PER_MAIL
_INHERITED_KINDS = (MessageKind.DRAFT, MessageKind.APPLICATION, MessageKind.INVITATION)


@register_command(
    "/help [all]",
    Who.ANYONE,
    phases=IN_ANY_PHASE,
    traits=_QUERY_TRAITS | Trait.SLASH_OPTIONAL | Trait.OPEN_TO_STRANGERS,
)
def handle_help(context: CommandContext, segment: MessageSegment) -> None:
    """List the commands that fit the moment, or all of them."""
    session = context.session
    seat = context.seat
    commands = get_commands(session.ruleset, seat.who)
    topic = segment.args.lower().strip("/.!? ")
    lists_all = (bool(topic) and topic not in commands) or not (seat.is_gm or seat.is_player)
    if topic in commands:
        specs = [commands[topic]]
    elif seat.is_gm and topic in get_commands(session.ruleset, Who.PLAYER):
        specs = [get_commands(session.ruleset, Who.PLAYER)[topic]]
    elif lists_all:
        specs = list(commands.values())
    else:
        specs = [commands["resume"]] if session.machine.is_paused and seat.is_gm else []
        specs += [spec for spec in commands.values() if session.machine.phase in spec.help_phases]
    blocks: list[Block] = [Heading("Help"), Text(_HELP_INTRODUCTIONS[seat.role])]
    if seat.is_player:
        blocks.append(Text(session.ruleset.how_to_post))
    blocks.append(Glossary([(spec.usage, spec.summary) for spec in specs]))
    if not lists_all:
        blocks.append(Text('Reply "/help all" for the rest.', "quiet"))
    send_answer(context, MessageKind.HELP, blocks)


@register_command(
    "/status",
    Who.MEMBER,
    phases=IN_ANY_PHASE,
    help_phases=IN_ANY_PHASE,
    traits=_QUERY_TRAITS | Trait.SLASH_OPTIONAL,
)
def handle_status(context: CommandContext, segment: MessageSegment) -> None:
    """See where the game stands."""
    context.requests.deferred_actions.append(partial(_send_status, context))


def _send_status(context: CommandContext) -> None:
    send_answer(context, MessageKind.STATUS, list(build_status_blocks(context.session, context.seat)))


def send_answer(context: CommandContext, kind: MessageKind, blocks: list[Block], subject: str = "") -> None:
    """Send `blocks` to the sender, with the reply context of any open draft, application or invitation."""
    reply_context: ReplyContext | None = None
    if context.message.context.kind in _INHERITED_KINDS and not context.requests.approval:
        reply_context = context.message.context
    context.session.messages.send_message(context.seat, kind, blocks, subject=subject, context=reply_context)


@register_command(
    "/who", Who.MEMBER, phases=IN_ANY_PHASE, help_phases=IN_PLAY, traits=_QUERY_TRAITS | Trait.FREE_FORM
)
def handle_who(context: CommandContext, segment: MessageSegment) -> None:
    """See the cast: each character's look and public lines."""
    context.requests.deferred_actions.append(partial(_send_cast, context))


def _send_cast(context: CommandContext) -> None:
    panels = list(build_cast_blocks(context.session, context.seat))
    blocks = [Heading("The cast"), *(panels or [Text("There are no characters yet.")])]
    send_answer(context, MessageKind.STATUS, blocks, subject="The cast")


@register_command("/resend", Who.ANYONE, phases=IN_ANY_PHASE, traits=_QUERY_TRAITS)
def handle_resend(context: CommandContext, segment: MessageSegment) -> None:
    """Get the current round's mail again, or the draft."""
    context.requests.deferred_actions.append(partial(_resend_current_message, context))


def _resend_current_message(context: CommandContext) -> None:
    session = context.session
    seat = context.seat
    if seat.role is SeatRole.INVITED:
        send_invitation(session, seat)
    elif seat.role is SeatRole.APPLICANT or session.machine.is_in_setup:
        session.messages.send_notice(seat, "Nothing to resend", "There is no round's mail for you yet.")
    elif session.machine.is_finished:
        send_finale(session, seat)
    elif session.machine.is_in_review and seat.is_gm:
        send_draft(session, seat)
    elif session.scope.find_name(seat) == OUTSIDERS:
        session.messages.send_notice(
            seat, "Nothing to resend", "The party is split, so its story is not public yet."
        )
    else:
        send_round(session, seat, is_full=True)


@register_command("/odds", Who.GM, help_phases=IN_PLAY, traits=Trait.QUERY | Trait.PER_GROUP)
def handle_odds(context: CommandContext, segment: MessageSegment) -> None:
    """Simulate the fight: the chance of winning, the likely rounds, and each character's risk."""
    if not context.session.roster.players:
        raise Refusal("There are no characters yet to fight.")
    context.broadcast.is_odds_report_requested = True
