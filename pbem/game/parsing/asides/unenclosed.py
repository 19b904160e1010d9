"""Asides that have a marker but no closing delimiter: after a prefix, or below a heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pbem.game.parsing.asides.aside import Aside
from pbem.game.parsing.asides.delimiters import (
    DECORATION,
    is_stage_direction,
    may_have_marker,
    split_leading_marker,
    split_trailing_marker,
)
from pbem.game.parsing.asides.enclosed import BRACKETS, get_bracket_content
from pbem.game.parsing.asides.markers import Marker, parse_marker
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import is_wrapped_line, iterate_sentences, unwrap_lines

MAX_BARE_HEADING_LENGTH = 45

_LINE = re.compile(r"^.*\S.*$", re.MULTILINE)
_CLOSING_LINE = re.compile(
    r"^[^\w\n]*+(?:(?:end|fin|ende)\b[\w ']{0,30}"
    r"|(?:for |to |back to )?(?:everyone|everybody|all|public|the table)"
    r"(?: again)?|(?<=/)[\w ]{1,30})[^\w\n]*+$|^[ \t]*+[-=*_~#]{3,}+[ \t]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_BACKWARD_ARROWS = "^↑⬆←☝👆"
_LIST_ITEM = re.compile(r"\n[ \t]*(?:[-*•]|\d+[.)]) ")
_EMPHASISED_TEXT = re.compile(r'[*_]{1,2}([^*_"\n]{2,80})[*_]{1,2}')


@dataclass(frozen=True, slots=True)
class _Opening:
    marker: Marker
    start: int
    body_start: int | None  # None if the marked text may precede the marker
    begins_line: bool
    is_heading: bool = False
    is_bracketed: bool = False


def find_unenclosed_asides(text: str, masked_text: str, cast: Cast) -> Iterator[Aside]:
    """Yield the unenclosed asides in `text`.

    `masked_text` is `text` with its speech and its enclosed asides masked.
    """
    openings = list(_iterate_openings(masked_text, cast))
    limit = len(text)
    for opening in reversed(openings):  # an aside ends no later than the next marked line
        if aside := _create_aside(text, opening, limit):
            yield aside
        if opening.begins_line:
            limit = opening.start


def _iterate_openings(text: str, cast: Cast) -> Iterator[_Opening]:
    previous_line = ""
    previous_end = 0
    is_introduced = False
    for line in _LINE.finditer(text):
        continues_paragraph = line.start() == previous_end + 1
        is_introduced = previous_line.rstrip().endswith(":") or (is_introduced and continues_paragraph)
        opening = None
        may_be_marked = may_have_marker(line[0])
        if may_be_marked or len(line[0]) <= MAX_BARE_HEADING_LENGTH or not line[0][0].isalpha():
            opening = _parse_heading(line, previous_line, cast)
        if opening is None and may_be_marked:
            opening = _parse_line(line, cast)
        if opening and not (is_introduced and _may_be_story_text(opening, line[0], previous_line)):
            yield opening
        previous_line = line[0]
        previous_end = line.end()


def _may_be_story_text(opening: _Opening, line: str, previous_line: str) -> bool:
    """Return whether `line`, in a paragraph that a colon introduces, could be a sign in the story."""
    is_bare_heading = opening.is_heading and line.strip()[0].isalpha() and not line.rstrip().endswith(":")
    if is_bare_heading:
        return opening.marker.rule in ("no_recipient", "own_note")
    return opening.marker.rule == "no_recipient" and previous_line.rstrip().endswith(":")


def _parse_heading(line: re.Match[str], previous_line: str, cast: Cast) -> _Opening | None:
    """Parse a line that is only a marker: `--- GM ONLY ---`."""
    content = line[0].strip(DECORATION)
    is_bracketed = bool(BRACKETS.fullmatch(content))
    is_delimited = is_bracketed or content != line[0].strip() or content.endswith(":")
    if not is_delimited and (content.endswith((".", "!", "?")) or is_wrapped_line(previous_line, line[0])):
        return None
    marker = parse_marker(content, cast, is_bracketed)
    # A heading is discarded, so a line that ends in speech is not one.
    if marker is None or _CLOSING_LINE.match(line[0]) or content.endswith('"'):
        return None
    if not (is_delimited or content.isupper()) and (marker.is_weak or marker.readers is None):
        return None
    following_text = line.string[line.end() : line.end() + 200]
    is_label = content.endswith(":") or (is_delimited and marker.rule == "unknown_sole_reader")
    if not (marker.is_standalone or is_label) or is_stage_direction(marker, following_text):
        return None
    if not following_text.strip():
        marks_nothing = marker.is_weak or not previous_line
        return None if marks_nothing else _Opening(marker, line.start(), None, begins_line=True)
    may_refer_back = content[0] in f"({_BACKWARD_ARROWS}" and bool(previous_line)
    body_start = None if may_refer_back else line.end()
    return _Opening(marker, line.start(), body_start, True, is_heading=True, is_bracketed=is_bracketed)


def _parse_line(line: re.Match[str], cast: Cast) -> _Opening | None:
    """Return the first marker in `line`. Later markers are found when the aside's own text is scanned."""
    text = line[0]
    for index, sentence in enumerate(iterate_sentences(text)):
        begins_line = index == 0
        remainder = text[sentence.start :]
        content = remainder.lstrip(DECORATION)
        start = line.start() + sentence.start
        content_start = line.end() - len(content)
        label = BRACKETS.match(content) or _EMPHASISED_TEXT.match(remainder)
        if label and (marker := _parse_label(label, cast)) and label.string[label.end() :].strip():
            body_start = line.end() - len(label.string) + label.end()
            return _Opening(
                marker, start, body_start if begins_line else None, begins_line, is_bracketed=True
            )
        if leading := split_leading_marker(content, cast):
            marker, length = leading
            may_refer_back = content[0] in _BACKWARD_ARROWS or (
                content[length - 1] == "," and not begins_line
            )
            return _Opening(marker, start, None if may_refer_back else content_start + length, begins_line)
        if marker := _find_inner_marker(text[sentence.start : sentence.end], cast):
            return _Opening(marker, start, None, begins_line)
    return None


