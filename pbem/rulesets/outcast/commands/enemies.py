"""`/enemy`."""

import re

from pbem.rules import Call, Who, command, whole_number
from pbem.rules.toolkit.enemies import (
    allocate_enemy_names,
    extract_enemy_count,
    format_enemy_names,
    parse_enemy_group,
    require_enemy_capacity,
)
from pbem.rulesets.outcast.mechanics.enemies import format_enemy
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND
from pbem.rulesets.outcast.models.parsing import normalize_line, parse_labelled_numbers
from pbem.rulesets.outcast.models.world import Enemy, OutcastWorld

MAX_ENEMY_COUNT = 50

_DEFAULT_STATS = {"health": "6", "harm": "1", "armor": "0"}
_STAT_LABEL_PATTERN = re.compile(r"(?i)\b(?:health|harm|armor)\b")


@command("/enemy NAME health 6 harm 1 armor 0", Who.GM, common=True)
def handle_enemy(call: Call[OutcastWorld]) -> None:
    """Place an enemy that Fight moves wear down, and that strikes back on 9 or less."""
    world = call.world
    args, count = extract_enemy_count(call.args)
    name_text, stats = _parse_arguments(args)
    group = parse_enemy_group(name_text, count)
    enemy = Enemy(
        health=whole_number(stats["health"], "Health", 1, DEFAULT_UPPER_BOUND),
        harm=whole_number(stats["harm"], "Harm", 0, DEFAULT_UPPER_BOUND),
        armor=whole_number(stats["armor"], "Armor", 0, DEFAULT_UPPER_BOUND),
    )
    if not world.active_enemies:
        world.enemies = {}
    require_enemy_capacity(group, len(world.active_enemies), MAX_ENEMY_COUNT)
    names = allocate_enemy_names(call, group, world.enemies, world.survivors)
    world.enemies |= {name: enemy.model_copy() for name in names}
    call.reply(f"Placed {format_enemy_names(names)}: {format_enemy(enemy)}.")


def _parse_arguments(args: str) -> tuple[str, dict[str, str]]:
    """Return the enemy's name, and its unvalidated stats with defaults for those that `args` omits."""
    args = re.sub(r"(?i)\barmour\b", "armor", normalize_line(args))
    args = re.sub(r"(?i)\b(?:hp|hits|points)\b", "health", args)
    name = _STAT_LABEL_PATTERN.split(args)[0]
    if re.search(r"[a-zA-Z]\W*$", args) and _STAT_LABEL_PATTERN.search(args):
        # Numbers precede their labels, so a trailing number is a stat value.
        name = re.sub(r"\d+ $", "", name)
    stats = _DEFAULT_STATS | parse_labelled_numbers(args[len(name) :], list(_DEFAULT_STATS))
    return name.strip(" ,:.("), stats
