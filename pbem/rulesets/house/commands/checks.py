"""The GM's `/check`. A public check is stored in `Rulings`, and merges with the same check in a post."""

from pbem.rules import Call, Refusal, Turn, When, Who, command
from pbem.rules.names import format_list
from pbem.rules.toolkit.checks import (
    CHECK_USAGE,
    CalledCheck,
    parse_called_checks,
    parse_cancelled_checks,
    queue_called_check,
    remove_called_checks,
    report_cancellations,
    resolve_called_checks,
    split_cancellation,
)
from pbem.rules.words import Words
from pbem.rulesets.house.commands.arguments import list_living_names
from pbem.rulesets.house.mechanics.checks import validate_check_count
from pbem.rulesets.house.mechanics.grades import extract_grade
from pbem.rulesets.house.mechanics.skills import roll_skill, split_skill
from pbem.rulesets.house.models import HouseWorld
from pbem.rulesets.house.rulebook import AVERAGE_GRADE, GRADES, Grade


@command(
    CHECK_USAGE.replace("[DC 13]", "[hard|DC 10]"), Who.GM, When.CIRCUMSTANCE, common=True, calls_roll=True
)
def handle_check(call: Call[HouseWorld]) -> None:
    """Calls for a skill roll from a character or an ally this round."""
    world = call.world
    text, is_cancellation = split_cancellation(call.args)
    words = Words(text)
    grade = extract_grade(words)
    if is_cancellation:
        _cancel_checks(call, words.rest)
        return
    for check in parse_called_checks(words.rest, world.people, list_living_names(world)):
        check.subject, _ = split_skill(world.people[check.name], check.subject)
        check.dc = grade.success_total if grade else check.dc
        grade_name = _get_grade(check.dc).name if check.dc else ""
        if check.is_secret:
            queue_called_check(call, check)
        else:
            called_checks = world.rulings.called_checks.setdefault(check.name, {})
            called_checks[check.subject] = grade_name
            validate_check_count(len(called_checks))
            call.reply(f"{check.name} rolls {check.subject}{check.stakes}.")


def _cancel_checks(call: Call[HouseWorld], text: str) -> None:
    world = call.world
    removed_checks = []
    for selector in parse_cancelled_checks(text, world.people):
        name = selector.name
        selector.subject = selector.subject and split_skill(world.people[name], selector.subject)[0]
        removed_checks += remove_called_checks(world, selector)
        public_checks = world.rulings.called_checks.get(name, {})
        for skill_name in list(public_checks):
            if selector.subject in ("", skill_name):
                del public_checks[skill_name]
                removed_checks.append(CalledCheck(name=name, subject=skill_name))
    report_cancellations(call, removed_checks, notifies_players=False)


def resolve_secret_checks(turn: Turn[HouseWorld]) -> None:
    resolve_called_checks(turn, turn.world.people, _roll_secret_check)


def _get_grade(dc: int) -> Grade:
    """Return the grade whose `success_total` is `dc`, or raise `Refusal`."""
    for grade in GRADES.values():
        if grade.success_total == dc:
            return grade
    raise Refusal(f"A difficulty is {format_list(map(str, GRADES.values()), 'or')}.")


def _roll_secret_check(turn: Turn[HouseWorld], check: CalledCheck) -> None:
    grade = _get_grade(check.dc) if check.dc else AVERAGE_GRADE
    roll = roll_skill(turn.world.people[check.name], check.subject, turn.dice)
    outcome = grade.classify_total(roll.total)
    turn.tell_gm(f"{check.name}'s {check.subject} check against {grade} is a {outcome}", check.name, roll)
