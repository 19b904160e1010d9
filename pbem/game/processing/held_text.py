"""The lines of a held message around one error, and comparisons of a reply's commands with them."""

from dataclasses import dataclass
from difflib import get_close_matches

from pbem.game.model import (
    ErrorLocation,
)
from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.command_parser import APPROVE_COMMAND, VETO_COMMAND
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.post_corrections import list_keywords
from pbem.game.parsing.prose import GM_NAME

SKIP_COMMAND = "skip"
GROUP_COMMAND = "group"
RESUME_COMMAND = "resume"


@dataclass(frozen=True, slots=True)
class HeldText:
    """The held lines before, at and after one error."""

    location: ErrorLocation
    before: list[str]
    invalid: list[str]
    after: list[str]

    @classmethod
    def split_lines(cls, lines: list[str], location: ErrorLocation) -> "HeldText":
        return cls(
            location, lines[: location.start], lines[location.start : location.end], lines[location.end :]
        )

    def replace_invalid(self, new_lines: list[str] | None) -> list[str] | None:
        return None if new_lines is None else [*self.before, *new_lines, *self.after]


def get_command_name(line: str) -> str:
    """Return the name of the command on `line`, counting an approval or a veto that has no slash."""
    if command := lex_command(line):
        return command.name
    if line.lower().startswith(VETO_COMMAND):
        return VETO_COMMAND
    answer = classify_answer(line, Cast(GM_NAME, ()))
    return APPROVE_COMMAND if answer.approves and not (answer.objections or answer.narration) else ""


def shares_argument(first_line: str, second_line: str) -> bool:
    """Return whether two command lines have a word in common, as `/slay Ogre` and `/adjust Ogre hp 0` do."""
    first_keywords, second_keywords = (set(list_keywords(line)[1:]) for line in (first_line, second_line))
    return not all(map(str.isdecimal, first_keywords & second_keywords))


def is_same_command(name: str, location: ErrorLocation) -> bool:
    return name in location.suggested_commands or bool(
        get_close_matches(name, [location.command], cutoff=0.6)
    )


def insert_approval(lines: list[str], approval_line: str = f"/{APPROVE_COMMAND}") -> list[str]:
    """Return `lines` with `approval_line` first, or directly below a `/resume`.

    An `/extend` above the approval would reopen the round, and a paused game cannot be approved.
    """
    names = [command.name if (command := lex_command(line)) else "" for line in lines]
    index = names.index(RESUME_COMMAND) + 1 if RESUME_COMMAND in names else 0
    return [*lines[:index], approval_line, "", *lines[index:]]
