"""Classifying a GM's answer into approval, objections and narration."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pbem.game.parsing.answers.line_context import apply_line_context
from pbem.game.parsing.answers.parts import Part, iterate_parts
from pbem.game.parsing.answers.salutations import mark_sign_off
from pbem.game.parsing.answers.sentences import Role, Sentence, read_approval
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import (
    NAME_TOKEN,
    PARAGRAPH_BREAK,
    Span,
    mask_speech,
    remove_spans,
    unwrap_lines,
)

MAX_UNRECOGNIZED_WORD_COUNT = 25
MAX_UNREPORTED_WORD_COUNT = 4  # of a courtesy that is omitted from the narration
WEAK_OBJECTION_RULES = ("remark", "talk", "reservation", "question", "explanation", "unrecognized")

_QUOTED_APPROVAL = re.compile(r"\s*[\"“]approve[\"”]\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Objection:
    rule: str
    text: str


@dataclass
class Answer:
    approves: bool = False
    narration: str = ""
    objections: list[Objection] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # omitted from `narration`, so the GM must be told
    doubtful_narration: str = ""  # `narration` together with the text of `objections`

    @property
    def needs_change(self) -> bool:
        """Whether an objection is certainly about the draft, and is not only an unrecognised remark."""
        return any(objection.rule not in WEAK_OBJECTION_RULES for objection in self.objections)


def classify_answer(
    text: str,
    cast: Cast,
    stat_names: frozenset[str] = frozenset(),
    *,
    is_scene: bool = False,
    has_approval: bool = False,
    protected_spans: Iterable[Span] = (),
) -> Answer:
    """Classify `text`, the prose in a reply to a draft.

    If `is_scene`, `text` is below `/scene`, and only explicit answers count. `has_approval` is set if another
    part of the mail approves. Text in `protected_spans` stays in the narration and is not classified.
    """
    is_quoted_answer = _QUOTED_APPROVAL.fullmatch(text)  # quoted, as in the draft's instructions
    masked_text = re.sub('["“”]', " ", text) if is_quoted_answer else mask_speech(text)
    for start, end in protected_spans:
        masked_text = masked_text[:start] + '"' + '."'.rjust(end - start - 1, "_") + masked_text[end:]
    masked_text = unwrap_lines(masked_text)
    parts = list(iterate_parts(masked_text, cast, stat_names, is_scene))
    parts = _mark_listed_objections(
        apply_line_context(mark_sign_off(parts, is_scene, has_approval)), masked_text
    )
    answer = Answer(approves=any(part.reading.role in (Role.APPROVAL, Role.AGREEMENT) for part in parts))
    if not is_scene:
        is_approved = answer.approves or has_approval
        parts = _mark_leading_condition(parts) if is_approved else _mark_unrecognized_narration(parts)
        parts = _mark_remarks_in_approval(parts) if is_approved else parts
    has_narration = any(part.reading.role is Role.NARRATION for part in parts)
    objection_spans = set()
    for part in parts:
        source_text = " ".join(text[part.span.start : part.span.end].split())
        reading = part.reading
        is_doubtful = reading.rule == "remark" and not (
            (answer.approves or has_approval) and not has_match("about_the_game", part.sentence.words)
        )
        is_doubtful |= reading.rule == "talk" and not has_narration  # it may be a reason to wait
        if reading.role is Role.WITHHOLDING or is_doubtful:
            answer.objections.append(Objection(reading.rule, source_text))
            objection_spans.add(part.span)
        elif reading.role is Role.REMARK or _is_courteous_message(part):
            answer.remarks.append(source_text)
    omitted_spans = [part.span for part in parts if part.reading.role is not Role.NARRATION]
    answer.narration = remove_spans(text, omitted_spans) if has_narration else ""
    if has_narration or objection_spans:
        answer.doubtful_narration = remove_spans(
            text, [span for span in omitted_spans if span not in objection_spans]
        )
    return answer


def _is_courteous_message(part: Part) -> bool:
    """Return whether `part` is a courtesy that is long or names someone, and so may be for the players."""
    words = part.sentence.words.split()
    return part.reading.rule == "courtesy" and (len(words) > MAX_UNREPORTED_WORD_COUNT or NAME_TOKEN in words)


def is_approval_line(line: str, cast: Cast) -> bool:
    """Return whether `line` consists of the word "approve" and optional courtesies."""
    if "pprov" not in line.lower() or len(line) > 200:
        return False
    sentence = Sentence.from_text(mask_speech(line), cast)
    reading = read_approval(sentence)
    return bool(reading and reading.role is Role.APPROVAL and has_match("approve_word", sentence.words))


def is_explicit_approval(line: str, cast: Cast) -> bool:
    """Return whether `line` has only an explicit approval, such as "go ahead", and courtesies."""
    reading = read_approval(Sentence.from_text(mask_speech(line), cast)) if len(line) <= 200 else None
    return reading is not None and reading.role is Role.APPROVAL


def _mark_listed_objections(parts: list[Part], text: str) -> list[Part]:
    """Mark as `WITHHOLDING` the rest of a paragraph that an objection introduces with a colon."""
    results = []
    list_end = 0
    for part in parts:
        is_listed = part.span.start < list_end and part.reading.role is Role.NARRATION
        results.append(part.with_role(Role.WITHHOLDING, "explanation") if is_listed else part)
        if part.reading.role is Role.WITHHOLDING and part.sentence.text.rstrip().endswith(":"):
            paragraph_break = PARAGRAPH_BREAK.search(text, part.span.end)
            list_end = paragraph_break.start() if paragraph_break else len(text)
    return results


def _mark_leading_condition(parts: list[Part]) -> list[Part]:
    """Mark the first narration part as `WITHHOLDING` if it is a condition such as `as long as…`.

    A capitalised sentence that resembles a story is left unchanged.
    """
    for index, part in enumerate(parts):
        if part.reading.role is Role.NARRATION:
            continues_sentence = part.sentence.text[:1].islower()
            if has_match("proviso", part.sentence.words) and (
                continues_sentence or not part.sentence.resembles_story
            ):
                return [
                    *parts[:index],
                    part.with_role(Role.WITHHOLDING, "unmet_condition"),
                    *parts[index + 1 :],
                ]
            break
    return parts


def _mark_remarks_in_approval(parts: list[Part]) -> list[Part]:
    """Mark as `REMARK` the sentences on the first line of an approving mail that are only about the draft."""
    first_line = [part for part in parts if part.line_index == parts[0].line_index]
    approval_index = max(
        (index for index, part in enumerate(first_line) if part.reading.role is Role.APPROVAL), default=-1
    )
    is_dismissed = any(has_match("dismissal", part.sentence.words) for part in first_line[approval_index:])

    def is_remark(index: int, part: Part) -> bool:
        sentence = part.sentence
        if part.reading.role is Role.WITHHOLDING:
            is_weak = part.reading.rule in WEAK_OBJECTION_RULES and not sentence.is_question
            is_settled = is_weak and is_dismissed and index < approval_index
            is_declined = has_match("declined_option", sentence.words) and not sentence.is_question
            return part.reading.rule == "partial_agreement" or is_settled or is_declined
        is_story = sentence.has_speech or sentence.is_clearly_story
        is_banter = index < approval_index and has_match("table_nickname", sentence.words)
        return not is_story and (is_banter or has_match("short_answer", sentence.words))

    return [
        part.with_role(Role.REMARK, "chatter")
        if part.reading.role in (Role.NARRATION, Role.WITHHOLDING) and is_remark(index, part)
        else part
        for index, part in enumerate(first_line)
    ] + parts[len(first_line) :]


def _mark_unrecognized_narration(parts: list[Part]) -> list[Part]:
    """Mark short or answer-like narration as `WITHHOLDING`, since it may be an unrecognised answer."""
    sentences = [part.sentence for part in parts if part.reading.role is Role.NARRATION]
    if not sentences:
        return parts
    is_short = sum(len(sentence.words.split()) for sentence in sentences) <= MAX_UNRECOGNIZED_WORD_COUNT
    has_answer_word = any(has_match("answer_word", sentence.words) for sentence in sentences)
    has_story = any(sentence.resembles_story for sentence in sentences)
    opens_with_answer = has_match("opens_with_yes", sentences[0].words) and not sentences[0].resembles_story
    if not (opens_with_answer or (is_short and (has_answer_word or not has_story))):
        return parts
    doubtful_sentences = sentences if is_short and not opens_with_answer else sentences[:1]
    return [
        part.with_role(Role.WITHHOLDING, "unrecognized") if part.sentence in doubtful_sentences else part
        for part in parts
    ]
