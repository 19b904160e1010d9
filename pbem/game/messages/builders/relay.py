"""Messages that relay a member's text: to the table, through the digest, or as a whisper."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from pbem.game.messages.blocks import Block, Heading, Results, Text, Writing
from pbem.game.messages.recipients import (
    ALL_GMS,
    ALL_MEMBERS,
    MEMBERS_AND_INVITED,
    NOBODY,
    WHOLE_PARTY,
    MailAudience,
)
from pbem.game.model import DigestEntry, FileReference, ManualRoll, MessageKind, ReplyContext, Seat
from pbem.game.session.session import GameSession
from pbem.rules import TABLE
from pbem.rules.names import format_list

DIGEST_INTERVAL = timedelta(days=1)
LOW_ALLOWANCE_DIGEST_INTERVAL = timedelta(hours=2)
DIGEST_SUBJECT = "The day's digest"


def relay_to_table(
    session: GameSession,
    sender: Seat,
    kind: MessageKind,
    writing: Writing,
    blocks: Sequence[Block] = (),
    audience: MailAudience = ALL_MEMBERS,
) -> None:
    """Send `blocks`, by default `writing`, to `audience` except `sender`.

    For readers who receive a digest, `writing` is queued instead.
    """
    audience = audience.without_seats(sender)
    author = session.roster.players.get(writing.author, sender)
    context = session.messages.create_context(kind, partner_seat_id=author.id)
    digest_readers = [
        seat
        for seat in session.messages.resolve_recipients(audience)
        if seat.is_digest_enabled or session.is_mail_allowance_low
    ]
    session.messages.send_message(
        audience.without_seats(*digest_readers), kind, blocks or [writing], context=context, writer=sender
    )
    if digest_readers:
        session.messages.record_readers(kind, [writing], digest_readers)
        entry = DigestEntry(
            author=writing.author,
            text=writing.text,
            remark=writing.remark,
            files=list(writing.files),
            is_post=kind is MessageKind.POST,
            round_number=session.round.number,
            reader_seat_ids=[seat.id for seat in digest_readers],
        )
        session.state.digest.append(entry)
        due_at = session.now + (
            LOW_ALLOWANCE_DIGEST_INTERVAL if session.is_mail_allowance_low else DIGEST_INTERVAL
        )
        session.state.digest_due_at = min(session.state.digest_due_at or due_at, due_at)


def relay_talk(
    session: GameSession,
    sender: Seat,
    text: str,
    remark: str = "at the table",
    files: tuple[FileReference, ...] = (),
) -> bool:
    """Relay `text` as table talk, and return whether it has any recipient.

    During setup, a GM's talk also reaches invited people.
    """
    audience = MEMBERS_AND_INVITED if sender.is_gm and session.machine.is_in_setup else ALL_MEMBERS
    session.record_text("talk", sender.name, text, files=files)
    relay_to_table(
        session, sender, MessageKind.TALK, Writing(text, sender.name, remark, files), audience=audience
    )
    return bool(session.messages.resolve_recipients(audience.without_seats(sender)))


def recall_unsent_posts(session: GameSession, seat: Seat) -> None:
    """Remove this round's posts for `seat` from the digest and the outbox."""
    current_round_numbers = (session.round.number, None)
    session.state.digest = [
        entry
        for entry in session.state.digest
        if not (entry.is_post and entry.author == seat.name and entry.round_number in current_round_numbers)
    ]
    session.pending_writes.recalled_posts.append((session.round.number, seat.id))


def send_rolls(session: GameSession, roller: Seat, rolls: Sequence[ManualRoll]) -> None:
    """Send the secret `rolls` of one mail in one message, and the public ones in another."""
    messages = session.messages
    if secret_events := [replace(roll.result, audience=TABLE) for roll in rolls if roll.secret]:
        messages.send_message(
            ALL_GMS if roller.is_gm else ALL_GMS.with_seats(roller),
            MessageKind.ROLL,
            [Results(secret_events), Text("No other player sees this.", "quiet")],
            subject="Secret rolls",
            context=messages.create_context(MessageKind.NOTICE),
        )
    if public_events := [roll.result for roll in rolls if not roll.secret]:
        blocks = [Results(public_events)]
        context = messages.create_context(MessageKind.RECEIPT)
        messages.send_message(roller, MessageKind.ROLL, blocks, context=context)
        writing = Writing("\n".join(map(str, public_events)), roller.name, "rolled")
        relay_to_table(session, roller, MessageKind.ROLL, writing, blocks)


