"""Storing posts. A later mail adds to a post and never erases it; only `/post` replaces it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pbem.game.lifecycle.post_validation import check_post_limits, merge_posts, validate_post_entry
from pbem.game.lifecycle.prose_readings import execute_commands, update_reading
from pbem.game.lifecycle.round_updates import cancel_reminders, remove_vetoes
from pbem.game.lifecycle.timeline import append_passages, record_post, record_post_files, remove_post_passages
from pbem.game.messages.blocks import Block, Offers, Text, Writing
from pbem.game.messages.builders.post_receipt import build_post_receipt, build_post_writing
from pbem.game.messages.builders.relay import recall_unsent_posts, relay_to_table
from pbem.game.messages.builders.story import format_post
from pbem.game.messages.buttons import create_admit_button
from pbem.game.messages.recipients import ALL_GMS
from pbem.game.model import (
    FileReference,
    IncomingMessage,
    MessageKind,
    Passage,
    PassageKind,
    PostEntry,
    Round,
    Seat,
)
from pbem.game.parsing.rolls import INLINE_ROLL_PREFIX
from pbem.game.session.session import GameSession
from pbem.rules import Refusal


@dataclass(frozen=True, slots=True)
class PostResult:
    receipt_blocks: list[Block]
    invalidates_draft: bool = False


def submit_post(
    session: GameSession, author: Seat, seat: Seat, entry: PostEntry, message: IncomingMessage, replaces: bool
) -> PostResult:
    """Store the `entry` that `author` wrote for `seat`.

    It goes to the undone round that `message` answers, is kept as a late post, or joins the current round.
    """
    round = session.round
    is_for_any_round = message.context.kind is MessageKind.WELCOME or not message.context.round
    answered_number = round.number if is_for_any_round else message.context.round
    for undone_round in session.state.undone_rounds:
        if undone_round.number == answered_number:
            return _store_in_undone_round(session, undone_round.find_group(seat.name), seat, entry, replaces)
    answers_older_round = answered_number < round.number
    uses_known_dice = round.is_seed_revealed and (entry.orders or INLINE_ROLL_PREFIX in entry.text)
    can_be_late = session.is_in_fight or uses_known_dice
    if can_be_late and answers_older_round and session.has_posted(seat.name):
        reason = (
            f"It answers round {answered_number}, and {seat.name} has already posted in round {round.number}."
        )
        return _store_late_post(session, seat, entry, replaces, reason)
    if can_be_late and not is_on_time(session, message.arrived_at):
        reason = f"It came after round {round.number} had closed."
        return _store_late_post(session, seat, entry, replaces, reason)
    if answers_older_round:
        entry.warning = f"This answers the mail of round {answered_number}, an older round."
    return store_post(session, author, seat, entry, replaces)


def is_on_time(session: GameSession, arrived_at: datetime) -> bool:
    round = session.main_round
    if round.closed_at:  # IMAP reports arrival times rounded down to a whole second
        return arrived_at + timedelta(seconds=1) <= round.closed_at and not round.is_seed_revealed
    return session.machine.is_paused or arrived_at <= round.deadline + session.state.settings.grace


def store_post(
    session: GameSession, author: Seat, seat: Seat, addition: PostEntry, replaces: bool = False
) -> PostResult:
    """Merge `addition` into the current round's post of `seat`, and relay it if the table is open."""
    round = session.round
    name = seat.name
    earlier = round.entries.get(name)
    entry = merge_posts(session, None if replaces else earlier, addition)
    check_post_limits(session, name, entry)
    commands = update_reading(session, name, entry, addition)
    reading = validate_post_entry(session, name, entry)
    if (not earlier or earlier.text not in entry.text) and remove_vetoes(round, name):
        entry.warning = (
            "Rewritten since it was first posted, so any veto is lifted and earlier rulings may not fit."
        )
    if replaces and earlier:
        recall_unsent_posts(session, seat)
    round.entries[name] = entry
    record_post(round, name, earlier.text if earlier and not replaces else "", entry.text)
    record_post_files(round, name, entry.files)
    session.main_round.last_post_at = session.now
    seat.late_post = None
    cancel_reminders(session, seat)
    session.record_text("post", name, format_post(addition), files=addition.files)

    writing = build_post_writing(seat, addition, "instead" if earlier and replaces else "")
    if addition.passed and not (addition.text or addition.orders):
        writing = replace(writing, text="", remark="passes")
    if session.state.settings.table == "open" and not _only_answers_question(earlier, addition):
        relay_to_table(session, author, MessageKind.POST, writing)
    elif session.machine.is_in_review:  # a resent draft would show the post only if a result changed
        relay_to_table(session, author, MessageKind.POST, writing, audience=ALL_GMS)
    events = execute_commands(session, seat, commands)
    receipt_blocks = build_post_receipt(session, author, seat, entry, reading, events)
    return PostResult(receipt_blocks, session.machine.is_in_review)


