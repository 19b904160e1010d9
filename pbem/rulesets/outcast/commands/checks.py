"""The GM's `/check`: a roll of a stat or a move, in addition to any other roll of the survivor."""

from dataclasses import replace

from pbem.rules import Refusal, Turn
from pbem.rules.names import find_matching_names, format_list
from pbem.rules.toolkit.checks import CalledCheck, CheckRules
from pbem.rules.toolkit.name_search import extract_name
from pbem.rulesets.outcast.mechanics.moves import ActionsByCharacter, perform_action
from pbem.rulesets.outcast.models.constants import STATS
from pbem.rulesets.outcast.models.playbooks import Move
from pbem.rulesets.outcast.models.world import OutcastWorld
from pbem.rulesets.outcast.orders import Action, find_move, parse_action, split_move


def _parse_action(world: OutcastWorld, check: CalledCheck) -> Action:
    """Return the `Action` that rolls the stat or move `check.subject`. A stat has only generic outcomes."""
    if check.dc is not None:
        message = (
            "This game has no DC: 10 succeeds, and 7 succeeds at a price. /disadvantage makes it harder."
        )
        raise Refusal(message, f"/check {check.name} Cool")
    if stats := find_matching_names(check.subject, STATS):
        return Action(Move(name=stats[0], roll=stats[0]))
    move = find_move(check.subject, world.moves.values())
    if not (move and move.roll_stat):
        raise Refusal(f"Name {format_list(STATS, 'or')}, or a move with a roll.", f"/check {check.name} Cool")
    return parse_action(world, world.survivors[check.name], check.subject)


def _normalize_subject(world: OutcastWorld, check: CalledCheck) -> str:
    action = _parse_action(world, check)
    return check.subject if action.target or action.details.strip() else action.move.name


def _roll_check(turn: Turn[OutcastWorld], check: CalledCheck) -> None:
    survivor = turn.world.survivors[check.name]
    action = _parse_action(turn.world, check)
    if check.is_secret:  # rolled on a copy of the world, so no effect or XP is announced
        survivor.highlights = {}
        action = replace(
            action, move=Move(name=action.move.roll_stat, roll=action.move.roll_stat, partial="", miss="")
        )
    perform_action(turn, survivor, action, {})


def remove_answered_checks(turn: Turn[OutcastWorld], planned_actions: ActionsByCharacter) -> None:
    """Remove each called check that asks for a roll in `planned_actions`, so that it is rolled only once."""
    world = turn.world
    for check in list(world.called_checks):
        if any(_is_same_roll(world, check, action) for action in planned_actions.get(check.name, ())):
            world.called_checks.remove(check)
            turn.tell_gm(f"{check.name}'s own roll answers your check of {check.subject}.", check.name)


def _is_same_roll(world: OutcastWorld, check: CalledCheck, action: Action) -> bool:
    """Return whether `check` names the move of `action`, and no other target. A secret check never does."""
    move, remainder = split_move(check.subject, world.moves.values())
    has_other_purpose = check.subject in STATS and bool(check.stakes)
    target, _ = extract_name(remainder, [*world.survivors, *world.enemies])
    return (
        move == action.move and target in ("", action.target) and not (check.is_secret or has_other_purpose)
    )


CHECK_RULES = CheckRules[OutcastWorld](
    summary="Call for a roll of a stat or a move, beside any other roll of the player's.",
    list_names=lambda world: [name for name, survivor in world.survivors.items() if not survivor.incapacity],
    normalize_subject=_normalize_subject,
    roll_check=_roll_check,
)
