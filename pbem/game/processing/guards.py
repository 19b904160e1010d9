"""Detecting messages that must not be applied as written: stale, outdated, repeated or courtesy-only."""

import re
import zlib
from collections.abc import Sequence

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError
from pbem.game.commands.registry import get_command_names
from pbem.game.lifecycle.round_updates import block_auto_approval
from pbem.game.messages.blocks import Offers, Text, Verbatim, Writing
from pbem.game.messages.builders.draft import send_draft
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import ErrorLocation, HeldMessage, MessageKind
from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.answers.confirmations import Choice, is_courtesy, is_thanks, parse_choice
from pbem.game.parsing.command_parser import APPROVE_COMMAND, VETO_COMMAND, MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.game.processing.receipts import offer_to_post, send_receipt
from pbem.rules import Offer, Refusal
from pbem.rules.names import format_list
from pbem.rules.toolkit.reader.picks import parse_pick

MAX_RECENT_KEY_COUNT = 20

_VERDICT_RULES = frozenset({"qualified_approval", "refusal"})
_MISPLACED_WHISPER = re.compile(r"[/\\](?<![\w/].)whisper[\W_]+\w", re.IGNORECASE)


def is_stale_answer(context: CommandContext, segments: Sequence[MessageSegment]) -> bool:
    """Return whether the message approves or vetoes something other than the current draft."""
    session = context.session
    reply_context = context.message.context
    if not context.seat.is_gm or context.answers_application:
        return False
    is_same_round = reply_context.round == session.round.number
    has_veto = any(segment.name == VETO_COMMAND for segment in segments)
    if reply_context.kind is not MessageKind.DRAFT:
        answers_old_notice = (
            reply_context.kind is MessageKind.NOTICE and 0 < reply_context.round < session.round.number
        )
        return (has_veto and answers_old_notice) or (
            session.machine.is_in_review and _has_approval(context, segments)
        )
    if (
        is_same_round
        and reply_context.revision == session.main_round.revision
        and session.machine.is_in_review
    ):
        return False
    return _has_approval(context, segments) or (has_veto and is_same_round and reply_context.revision > 0)


