"""Creation and revision of a character from a sheet, and its removal."""

import re

from pbem.rules import Refusal, Sheet, fold, whole_number
from pbem.rulesets.xombie.mechanics.character_limits import (
    validate_body,
    validate_point_budget,
    validate_trait_slots,
    validate_traits,
    validate_weapons,
)
from pbem.rulesets.xombie.mechanics.traits import (
    TRAIT_CATALOGUE,
    build_traits,
    get_hand_count,
    is_trait_name,
    parse_trait_entry,
)
from pbem.rulesets.xombie.mechanics.weapon_parsing import (
    has_stated_class,
    is_bare_hands,
    is_weapon_note,
    parse_weapon,
    parse_weapon_class,
)
from pbem.rulesets.xombie.mechanics.weapons import MAX_ITEM_COUNT, MAX_ITEM_NAME_LENGTH, add_weapon
from pbem.rulesets.xombie.models import Character, TraitEntry, XombieWorld
from pbem.rulesets.xombie.rulebook import MAX_STAT, MAX_XP, RULEBOOK

_TRAIT_KEYS = ("Attributes", "Defects", "Skills", "Traits")
SHEET_KEYS = ("Body", "Muscle", "Synapse", "Species", "Weapon", "Gear", "Level", "XP", *_TRAIT_KEYS)
SHEET_TERMS = {
    "Species": ("Variant", "Xombie", "Zombie", "Human"),
    **{
        f"{kind}s": tuple(name for name, trait in TRAIT_CATALOGUE.items() if trait.kind == kind)
        for kind in ("Attribute", "Defect", "Skill")
    },
}
_WEAPON_SEPARATOR_PATTERN = re.compile(r"(?<=\)) (?:and|&) ", re.I)
_WEAPON_NAME_PATTERN = re.compile(r"""["“'‘]|(?i:called|named|known as|nicknamed) """)
_IS_VARIANT_BY_SPECIES = {
    **dict.fromkeys(("", "human", "living", "alive", "livinghuman"), False),
    **dict.fromkeys(("variant", "xombie", "zombie", "undead"), True),
}


def enrol_character(world: XombieWorld, sheet: Sheet, by_gm: bool) -> list[str]:
    """Add or revise the character of `sheet`, and return remarks on how the sheet was parsed.

    Raise `Refusal` if the sheet breaks a creation rule.
    """
    previous = world.characters.get(sheet.name)
    if fold(sheet.name) in map(fold, world.enemies):
        raise Refusal(f"An enemy is already called {sheet.name}. Choose another name.")
    character = _parse_character(world, sheet, previous)
    is_veteran = by_gm and character.level > 1
    validate_trait_slots(character)
    validate_body(character, previous, is_veteran)
    try:
        budget_summary = validate_point_budget(character, previous, is_veteran)
    except Refusal as refusal:
        hint = _format_found_weapon_hint(previous, character) if previous and by_gm else ""
        raise Refusal(refusal.message + hint, refusal.form) from None
    if previous:
        character = _merge_revision(previous, character)
    character.impaired_stats = {}
    validate_traits(character, build_traits(character))
    validate_weapons(character)
    if by_gm and not previous:
        character.xp = whole_number(sheet.get("XP") or "0", "XP", 0, MAX_XP)
    if not character.held_weapons:
        for weapon in character.weapons[: get_hand_count(character)]:
            weapon.is_held = True
    world.characters[character.name] = character
    return [budget_summary, *_build_remarks(character, previous)]


def _format_found_weapon_hint(previous: Character, character: Character) -> str:
    """Return a sentence on giving, without cost, the weapon that `character` has and `previous` lacks."""
    previous_names = [weapon.name for weapon in previous.weapons]
    for weapon in character.weapons:
        if weapon.name not in previous_names:
            command = f"/adjust {character.name} +{weapon.name} ({weapon.weapon_class})"
            return f' A found weapon is free: send "{command}" instead.'
    return ""


