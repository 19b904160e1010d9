"""Dispatching an authenticated message as a correction, an answer to a `confirm`, or a new message."""

from pbem.engine.inbound import rate_limits
from pbem.engine.inbound.execution import execute_message
from pbem.engine.inbound.responder import SenderResponder
from pbem.game.commands.registry import get_core_command_names
from pbem.game.lifecycle.round_updates import mark_message_released
from pbem.game.messages.blocks import Text, Verbatim
from pbem.game.model import (
    WHOLE_MAIL,
    AudienceChoice,
    HeldMessage,
    IncomingMessage,
    MessageKind,
    ReplyContext,
)
from pbem.game.parsing.answers.confirmations import Choice, parse_choice, parse_group_choice
from pbem.game.parsing.command_parser import VETO_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import has_command
from pbem.game.processing.confirm_replies import add_confirmed_approval, add_confirmed_commands, is_revision
from pbem.game.processing.corrections import apply_correction
from pbem.game.processing.file_questions import parse_file_destination
from pbem.game.processing.held_text import get_command_name
from pbem.game.processing.order_corrections import is_unrelated_to_order
from pbem.game.processing.sheet_corrections import expand_selection, holds_sheet
from pbem.game.processing.story_claims import is_unclear_story_answer
from pbem.game.session.sheets import get_sheet_keys
from pbem.mail.parsing.parser import parse_mail
from pbem.rules import Refusal
from pbem.store.repositories import inbox, tokens

_STILL_HELD_NOTE = (
    'Your earlier mail is still held. Reply to its error with the corrected line, with "/skip" to do the '
    'rest of it, or with "No" to drop it.'
)
_SHEET_HELD_NOTE = "Your sheet is still held. Reply with the lines that you want to add or change."
_STORY_QUESTION = (
    'Your mail is still held. Reply "Story" to keep the doubted words in it, "Approve" to publish without '
    'them, or "No" to drop it. You wrote:'
)
_DROPPED_NOTE = "That mail is dropped, and nothing was done."
_AUDIENCE_CHOICES = {
    Choice.YES: AudienceChoice.PRIVATE,
    Choice.POST: AudienceChoice.PUBLIC,
    Choice.SPLIT: AudienceChoice.SPLIT,
}


def dispatch_message(responder: SenderResponder, message: IncomingMessage) -> None:
    held_message = message.context.held_message
    if held_message and held_message.error_location:
        _handle_correction(responder, message, held_message)
    elif held_message and held_message.is_post_offer:
        _handle_post_offer(responder, message, held_message)
    elif message.context.kind is MessageKind.CONFIRM:
        _handle_confirmation(responder, message)
    else:
        execute_message(responder, message)


def _handle_correction(responder: SenderResponder, reply: IncomingMessage, held_message: HeldMessage) -> None:
    plain_reply = reply.model_copy(update={"context": reply.context.with_held(None)})
    if responder.session and held_message.error_location and holds_sheet(held_message.error_location):
        keys = get_sheet_keys(responder.session, reply.sender)
        plain_reply = expand_selection(held_message, plain_reply, keys)
    is_veto = get_command_name(reply.text.strip()) == VETO_COMMAND
    if not is_veto and parse_choice(reply.text) == (Choice.NO, ""):
        _clear_held_message(responder, reply.token, reply.context)
        responder.send_notice(_DROPPED_NOTE)
    elif is_unclear_story_answer(held_message, reply.text):
        tokens.clear_held_message(responder.unit.connection, reply.token, reply.context)
        responder.send_error([Text(_STORY_QUESTION), Verbatim(reply.text)], reply.context)
    elif responder.session and is_unrelated_to_order(responder.session.ruleset, held_message, reply.text):
        execute_message(responder, plain_reply, _STILL_HELD_NOTE)
    elif corrected_message := apply_correction(held_message, plain_reply):
        _clear_held_message(responder, reply.token, reply.context)
        if corrected_message.text.strip():
            execute_message(responder, corrected_message)
        else:
            responder.send_notice(_DROPPED_NOTE)
    else:
        # The reply may repeat private text from the held message, or go on talking to the program.
        location = held_message.error_location
        if location and (location.private or location.is_request):
            plain_reply.context = ReplyContext(kind=MessageKind.STATUS, round=reply.context.round)
        if location and location.command == "sheet":
            # The context keeps the held sheet, so that a reply to the response can still correct it.
            execute_message(responder, reply, _SHEET_HELD_NOTE)
            return
        if (
            get_command_name(reply.text.strip()) in get_core_command_names(Trait.QUERY)
            and plain_reply.context.kind is MessageKind.DRAFT
        ):
            execute_message(responder, reply)  # the answer inherits the context, and so the held message
            return
        has_held_text = len(held_message.message.text.strip().splitlines()) > 1
        execute_message(responder, plain_reply, _STILL_HELD_NOTE if has_held_text else "")


def _handle_post_offer(responder: SenderResponder, reply: IncomingMessage, held_message: HeldMessage) -> None:
    if parse_choice(reply.text) == (Choice.POST, ""):
        tokens.clear_held_message(responder.unit.connection, reply.token, reply.context)
        execute_message(responder, held_message.message.with_files_of(reply))
    else:
        execute_message(responder, reply)


