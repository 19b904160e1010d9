"""Parsing `/attack` and `/grapple`. Every argument is optional and has a default."""

from dataclasses import replace

from pbem.rules import Refusal
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.weapons import find_matching_weapons
from pbem.rulesets.xrrpg.mechanics.attacks import AttackAction, GrappleAction, ReleaseAction
from pbem.rulesets.xrrpg.mechanics.weapons import (
    UNARMED_PROFILE,
    DamageProfile,
    list_attack_stats,
    select_damage_profiles,
)
from pbem.rulesets.xrrpg.models import Character, Weapon, XeonWorld
from pbem.rulesets.xrrpg.orders.arguments import (
    ATTACK_FORM_KEYWORDS,
    DAMAGE_TYPE_KEYWORDS,
    NUMBER_THEN_STAMINA,
    STAMINA_THEN_NUMBER,
    STAT_KEYWORDS,
    ArgumentParser,
)
from pbem.rulesets.xrrpg.rulebook import POWERFUL_ATTACKS_PER_DAY, RULEBOOK

_DISTANCE_TEMPLATE = r"(?:range |distance )?# ?(?:ft|feet)|(?:range|distance) #(?! stam)"
_UNLABELLED_NUMBER_TEMPLATE = r"(?:(?<=, )|^)#(?= *(?:[,.]|$))"
_ALL_ENEMIES_PATTERN = (
    r"(?:them )?(?:all|(?<!with )both)(?: of)?(?: them| (?:the )?enemies)?|every(?:one|body)"
)
# A weapon that is not on the sheet, as in `with my axe`. It has no mechanical effect.
_NARRATIVE_WEAPON_PATTERN = r"(?:with|using) (?:my|his|her|their|an?) (?=\w)[^\W\d]+"


def parse_attack(world: XeonWorld, character: Character, parser: ArgumentParser) -> AttackAction:
    stamina = parser.take_number(STAMINA_THEN_NUMBER)
    distance_feet = parser.take_number(_DISTANCE_TEMPLATE)
    enemy_names = parser.take_full_names(world.enemies)
    if stamina is None:  # after the names, because `Raider 2 stamina` can refer to the enemy `Raider 2`
        stamina = parser.take_number(NUMBER_THEN_STAMINA)
    weapon = _parse_weapon(character, parser)
    is_powerful = bool(parser.take("powerful"))
    has_multiple_targets = bool(parser.take(_ALL_ENEMIES_PATTERN)) or len(enemy_names) > 1
    attack_form, profile = _parse_attack_form(character, parser, weapon, is_powerful, has_multiple_targets)
    stat = _parse_attack_stat(character, parser, attack_form)
    if damage_type := parser.take_keyword(DAMAGE_TYPE_KEYWORDS):
        profile = replace(profile, damage_type=damage_type)
    stamina = _parse_implied_stamina(character, parser, stamina)
    if attack_form != "aoe" and (has_multiple_targets or _abbreviates_several_enemies(world, parser)):
        raise Refusal(
            f"A {attack_form} attack has one target. Use aoe, or join two attacks with the word then."
        )
    attack = AttackAction(
        stat=stat,
        target_names=_parse_targets(world, parser, enemy_names, is_area_attack=attack_form == "aoe"),
        attack_form=attack_form,
        profile=profile,
        stamina=1 if stamina is None else stamina,
        allows_supercharge=stamina is not None,
        is_powerful=is_powerful,
        distance_feet=distance_feet,
        weapon_to_equip=weapon if weapon != character.equipped_weapon else None,
    )
    _validate_overcharge_limit(character, attack)
    return attack


def parse_grapple(
    world: XeonWorld, character: Character, parser: ArgumentParser
) -> GrappleAction | ReleaseAction:
    stamina = parser.take_number(STAMINA_THEN_NUMBER)
    enemy_names = parser.take_full_names(world.enemies)
    if parser.take("release|let go|off"):
        return ReleaseAction()
    if stamina not in (None, 1) or parser.take_stamina() not in (None, 1):
        raise Refusal("A grapple does no damage, and takes just 1 stamina.")
    is_drag = bool(parser.take("move|drag"))
    parser.take("melee")
    stat = _parse_attack_stat(character, parser, "melee")
    if len(enemy_names) > 1:
        raise Refusal(f"Grapple one enemy: {format_list(enemy_names, 'or')}.")
    return GrappleAction(
        stat=stat,
        target_names=_parse_targets(world, parser, enemy_names, is_area_attack=False),
        stamina=1,
        is_drag=is_drag,
        allows_supercharge=stamina is not None,
    )


def format_suggested_attack(world: XeonWorld, character: Character) -> str:
    """Return `/attack` arguments that target the first active enemy.

    The stamina is the highest amount that `character` can spend without supercharging.
    """
    attack_form = next(iter(select_damage_profiles(character, character.equipped_weapon)), "unarmed")
    affordable_stamina = character.stamina - 1 if character.has_effect("sapped") else character.stamina
    stamina = max(1, min(affordable_stamina, character.level_band.overcharge_limit))
    stat = character.select_best_stat(*character.class_stats)
    return f"{world.active_enemies[0].name} {attack_form} {stat.lower()} stamina {stamina}"


