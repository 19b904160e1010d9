"""The group's pool of Gas, Food and Drugs."""

from collections.abc import Mapping

from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND
from pbem.rulesets.outcast.models.parsing import WORD_PATTERN
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.rulebook import load_rulebook


def format_supplies(supplies: Mapping[str, int]) -> str:
    return ", ".join(f"{supply} {count}" for supply, count in supplies.items())


def format_pool(world: OutcastWorld) -> str:
    hunger_note = "" if world.supplies["Food"] else " With no Food, everyone rolls at a Disadvantage."
    return f"The group has {format_supplies(world.supplies)}.{hunger_note}"


def change_supply(world: OutcastWorld, supply: str, change: int) -> None:
    """Add `change` to the pool's count of `supply`, clamped to the range 0 to `DEFAULT_UPPER_BOUND`."""
    world.supplies[supply] = max(0, min(DEFAULT_UPPER_BOUND, world.supplies[supply] + change))


def lock_starting_allocation(world: OutcastWorld) -> None:
    """Prevent players from reallocating the starting supplies, which are now in use."""
    world.starting_allocation = None


def replace_supply_aliases(text: str) -> str:
    """Return `text` with each word such as `medicine` replaced by the name of its supply."""
    supplies_by_alias = {
        alias: supply for supply, aliases in load_rulebook().supply_aliases.items() for alias in aliases
    }
    return WORD_PATTERN.sub(
        lambda match: supplies_by_alias.get(match[0].lower().removesuffix("s"), match[0]), text
    )
