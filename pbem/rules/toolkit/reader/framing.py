"""Marking as unreal the deeds that a post only remembers, imagines, or leaves to others."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from pbem.rules.toolkit.reader.clauses import SUBJECT_PRONOUNS, WRITER_SUBJECTS, Clause, Mood, Subject
from pbem.rules.toolkit.reader.deed import Deed
from pbem.rules.toolkit.reader.lexicon import ATTACK, VerbForm, get_lexicon
from pbem.rules.toolkit.reader.markers import Marker
from pbem.rules.toolkit.reader.mentions import Role, parse_number
from pbem.rules.toolkit.reader.moods import has_date, has_unreal_opening
from pbem.rules.toolkit.reader.narrative import Narrative

_MAX_CONFIRMATION_DISTANCE = 20  # tokens
_MAX_FRAME_LENGTH = 12  # clauses
_MAX_PLAUSIBLE_COUNT = 6  # the most enemies that one deed may have as its object
_MAX_TAG_LENGTH = 4  # words
_OBJECT_LENGTH = 3  # words
_PRESENT_FORMS = (VerbForm.BASE, VerbForm.THIRD_PERSON)
_INTRODUCING_OPENERS = frozenset({":", "-"})
_RESUMING_OPENERS = frozenset({"but", "then", "so", "yet"})


def mark_unreal_deeds(narrative: Narrative, deeds: list[Deed]) -> None:
    """Set `Mood.UNREAL` on each clause of `narrative` that does not happen now, and on its `deeds`."""
    clauses = narrative.clauses
    if not clauses:
        return
    for token_index in narrative.markers.get(Marker.CONFIRMATION, [])[-1:]:
        _confirm_deeds(deeds, token_index)
    indexes = _list_remembered_clauses(narrative, deeds)
    indexes.update(_iterate_recollected_clauses(narrative))
    indexes.update(_iterate_planned_clauses(narrative))
    indexes.update(_iterate_reported_commands(narrative, deeds))
    for token_index in narrative.markers.get(Marker.IMAGINATION, ()):
        indexes.update(_list_imagined_clauses(narrative, token_index))
    for token_index in narrative.markers.get(Marker.ABSENCE, [])[:1]:
        indexes.update(_list_delegated_clauses(narrative, token_index))
    if Marker.DISAVOWAL in narrative.markers:
        indexes.update(range(len(clauses)))
    elif Marker.ABSTENTION in narrative.markers:
        indexes.update(set(range(len(clauses))) - _list_explicit_actions(narrative, deeds))
    for index in indexes:
        clauses[index].mood = max(clauses[index].mood, Mood.UNREAL)
    for deed in deeds:
        if deed.clause_index in indexes and deed.intent != "refusal":
            deed.mood = max(deed.mood, Mood.UNREAL)


def _confirm_deeds(deeds: list[Deed], token_index: int) -> None:
    """Make each unreal deed shortly before `token_index` conditional: `Can I shoot it? If so, I do.`"""
    for deed in deeds:
        if deed.mood is Mood.UNREAL and 0 < token_index - deed.verb_index <= _MAX_CONFIRMATION_DISTANCE:
            deed.mood = Mood.CONDITIONAL


def _list_explicit_actions(narrative: Narrative, deeds: list[Deed]) -> set[int]:
    """Return each clause that still counts beside an abstention: it has a present deed and an enemy."""
    clauses = narrative.clauses
    return {
        deed.clause_index
        for deed in deeds
        if not deed.is_past
        and narrative.has_mention(deed.verb_index, clauses[deed.clause_index].end, Role.ENEMY)
    }


def _iterate_recollected_clauses(narrative: Narrative) -> Iterator[int]:
    """Yield the clauses of each past-tense sentence that names no enemy, in a present-tense recollection."""
    has_cue = not get_lexicon().classes["memory_cue"].isdisjoint(narrative.word_set)
    if not ((has_cue or "had" in narrative.word_set) and _has_present_tense(narrative)):
        return
    for _, items in groupby(narrative.parsed_clauses, lambda item: item[1].sentence_number):
        is_past = False
        for index, clause in items:
            if clause.subject in WRITER_SUBJECTS and not clause.is_subject_implied:
                is_past = _is_remote_past(narrative, clause) or (
                    (is_past or has_cue) and _is_past(narrative, clause)
                )
            if is_past and not narrative.has_mention(clause.start, clause.end, Role.ENEMY):
                yield index


def _is_remote_past(narrative: Narrative, clause: Clause) -> bool:
    """Return whether `clause` is a past perfect, or a past tense that is already known to be unreal."""
    word, next_word, *_ = *narrative.words[clause.verb_index : clause.end], "", ""
    verb = get_lexicon().verbs.get(next_word)
    is_perfect = word in ("had", "would") and verb is not None and verb.form is VerbForm.PAST
    return (is_perfect and next_word != "had") or (clause.mood is Mood.UNREAL and _is_past(narrative, clause))


def _is_past(narrative: Narrative, clause: Clause) -> bool:
    word = narrative.words[min(clause.verb_index, clause.end - 1)]
    verb = get_lexicon().verbs.get(word)
    return word == "had" or (verb is not None and verb.form is VerbForm.PAST and verb.lemma != "be")


def _iterate_planned_clauses(narrative: Narrative) -> Iterator[int]:
    """Yield each clause with "will" that continues a plan for later: `One day I will rest. I will sleep.`"""
    future_words = get_lexicon().classes["future"]
    is_plan = False
    sentences = groupby(enumerate(narrative.clauses), lambda item: item[1].sentence_number)
    for _, group in sentences if not future_words.isdisjoint(narrative.word_set) else ():
        indexes, clauses = zip(*group, strict=True)
        start = clauses[0].start - len(clauses[0].openers)
        words = narrative.words[start : clauses[-1].end]
        is_present = not {"now", "for_now", "right_now", "first", "but"}.isdisjoint(words[:3])
        is_continued = is_plan and not (
            is_present or narrative.has_mention(start, clauses[-1].end, Role.ENEMY)
        )
        is_plan = not future_words.isdisjoint(words) and (
            is_continued or has_unreal_opening(narrative.words, start)
        )
        if is_plan and is_continued:
            yield from indexes


def _list_delegated_clauses(narrative: Narrative, token_index: int) -> list[int]:
    """Return the requests and promises from the sentence of `token_index` on: `Skip me. Shoot one for me.`"""
    lexicon = get_lexicon()
    clauses = narrative.clauses
    first_sentence_number = clauses[narrative.find_clause(token_index)].sentence_number
    indexes = []
    for sentence_number, sentence in groupby(enumerate(clauses), lambda item: item[1].sentence_number):
        is_own = False
        for index, clause in sentence if sentence_number >= first_sentence_number else ():
            words = narrative.words[clause.start : clause.end]
            verb = lexicon.verbs.get(words[0])
            if clause.subject is not Subject.NONE and not clause.is_subject_implied:
                is_own = lexicon.classes["future"].isdisjoint(words) or narrative.has_mention(
                    clause.start, clause.end, Role.ENEMY
                )
            elif verb and verb.form is VerbForm.THIRD_PERSON:
                is_own = True
            if not is_own:
                indexes.append(index)
    return indexes


def _iterate_reported_commands(narrative: Narrative, deeds: list[Deed]) -> Iterator[int]:
    """Yield each imperative that is speech or thought without quotation marks: `Run, says a voice.`"""
    tags = get_lexicon().classes["report_tag"]
    clauses = narrative.clauses
    for deed in deeds if not tags.isdisjoint(narrative.word_set) else ():
        clause = clauses[deed.clause_index]
        if clause.is_subject_implied and not clause.openers and deed.clause_index + 1 < len(clauses):
            next_clause = clauses[deed.clause_index + 1]
            tag_words = narrative.words[next_clause.start : next_clause.end][:_MAX_TAG_LENGTH]
            is_imperative = not narrative.words[clause.start].endswith(("s", "ing", "ed"))
            if (
                is_imperative
                and next_clause.openers == [","]
                and "i" not in tag_words
                and not tags.isdisjoint(tag_words)
            ):
                yield deed.clause_index


def _list_imagined_clauses(narrative: Narrative, token_index: int) -> list[int]:
    """Return the clauses that describe what the expression that ends at `token_index` introduces.

    They follow a colon or a dash, or form the next sentence: `I picture it: I swing, and it falls`.
    """
    clauses = narrative.clauses
    start = narrative.find_clause(token_index) + 1
    if (
        not get_lexicon()
        .classes["perfect"]
        .isdisjoint(narrative.words[clauses[start - 1].start : token_index])
    ):
        return []  # `I have often pictured this` introduces what does happen
    if start < len(clauses) and "how" in clauses[start].openers:
        start += 1
    if start >= len(clauses):
        return []
    first_clause = clauses[start]
    is_introduced = first_clause.sentence_number != clauses[
        start - 1
    ].sentence_number or not _INTRODUCING_OPENERS.isdisjoint(first_clause.openers)
    if not is_introduced or first_clause.paragraph_number != clauses[start - 1].paragraph_number:
        return []

    def is_imagined(index: int) -> bool:
        is_resumed = "but" in clauses[index].openers or not _RESUMING_OPENERS.isdisjoint(first_clause.openers)
        return clauses[index].sentence_number == first_clause.sentence_number and not is_resumed

    return list(takewhile(is_imagined, range(start, min(start + _MAX_FRAME_LENGTH, len(clauses)))))


def _list_remembered_clauses(narrative: Narrative, deeds: list[Deed]) -> set[int]:
    """Return the clause of each memory, and each past-tense clause in its sentence that names no enemy."""
    clauses = narrative.clauses
    tenseless_verbs = get_lexicon().classes["tenseless"]
    past_deeds = [
        deed for deed in deeds if deed.is_past or narrative.words[deed.verb_index] in tenseless_verbs
    ]
    indexes = {
        deed.clause_index for deed in past_deeds if deed.mood < Mood.UNREAL and _is_memory(narrative, deed)
    }
    sentence_numbers = {clauses[index].sentence_number for index in indexes}
    for deed in deeds if indexes else ():
        clause = clauses[deed.clause_index]
        is_same_time = (
            deed.is_past and clause.sentence_number in sentence_numbers and "but" not in clause.openers
        )
        if is_same_time and not narrative.has_mention(clause.start, clause.end, Role.ENEMY):
            indexes.add(deed.clause_index)
    return indexes


def _is_memory(narrative: Narrative, deed: Deed) -> bool:
    """Return whether something dates `deed`, which may be in the past tense, before this round."""
    words = narrative.words
    clause = narrative.clauses[deed.clause_index]
    adverbs = words[max(clause.start - len(clause.openers), deed.verb_index - 2) : deed.verb_index]
    if adverbs[-1:] == ["once"] or (adverbs[-1:] == ["already"] and deed.intent == ATTACK):
        return True
    if _has_occasion(words[deed.verb_index : max(clause.end, deed.verb_index + 1)]):
        return True
    if deed.is_past and _is_anecdote(narrative, deed.verb_index, clause.end):
        return True
    if not deed.is_past or deed.intent != ATTACK:
        return False
    return (
        _is_elsewhere(narrative, deed, clause)
        or _has_remote_object(narrative, deed, clause)
        or _is_past_in_present(narrative, deed.clause_index)
    )


def _is_anecdote(narrative: Narrative, start: int, end: int) -> bool:
    """Return whether the tokens from `start` to `end` are like `climbed out of a bus once`."""
    words = narrative.words[start : end + 1]
    is_dated = "once" in words and SUBJECT_PRONOUNS.isdisjoint(narrative.words[end + 1 : end + 2])
    return is_dated and "a" in words and not narrative.has_mention(start, end, Role.ENEMY)


def _has_occasion(words: list[str]) -> bool:
    """Return whether `words` end with a period of life or a year: `at his own wedding`, `in 2019`."""
    classes = get_lexicon().classes
    is_year = len(words[-1]) == len("2019") and words[-1].isdecimal()
    has_preposition = not classes["period_preposition"].isdisjoint(words[-4:-1])
    return has_preposition and (is_year or words[-1] in classes["period"])


def _is_elsewhere(narrative: Narrative, deed: Deed, clause: Clause) -> bool:
    """Return whether the sentence opens with another place: `Back at the shop…`, `On Mars she shot a…`."""
    opening = narrative.clauses[narrative.find_clause(clause.start - len(clause.openers) - 1)]
    if (
        opening is clause
        or opening.sentence_number != clause.sentence_number
        or opening.end - opening.start < 2
    ):
        return False
    first_word, second_word = narrative.words[opening.start : opening.start + 2]
    prepositions = get_lexicon().classes["period_preposition"]
    is_named = opening.start + 1 not in narrative.mentions and narrative.tokens.is_capitalised(
        opening.start + 1
    )
    next_word = narrative.words[min(deed.verb_index + 1, clause.end - 1)]
    is_indefinite = next_word in ("a", "an") or bool(parse_number(next_word))
    return is_indefinite and (
        (first_word == "back" and second_word in prepositions) or (first_word in prepositions and is_named)
    )


def _has_remote_object(narrative: Narrative, deed: Deed, clause: Clause) -> bool:
    """Return whether the object of `deed` is not in this fight: `shot a man`, `shot ninety drones`."""
    classes = get_lexicon().classes
    start = deed.verb_index + 1
    end = min(start + _OBJECT_LENGTH, clause.end)
    if start == end or narrative.has_means(start, end):
        return False
    first_word = narrative.words[start]
    count = parse_number(first_word) or 0
    if first_word in classes["large_number"] or count > _MAX_PLAUSIBLE_COUNT:
        return True
    is_indefinite = count > 0 or first_word in ("a", "an")
    if is_indefinite and not classes["memory_adverb"].isdisjoint(narrative.words[start : clause.end + 1]):
        return True
    if narrative.has_mention(start, end, Role.ENEMY) or not _has_present_tense(narrative):
        return False
    is_stranger = first_word in ("a", "an") and not classes["person"].isdisjoint(narrative.words[start:end])
    is_plural = first_word.endswith("s") and first_word not in get_lexicon().function_words
    is_elsewhere = (is_indefinite or is_plural) and _opens_with_location(narrative, clause)
    return is_stranger or is_elsewhere or has_date(narrative.words[start : clause.end])


def _has_present_tense(narrative: Narrative) -> bool:
    """Return whether one of the last clauses has an explicit subject and a verb in the present tense."""
    lexicon = get_lexicon()
    for clause in narrative.clauses[-_MAX_FRAME_LENGTH:]:
        if clause.subject is Subject.NONE or clause.is_subject_implied:
            continue
        for word in narrative.words[clause.verb_index : min(clause.verb_index + 2, clause.end)]:
            verb = lexicon.verbs.get(word)
            if word in ("am", "is", "are") or (
                verb and verb.form in _PRESENT_FORMS and word not in lexicon.classes["tenseless"]
            ):
                return True
            if word not in lexicon.classes["auxiliary"]:
                break
    return False


def _opens_with_location(narrative: Narrative, clause: Clause) -> bool:
    """Return whether the sentence of `clause` opens as `At the academy I…` does."""
    earlier_clause = narrative.clauses[narrative.find_clause(clause.start - len(clause.openers) - 1)]
    is_same_sentence = earlier_clause.sentence_number == clause.sentence_number
    return (
        is_same_sentence
        and narrative.words[earlier_clause.start] in get_lexicon().classes["period_preposition"]
    )


def _is_past_in_present(narrative: Narrative, clause_index: int) -> bool:
    """Return whether the past-tense clause `clause_index` only qualifies a noun or a present-tense clause."""
    clause = narrative.clauses[clause_index]
    if not clause_index or narrative.clauses[clause_index - 1].sentence_number != clause.sentence_number:
        return False
    leading_words = narrative.words[max(clause.start - 3, 0) : clause.start]
    return leading_words[-2:] in (["from", "when"], ["time", "when"]) or (
        not clause.openers and leading_words[-2:-1] in (["each"], ["every"])
    )
