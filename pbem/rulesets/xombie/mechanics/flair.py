"""The Flair that a move earns: its grades, then weapon bonuses, then trait bonuses."""

from pbem.rules import Offer, Sum, Term, Tone
from pbem.rules.toolkit.reader.labels import ORDINALS
from pbem.rulesets.xombie.mechanics.attack import build_positive_sum, build_weapon_terms
from pbem.rulesets.xombie.mechanics.grading import (
    GradeSuggestion,
    compute_fingerprint,
    suggest_grade,
    suggest_speech_grade,
)
from pbem.rulesets.xombie.mechanics.lexicon import extract_stems, format_excerpt
from pbem.rulesets.xombie.mechanics.move import MAX_GRADE, Action, Move
from pbem.rulesets.xombie.models import XombieContext, increment_counter

ASSIST_GRADE = 2
MAX_GRADE_XP_REWARD = 2
MAX_FINGERPRINT_COUNT = 16


def score_flair(move: Move, context: XombieContext) -> Sum:
    """Grade `move`, report the grades to the GM, and return its Flair without adding it to the character."""
    if move.post.auto:
        return Sum(())
    if not move.is_death_blow:
        for trait in move.traits:
            if (override_terms := trait.build_flair_override(move)) is not None:
                return Sum.of(override_terms)
    if move.single_grade_reason:
        return Sum.of([Term(move.single_grade_reason, _grade_whole_post(move, context))])
    grade_terms = _grade_actions(move, context)
    if not grade_terms:
        return Sum(())
    trait_terms = [term for trait in move.traits for term in trait.build_flair_terms(move)]
    terms = [*grade_terms, *build_weapon_terms(move, is_ranged=True), *trait_terms]
    has_penalty = any(term.value < 0 for term in terms)
    return build_positive_sum(terms) if has_penalty else Sum.of(terms)


def report_flair(title: str, move: Move, flair: Sum, context: XombieContext) -> None:
    if len(flair.terms) == 1 and not flair.rolls:
        source = flair.terms[0].label.rstrip(":")
        context.tell_table(f"{title}: {flair.total} ({source}).", move.character_name)
    elif flair.terms:
        context.tell_table(title, move.character_name, flair)


def _assign_gm_grades(move: Move) -> dict[int, int]:
    """Return the GM's grades by action number.

    The list of grades may skip the vetoed actions, or both the vetoed actions and the Assists.
    """
    numbered_actions = list(enumerate(move.actions[: move.action_limit], 1))
    numberings = (
        [number for number, _ in numbered_actions],
        [number for number, action in numbered_actions if not action.is_vetoed],
        [number for number, action in numbered_actions if not action.is_vetoed and not action.assist],
    )
    grades = move.ruling.grades
    action_numbers = next((numbers for numbers in numberings if len(numbers) == len(grades)), numberings[0])
    return dict(zip(action_numbers, grades, strict=False))


def _grade_actions(move: Move, context: XombieContext) -> list[Term]:
    gm_grades = _assign_gm_grades(move)
    terms = []
    grades = []  # includes 0 for each vetoed action
    explanations = []
    has_suggested_grade = False
    for number, action in enumerate(move.actions[: move.action_limit], 1):
        if action.is_vetoed:
            grades.append(0)
            continue
        grade, reason = _grade_action(move, action, gm_grades.get(number))
        if number not in gm_grades and not action.assist:
            has_suggested_grade = True
        explanations.append(f"{grade} for {_format_action_reference(move, action, number)} ({reason})")
        grades.append(grade)
        label = f"{ORDINALS[number - 1]} action" if number <= len(ORDINALS) else f"action {number}:"
        terms.append(Term(label, grade))
        _reward_max_grade(move, grade, context)
    if has_suggested_grade:
        _report_suggested_grades(move, "; ".join(explanations), grades, context)
    elif explanations:
        context.tell_gm(f"Graded: {'; '.join(explanations)}.", move.character_name)
    return terms


def _format_action_reference(move: Move, action: Action, number: int) -> str:
    if move.has_inferred_actions and len(move.actions) > 1:
        return f'action {number}, "{format_excerpt(action.text, 30)}"'
    return f"action {number}"


def _grade_action(move: Move, action: Action, gm_grade: int | None) -> tuple[int, str]:
    """Return the grade of `action` and its reason, and update the battle's award scores."""
    if action.assist:
        return min(ASSIST_GRADE, action.grade_cap), f"Assist: {action.assist}"
    suggestion = _suggest_and_record_grade(move, action.text)
    grade = suggestion.grade if gm_grade is None else gm_grade
    reason = suggestion.reason if gm_grade is None else "your grade"
    if grade > action.grade_cap:
        grade = action.grade_cap
        reason = f"the most for {action.grade_cap_reason}"
    if battle := move.world.active_battle:
        increment_counter(battle.style_scores, move.character_name, max(grade - 2, 0))
        increment_counter(battle.prop_counts, move.character_name, suggestion.prop_count)
    return grade, reason


def _suggest_and_record_grade(move: Move, text: str) -> GradeSuggestion:
    """Suggest a grade for `text`, and record its fingerprint so that a later repeat is detected."""
    character = move.character
    names = [*move.world.characters, *move.world.enemies, *(weapon.name for weapon in character.weapons)]
    name_stems = extract_stems(" ".join(names))
    prop_stems = set(move.world.scene_stems) - name_stems
    suggestion = suggest_grade(text, prop_stems, character.recent_fingerprints, name_stems)
    fingerprints = [*character.recent_fingerprints, compute_fingerprint(text)]
    character.recent_fingerprints = fingerprints[-MAX_FINGERPRINT_COUNT:]
    return suggestion


def _grade_whole_post(move: Move, context: XombieContext) -> int:
    post_kind = move.single_grade_reason
    if move.ruling.grades:
        grade = min(sum(move.ruling.grades), move.single_grade_cap)
        context.tell_gm(
            f"Graded: {grade} for the {post_kind} (your grade, of {move.single_grade_cap} at most).",
            move.character_name,
        )
    else:
        if move.is_death_blow:
            suggestion = _suggest_and_record_grade(
                move, " ".join(action.text for action in move.counted_actions)
            )
        else:
            suggestion = suggest_speech_grade(move.post.text)
        grade = min(suggestion.grade, move.single_grade_cap)
        _report_suggested_grades(move, f"{grade} for the {post_kind} ({suggestion.reason})", [grade], context)
    _reward_max_grade(move, grade, context)
    return grade


def _report_suggested_grades(move: Move, explanation: str, grades: list[int], context: XombieContext) -> None:
    offer = Offer("Regrade", f"/flair {move.character_name} {' '.join(map(str, grades))}")
    context.tell_gm(f"Suggested Flair: {explanation}.", move.character_name, tone=Tone.GUESS, offer=offer)


def _reward_max_grade(move: Move, grade: int, context: XombieContext) -> None:
    if grade == MAX_GRADE and not move.world.pit_fight:
        move.character.xp += MAX_GRADE_XP_REWARD
        context.tell_table(
            f"One for the ages! {move.character_name} earns a rare 5 Flair, and {MAX_GRADE_XP_REWARD} XP.",
            move.character_name,
        )
