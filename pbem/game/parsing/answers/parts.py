"""Dividing a GM's answer into parts, each with the reading that it has without context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pbem.game.parsing.answers.sentences import Reading, Role, Sentence, read_approval, read_sentence
from pbem.game.parsing.answers.vocabulary import find_withholding_rule, has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import (
    Span,
    iterate_sentences,
)

MAX_INTRODUCED_LINE_COUNT = 12

_LINE = re.compile(r"^.*\S.*$", re.MULTILINE)
_SPEAKER_LABEL = re.compile(r"\s*[A-Z][\w' ]{1,30}: (?=[A-Z])|\s*[*_].*[*_]\s*$")


@dataclass(frozen=True, slots=True)
class Part:
    span: Span
    line_index: int
    sentence: Sentence
    reading: Reading

    def with_role(self, role: Role, rule: str) -> "Part":
        return replace(self, reading=Reading(role, rule))


def iterate_parts(text: str, cast: Cast, stat_names: frozenset[str], is_scene: bool) -> Iterator[Part]:
    introduced_until = -1  # the lines below "The note reads:" are quoted story text
    previous_end = 0
    for line_index, line in enumerate(_LINE.finditer(text)):
        is_new_paragraph = text.count("\n", previous_end, line.start()) > 1
        if is_new_paragraph and line_index > introduced_until - MAX_INTRODUCED_LINE_COUNT + 1:
            introduced_until = -1
        is_quoted = line_index <= introduced_until or _is_speaker_line(line[0], cast)
        parts = []
        for start, end in iterate_sentences(line[0]):
            sentence = Sentence.from_text(line[0][start:end], cast, stat_names)
            span = Span(line.start() + start, line.start() + end)
            if is_scene or is_quoted:
                parts.append(Part(span, line_index, sentence, _read_story_sentence(sentence, line[0])))
            else:
                parts += _split_sentence(span, line_index, sentence)
        if line[0].rstrip().endswith(":") and parts and parts[-1].reading.role is Role.NARRATION:
            introduced_until = line_index + MAX_INTRODUCED_LINE_COUNT
        previous_end = line.end()
        yield from parts


def _is_speaker_line(line: str, cast: Cast) -> bool:
    """Return whether `line` is a character's speech without quotation marks, or is all in italics."""
    label = _SPEAKER_LABEL.match(line)
    if label is None:
        return False
    sentence = Sentence.from_text(label[0], cast)
    return read_sentence(sentence).role is Role.NARRATION and not has_match("editorial_label", sentence.words)


def _read_story_sentence(sentence: Sentence, line: str) -> Reading:
    if rule := find_withholding_rule(sentence.words, include_doubts=False):
        return Reading(Role.WITHHOLDING, rule)
    line_reading = read_approval(Sentence.from_text(line, sentence.cast))
    is_answer = (
        line_reading
        and line_reading.role is Role.APPROVAL
        and has_match("verdict", sentence.cast.normalize_sentence(line))
    )
    return line_reading if line_reading and is_answer else Reading(Role.NARRATION, "narration")


def _split_sentence(span: Span, line_index: int, sentence: Sentence) -> list[Part]:
    """Return one part, or two if the sentence joins an approval to other words."""
    reading = read_sentence(sentence)
    if reading.remainder is None:
        return [Part(span, line_index, sentence, reading)]
    start, end, _ = reading.remainder.indices(len(sentence.text))
    remainder = sentence.slice_text(reading.remainder)
    remainder_span = Span(span.start + start, span.start + end)
    other_parts = _split_sentence(remainder_span, line_index, remainder)
    if start:
        return [Part(Span(span.start, remainder_span.start), line_index, sentence, reading), *other_parts]
    return [*other_parts, Part(Span(remainder_span.end, span.end), line_index, sentence, reading)]
