"""Applying one member's message to a game. After an exception, the caller discards the session."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pbem.game.commands.asides import separate_argument_asides, separate_asides, separate_whisper_remainder
from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import (
    AudienceChoiceRequired,
    CommandError,
    ConfirmationRequired,
    MessageRejected,
)
from pbem.game.commands.group_selection import list_command_scopes, select_initial_groups
from pbem.game.commands.registry import find_command, get_command_names, get_commands
from pbem.game.commands.spec import CommandSpec
from pbem.game.messages.blocks import Block, Text
from pbem.game.model import AudienceChoice, IncomingMessage, MessageKind, Seat, SeatRole
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.command_parser import (
    APPROVE_COMMAND,
    ROLL_COMMAND,
    Grammar,
    MessageSegment,
    parse_segments,
)
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.prose import remove_spans
from pbem.game.parsing.rolls import INLINE_ROLL_PATTERN, INLINE_ROLL_PREFIX, is_secret_roll, unwrap_lines
from pbem.game.parsing.talk import find_talk
from pbem.game.processing import audience, file_routing, guards
from pbem.game.processing.answers import AnswerReader
from pbem.game.processing.endings import reject_implied_ending
from pbem.game.processing.finalization import finalize_message, list_draft_errors
from pbem.game.processing.gm_remarks import RemarkFilter
from pbem.game.processing.pitches import attach_pitch
from pbem.game.processing.player_text import remove_sender_name
from pbem.game.processing.prose_requests import add_command_hints, reject_requests
from pbem.game.processing.prose_rolls import locate_roll_error
from pbem.game.session.session import GameSession
from pbem.rules import Refusal

MAX_COMMAND_COUNTS = {SeatRole.GM: 200, SeatRole.PLAYER: 50}
DEFAULT_MAX_COMMAND_COUNT = 5


def process_message(
    session: GameSession, seat: Seat, message: IncomingMessage, receipt_note: str = ""
) -> None:
    """Apply `message`, or raise one of the exceptions in `commands.errors` if it must have no effect yet."""
    with session.scope.enter_group(None):
        _process_in_scope(CommandContext(session, seat, message), receipt_note)


def _process_in_scope(context: CommandContext, receipt_note: str) -> None:
    select_initial_groups(context)
    try:
        segments = _parse_message(context)
        if guards.is_stale_answer(context, segments):
            guards.reject_stale_answer(context, segments)
            return
        reject_requests(context, segments)
        if guards.answer_idle_message(context, segments):
            return
        guards.confirm_outdated_commands(context, segments)
        _run_segments(context, segments)
        add_command_hints(context, segments)
        file_routing.prepare_files(context, segments)
        audience.resolve_audiences(context)
        reject_implied_ending(context)
        if receipt_note:
            context.receipt.closing_blocks.append(Text(receipt_note, "alert"))
        finalize_message(context)
        file_routing.check_file_destination(context)
    except CommandError as error:
        raise MessageRejected([error]) from None


def preview_audiences(
    session: GameSession, seat: Seat, message: IncomingMessage
) -> tuple[Sequence[Block], list[AudienceChoice]]:
    """Return who would read the prose of `message`, and the choices if that is unclear.

    `session` is modified, and must be discarded.
    """
    context = CommandContext(session, seat, message, is_preview=True)
    select_initial_groups(context)
    with suppress(CommandError, MessageRejected, ConfirmationRequired, AudienceChoiceRequired):
        _run_segments(context, _parse_message(context))
    try:
        with suppress(CommandError):
            audience.resolve_audiences(context)
    except AudienceChoiceRequired as question:
        return question.blocks, question.choices
    return audience.describe_readers(context), []


def _parse_message(context: CommandContext) -> list[MessageSegment]:
    message = context.message
    segments = parse_segments(message.text, _build_grammar(context))
    if not segments and not message.has_attachments:
        raise CommandError(
            Refusal("Your mail had no new text. Write above the quoted part, or below it."), None
        )
    max_command_count = MAX_COMMAND_COUNTS.get(context.seat.role, DEFAULT_MAX_COMMAND_COUNT)
    if sum(bool(segment.name) for segment in segments) > max_command_count:
        raise CommandError(Refusal(f"A mail holds at most {max_command_count} commands."), None)
    context.has_prose = any(not segment.name and not is_courtesy(segment.block) for segment in segments)
    return attach_pitch(context, segments)


def _build_grammar(context: CommandContext) -> Grammar:
    ruleset = context.session.ruleset
    seat = context.seat
    can_answer = seat.is_gm and context.message.context.kind not in (MessageKind.WHISPER, MessageKind.TALK)
    return Grammar(
        commands={name: spec.traits for name, spec in get_commands(ruleset, seat.who).items()},
        order_names=get_command_names(ruleset, Trait.ORDER),
        block_counters={
            name: spec.count_block_lines
            for name, spec in get_commands(ruleset, seat.who).items()
            if spec.count_block_lines
        },
        character_change_names=get_command_names(ruleset, Trait.CHARACTER_CHANGE),
        cast=context.cast,
        is_player=seat.is_player,
        answers_draft=seat.is_gm and context.message.context.kind is MessageKind.DRAFT,
        veto_targets=list(context.session.roster.players) if can_answer else None,
    )


def _run_segments(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Run every segment, continuing after an error so that `MessageRejected` can list them all."""
    audience.set_default_audience(context)
    answer_reader = AnswerReader(context, segments, partial(_run_command, context))
    remark_filter = RemarkFilter(context, segments)
    once_per_mail_names = get_command_names(context.session.ruleset, Trait.ONCE_PER_MAIL)
    answered_names: set[str] = set()
    errors = guards.list_misplaced_whispers(context, segments)
    for segment in segments:
        try:
            if not segment.name:
                _route_prose(context, segment, answer_reader, remark_filter)
            elif segment.block or segment.name not in answered_names:
                _run_command(context, segment)
                if segment.name in once_per_mail_names and not segment.block:
                    answered_names.add(segment.name)
        except CommandError as error:
            errors.append(error)
        except (ConfirmationRequired, AudienceChoiceRequired):
            if not errors:  # otherwise the question is asked after the errors are corrected
                answer_reader.reject_doubtful_answer()
                raise
    if errors:
        raise MessageRejected([*errors, *list_draft_errors(context)])
    answer_reader.reject_doubtful_answer()
    remark_filter.report_remarks()


