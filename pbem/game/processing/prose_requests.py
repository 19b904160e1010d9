"""Responding to a GM who asks in prose for something that only a command can do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError, MessageRejected, RequestRefusal
from pbem.game.commands.registry import get_commands
from pbem.game.messages.blocks import Text
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import STORY_CONFIRMATION, IncomingMessage
from pbem.game.parsing.answers.request_words import has_phrase, normalize_sentence
from pbem.game.parsing.answers.requests import (
    UNKNOWN_RULE_NAME,
    Request,
    find_requests,
)
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.prose import Span, split_words
from pbem.game.parsing.talk import find_talk
from pbem.game.processing.error_messages import has_placeholder
from pbem.game.processing.prose_rulings import find_ruling_command
from pbem.game.processing.reading_corrections import list_ruleset_commands
from pbem.game.processing.request_commands import format_command
from pbem.rules import Who
from pbem.rules.names import format_list

_CONVERSATION_AUDIENCES = (ReplyAudience.PARTICIPANTS, ReplyAudience.APPLICANT, ReplyAudience.TALK)
_HELP_COMMAND = "/help"
_EXPLANATION = "If that is a request, its command is"
_UNKNOWN_EXPLANATION = 'If that is a request, it needs a command. "/help" lists them.'


@dataclass(frozen=True, slots=True)
class _Proposal:
    request: Request
    segment: MessageSegment
    command: str


def reject_requests(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Raise `MessageRejected` for the requests in a GM's unmarked prose, each with its command."""
    message = context.message
    is_decided = message.audience_choice or STORY_CONFIRMATION in message.confirmed_questions
    if not context.seat.is_gm or is_conversation(message) or is_decided:
        return
    commands = get_commands(context.session.ruleset, Who.GM)
    unmarked_segments = takewhile(
        lambda segment: (
            not (segment.name in commands and commands[segment.name].has_trait(Trait.ROUTES_PROSE))
        ),
        segments,
    )
    proposals = [
        proposal
        for proposal in _iterate_proposals(context, list(unmarked_segments), segments)
        if not proposal.request.is_mention
        and not _is_marked(context, proposal)
        and not (proposal.request.rule_name == "help" and any(segment.name for segment in segments))
        and (proposal.command != _HELP_COMMAND or get_reply_audience(message.context).is_public)
    ]
    # Beside a known command, `RemarkFilter` withholds the words for which there is none.
    known_proposals = [proposal for proposal in proposals if proposal.command != _HELP_COMMAND]
    if proposals:
        raise _create_rejection(context, known_proposals or proposals)


