"""Merging the reply to a sheet's error into the held sheet."""

import re

from pbem.game.commands.registry import get_core_command_names
from pbem.game.model import (
    ErrorLocation,
    HeldMessage,
    IncomingMessage,
)
from pbem.game.parsing.addresses import ADDRESS_PATTERN
from pbem.game.parsing.answers.confirmations import MAX_ANSWER_LENGTH, Choice, parse_choice
from pbem.game.parsing.answers.vocabulary import consists_of, has_match
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.prose_fields import extract_selection, infer_name
from pbem.game.parsing.sheets.reader import CORRECTION_MARKER, read_sheet
from pbem.game.parsing.sheets.vocabulary import WORDS, SheetKeys
from pbem.game.parsing.sign_offs import remove_sign_off
from pbem.rules import Sheet, fold
from pbem.rules.sheets import is_field_line

_COLONLESS_FIELD = re.compile(
    r"\s*(?:[^\W\d]+ ?(?:[-+]?\d|[-–—] )|\d+ \w+(?:,|$)|(?i:name) )"
)  # Body 2, Name - Sue


def holds_sheet(location: ErrorLocation) -> bool:
    return location.command in get_core_command_names(Trait.TAKES_SHEET) and location.end > location.start


def format_sheet_command(location: ErrorLocation, lines: list[str]) -> str:
    """Return the command above the sheet at `location`, with its address and without any field."""
    return " ".join([f"/{location.command}", *ADDRESS_PATTERN.findall(lines[location.start].lower())[:1]])


def correct_sheet(location: ErrorLocation, sheet_lines: list[str], new_lines: list[str]) -> list[str] | None:
    """Return the held sheet followed by `new_lines`, or None if `new_lines` are not sheet fields."""
    has_fields = any(is_field_line(line) or _COLONLESS_FIELD.match(line) for line in new_lines)
    is_prose_correction = location.command == "sheet" and _is_prose_correction(" ".join(new_lines))
    if lex_command(new_lines[0]) or not (has_fields or is_prose_correction):
        return None
    return [*sheet_lines, CORRECTION_MARKER, *new_lines]


def expand_selection(held: HeldMessage, reply: IncomingMessage, keys: SheetKeys) -> IncomingMessage:
    """Return `reply` as `Key: value` lines if it only names ruleset terms for the sheet in `held`."""
    location = held.error_location
    assert location
    text = remove_sign_off(reply.text)
    is_statement = len(text) <= MAX_ANSWER_LENGTH and not (set(":/") & set(text) or text.endswith("?"))
    if not is_statement or WORDS.acceptance_pattern.search(text.lower()):
        return reply
    selection = extract_selection(text, keys)
    if not selection:
        return reply
    held_lines = held.message.text.splitlines()[location.start + 1 : location.end]
    held_sheet = Sheet(read_sheet("\n".join(held_lines), keys).fields)
    suggested_sheet = Sheet.parse(location.corrected_sheet) if location.corrected_sheet else held_sheet
    lines = []
    for key, values in selection.items():
        suggested_names = set(map(_fold_item_name, suggested_sheet.items(key)))
        valid_items = [item for item in held_sheet.items(key) if _fold_item_name(item) in suggested_names]
        is_list = key in keys.terms and fold(key) not in WORDS.single_value_keys
        lines.append(f"{key}: {', '.join(_merge_items(valid_items, values) if is_list else values)}")
    return reply.model_copy(update={"text": "\n".join(lines)})


def _merge_items(held_items: list[str], new_items: list[str]) -> list[str]:
    """Return `held_items` updated with `new_items`.

    Several `new_items` that include an unchanged held item restate the whole list, and replace it.
    """
    if len(new_items) > 1 and not set(map(fold, held_items)).isdisjoint(map(fold, new_items)):
        return new_items
    return list({_fold_item_name(item): item for item in [*held_items, *new_items]}.values())


def _fold_item_name(item: str) -> str:
    return fold(re.sub(r"[\d(].*", "", item) or item)


def _is_prose_correction(text: str) -> bool:
    """Return whether `text` is a short answer to a sheet's error, and not a question for the GM."""
    if "?" in text or len(text) > MAX_ANSWER_LENGTH:
        return False
    has_number = any(map(str.isdecimal, text))
    is_edit = has_number or has_match("sheet_edit", " ".join(split_words(text))) or bool(infer_name(text))
    return is_edit or accepts_sheet(text) or bool(WORDS.acceptance_pattern.search(text.lower()))


def accepts_sheet(text: str) -> bool:
    """Return whether `text` is "Yes", or an informal equivalent such as "yes fine whatever"."""
    if parse_choice(text) == (Choice.YES, ""):
        return True
    if "?" in text or len(text) > MAX_ANSWER_LENGTH:
        return False
    words = " ".join(split_words(text))
    words = WORDS.confirmation_pattern.sub("yes", words)
    is_affirmative = has_match("yes", words) or has_match("agreement", words)
    return is_affirmative and consists_of(words, "sheet_answer_filler", "agreement", "yes", "thanks")


def accept_corrected_sheets(lines: list[str], locations: list[ErrorLocation]) -> list[str]:
    for location in sorted(locations, key=lambda location: -location.start):
        command_line = format_sheet_command(location, lines)
        sheet_lines = [command_line, *location.corrected_sheet.splitlines()]
        lines = [*lines[: location.start], *sheet_lines, *lines[location.end :]]
    return lines