def _handle_confirmation(responder: SenderResponder, reply: IncomingMessage) -> None:
    record = tokens.get_token(responder.unit.connection, reply.context.original_token or reply.token)
    held_message = record.parse_context().held_message if record else None
    choice, remaining_text = parse_choice(reply.text)
    if held_message and held_message.file_destinations and choice is not Choice.NO:
        destination = parse_file_destination(reply.text, held_message.file_destinations)
        held_message.message.file_destination = destination.label if destination else ""
        choice = Choice.YES if destination else None
        remaining_text = ""
    if held_message and (group := parse_group_choice(reply.text, held_message.group_choices)):
        held_message.message.chosen_group = group
        held_message.audience_choices = []
        choice, remaining_text = Choice.YES, ""
    private_reply = reply.model_copy(update={"context": ReplyContext(kind=MessageKind.CONFIRM)})
    if record and held_message and is_revision(held_message, reply):
        _clear_held_message(responder, record.token, record.parse_context())
        update = {"text": reply.text, "arrived_at": reply.arrived_at}
        execute_message(responder, held_message.message.model_copy(update=update).with_files_of(reply))
        return
    if choice is None and (held_message is None or has_command(reply.text)):
        execute_message(responder, private_reply)
    elif record is None or held_message is None:
        responder.send_notice(
            "That question has been answered already, or has expired, so nothing more was done."
        )
    elif choice is None or not _is_valid_choice(choice, held_message, reply):
        _repeat_question(responder, reply, held_message, record.token)
        return
    else:
        _clear_held_message(responder, record.token, record.parse_context())
        held_message.message = held_message.message.with_files_of(reply)
        private_reply = private_reply.model_copy(update={"files": [], "file_errors": []})
        add_confirmed_approval(held_message, reply.text)
        if choice is Choice.YES and add_confirmed_commands(held_message, remaining_text):
            remaining_text = ""
        _apply_choice(responder, held_message, choice)
    if remaining_text:
        execute_message(responder.reload_game(), private_reply.model_copy(update={"text": remaining_text}))


def _is_valid_choice(choice: Choice, held_message: HeldMessage, reply: IncomingMessage) -> bool:
    """Return whether `choice` is a valid answer to the question about `held_message`.

    A `reply` of "Approve" is not a valid choice of audience.
    """
    if not held_message.audience_choices:
        return choice is not Choice.SPLIT
    if "pprove" in reply.text.partition("\n")[0]:
        return False
    return choice is Choice.NO or _AUDIENCE_CHOICES[choice] in held_message.audience_choices


def _repeat_question(
    responder: SenderResponder, reply: IncomingMessage, held_message: HeldMessage, token: str
) -> None:
    if not rate_limits.is_repeated_text(responder.unit, responder.address, reply.text):
        blocks = [
            Text("Your answer was not one of the choices, so nothing in it was done:"),
            Verbatim(reply.text),
            Text("This mail is still held:"),
            Verbatim(held_message.message.text),
        ]
        responder.request_confirmation(blocks, held_message, original_token=token)


def _apply_choice(responder: SenderResponder, held_message: HeldMessage, choice: Choice) -> None:
    if held_message.inbox_id:
        reason = "disowned" if choice is Choice.NO else "confirmed"
        connection = responder.unit.connection
        inbox.set_state(connection, held_message.inbox_id, inbox.InboxState.DONE, reason)
        held_mail = parse_mail(inbox.get_raw_mail(connection, held_message.inbox_id))
        inbox.remove_files(connection, held_message.inbox_id, held_mail)
    if choice is Choice.NO:
        responder.send_notice(_DROPPED_NOTE)
        return
    if held_message.audience_choices:
        held_message.message.audience_choice = _AUDIENCE_CHOICES[choice]
    _execute_confirmed_message(responder, held_message)


def _execute_confirmed_message(responder: SenderResponder, held_message: HeldMessage) -> None:
    message = held_message.message
    if held_message.new_address and responder.session and responder.seat:
        try:
            responder.send_notice(responder.session.roster.add_address(responder.seat, message.sender))
        except Refusal as refusal:
            responder.send_notice(refusal.message)
    elif responder.loaded:  # save now, so that the message stays released even if it is refused
        responder.unit.save_game(responder.loaded)
    record = (
        tokens.get_token(responder.unit.connection, message.token) if message.context.held_message else None
    )
    if record and not record.parse_context().held_message:
        message = message.model_copy(update={"context": message.context.with_held(None)})
    if held_message.inbox_id:
        message = message.model_copy(
            update={"confirmed_questions": [*message.confirmed_questions, WHOLE_MAIL]}
        )
    dispatch_message(responder.reload_game(), message)


def _clear_held_message(responder: SenderResponder, token: str, context: ReplyContext) -> None:
    """Remove the held message from the context of `token`, so that it cannot be applied twice."""
    tokens.clear_held_message(responder.unit.connection, token, context)
    if responder.session and responder.seat:
        location = context.held_message.error_location if context.held_message else None
        is_ambiguous_answer = location is not None and not location.command
        mark_message_released(
            responder.session, responder.seat, unblocks_auto_approval=not is_ambiguous_answer
        )
