"""Assignment of a mood to each clause that is a condition, a question, or about another time."""

from functools import cache
from itertools import pairwise, takewhile

from pbem.rules.toolkit.reader.clauses import Clause, Mood, Subject
from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon


def assign_moods(words: list[str], sentence: list[Clause], end: int) -> None:
    """Set the mood of each clause of `sentence` that is conditional, a question, or about another time.

    `end` is the index of its closing mark, which may follow a conjunction: `Can I shoot yet?`
    """
    first_index = sentence[0].start - len(sentence[0].openers)
    _assign_opening_moods(words, first_index, sentence)
    if _get_mood_words().isdisjoint(words[first_index : end + 1]):
        return
    classes = get_lexicon().classes
    if words[end : end + 1] == ["?"]:
        main_clause = sentence[1] if _is_vocative(sentence) else sentence[0]
        opening_words = (words[first_index], words[main_clause.start - len(main_clause.openers[1:])])
        is_whole_question = not classes["question"].isdisjoint((*opening_words, words[main_clause.start]))
        for clause in sentence if is_whole_question else sentence[-1:]:
            is_tentative = not is_whole_question and clause.subject is Subject.WRITER
            clause.mood = max(clause.mood, Mood.CONDITIONAL if is_tentative else Mood.UNREAL)
    scope: list[Clause] = []
    for clause in sentence:
        if scope and not classes["contrast"].isdisjoint(clause.openers):
            _assign_scope_moods(words, scope)
            scope = []
        scope.append(clause)
    _assign_scope_moods(words, scope)


def _is_vocative(sentence: list[Clause]) -> bool:
    """Return whether `sentence` opens by addressing an ally: `Bob, are you…`."""
    first_clause = sentence[0]
    is_name = first_clause.subject is Subject.ALLY and first_clause.verb_index >= first_clause.end
    return is_name and len(sentence) > 1 and sentence[1].openers[:1] == [","]


@cache
def _get_mood_words() -> frozenset[str]:
    class_names = ("condition", "temporal", "deferral", "backstory", "period", "unreal_subordinator", "date")
    return frozenset({"?"}).union(*(get_lexicon().classes[name] for name in class_names))


def _assign_opening_moods(words: list[str], start: int, sentence: list[Clause]) -> None:
    """Set the moods that the words at `start`, the first of `sentence`, imply: `No way…`, `Maybe…`."""
    if words[start] == "no_way":
        for clause in sentence[:2]:
            clause.mood = max(clause.mood, Mood.ACTUAL if clause.openers else Mood.NEGATED)
    elif words[start] in ("maybe", "perhaps"):
        for clause in sentence[:2]:
            clause.mood = max(clause.mood, Mood.CONDITIONAL)
    elif has_unreal_opening(words, start) or _is_unmarked_question(words[start : start + 2]):
        for clause in takewhile(lambda clause: "but" not in clause.openers, sentence):
            clause.mood = max(clause.mood, Mood.UNREAL)


def _is_unmarked_question(first_words: list[str]) -> bool:
    """Return whether a sentence opens as `does eating count…` does, whether or not it has a question mark."""
    return first_words[0] == "does" and first_words[-1].endswith("ing") and "thing" not in first_words[-1]


def has_unreal_opening(words: list[str], start: int) -> bool:
    """Return whether the sentence at `start` is marked as imagined or habitual: `In my head…`, `Usually…`."""
    openings = get_lexicon().classes["unreal_opening"]
    first_words = words[start : start + 3]
    return not openings.isdisjoint((words[start], "_".join(first_words[:2]), "_".join(first_words)))


def _assign_scope_moods(words: list[str], scope: list[Clause]) -> None:
    """Set the moods of `scope`, a sequence of clauses without "but"."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    scope_words = words[scope[0].start - len(scope[0].openers) : scope[-1].end]
    is_future = not classes["future"].isdisjoint(scope_words) or ("going", "to") in pairwise(scope_words)
    is_backstory = not classes["backstory"].isdisjoint(scope_words) or _dates_memory(words, scope[0])
    is_governed = False
    for position, clause in enumerate(scope):
        clause_words = words[clause.start : clause.end]
        is_condition = not classes["condition"].isdisjoint(clause.openers) and not _is_politeness_formula(
            clause_words
        )
        is_timed = (
            is_future
            and not classes["temporal"].isdisjoint(clause.openers)
            and clause.subject is not Subject.NONE
        )
        if (is_condition or is_timed) and not is_governed:
            is_governed = True
            if not ("and" in clause.openers or _is_disregarded(words, clause)):
                for earlier_clause in scope[:position]:
                    earlier_clause.mood = max(
                        earlier_clause.mood, Mood.UNREAL if is_future else Mood.CONDITIONAL
                    )
        if "so" in clause.openers:
            is_governed = is_backstory = False
        is_deferred = not classes["deferral"].isdisjoint(clause_words) or (
            is_future and has_date(clause_words)
        )
        is_governed = is_governed or (
            is_deferred
            and (clause.subject is Subject.NONE or clause_words[0] in classes["deferral"])
            and "later" not in clause_words
        )
        is_past = is_backstory and any(
            word in classes["tenseless"]
            or (word in lexicon.verbs and lexicon.verbs[word].form is VerbForm.PAST)
            for word in words[clause.verb_index : clause.verb_index + 2]
        )
        if (
            is_governed
            or is_past
            or (is_deferred and clause.subject is not Subject.NONE)
            or not (
                classes["unreal_subordinator"].isdisjoint(clause.openers)
                or clause_words[1:3] in (["can", "to"], ["could", "to"])
            )
        ):
            clause.mood = max(clause.mood, Mood.UNREAL)


def _is_disregarded(words: list[str], clause: Clause) -> bool:
    """Return whether `clause` is no condition: `without asking if they agree`, `calling that if they…`."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    leading_words = words[max(clause.start - 7, 0) : clause.start - 1]
    is_negated = "without" in leading_words or not classes["negation"].isdisjoint(leading_words)
    *_, noun, conjunction = "", "", *leading_words
    is_reported = conjunction == "that" and noun not in lexicon.verbs and noun not in classes["preposition"]
    return is_reported or (is_negated and not classes["inquiry"].isdisjoint(leading_words[-1:]))


def has_date(clause_words: list[str]) -> bool:
    """Return whether `clause_words` have a day or a week, except in the idiom `into next week`."""
    return "into" not in clause_words and not get_lexicon().classes["date"].isdisjoint(clause_words)


def _dates_memory(words: list[str], clause: Clause) -> bool:
    """Return whether `clause` names an earlier period of life: `when I was seven`, `during the war`."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    if "when" in clause.openers and words[clause.verb_index : clause.verb_index + 1] in (["was"], ["were"]):
        start = clause.verb_index + 1
        nouns = classes["period"] | classes["youth"]
    elif clause.openers == ["before"] or words[clause.start] in classes["period_preposition"]:
        start = clause.start
        nouns = classes["period"]
    else:
        return False
    for word, next_word in pairwise([*words[start : clause.end], "."][:5]):
        is_age = word == words[start] and (word.isdecimal() or word in lexicon.numbers)
        if (is_age or word in nouns) and next_word not in classes["preposition"]:
            return next_word in lexicon.function_words or next_word in ("day", "night", "years")
    return False


def _is_politeness_formula(clause_words: list[str]) -> bool:
    """Return whether `clause_words` are a polite formula, such as `if I can` or `if that's ok`."""
    harmless_words = get_lexicon().classes["harmless_condition"]
    return clause_words[-1] in harmless_words or clause_words[:2] in (["i", "can"], ["i", "may"])
