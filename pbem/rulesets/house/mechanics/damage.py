"""Damage to characters and allies, and the monsters' attacks that cause it."""

from collections import Counter

from pbem.rules import Offer, Sum, Term, Tone, Turn
from pbem.rules.names import format_list
from pbem.rules.ruleset import RuleContext
from pbem.rulesets.house.mechanics.monsters import list_monsters_by_speed
from pbem.rulesets.house.mechanics.turns import PersonTurn
from pbem.rulesets.house.models import Ally, HouseWorld, Person

MAX_ATTACKERS_PER_VICTIM = 3

AttackAssignment = tuple[str, str]
"""The name of a monster and the name of its victim."""


def apply_damage(
    context: RuleContext[HouseWorld], person: Person, damage: int, cause: str, is_nonlethal: bool = False
) -> int:
    """Subtract `damage` from the HP of `person`, report it after the text `cause`, and return the HP lost.

    If `is_nonlethal`, the HP is not reduced below 0.
    """
    previous_condition = person.condition
    lost_hp = min(damage, max(person.hp, 0)) if is_nonlethal else damage
    person.hp -= lost_hp
    has_condition_changed = person.condition != previous_condition
    text = f"{cause} for {damage} damage, leaving {person.hp} HP."
    if has_condition_changed:
        text += f" {person.name} dies." if person.is_dead else f" {person.name} falls unconscious."
    context.tell_table(text, person.name)
    if has_condition_changed and person.is_dead:
        context.tell_gm(
            f"{person.name} is dead, and may rise as a zombie.",
            person.name,
            tone=Tone.DECISION,
            offer=Offer("Raise them", f"/monster Zombie named Undead {person.name}"),
        )
    return lost_hp


def resolve_monster_attacks(turn: Turn[HouseWorld], person_turns: dict[str, PersonTurn]) -> None:
    """Resolve the monsters' attacks. A fleeing person escapes if conscious after the parting attack."""
    assignments = _assign_attacks(turn.world, person_turns)
    for person_turn in person_turns.values():
        _report_check_effect(person_turn, assignments)
    for monster_name, victim_name in assignments:
        _resolve_monster_attack(turn, monster_name, person_turns[victim_name])
    for name, person_turn in person_turns.items():
        if person_turn.faces_parting_attack and person_turn.person.is_conscious:
            turn.world.characters[name].has_escaped = True
            person_turn.report_result(f"{name} escapes.")


def _report_check_effect(person_turn: PersonTurn, assignments: list[AttackAssignment]) -> None:
    """Report that the person is hidden, or ask the GM whether another passed check prevents an attack."""
    world = person_turn.world
    name = person_turn.person.name
    if not person_turn.passed_check_skills or person_turn.has_attacked or not world.is_fight_active:
        return
    attacker_names = [monster_name for monster_name, victim_name in assignments if victim_name == name]
    if person_turn.is_hidden and not attacker_names:
        person_turn.report_result(f"The monsters do not find {name} this round.")
    elif unruled_names := [attacker for attacker in attacker_names if attacker not in world.rulings.targets]:
        person_turn.turn.tell_gm(
            f"{name} passed {format_list(person_turn.passed_check_skills)}, and is still attacked by "
            f"{format_list(unruled_names)} unless you rule otherwise.",
            name,
            tone=Tone.DECISION,
            offer=Offer(f"Spare {name}", f"/retarget {unruled_names[0]} nobody"),
        )


def _resolve_monster_attack(turn: Turn[HouseWorld], monster_name: str, victim_turn: PersonTurn) -> None:
    victim = victim_turn.person
    can_finish_off = turn.world.rulings.targets.get(monster_name) == victim.name
    if victim.is_dead or (
        not victim.is_conscious and (victim_turn.is_protected_from_death or not can_finish_off)
    ):
        return
    kind = turn.world.get_monster_kind(monster_name)
    defense = victim.defense
    die_term = turn.dice.roll(monster_name, "attack", 1, kind.die_sides).term()
    roll = Sum.of([die_term, Term("", kind.attack_bonus)])
    turn.tell_gm(f"{monster_name} attacks {victim.name}, whose Defense is {defense}", victim.name, roll)
    damage = roll.total - defense.success_total
    if damage > 0:
        cause = f"{monster_name} hits {victim.name}"
        victim_turn.damage_taken += apply_damage(
            turn, victim, damage, cause, victim_turn.is_protected_from_death
        )
    else:
        victim_turn.report_result(f"{monster_name} attacks {victim.name} and does no damage.")