def reject_stale_answer(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Send the current draft, whose token holds the message until the GM confirms that it still applies."""
    session = context.session
    reply_context = context.message.context
    is_older_draft = reply_context.kind is MessageKind.DRAFT and reply_context.revision
    answered = "an older draft" if is_older_draft else "something other than the draft"
    blocks = [
        Text(f"Not published. Your mail answered {answered}, so nothing in it was done. You wrote:", "alert"),
        Verbatim(context.message.text),
    ]
    if not session.machine.is_in_review:
        session.messages.send_notice(
            context.seat, "Nothing to approve", *blocks, "No draft is waiting for you now."
        )
        return
    block_auto_approval(session.main_round)
    held_message = _hold_stale_answer(context, segments)
    if held_message:
        text = 'Reply "Yes" to apply that mail to the current draft, below. Any other answer replaces it.'
        blocks += [Text(text), Offers([Offer("Yes, apply my mail", "Yes")], said=True)]
    else:
        blocks.append(Text("This is the current draft. Reply to this one."))
    send_draft(session, context.seat, blocks, held_message=held_message)


def _hold_stale_answer(context: CommandContext, segments: Sequence[MessageSegment]) -> HeldMessage | None:
    """Return the message as an answer to the current draft, or None if its prose was for other readers."""
    session = context.session
    reply_context = context.message.context
    if reply_context.group or reply_context.kind in (MessageKind.WHISPER, MessageKind.TALK):
        return None
    is_same_round = reply_context.kind is MessageKind.DRAFT and reply_context.round == session.round.number
    # A plain approval confirms the message only if the message approves an earlier revision of this draft.
    accepts_approval = is_same_round and _has_approval(context, segments)
    location = ErrorLocation(
        command="", start=0, end=0, suggested_commands=[APPROVE_COMMAND] if accepts_approval else []
    )
    message = context.message.model_copy(
        update={"context": session.messages.create_context(MessageKind.DRAFT)}
    )
    return HeldMessage(message=message, error_location=location, is_stale_answer=True)


def confirm_outdated_commands(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Require confirmation if a GM's reply to an earlier round's mail would act on the current round."""
    session = context.session
    reply_context = context.message.context
    if not (context.seat.is_gm and 0 < reply_context.round < session.round.number):
        return
    traits = Trait.TARGETS_ROUND
    if reply_context.kind is MessageKind.DRAFT:
        traits |= Trait.RULING | Trait.CHANGES_WORLD
    names = get_command_names(session.ruleset, traits)
    if commands := [
        f'"/{segment.name} {segment.args}'.strip() + '"' for segment in segments if segment.name in names
    ]:
        context.require_confirmation(
            f"Your mail answers round {reply_context.round}, which is already published. "
            f"Do {format_list(commands)} now, in round {session.round.number}?"
        )


def answer_idle_message(context: CommandContext, segments: Sequence[MessageSegment]) -> bool:
    """Answer a bare thank-you or a repeat of the sender's last prose, without relaying it.

    Return whether the message was handled.
    """
    message = context.message
    if any(segment.name for segment in segments):
        context.seat.recent_message_keys = []
        return False
    if (
        context.expects_answer
        or message.has_attachments
        or message.audience_choice
        or message.confirmed_questions
    ):
        return False
    text = message.text.strip()
    audience = get_reply_audience(message.context)
    is_acknowledgement = (message.context.kind is MessageKind.RECEIPT or context.seat.is_gm) and is_courtesy(
        text
    )
    entry = context.session.round.entries.get(context.seat.character)
    is_answer = parse_choice(text) == (Choice.YES, "") or parse_pick(text)
    if entry and entry.reading and entry.reading.is_open and is_answer:
        return False  # it answers the receipt's question
    if _is_unprompted_refusal(context):
        context.receipt.add_text(
            "Understood. Nothing was done, and no held mail will be unless you correct it."
        )
        send_receipt(context)
        return True
    if audience in (ReplyAudience.POST, ReplyAudience.CONVERSATION) and (
        is_acknowledgement or is_thanks(text) or not remove_sign_off(text)
    ):
        context.receipt.add_text("Nothing was posted, since your mail reads as a thank-you and not as story:")
    elif _is_repeated_message(context):
        context.receipt.add_text("Your mail says the same as your last one, so it was not passed on again:")
    else:
        return False
    context.receipt.add_blocks(Writing(text, context.seat.name))
    if audience.is_public:
        offer_to_post(context, text)
    send_receipt(context)
    return True


def _is_unprompted_refusal(context: CommandContext) -> bool:
    """Return whether a GM's message is a bare "No" in reply to a receipt, which is neither note nor story."""
    message = context.message
    is_receipt = message.context.kind in (MessageKind.NOTICE, MessageKind.RECEIPT)
    return context.seat.is_gm and is_receipt and parse_choice(message.text) == (Choice.NO, "")


def list_misplaced_whispers(
    context: CommandContext, segments: Sequence[MessageSegment]
) -> list[CommandError]:
    """Return an error for each line of prose that has `/whisper` anywhere but at its start."""
    lines = context.message.text.splitlines()
    refusal = Refusal(
        "This looks like a whisper, but a command must begin its line, with a plain slash.", "/whisper NAME"
    )
    return [
        CommandError(refusal, MessageSegment("whisper", "", index, index + 1))
        for segment in segments
        if not segment.name
        for index in range(segment.start, segment.end)
        if _MISPLACED_WHISPER.search(lines[index])
    ]


def _has_approval(context: CommandContext, segments: Sequence[MessageSegment]) -> bool:
    """Return whether `segments` contain an approval.

    Unless the message answers a draft, prose counts only if it is a bare, qualified or refused approval.
    """
    if any(segment.name == APPROVE_COMMAND for segment in segments):
        return True
    reply_context = context.message.context
    if (
        get_reply_audience(reply_context) is ReplyAudience.PARTICIPANTS
        or reply_context.kind is MessageKind.TALK
    ):
        return False
    answers = [classify_answer(segment.block, context.cast) for segment in segments if not segment.name]
    if reply_context.kind is MessageKind.DRAFT:
        return any(answer.approves for answer in answers)
    if any(objection.rule in _VERDICT_RULES for answer in answers for objection in answer.objections):
        return True
    return len(segments) == 1 and any(answer.approves and not answer.narration for answer in answers)


def _is_repeated_message(context: CommandContext) -> bool:
    """Record the message, and return whether it repeats the sender's previous text and destination.

    The same text is not a repeat if it is a post after table talk, or answers a new whisper.
    """
    session = context.session
    seat = context.seat
    reply_context = context.message.context
    is_first_post = reply_context.kind is MessageKind.RECEIPT and not session.has_posted(seat.character)
    destination = ""
    if reply_context.kind is MessageKind.WHISPER and reply_context.revision:
        destination = f"whisper {reply_context.partner_seat_id} {reply_context.revision}"
    elif reply_context.kind in (MessageKind.ROUND, MessageKind.REMINDER, None) or is_first_post:
        destination = "round"
    text_key = f"{session.round.number} {zlib.crc32(' '.join(context.message.text.split()).encode())}"
    previous_key, *destinations = seat.recent_message_keys or [""]
    if previous_key != text_key:
        destinations = []
    elif not destination or destination in destinations:
        return True
    seat.recent_message_keys = [text_key, *destinations[-MAX_RECENT_KEY_COUNT:], destination]
    return False
