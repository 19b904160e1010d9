"""Skill checks, including the two that change the world: healing, and extinguishing a fire."""

import re

from pbem.rules import Refusal, Sum, Term, fold, match_name
from pbem.rulesets.zombiepocalypse.mechanics.item_parsing import match_item
from pbem.rulesets.zombiepocalypse.mechanics.round_state import RoundState
from pbem.rulesets.zombiepocalypse.mechanics.transfers import require_adjacent_survivor
from pbem.rulesets.zombiepocalypse.models import Survivor
from pbem.rulesets.zombiepocalypse.rulebook import SUCCESS_THRESHOLD

MAX_SKILL_LENGTH = 60
_MIN_SKILL_PREFIX_LENGTH = 4
_THRESHOLD_TEXT = f"(needs {SUCCESS_THRESHOLD})"

_HEALING_PATTERN = re.compile(r"medic|firstaid|heal|doctor|nurs|surge")
_LOCKPICKING_PATTERN = re.compile(r"lockpick|pick.{0,8}lock")
_PERCEPTION_PATTERN = re.compile(r"percep|notic|spot")
_UNDEAD_PATTERN = re.compile(r"zombie|undead")
_SKILL_SYNONYM_PATTERNS = (_HEALING_PATTERN, _LOCKPICKING_PATTERN, _PERCEPTION_PATTERN)


def handle_check(state: RoundState, survivor: Survivor, args: str, threshold: int = SUCCESS_THRESHOLD) -> str:
    """Roll a check of the skill that `args` names, which defaults to the survivor's own skill."""
    skill = " ".join(args.split())[:MAX_SKILL_LENGTH].strip(".,!") or survivor.skill or "luck"
    modifiers = _list_check_modifiers(state, survivor, fold(skill))
    roll = _roll_check(state, survivor, modifiers)
    verb = "passes" if roll.total >= threshold else "fails"
    state.announce_event(survivor, f"{survivor.name}'s {skill} check {verb} (needs {threshold})", roll)
    return f"Check {skill}: {_describe_odds(survivor, modifiers)}."


def handle_heal(state: RoundState, survivor: Survivor, args: str) -> str:
    """Roll to heal one injury of an adjacent survivor. The medkit is consumed only on a success."""
    patient = _parse_patient(state, survivor, args)
    require_adjacent_survivor(survivor, patient)
    if not survivor.has_item_kind("medkit"):
        raise Refusal(f"Healing takes a medkit, and {survivor.name} has none.")
    medkit = match_item("medkit", [item for item in survivor.items if item.kind == "medkit"])
    state.require_ready_in_fight(survivor, medkit)
    if not patient.injury_count:
        raise Refusal(f"{patient.name} has no injury to heal.")
    modifiers = _list_check_modifiers(state, survivor, "healing")
    roll = _roll_check(state, survivor, modifiers)
    if roll.total >= SUCCESS_THRESHOLD:
        patient.injury_count -= 1
        survivor.items.remove(medkit)
        if medkit.is_stored:
            survivor.drawn_item_name = ""
        text = (
            f"{survivor.name} heals one of {patient.name}'s injuries {_THRESHOLD_TEXT}, spending the medkit"
        )
    else:
        text = f"{survivor.name} fails to heal {patient.name} {_THRESHOLD_TEXT}, keeping the medkit"
    state.announce_event(survivor, text, roll)
    return f"Heal {patient.name} with the medkit: {_describe_odds(survivor, modifiers)}."


def _parse_patient(state: RoundState, healer: Survivor, args: str) -> Survivor:
    """Return the survivor that `args` names. The default is the only other injured survivor, if any."""
    world = state.world
    name = re.split(r" (?:with|using) ", args, flags=re.I)[0].strip(" .!")
    injured_survivors = [
        other for other in world.living_survivors if other.injury_count and other is not healer
    ]
    if fold(name) in ("me", "myself", "self"):
        name = healer.name
    elif not name and len(injured_survivors) == 1:
        name = injured_survivors[0].name
    return world.survivors[match_name(name, world.survivors)]


def handle_extinguish(state: RoundState, survivor: Survivor, args: str) -> str:
    if not survivor.is_burning:
        raise Refusal(f"{survivor.name} is not on fire.")
    modifiers = _list_check_modifiers(state, survivor, "firefighting")
    modifiers.append(Term("spreading fire", -max(survivor.burning_round - 2, 0)))
    roll = _roll_check(state, survivor, modifiers)
    if roll.total >= SUCCESS_THRESHOLD:
        survivor.burning_round = 0
    verb = "fails to put" if survivor.is_burning else "puts"
    state.announce_event(survivor, f"{survivor.name} {verb} out the flames {_THRESHOLD_TEXT}", roll)
    return f"Put out the flames: {_describe_odds(survivor, modifiers)}."


def _list_check_modifiers(state: RoundState, survivor: Survivor, checked_skill: str) -> list[Term]:
    """Return the skill and equipment modifiers for `checked_skill`, which must be normalized with `fold`."""
    modifiers = []
    own_skill = fold(survivor.skill)
    if _is_matching_skill(own_skill, checked_skill):
        modifiers.append(Term(survivor.skill, 1))
        if _LOCKPICKING_PATTERN.search(own_skill) and survivor.has_item_kind("lockpicks"):
            modifiers.append(Term("lockpicks", 1))
    if _PERCEPTION_PATTERN.search(checked_skill):
        if survivor.has_item_kind("light amp goggles"):
            modifiers.append(Term("goggles", 1 if state.options.night else -1))
        elif survivor.has_item_kind("ir goggles"):
            is_effective = state.options.night and not _UNDEAD_PATTERN.search(checked_skill)
            modifiers.append(Term("goggles", 1 if is_effective else -1))
    return modifiers


def _is_matching_skill(own_skill: str, checked_skill: str) -> bool:
    """Return whether `checked_skill` is a synonym of `own_skill`, contains it, or is a prefix of it."""
    if any(
        pattern.search(own_skill) and pattern.search(checked_skill) for pattern in _SKILL_SYNONYM_PATTERNS
    ):
        return True
    if own_skill and own_skill in checked_skill:
        return True
    return len(checked_skill) >= _MIN_SKILL_PREFIX_LENGTH and own_skill.startswith(checked_skill)


def _roll_check(state: RoundState, survivor: Survivor, modifiers: list[Term]) -> Sum:
    roll = state.roll_die(survivor, "check", *modifiers, Term("GM", survivor.gm_modifier))
    tally = state.tallies[survivor.name]
    tally.check_total += roll.total
    if roll.total >= SUCCESS_THRESHOLD:
        tally.success_count += 1
    return roll


def _describe_odds(survivor: Survivor, modifiers: list[Term]) -> str:
    total_modifier = sum(term.value for term in (*modifiers, survivor.injury_term))
    min_face = SUCCESS_THRESHOLD - total_modifier
    return f"it needs {min_face} or more on the die" if min_face <= 6 else "no roll of the die can pass"
