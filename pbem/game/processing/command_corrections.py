"""Correcting an invalid command with a new command, an argument or a line of its block."""

import re
from difflib import get_close_matches

from pbem.game.commands.registry import CORE_COMMANDS, get_core_command_names
from pbem.game.parsing.answers.confirmations import is_courtesy
from pbem.game.parsing.command_parser import APPROVE_COMMAND, ROLL_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.post_corrections import list_keywords
from pbem.game.parsing.rolls import retain_secrecy
from pbem.game.processing.held_text import (
    GROUP_COMMAND,
    RESUME_COMMAND,
    HeldText,
    get_command_name,
    is_same_command,
    shares_argument,
)

_VALUE_COMMANDS = "|".join(
    spec.name + spec.value_prefix for spec in CORE_COMMANDS if spec.value_prefix is not None
)
_GROUP_NAME = re.compile(r"([\w' -]{1,40})[.!]?")
_VALUE_COMMAND_PREFIX = re.compile(rf"\s*/(?:{_VALUE_COMMANDS})\b", re.IGNORECASE)
_TRAILING_COURTESY = re.compile(r"\W+(?:please|pls|thanks)\W*$", re.IGNORECASE)
_BARE_VALUE = re.compile(r"(?!I\b)[^\s\"“]+(?: \S+){0,2}")  # 3 April, d20+1, New York


def correct_command(held_text: HeldText, new_lines: list[str], name: str) -> list[str] | None:
    """Return the lines that replace an invalid command and its block, or None if the reply is unrelated."""
    location = held_text.location
    if not name:
        return _apply_listed_choice(held_text, new_lines) or _correct_argument(
            location.command, held_text.invalid, new_lines
        )
    if (
        name == RESUME_COMMAND
        and location.command in get_core_command_names(Trait.NEEDS_RESUME)
        and len(new_lines) == 1
    ):
        return [*new_lines, *held_text.invalid]
    # Another command never changes an audience, and releases an approval only if it has the same subject.
    has_approval = APPROVE_COMMAND in map(
        get_command_name, filter(str.strip, [*held_text.before, *held_text.after][:200])
    )
    is_related = not has_approval or shares_argument(held_text.invalid[0], new_lines[0])
    is_harmless = is_related and name not in get_core_command_names(Trait.QUERY | Trait.ROUTES_PROSE)
    later_commands = filter(None, map(lex_command, new_lines[1:]))
    is_repeated = is_same_command(name, location) or any(
        command.name == location.command for command in later_commands
    )
    if not (is_harmless or is_repeated):
        return None
    if len(new_lines) == 1 and name == location.command:
        return [*new_lines, *held_text.invalid[1:]]
    is_block = name in get_core_command_names(Trait.BLOCK) and name != location.command
    return [*new_lines, "/end"] if is_block and len(new_lines) > 1 else new_lines


def _apply_listed_choice(held_text: HeldText, new_lines: list[str]) -> list[str] | None:
    """Return the invalid lines with the quoted text replaced, if the reply only names a listed choice."""
    location = held_text.location
    keywords = list_keywords(new_lines[0]) if len(new_lines) == 1 else []
    choice_keywords = list_keywords(location.explanation.rpartition('"')[2])
    command, _, arguments = held_text.invalid[0].strip().partition(" ")
    if not (keywords and set(keywords) <= set(choice_keywords) and location.invalid_text in arguments):
        return None
    if "?" in new_lines[0]:  # a question is not a choice, so the error is reported again
        return held_text.invalid
    arguments = arguments.replace(location.invalid_text, " ".join(keywords), 1)
    return [f"{command} {arguments}", *held_text.invalid[1:]]


def _correct_argument(command: str, invalid_lines: list[str], new_lines: list[str]) -> list[str] | None:
    """Return `invalid_lines` with an argument or block lines replaced by `new_lines`, or None.

    This handles a reply that has only the corrected part, such as a date.
    """
    prefix = _VALUE_COMMAND_PREFIX.match(invalid_lines[0])
    is_value = len(new_lines) == 1 and _BARE_VALUE.fullmatch(new_lines[0]) and not is_courtesy(new_lines[0])
    if is_value and command == ROLL_COMMAND:
        return [f"/{ROLL_COMMAND} {retain_secrecy(' '.join(invalid_lines), new_lines[0])}"]
    if (
        is_value
        and not prefix
        and invalid_lines[0].strip().lower() == f"/{command}"
        and len(invalid_lines) == 1
    ):
        return [f"/{command} {_TRAILING_COURTESY.sub('', new_lines[0])}"]  # the argument was missing
    if is_value and prefix:
        return [f"{prefix[0]} {new_lines[0]}"]
    if command == GROUP_COMMAND and len(new_lines) == 1 and (name := _GROUP_NAME.fullmatch(new_lines[0])):
        return [f"/{GROUP_COMMAND} {name[1]}:{invalid_lines[0].partition(':')[2]}", *invalid_lines[1:]]
    if command not in get_core_command_names(Trait.NESTS_POST | Trait.NESTS_STANDING_ORDERS):
        return None
    command_line, *block_lines = invalid_lines
    if command in get_core_command_names(Trait.NESTS_STANDING_ORDERS) and (
        lexed := lex_command(command_line)
    ):
        command_line = f"/{command}"
        block_lines.insert(0, lexed.args)
    line_starts = [line[:200] for line in block_lines[:100]]
    similar_lines = get_close_matches(new_lines[0][:200], line_starts, n=1)
    if not similar_lines:
        return None
    if len(new_lines) > 1:
        return [command_line, *new_lines]
    block_lines[line_starts.index(similar_lines[0])] = new_lines[0]
    return [command_line, *block_lines]
