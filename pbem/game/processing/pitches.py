"""The prose beside `/invite`, which is the invitation's pitch and not a note or narration."""

from dataclasses import replace

from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import get_command_names
from pbem.game.messages.kinds import ReplyAudience, get_reply_audience
from pbem.game.model import MessageKind
from pbem.game.parsing.addresses import greets_addressee
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.answers.request_words import has_phrase, iterate_masked_sentences, normalize_sentence
from pbem.game.parsing.answers.requests import has_unknown_request
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.prose import PARAGRAPH_BREAK, split_words

MAX_REMARK_WORD_COUNT = 7

_PITCH_QUESTION = (
    'Is all of this for the invitation alone? If not, send it again with the rest above "/invite".'
)
_CONVERSATION_AUDIENCES = (
    ReplyAudience.PARTICIPANTS,
    ReplyAudience.APPLICANT,
    ReplyAudience.CONVERSATION,
    ReplyAudience.TALK,
)


def _describes_invitee(context: CommandContext, text: str) -> bool:
    """Return whether `text` is one sentence about the invitee, such as "My sister wants to play"."""
    sentences = [normalize_sentence(sentence, context.cast) for _, sentence in iterate_masked_sentences(text)]
    return len(sentences) == 1 and has_phrase("^(?!.*(?:you|who|anyone)).*<wish_to_play>", sentences)


def _may_open_pitch(context: CommandContext, text: str) -> bool:
    """Return whether `text`, above the command and its pitch, is neither story nor a passing remark."""
    return context.session.machine.is_in_setup and len(text.split()) > MAX_REMARK_WORD_COUNT


def _is_single_message(text: str) -> bool:
    """Return whether `text` is one paragraph in the second person, and so has no part for other readers."""
    return not PARAGRAPH_BREAK.search(text) and has_phrase(
        "you|your|youre|youd|youll|youve|welcome", [" ".join(split_words(text))]
    )


def attach_pitch(context: CommandContext, segments: list[MessageSegment]) -> list[MessageSegment]:
    """Return `segments` with their prose moved into the block of the first command that takes a pitch.

    Prose is not moved if it follows a command that sets its audience, or is beside an invitation that was
    only asked for in prose. In an answer to a draft or a person, it must greet an invitee.
    """
    message = context.message
    ruleset = context.session.ruleset
    pitch_names = get_command_names(ruleset, Trait.TAKES_PITCH)
    command = next((segment for segment in segments if segment.name in pitch_names), None)
    is_answer = (
        message.context.kind is MessageKind.DRAFT
        or get_reply_audience(message.context) in _CONVERSATION_AUDIENCES
    )
    is_incidental = message.has_inferred_commands and not context.session.machine.is_in_setup
    if command is None or not context.seat.is_gm or is_incidental or message.privacy_sign:
        return segments
    story_names = get_command_names(ruleset, Trait.FOLLOWED_BY_PROSE) & get_command_names(
        ruleset, Trait.PUBLISHES_TEXT
    )
    end = next((segment.start for segment in segments if segment.name in story_names), segments[-1].end)
    is_in_play = context.session.machine.is_in_play
    prose = [
        segment
        for segment in segments
        if not (segment.name or _describes_invitee(context, segment.block)) and segment.start < end
        if not (
            is_in_play and segment.start < command.start and has_unknown_request(segment.block, context.cast)
        )
    ]
    if is_answer:
        prose = [
            segment
            for segment in prose
            if segment.start == command.end and greets_addressee(segment.block, command.args)
        ]
    elif any(segment.start > command.start for segment in prose):
        prose = [
            segment
            for segment in prose
            if segment.start > command.start or _may_open_pitch(context, segment.block)
        ]
    if not prose:
        return segments
    pitch = "\n\n".join(segment.block for segment in prose)
    if is_answer and not _is_single_message(pitch):
        context.require_confirmation(_PITCH_QUESTION, preview=pitch)
    prose_starts = {segment.start for segment in prose}
    return [
        replace(segment, block="" if is_courtesy(pitch) else pitch) if segment is command else segment
        for segment in segments
        if segment.start not in prose_starts
    ]
