"""The menu of actions that is declared to the prose reader for a survivor."""

from collections.abc import Iterator

from pbem.rules import ActionMenu, ActionOption, Post, Target, Tool, ToolKind, fold
from pbem.rules.actions import MAX_TARGET_COUNT
from pbem.rules.toolkit.reader.reading import read_prose
from pbem.rulesets.zombiepocalypse.mechanics.auto_control import find_safest_hex
from pbem.rulesets.zombiepocalypse.mechanics.transfers import list_adjacent_loot_sources
from pbem.rulesets.zombiepocalypse.models import Item, Survivor, Zombie, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.hexes import sort_by_distance


def declare_actions(world: ZombiepocalypseWorld, post: Post) -> ActionMenu:
    survivor = world.survivors[post.character]
    zombies = _list_likely_targets(world, survivor)
    enemies = [_build_target(survivor, zombie) for zombie in zombies]
    allies = [name for name in world.survivors if name != survivor.name]
    options: list[ActionOption] = []
    if post.orders or survivor.is_dead:
        pass
    elif survivor.is_burning:
        options.append(ActionOption("/extinguish", ("extinguish",)))
    else:
        if zombies:
            options += _iterate_fight_options(world, survivor, zombies, enemies)
        options += _iterate_common_options(world, survivor, is_fight=bool(zombies))
    return ActionMenu(options, enemies, allies, is_fight=bool(zombies), has_distances=True)


def find_narrated_weapon(world: ZombiepocalypseWorld, post: Post) -> Item | None:
    """Return the weapon with ammunition that the prose of `post` uses while no zombie is in sight, if any."""
    survivor = world.survivors[post.character]
    weapons = {item.name: item for item in survivor.weapons if item.attack_spec.shots_per_clip}
    if not (post.text and weapons) or survivor.is_dead or world.list_visible_zombies():
        return None
    targets = [Target("crowd", ("zombie",), is_crowd=True)]
    tools = list(map(_build_tool, survivor.weapons))
    attack = ActionOption("/attack {tool}", ("attack",), targets=targets, tools=tools)
    allies = [name for name in world.survivors if name != survivor.name]
    orders = read_prose(post.text, survivor.name, ActionMenu([attack], targets, allies)).orders
    return weapons.get(orders[0].args) if orders else None


def _list_likely_targets(world: ZombiepocalypseWorld, survivor: Survivor) -> list[Zombie]:
    """Return the visible zombies by distance from `survivor`, whose last target is first among equals."""
    zombies = sort_by_distance(survivor.hex, world.list_visible_zombies())[:MAX_TARGET_COUNT]
    return sorted(
        zombies, key=lambda zombie: (survivor.get_distance(zombie), zombie.name != survivor.last_target_name)
    )


def _build_target(survivor: Survivor, zombie: Zombie) -> Target:
    aliases = ["zombie"]
    if zombie.injury_count:
        aliases.append("wounded")
    if zombie.name == survivor.last_target_name:
        aliases.append("same")
    return Target(zombie.name, tuple(aliases))


def _build_tool(item: Item) -> Tool:
    spec = item.weapon_spec
    aliases = (item.kind,) if item.kind else ()
    if spec is None or spec.is_melee:
        return Tool(item.name, aliases=aliases, is_reserve=spec is None)
    kind = ToolKind.THROWN if spec.is_thrown else ToolKind.GUN
    return Tool(item.name, kind, aliases, is_reserve=spec.is_thrown or spec.has_splash)


def _iterate_fight_options(
    world: ZombiepocalypseWorld, survivor: Survivor, zombies: list[Zombie], enemies: list[Target]
) -> Iterator[ActionOption]:
    tools = [*map(_build_tool, survivor.items), Tool("fists", ToolKind.UNARMED, is_reserve=True)]
    yield ActionOption("/attack {target} with {tool}", ("attack",), targets=enemies, tools=tools)
    safest_hex = find_safest_hex(world.copy_visible_state(), survivor, zombies)
    if safest_hex != survivor.hex:
        yield ActionOption(f"/move {safest_hex}", ("flee",), label=f"Fall back to {safest_hex}")
    allies = [Target(other.name) for other in world.living_survivors if other is not survivor]
    yield ActionOption("/move toward {target}", ("approach",), targets=[*enemies, *allies])


def _iterate_common_options(
    world: ZombiepocalypseWorld, survivor: Survivor, is_fight: bool
) -> Iterator[ActionOption]:
    others = [other for other in world.living_survivors if other is not survivor]
    yield ActionOption("/move {target}", ("move",))
    if reloadable_weapons := [
        item
        for item in survivor.weapons
        if item.attack_spec.shots_per_clip and not item.attack_spec.is_thrown
    ]:
        yield ActionOption("/reload {tool}", ("reload",), tools=list(map(_build_tool, reloadable_weapons)))
    if survivor.has_item_kind("medkit") and (
        patients := [Target(other.name) for other in others if other.injury_count]
    ):
        yield ActionOption("/heal {target}", ("heal",), targets=patients)
    loot_sources = list_adjacent_loot_sources(world.copy_visible_state(), survivor)
    loot_items = [item for source in loot_sources for item in source.list_possessions()]
    if loot := list(dict.fromkeys(Target(item.name, (item.kind,)) for item in loot_items)):
        yield ActionOption("/take {target}", ("take",), targets=loot)
    if others and survivor.items:
        recipients = [Target(other.name) for other in others]
        yield ActionOption(
            "/give {target} {tool}",
            ("give",),
            targets=recipients,
            tools=list(map(_build_tool, survivor.items)),
        )
    if survivor.skill and not _is_skill_called(world, survivor):
        yield ActionOption(
            f"/check {survivor.skill}", names=(survivor.skill,), needs_attempt=not is_fight, is_fallback=True
        )
    if survivor.has_heavy_weapon:
        yield ActionOption("/deploy", ("deploy",))
    if survivor.has_item_kind("chainsaw") and survivor.has_item_kind("gas can"):
        yield ActionOption("/refuel", ("refuel",))


def _is_skill_called(world: ZombiepocalypseWorld, survivor: Survivor) -> bool:
    """Return whether the GM has openly called for the skill of `survivor`, which is then rolled anyway."""
    return any(
        check.name == survivor.name and not check.is_secret and fold(check.subject) == fold(survivor.skill)
        for check in world.called_checks
    )
