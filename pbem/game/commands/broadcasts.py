"""Sending the output that one message has queued for the other members."""

from pbem.game.commands.context import Broadcast, CommandContext
from pbem.game.lifecycle.timeline import record_activity
from pbem.game.lifecycle.world_changes import distribute_events
from pbem.game.messages.blocks import Text, Writing
from pbem.game.messages.builders import relay
from pbem.game.model import AudienceChoice, Seat


def send_broadcasts(context: CommandContext) -> None:
    """Send each group's events, narration, rolls and talk, and empty their queues."""
    for scope_name, broadcast in list(context.broadcasts.items()):
        with context.session.scope.enter_group(scope_name):
            _send_broadcast(context, broadcast)


def queue_farewell(context: CommandContext, seat: Seat, text: str, consequence: str = "") -> None:
    """Tell `seat` that it is out of the game, with any talk that the same message sends to its group.

    `consequence` follows `text`, unless the same message gives the address another seat.
    """
    with context.session.enter_group_of(seat.character):
        broadcast = context.broadcast

    def send_farewell() -> None:
        talk_text = broadcast.sent_talk_text if seat.is_player else ""
        talk_blocks = [Writing(talk_text, "GM", "out of character")] if talk_text else []
        if context.session.roster.find_seat_by_address(seat.address):
            context.session.messages.send_notice(seat, "Your seat has changed", text)
        else:
            full_text = f"{text} {consequence}".strip()
            context.session.messages.send_notice(seat, "You are out of the game", full_text, *talk_blocks)

    context.requests.deferred_actions.append(send_farewell)


def _send_broadcast(context: CommandContext, broadcast: Broadcast) -> None:
    session = context.session
    seat = context.seat
    distribute_events(session, broadcast.events, seat, broadcast.story_blocks)
    relay.send_rolls(session, seat, broadcast.rolls)
    if broadcast.rolls:
        record_activity(session.round, seat)
    broadcast.events = []
    broadcast.story_blocks = []
    broadcast.rolls = []
    if not broadcast.talk_texts or context.message.audience_choice is AudienceChoice.PRIVATE:
        return
    talk_text = "\n\n".join(broadcast.talk_texts)
    broadcast.talk_texts = []
    broadcast.sent_talk_text = f"{broadcast.sent_talk_text}\n\n{talk_text}".strip()
    if not relay.relay_talk(session, seat, talk_text, "out of character", context.file_router.claim_files()):
        context.receipt.add_blocks(
            Text("Nobody else is in the game yet, so nobody got this:", "alert"), Writing(talk_text)
        )
