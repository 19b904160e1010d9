"""Commands that add, move and remove creatures."""

import re
from itertools import islice

from pbem.rules import Call, Refusal, Who, command, fold, match_name
from pbem.rules.names import format_list
from pbem.rules.toolkit.enemies import (
    EnemyGroup,
    allocate_enemy_names,
    parse_enemy_group,
    require_enemy_capacity,
)
from pbem.rules.wording import numbered_names
from pbem.rulesets.zombiepocalypse.commands.arguments import normalize_args, parse_placements
from pbem.rulesets.zombiepocalypse.models import Creature, Hex, Survivor, Zombie, ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.models.board import HEX_CAPACITY

MAX_ZOMBIE_COUNT = 2500

_TRAILING_COUNT_PATTERN = re.compile(r"((?:at|in|on) [a-z]\d+) (x\d+)$", re.I)  # `Rat at C4 x3`


@command("/place Ann C2", Who.GM, common=True)
def handle_place(call: Call[ZombiepocalypseWorld]) -> None:
    """Put survivors or zombies on a hex."""
    world = call.world
    for queries, position in parse_placements(world.board, call.args):
        for query in queries or [""]:
            name = match_name(query, [*world.survivors, *world.zombies], "survivor or zombie")
            place_creature(world, world.get_creature(name), position)
            call.reply(f"{name} is at {position}.")


@command("/zombie Z1 at C10", Who.GM, common=True)
def handle_zombie(call: Call[ZombiepocalypseWorld]) -> None:
    """Add a zombie by name, or a number of them around a hex: /zombie 12 at C10."""
    args = _TRAILING_COUNT_PATTERN.sub(r"\2 \1", normalize_args(call.args))
    for names, position in parse_placements(call.world.board, args):
        zombies = _add_zombies(call, names or ["1"], position)
        call.reply(f"Added {format_list(f'{zombie.name} at {zombie.hex}' for zombie in zombies)}.")


@command("/clear [HEX]", Who.GM, common=True)
def handle_clear(call: Call[ZombiepocalypseWorld]) -> None:
    """Remove the zombies and loot from a hex, or from the whole map."""
    world = call.world
    if fold(call.args) in ("", "all"):
        world.zombies = {}
        world.loot_piles = []
        call.reply("The map is clear of zombies and loot.")
        return
    position = world.board.parse_hex(call.args)
    world.zombies = {name: zombie for name, zombie in world.zombies.items() if zombie.hex != position}
    world.loot_piles = [pile for pile in world.loot_piles if pile.hex != position]
    call.reply(f"{position} is clear of zombies and loot.")


def place_creature(world: ZombiepocalypseWorld, creature: Creature, position: Hex) -> None:
    """Move `creature` to `position`. Raise `Refusal` if that exceeds `HEX_CAPACITY`."""
    if creature.hex == position:
        return
    _require_hex_capacity(world, position, 0 if creature.is_dead else 1)
    creature.hex = position
    if isinstance(creature, Survivor):
        creature.is_deployed = False


def _add_zombies(call: Call[ZombiepocalypseWorld], group_texts: list[str], position: Hex) -> list[Zombie]:
    """Add and return the zombies that `group_texts` specify.

    A single zombie must fit in the hex `position`. A counted group overflows into the nearest hexes.
    """
    world = call.world
    groups = [_parse_zombie_group(text) for text in group_texts]
    if single_count := sum((group.count or 1) == 1 for group in groups):
        _require_hex_capacity(world, position, single_count)
    free_positions = world.board.allocate_positions(position, world.compute_occupancy())
    zombies = []
    for group in groups:
        for name in _allocate_names(call, group):
            world.zombies[name] = Zombie(name=name, hex=next(free_positions))
            zombies.append(world.zombies[name])
    return zombies


def _parse_zombie_group(text: str) -> EnemyGroup:
    """Parse `Z1`, `Rat x3` or `12 zombies`. A count of plain zombies has an empty name."""
    if re.fullmatch(r"z\d+", text):
        return EnemyGroup(text.upper())
    group = parse_enemy_group(f"x{text}" if text.isdecimal() else text, is_countable=_is_plain_zombie)
    if group.count and _is_plain_zombie(group.name):
        return EnemyGroup("", group.count)
    return group


def _is_plain_zombie(name: str) -> bool:
    return fold(name) in ("", "zombie", "zombies")


def _allocate_names(call: Call[ZombiepocalypseWorld], group: EnemyGroup) -> list[str]:
    """Return a new name for each zombie of `group`. Dead zombies are removed if the map is at capacity."""
    world = call.world
    if len(world.zombies) + (group.count or 1) > MAX_ZOMBIE_COUNT:
        world.remove_dead_zombies()
    require_enemy_capacity(group, len(world.zombies), MAX_ZOMBIE_COUNT)
    if group.count and not group.name:
        used_names = set(map(fold, [*world.survivors, *world.zombies]))
        return list(islice(numbered_names("Z", used_names, gap=""), group.count))
    if not world.active_zombies:  # the previous fight is over, so its names can be reused
        world.remove_dead_zombies()
    return allocate_enemy_names(call, group, world.zombies, world.survivors)


def _require_hex_capacity(world: ZombiepocalypseWorld, position: Hex, added_count: int) -> None:
    creatures = (*world.living_survivors, *world.active_zombies)
    occupant_names = [creature.name for creature in creatures if creature.hex == position]
    if len(occupant_names) + added_count > HEX_CAPACITY:
        occupants_text = f", and {position} has {format_list(occupant_names)}" if occupant_names else ""
        raise Refusal(f"That would overfill {position}: a hex is full with three{occupants_text}.")