def send_digest(session: GameSession) -> None:
    for seat in session.messages.resolve_recipients(WHOLE_PARTY):
        if entries := [entry for entry in session.state.digest if seat.id in entry.reader_seat_ids]:
            writings = [
                Writing(entry.text, entry.author, entry.remark, tuple(entry.files)) for entry in entries
            ]
            kind = MessageKind.POST if any(entry.is_post for entry in entries) else MessageKind.TALK
            blocks = [Heading(DIGEST_SUBJECT), *writings]
            session.messages.send_message(seat, kind, blocks, subject=DIGEST_SUBJECT)
    session.state.digest = []
    session.state.digest_due_at = None


def send_whisper(
    session: GameSession,
    sender: Seat,
    recipients: Sequence[Seat],
    text: str,
    files: tuple[FileReference, ...] = (),
) -> str:
    """Send `text` to `recipients` as one conversation, with a copy to each uninvolved GM.

    Return a line for the receipt.
    """
    messages = session.messages
    participants = [sender, *recipients]
    recipient_names = format_list(dict.fromkeys(seat.name for seat in recipients))
    session.record_text("whisper", sender.name, text, to=recipient_names, files=files)
    context = create_whisper_context(session, participants)
    context.revision = zlib.crc32(text.encode()) + 1
    gm_note = "" if any(seat.is_gm for seat in participants) else " The GM sees whispers between players."
    base_audience = ALL_GMS if any(seat.is_gm for seat in recipients) else NOBODY
    readers = messages.resolve_recipients(base_audience.with_seats(*recipients).without_seats(sender))
    remark = f"in a whisper to {recipient_names}" if len(recipients) > 1 else "in a whisper"
    for reader in readers:
        others = [sender, *(seat for seat in recipients if seat.name != reader.name)]
        blocks = [
            Writing(text, sender.name, remark, files),
            Text(f"A reply goes to {format_seat_names(others)} alone.{gm_note}", "quiet"),
        ]
        subject = format_whisper_subject(others)
        messages.send_message(
            reader, MessageKind.WHISPER, blocks, subject=subject, context=context, writer=sender
        )

    partners = recipients if sender.is_gm else [sender]
    messages.send_message(
        ALL_GMS.without_seats(sender, *readers),
        MessageKind.WHISPER,
        [
            Writing(text, sender.name, f"to {recipient_names}", files),
            Text(f"A reply goes to {format_seat_names(partners)} alone.", "quiet"),
        ],
        subject=f"Whisper from {sender.name} to {recipient_names}",
        context=create_whisper_context(session, partners),
        writer=sender,
    )
    # The character of a recipient who has just left may already have another player.
    if sender.is_gm and not any(session.roster.get_seat(seat.id) for seat in recipients):
        return f"Whispered to {format_list(seat.address for seat in recipients)}."
    return f"Whispered to {format_seat_names(recipients)}.{gm_note}"


def create_whisper_context(session: GameSession, participants: Sequence[Seat]) -> ReplyContext:
    """Return a context whose replies go to `participants`, except the reply's sender."""
    context = session.messages.create_context(MessageKind.WHISPER, partner_seat_id=participants[0].id)
    context.participant_seat_ids = [seat.id for seat in participants]
    return context


def format_whisper_subject(partners: Sequence[Seat]) -> str:
    return f"Whispers with {format_seat_names(sorted(partners, key=lambda seat: seat.id))}"


def format_seat_names(seats: Sequence[Seat]) -> str:
    return format_list(dict.fromkeys("the GM" if seat.is_gm else seat.name for seat in seats))