def add_command_hints(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Name in the receipt the command for each event that a GM's prose describes but cannot cause."""
    if not context.seat.is_gm or context.requests.finish:
        return
    texts = [segment for segment in segments if segment.name in ("", "ooc")]
    if context.answers_application:
        _add_sheet_hint(context, texts)
    if STORY_CONFIRMATION in context.message.confirmed_questions:
        return
    commands = [proposal.command for proposal in _iterate_proposals(context, texts, segments)]
    commands = [command for command in commands if command != _HELP_COMMAND]
    commands = commands or _list_untyped_commands(context, segments)
    if not commands:
        return
    text = format_list([f'"{command}"' for command in commands])
    awaits_approval = context.answers_draft and not context.requests.approval  # "Yes" would approve
    if not (awaits_approval or any(map(has_placeholder, commands))):
        context.receipt.offered_command = "\n".join(commands)
        text += ', or reply "Yes"'
    context.receipt.closing_blocks.append(
        Text(f"Words alone change nothing in the game. If you meant to, send {text}.", "quiet")
    )


def _list_untyped_commands(context: CommandContext, segments: Sequence[MessageSegment]) -> list[str]:
    """Return the untyped commands of the ruleset that prose asks for, outside an answer or a conversation."""
    if context.answers_draft or is_conversation(context.message):
        return []
    text = " ".join(segment.block for segment in segments if not segment.name)
    typed_names = {f"/{segment.name}" for segment in segments}
    commands = list_ruleset_commands(context.session, context.cast, text)
    return [command for command in commands if command.partition(" ")[0] not in typed_names]


def _add_sheet_hint(context: CommandContext, segments: Sequence[MessageSegment]) -> None:
    """Name the command that revises a sheet, if the prose beside its approval asks for a change."""
    seat = context.session.roster.get_seat(context.message.context.partner_seat_id)
    clauses = [
        normalize_sentence(clause, context.cast)
        for segment in segments
        for clause in re.split(r"[.,!;]", segment.block)
    ]
    if seat and seat.is_player and has_phrase("<sheet_change>", clauses):
        text = (
            f'The sheet is as they sent it. To change it, send "/add {seat.name}" with the new lines below.'
        )
        context.receipt.closing_blocks.append(Text(text, "quiet"))


def is_conversation(message: IncomingMessage) -> bool:
    return get_reply_audience(message.context) in _CONVERSATION_AUDIENCES


def _get_text(segment: MessageSegment) -> str:
    return segment.get_text() if segment.name else segment.block


def _iterate_proposals(
    context: CommandContext, searched_segments: Sequence[MessageSegment], segments: Sequence[MessageSegment]
) -> Iterator[_Proposal]:
    """Yield one proposal for each rule that matches, unless `segments` already have its command."""
    typed_names = {segment.name for segment in segments}
    seen_keys: set[tuple[str, bool]] = set()
    for segment in searched_segments:
        text = _get_text(segment) if segment.name in ("", "ooc") else ""
        for request in find_requests(text, context.cast):
            key = (request.rule_name, request.is_mention)
            if key in seen_keys or _is_redundant(context, request, typed_names):
                continue
            command = format_command(context.session, context.cast, request, text)
            if request.rule_name == UNKNOWN_RULE_NAME:
                command = _find_likely_command(context, text[slice(*request.span)]) or command
            if request.rule_name == "damage":  # each change has a command of its own
                lines = [line for line in command.splitlines() if not _is_typed_change(line, segments)]
                yield from (_Proposal(request, segment, line) for line in lines)
            elif command:
                seen_keys.add(key)
                yield _Proposal(request, segment, command)


def _find_likely_command(context: CommandContext, sentence: str) -> str:
    """Return the only command that `sentence` may ask for, although no rule matches it, or ""."""
    if ruling_command := find_ruling_command(context.session, sentence):
        return ruling_command
    commands = list_ruleset_commands(context.session, context.cast, sentence)
    return commands[0] if len(commands) == 1 else ""


def _is_typed_change(command: str, segments: Sequence[MessageSegment]) -> bool:
    """Return whether a command in `segments` has the amount, and a word of the name, in `command`."""
    words = split_words(command)
    typed_word_sets = (set(split_words(segment.args)) for segment in segments if segment.name)
    return any(
        typed_words >= set(words[-1:]) and not typed_words.isdisjoint(words[1:-2])
        for typed_words in typed_word_sets
    )


def _is_redundant(context: CommandContext, request: Request, typed_names: set[str]) -> bool:
    session = context.session
    commands = get_commands(session.ruleset, Who.GM)
    traits = Trait.NONE
    for name in typed_names.intersection(commands):
        traits |= commands[name].traits
    if Trait.QUERY in traits and len(typed_names - {""}) == 1 and not context.answers_draft:
        return True  # the query is the answer to the request
    if request.rule_name == UNKNOWN_RULE_NAME:
        return any(typed_names) or context.answers_draft
    if request.rule_name == "damage":
        return False
    if request.rule_name == "enemies":
        return Trait.CHANGES_WORLD in traits or (request.is_mention and session.is_in_fight)
    if request.rule_name == "close" and not context.arrived_while_collecting:
        return True
    changes_roster = request.rule_name in ("handover", "invite", "kick") and (
        Trait.CHANGES_ROSTER in traits or Trait.TAKES_SHEET in traits or Trait.TAKES_PITCH in traits
    )
    return changes_roster or not typed_names.isdisjoint(request.command_names)


def _is_marked(context: CommandContext, proposal: _Proposal) -> bool:
    """Return whether the request is inside an aside or table talk."""
    text = _get_text(proposal.segment)
    spans = [Span(aside.start, aside.end) for aside in find_asides(text, context.cast)]
    spans += [span for span, _ in find_talk(text)]
    start, end = proposal.request.span
    return bool(proposal.segment.name) or any(span.start < end and start < span.end for span in spans)


def _create_rejection(context: CommandContext, proposals: Sequence[_Proposal]) -> MessageRejected:
    """Return the rejection, whose held text has each request on a line of its own."""
    text = "\n".join(context.message.text.splitlines())
    lines = text.split("\n")
    held_text = ""
    position = 0
    errors = []
    for proposal in proposals:
        segment = proposal.segment
        offset = text.find(segment.block, len("\n".join(lines[: segment.start])))
        start, end = (offset + index for index in _get_request_span(context, proposal))
        if end <= position:
            continue
        start = max(start, position)
        if preceding_text := text[position:start].strip():
            held_text += f"{preceding_text}\n\n"
        index = held_text.count("\n")
        held_text += f"{' '.join(text[start:end].split())}\n\n"
        position = end
        is_known = proposal.command != _HELP_COMMAND or proposal.request.rule_name != UNKNOWN_RULE_NAME
        refusal = (
            RequestRefusal(_EXPLANATION, proposal.command)
            if is_known
            else RequestRefusal(_UNKNOWN_EXPLANATION)
        )
        errors.append(CommandError(refusal, MessageSegment("", "", index, index + 1)))
    return MessageRejected(errors, (held_text + text[position:].strip()).strip())


def _get_request_span(context: CommandContext, proposal: _Proposal) -> Span:
    """Return the request's sentence, or its paragraph if the rest may belong to it or become a pitch."""
    span = proposal.request.span
    if proposal.request.rule_name not in ("invite", UNKNOWN_RULE_NAME) or context.answers_draft:
        return span
    text = proposal.segment.block
    starts = [0, *(match.end() for match in re.finditer("\n\n", text[: span.start]))]
    return Span(starts[-1], f"{text}\n\n".index("\n\n", span.end))
