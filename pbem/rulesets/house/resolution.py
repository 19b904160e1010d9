"""Resolution of a round: the characters act, then the allies, then hazards, then the surviving monsters."""

from pbem.rules import Offer, Post, Refusal, Tone, Turn
from pbem.rules.ruleset import StatValues
from pbem.rulesets.house.commands.checks import resolve_secret_checks
from pbem.rulesets.house.mechanics.attacks import AttackAction
from pbem.rulesets.house.mechanics.checks import CheckAction
from pbem.rulesets.house.mechanics.damage import apply_damage, resolve_monster_attacks
from pbem.rulesets.house.mechanics.turns import Action, PersonTurn
from pbem.rulesets.house.mechanics.weapons import Weapon
from pbem.rulesets.house.models import ALLY_ATTACK_SKILL, HouseWorld, Rulings
from pbem.rulesets.house.orders import ImpossibleAction, choose_default_actions, parse_orders


def resolve_round(turn: Turn[HouseWorld]) -> None:
    world = turn.world
    was_fight_active = world.is_fight_active
    person_turns = _resolve_characters(turn)
    person_turns |= _resolve_allies(turn)
    resolve_secret_checks(turn)
    _resolve_hazards(turn, person_turns)
    resolve_monster_attacks(turn, person_turns)
    _withdraw_dead_rewards(turn, person_turns)
    if was_fight_active:
        _conclude_fight_round(turn)
    world.rulings = Rulings()
    for post in turn.posts:
        turn.results[post.character] = _export_result(person_turns[post.character])


def _resolve_characters(turn: Turn[HouseWorld]) -> dict[str, PersonTurn]:
    """Execute each post and each character's called checks. Return the turns by character name."""
    person_turns = {
        post.character: PersonTurn(turn, turn.world.characters[post.character], post.auto, post.absent)
        for post in turn.posts
    }
    # Every post is parsed before any is executed, so that each order is interpreted as in its receipt.
    action_lists = [_plan_actions(person_turns[post.character], post) for post in turn.posts]
    for post, actions in zip(turn.posts, action_lists, strict=True):
        person_turn = person_turns[post.character]
        for action_number, action in enumerate(actions, 1):
            _execute_action(person_turn, action, is_vetoed=action_number in post.vetoed_actions)
        _execute_called_checks(person_turn)
    return person_turns


def _resolve_allies(turn: Turn[HouseWorld]) -> dict[str, PersonTurn]:
    """Execute each friendly ally's attack and each ally's called checks. Return the turns by ally name."""
    person_turns = {}
    for name, ally in turn.world.allies.items():
        person_turn = PersonTurn(turn, ally)
        if ally.is_conscious and ally.stance == "friendly" and turn.world.is_fight_active:
            _execute_ally_attack(person_turn)
        _execute_called_checks(person_turn)
        person_turns[name] = person_turn
    return person_turns


def _resolve_hazards(turn: Turn[HouseWorld], person_turns: dict[str, PersonTurn]) -> None:
    for hazard in turn.world.rulings.hazards:
        if victim_turn := person_turns.get(hazard.victim_name):
            victim_turn.damage_taken += apply_damage(
                turn, victim_turn.person, hazard.damage, hazard.cause, victim_turn.is_protected_from_death
            )


def _plan_actions(person_turn: PersonTurn, post: Post) -> list[Action]:
    """Return the actions of `post`, and record its unvetoed checks in `person_turn.posted_check_skills`."""
    if post.passed or post.vetoed:
        return []
    world = person_turn.world
    character = world.characters[post.character]
    actions = parse_orders(world, character, post.orders, is_strict=False)
    for action_number, action in enumerate(actions, 1):
        if isinstance(action, CheckAction) and action_number not in post.vetoed_actions:
            person_turn.posted_check_skills += action.skill_names
    if post.auto and all(isinstance(action, ImpossibleAction) for action in actions):
        return choose_default_actions(world, character)
    return actions


def _execute_action(person_turn: PersonTurn, action: Action, is_vetoed: bool = False) -> None:
    # A vetoed action still consumes its dice, so that a veto changes no other roll.
    rolls = action.roll_dice(person_turn.person, person_turn.turn.dice)
    if is_vetoed:
        return
    try:
        action.apply_effects(person_turn, rolls)
    except Refusal as refusal:
        ImpossibleAction(refusal.message).apply_effects(person_turn, [])


def _execute_called_checks(person_turn: PersonTurn) -> None:
    """Execute the checks that the GM called for, except those that the person's own post makes."""
    called_skills = person_turn.world.rulings.called_checks.get(person_turn.person.name, ())
    if skill_names := [name for name in called_skills if name not in person_turn.posted_check_skills]:
        _execute_action(person_turn, CheckAction(skill_names))


def _execute_ally_attack(person_turn: PersonTurn) -> None:
    world = person_turn.world
    target_name = world.rulings.targets.get(person_turn.person.name, next(world.iterate_living_monsters()))
    if target_name in world.monsters:
        _execute_action(person_turn, AttackAction([target_name], Weapon("", ALLY_ATTACK_SKILL)))


def _withdraw_dead_rewards(turn: Turn[HouseWorld], person_turns: dict[str, PersonTurn]) -> None:
    """Remove the reward events of each person who has died. The rewards stay stored, for a revival."""
    for person_turn in person_turns.values():
        if person_turn.person.is_dead:
            for event in person_turn.reward_events:
                turn.events.remove(event)


def _conclude_fight_round(turn: Turn[HouseWorld]) -> None:
    """Report a victory, an escape or a defeat. A victory also clears each character's escaped flag."""
    world = turn.world
    if not world.has_living_monsters():
        turn.tell_table("The last monster has fallen.")
        world.clear_escapes()
    elif world.has_party_escaped:
        turn.tell_table("Everyone who could run has got away.")
    elif not any(character.is_conscious for character in world.characters.values()):
        text = "Every character is down. Monsters leave the unconscious alone unless you /retarget them."
        turn.tell_gm(text, tone=Tone.DECISION, offer=Offer("End the fight", "/endbattle"))


def _export_result(person_turn: PersonTurn) -> StatValues:
    return {
        "total": next(iter(person_turn.roll_totals), 0),
        "totals": person_turn.roll_totals,
        "outcome": str(next(iter(person_turn.outcomes), "")),
        "hits": person_turn.hits_dealt,
        "damage": person_turn.damage_taken,
    }