def _route_prose(
    context: CommandContext, segment: MessageSegment, answer_reader: AnswerReader, remark_filter: RemarkFilter
) -> None:
    if context.seat.is_player and context.prose.target is None:
        segment = replace(segment, block=remove_sender_name(context, segment.block))
    text = segment.block
    if context.prose.target is None:
        text, approves = answer_reader.read_prose(segment)
        if approves and not context.requests.approval:
            _run_command(context, MessageSegment(APPROVE_COMMAND, "", segment.start, segment.start))
        try:
            text = _extract_secret_rolls(context, segment, text)
            is_whisper = context.answers_application and not context.prose.is_explicitly_public
            text = separate_asides(context, text, is_whisper)
            text = separate_whisper_remainder(context, text)
        except Refusal as refusal:
            raise CommandError(refusal, None) from None
        text = remark_filter.extract_remarks(_extract_talk(context, text))
    elif _may_announce(context) and text.lstrip().upper().startswith("OOC:"):
        text = _extract_talk(context, separate_asides(context, text))
    context.prose.add_prose(text)


def _may_announce(context: CommandContext) -> bool:
    """Return whether a GM's prose is a note only because it answers a notice."""
    is_notice = context.message.context.kind is MessageKind.NOTICE
    return context.seat.is_gm and is_notice and not context.prose.is_in_private_command


def _extract_talk(context: CommandContext, text: str) -> str:
    """Queue each out-of-character remark in `text` as talk, and return the remainder."""
    remarks = [] if context.answers_application else find_talk(text)
    context.broadcast.talk_texts += [words for _, words in remarks if words]
    return remove_spans(text, [span for span, _ in remarks])


def _extract_secret_rolls(context: CommandContext, segment: MessageSegment, text: str) -> str:
    """Run each inline roll that is marked secret as `/roll secret`, and return `text` without them."""
    if INLINE_ROLL_PREFIX not in text:
        return text
    stats = context.session.world.get_roll_stats(context.seat.character)

    def run_secret_roll(match: re.Match[str]) -> str:
        roll_text = unwrap_lines(match[1])
        if not is_secret_roll(roll_text, stats):
            return match[0]
        try:
            _run_command(context, MessageSegment(ROLL_COMMAND, roll_text, segment.start, segment.start))
        except CommandError as error:
            refusal = Refusal(error.refusal.message, error.refusal.form, match[0])
            raise locate_roll_error(context, refusal) from None
        return ""

    return INLINE_ROLL_PATTERN.sub(run_secret_roll, text)


def _run_command(context: CommandContext, segment: MessageSegment) -> None:
    usage = ""
    try:
        spec = find_command(context.session.ruleset, context.seat, segment.name)
        usage = spec.usage
        spec.check_phase(context.session.machine.phase)
        spec.check_args(segment.args)
        arguments = segment
        if spec.has_trait(Trait.PUBLISHES_TEXT):
            args = separate_asides(context, _extract_secret_rolls(context, segment, segment.args))
            arguments = replace(segment, args=args, block=separate_asides(context, segment.block))
        elif spec.has_trait(Trait.SHOWS_ARGUMENTS):
            arguments = replace(segment, args=separate_argument_asides(context, segment.args))
        _call_handler(context, spec, arguments)
    except Refusal as refusal:
        raise CommandError(refusal, segment, usage=usage) from None


def _call_handler(context: CommandContext, spec: CommandSpec, segment: MessageSegment) -> None:
    scope = context.session.scope
    scope_names = list_command_scopes(context, spec, segment)
    if scope_names == [scope.name]:  # the handler may then change the scope for the commands that follow
        spec.handler(context, segment)
        return
    for name in scope_names:
        with scope.enter_group(name):
            spec.handler(context, segment)
