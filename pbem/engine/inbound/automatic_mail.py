"""Screening a member's mail for automatic replies that their headers do not identify conclusively."""

import re
from datetime import timedelta

from pbem.engine.inbound.context import AdmissionContext
from pbem.engine.inbound.loop_detection import Turn, Verdict, is_looping, record_turn, reset_history
from pbem.engine.inbound.text_similarity import create_sample
from pbem.game.lifecycle.recovery import report_mail_loop
from pbem.game.messages.blocks import Block
from pbem.game.messages.builders.absence import build_away_blocks
from pbem.game.model import HeldMessage, MessageKind, ReplyHistory, Seat
from pbem.game.parsing.lexer import has_command
from pbem.mail.parsing.classification import Certainty, MailClass
from pbem.mail.token_pattern import TOKEN_PATTERN
from pbem.rules.sheets import is_field_line
from pbem.store.repositories import games

_MAX_BURST_INTERVAL = timedelta(minutes=2)
# The kinds that are sent in response to a mail, and can therefore form a loop with an auto-responder.
_RESPONSE_KINDS = {
    MessageKind.RECEIPT,
    MessageKind.ERROR,
    MessageKind.CONFIRM,
    MessageKind.NOTICE,
    MessageKind.DRAFT,
    MessageKind.HELP,
    MessageKind.STATUS,
}
_CORRECTABLE_KINDS = {MessageKind.ERROR, MessageKind.DRAFT, MessageKind.INVITATION}

_NOTICE_QUESTION = (
    "This mail reads like an automatic reply, so it is held, and nobody has seen it. "
    "Further automatic replies get no answer. Did you mean to send it?"
)
_LOOP_QUESTION = (
    "A program seems to be answering game mail from your address, so this mail is held, and more like it "
    "get no answer. One reply from you puts that right. Did you mean to send this one?"
)


def is_automatic_reply(context: AdmissionContext) -> bool:
    """Return whether the headers, alone or together with the text, prove that the mail is automatic."""
    mail = context.mail
    if mail.mail_class is not MailClass.AUTO_REPLY:
        return False
    if mail.class_certainty is Certainty.CERTAIN or not context.apparent_seat:
        return True
    if context.has_game_syntax:
        return False
    if not context.message.text or context.wording.starts_with_notice_phrase:
        return True
    is_quoting = bool(TOKEN_PATTERN.search(mail.body))
    return mail.class_certainty is Certainty.PROBABLE and not is_quoting


def screen_verified_mail(context: AdmissionContext, seat: Seat) -> Verdict:
    """Record an authenticated mail from `seat`, and return its verdict.

    If the verdict is `ASK`, this function has sent the question.
    """
    if context.is_confirmation:
        reset_history(seat.reply_history)
        reset_history(seat.unverified_history)
        _save_seat(context, seat)
        return Verdict.ACCEPT
    turn = _build_turn(context, not context.mail.is_thread_start)
    verdict = _record_turn(context, seat, seat.reply_history, turn)
    if verdict is Verdict.ASK:
        question = _NOTICE_QUESTION if turn.is_suspect else _LOOP_QUESTION
        held_message = HeldMessage(message=context.message, inbox_id=context.entry.id)
        offer_blocks = _build_away_offer(context, seat) if turn.is_suspect else []
        context.create_responder(seat.address).request_sender_confirmation(
            question, held_message, offer_blocks
        )
    return verdict


def _build_away_offer(context: AdmissionContext, seat: Seat) -> list[Block]:
    assert context.loaded
    is_absence = seat.is_player and context.wording.has_absence_phrase
    return build_away_blocks(context.loaded.session, seat, context.message) if is_absence else []


def screen_unverified_mail(context: AdmissionContext, seat: Seat) -> Verdict:
    """Record an unauthenticated mail in `seat.unverified_history`, and return its verdict."""
    if context.is_replayed or has_command(context.message.text):
        return Verdict.ACCEPT
    last_arrived_at = seat.unverified_history.last_arrived_at
    is_burst = (
        last_arrived_at is not None and context.entry.arrived_at - last_arrived_at < _MAX_BURST_INTERVAL
    )
    turn = _build_turn(context, is_burst or not context.mail.is_thread_start)
    return _record_turn(context, seat, seat.unverified_history, turn)


def _build_turn(context: AdmissionContext, is_response_by_default: bool) -> Turn:
    """Return the mail's features.

    If the mail has no token, `Turn.answers_response` is set to `is_response_by_default`.
    """
    assert context.loaded
    message = context.message
    answered_kind = message.context.sent_kind or message.context.kind
    wording = context.wording
    is_correction = answered_kind in _CORRECTABLE_KINDS and (context.has_game_syntax or _has_field(context))
    if answered_kind is MessageKind.CONFIRM:
        is_correction = context.has_game_syntax
    is_flagged = context.mail.mail_class is MailClass.AUTO_REPLY
    return Turn(
        sample=create_sample(message.text),
        wording=wording,
        arrived_at=message.arrived_at,
        round_number=context.loaded.session.round.number,
        token=message.token,
        answers_response=answered_kind in _RESPONSE_KINDS if message.token else is_response_by_default,
        has_command=context.has_game_syntax,
        is_correction=is_correction,
        is_suspect=not context.has_game_syntax
        and (is_flagged or (wording.is_notice and not _names_own_character(context))),
    )


def _names_own_character(context: AdmissionContext) -> bool:
    """Return whether the text names the sender's character by a word that no signature of theirs has."""
    seat = context.apparent_seat
    if seat is None:
        return False
    sender_text = f"{seat.address} {seat.display_name} {context.message.sender_name}".casefold()
    name_words = [
        word for word in seat.character.split() if word.istitle() and word.casefold() not in sender_text
    ]
    return any(
        re.search(rf"(?<=[a-z] ){re.escape(word)} [a-z]|^{re.escape(word)} [a-z]+s\b", context.message.text)
        for word in name_words
    )


def _has_field(context: AdmissionContext) -> bool:
    has_field_line = any(map(is_field_line, context.message.text.splitlines()))
    return has_field_line and not context.wording.has_notice_phrase


def _record_turn(context: AdmissionContext, seat: Seat, history: ReplyHistory, turn: Turn) -> Verdict:
    """Add `turn` to `history`, save `seat` and return the verdict. The GMs are notified of a loop once."""
    assert context.loaded
    verdict = record_turn(history, turn)
    if (verdict is Verdict.IGNORE or is_looping(history, turn)) and not history.is_reported:
        history.is_reported = True
        report_mail_loop(context.loaded.session, seat)
    if verdict is Verdict.IGNORE:
        context.unit.save_game(context.loaded)
    else:
        _save_seat(context, seat)
    return verdict


def _save_seat(context: AdmissionContext, seat: Seat) -> None:
    """Store `seat` now, because the session is discarded if the message is refused."""
    assert context.loaded
    games.save_seat(context.unit.connection, context.loaded, seat)
