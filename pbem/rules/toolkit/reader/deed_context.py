"""Revising a deed's intent and strength from the words and deeds around it."""

from dataclasses import replace
from operator import attrgetter

from pbem.rules.toolkit.reader.clauses import Clause
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import (
    ATTACK,
    Strength,
    get_lexicon,
    merge_classes,
)
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative

_MAX_AIM_DISTANCE = 3  # deeds


def adjust_strengths(narrative: Narrative, deeds: list[Deed]) -> list[Deed]:
    """Return `deeds` with context applied to their strengths, plus a weak gift for each ambiguous throw.

    A verb that is both a blow and a gift, as in `give him a chop`, is only a blow if no ally is named.
    """
    gifts = []
    for deed in deeds:
        if deed.intent == "hide" and _states_concealment(narrative, deed):
            deed.strength = Strength.CLEAR
        elif deed.manner == "throw" and _may_throw_to_ally(narrative, deed):
            deed.strength = Strength.WEAK
            gifts.append(replace(deed, intent="give", manner=""))
        elif deed.intent == ATTACK and _gives_to_ally(narrative, deed):
            deed.intent = "give"
            deed.manner = ""
    attack_indexes = {
        deed.verb_index
        for deed in deeds
        if deed.intent == ATTACK and deed.manner != "throw" and _has_enemy_pronoun(narrative, deed)
    }
    deeds = [deed for deed in deeds if deed.intent != "give" or deed.verb_index not in attack_indexes]
    return sorted(deeds + gifts, key=attrgetter("verb_index")) if gifts else deeds


def _has_enemy_pronoun(narrative: Narrative, deed: Deed) -> bool:
    """Return whether "him" or "her" follows the verb of `deed`, in a post that names no ally."""
    has_pronoun = narrative.words[deed.verb_index + 1 : deed.verb_index + 2] in (["him"], ["her"])
    return has_pronoun and not narrative.has_mention(0, len(narrative.words), Role.ALLY)


def resolve_trigger_pulls(deeds: list[Deed]) -> None:
    """Change each `squeeze` deed that closely follows an `aim` deed to a shot: `I aim, wait and squeeze`."""
    for index, deed in enumerate(deeds):
        earlier_deeds = deeds[max(index - _MAX_AIM_DISTANCE, 0) : index] if deed.intent == "squeeze" else ()
        if any(earlier_deed.intent == "aim" for earlier_deed in earlier_deeds):
            deed.intent = ATTACK
            deed.manner = "shoot"


def _may_throw_to_ally(narrative: Narrative, deed: Deed) -> bool:
    """Return whether the throw `deed` names no enemy, and an ally may be its recipient."""
    classes = get_lexicon().classes
    end = narrative.clauses[deed.clause_index].end
    words = narrative.words[deed.verb_index + 1 : end]
    has_target = narrative.has_mention(deed.verb_index, end, Role.ENEMY) or not merge_classes(
        "person", "foe", "body"
    ).isdisjoint(words)
    if has_target or not classes["thrown"].isdisjoint(words):
        return False
    last_role = _find_last_role(narrative, end)
    has_recipient = narrative.has_mention(deed.verb_index, end, Role.ALLY) or not {
        "him",
        "his",
        "her",
    }.isdisjoint(words[1:])
    return (last_role is Role.ALLY and has_recipient) or bool(narrative.list_addressed_recipients())


def _gives_to_ally(narrative: Narrative, deed: Deed) -> bool:
    """Return whether `deed` is `give him the axe`, and the last creature named before it is an ally."""
    verb, pronoun, *_ = *narrative.words[deed.verb_index : deed.verb_index + 2], "", ""
    is_gift = verb in ("give", "gives", "gave", "giving") and pronoun in ("him", "her")
    return is_gift and _find_last_role(narrative, deed.verb_index) is Role.ALLY


def _find_last_role(narrative: Narrative, end: int) -> Role | None:
    """Return the role of the last ally or enemy that is named before the token `end`."""
    roles = [mention.role for index, mention in narrative.mentions.items() if index < end]
    return next((role for role in reversed(roles) if role in (Role.ALLY, Role.ENEMY)), None)


def _states_concealment(narrative: Narrative, deed: Deed) -> bool:
    """Return whether the sentence of `deed` gives concealment as its purpose: `so they cannot see me`."""
    clause, *later_clauses = narrative.clauses[deed.clause_index : deed.clause_index + 3]
    return any(
        later_clause.sentence_number == clause.sentence_number and _denies_detection(narrative, later_clause)
        for later_clause in later_clauses
    )


def _denies_detection(narrative: Narrative, clause: Clause) -> bool:
    words = narrative.words[clause.start : clause.end]
    return (
        not {"so", "so_that", "where"}.isdisjoint(clause.openers)
        and not {"not", "cannot", "never", "nobody", "no_one", "nothing"}.isdisjoint(words)
        and words[-1] in ("me", "him", "her")
        and not get_lexicon().classes["detection"].isdisjoint(words[-2:])
    )