def _parse_label(label: re.Match[str], cast: Cast) -> Marker | None:
    """Parse a marker in brackets or emphasis of its own: `[Sue only]`, `*to the GM*`."""
    marker = parse_marker(label[0], cast, is_bracketed=True)
    if marker and marker.is_standalone and not is_stage_direction(marker, label.string[label.end() :]):
        return marker
    return None


def _find_inner_marker(sentence: str, cast: Cast) -> Marker | None:
    """Find a marker inside or after the text that it marks: `I take the key (GM only).`"""
    for match in BRACKETS.finditer(sentence):
        marker = parse_marker(get_bracket_content(match), cast, is_bracketed=True)
        if marker and marker.is_standalone and not marker.is_weak:
            return marker
    trailing = split_trailing_marker(sentence, cast)
    return trailing[0] if trailing else None


def _create_aside(text: str, opening: _Opening, limit: int) -> Aside | None:
    marker = opening.marker
    line_end = text.find("\n", opening.start, limit)
    if opening.body_start is None:
        end = line_end if line_end >= 0 else limit
        return Aside(opening.start, end, text[opening.start : end], marker.rule, None, is_certain=False)
    body = text[opening.body_start : limit]
    end = limit
    is_end_certain = True
    if closing_line := _CLOSING_LINE.search(body) if opening.is_heading else None:
        body = body[: closing_line.start()]
        end = opening.body_start + closing_line.end()
    else:
        length = _measure_aside_body(body, opening.is_heading, opening.body_start - opening.start)
        is_end_certain = not body[length:].strip()
        body = body[:length]
        end = opening.body_start + length
    body = body.lstrip(" \t:,*_-–—").strip()
    is_certain = is_end_certain and (opening.is_bracketed or not marker.is_weak)
    if not body:
        return None
    return Aside(opening.start, end, body, marker.rule, marker.readers, is_certain)


def _measure_aside_body(body: str, is_paragraph: bool, marker_length: int) -> int:
    """Return the length of the first paragraph of `body` if `is_paragraph`, or else of its first line.

    The first line includes its wrapped continuation lines and any list items below it.
    """
    content_start = len(body) - len(body.lstrip())
    if is_paragraph:
        separator = re.compile(r"\n\s*\n").search(body, content_start)
        return separator.start() if separator else len(body)
    unwrapped = unwrap_lines("x" * marker_length + body)[marker_length:]
    line_end = unwrapped.find("\n", content_start)
    while line_end >= 0 and _LIST_ITEM.match(unwrapped, line_end):
        line_end = unwrapped.find("\n", line_end + 1)
    return line_end if line_end >= 0 else len(body)
