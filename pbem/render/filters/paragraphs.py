"""Splits user text into paragraphs, detects preformatted ones, and removes a mail client's line wrapping."""

import re
import string
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_BLANK_LINES_PATTERN = re.compile(r"\n(?>[^\S\n]*+\n)++")
_COLUMN_GAP_PATTERN = re.compile(r"[^\s.!?] {3,}+\S")
_LETTER_BYTES = string.ascii_letters.encode()
_SENTENCE_PATTERN = re.compile(r"[^\W\d] [^\W\d]{2}|[^\W\d][.:]$")
_ITEM_START_PATTERN = re.compile(r"[\s>/]|[-*•+] |\d{1,3}[.)] |[\w ]{1,20}+: ")
_SENTENCE_TERMINATORS = tuple('.!?…:"”)]*')
_CLIENT_WRAP_WIDTHS = range(60, 81)  # the columns at which mail clients wrap lines
_MAX_PREFORMATTED_WIDTH = 160


class Paragraph(NamedTuple):
    """A paragraph of user text. Its attribute names are public in templates."""

    text: str
    drawn: bool = False  # preformatted, like a map or a table: its whitespace must be preserved

    @property
    def orders(self) -> bool:
        """Whether every line is a command."""
        return all(line.startswith("/") for line in self.text.split("\n"))


@lru_cache(maxsize=16)  # each post is parsed for the plain-text part, and again for the HTML part
def parse_paragraphs(text: str) -> list[Paragraph]:
    normalized_text = "\n".join(text.splitlines())
    chunks = (chunk.rstrip().lstrip("\n") for chunk in _BLANK_LINES_PATTERN.split(normalized_text))
    return [paragraph for chunk in chunks if chunk for paragraph in _parse_chunk(chunk)]


def _parse_chunk(chunk: str) -> list[Paragraph]:
    """Split `chunk`, which has no blank line, into preformatted text and any prose above and below it."""
    if "\n" not in chunk:
        return [Paragraph(chunk)]
    lines = [line.rstrip().expandtabs() for line in chunk.split("\n")]
    preformatted_range = _find_preformatted_range(lines)
    if preformatted_range is None:
        return [_build_prose_paragraph(lines)]
    start, end = preformatted_range
    paragraphs = [
        _build_prose_paragraph(lines[:start]),
        Paragraph("\n".join(lines[start:end]), drawn=True),
        _build_prose_paragraph(lines[end:]),
    ]
    return [paragraph for paragraph in paragraphs if paragraph.text]


def _find_preformatted_range(lines: list[str]) -> tuple[int, int] | None:
    """Return the (start, end) slice bounds of the preformatted text in `lines`, or None if it has none.

    At least two lines must look preformatted, and they must be over half of the lines that they span.
    The lines above or below them are included unless they contain a sentence.
    """
    indexes = [index for index, line in enumerate(lines) if _is_preformatted_line(line)]
    if len(indexes) < 2:
        return None
    start = indexes[0]
    end = indexes[-1] + 1
    if 2 * len(indexes) <= end - start:
        return None
    if not _has_sentence(lines[:start]):
        start = 0
    if not _has_sentence(lines[end:]):
        end = len(lines)
    if max(map(len, lines[start:end])) > _MAX_PREFORMATTED_WIDTH:
        return None
    return start, end


def _has_sentence(lines: list[str]) -> bool:
    return any(map(_SENTENCE_PATTERN.search, lines))


def _is_preformatted_line(line: str) -> bool:
    """Return whether `line` has a column gap or is under half letters, and is not a command."""
    if line.startswith("/") and line[1:3].isalpha():
        return False
    if "   " in line and _COLUMN_GAP_PATTERN.search(line):
        return True
    if 2 * len(line.encode(errors="replace").translate(None, _LETTER_BYTES)) <= len(line):  # a fast path
        return False
    letter_count = sum(map(str.isalpha, line))
    return 2 * letter_count < len(line.strip())


def _build_prose_paragraph(lines: list[str]) -> Paragraph:
    width = max(map(len, lines), default=0)
    return Paragraph(_unwrap_lines(lines, width) if width in _CLIENT_WRAP_WIDTHS else "\n".join(lines))


def _unwrap_lines(lines: list[str], width: int) -> str:
    """Join the `lines` that a mail client wrapped at `width`, which would be ragged at any other width.

    Nothing is joined unless at least one such break is in the middle of a sentence.
    """
    segments = [lines[0]]
    has_mid_sentence_break = False
    for line, next_line in pairwise(lines):
        is_full = len(line) + len(next_line.partition(" ")[0]) >= width - 2
        if is_full and not _ITEM_START_PATTERN.match(next_line):
            has_mid_sentence_break = has_mid_sentence_break or not line.endswith(_SENTENCE_TERMINATORS)
            segments += (" ", next_line)
        else:
            segments += ("\n", next_line)
    return "".join(segments) if has_mid_sentence_break else "\n".join(lines)
