"""Applying an authenticated message to its game, atomically."""

from pbem.engine.inbound.responder import SenderResponder
from pbem.engine.inbound.routing import NEW_GAME_COMMAND, is_create_request, is_join_request
from pbem.game.commands.errors import (
    AudienceChoiceRequired,
    CommandError,
    ConfirmationRequired,
    FileDestinationRequired,
    MessageRejected,
)
from pbem.game.lifecycle.round_updates import record_gm_activity
from pbem.game.messages.blocks import Text
from pbem.game.model import HeldMessage, IncomingMessage, ReplyContext, SeatRole
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.lexer import has_command, lex_loose_command
from pbem.game.processing.error_messages import build_error_message
from pbem.game.processing.implicit_commands import infer_implicit_command, infer_offered_command
from pbem.game.processing.pipeline import process_message
from pbem.rules import Refusal
from pbem.rules.names import format_list
from pbem.rules.registry import list_installed_rulesets
from pbem.store.repositories import tokens
from pbem.store.repositories.games import LoadedGame


def execute_message(responder: SenderResponder, message: IncomingMessage, receipt_note: str = "") -> None:
    """Apply `message`.

    If it raises an exception of `commands.errors`, discard the session, and send the error or the question
    from a reloaded session.
    """
    seat = responder.seat
    if seat and responder.session:
        if infer_offered_command(responder.session, message):
            tokens.clear_offered_command(responder.unit.connection, message.token, message.context)
        message = infer_implicit_command(responder.session, seat, message)
    is_primary_address = not seat or seat.address == responder.address  # a secondary address is unverified
    try:
        if is_primary_address and is_create_request(responder.unit.site, responder.address, message.text):
            _create_game(responder, message)
        elif responder.loaded and (seat or is_join_request(message.text)):
            _apply_to_game(responder, responder.loaded, message, receipt_note)
        else:
            responder.reject_unknown_sender()
    except CommandError as error:
        _send_rejection(responder.reload_game(), message, MessageRejected([error]))
    except MessageRejected as rejection:
        _send_rejection(responder.reload_game(), message, rejection)
    except AudienceChoiceRequired as question:
        held_message = HeldMessage(
            message=message, audience_choices=question.choices, group_choices=question.group_names
        )
        responder.reload_game().request_confirmation(question.blocks, held_message)
    except FileDestinationRequired as question:
        held_message = HeldMessage(message=message, file_destinations=question.destinations)
        alert = Text("Your mail has text for different readers, so it is held.", "alert")
        responder.reload_game().request_confirmation([alert], held_message)
    except ConfirmationRequired as request:
        questions = [*message.confirmed_questions, request.question]
        held_message = HeldMessage(
            message=message.model_copy(update={"confirmed_questions": questions}),
            offers_approval=request.offers_approval,
        )
        reader_blocks, choices = responder.preview_audiences(message)
        responder.reload_game().request_confirmation(
            [*request.blocks, *([] if choices else reader_blocks)], held_message
        )


def _send_rejection(responder: SenderResponder, message: IncomingMessage, rejection: MessageRejected) -> None:
    blocks, held_message = build_error_message(message, rejection)
    responder.send_error(blocks, message.context.with_held(held_message))


def _apply_to_game(
    responder: SenderResponder, loaded: LoadedGame, message: IncomingMessage, receipt_note: str
) -> None:
    session = loaded.session
    try:
        seat = responder.seat or session.roster.add_seat(responder.address, SeatRole.APPLICANT)
    except Refusal as refusal:
        raise CommandError(refusal, None) from None
    seat.has_bounced = False
    seat.display_name = message.sender_name or seat.display_name
    seat.last_message_tail = message.tail
    if seat.is_gm:
        record_gm_activity(session)
    process_message(session, seat, message, receipt_note)
    responder.unit.save_game(loaded)


def _create_game(responder: SenderResponder, message: IncomingMessage) -> None:
    """Handle `/new TAG RULESET`. Any commands below it are applied to the new game."""
    lines = message.text.splitlines()
    commands = ((index, lex_loose_command(line)) for index, line in enumerate(lines))
    index, args = next((index, command.args) for index, command in commands if command)
    tag, _, ruleset_name = args.partition(" ")
    try:
        loaded = responder.unit.create_game(tag, ruleset_name, responder.address, {})
    except Refusal as refusal:
        text = refusal.message
        if not ruleset_name:
            text = f"Give a tag, and then {format_list(list_installed_rulesets(), 'or')}."
        segment = MessageSegment(NEW_GAME_COMMAND, args, index, index + 1)
        raise CommandError(Refusal(text, "/new TAG RULESET"), segment) from None
    remaining_text = "\n" * (index + 1) + "\n".join(lines[index + 1 :])  # padded, to preserve line numbers
    if has_command(remaining_text):
        remaining_message = message.model_copy(update={"text": remaining_text, "context": ReplyContext()})
        process_message(loaded.session, loaded.session.roster.gms[0], remaining_message)
    responder.unit.save_game(loaded)
