"""Applying the lines of a reply to the errors of a held message, according to the kind of each error."""

from pbem.game.commands.registry import get_core_command_names
from pbem.game.model import (
    ErrorLocation,
)
from pbem.game.parsing.command_parser import APPROVE_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import has_command
from pbem.game.parsing.prose import PARAGRAPH_BREAK
from pbem.game.processing.command_corrections import correct_command
from pbem.game.processing.held_text import (
    GROUP_COMMAND,
    SKIP_COMMAND,
    HeldText,
    get_command_name,
    insert_approval,
    is_same_command,
)
from pbem.game.processing.roll_corrections import correct_roll, remove_roll
from pbem.game.processing.sheet_corrections import (
    correct_sheet,
    holds_sheet,
)
from pbem.game.processing.whisper_corrections import correct_private_command


def correct_errors(
    lines: list[str], locations: list[ErrorLocation], new_lines: list[str]
) -> list[str] | None:
    """Return `lines` with the errors at `locations` corrected by `new_lines`, or None if a correction fails.

    Each command corrects the error with the most similar command, or else the next error.
    """
    if get_command_name(new_lines[0]) == SKIP_COMMAND:
        corrections = [(location, [new_lines[0]]) for location in locations]
        extra_lines = new_lines[1:]
    else:
        corrections, extra_lines = _assign_corrections(locations, new_lines)
    for location, correction in sorted(corrections, key=lambda pair: -pair[0].start):
        corrected_lines = correct_error(HeldText.split_lines(lines, location), correction)
        if corrected_lines is None:
            return None
        lines = corrected_lines
    return [*lines, "/end", *extra_lines] if extra_lines else lines


def _assign_corrections(
    locations: list[ErrorLocation], new_lines: list[str]
) -> tuple[list[tuple[ErrorLocation, list[str]]], list[str]]:
    """Return (location, correction lines) pairs, and the `new_lines` that correct no location."""
    corrections: list[tuple[ErrorLocation, list[str]]] = []
    extra_lines: list[str] = []
    remaining_locations = list(locations)
    current_lines = extra_lines
    for line in new_lines:
        if name := get_command_name(line):
            matches = [location for location in remaining_locations if is_same_command(name, location)]
            location = next(
                iter(matches or ([] if corrections or name == APPROVE_COMMAND else remaining_locations)), None
            )
            current_lines = extra_lines
            if location:
                remaining_locations.remove(location)
                current_lines = []
                corrections.append((location, current_lines))
        current_lines.append(line)
    return corrections, extra_lines


def correct_error(held_text: HeldText, new_lines: list[str]) -> list[str] | None:
    location = held_text.location
    name = get_command_name(new_lines[0])
    if location.private:
        return correct_private_command(held_text, new_lines, name)
    if location.invalid_roll and name == SKIP_COMMAND:
        return [
            *held_text.before,
            *remove_roll(held_text.invalid, location),
            *held_text.after,
            *new_lines[1:],
        ]
    if location.invalid_roll:
        return held_text.replace_invalid(correct_roll(held_text.invalid, location, new_lines, bool(name)))
    if name == SKIP_COMMAND and location.command == GROUP_COMMAND:
        return [*held_text.before, *_convert_group_section_to_note(held_text), *new_lines[1:]]
    if name == SKIP_COMMAND:
        return [*held_text.before, *held_text.after, *new_lines[1:]]
    if holds_sheet(location) and name != location.command and (not name or location.command == "sheet"):
        return held_text.replace_invalid(correct_sheet(location, held_text.invalid, new_lines))
    if not held_text.invalid:  # the error was an unclear answer, whose narration and commands are held
        held_lines = _remove_repeated_paragraphs(held_text.before, new_lines)
        if name == APPROVE_COMMAND:
            return [*insert_approval(held_lines, new_lines[0]), "/end", *new_lines[1:]]
        is_answer = name not in get_core_command_names(Trait.QUERY)
        return [*held_lines, "/end", *new_lines] if is_answer else None
    if not location.command:
        return held_text.replace_invalid(_correct_prose_line(held_text, new_lines, name))
    return held_text.replace_invalid(correct_command(held_text, new_lines, name))


def _remove_repeated_paragraphs(held_lines: list[str], new_lines: list[str]) -> list[str]:
    """Return `held_lines` without each paragraph of prose that `new_lines` have too."""
    new_paragraphs = [text.split() for text in PARAGRAPH_BREAK.split("\n".join(new_lines))]
    paragraphs = PARAGRAPH_BREAK.split("\n".join(held_lines))
    repeated_paragraphs = [
        text
        for text in paragraphs
        if text.strip() and text.split() in new_paragraphs and not has_command(text)
    ]
    if not repeated_paragraphs:
        return held_lines
    return "\n\n".join(text for text in paragraphs if text not in repeated_paragraphs).splitlines()


def _convert_group_section_to_note(held_text: HeldText) -> list[str]:
    """Return the lines from an invalid `/group` on, with its section as a note that no group reads."""
    lines = held_text.after
    end_names = (GROUP_COMMAND, APPROVE_COMMAND)
    end = next((index for index, line in enumerate(lines) if get_command_name(line) in end_names), len(lines))
    note_lines = [line.lstrip("/ ") for line in [*held_text.invalid, *lines[:end]]]
    return ["/note", *note_lines, "/end", *lines[end:]]


def _correct_prose_line(held_text: HeldText, new_lines: list[str], name: str) -> list[str] | None:
    """Return the lines that replace an invalid line of prose, or None if the reply is unrelated.

    A command can replace a ruling in prose, and prose can replace any such line.
    """
    if (held_text.location.suggested_commands or held_text.location.is_request) and name:
        is_query = name in get_core_command_names(Trait.QUERY)
        return [*new_lines, ""] if not is_query or name in held_text.location.suggested_commands else None
    return None if name else new_lines
