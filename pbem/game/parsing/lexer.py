"""The lexer for command lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME = r"([^\W\d_]+)"
_STRICT_COMMAND = re.compile(rf"\s*[/／]{_NAME}(?![\w/'’-])(.*)")
# Phones insert a space after a slash, and people omit the space in `/roll2d6`.
_LOOSE_COMMAND = re.compile(rf"^[^\S\n]*/ ?{_NAME}(?:\b|(?=\d))(?![/'’-])(.*)", re.MULTILINE)
_SLASH_ITALICS = re.compile(r"\s*/[^/]*[^\W\d_][.,!?]?/(?!\w)")
# Emphasis that starts at a command's name or at its first argument: `**/whisper Raj**`, `/veto *Sue*: no`.
_EMPHASIZED_COMMAND = re.compile(
    r"^(?:(?=\*{1,3}/[^\W\d_]{2})|(/[^\W\d_]++ ))(\*{1,3}+)([^\s*][^*\n]*+)\2(?![\w*])", re.MULTILINE
)
# A whole line, copied from a mail with its quotation marks.
_QUOTED_COMMAND = re.compile(r'^["“](/[a-z]{2,20}(?: [^"“”/\n]{1,200})?)["”]\.?[ \t]*$', re.MULTILINE)


class CommandLine(NamedTuple):
    name: str  # in lower case
    args: str


def lex_command(line: str) -> CommandLine | None:
    """Return the command on `line`, whether or not its name is known, or None."""
    return _to_command_line(_STRICT_COMMAND.fullmatch(line))


def lex_loose_command(line: str) -> CommandLine | None:
    """Return the command on `line`, tolerating spacing errors.

    The caller must check that its name is known.
    """
    return _to_command_line(_LOOSE_COMMAND.fullmatch(line))


def iterate_loose_commands(text: str) -> Iterator[CommandLine]:
    """Yield the result of `lex_loose_command` for each line of `text` that has one."""
    return filter(None, map(_to_command_line, _LOOSE_COMMAND.finditer(text)))


def has_command(text: str) -> bool:
    return any(map(lex_command, text.splitlines()))


def remove_command_emphasis(text: str) -> str:
    """Return `text` without quotation marks or asterisks around a command, or around its first argument."""
    text = _QUOTED_COMMAND.sub(r"\1", text)
    return _EMPHASIZED_COMMAND.sub(r"\1\3", text) if "*" in text else text


def is_slash_italics(line: str) -> bool:
    """Return whether `line` begins with `/emphasised text/`, which resembles a command."""
    return bool(_SLASH_ITALICS.match(line))


def _to_command_line(match: re.Match[str] | None) -> CommandLine | None:
    return CommandLine(match[1].lower(), match[2].strip()) if match else None
