"""Filters for the plain-text part."""

import re
from functools import cache

from pbem.render.filters.paragraphs import parse_paragraphs

LINE_WIDTH = 72
# Text that the parser acts on when it starts a line: a command, an approval, a veto or an aside to the GM.
_COMMAND_START = r"(?i:[/／]\w|(?:i )?approved?\b|veto(?:ed)?\b|GM(?::| only))"
_COMMAND_LINE_PATTERN = re.compile(rf"\n( *+)(?={_COMMAND_START})")
_DICE_NOTATION_PATTERN = re.compile(r"(d\d{1,7})\s+(?=\(\d)")


@cache
def _compile_wrap_pattern(width: int) -> re.Pattern[str]:
    """Return a pattern that matches as many words as fit in `width`, or else one longer word.

    It prefers a break after which the next line does not match `_COMMAND_START`.
    """
    words = rf"\S(?:.{{0,{width - 2}}}\S)?"
    return re.compile(rf"{words}(?= *+$| ++(?!{_COMMAND_START}))|{words}(?= )|\S[^ ]*")


def wrap_text(text: str, indent: str = "", hang: str | None = None) -> str:
    """Wrap each line of `text` to `LINE_WIDTH`, preserving its leading whitespace.

    `indent` prefixes the first line. `hang`, the hanging indent, prefixes the rest and defaults to `indent`.
    """
    hanging_indent = indent if hang is None else hang
    prefix = indent
    wrapped_lines = []
    for line in text.splitlines():
        leading_spaces = " " * min(len(line) - len(line.lstrip()), LINE_WIDTH // 2)
        available_width = LINE_WIDTH - max(len(prefix), len(hanging_indent)) - len(leading_spaces)
        segments = _compile_wrap_pattern(available_width).findall(line)
        separator = f"\n{hanging_indent}{leading_spaces}"
        wrapped_lines.append(prefix + leading_spaces + separator.join(segments) if segments else "")
        prefix = hanging_indent
    return "\n".join(wrapped_lines)


def format_user_text(text: str, indent: str = "") -> str:
    """Prefix each line of `text` with `indent`, and wrap the paragraphs that are not preformatted."""
    formatted_paragraphs = []
    for paragraph in parse_paragraphs(escape_dice_notation(text)):
        if paragraph.drawn:
            formatted_paragraphs.append(indent + paragraph.text.replace("\n", f"\n{indent}"))
        else:
            formatted_paragraphs.append(wrap_text(paragraph.text, indent))
    return "\n\n".join(formatted_paragraphs)


def escape_dice_notation(text: str) -> str:
    """Put a no-break space in a user's `d6 (6)`: it looks the same, but `pbem verify` does not parse it."""
    return _DICE_NOTATION_PATTERN.sub("\\1\N{NO-BREAK SPACE}", text) if "(" in text else text


def escape_command_lines(text: str) -> str:
    """Prefix `»` to each line that would parse as a command, however a mail client quotes it in a reply."""
    return _COMMAND_LINE_PATTERN.sub(lambda match: f"{match[0]}» ", f"\n{text}")[1:]
