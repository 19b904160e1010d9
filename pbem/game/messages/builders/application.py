"""The `application` message, and the reminder of a pending application."""

from collections.abc import Sequence

from pbem.game.messages.blocks import Block, Heading, Offers, Text, Verbatim
from pbem.game.messages.buttons import APPROVE_BUTTON
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.model import MessageKind, Seat
from pbem.game.session.session import GameSession
from pbem.rules import Offer
from pbem.rules.spans import format_duration


def send_application(
    session: GameSession, seat: Seat, blocks: Sequence[Block], kind: MessageKind = MessageKind.APPLICATION
) -> None:
    """Send `blocks` to the GMs. A reply answers the current application of `seat`."""
    reply_context = session.messages.create_context(MessageKind.APPLICATION, partner_seat_id=seat.id)
    reply_context.revision = seat.application_count
    subject = f"Application from {seat.address}"
    if seat.application_count > 1:
        subject += f", number {seat.application_count}"
    blocks = [Heading(subject), *blocks, Offers([APPROVE_BUTTON, Offer("Send it back", "/veto: ")])]
    session.messages.send_message(ALL_GMS, kind, blocks, subject=subject, context=reply_context)


def send_application_reminder(session: GameSession, seat: Seat) -> None:
    duration = format_duration(session.now - (seat.applied_at or session.now))
    request = "this sheet" if seat.application else "their request to join"
    blocks: list[Block] = [Text(f"{seat.name} has waited {duration} for your answer to {request}.", "alert")]
    if seat.application:
        blocks.append(Verbatim(seat.application))
    send_application(session, seat, blocks, MessageKind.REMINDER)
