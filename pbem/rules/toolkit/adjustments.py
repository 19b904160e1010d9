"""`/adjust NAME FIELD VALUE`: parsing, the reply to the GM, and the notification of the player."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from pbem.rules.commands import Who
from pbem.rules.errors import Refusal
from pbem.rules.events import TABLE, Audience
from pbem.rules.expressions import parse_expression
from pbem.rules.names import MAX_NAME_WORD_COUNT, find_matching_names, fold, format_list
from pbem.rules.ruleset import Call, Ruleset, WorldT
from pbem.rules.toolkit.fields import (
    MAX_TEXT_LENGTH,
    SIGNS,
    AdjustableField,
    FieldChange,
    NumberField,
    TextField,
)
from pbem.rules.toolkit.list_edits import split_list_edits
from pbem.rules.toolkit.name_groups import split_name_groups
from pbem.rules.toolkit.quantities import singularize_noun
from pbem.rules.toolkit.vocabulary import VOCABULARY

ADJUSTMENT_PURPOSE = "adjust"
MAX_ARGUMENTS_LENGTH = 2 * MAX_TEXT_LENGTH
MAX_LISTED_FIELD_COUNT = 25

_MAX_PLAIN_WORD_COUNT = 3  # the value of a longer text adjustment is more than its last word
_SIGN = r"[-+−–—]"
_NUMBER = r"\d[\d,]*(?: ?/ ?\d+)?"
# `hp -1`, `hp-1`, `hp: 3`, `hp to 3`, `hp by -1`
_TRAILING_NUMBER_PATTERN = re.compile(
    rf"(?P<field>.+?)(?: to | ?[:=] ?| by (?={_SIGN})| |(?={_SIGN}))(?P<change>(?:{_SIGN} ?)?{_NUMBER})\.?",
    re.IGNORECASE,
)
_LEADING_NUMBER_PATTERN = re.compile(rf"(?P<change>{_SIGN} ?\d[\d,]*) (?:to )?(?P<field>[^\W\d]\D*?)\.?")
_DICE = rf"(?:{_SIGN} ?)?(?:floor)?\(?\d*d[\d%].*"
_DICE_PATTERN = re.compile(_DICE, re.IGNORECASE)
_TRAILING_DICE_PATTERN = re.compile(
    rf"(?P<field>\D+?)(?: to | ?[:=] ?| by (?={_SIGN})| |(?={_SIGN}))(?P<change>{_DICE})", re.IGNORECASE
)
_LEADING_DICE_PATTERN = re.compile(rf"(?P<change>{_SIGN}\d*d\d\S*) (?:to )?(?P<field>[^\W\d]\D*?)\.?")
_CLAUSE_SEPARATOR_PATTERN = re.compile(r"((?:[,;](?: and)?| and) )")
_TRAILING_WORD_PATTERN = re.compile(r"(?P<field>.+?)(?: to | ?[:=] ?| )(?P<change>[^\s:=]+)")
_LIST_EDIT_PATTERN = re.compile(rf"(?P<field>[^\W\d][\w ]*?):? (?P<change>{_SIGN} ?(?:\d+ )?[^\W\d].*)")
# The first matching pattern splits the text into a field name and a change.
_CHANGE_PATTERNS = (
    _LEADING_NUMBER_PATTERN,
    _LEADING_DICE_PATTERN,
    _TRAILING_DICE_PATTERN,
    _LIST_EDIT_PATTERN,
    _TRAILING_NUMBER_PATTERN,
    _TRAILING_WORD_PATTERN,
)


class AdjustableRuleset(Ruleset[WorldT]):
    """A ruleset that declares its adjustable fields, so that the toolkit can implement `/adjust`."""

    # The GM commands that `+rope` and `-rope` expand to, as templates with `{name}` and `{items}`.
    item_commands: ClassVar[tuple[str, str] | None] = None

    @abstractmethod
    def list_fields(self, call: Call[WorldT], name: str) -> Sequence[AdjustableField]:
        """Return the fields of the character or enemy `name`. Their setters modify `call.world`."""

    def create_field(self, call: Call[WorldT], name: str, field_text: str) -> AdjustableField | None:
        """Return a field for `field_text`, such as a new skill, when no listed field matches it."""
        return None

    def add_field(self, call: Call[WorldT], name: str, field_text: str, value: str) -> bool:
        """Add the field `field_text` with `value` when nothing else matches, and return whether it did."""
        return False

    def apply_custom_adjustment(self, call: Call[WorldT], names: Sequence[str], text: str) -> bool:
        """Apply `text` to `names` if it has a syntax of the ruleset's own, and return whether it has."""
        return False

    def list_adjustable_names(self, world: WorldT) -> list[str]:
        """Return the names that `/adjust` accepts: by default, the characters and the enemies."""
        return [*self.characters(world), *self.enemies(world)]

    def adjust(self, call: Call[WorldT], name: str, field: str, change: str) -> None:
        apply_adjustments(self, call, [name], f"{field} {change}")


