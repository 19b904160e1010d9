"""Finding the writer's deeds in a clause that has another subject, or no verb."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from pbem.rules.actions import ToolKind
from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import (
    ATTACK,
    Strength,
    VerbForm,
    get_lexicon,
    merge_classes,
)
from pbem.rules.toolkit.reader.mentions import Role, find_weapon_kind, parse_number
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.phrases import UNKNOWN, match_phrases
from pbem.rules.toolkit.reader.verb_chains import skip_auxiliaries

_RECEIVING_VERBS = frozenset({"get", "take", "eat", "meet", "catch"})


def find_indirect_deeds(narrative: Narrative, clause_index: int) -> Iterator[Deed]:
    """Yield the writer's deeds in a clause that has another subject: `The cop gets both barrels`."""
    clause = narrative.clauses[clause_index]
    verb = narrative.words[clause.verb_index] if clause.verb_index < clause.end else ""
    if clause.subject is not Subject.OTHER or verb not in _get_notable_verbs():
        return
    if verb in get_lexicon().impersonal_verbs:
        yield from _find_impersonal_deeds(narrative, clause_index)
    if _is_receiving_blow(narrative, clause):
        yield Deed(ATTACK, "any", Strength.CLEAR, clause_index, clause.start - 1, clause.mood)


def find_verbless_attack(narrative: Narrative, clause_index: int) -> Deed | None:
    """Return the attack of a clause that is only a means, a preposition and a creature: `A slug for Z1`."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    words = narrative.words
    clause = narrative.clauses[clause_index]
    preposition_index = next(
        (index for index in range(clause.start + 1, clause.end) if words[index] in classes["attack_link"]), 0
    )
    if not preposition_index or not narrative.is_means(preposition_index - 1):
        return None
    if clause.openers and not _continues_own_clause(narrative, clause_index):
        return None
    is_noun_phrase = all(
        words[index] in ("a", "an", "another")
        or words[index] in classes["adjective"]
        or words[index] in classes["blow_modifier"]
        or parse_number(words[index])
        or narrative.has_role(index, Role.TOOL)
        for index in range(clause.start, preposition_index - 1)
    )
    object_words = words[preposition_index + 1 : clause.end]
    has_verb = any(
        word in lexicon.verbs and lexicon.verbs[word].form in (VerbForm.THIRD_PERSON, VerbForm.PAST)
        for word in object_words[:-1]
        if word != "'s"
    ) or not classes["hypothetical"].isdisjoint(object_words)
    has_creature = narrative.has_mention(preposition_index, clause.end, Role.ENEMY) or any(
        word in merge_classes("person", "collective") and next_word in ("", "in", "with")
        for word, next_word in pairwise([*object_words, ""])
    )
    is_at_rest = "in_case" in words or bool(classes["passivity"].intersection(words) - {"not"})
    if has_verb or is_at_rest or not (is_noun_phrase and has_creature):
        return None
    means = words[preposition_index - 1]
    is_shot = means in classes["ammo"] or means in classes["gun"]
    manner = "shoot" if is_shot else "unarmed" if means in classes["limb"] else "any"
    return Deed(ATTACK, manner, Strength.TARGETED, clause_index, preposition_index - 1, clause.mood)


def _continues_own_clause(narrative: Narrative, clause_index: int) -> bool:
    """Return whether only a comma separates the clause from a factual clause with no other subject."""
    previous_clause = narrative.clauses[max(clause_index - 1, 0)]
    return (
        narrative.clauses[clause_index].openers == [","]
        and previous_clause.subject in (Subject.WRITER, Subject.NONE)
        and previous_clause.mood is Mood.ACTUAL
        and merge_classes("negation", "hypothetical", "perfect", "praise").isdisjoint(narrative.word_set)
    )


@cache
def _get_notable_verbs() -> frozenset[str]:
    """Return the verb forms that can produce a deed even if their subject is not the writer."""
    lexicon = get_lexicon()
    return lexicon.impersonal_verbs.union(
        word for word, verb in lexicon.verbs.items() if verb.lemma in _RECEIVING_VERBS
    )


def describes_tool(narrative: Narrative, clause: Clause) -> bool:
    """Return whether `clause`, whose subject is a tool, is a definition: `The sabre is a relic`."""
    verb, article, *_ = *narrative.words[clause.verb_index : clause.end], "", ""
    return verb in get_lexicon().classes["copula"] and article in ("a", "an")


def find_tool_deeds(narrative: Narrative, clause_index: int) -> Iterator[Deed]:
    """Yield the attack in a clause such as `the shotgun roars` or `my bat meets its skull`."""
    lexicon = get_lexicon()
    clause = narrative.clauses[clause_index]
    index, mood = skip_auxiliaries(narrative.words, clause.verb_index, clause.end, clause.mood)
    if narrative.words[index : index + 1] == ["for"] and narrative.has_mention(index, clause.end, Role.ENEMY):
        yield Deed(ATTACK, "any", Strength.WEAK, clause_index, index - 1, mood)  # `my bullet is for Z1`
    if index >= clause.end or narrative.words[index - 1] in ("is", "are", "was", "were", "'s"):
        return
    if narrative.words[index - 1] == "not" and narrative.words[index] in lexicon.weapons:  # `bat not gun`
        return
    verb = lexicon.verbs.get(narrative.words[index])
    intents = {
        phrase.intent for phrase in match_phrases(narrative.words, narrative.mentions, index, clause.end)
    }
    is_discharge = verb is not None and verb.lemma in lexicon.discharge_verbs
    if not (is_discharge or ATTACK in intents or UNKNOWN in intents):
        return
    subject_words = narrative.words[clause.start : clause.verb_index]
    is_gun = find_weapon_kind(" ".join(subject_words)) is ToolKind.GUN or not lexicon.classes[
        "ammo"
    ].isdisjoint(subject_words)
    manner = "shoot" if is_gun else "any" if lexicon.classes["limb"].isdisjoint(subject_words) else "unarmed"
    is_past = verb is not None and verb.form is VerbForm.PAST
    yield Deed(ATTACK, manner, Strength.TARGETED, clause_index, index, mood, is_past)
    if is_discharge and manner != "unarmed":
        yield Deed("discharge", manner, Strength.WEAK, clause_index, index, mood, is_past)


def _find_impersonal_deeds(narrative: Narrative, clause_index: int) -> Iterator[Deed]:
    clause = narrative.clauses[clause_index]
    for phrase in match_phrases(narrative.words, narrative.mentions, clause.verb_index, clause.end):
        if phrase.intent in get_lexicon().impersonal_intents:
            yield Deed(phrase.intent, "", phrase.strength, clause_index, clause.verb_index, clause.mood)


def _is_receiving_blow(narrative: Narrative, clause: Clause) -> bool:
    """Return whether an enemy is the subject of a clause such as `the cop gets both barrels`."""
    lexicon = get_lexicon()
    verb = lexicon.verbs.get(narrative.words[clause.verb_index])
    if verb is None or verb.lemma not in _RECEIVING_VERBS or verb.form is VerbForm.PAST:
        return False
    if not (
        narrative.is_short
        or narrative.words[clause.end - 2 : clause.end] == ["from", "me"]
        or narrative.has_mention(clause.start, clause.verb_index, Role.ENEMY)
    ):
        return False
    object_words = narrative.words[clause.verb_index + 1 : clause.end]
    has_tool = narrative.has_mention(clause.verb_index, clause.end, Role.TOOL)
    is_other_party = narrative.has_mention(clause.verb_index, clause.end, Role.ALLY) or not {
        "its",
        "his",
        "her",
    }.isdisjoint(object_words[:2])
    is_struck = object_words[:1] in (["it"], ["one"]) and object_words[1:2] in (
        ["in"],
        ["between"],
        ["right"],
        ["first"],
    )
    classes = lexicon.classes
    is_struck = (
        is_struck
        or not classes["means"].isdisjoint(object_words)
        or ("to" in object_words and object_words[-1] in classes["body"])
    )
    return not is_other_party and (
        is_struck or has_tool or not lexicon.classes["ammo"].isdisjoint(object_words)
    )
