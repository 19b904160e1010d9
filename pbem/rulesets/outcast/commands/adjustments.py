"""`/kill`, and the fields of `/adjust`, whose changes ignore Armor and emit no public events."""

from functools import partial

from pbem.rules import Call
from pbem.rules.toolkit.deaths import create_kill_command
from pbem.rules.toolkit.fields import NumberField
from pbem.rulesets.outcast.mechanics.experience import set_xp
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND, STATS, SUPPLIES, TRACK_LENGTH
from pbem.rulesets.outcast.models.survivor import Survivor
from pbem.rulesets.outcast.models.world import OutcastWorld

MAX_STAT_MAGNITUDE = 5

_ENEMY_FIELDS = ("health", "harm", "armor")


def list_fields(call: Call[OutcastWorld], name: str) -> list[NumberField]:
    if enemy := call.world.enemies.get(name):
        return [NumberField.bind(field, enemy, field, maximum=DEFAULT_UPPER_BOUND) for field in _ENEMY_FIELDS]
    survivor = call.world.survivors[name]
    return [
        NumberField("Harm", survivor.harm, partial(_set_harm, survivor), maximum=DEFAULT_UPPER_BOUND),
        NumberField.bind("Infection", survivor, "infection", maximum=TRACK_LENGTH),
        NumberField("XP", survivor.xp, partial(_set_xp, survivor), maximum=DEFAULT_UPPER_BOUND),
        NumberField.bind(
            "Improvements",
            survivor,
            "unspent_improvement_count",
            maximum=DEFAULT_UPPER_BOUND,
            label="count of improvements",
        ),
        *(_build_stat_field(survivor, stat) for stat in STATS),
        *(_build_stash_field(survivor, supply) for supply in SUPPLIES),
    ]


def _set_harm(survivor: Survivor, harm: int) -> None:
    survivor.harm = harm
    survivor.recent_harm = []


def _set_xp(survivor: Survivor, xp: int) -> str:
    earned_count = set_xp(survivor, xp)
    return f"That is {earned_count} more to /improve, and leaves {survivor.xp} XP." if earned_count else ""


def _build_stat_field(survivor: Survivor, stat: str) -> NumberField:
    def set_stat(value: int) -> None:
        survivor.stat_bonuses[stat] = value - survivor.base_stats[stat]

    return NumberField(
        stat, survivor.get_uninjured_stat(stat), set_stat, -MAX_STAT_MAGNITUDE, MAX_STAT_MAGNITUDE
    )


def _build_stash_field(survivor: Survivor, supply: str) -> NumberField:
    set_count = partial(survivor.stash.__setitem__, supply)
    label = f"own stash of {supply}"
    return NumberField(
        supply, survivor.stash.get(supply, 0), set_count, maximum=DEFAULT_UPPER_BOUND, label=label
    )


def _kill(call: Call[OutcastWorld], name: str) -> bool:
    if enemy := call.world.enemies.get(name):
        is_alive = enemy.health > 0
        enemy.health = 0
        return is_alive
    survivor = call.world.survivors[name]
    is_alive = survivor.harm <= TRACK_LENGTH
    _set_harm(survivor, max(survivor.harm, TRACK_LENGTH + 1))
    return is_alive


KILL_COMMAND = create_kill_command(
    lambda world: (world.survivors, world.enemies), _kill, "harm 0", lambda world, name: True
)
