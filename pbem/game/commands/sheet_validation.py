"""Turning typed text into a sheet that the ruleset accepts, or into a list of all its errors."""

from dataclasses import dataclass
from functools import partial

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import SheetRefusal
from pbem.game.commands.sheet_repair import PLACEHOLDER_NAME, SheetRepairer
from pbem.game.lifecycle.world_changes import preview_change
from pbem.game.model import Seat, WorldChange, WorldChangeType
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.asides.markers import parse_marker
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.reader import read_sheet
from pbem.game.parsing.sheets.typed_sheet import TypedSheet, merge_fields
from pbem.game.parsing.sheets.vocabulary import NAME_KEY, SECRET_KEY, WORDS, is_prose_key
from pbem.game.session.session import GameSession
from pbem.game.session.sheets import get_sheet_keys, normalize_sheet
from pbem.rules import Audience, Order, Refusal, Sheet, fold
from pbem.rules.words import remove_article

MAX_SHEET_LENGTH = 10_000
MAX_INPUT_LENGTH = 3 * MAX_SHEET_LENGTH  # characters in a held sheet with its corrections
_TOO_LONG_MESSAGE = f"A sheet holds at most {MAX_SHEET_LENGTH:,} characters."


@dataclass(frozen=True, slots=True)
class SheetTarget:
    """The context in which a typed sheet is validated."""

    address: str  # seeds the character creation dice
    by_gm: bool
    base_text: str = ""  # the earlier sheet that is being revised
    reserved_names: frozenset[str] = frozenset()


def read_typed_sheet(context: CommandContext, input_text: str, seat: Seat) -> TypedSheet:
    """Read `input_text` as the sheet of `seat`."""
    if len(input_text) > MAX_INPUT_LENGTH:
        raise Refusal(_TOO_LONG_MESSAGE)
    session = context.session
    keys = get_sheet_keys(session, seat.address)
    sender_names = [context.seat.display_name, context.seat.address.partition("@")[0]]
    typed_sheet = read_sheet(normalize_sheet(session, input_text, seat.character), keys, sender_names)
    _convert_panel(session, typed_sheet, seat.character)
    for key in keys.form_keys:  # reduce a gauge such as `2/3` to its maximum, as the form expects
        current_value, _, maximum = typed_sheet.fields.get(key, "").partition("/")
        if current_value.isdecimal() and maximum.isdecimal():
            typed_sheet.fields[key] = maximum
    if context.seat.is_gm:
        _whisper_addressed_fields(context, typed_sheet)
    _move_asides_to_secret(context, typed_sheet)
    return typed_sheet


def _whisper_addressed_fields(context: CommandContext, typed_sheet: TypedSheet) -> None:
    """Remove each field whose key names its readers, such as `Sue only`, and queue it as their whisper.

    A key such as `GM notes` names no reader, so its value becomes the GM's own note.
    """
    for key in list(typed_sheet.fields):
        marker = parse_marker(key, context.cast)
        if marker and marker.readers is not None and not marker.is_weak:
            readers = [context.session.roster.players[name] for name in marker.readers]
            context.prose.add_aside(readers, typed_sheet.fields.pop(key))


def validate_sheet(session: GameSession, typed_sheet: TypedSheet, target: SheetTarget) -> Sheet:
    """Return the complete sheet, or raise a `SheetRefusal` that has every error and a corrected form."""
    base = Sheet.parse(target.base_text)
    if len(str(typed_sheet.merge_into(base))) > MAX_SHEET_LENGTH:
        raise Refusal(_TOO_LONG_MESSAGE)
    repairer = SheetRepairer(
        typed_sheet, get_sheet_keys(session, target.address), partial(_find_refusal, session, target, base)
    )
    is_valid = repairer.repair_sheet()
    if typed_sheet.needs_review and not repairer.problems:
        repairer.problems.append("It was read from your prose, so check that each line is what you meant.")
    if not repairer.problems:
        return _build_sheet(typed_sheet, base)
    is_complete = is_valid and NAME_KEY not in repairer.changed_keys
    changed_keys = [key for key in repairer.changed_keys if key != NAME_KEY and typed_sheet.fields.get(key)]
    form = _format_form(typed_sheet, base)
    accepted_text = "\n\n".join([form, *typed_sheet.remarks]) if is_complete else ""
    raise SheetRefusal(repairer.problems, form, changed_keys, accepted_text)


def create_enrolment(address: str, sheet: Sheet, by_gm: bool) -> WorldChange:
    order = Order("sheet", address, str(sheet))
    return WorldChange(change_type=WorldChangeType.ENROL, order=order, character="" if by_gm else sheet.name)


def check_name_is_unused(name: str, reserved_names: frozenset[str]) -> None:
    if fold(name) in map(fold, reserved_names):
        raise Refusal(f"The name {name} is taken in this game.", form="Name: ANOTHER NAME")


def _build_sheet(typed_sheet: TypedSheet, base: Sheet) -> Sheet:
    return Sheet({key: value for key, value in typed_sheet.merge_into(base).fields.items() if value})


