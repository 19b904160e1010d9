"""Finding the verb phrases of which the writer is the subject."""

from pbem.rules.toolkit.reader.clauses import WRITER_SUBJECTS, Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.deed_context import adjust_strengths, resolve_trigger_pulls
from pbem.rules.toolkit.reader.indirect_deeds import (
    describes_tool,
    find_indirect_deeds,
    find_tool_deeds,
    find_verbless_attack,
)
from pbem.rules.toolkit.reader.lexicon import (
    VerbForm,
    get_lexicon,
)
from pbem.rules.toolkit.reader.mentions import Role
from pbem.rules.toolkit.reader.narrative import Narrative
from pbem.rules.toolkit.reader.phrases import match_phrases
from pbem.rules.toolkit.reader.verb_chains import find_governed_verb, get_governed_mood, skip_auxiliaries

_NON_FINITE_GOVERNORS = frozenset({"will", "would", "can", "could", "might", "has", "'s"})


def find_deeds(narrative: Narrative) -> list[Deed]:
    """Return the writer's deeds in reading order, including negated and hypothetical deeds."""
    deeds: list[Deed] = []
    carried_mood = Mood.ACTUAL
    described_sentence = 0  # the number of the last sentence that says what the writer's tool is
    for clause_index, clause in narrative.parsed_clauses:
        if narrative.clauses[clause_index - 1].is_background:
            carried_mood = Mood.ACTUAL
        if narrative.is_short and (verbless_attack := find_verbless_attack(narrative, clause_index)):
            deeds.append(verbless_attack)
        elif clause.subject in WRITER_SUBJECTS:
            carried_mood = _scan_own_clause(narrative, clause_index, carried_mood, deeds)
        elif clause.subject is Subject.TOOL:
            carried_mood = Mood.ACTUAL
            if describes_tool(narrative, clause):
                described_sentence = clause.sentence_number
            elif clause.sentence_number != described_sentence or "then" in clause.openers:
                deeds += find_tool_deeds(narrative, clause_index)
        elif clause.subject is not Subject.NONE or not clause.openers:
            carried_mood = Mood.ACTUAL
            deeds += find_indirect_deeds(narrative, clause_index)
    resolve_trigger_pulls(deeds)
    return adjust_strengths(narrative, deeds)


def _scan_own_clause(narrative: Narrative, clause_index: int, carried_mood: Mood, deeds: list[Deed]) -> Mood:
    """Append the deeds of the writer's clause to `deeds`. Return the mood that the next clause may share."""
    clause = narrative.clauses[clause_index]
    is_coordinated = clause.is_subject_implied and _shares_mood(narrative, clause_index, carried_mood)
    mood = max(clause.mood, carried_mood) if is_coordinated else clause.mood
    if deeds and _continues_infinitive(narrative, clause_index, deeds[-1]):
        mood = max(mood, deeds[-1].mood)
    mood = _scan_verbs(narrative, clause_index, mood, deeds)
    is_aside = (
        is_coordinated
        and mood is Mood.UNREAL
        and narrative.words[clause.start] not in get_lexicon().classes["perfect"]
    )
    return carried_mood if is_aside or _is_parenthetical(narrative, clause_index) else mood


def _is_parenthetical(narrative: Narrative, clause_index: int) -> bool:
    """Return whether a comma ends a time limit or a simile: `I wait until I can see it, and fire`."""
    clause = narrative.clauses[clause_index]
    words = narrative.words
    return (
        clause.is_subordinate
        and words[clause.start - 1] in ("until", "like", "as_if", "as_though")
        and words[clause.end : clause.end + 1] == [","]
    )