def _only_answers_question(earlier: PostEntry | None, addition: PostEntry) -> bool:
    """Return whether `addition` is only the order that settles an open reading, which adds no story."""
    is_open = earlier is not None and earlier.reading is not None and earlier.reading.is_open
    return is_open and bool(addition.orders) and not (addition.text or addition.files)


def store_reply(session: GameSession, seat: Seat, text: str, files: tuple[FileReference, ...] = ()) -> None:
    """Add in-character `text` to the story and relay it, without changing the post of `seat`."""
    append_passages(
        session.round, [Passage(text=text, author=seat.name, kind=PassageKind.REPLY, files=list(files))]
    )
    session.record_text("post", seat.name, text, files=files)
    relay_to_table(session, seat, MessageKind.POST, Writing(text, seat.name, files=files))


def withdraw_post(session: GameSession, seat: Seat) -> PostEntry:
    """Remove and return the post of `seat`, or raise `Refusal` if it has none."""
    entry = session.round.entries.pop(seat.name, None)
    if entry is None:
        raise Refusal("You have no post in this round.")
    remove_post_passages(session.round, seat.name)
    recall_unsent_posts(session, seat)
    if session.state.settings.table == "open":
        relay_to_table(session, seat, MessageKind.TALK, Writing("", seat.name, "has withdrawn their post"))
    return entry


def _store_in_undone_round(
    session: GameSession, round: Round, seat: Seat, addition: PostEntry, replaces: bool
) -> PostResult:
    earlier = None if replaces else round.entries.get(seat.name)
    entry = merge_posts(session, earlier, addition)
    record_post(round, seat.name, earlier.text if earlier else "", entry.text)
    record_post_files(round, seat.name, entry.files)
    entry.reading = None  # the prose is interpreted when its round is resolved
    check_post_limits(session, seat.name, entry)
    round.entries[seat.name] = entry
    session.record_text("post", seat.name, format_post(addition), files=addition.files)
    text = f"Your post is held until round {round.number} opens again."
    return PostResult([Text(text), build_post_writing(seat, addition)])


def _store_late_post(
    session: GameSession, seat: Seat, addition: PostEntry, replaces: bool, reason: str
) -> PostResult:
    seat.late_post = merge_posts(session, None if replaces else seat.late_post, addition)
    check_post_limits(session, seat.name, seat.late_post)
    session.record_text("late", seat.name, format_post(addition), files=addition.files)
    writing = build_post_writing(seat, seat.late_post)
    blocks = [
        Text(f"A late post for {seat.name} does not count unless you admit it. {reason}"),
        writing,
        Offers([create_admit_button(seat.name)]),
    ]
    context = session.messages.create_context(MessageKind.NOTICE, partner_seat_id=seat.id)
    session.messages.send_message(
        ALL_GMS, MessageKind.NOTICE, blocks, subject=f"Late post for {seat.name}", context=context
    )
    text = f"Your post is late. {reason} It is kept, and the GM may admit it."
    return PostResult([Text(text, "alert"), writing])