class _Adjustment(NamedTuple):
    field: AdjustableField
    change: str


def run_adjustment(ruleset: Ruleset[Any], call: Call[Any]) -> None:
    """Handle `/adjust` for any `ruleset`. A character's player is told of each change exactly once."""
    character_names = list(ruleset.characters(call.world))
    if isinstance(ruleset, AdjustableRuleset):
        names, text = split_name_groups(call.args, ruleset.list_adjustable_names(call.world), character_names)
        apply_adjustments(ruleset, call, names, text)
        return
    names, text = split_name_groups(
        call.args, [*character_names, *ruleset.enemies(call.world)], character_names
    )
    words = text.replace("+ ", "+").replace("- ", "-").split()
    if len(words) < 2:
        raise _create_incomplete_refusal(names[0])
    field_text = " ".join(words[:-1]).removesuffix(" to").rstrip(":= ")
    is_rolled = words[-1].startswith(SIGNS) and _DICE_PATTERN.fullmatch(words[-1])
    change = _roll_change(call, words[-1], ADJUSTMENT_PURPOSE) if is_rolled else words[-1]
    for name in names:
        _run_ruleset_adjustment(ruleset, call, name, field_text, change)


def apply_adjustments(
    ruleset: AdjustableRuleset[Any],
    call: Call[Any],
    names: Sequence[str],
    text: str,
    dice_purpose: str = ADJUSTMENT_PURPOSE,
) -> None:
    """Apply `text`, such as `hp -2d6, gold +5`, to each of `names`. All of `names` share one dice roll."""
    text = " ".join(text.split())
    if len(text) > MAX_ARGUMENTS_LENGTH:
        raise Refusal(f"An adjustment can be {MAX_ARGUMENTS_LENGTH} characters long.")
    if ruleset.apply_custom_adjustment(call, names, text):
        return
    for clause in _split_clauses(text, ruleset.list_fields(call, names[0])):
        rolled_change = ""
        for name in names:
            if _run_item_commands(ruleset, call, name, clause):
                continue
            adjustment = _parse_adjustment(ruleset, call, name, clause)
            if adjustment is None:
                _add_field(ruleset, call, name, clause)
                continue
            field, change = adjustment
            if isinstance(field, NumberField) and not field.is_die and _DICE_PATTERN.fullmatch(change):
                rolled_change = rolled_change or _roll_change(call, change, dice_purpose)
                change = rolled_change
            _apply_change(ruleset, call, name, _Adjustment(field, change))


def _apply_change(
    ruleset: AdjustableRuleset[Any], call: Call[Any], name: str, adjustment: _Adjustment
) -> None:
    field = adjustment.field
    field_change = field.apply_change(adjustment.change)
    outcome = _format_change(field.label or field.name, field_change)
    is_character = name in ruleset.characters(call.world)
    call.reply(f"{name}' {outcome}" if name.endswith("s") and not is_character else f"{name}'s {outcome}")
    if field_change.new_value != field_change.old_value and is_character:
        call.tell_player(name, f"Your {outcome}")


def _roll_change(call: Call[Any], change: str, purpose: str) -> str:
    """Return `change` with its dice replaced by their total. A leading sign applies to the whole total."""
    sign = change[0] if change.startswith(SIGNS) else ""
    result = parse_expression(change.removeprefix(sign)).roll(call.dice, call.character or "GM", purpose)
    call.reply("Rolled", result)
    return f"{sign}{max(result.total, 0)}"


