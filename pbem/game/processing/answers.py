"""Reading the prose of a GM's reply to a draft or an application."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError, MessageRejected
from pbem.game.commands.registry import get_command_names
from pbem.game.lifecycle.round_updates import block_auto_approval
from pbem.game.messages.blocks import Text
from pbem.game.parsing.answers.applications import build_accepting_answer, has_acceptance
from pbem.game.parsing.answers.classifier import Answer, Objection, classify_answer
from pbem.game.parsing.answers.remarks import (
    is_opening_dismissal,
)
from pbem.game.parsing.answers.requests import remove_ending_fragments
from pbem.game.parsing.asides.aside import Aside
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.command_parser import (
    APPROVE_COMMAND,
    FINISH_COMMAND,
    SCENE_COMMAND,
    VETO_COMMAND,
    MessageSegment,
)
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.prose import Span, remove_spans
from pbem.game.parsing.talk import find_talk
from pbem.game.parsing.vetoes import is_untargeted_veto
from pbem.game.processing.answer_questions import (
    create_ruling_error,
    format_question,
    report_omitted_objections,
)
from pbem.game.processing.answer_remarks import mark_talk, relay_personal_remarks, report_remarks
from pbem.game.processing.held_text import insert_approval
from pbem.game.processing.prose_rulings import list_stat_names
from pbem.game.processing.reading_corrections import explains_command, propose_corrections
from pbem.rules import Refusal, Sheet
from pbem.rules.names import format_list

MAX_CORRECTION_COUNT = 20

# An application's prose goes to the applicant, so without an approval only these rules hold the message.
_APPLICATION_RULES = frozenset(
    {
        "retraction",
        "refusal",
        "hedge",
        "deferred_answer",
        "qualified_approval",
        "partial_agreement",
        "hesitant_approval",
        "mentions_approval",
    }
)
_DOUBT_RULES = frozenset({"retraction", "refusal", "hedge", "deferred_answer", "unmet_condition", "question"})
_APPROVAL_RULES = frozenset(
    {"qualified_approval", "partial_agreement", "hesitant_approval", "mentions_approval", "unmet_condition"}
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +")
_WHOLE_DRAFT_REFUSAL = re.compile(
    r"(?:\w+\W+){0,2}(?:don.?t|do not) (?:post|publish|send) (?:this|that|it)(?: \w+){0,2}\W*", re.IGNORECASE
)


class AnswerReader:
    """Collects a GM's answer from each prose segment.

    The prose of any other message is returned unchanged.
    """

    def __init__(
        self,
        context: CommandContext,
        segments: Sequence[MessageSegment],
        run_command: Callable[[MessageSegment], None],
    ) -> None:
        self._context = context
        self._run_command = run_command
        self._segments = segments
        self._is_active = context.expects_answer
        self._finishes_game = any(segment.name == FINISH_COMMAND for segment in segments)
        self._answers: dict[int, Answer] = {}  # by the segment's first line

    @cached_property
    def _may_approve(self) -> bool:
        """Whether any segment has an approval, which an objection may still cancel."""
        return any(
            segment.name == APPROVE_COMMAND
            or (not segment.name and classify_answer(segment.block, self._context.cast).approves)
            for segment in self._segments
        )

    def read_prose(self, segment: MessageSegment) -> tuple[str, bool]:
        """Return the narration in `segment`, and whether it approves."""
        if not self._is_active:
            return segment.block, False
        context = self._context
        has_approval = any(other.name == APPROVE_COMMAND for other in self._segments) or bool(
            context.requests.approval
        )
        is_accepted = context.answers_application and self._accepts_application(segment.block)
        first_line, _, later_text = segment.block.partition("\n")
        *dismissed_sentences, last_sentence = _SENTENCE_BREAK.split(first_line.strip())
        is_dismissal = segment.start == self._segments[0].start and is_opening_dismissal(last_sentence)
        if is_dismissal and not classify_answer(first_line, context.cast).approves and self._may_approve:
            segment = replace(segment, block=later_text.strip())  # it retracts only its own line
            report_remarks(context, dismissed_sentences)
        if context.answers_draft and not context.prose.is_explicitly_public:
            segment = replace(
                segment, block=mark_talk(context, segment.block, self._may_approve, self._finishes_game)
            )
        asides = find_asides(segment.block, context.cast)
        aside_spans = [Span(aside.start, aside.end) for aside in asides if not _is_refusal(aside)]
        answer = classify_answer(
            segment.block,
            context.cast,
            list_stat_names(context.session) if re.search(r"\d", segment.block) else frozenset(),
            is_scene=bool(context.requests.scene or context.requests.finish or context.prose.speaker),
            has_approval=has_approval or is_accepted,
            protected_spans=[*aside_spans, *(span for span, _ in find_talk(segment.block))],
        )
        if context.answers_application and (has_approval or is_accepted or answer.approves):
            answer = build_accepting_answer(answer, segment.block, is_accepted or answer.approves)
        elif context.answers_application and not any(
            objection.rule in _APPLICATION_RULES for objection in answer.objections
        ):
            answer = Answer(narration=segment.block) if answer.objections or answer.narration else answer
        if answer.approves and self._finishes_game:
            answer.narration = remove_ending_fragments(answer.narration, context.cast)
        self._answers[segment.start] = answer
        if context.answers_draft:
            relay_personal_remarks(context, answer, self._finishes_game)
            self._dismiss_explanations(answer)
        report_remarks(context, answer.remarks)
        return answer.narration, answer.approves and not answer.objections

    def _dismiss_explanations(self, answer: Answer) -> None:
        """Move to `answer.remarks` each objection that only explains a command of the message."""
        context = self._context
        for objection in answer.objections[:MAX_CORRECTION_COUNT]:
            if objection.rule not in _DOUBT_RULES and explains_command(
                context.session, context.cast, objection.text, self._segments
            ):
                answer.objections.remove(objection)
                answer.remarks.append(objection.text)

    def reject_doubtful_answer(self) -> None:
        """Raise `MessageRejected` if the prose has an objection, or if the answer has no content."""
        context = self._context
        answers = self._answers.values()
        objections = [objection for answer in answers for objection in answer.objections]
        has_content = any(segment.name for segment in self._segments) or any(
            answer.approves or answer.narration for answer in answers
        )
        if not objections and (has_content or not answers):
            return
        rulings = [objection.text for objection in objections if objection.rule == "ruling"]
        corrections, other_objections = self._extract_corrections(objections)
        if not rulings and (corrections or self._asks_for_revision(objections)):
            self._apply_corrections(corrections)
            report_omitted_objections(context, other_objections)
            context.requests.deferred_actions.append(partial(block_auto_approval, context.session.main_round))
            return
        held_lines = [*rulings, *corrections, *self._list_retained_lines(attrgetter("narration"))]
        other_text = " ".join(objection.text for objection in other_objections if objection.rule != "ruling")
        errors = [create_ruling_error(context, text, index, other_text) for index, text in enumerate(rulings)]
        story_text = self._build_story_text(objections)
        if not errors:
            end_of_text = MessageSegment("", "", len(held_lines), len(held_lines))
            question = format_question(
                context, objections, [remark for answer in answers for remark in answer.remarks]
            )
            question += ' If they are story, reply "Story".' if story_text else ""
            errors = [CommandError(Refusal(question), end_of_text)]
        narration = "\n\n".join(answer.narration for answer in answers if answer.narration)
        asides = find_asides(narration, context.cast)
        narration = remove_spans(narration, [Span(aside.start, aside.end) for aside in asides]).strip()
        raise MessageRejected(errors, "\n".join(held_lines), narration, story_text)

    def _build_story_text(self, objections: Sequence[Objection]) -> str:
        """Return the message with `objections` marked as story, or "" if they are certainly not story."""
        context = self._context
        answers = self._answers.values()
        if not (objections and context.answers_draft) or any(answer.needs_change for answer in answers):
            return ""
        lines = [f"/{SCENE_COMMAND}", *self._list_retained_lines(attrgetter("doubtful_narration"))]
        return "\n".join(insert_approval(lines) if self._may_approve else lines)

    def _asks_for_revision(self, objections: Sequence[Objection]) -> bool:
        """Return whether a command revises the draft or asks something, and no approval is to be doubted."""
        requests = self._context.requests
        has_approval = requests.approval or any(answer.approves for answer in self._answers.values())
        mentions_approval = any(objection.rule in _APPROVAL_RULES for objection in objections)
        query_names = get_command_names(self._context.session.ruleset, Trait.QUERY)
        has_query = any(segment.name in query_names for segment in self._segments)
        is_extended = any(segment.name == "extend" for segment in self._segments)
        is_revised = bool(requests.draft_changes) or self._context.is_draft_stale or has_query or is_extended
        return is_revised and not (has_approval or mentions_approval or requests.finish)

    def _extract_corrections(self, objections: Sequence[Objection]) -> tuple[list[str], list[Objection]]:
        """Return the commands that correct how a post was read, and the `objections` that give none."""
        context = self._context
        commands: list[str] = []
        other_objections = list(objections)
        may_revise = (
            context.answers_draft and context.session.machine.is_in_review and not self._finishes_game
        )
        for objection in objections[:MAX_CORRECTION_COUNT] if may_revise else ():
            if new_commands := propose_corrections(context.session, context.cast, objection.text):
                commands += new_commands
                other_objections.remove(objection)
        is_retracted = any(objection.rule in ("retraction", "hedge") for objection in other_objections)
        return ([], list(objections)) if is_retracted else (commands, other_objections)

    def _apply_corrections(self, commands: Sequence[str]) -> None:
        """Run `commands`. They change results that the GM has not seen, so no approval counts."""
        context = self._context
        for command in filter(None, map(lex_command, commands)):
            self._run_command(MessageSegment(command.name, command.args, 0, 0))
        if commands:
            context.requests.approval = None
            quoted_commands = format_list([f'"{command}"' for command in commands])
            context.receipt.outcome_blocks.append(Text(f"Your correction was read as {quoted_commands}."))

    def _accepts_application(self, text: str) -> bool:
        context = self._context
        seat = context.session.roster.get_seat(context.message.context.partner_seat_id)
        has_veto = any(segment.name == VETO_COMMAND for segment in self._segments)
        if seat is None or seat.application is None or has_veto:
            return False
        return has_acceptance(text, context.cast, Sheet.parse(seat.application).get("Name"))

    def _list_retained_lines(self, get_narration: Callable[[Answer], str]) -> list[str]:
        """Return the message's lines without its answer: the narration, and every other command."""
        lines = self._context.message.text.splitlines()
        retained_lines: list[str] = []
        for segment in self._segments:
            if segment.start in self._answers:
                narration = get_narration(self._answers[segment.start])
                retained_lines += [*narration.splitlines(), ""] if narration else []
            elif not self._is_answer_command(segment):
                retained_lines += [*lines[segment.start : segment.end], ""]
        return retained_lines

    def _is_answer_command(self, segment: MessageSegment) -> bool:
        names = self._context.session.roster.players
        return segment.name == APPROVE_COMMAND or (
            segment.name == VETO_COMMAND and is_untargeted_veto(segment.args, names)
        )


def _is_refusal(aside: Aside) -> bool:
    """Return whether `aside` is a bare "Don't publish this", which refuses the whole draft."""
    return (
        aside.readers is None
        and bool(_WHOLE_DRAFT_REFUSAL.fullmatch(aside.text))
        and not re.search(r"\b(?:part|bit|line|next|paragraph)\b", aside.text)
    )
