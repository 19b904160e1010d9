"""Levels, and purchases with XP."""

from pbem.rules import Refusal
from pbem.rulesets.xombie.mechanics.character_limits import validate_traits
from pbem.rulesets.xombie.mechanics.traits import TRAIT_CATALOGUE, build_traits, parse_trait_entry
from pbem.rulesets.xombie.models import Character, TraitEntry, XombieContext, XombieWorld
from pbem.rulesets.xombie.rulebook import MAX_STAT, RULEBOOK

XP_PER_CREATION_POINT = 5  # converts a Skill's creation cost to its price in play


def get_next_level_cost(character: Character) -> int | None:
    """Return the Flair that the next level costs, or `None` at the maximum level."""
    if character.level >= RULEBOOK.max_level:
        return None
    return RULEBOOK.level_flair_costs[character.level - 1]


def add_flair(character: Character, flair: int, context: XombieContext) -> None:
    """Add `flair` to `character`, and apply and announce each level that the new total reaches.

    A dead character keeps the Flair, but reaches no level.
    """
    character.flair += flair
    if character.is_dead:
        return
    while (level_cost := get_next_level_cost(character)) and character.flair >= level_cost:
        xp = RULEBOOK.level_xp_rewards[character.level - 1]
        character.flair -= level_cost
        character.level += 1
        character.xp += xp
        announcement = f"{character.name} reaches level {character.level}, gaining {xp} XP!"
        remaining_flair = (get_next_level_cost(character) or 0) - character.flair
        if remaining_flair > 0:
            announcement += f" Next level: {remaining_flair:,} Flair to go."
        if character.level == 2:
            announcement += ' "/spend" lists prices.'
        context.tell_table(announcement, character.name)


def compute_skill_prices(world: XombieWorld) -> dict[str, int]:
    """Return the price in XP of each rulebook and custom Skill, by name."""
    costs = {name: trait.point_options[0] for name, trait in TRAIT_CATALOGUE.items() if trait.kind == "Skill"}
    costs |= {name: trait.points for name, trait in world.custom_traits.items() if trait.kind == "Skill"}
    return {name: cost * XP_PER_CREATION_POINT for name, cost in costs.items()}


def compute_prices(world: XombieWorld) -> dict[str, int]:
    """Return the price in XP of each stat and Skill, by name."""
    return RULEBOOK.stat_prices | compute_skill_prices(world)


def format_shortfall(character: Character, name: str, price: int) -> str:
    return f"{name.title()} costs {price} XP, and {character.name} has {character.xp}."


def find_affordable_purchases(world: XombieWorld, character: Character) -> dict[str, int]:
    """Return the price of each stat and Skill that `character` can afford and may legally buy."""
    purchases = {stat: price for stat, price in RULEBOOK.stat_prices.items() if price <= character.xp}
    for name, price in compute_skill_prices(world).items():
        if price <= character.xp and _can_learn_trait(world, character, name):
            purchases[name] = price
    return purchases


def learn_trait(character: Character, entry: TraitEntry) -> None:
    """Add `entry` as a trait learned in play. Raise `Refusal` if `character` may not have it."""
    entry.is_learned = True
    character.traits.append(entry)
    validate_traits(character, build_traits(character)[-1:])


def improve_stat(character: Character, stat: str) -> int:
    """Increase `stat`, a key of `stat_prices`, by 1 and return its value. Raise `Refusal` at `MAX_STAT`."""
    base_stat = "max_body" if stat == "body" else stat
    if character.get_base_stat(base_stat) >= MAX_STAT:
        raise Refusal(f"{stat.title()} goes no higher than {MAX_STAT}.")
    character.add_stat_points(base_stat, 1)
    if stat == "body" and character.is_standing:
        character.body += 1
    return character.get_base_stat(base_stat)


def _can_learn_trait(world: XombieWorld, character: Character, trait_name: str) -> bool:
    try:
        learn_trait(character.model_copy(deep=True), parse_trait_entry(world, trait_name))
    except Refusal:
        return False
    return True