def _split_clauses(text: str, fields: Sequence[AdjustableField]) -> list[str]:
    """Split `text`, such as `hp -3, gold +5`, into one clause per field. A text value is never split."""
    fields_by_key = _index_fields(fields)
    first_clause, *parts = _CLAUSE_SEPARATOR_PATTERN.split(text)
    clauses = [first_clause]
    for separator, part in zip(parts[::2], parts[1::2], strict=True):
        previous_field, previous_change = _split_leading_field(clauses[-1], fields_by_key)
        field, change = _split_leading_field(part, fields_by_key)
        is_after_text = isinstance(previous_field, TextField) and not previous_change.startswith(SIGNS)
        is_after_number = not isinstance(previous_field, TextField) and clauses[-1][-1:].isdigit()
        is_absolute = change[:1].isdigit() or fold(change) in VOCABULARY.fields.full_words
        is_change = change.startswith(SIGNS) or (isinstance(field, NumberField) and is_absolute)
        if (field and is_change and not is_after_text) or (
            is_after_number and not _is_bare_list_edit(clauses[-1])
        ):
            clauses.append(part)
        else:
            clauses[-1] += separator + part
    return clauses


def _run_item_commands(ruleset: AdjustableRuleset[Any], call: Call[Any], name: str, text: str) -> bool:
    """Run `+rope` or `gear -rope` as `ruleset.item_commands`. Return False if `text` is anything else."""
    first_word, _, remaining_text = text.partition(" ")
    is_labelled = _is_item_label(first_word) and remaining_text.startswith(SIGNS)
    if not ruleset.item_commands or not (is_labelled or _is_bare_list_edit(text)):
        return False
    for is_added, items_text in split_list_edits(remaining_text if is_labelled else text):
        template = ruleset.item_commands[0 if is_added else 1]
        command_name, _, call.args = template.format(name=name, items=items_text)[1:].partition(" ")
        for command in ruleset.commands:
            if command.name == command_name and Who.GM in command.who and command.run:
                command.run(call)
    return True


def _is_item_label(word: str) -> bool:
    return fold(word) in (*VOCABULARY.fields.inventory, "item", "weapon", "weapons")


def _is_bare_list_edit(text: str) -> bool:
    """Return whether `text` is like `+rope`, which names no field."""
    return bool(re.match(rf"{_SIGN} ?[^\W\d]", text)) and not _DICE_PATTERN.match(text)


def _parse_adjustment(
    ruleset: AdjustableRuleset[Any], call: Call[Any], name: str, text: str
) -> _Adjustment | None:
    """Return the field of `name` that `text` refers to and the text of its change, or None."""
    fields = ruleset.list_fields(call, name)
    fields_by_key = _index_fields(fields)
    text = _label_list_edit(text)
    leading_field, remaining_text = _split_leading_field(text, fields_by_key)
    if isinstance(leading_field, TextField) and remaining_text.startswith(SIGNS):
        return _Adjustment(leading_field, remaining_text)
    field_text, change = _split_change(name, text)
    if field := _find_exact_field(field_text, fields_by_key):
        return _Adjustment(field, change)
    if isinstance(leading_field, TextField):
        return _Adjustment(leading_field, remaining_text)
    if field := _find_abbreviated_field(field_text, fields) or ruleset.create_field(call, name, field_text):
        return _Adjustment(field, change)
    if leading_field:
        return _Adjustment(leading_field, remaining_text)  # the field then refuses the non-numeric text
    return None


def _label_list_edit(text: str) -> str:
    """Return `inventory +rope` for `+rope`, and any other `text` unchanged."""
    return f"{VOCABULARY.fields.inventory[0]} {text}" if _is_bare_list_edit(text) else text


def _add_field(ruleset: AdjustableRuleset[Any], call: Call[Any], name: str, text: str) -> None:
    """Have `ruleset` add the field of `text` to `name`, or raise a `Refusal` that lists the fields."""
    field_text, change = _split_change(name, _label_list_edit(text))
    if ruleset.add_field(call, name, field_text, change):
        return
    fields = ruleset.list_fields(call, name)
    choices = ", ".join(field.name for field in fields[:MAX_LISTED_FIELD_COUNT])
    choices_text = f"Choose from: {choices}." if fields else "There is none yet."
    form = ""
    if not call.character and name in ruleset.characters(call.world) and change[:1].isalpha():
        if len(text.split()) > _MAX_PLAIN_WORD_COUNT or _is_item_label(text.split()[0]):
            field_text, change = _split_text_value(text)
        if ruleset.item_commands and _is_item_label(field_text):
            raise Refusal(
                "Put + before an item to give it, or - to take it.", f"/adjust {name} +{change[:100]}"
            )
        form = f"/add {name}, with {field_text[:60].capitalize()}: {change[:60]} on the line below"
    raise Refusal(f'{name} has no field called "{field_text[:60]}". {choices_text}', form)


def _split_text_value(text: str) -> tuple[str, str]:
    """Split `text` into a field name and a value, at a colon or `=`, or else after its first word."""
    delimiter = re.search(r" ?[:=] ?", text) or re.search(r" (?:to )?", text)
    return (text[: delimiter.start()], text[delimiter.end() :]) if delimiter else (text, "")


