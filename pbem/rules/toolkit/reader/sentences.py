"""Splitting of a post into sentences, and of each sentence into clauses."""

from functools import cache

from pbem.rules.toolkit.reader.background import Selection
from pbem.rules.toolkit.reader.clauses import SUBJECT_PRONOUNS, Clause, Subject
from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon
from pbem.rules.toolkit.reader.mentions import Mention, Role
from pbem.rules.toolkit.reader.moods import assign_moods
from pbem.rules.toolkit.reader.subjects import SubjectTracker
from pbem.rules.toolkit.reader.tokens import PARAGRAPH_BREAK


def parse_clauses(words: list[str], mentions: dict[int, Mention], selection: Selection) -> list[Clause]:
    """Return the clauses in order. A sentence that is not in `selection` is one unparsed clause."""
    subject_tracker = SubjectTracker(words, mentions)
    clauses: list[Clause] = []
    sentence_number = 1
    paragraph_number = 0
    start = 0
    other_subject = Subject.OTHER  # an enum member is slow to look up
    for position, end in enumerate(selection.ends):
        if start < end and position not in selection.positions:
            clauses.append(
                Clause(start, end, sentence_number, paragraph_number, [], other_subject, end, True)
            )
            subject_tracker.track_background(start, end, paragraph_number)
            sentence_number += 1
        elif start < end and (
            sentence := _split_sentence(words, mentions, range(start, end), sentence_number, paragraph_number)
        ):
            subject_tracker.assign_subjects(sentence)
            assign_moods(words, sentence, end)
            clauses += sentence
            sentence_number += 1
        paragraph_number += end < len(words) and words[end] == PARAGRAPH_BREAK
        start = end + 1
    return clauses


@cache
def _get_boundary_words() -> frozenset[str]:
    class_names = ("pause", "coordinator", "condition", "temporal", "subordinator")
    return SUBJECT_PRONOUNS.union(*(get_lexicon().classes[name] for name in class_names))


def _list_boundaries(words: list[str], mentions: dict[int, Mention], indexes: range) -> list[int]:
    """Return the `indexes` of each conjunction, punctuation mark and subject that starts a clause."""
    verbs = get_lexicon().verbs
    boundary_words = _get_boundary_words()
    boundaries = [index for index in indexes if words[index] in boundary_words]
    for index in filter(mentions.__contains__, indexes[:-1]):
        if mentions[index].role is Role.SELF and words[index] not in boundary_words:
            verb = verbs.get(words[index + 1])
            if verb and verb.form in (VerbForm.THIRD_PERSON, VerbForm.PAST):
                boundaries.append(index)
    return sorted(boundaries)


def _split_sentence(
    words: list[str],
    mentions: dict[int, Mention],
    indexes: range,
    sentence_number: int,
    paragraph_number: int,
) -> list[Clause]:
    clauses = []
    openers: list[str] = []
    start = indexes.start
    for index in _list_boundaries(words, mentions, indexes):
        word = words[index]
        if index > start:
            if word in ("after", "once") and _is_adverbial(words, index):
                continue
            clauses.append(Clause(start, index, sentence_number, paragraph_number, openers))
            openers = []
        if word in SUBJECT_PRONOUNS or index in mentions:
            start = index
        else:
            start = index + 1
            if word == "," and openers[-1:] in (["what"], ["why"], ["how"], ["where"]):
                openers.pop()  # `I don't know what, and…`
            openers.append(word)
    if start < indexes.stop:
        clauses.append(Clause(start, indexes.stop, sentence_number, paragraph_number, openers))
    return clauses


def _is_adverbial(words: list[str], index: int) -> bool:
    """Return whether the "after" or "once" at `index` is not a conjunction: `go after`, `I once shot`."""
    if words[index] == "after":
        return words[index - 1] in ("go", "goes", "went", "going", *words[index + 1 : index + 2])
    return SUBJECT_PRONOUNS.isdisjoint(words[index + 1 : index + 2]) and words[index + 1 : index + 2] not in (
        ["it"],
        ["the"],
    )
