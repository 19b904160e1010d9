"""The menu of actions that is declared to the prose reader for a character."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind
from pbem.rules.actions import MAX_TARGET_COUNT
from pbem.rulesets.xrrpg.mechanics.checks import can_be_stabilized
from pbem.rulesets.xrrpg.mechanics.resting import list_available_rests
from pbem.rulesets.xrrpg.mechanics.weapons import DamageProfile, select_damage_profiles
from pbem.rulesets.xrrpg.models import Character, XeonWorld
from pbem.rulesets.xrrpg.prose_options import find_stat_roll, list_skill_names, requests_powerful_attack
from pbem.rulesets.xrrpg.rulebook import RULEBOOK, STATS

_EXTRA_ORDER_NAMES = ("defend", "push", "move")  # these orders do not stop the prose from being read
_UNARMED_TOOL = Tool("fists", ToolKind.UNARMED, argument="unarmed", is_reserve=True)


def declare_actions(world: XeonWorld, post: Post) -> ActionMenu:
    character = world.characters[post.character]
    enemies = [
        Target(enemy.name, ("wounded",) if enemy.hp < enemy.max_hp else ())
        for enemy in world.active_enemies[:MAX_TARGET_COUNT]
    ]
    allies = [name for name in world.characters if name != character.name]
    options: list[ActionOption] = []
    if world.can_act(character) and all(order.name in _EXTRA_ORDER_NAMES for order in post.orders):
        if world.is_in_fight:
            options += _iterate_fight_options(character, enemies, post.text)
        options += _iterate_common_options(world, character, post.text)
    options = [option for option in options if not post.order(option.command_name)]
    return ActionMenu(options, enemies, allies, world.is_in_fight)


def _iterate_fight_options(character: Character, enemies: list[Target], text: str) -> Iterator[ActionOption]:
    max_stamina = max(min(character.stamina, character.level_band.overcharge_limit), 1)
    tools = list(_iterate_tools(character))
    profiles = select_damage_profiles(character, character.equipped_weapon)
    area_argument = "aoe"
    powerful_profiles = select_damage_profiles(character, None, is_powerful=True)
    if powerful_profiles and requests_powerful_attack(text):
        tools = [replace(tool, argument=f"{tool.argument} powerful") for tool in tools]
        profiles = powerful_profiles
        area_argument = "aoe powerful"
    yield ActionOption(
        "/attack {target} {tool} stamina {amount}",
        ("attack",),
        label="Attack {target}",
        targets=enemies,
        tools=[*tools, _UNARMED_TOOL],
        improvised_tool="melee" if "melee" in profiles or not profiles else "unarmed",
        units=("stamina", "stam"),
        max_amount=max_stamina,
    )
    if "aoe" in profiles:
        yield ActionOption(
            f"/attack all {area_argument} stamina {{amount}}",
            ("area",),
            units=("stamina", "stam"),
            max_amount=max_stamina,
        )
    yield ActionOption("/flee", ("flee",), label="Flee", needs_confirmation=True)
    # Running can mean `/flee` or `/move away`.
    yield ActionOption("/move away", ("flee",), needs_confirmation=True)
    yield ActionOption("/grapple {target}", ("grapple",), targets=enemies)
    if character.grappled_by:
        yield ActionOption("/escape", ("escape",))
    yield ActionOption("/defend {target}", ("defend",), targets=list(map(Target, STATS)), is_extra=True)


def _iterate_tools(character: Character) -> Iterator[Tool]:
    """Yield the weapons on the sheet, and then each attack form of the class."""
    has_weapon = bool(character.gear.weapons)
    for weapon in character.gear.weapons:
        is_equipped = weapon == character.equipped_weapon
        attack_forms = select_damage_profiles(character, weapon)
        attack_form = weapon.attack_form if weapon.attack_form in attack_forms else ""
        argument = attack_form if is_equipped else f"{weapon.name} {attack_form}"
        yield Tool(
            weapon.name,
            ToolKind.GUN if weapon.attack_form != "melee" else None,
            argument=argument,
            is_reserve=not is_equipped,
        )
    profiles = select_damage_profiles(character, character.equipped_weapon)
    for index, attack_form in enumerate(profiles):
        for kind in _list_tool_kinds(attack_form, profiles):
            yield Tool(
                attack_form, kind, argument=attack_form, is_reserve=has_weapon or index > 0, is_generic=True
            )


def _list_tool_kinds(attack_form: str, profiles: dict[str, DamageProfile]) -> list[ToolKind]:
    """Return the kinds of weapon that describe `attack_form`. A physical area attack is an explosive."""
    if attack_form == "melee":
        return [ToolKind.BLADE, ToolKind.BLUNT]
    if attack_form == "ranged":
        return [ToolKind.MAGIC]
    if profiles[attack_form].damage_type == "physical":
        return [ToolKind.THROWN]
    return [] if "ranged" in profiles else [ToolKind.MAGIC]


def _iterate_common_options(world: XeonWorld, character: Character, text: str) -> Iterator[ActionOption]:
    allies = [ally for ally in world.living_characters if ally is not character]
    if patients := [Target(ally.name) for ally in allies if can_be_stabilized(ally)]:
        yield ActionOption("/stabilize {target}", ("heal",), targets=patients)
    if sleepers := [Target(ally.name) for ally in allies if ally.has_effect("asleep")]:
        yield ActionOption("/shake {target}", ("wake",), targets=sleepers)
    roll = find_stat_roll(character, text)
    if roll:
        yield ActionOption(f"/check {roll.stat} {roll.skill}", names=(roll.stat,), is_fallback=True)
    for skill in character.skills:
        if roll and skill == roll.skill:
            continue
        stat = next(
            (
                stat
                for stat, stems in RULEBOOK.skill_stems.items()
                if any(stem in skill.lower() for stem in stems)
            ),
            "",
        )
        yield ActionOption(
            f"/check {stat.lower()} {skill}",
            names=list_skill_names(skill, text),
            needs_attempt=not world.is_in_fight,
            is_fallback=True,
        )
    for rest_type in () if world.is_in_fight else list_available_rests(world, character):
        yield ActionOption(
            f"/rest {rest_type}", ("rest",), names=(f"{rest_type} rest",), needs_confirmation=True
        )