def remove_character(world: XombieWorld, name: str) -> None:
    """Remove the character `name`, and every reference to that name, from `world`."""
    world.characters.pop(name, None)
    world.rulings.pop(name, None)
    if world.battle:
        world.battle.death_blows.pop(name, None)
        world.battle.style_scores.pop(name, None)
        world.battle.prop_counts.pop(name, None)
    if world.pit_fight and name in world.pit_fight.fighters:
        world.pit_fight = None
    for award in world.pending_awards:
        award.recipients = [recipient for recipient in award.recipients if recipient != name]
    world.pending_awards = [award for award in world.pending_awards if award.recipients]
    world.conditions = [condition for condition in world.conditions if not condition.endswith(f" for {name}")]


def _build_remarks(character: Character, previous: Character | None) -> list[str]:
    remarks = []
    if character.is_variant:
        remarks.append(f"A Variant gets 1 Body free, for {character.max_body} in all.")
    if character.level > (previous.level if previous else 1):
        remarks.append(f"{character.name} starts at level {character.level}, with {character.xp} XP in hand.")
    if len(character.gear) > 2 and not previous:
        remarks.append("That is more than the usual two pieces of gear, so the GM may trim it.")
    return remarks


def _parse_character(world: XombieWorld, sheet: Sheet, previous: Character | None) -> Character:
    is_variant = _is_variant_sheet(world, sheet)
    body = _parse_stat(sheet, "Body")
    muscle = _parse_stat(sheet, "Muscle")
    synapse = _parse_stat(sheet, "Synapse")
    if is_variant:
        body += 1
    trait_texts = [
        trait_text
        for key in _TRAIT_KEYS
        for item_text in _parse_list(sheet, key)
        for trait_text in _split_traits(world, item_text)
    ]
    character = Character(
        name=sheet.name,
        is_variant=is_variant,
        body=body,
        max_body=body,
        muscle=muscle,
        synapse=synapse,
        level=whole_number(sheet.get("Level") or "1", "Level", 1, RULEBOOK.max_level, form="Level: 1"),
        traits=_parse_bought_traits(world, trait_texts, previous),
        gear=[item_text[:MAX_ITEM_NAME_LENGTH] for item_text in _parse_list(sheet, "Gear")],
        description=sheet.others(*SHEET_KEYS),
        injection_count=world.options.injections if is_variant else 0,
    )
    for weapon_text in _list_weapon_texts(sheet):
        if not is_bare_hands(weapon_text):
            add_weapon(character, parse_weapon(weapon_text, character.name, is_bought=True))
    return character


def _list_weapon_texts(sheet: Sheet) -> list[str]:
    """Return one text for each weapon. `a sabre, "Thorn", Heavy Melee` is one weapon."""
    weapon_texts: list[str] = []
    for item_text in _parse_list(sheet, "Weapon"):
        if weapon_texts and _describes_weapon(item_text, weapon_texts[-1]):
            weapon_texts[-1] += f" {item_text}"
        else:
            weapon_texts += _WEAPON_SEPARATOR_PATTERN.split(item_text)
    return weapon_texts


def _describes_weapon(item_text: str, previous_text: str) -> bool:
    """Return whether `item_text` describes the same weapon as `previous_text`.

    It does if it is a note such as `Heavy Melee`, or if the two texts are a proper name and a noun.
    """
    if has_stated_class(previous_text) and has_stated_class(item_text):
        return False
    if is_weapon_note(item_text):
        return True
    previous_class = parse_weapon_class(previous_text)
    if parse_weapon_class(item_text.partition("(")[0]):  # `Thorn, a sabre`
        is_apposition = previous_text[0].isupper() and item_text.startswith(("a ", "an ", "my "))
        return not previous_class and (is_apposition or bool(_WEAPON_NAME_PATTERN.match(previous_text)))
    is_proper_noun = (
        item_text[0].isupper() and not previous_text.istitle() and not has_stated_class(previous_text)
    )
    has_same_class = previous_class == parse_weapon_class(item_text)
    return bool(_WEAPON_NAME_PATTERN.match(item_text)) or (is_proper_noun and has_same_class)


def convert_panel(sheet: Sheet) -> Sheet:
    """Convert the copied panel `sheet` to the form's fields.

    A panel's Body includes a Variant's free point.
    """
    fields = dict(sheet.fields)
    fields["Weapon"] = ", ".join(filter(None, [sheet.get("Weapon"), sheet.get("Carried")]))
    fields["Injections"] = sheet.get("Injections").partition(" (")[0]
    max_body = sheet.get("Body").partition("/")[2]
    if max_body.isdecimal() and fold(sheet.get("Species")) == "variant":
        fields["Body"] = str(int(max_body) - 1)
    return Sheet(fields)


