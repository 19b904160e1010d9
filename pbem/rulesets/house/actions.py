"""The menu of actions that is declared to the prose reader for a character."""

from collections.abc import Iterator
from itertools import islice

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind
from pbem.rules.actions import MAX_TARGET_COUNT
from pbem.rulesets.house.mechanics.advancement import list_advanceable_skills
from pbem.rulesets.house.mechanics.gear import BULLETS, FOOD
from pbem.rulesets.house.mechanics.weapons import FISTS, GUNS_SKILL, list_carried_weapons
from pbem.rulesets.house.models import Character, HouseWorld
from pbem.rulesets.house.rulebook import MONSTER_KINDS, RULEBOOK, STATS

_MAIN_ORDER_NAMES = ("attack", "flee", "check")


def declare_actions(world: HouseWorld, post: Post) -> ActionMenu:
    character = world.characters[post.character]
    is_fight = world.is_fight_active and not character.has_escaped
    monsters = [
        _build_target(world, character, name)
        for name in islice(world.iterate_living_monsters(), MAX_TARGET_COUNT)
    ]
    allies = [name for name in world.people if name != character.name and name not in world.monsters]
    options: list[ActionOption] = []
    if not any(map(post.order, _MAIN_ORDER_NAMES)):
        if is_fight:
            options += _list_fight_options(character, monsters)
        options += _iterate_check_options(character, is_fight)
    options += [
        option for option in _iterate_extra_options(character, allies) if not post.order(option.command_name)
    ]
    return ActionMenu(options if character.is_conscious else (), monsters, allies, is_fight)


def _build_target(world: HouseWorld, character: Character, name: str) -> Target:
    kind_name = world.monsters[name].kind_name
    kind_aliases = [kind_name, *MONSTER_KINDS[kind_name].aliases] if kind_name in MONSTER_KINDS else []
    aliases = [alias for alias in kind_aliases if "Monster" not in alias]
    if name == character.last_target_name:
        aliases.append("same")
    return Target(name, (*aliases, *RULEBOOK.monster_descriptions.get(kind_name, ())))


def _list_fight_options(character: Character, monsters: list[Target]) -> list[ActionOption]:
    tools = [
        Tool(weapon.name, ToolKind.GUN)
        if weapon.firearm
        else Tool(weapon.name, is_reserve=weapon.is_improvised)
        for weapon in list_carried_weapons(character)
    ]
    attack = ActionOption(
        "/attack {target} with {tool}",
        ("attack",),
        label="Attack {target}",
        targets=monsters,
        tools=[*tools, Tool(FISTS, ToolKind.UNARMED, is_reserve=True)],
        improvised_tool="improvised {}",
    )
    return [attack, ActionOption("/flee", ("flee",), label="Flee")]


def _iterate_check_options(character: Character, is_fight: bool) -> Iterator[ActionOption]:
    """Yield a `/check` option for each skill of `character` except Guns.

    If `is_fight`, also yield the other rulebook skills, as options that need confirmation.
    """
    for name in character.skills:
        if name != GUNS_SKILL:
            # Athletics also matches climbing and jumping, whose own skills take precedence.
            is_fallback = name == "Athletics"
            yield ActionOption(
                f"/check {name}", names=(name,), needs_attempt=not is_fight, is_fallback=is_fallback
            )
    for names in RULEBOOK.skills.values() if is_fight else ():
        for name in names:
            if name not in character.skills and name != GUNS_SKILL:
                yield ActionOption(f"/check {name}", names=(name,), needs_confirmation=True)


def _iterate_extra_options(character: Character, allies: list[str]) -> Iterator[ActionOption]:
    recipients = [Target(name) for name in allies]
    if (food_count := character.count_items(FOOD)) and character.hp < character.max_hp:
        yield ActionOption("/eat {amount}", ("eat",), units=(FOOD,), max_amount=food_count, is_extra=True)
    for item in character.gear if recipients else ():
        is_stack = item.name in (BULLETS, FOOD)
        yield ActionOption(
            "/give {target} {amount} {tool}" if is_stack else "/give {target} {tool}",
            ("give",),
            targets=recipients,
            tools=[Tool(item.name, aliases=tuple(RULEBOOK.supply_aliases.get(item.name, ())))],
            units=(item.name, *RULEBOOK.supply_aliases.get(item.name, ())) if is_stack else (),
            max_amount=item.count,
            is_extra=True,
        )
    if skill_names := list_advanceable_skills(character):
        yield ActionOption(
            "/advance {target}", ("spend",), targets=list(map(Target, skill_names)), is_extra=True
        )
    if character.stat_points:
        yield ActionOption("/raise {target}", ("spend",), targets=list(map(Target, STATS)), is_extra=True)