def _split_change(name: str, text: str) -> tuple[str, str]:
    for pattern in _CHANGE_PATTERNS:
        if match := pattern.fullmatch(text):
            return match["field"], match["change"]
    raise _create_incomplete_refusal(name)


def _create_incomplete_refusal(name: str) -> Refusal:
    return Refusal("Give the field, and its new value or the change.", form=f"/adjust {name} FIELD +1")


def _index_fields(fields: Sequence[AdjustableField]) -> dict[str, AdjustableField]:
    """Return `fields` by folded name, then by alias, singular and synonym where those keys are unused."""
    fields_by_key = {fold(field.name): field for field in fields}
    for field in fields:
        for alias in (*field.aliases, singularize_noun(field.name)):
            fields_by_key.setdefault(fold(alias), field)
    for synonyms in (*VOCABULARY.fields.synonyms, VOCABULARY.fields.inventory):
        keys = list(map(fold, synonyms))
        if known_keys := [key for key in keys if key in fields_by_key]:
            fields_by_key = dict.fromkeys(keys, fields_by_key[known_keys[0]]) | fields_by_key
    return fields_by_key


def _find_exact_field(field_text: str, fields_by_key: dict[str, AdjustableField]) -> AdjustableField | None:
    return fields_by_key.get(fold(field_text)) or fields_by_key.get(fold(singularize_noun(field_text)))


def _split_leading_field(
    text: str, fields_by_key: dict[str, AdjustableField]
) -> tuple[AdjustableField | None, str]:
    """Return the field with the longest name that starts `text` and the text after it, or None and `text`."""
    words = re.sub(r"^([^\W\d][\w ]*\w):?\+", r"\1 +", text).split()
    for word_count in range(min(len(words) - 1, MAX_NAME_WORD_COUNT), 0, -1):
        if fold(words[word_count - 1]) and (field := fields_by_key.get(fold("".join(words[:word_count])))):
            return field, re.sub(r"^(?:to|[:=]) ", "", " ".join(words[word_count:]))
    return None, text


def _find_abbreviated_field(field_text: str, fields: Sequence[AdjustableField]) -> AdjustableField | None:
    fields_by_name = {field.name: field for field in fields}
    matching_names = find_matching_names(field_text, fields_by_name)
    if len(matching_names) > 1:
        raise Refusal(f'"{field_text[:60]}" could mean {format_list(matching_names, "or")}.')
    return fields_by_name[matching_names[0]] if matching_names else None


def _format_change(label: str, change: FieldChange) -> str:
    if not change.old_value:
        sentence = f"{label} is now {change.new_value}."
    elif change.old_value == change.new_value:
        sentence = f"{label} is still {change.new_value}."
    else:
        sentence = f"{label} goes from {change.old_value} to {change.new_value}."
    return f"{sentence} {change.note}".rstrip()


def _run_ruleset_adjustment(
    ruleset: Ruleset[Any], call: Call[Any], name: str, field_text: str, change: str
) -> None:
    """Call `ruleset.adjust`, and notify the player of `name` unless the ruleset has notified them."""
    if name not in ruleset.characters(call.world):
        ruleset.adjust(call, name, field_text, change)
        return
    old_values = _read_visible_values(ruleset, call, name)
    old_document = call.world.model_dump_json()
    event_count = len(call.events)
    ruleset.adjust(call, name, field_text, change)
    is_told = any(event.audience in (TABLE, Audience(character=name)) for event in call.events[event_count:])
    if not is_told and call.world.model_dump_json() != old_document:
        call.tell_player(name, _describe_differences(old_values, _read_visible_values(ruleset, call, name)))


def _read_visible_values(ruleset: Ruleset[Any], call: Call[Any], name: str) -> dict[str, str]:
    """Return the sheet values of `name` that its player may see. The GM's reply may contain secrets."""
    if name not in ruleset.characters(call.world):
        return {}
    return {
        row.label: str(row.value) for row in ruleset.sheet(call.world, name, Audience(character=name)).rows
    }


def _describe_differences(old_values: dict[str, str], new_values: dict[str, str]) -> str:
    sentences = [
        f"Your {_format_change(label, FieldChange(old_values.get(label, ''), value))}"
        for label, value in new_values.items()
        if value != old_values.get(label, "")
    ]
    return " ".join(sentences) or "The GM has adjusted your character."