def _find_refusal(
    session: GameSession, target: SheetTarget, base: Sheet, typed_sheet: TypedSheet
) -> Refusal | None:
    sheet = _build_sheet(typed_sheet, base)
    try:
        check_name_is_unused(sheet.name, target.reserved_names)
        preview_change(session, create_enrolment(target.address, sheet, target.by_gm))
    except Refusal as refusal:
        return refusal
    return None


def _format_form(typed_sheet: TypedSheet, base: Sheet) -> str:
    fields = {key: value or "none" for key, value in typed_sheet.fields.items() if value or base.get(key)}
    if name := fields.pop(NAME_KEY, ""):
        fields = {NAME_KEY: "" if name == PLACEHOLDER_NAME else name, **fields}
    if typed_sheet.notes:
        notes = "\n".join([Sheet(fields).get("Notes"), *typed_sheet.notes]).strip()
        fields = merge_fields(fields, {"Notes": notes})
    return "\n".join(f"{key}: {value}".rstrip() for key, value in fields.items())


def _convert_panel(session: GameSession, typed_sheet: TypedSheet, character: str) -> None:
    """If `typed_sheet` was copied from a panel in a game mail, convert its rows to form fields."""
    ruleset = session.ruleset
    panel_keys = set(map(fold, ruleset.panel_keys))
    if not (typed_sheet.is_panel or len(panel_keys.intersection(map(fold, typed_sheet.fields))) > 1):
        return
    fields = _convert_rows(session, typed_sheet.fields)
    if character and Sheet(fields).get(NAME_KEY) in ("", character):
        current_fields = _convert_rows(session, _get_panel_fields(session, character))
        fields = {key: value for key, value in fields.items() if current_fields.get(key) != value}
    typed_sheet.fields = fields
    typed_sheet.doubtful_lines = {}


def _convert_rows(session: GameSession, fields: dict[str, str]) -> dict[str, str]:
    ruleset = session.ruleset
    panel_keys = set(map(fold, ruleset.panel_keys))
    sheet = ruleset.convert_panel(session.world.current, Sheet(fields))
    return {key: value for key, value in sheet.fields.items() if value and fold(key) not in panel_keys}


def _get_panel_fields(session: GameSession, character: str) -> dict[str, str]:
    """Return the current sheet rows of `character`, so that unchanged copied rows can be ignored."""
    panel = session.ruleset.sheet(session.world.current, character, Audience(character=character))
    fields = {
        row.label: str(row.value) if row.out_of is None else f"{row.value}/{row.out_of}" for row in panel.rows
    }
    return {NAME_KEY: panel.title, **fields}


def _move_asides_to_secret(context: CommandContext, typed_sheet: TypedSheet) -> None:
    """Move the asides in the public look fields to the `Secret` field.

    An unclear aside extends to the end of its field.
    """
    for key, value in typed_sheet.look.items():
        asides = find_asides(value, context.cast)
        if not asides:
            continue
        start = min(aside.start for aside in asides)
        end = max(aside.end if aside.is_clear else len(value) for aside in asides)
        secret = "; ".join(
            filter(None, [Sheet(typed_sheet.fields).get(SECRET_KEY), value[start:end].strip()])
        )
        public_text = f"{value[:start].rstrip()} {value[end:].lstrip()}".strip()
        typed_sheet.fields = merge_fields(typed_sheet.fields, {key: public_text, SECRET_KEY: secret})


def merge_look(previous_look: dict[str, str], typed_sheet: TypedSheet) -> dict[str, str]:
    """Return the look in `typed_sheet`, or `previous_look` if there is none.

    A description does not replace an earlier `Look` line.
    """
    look = {key: value for key, value in typed_sheet.look.items() if value}
    has_look_key = [not WORDS.look_keys.isdisjoint(map(fold, fields)) for fields in (previous_look, look)]
    return previous_look if not look or has_look_key == [True, False] else look


def describe_removed_items(previous_text: str, sheet: Sheet) -> str:
    """Return a sentence that names the list items of `previous_text` that `sheet` lacks, or ""."""
    previous_sheet = Sheet.parse(previous_text)
    list_keys = [key for key in previous_sheet.fields if key != NAME_KEY and not is_prose_key(key)]
    current_names = [
        _extract_name_words(item)
        for key in sheet.fields
        if not is_prose_key(key)
        for item in sheet.items(key)
    ]
    removed_items = [
        item
        for key in list_keys
        for item in previous_sheet.items(key)
        if (words := _extract_name_words(item))
        and not any(name and (name <= words or words <= name) for name in current_names)
    ]
    if not removed_items:
        return ""
    return f"A new line replaces the old one, so this removes: {', '.join(removed_items)}."


def _extract_name_words(item: str) -> set[str]:
    """Return the words of `item`, without its article, its numbers and its bracketed detail."""
    return set(filter(str.isalpha, split_words(remove_article(item.partition("(")[0]))))
