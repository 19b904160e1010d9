"""The auxiliaries before a verb and the verbs that it governs, with the mood that each implies."""

from pbem.rules.toolkit.reader.clauses import Mood
from pbem.rules.toolkit.reader.lexicon import (
    VerbForm,
    get_lexicon,
    merge_classes,
)

# After "be", these words state a departure.
_DEPARTURE_WORDS = frozenset({"out_of", "gone", "off", "through", "out", "halfway"})


def skip_auxiliaries(words: list[str], index: int, end: int, mood: Mood) -> tuple[int, Mood]:
    """Return the index of the main verb at or after `index`, and `mood` as modified by its auxiliaries."""
    while index < end:
        auxiliary_mood = _get_auxiliary_mood(words[index], words[index + 1] if index + 1 < end else "")
        if auxiliary_mood is None:
            break
        mood = max(mood, auxiliary_mood)
        index += 1
    return index, mood


def _get_auxiliary_mood(word: str, next_word: str) -> Mood | None:
    """Return the mood that `word` gives to the verb after it, or None if `word` is itself the main verb."""
    lexicon = get_lexicon()
    classes = lexicon.classes
    if word not in lexicon.function_words:
        return Mood.ACTUAL if word.endswith("ly") and word not in lexicon.verbs else None
    if word in classes["negation"]:
        return Mood.NEGATED
    if word in ("can", "could") and next_word == "to":  # `do what I can to`
        return Mood.ACTUAL
    if word in ("had_better", "would_better") or (word in ("would", "should") and next_word == "like"):
        return Mood.DESIRED
    if word in ("was", "were") and next_word in ("going", "gonna"):  # an abandoned plan
        return Mood.UNREAL
    if word == "too" or (word in classes["hypothetical"] and (word != "ready" or next_word == "to")):
        return Mood.UNREAL
    next_verb = lexicon.verbs.get(next_word)
    is_before_adverb = next_word in merge_classes("auxiliary", "negation") or next_word.endswith("ly")
    if word in classes["perfect"]:
        return Mood.UNREAL if is_before_adverb or (next_verb and next_verb.form is VerbForm.PAST) else None
    if word in ("do", "does", "did"):
        return Mood.ACTUAL if is_before_adverb or next_verb else None
    if word in classes["copula"] and (
        next_word in _DEPARTURE_WORDS
        or (next_verb.form is not VerbForm.GERUND if next_verb else _may_be_predicative(next_word))
    ):
        return None if next_word in _DEPARTURE_WORDS else Mood.UNREAL  # otherwise a passive
    return Mood.ACTUAL if word in classes["auxiliary"] or word == "to" else None


def _may_be_predicative(word: str) -> bool:
    """Return whether `word`, which follows "be" and is no known verb, is a participle or an adjective."""
    return word.isalpha() and word not in get_lexicon().vocabulary and not word.endswith(("ing", "in", "ly"))


def find_governed_verb(words: list[str], verb_index: int, end: int) -> int | None:
    """Return the index of the next infinitive or gerund that has the subject of the verb at `verb_index`."""
    lexicon = get_lexicon()
    negations = lexicon.classes["negation"]
    governor = lexicon.verbs.get(words[verb_index])
    for index in range(verb_index + 1, end):
        verb = lexicon.verbs.get(words[index])
        if verb is None:
            continue
        previous_word = words[index - 1]
        if verb.form is VerbForm.BASE:
            if previous_word == "to" or (previous_word.endswith("ly") and words[index - 2] == "to"):
                return index
            if index == verb_index + 1 and previous_word in ("wanna", "go", "try"):
                return index
        elif verb.form is VerbForm.GERUND:
            follows_aspect = (
                governor is not None
                and index <= verb_index + 2
                and (
                    governor.lemma in lexicon.governors["aspect"]
                    or (governor.lemma in ("stop", "resist") and words[verb_index - 1] in negations)
                )
            )
            if previous_word in lexicon.classes["gerund_marker"] or (
                follows_aspect
                and (
                    index == verb_index + 1
                    or previous_word in ("on", "in", "out", "to", "about", "up", "for")
                )
            ):
                return index
    return None


def get_governed_mood(governor: str, mood: Mood, is_adjacent: bool) -> Mood:
    """Return the mood of a verb that is governed by the verb `governor`, which has `mood`."""
    governors = get_lexicon().governors
    if governor in ("hesitate", "wait") and mood is Mood.NEGATED:
        return Mood.ACTUAL if governor == "hesitate" else Mood.UNREAL
    if governor in ("stop", "resist") and is_adjacent and mood is Mood.NEGATED:  # `never stop swinging`
        return Mood.ACTUAL
    if is_adjacent or (governor in governors["aspect"] and governor != "keep"):
        return mood
    if governor == "hope":
        return max(mood, Mood.CONDITIONAL)
    if governor == "refuse":
        return Mood.NEGATED
    if governor in governors["unreal"]:
        return max(mood, Mood.UNREAL)
    return max(mood, Mood.DESIRED) if governor in governors["desire"] else mood
