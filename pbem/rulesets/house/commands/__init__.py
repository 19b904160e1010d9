"""The commands that have handlers. The players' orders are declared in `orders.py`."""

from pbem.rulesets.house.commands import (
    adjustments,
    advancement,
    allies,
    checks,
    game_time,
    gear,
    monsters,
    rulings,
    stock,
)

COMMANDS = (
    advancement.handle_raise,
    gear.handle_player_give,
    gear.handle_drop,
    monsters.handle_monster,
    rulings.handle_difficulty,
    checks.handle_check,
    rulings.handle_skill,
    rulings.handle_fire,
    rulings.handle_retarget,
    rulings.handle_hazard,
    adjustments.KILL_COMMAND,
    monsters.handle_far,
    monsters.handle_near,
    stock.handle_stock,
    allies.handle_ally,
    gear.handle_gm_give,
    gear.handle_take,
    game_time.handle_time,
    advancement.handle_survived,
)
