"""The GM's commands. They reply only to the GM: players see the visible effects on the map."""

from pbem.rulesets.zombiepocalypse.commands import (
    adjustments,
    checks,
    items,
    placement,
    rulings,
    terrain,
    weapons,
)

GM_COMMANDS = (
    placement.handle_zombie,
    placement.handle_place,
    terrain.handle_map,
    terrain.handle_wall,
    terrain.handle_floor,
    items.handle_give,
    items.handle_take,
    items.handle_loot,
    weapons.handle_weapon,
    adjustments.KILL_COMMAND,
    placement.handle_clear,
    rulings.handle_modifier,
    checks.CHECK_RULES.create_command(),
)
