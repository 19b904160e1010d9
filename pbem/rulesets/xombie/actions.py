"""The menu of actions that is declared to the prose reader for a character."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind
from pbem.rules.actions import MAX_TARGET_COUNT
from pbem.rulesets.xombie.mechanics.levels import find_affordable_purchases
from pbem.rulesets.xombie.mechanics.traits import can_act, has_trait_command
from pbem.rulesets.xombie.mechanics.traits.defects import Monologue
from pbem.rulesets.xombie.mechanics.traits.medicine import find_patchable_characters
from pbem.rulesets.xombie.mechanics.weapons import sort_held_first
from pbem.rulesets.xombie.models import Character, Enemy, Weapon, XombieWorld
from pbem.rulesets.xombie.orders import find_pvp_opponent

_UNARMED_TOOL = Tool("fists", ToolKind.UNARMED, is_reserve=True)


def declare_actions(world: XombieWorld, post: Post) -> ActionMenu | None:
    """Return the action menu for `post`, or None if the prose does not need to be read.

    The result is None for a duel, a pit fight, a Death Blow or a Monologue speech.
    """
    character = world.characters[post.character]
    is_monologue = (
        world.active_battle
        and character.has_trait(Monologue.name)
        and not character.fight_counters.get(Monologue.name)
    )
    if (
        is_monologue
        or world.pit_fight
        or world.has_death_blow(character.name)
        or find_pvp_opponent(world, post)
    ):
        return None
    options: list[ActionOption] = []
    if can_act(character):
        if world.active_battle:
            options += _iterate_fight_options(world, character)
        options += _iterate_common_options(world, character)
    options = [option for option in options if not post.order(option.command_name)]
    is_fight = world.active_battle is not None
    enemies = _list_enemies(world.standing_enemies)
    return ActionMenu(options, enemies, _list_allies(world, character), is_fight, is_freestyle=is_fight)


def build_blow_menu(world: XombieWorld, character: Character) -> ActionMenu:
    """Return the hashable `ActionMenu` that is used to split a post of `character` into actions."""
    enemies = _list_enemies(list(world.enemies.values()))
    return ActionMenu((_build_attack_option(character, enemies),), enemies, _list_allies(world, character))


def build_healing_menu(world: XombieWorld, character: Character) -> ActionMenu:
    """Return a menu with only `/patch`, to detect healing in a post whether or not it is legal."""
    option = ActionOption("/patch {target}", ("heal",), targets=list(map(Target, world.characters)))
    return ActionMenu([option], _list_enemies(world.standing_enemies), _list_allies(world, character))


def build_spend_option(purchase_names: Iterable[str]) -> ActionOption:
    return ActionOption(
        "/spend {target}", ("spend",), targets=list(map(Target, purchase_names)), is_extra=True
    )


def _build_attack_option(character: Character, enemies: tuple[Target, ...]) -> ActionOption:
    tools = (*map(_build_tool, sort_held_first(character.weapons)), _UNARMED_TOOL)
    return ActionOption(
        "/target {target}", ("attack",), "Attack {target}", targets=enemies, tools=tools, improvised_tool="{}"
    )


def _build_tool(weapon: Weapon) -> Tool:
    return Tool(weapon.name, ToolKind.GUN if weapon.is_ranged else None, is_reserve=not weapon.is_held)


def _list_allies(world: XombieWorld, character: Character) -> tuple[str, ...]:
    return tuple(name for name in world.characters if name != character.name)


def _list_enemies(enemies: list[Enemy]) -> tuple[Target, ...]:
    return tuple(
        Target(
            enemy.name,
            () if enemy.is_living or enemy.is_named else ("zombie", "horde"),
            is_crowd=not enemy.is_named,
        )
        for enemy in enemies[:MAX_TARGET_COUNT]
    )


def _iterate_fight_options(world: XombieWorld, character: Character) -> Iterator[ActionOption]:
    if world.standing_enemies:
        option = _build_attack_option(character, _list_enemies(world.standing_enemies))
        yield replace(option, intents=("attack", "grapple"))
    if allies := [Target(name) for name in world.characters if name != character.name]:
        items = [*map(_build_tool, character.weapons), *map(Tool, character.gear)]
        yield ActionOption("/assist toss {target}", ("give",), targets=allies, tools=items, is_extra=True)
        yield ActionOption("/assist shield {target}", ("shield",), targets=allies, is_extra=True)
    yield ActionOption("/assist use", ("operate",), is_extra=True)
    if has_trait_command(character, "overkill"):
        yield ActionOption("/overkill", names=("Overkill",), is_extra=True)
    if has_trait_command(character, "patch") and (patients := find_patchable_characters(world)):
        yield ActionOption("/patch {target}", ("heal",), targets=list(map(Target, patients)))


def _iterate_common_options(world: XombieWorld, character: Character) -> Iterator[ActionOption]:
    variants = sorted(
        (other for other in world.characters.values() if other.is_variant),
        key=lambda other: other is not character,
    )
    if variants:
        yield ActionOption(
            "/inject {target}",
            ("inject",),
            targets=[Target(variant.name) for variant in variants],
            is_extra=True,
        )
    if has_trait_command(character, "indulge"):
        vices = [entry.detail for entry in character.traits if entry.name == "Addiction" and entry.detail]
        yield ActionOption(
            "/indulge",
            ("consume", "eat"),
            targets=[Target(vice, ("vice", "fix")) for vice in vices or ["vice"]],
            is_extra=True,
        )
    if has_trait_command(character, "feed"):
        yield ActionOption("/feed {amount}", ("feed",), units=("pound", "lb"), is_extra=True)
    if purchases := find_affordable_purchases(world, character):
        yield build_spend_option(purchases)
