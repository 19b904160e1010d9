"""The GM's `/check`: a skill check that does not take the survivor's action."""

import re

from pbem.rules import Refusal, Turn
from pbem.rules.toolkit.checks import CalledCheck, CheckRules
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.mechanics.skills import MAX_SKILL_LENGTH, handle_check
from pbem.rulesets.zombiepocalypse.models import ZombiepocalypseWorld
from pbem.rulesets.zombiepocalypse.rulebook import SUCCESS_THRESHOLD


def _normalize_subject(world: ZombiepocalypseWorld, check: CalledCheck) -> str:
    if re.search(r"\d", check.subject):
        raise Refusal(
            "Name a skill, and write DC before the number to reach.", f"/check {check.name} climbing DC 5"
        )
    return check.subject[:MAX_SKILL_LENGTH].lower()


def _roll_check(turn: Turn[ZombiepocalypseWorld], check: CalledCheck) -> None:
    handle_check(
        RoundState(turn), turn.world.survivors[check.name], check.subject, check.dc or SUCCESS_THRESHOLD
    )


CHECK_RULES = CheckRules[ZombiepocalypseWorld](
    summary="Call for a skill check, which takes no action. The DC is 4 unless you give one.",
    list_names=lambda world: [survivor.name for survivor in world.living_survivors],
    normalize_subject=_normalize_subject,
    roll_check=_roll_check,
)
