"""Correcting an invalid command whose following text may be private."""

import re

from pbem.game.commands.registry import get_core_command_names
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.processing.held_text import (
    SKIP_COMMAND,
    HeldText,
    get_command_name,
    is_same_command,
    shares_argument,
)


def correct_private_command(held_text: HeldText, new_lines: list[str], name: str) -> list[str] | None:
    """Return the held lines with a mistyped whisper or an unknown command corrected, or None.

    Text below the command that has no corrected audience becomes a note.
    """
    first_line, *block_lines = held_text.invalid
    is_private_command = name in get_core_command_names(Trait.PRIVATE)
    if len(new_lines) == 1 and is_private_command:
        prose, words = _split_around_command(
            first_line, has_recipient=name == held_text.location.command or name == "whisper"
        )
        repeats_words = len(new_lines[0].split()) > 3 and not re.search(r"\b(?:and|&)\b|,", new_lines[0])
        retained_words = [] if repeats_words or ":" in new_lines[0].rstrip(": ") else [words]
        return held_text.replace_invalid([prose, *new_lines, *retained_words, *block_lines])
    location = held_text.location
    is_unknown_command = (
        location.command not in get_core_command_names(Trait.PRIVATE)
        and "whisper" not in location.suggested_commands
    )
    is_replacement = is_same_command(name, location) or (
        not (block_lines or any(map(_is_prose_line, held_text.after)))
        and shares_argument(first_line, new_lines[0])
    )
    if is_unknown_command and name not in ("", SKIP_COMMAND) and is_replacement:
        return held_text.replace_invalid([*new_lines, *block_lines])
    if not is_private_command and name != SKIP_COMMAND:
        return None
    following_lines = held_text.after
    next_command = next(
        (index for index, line in enumerate(following_lines) if lex_command(line)), len(following_lines)
    )
    note_end = next_command if is_unknown_command else len(following_lines)
    note_lines = [f"/note {first_line.lstrip('/ ')}", *block_lines, *following_lines[:note_end], "/end"]
    return [
        *held_text.before,
        *note_lines,
        *following_lines[note_end:],
        *(new_lines[1:] if name == SKIP_COMMAND else new_lines),
    ]


def _is_prose_line(line: str) -> bool:
    return bool(line.strip()) and not get_command_name(line)


def _split_around_command(line: str, has_recipient: bool) -> tuple[str, str]:
    """Return the text of `line` before a mistyped command, and the text after its recipient."""
    prose, _, remainder = line.replace("\\", "/").partition("/")
    recipient_pattern = r"\W*(to )?(the )?\w+" if has_recipient else ""
    words = re.sub(rf"^\W*[^\W_]+{recipient_pattern}[\s:,\"”*]*", "", remainder or prose)
    return prose if remainder and re.search(r"\w", prose) else "", words
