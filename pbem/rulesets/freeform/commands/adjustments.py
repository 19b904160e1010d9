"""`/kill`, and the fields of `/adjust`: every entry of a character or an enemy."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from pbem.rules import Call, Refusal, fold
from pbem.rules.sheets import MAX_INPUT_INTEGER
from pbem.rules.toolkit.deaths import create_kill_command
from pbem.rules.toolkit.fields import SIGNS, AdjustableField, NumberField, TextField
from pbem.rules.toolkit.list_edits import EMPTY_LIST_TEXT
from pbem.rulesets.freeform.mechanics.attacks import build_attack, parse_new_attacks
from pbem.rulesets.freeform.mechanics.figures import compute_ability_modifier
from pbem.rulesets.freeform.models import HP, FreeformWorld, SheetEntry, StatBlock
from pbem.rulesets.freeform.rulebook import WORDS, get_canonical_key, list_synonyms
from pbem.rulesets.freeform.sheets.figures import parse_figure

_NEW_LABEL_PATTERN = re.compile(r"(?i)(?P<keyword>new )?(?P<label>[^\W\d_](?:[^\W\d_]|[ '’-]){0,30})")
_MIN_TYPO_SIMILARITY = 0.75


def list_fields(stat_block: StatBlock) -> list[AdjustableField]:
    return [_build_field(stat_block, entry) for entry in stat_block.entries.values()]


def create_field(stat_block: StatBlock, field_text: str) -> AdjustableField | None:
    """Add the standard entry that `field_text` names, such as `Gold`, and return its field, or None."""
    for labels, input_text in ((WORDS.creatable_figures, "0"), (WORDS.creatable_lists, EMPTY_LIST_TEXT)):
        for label in labels:
            if get_canonical_key(label) == get_canonical_key(field_text):
                stat_block.set_entry(label, input_text)
                return _build_field(stat_block, stat_block.entries[fold(label)])
    return None


def add_figure(call: Call[FreeformWorld], name: str, field_text: str, value: str) -> bool:
    """Add the figure `field_text` to `name`. Return False unless it is a label and `value` is a figure.

    Unless `field_text` starts with `new`, raise `Refusal` if the input may be meant for another entry.
    """
    match = _NEW_LABEL_PATTERN.fullmatch(field_text)
    if not match or not parse_figure(value):
        return False
    stat_block = call.world.combatants[name]
    label = match["label"]
    if stat_block.find_entry(label) or fold(label) == "name":
        return False
    if not match["keyword"] and (advice := _describe_ambiguity(stat_block, label, value)):
        raise Refusal(
            f'{name} has no field called "{label}". {advice} To add it, put "new" before it.',
            f"/adjust {name} new {label} {value}",
        )
    stat_block.set_entry(label, value)
    outcome = f"{label} is now {value}."
    call.reply(f"{name}'s {outcome}")
    if name in call.world.characters:
        call.tell_player(name, f"Your {outcome}")
    return True


def _describe_ambiguity(stat_block: StatBlock, label: str, value: str) -> str:
    """Return a sentence on why `label` and `value` may not be meant as a new figure, or ""."""
    labels_by_key = {
        fold(synonym): entry.label
        for entry in stat_block.entries.values()
        for synonym in list_synonyms(entry.label)
    }
    word_keys = list(map(fold, label.split()))
    similar_keys = [
        *get_close_matches(fold(label), labels_by_key, 1, _MIN_TYPO_SIMILARITY),
        *(key for key in labels_by_key if key in word_keys or sorted(key) == sorted(fold(label))),
    ]
    if similar_keys:
        return f"Did you mean {labels_by_key[similar_keys[0]]}?"
    if value.startswith(SIGNS) or not WORDS.change_words.isdisjoint(word_keys):
        return 'A change needs an existing field, as in "HP -3".'
    return ""


def set_attacks(call: Call[FreeformWorld], names: Sequence[str], text: str) -> bool:
    """Add or replace the attack lines of `text` for each of `names`. Return False if `text` has none."""
    combatants = call.world.combatants
    lines_by_name = {name: parse_new_attacks(combatants[name], text) for name in names}
    if not all(lines_by_name.values()):
        return False
    for name, lines in lines_by_name.items():
        for label, value in lines.items():
            combatants[name].set_entry(label, value)
            outcome = f"{label} is an attack: {build_attack(call.world, combatants[name], label)}."
            call.reply(f"{name}'s {outcome}")
            if name in call.world.characters:
                call.tell_player(name, f"Your {outcome}")
    return True


def _build_field(stat_block: StatBlock, entry: SheetEntry) -> AdjustableField:
    aliases = list_synonyms(entry.label)
    if isinstance(entry.value, str):
        return TextField(entry.label, entry.value, partial(_replace_text, entry), aliases, is_list=True)
    is_bounded = entry.maximum or get_canonical_key(entry.label) == HP
    return NumberField(
        entry.label,
        entry.value,
        partial(_set_figure, stat_block, entry),
        minimum=0 if is_bounded else -MAX_INPUT_INTEGER,
        aliases=aliases,
        full_value=entry.maximum,
        restored_value=entry.full_value if is_bounded else None,
        set_full_value=partial(setattr, entry, "maximum"),
    )


def _set_figure(stat_block: StatBlock, entry: SheetEntry, value: int) -> None:
    if isinstance(entry.value, int) and entry.modifier == compute_ability_modifier(entry.value):
        entry.modifier = compute_ability_modifier(value)
    entry.value = value
    if get_canonical_key(entry.label) == HP and value > 0:
        stat_block.is_dead = False


def _replace_text(entry: SheetEntry, input_text: str) -> str:
    replacement = SheetEntry.from_text(entry.label, input_text)
    entry.value = replacement.value
    entry.maximum = replacement.maximum
    entry.modifier = replacement.modifier
    entry.note = replacement.note
    return input_text


def _kill(call: Call[FreeformWorld], name: str) -> bool:
    stat_block = call.world.combatants[name]
    is_alive = not stat_block.is_dead
    stat_block.set_dead(True)
    return is_alive


KILL_COMMAND = create_kill_command(
    lambda world: (world.characters, world.enemies), _kill, "HP 1", FreeformWorld.is_shown
)
