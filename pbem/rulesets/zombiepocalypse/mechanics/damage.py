"""The effects of a hit: stagger, injury, death, armor loss and fire."""

from pbem.rules import Sum
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.models import Creature, Survivor, Zombie

_ARMOR_LOSS_PER_INJURY = 1
_ARMOR_LOSS_PER_KILL = 2


def apply_damage(state: RoundState, victim: Creature, damage: Sum, attacker: Creature) -> None:
    options = state.options
    is_lethal = damage.total >= options.kill_on
    if options.hits_stagger:
        victim.is_staggered = True
    if not is_lethal and damage.total < options.injure_on:
        outcome = describe_stagger(state, victim) if options.hits_stagger else "is unhurt"
    elif isinstance(victim, Survivor) and options.armor and victim.armor_points:
        outcome = _absorb_damage(victim, is_lethal)
    elif is_lethal and not _is_protected_from_death(state, victim):
        _kill_creature(state, victim, attacker)
        outcome = "is killed"
    else:
        victim.injury_count += 1
        state.tallies[victim.name].wound_count += 1
        outcome = "is only injured, as their player is missing" if is_lethal else "is injured"
    event_subject = attacker if isinstance(attacker, Survivor) else victim
    state.announce_if_visible(victim, event_subject.name, f"{victim.name} {outcome}", damage)


def describe_stagger(state: RoundState, victim: Creature) -> str:
    """Return `is staggered` with its effect on `victim`. Survivors act before the zombies attack them."""
    if isinstance(victim, Zombie):
        return "is staggered (no injury, but no attack this round)"
    if state.options.stagger_lingers:
        return "is staggered (no injury, but loses the next attack)"
    return "is staggered (no injury, but no further attack this round)"


def _absorb_damage(victim: Survivor, is_lethal: bool) -> str:
    """Deduct armor points from `victim`, and return the text of the outcome."""
    armor_loss = _ARMOR_LOSS_PER_KILL if is_lethal else _ARMOR_LOSS_PER_INJURY
    victim.armor_points = max(victim.armor_points - armor_loss, 0)
    if victim.armor_points:
        return f"is saved by armor, now down to {victim.armor_points}"
    return "is saved by armor, now destroyed"


def _is_protected_from_death(state: RoundState, victim: Creature) -> bool:
    return (
        isinstance(victim, Survivor) and state.options.spare_absent and victim.name not in state.present_names
    )


def _kill_creature(state: RoundState, victim: Creature, attacker: Creature) -> None:
    victim.is_dead = True
    victim.burning_round = 0
    state.occupancy[victim.hex] -= 1
    if isinstance(attacker, Survivor) and isinstance(victim, Zombie):
        attacker.kill_count += 1
        state.tallies[attacker.name].kill_count += 1


def ignite_creature(state: RoundState, victim: Creature, attacker: Survivor) -> None:
    if state.options.hits_stagger:
        victim.is_staggered = True
    if not victim.is_burning:
        victim.burning_round = 1
    restriction = "can only move" if isinstance(victim, Zombie) else "can do nothing but fight the flames"
    state.announce_if_visible(victim, attacker.name, f"{victim.name} is on fire, and {restriction}.")


def resolve_fire(state: RoundState) -> None:
    """Advance every burning creature by one round. Fire damages survivors, but not zombies."""
    options = state.options
    for survivor in state.world.living_survivors:
        if survivor.burning_round >= options.fire_hurts_from:
            state.announce_event(survivor, f"{survivor.name} burns.")
            damage = Sum.of([state.turn.dice.roll(survivor.name, "damage").term()])
            apply_damage(state, survivor, damage, survivor)
        if survivor.is_burning:
            survivor.burning_round += 1
    for zombie in state.world.active_zombies:
        if zombie.burning_round >= options.zombies_burn_for > 0:
            zombie.burning_round = 0
            state.announce_if_visible(zombie, "", f"The fire on {zombie.name} dies out.")
        elif zombie.is_burning:
            zombie.burning_round += 1