def _assign_attacks(world: HouseWorld, person_turns: dict[str, PersonTurn]) -> list[AttackAssignment]:
    """Return the parting attacks, then the GM's `/retarget` rulings, then the other monsters' attacks."""
    ruled_targets = {
        monster_name: victim_name
        for monster_name, victim_name in world.rulings.targets.items()
        if world.is_living_monster(monster_name)
    }
    fleeing_names = [name for name, person_turn in person_turns.items() if person_turn.faces_parting_attack]
    reachable_names = [
        name
        for name in world.people
        if name in person_turns and name not in fleeing_names and _is_reachable(world, name)
    ]

    assignments = _assign_parting_attacks(world, fleeing_names, ruled_targets)
    assigned_monsters = {monster_name for monster_name, _ in assignments}
    for monster_name, victim_name in ruled_targets.items():
        if monster_name not in assigned_monsters and victim_name in reachable_names:
            assignments.append((monster_name, victim_name))
            assigned_monsters.add(monster_name)

    victim_names = [name for name in reachable_names if _is_default_target(person_turns[name])]
    if not any(name in world.characters for name in victim_names):
        return assignments
    victim_names = [name for name in victim_names if not person_turns[name].is_hidden]
    unassigned_monsters = [name for name in world.iterate_living_monsters() if name not in assigned_monsters]
    # A monster that attacks nobody keeps its slot, so that no other monster moves to its victim.
    default_assignments = _distribute_attacks(world, unassigned_monsters, victim_names, assignments)
    return assignments + [pair for pair in default_assignments if ruled_targets.get(pair[0]) != ""]


def _assign_parting_attacks(
    world: HouseWorld, fleeing_names: list[str], ruled_targets: dict[str, str]
) -> list[AttackAssignment]:
    """Assign one attacker to each of `fleeing_names`, from `ruled_targets` or else fastest first."""
    if not fleeing_names:
        return []
    pursuer_names = [name for name in list_monsters_by_speed(world) if ruled_targets.get(name) != ""]
    if not pursuer_names:
        return []
    assignments = []
    for index, victim_name in enumerate(fleeing_names):
        ruled_pursuers = (name for name in pursuer_names if ruled_targets.get(name) == victim_name)
        default_pursuer = pursuer_names[index % len(pursuer_names)]
        assignments.append((next(ruled_pursuers, default_pursuer), victim_name))
    return assignments


def _distribute_attacks(
    world: HouseWorld,
    monster_names: list[str],
    victim_names: list[str],
    existing_assignments: list[AttackAssignment],
) -> list[AttackAssignment]:
    """Distribute `monster_names` evenly over `victim_names`, up to `MAX_ATTACKERS_PER_VICTIM` on each.

    If there are more monsters than slots, those with the highest level attack.
    """
    attacker_counts = Counter(victim_name for _, victim_name in existing_assignments)
    victim_slots = [
        name
        for slot_index in range(MAX_ATTACKERS_PER_VICTIM)
        for name in victim_names
        if attacker_counts[name] <= slot_index
    ]
    if len(monster_names) > len(victim_slots):
        monster_names = sorted(monster_names, key=lambda name: -world.get_monster_kind(name).level)
    return list(zip(monster_names, victim_slots, strict=False))


def _is_reachable(world: HouseWorld, person_name: str) -> bool:
    """Return whether monsters can attack `person_name`. False for an escaped character or a hostile ally."""
    if person_name in world.characters:
        return not world.characters[person_name].has_escaped
    return not world.is_living_monster(person_name)


def _is_default_target(person_turn: PersonTurn) -> bool:
    """Return whether monsters attack the person without a ruling: conscious, present and friendly."""
    person = person_turn.person
    if isinstance(person, Ally) and person.stance != "friendly":
        return False
    return person.is_conscious and not person_turn.is_absent