def _continues_infinitive(narrative: Narrative, clause_index: int, previous_deed: Deed) -> bool:
    """Return whether the clause is a further infinitive: `She tells him to duck, turn and run`."""
    verbs = get_lexicon().verbs
    words = narrative.words
    clause = narrative.clauses[clause_index]
    verb = verbs.get(words[clause.start])
    if not (clause.is_subject_implied and clause.openers and verb and verb.form is VerbForm.BASE):
        return False
    if narrative.is_first_person or previous_deed.clause_index != clause_index - 1:
        return False  # in the first person, a main verb has the same form
    is_listed = previous_deed.verb_index == narrative.clauses[clause_index - 1].start
    previous_verb = verbs.get(words[previous_deed.verb_index])
    is_infinitive = is_listed and previous_verb is not None and previous_verb.form is VerbForm.BASE
    return previous_deed.mood is Mood.UNREAL and (
        is_infinitive or words[previous_deed.verb_index - 1] == "to"
    )


def _shares_mood(narrative: Narrative, clause_index: int, mood: Mood) -> bool:
    """Return whether the clause inherits `mood` from the previous clause: `I do not run or hide`."""
    lexicon = get_lexicon()
    previous_clause = narrative.clauses[max(clause_index - 1, 0)]
    clause = narrative.clauses[clause_index]
    verb = lexicon.verbs.get(narrative.words[clause.start])
    auxiliary = narrative.words[min(previous_clause.verb_index, previous_clause.end - 1)]
    is_embedded = previous_clause.is_subordinate and previous_clause.openers in ([], ["what"])
    if is_embedded and clause.openers == [",", "and"]:
        return False  # the comma ends the embedded clause
    if verb and verb.form is VerbForm.THIRD_PERSON and auxiliary in _NON_FINITE_GOVERNORS:
        return False  # the auxiliary would need an infinitive or a participle
    if mood is Mood.NEGATED:
        return "or" in clause.openers or "nor" in clause.openers
    return bool(clause.openers) and {",", "and", "or"}.issuperset(clause.openers)


def _scan_verbs(narrative: Narrative, clause_index: int, mood: Mood, deeds: list[Deed]) -> Mood:
    """Append to `deeds` those of the clause's main verb and of each verb that it governs.

    Return the mood of the main verb.
    """
    lexicon = get_lexicon()
    classes = lexicon.classes
    words = narrative.words
    clause = narrative.clauses[clause_index]
    is_attempt = _is_trial(words, clause)
    index, mood = skip_auxiliaries(words, clause.verb_index + is_attempt, clause.end, mood)
    clause_mood = mood
    while index < clause.end:
        verb = lexicon.verbs.get(words[index])
        is_past = verb is not None and verb.form is VerbForm.PAST
        is_participle = words[index].endswith("ing") and index == clause.start and bool(clause.openers)
        phrases = match_phrases(narrative.words, narrative.mentions, index, clause.end)
        for phrase in phrases:
            deeds.append(
                Deed(
                    phrase.intent,
                    phrase.manner,
                    phrase.strength,
                    clause_index,
                    index,
                    mood,
                    is_past,
                    is_attempt,
                    is_participle,
                )
            )
        next_index = find_governed_verb(words, index, clause.end)
        if next_index is None:
            break
        if verb:
            is_attempt = is_attempt or verb.lemma in lexicon.governors["attempt"]
            mood = get_governed_mood(verb.lemma, mood, is_adjacent=next_index == index + 1)
            if verb.lemma == "hesitate" and mood is Mood.ACTUAL:
                clause_mood = mood
        between_words = words[index + 1 : next_index]
        if not classes["negation"].isdisjoint(between_words):
            mood = Mood.NEGATED
        elif (
            not classes["hypothetical"].isdisjoint(between_words)
            or "too" in between_words
            or (
                narrative.has_role(next_index - 2, Role.ALLY)
                and verb
                and verb.lemma not in ("run", "go", "rush", "move", "kneel", "drop", "turn")
            )
        ):
            mood = max(mood, Mood.UNREAL)
        index = next_index
    return max(clause_mood, mood) if mood is Mood.DESIRED else clause_mood


def _is_trial(words: list[str], clause: Clause) -> bool:
    """Return whether `clause` completes `see if I can`, which states an attempt."""
    return (
        "if" in clause.openers
        and words[clause.start - 2] in ("see", "sees")
        and words[clause.verb_index : clause.verb_index + 1] == ["can"]
    )
