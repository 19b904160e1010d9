"""Keeping a GM's out-of-character prose out of the story."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.game.commands.context import CommandContext
from pbem.game.commands.registry import get_command_names
from pbem.game.messages.blocks import Text, Writing
from pbem.game.model import STORY_CONFIRMATION, MessageKind
from pbem.game.parsing.addresses import ADDRESS_PATTERN
from pbem.game.parsing.answers.remarks import (
    addresses_table,
    has_player_name,
    has_remark,
    is_interjection,
    is_table_talk,
    resembles_story,
)
from pbem.game.parsing.answers.requests import has_unknown_request
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.prose import PARAGRAPH_BREAK
from pbem.game.parsing.rolls import INLINE_ROLL_PREFIX
from pbem.game.processing.narration import is_in_story_thread
from pbem.game.processing.receipts import offer_to_post

MAX_TALK_LENGTH = 300  # of a doubtful paragraph that is sent as talk

_SCHEDULE_COMMANDS = frozenset({"close", "extend", "pause", "resume"})
_TABLE_KINDS = (MessageKind.ROUND, MessageKind.POST)


class RemarkFilter:
    """Sends clear remarks as table talk, and withholds doubtful prose beside an administrative command."""

    def __init__(self, context: CommandContext, segments: Sequence[MessageSegment]) -> None:
        self._context = context
        names = {segment.name for segment in segments}
        self._has_command = any(names)
        ruleset = context.session.ruleset
        self._has_query = bool(names & get_command_names(ruleset, Trait.QUERY))
        self._changes_roster = bool(names & get_command_names(ruleset, Trait.CHANGES_ROSTER))
        administrative_names = names & get_command_names(
            ruleset, Trait.ADMINISTRATIVE | Trait.CHANGES_ROSTER | Trait.QUERY | Trait.TAKES_PITCH
        )
        self._is_administrative = bool(administrative_names)
        self._changes_only_schedule = self._is_administrative and administrative_names <= _SCHEDULE_COMMANDS
        changes_world = bool(names & get_command_names(ruleset, Trait.CHANGES_WORLD))
        self._expects_story = context.answers_draft or (changes_world and not self._changes_roster)
        self._talk_texts: list[str] = []
        self._withheld_texts: list[str] = []

    def extract_remarks(self, text: str) -> str:
        """Return the paragraphs of `text` that are narration."""
        if not self._is_active():
            return text
        paragraphs = list(filter(str.strip, PARAGRAPH_BREAK.split(text)))
        story_paragraphs: list[str] = []
        for previous, paragraph in pairwise(["", *paragraphs]):
            is_introduced = previous in story_paragraphs[-1:] and previous.rstrip().endswith(":")
            if is_introduced or INLINE_ROLL_PREFIX in paragraph:
                story_paragraphs.append(paragraph)
            elif self._has_command and is_interjection(paragraph):
                continue
            elif self._is_for_program(paragraph):
                self._withheld_texts.append(paragraph)
            elif is_table_talk(paragraph, self._context.cast) or self._is_schedule_remark(paragraph):
                self._talk_texts.append(paragraph)
                self._context.broadcast.talk_texts.append(paragraph)
            elif self._is_doubtful(paragraph):
                self._withheld_texts.append(paragraph)
            else:
                story_paragraphs.append(paragraph)
        return "\n\n".join(story_paragraphs) if len(story_paragraphs) < len(paragraphs) else text

    def report_remarks(self) -> None:
        context = self._context
        if self._talk_texts:
            context.receipt.add_blocks(
                Text("Sent to the table out of character, and not as story:"),
                Writing("\n\n".join(self._talk_texts)),
            )
        if text := " ".join(context.message.omitted_texts):
            context.receipt.add_blocks(Text(f'Nobody else gets these words: "{text}"', "quiet"))
        if text := "\n\n".join(self._withheld_texts):
            context.receipt.add_blocks(Text("Sent to nobody, since it may not be story:"), Writing(text))
            offer_to_post(context, text, condition='For table talk, begin it with "OOC:". If it is story')

    def _is_active(self) -> bool:
        context = self._context
        message = context.message
        is_decided = message.audience_choice or STORY_CONFIRMATION in message.confirmed_questions
        return (
            context.seat.is_gm
            and (context.answers_draft or is_in_story_thread(context))
            and not (is_decided or context.prose.is_explicitly_public or message.has_attachments)
        )

    def _is_for_program(self, paragraph: str) -> bool:
        """Return whether `paragraph` may be meant for the program or for nobody, and is not story."""
        context = self._context
        is_audience_unknown = context.answers_draft or context.selected_groups is None
        if is_audience_unknown and is_table_talk(paragraph, context.cast):
            return True  # `AnswerReader` has marked any talk that addresses the players
        if context.message.context.offered_command and paragraph.lower().startswith("yes"):
            return True  # as in "Yes, and the other one too"
        if context.message.has_inferred_commands and has_unknown_request(paragraph, context.cast):
            return True
        if self._has_command and paragraph.startswith(("and ", "also ")):
            return not context.answers_draft
        return (
            self._has_command
            and (context.message.context.kind is MessageKind.RECEIPT or self._has_query)
            and not (addresses_table(paragraph, context.cast) or has_player_name(paragraph, context.cast))
            and (is_table_talk(paragraph, context.cast) or not resembles_story(paragraph, context.cast))
        )

    def _is_schedule_remark(self, paragraph: str) -> bool:
        """Return whether `paragraph` is a short remark beside a schedule command, with no privacy sign."""
        context = self._context
        message = context.message
        has_aside = context.prose.unclear_asides or any(text.is_aside for text in context.prose.private_texts)
        return (
            self._changes_only_schedule
            and message.context.kind in _TABLE_KINDS
            and len(paragraph) <= MAX_TALK_LENGTH
            and not (message.privacy_sign or has_aside or ADDRESS_PATTERN.search(paragraph.lower()))
            and self._is_doubtful(paragraph)
        )

    def _is_doubtful(self, paragraph: str) -> bool:
        cast = self._context.cast
        if self._has_command and has_unknown_request(paragraph, cast):
            return True
        if not self._is_administrative:
            return False
        if has_remark(paragraph, cast):
            return True
        return not self._expects_story and (self._changes_roster or not resembles_story(paragraph, cast))