def _parse_weapon(character: Character, parser: ArgumentParser) -> Weapon | None:
    """Return the weapon that is specified by its name or gun type, or by default the equipped weapon."""
    weapons_by_name = {weapon.name: weapon for weapon in character.gear.weapons}
    if weapon_names := parser.take_full_names(weapons_by_name):
        return weapons_by_name[weapon_names[0]]
    gun_types = parser.take_full_names(RULEBOOK.guns)
    if not gun_types:
        return character.equipped_weapon
    if weapon_names := find_matching_weapons(gun_types[0], weapons_by_name):
        return weapons_by_name[weapon_names[0]]
    weapons_text = format_list(weapons_by_name) or "none"
    raise Refusal(f"{character.name} has no {gun_types[0]}. Weapons on the sheet: {weapons_text}.")


def _parse_attack_form(
    character: Character,
    parser: ArgumentParser,
    weapon: Weapon | None,
    is_powerful: bool,
    has_multiple_targets: bool,
) -> tuple[str, DamageProfile]:
    """Return the attack form and its damage profile. Raise `Refusal` if `character` cannot use the form."""
    profiles = select_damage_profiles(character, weapon, is_powerful)
    attack_form = parser.take_keyword(ATTACK_FORM_KEYWORDS)
    if is_powerful and not profiles:
        raise Refusal("Only a Swordmaster has powerful attacks. Leave that word out.")
    if is_powerful and character.powerful_attack_count >= POWERFUL_ATTACKS_PER_DAY:
        raise Refusal(
            f"All {POWERFUL_ATTACKS_PER_DAY} powerful attacks are used until a Deep Rest. Leave that out."
        )
    if parser.take("unarmed|punch|fists?") or (not profiles and attack_form in ("", "melee")):
        return "unarmed", UNARMED_PROFILE
    if not attack_form:
        if weapon and weapon != character.equipped_weapon and weapon.attack_form in profiles:
            attack_form = weapon.attack_form
        elif has_multiple_targets and "aoe" in profiles:
            attack_form = "aoe"
        else:
            attack_form = next(iter(profiles))
    if attack_form not in profiles:
        choices = format_list([*profiles, "unarmed"], "or")
        raise Refusal(f"{character.name} has no {attack_form} attack. Choose {choices}.")
    return attack_form, profiles[attack_form]


def _parse_attack_stat(character: Character, parser: ArgumentParser, attack_form: str) -> str:
    stat = parser.take_keyword(STAT_KEYWORDS)
    if not stat:
        return character.select_best_stat(*character.class_stats)
    allowed_stats = list_attack_stats(character, attack_form)
    if stat not in allowed_stats:
        reason = "Only a Wit class attacks with Wit." if stat == "Wit" else f"{stat} is for melee attacks."
        raise Refusal(f"{reason} Choose {format_list(allowed_stats, 'or')}.")
    return stat


def _parse_implied_stamina(
    character: Character, parser: ArgumentParser, labelled_stamina: int | None
) -> int | None:
    """Return `labelled_stamina` if set, else the Overcharge Limit for `supercharge`, else a bare number.

    Also remove from `parser` the phrases that have no effect, which would otherwise be parsed as targets.
    """
    has_supercharge_keyword = bool(parser.take("super-?charged?|supercharging"))
    parser.take("over-?charged?|overcharging")
    parser.take(_NARRATIVE_WEAPON_PATTERN)
    if labelled_stamina is not None:
        return labelled_stamina
    if has_supercharge_keyword:
        return character.level_band.overcharge_limit
    return parser.take_number(_UNLABELLED_NUMBER_TEMPLATE)


def _abbreviates_several_enemies(world: XeonWorld, parser: ArgumentParser) -> bool:
    """Return whether the remaining phrases of `parser` identify different enemies: `cook and diver`."""
    matches = (find_matching_names(phrase, world.enemies) for phrase in parser.phrases())
    return len({names[0] for names in matches if len(names) == 1}) > 1


def _parse_targets(
    world: XeonWorld, parser: ArgumentParser, full_names: list[str], is_area_attack: bool
) -> list[str]:
    """Return the active enemies among `full_names` and the remaining text, or by default all of them.

    Unless `is_area_attack`, return only the first. Raise `Refusal` if there is no valid target.
    """
    active_names = [enemy.name for enemy in world.active_enemies]
    if not active_names:
        raise Refusal("There is no enemy to fight. Write what you do, and the GM will take it from there.")
    if full_names and not is_area_attack:
        parser.finish("After the enemy, give melee, ranged or aoe, a stat, and the stamina.")
    requested_names = full_names + parser.take_abbreviated_names(world.enemies, "enemy")
    target_names = [name for name in dict.fromkeys(requested_names or active_names) if name in active_names]
    if not target_names:
        raise Refusal(f"{requested_names[0]} has fallen. Choose from {format_list(active_names, 'or')}.")
    return target_names if is_area_attack else target_names[:1]


def _validate_overcharge_limit(character: Character, attack: AttackAction) -> None:
    limit = character.level_band.overcharge_limit
    if 1 <= attack.stamina <= limit:
        return
    suggested_stamina = max(1, min(limit, character.stamina))
    raise Refusal(
        f"One attack takes from 1 stamina up to your Overcharge Limit of {limit}, not {attack.stamina}. "
        f"You have {character.stamina} stamina.",
        f"/attack {attack.target_names[0]} {attack.attack_form} {attack.stat.lower()} "
        f"stamina {suggested_stamina}",
    )