def _parse_bought_traits(
    world: XombieWorld, trait_texts: list[str], previous: Character | None
) -> list[TraitEntry]:
    """Parse `trait_texts`, omitting the traits that `previous` learned in play."""
    learned_names = {entry.name for entry in previous.traits if entry.is_learned} if previous else set()
    entries = (parse_trait_entry(world, trait_text) for trait_text in trait_texts)
    return [entry for entry in entries if entry.name not in learned_names]


def _parse_list(sheet: Sheet, key: str) -> list[str]:
    items = sheet.items(key)
    if len(items) > MAX_ITEM_COUNT:
        raise Refusal(f"A sheet lists at most {MAX_ITEM_COUNT} things under {key}.")
    return items


def _split_traits(world: XombieWorld, item_text: str) -> list[str]:
    """Split `item_text` at each "and" or "&" that precedes a trait name.

    "Gun Shy and Paranoid" is two traits, but "Obsessed with law and order" is one.
    """
    first_part, *tokens = re.split(r"(?i)((?:^| )(?:and|&) )", item_text[:300])
    trait_texts = [first_part]
    for separator, part in zip(tokens[::2], tokens[1::2], strict=True):
        if is_trait_name(world, part.partition("(")[0]):
            trait_texts.append(part)
        else:
            trait_texts[-1] += separator + part
    return [trait_text for trait_text in trait_texts if trait_text]


def _parse_stat(sheet: Sheet, key: str) -> int:
    return whole_number(str(sheet.number(key)), key, 1, MAX_STAT, form=f"{key}: 2")


def _is_variant_sheet(world: XombieWorld, sheet: Sheet) -> bool:
    """Return whether the Species field of `sheet` is Variant.

    Raise `Refusal` if the species is unknown, or if it is Variant and the house rules disallow Variants.
    """
    species_text = sheet.get("Species")
    species = fold(re.split(r"[(\[,/\n]", species_text)[0])
    is_variant = _IS_VARIANT_BY_SPECIES.get(species)
    if is_variant is None:
        raise Refusal(f'Species is Living or Variant, not "{species_text[:40]}".', form="Species: Living")
    if is_variant and not world.options.variants:
        raise Refusal("This game has no Variants.", form="Species: Living")
    return is_variant


def _merge_revision(previous: Character, revision: Character) -> Character:
    """Return the character of the `revision` sheet, with the gains and losses that `previous` had in play."""
    character = previous.model_copy(deep=True)
    character.max_body = revision.max_body + previous.gained_stats.get("max_body", 0)
    character.muscle = revision.muscle + previous.gained_stats.get("muscle", 0)
    character.synapse = revision.synapse + previous.gained_stats.get("synapse", 0)
    damage = previous.max_body - previous.body
    character.body = max(character.max_body - damage, 1) if previous.is_standing else 0
    character.traits = [*revision.traits, *(entry for entry in character.traits if entry.is_learned)]
    character.gear = list(dict.fromkeys([*revision.gear, *previous.gear]))[:MAX_ITEM_COUNT]
    character.earned_points = revision.earned_points
    character.description = revision.description
    character.level = max(revision.level, previous.level)
    if revision.is_variant != previous.is_variant:
        character.is_variant = revision.is_variant
        character.injection_count = revision.injection_count
    _replace_bought_weapons(character, revision)
    return character


def _replace_bought_weapons(character: Character, revision: Character) -> None:
    """Replace the bought weapons of `character` with those of `revision`, preserving state by weapon name."""
    previous_weapons = {weapon.name: weapon for weapon in character.weapons}
    character.weapons = [
        weapon for weapon in character.weapons if not (weapon.is_bought and weapon.owner == character.name)
    ]
    for weapon in revision.weapons:
        if previous_weapon := previous_weapons.get(weapon.name):
            weapon.shots_fired = previous_weapon.shots_fired
            weapon.is_held = previous_weapon.is_held
        add_weapon(character, weapon)
