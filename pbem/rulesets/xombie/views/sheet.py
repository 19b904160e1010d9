"""A character's sheet, filtered by audience."""

from pbem.rules import Audience, Panel, Row, fold
from pbem.rules.toolkit.panels import can_see_private
from pbem.rules.views import build_background_rows
from pbem.rules.wording import counted
from pbem.rulesets.xombie.mechanics.levels import get_next_level_cost
from pbem.rulesets.xombie.mechanics.traits import TRAIT_CATALOGUE, build_traits
from pbem.rulesets.xombie.mechanics.traits.queries import get_injection_interval_hours
from pbem.rulesets.xombie.mechanics.weapons import format_weapon
from pbem.rulesets.xombie.models import Character, TraitEntry, XombieWorld

PUBLIC_DESCRIPTION_KEYS = ("age", "appearance")


def build_sheet_panel(world: XombieWorld, character: Character, audience: Audience) -> Panel:
    can_see_private_rows = can_see_private(audience, character.name)
    rows = _build_public_stat_rows(character)
    item_lists: dict[str, list[str]] = {"Weapon": [], "Carried": []}
    for weapon in character.weapons:
        label = "Weapon" if weapon.is_held else "Carried"
        item_lists[label].append(format_weapon(weapon, character.name, world.options))
    if can_see_private_rows:
        rows += _build_private_stat_rows(character)
        for trait in build_traits(character):
            item_lists.setdefault(f"{trait.kind}s", []).append(_format_trait_entry(trait.entry))
        item_lists["Gear"] = character.gear
    rows += [Row(label, ", ".join(items)) for label, items in item_lists.items() if items]
    rows += [
        row
        for row in build_background_rows(character.description)
        if can_see_private_rows or fold(row.label) in PUBLIC_DESCRIPTION_KEYS
    ]
    return Panel(character.name, rows)


def _build_public_stat_rows(character: Character) -> list[Row]:
    rows = [Row("Level", character.level), Row("Body", character.body, character.max_body)]
    if not character.is_standing:
        rows.append(Row("State", "dead" if character.is_dead else "knocked out"))
    rows.append(Row("Muscle", character.get_effective_stat("muscle")))
    rows.append(Row("Synapse", character.get_effective_stat("synapse")))
    return rows


def _build_private_stat_rows(character: Character) -> list[Row]:
    rows = [Row("Flair", character.flair, get_next_level_cost(character)), Row("XP", character.xp)]
    if character.is_variant:
        rows.append(Row("Species", "Variant"))
        need = f"needs one every {get_injection_interval_hours(character)} hours"
        rows.append(Row("Injections", f"{character.injection_count} ({need})"))
    elif character.injection_count:
        rows.append(Row("Injections", character.injection_count))
    return rows


def _format_trait_entry(entry: TraitEntry) -> str:
    notes = []
    if detail := entry.detail or entry.weapon_name:
        notes.append(detail)
    if not entry.custom_definition and len(TRAIT_CATALOGUE[entry.name].point_options) > 1:
        notes.append(counted(entry.points, "point"))
    return f"{entry.name} ({', '.join(notes)})" if notes else entry.name
