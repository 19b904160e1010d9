"""The lines of a mail body, and the line patterns that several modules use."""

import re
from dataclasses import dataclass
from enum import Enum, auto

COMMAND_LINE = re.compile(r"/[^\W\d_]{2,}(?![^\s:.,!])")
FIELD_LINE = re.compile(r"\s*([^\W\d_][\w'’ -]{0,30}?) ?[:：](?!//)\s*(.*)")
ROLE_PLAY_SIGNAL = re.compile(r"\bI(?: [a-z]|['’][mdlv])|\[\[|^[\"“]")
HORIZONTAL_RULE = re.compile(r"\s*([-_=*~#+—─ᐧ])\1*+\s*")

# Excludes the emoticons >:( and >_<, and the GroupWise attribution, which starts and ends with ">>>".
_QUOTE_MARKER = re.compile(r" {0,3}>(?![_.]<|:-?[()D]|>> .{1,200}\d.{0,4} >>>\s*$)[> ]*")
_QUOTE_INITIALS = re.compile(r" {0,8}[A-Za-z]{1,4}(?=>+(?: |$))")


class LineType(Enum):
    NEW_TEXT = auto()
    QUOTE_HEADER = auto()
    QUOTE = auto()


@dataclass(slots=True)
class Line:
    text: str
    content: str
    """`text` without its quote marker and surrounding whitespace."""
    has_marker: bool
    type: LineType = LineType.NEW_TEXT

    @property
    def is_blank(self) -> bool:
        return not self.content and not self.has_marker


def parse_line(text: str, allow_initials: bool = False) -> Line:
    """Parse one line. With `allow_initials`, "GM> " is a quote marker too, as in The Bat! and Emacs."""
    if ">" not in text:
        return Line(text, text.strip(), False)
    initials_match = _QUOTE_INITIALS.match(text) if allow_initials else None
    marker_match = _QUOTE_MARKER.match(text, initials_match.end() if initials_match else 0)
    content_start = marker_match.end() if marker_match else 0
    return Line(text, text[content_start:].strip(), bool(marker_match))


def set_line_types(lines: list[Line], line_type: LineType, start: int, end: int) -> None:
    for line in lines[start:end]:
        line.type = line_type


def find_nonblank_line(lines: list[Line], start: int) -> int:
    """Return the index of the first non-blank line at or after `start`, or `len(lines)`."""
    index = start
    while index < len(lines) and lines[index].is_blank:
        index += 1
    return min(index, len(lines))


def find_blank_line(lines: list[Line], start: int) -> int:
    """Return the index of the first blank line at or after `start`, or `len(lines)`."""
    return next((index for index in range(start, len(lines)) if lines[index].is_blank), len(lines))
