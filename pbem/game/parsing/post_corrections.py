"""Parsing a short reply to a receipt as a correction (`no, I meant X`) or as the answer to a question."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise

from pbem.game.parsing.patterns import load_pattern
from pbem.game.parsing.prose import STORY_SYNTAX
from pbem.rules.toolkit.reader.lexicon import get_lexicon

MAX_CORRECTION_LENGTH = 120  # characters
MAX_PHRASE_WORD_COUNT = 7
MAX_IMPERATIVE_WORD_COUNT = 5
MIN_PREFIX_LENGTH = 4  # a shorter word must equal a word of the name
MIN_SPELLING_SIMILARITY = 0.85
MAX_RETRACTION_LENGTH = 80  # characters

_PARTIAL_CORRECTION = re.compile(r"\b(?:not the|not my|i meant)\b", re.IGNORECASE)  # "the leg, not the arm"
_RETRACTION_END = re.compile(r"[.,;:!…]+| [-–—] |\n|\Z| (?=[Ii]\b)")


@dataclass(frozen=True, slots=True)
class Correction:
    intended: str  # the normalised words for what the writer meant
    rejected: str  # the normalised words after "not"
    is_explicit: bool  # the reply says "I meant"
    has_marker: bool  # the reply has a word such as "no" or "not"
    denies_attack: bool = False  # `I'm not attacking`; `rejected` is then the object of the denied attack
    rejects_choices: bool = False  # `none of those`; `denies_attack` is then True too
    denies_action: bool = False  # `no roll, just the speech`
    is_refusal: bool = False  # `no` or `nothing`, and no other word
    is_reversal: bool = False  # `actually no, go for the cop`
    disputes_count: bool = False  # `that's three actions`
    is_contradiction: bool = False  # `no, she fires twice`: a denial, and a clause about the writer


def parse_correction(text: str, writer: str) -> Correction | None:
    """Return the parts of `text`, or None if it is too long or has speech, an emote or a roll."""
    if len(text) > MAX_CORRECTION_LENGTH or STORY_SYNTAX.search(text):
        return None
    words = _normalize_text(text)
    if get_pattern("action_denial").fullmatch(words):
        return Correction("", "", False, True, denies_action=True)
    denial = get_pattern("attack_denial").fullmatch(words)
    if denial and denial["SUBJECT"] in (None, *list_keywords(writer)):
        return Correction(
            denial["INTENDED"] or "",
            denial["OBJECT"] or "",
            is_explicit=True,
            has_marker=True,
            denies_attack=True,
            rejects_choices=bool(denial["CHOICES"]),
        )
    if get_pattern("action_count").fullmatch(words):
        return Correction("", "", True, True, disputes_count=True)
    explicit_match = get_pattern("explicit_prefix").match(words)
    explicit_match = explicit_match or get_pattern("objection").match(words)
    prefix_match = explicit_match or get_pattern("implicit_prefix").match(words)
    words = words[prefix_match.end() if prefix_match else 0 :].strip(" ,")
    match = get_pattern("leading_rejection").fullmatch(words)
    match = match or get_pattern("trailing_rejection").fullmatch(words)
    if match is None:
        is_reversal = bool(get_pattern("reversal").match(_normalize_text(text)))
        return Correction(
            words,
            "",
            bool(explicit_match),
            bool(prefix_match),
            is_refusal=bool(get_pattern("refusal").fullmatch(_normalize_text(text))),
            is_reversal=is_reversal,
            is_contradiction=_is_contradiction(text, writer),
        )
    is_explicit = bool(explicit_match or get_pattern("explicit_prefix").search(words))
    return Correction(match["INTENDED"] or "", match["REJECTED"], is_explicit, has_marker=True)


def _is_contradiction(text: str, writer: str) -> bool:
    match = get_pattern("contradiction").fullmatch(_normalize_text(text))
    return match is not None and match["SUBJECT"] in (
        "i",
        "im",
        "he",
        "hes",
        "she",
        "shes",
        *list_keywords(writer),
    )


def find_replacement(text: str) -> str | None:
    """Return what follows a retraction such as "scratch that" at the start of `text`, or else None."""
    for delimiter in _RETRACTION_END.finditer(text[:MAX_RETRACTION_LENGTH]):
        head = text[: delimiter.start()]
        if not STORY_SYNTAX.search(head) and get_pattern("retraction").fullmatch(_normalize_text(head)):
            replacement = text[delimiter.end() :].strip()
            return None if _PARTIAL_CORRECTION.search(replacement[:MAX_CORRECTION_LENGTH]) else replacement
    return None


def is_noun_phrase(phrase: str, names: Iterable[str]) -> bool:
    """Return whether `phrase` is short and has no subject pronoun or finite verb, outside `names`."""
    words = phrase.split()
    if len(words) > MAX_PHRASE_WORD_COUNT or get_pattern("sentence_word").search(phrase):
        return False
    lexicon = get_lexicon()
    name_words = {word for name in names for word in list_keywords(name)}
    if words and words[0] in lexicon.classes["determiner"]:  # "gun" in "the flare gun" is not a verb
        name_words.update(word for word in words if not word.endswith(("s", "ed")))
    return not any(
        word in lexicon.verbs
        and word not in name_words
        and previous_word not in lexicon.classes["determiner"]
        and not (previous_word and word.endswith("ing"))
        for previous_word, word in pairwise(["", *words])
    )


def is_answer_phrase(phrase: str) -> bool:
    """Return whether `phrase` refers to the game's mechanics, or is a short imperative: `sneak past`."""
    words = phrase.split()
    is_short = 0 < len(words) <= MAX_IMPERATIVE_WORD_COUNT
    is_imperative = is_short and words[0] in get_lexicon().verbs and not words[0].endswith(("s", "ed", "ing"))
    return is_imperative or bool(get_pattern("answer_word").search(phrase))


def is_action_name(phrase: str, name: str) -> bool:
    """Return whether `phrase` is `name`, with at most words of request: `roll keep your cool please`."""
    name_keywords = list_keywords(name)
    keywords = [
        keyword
        for keyword in list_keywords(phrase)
        if keyword in name_keywords or not get_pattern("request_word").fullmatch(keyword)
    ]
    return bool(keywords) and keywords == name_keywords


def has_name_as_subject(phrase: str, names: Iterable[str]) -> bool:
    """Return whether a word of `names` directly precedes an unknown word, which may be its verb."""
    name_words = {word for name in names for word in list_keywords(name)}
    return any(
        word in name_words and next_word not in name_words and bool(list_keywords(next_word))
        for word, next_word in pairwise(phrase.split())
    )


def list_keywords(text: str) -> list[str]:
    return [word for word in _normalize_text(text).split() if not get_pattern("ignored_word").fullmatch(word)]


def find_best_names(phrase: str, names: Collection[str]) -> list[str]:
    """Return the `names` that match the most keywords of `phrase`, exactly, by prefix or by spelling."""
    keywords = list_keywords(phrase)
    scores = {name: sum(score_keyword(keyword, name) for keyword in keywords) for name in names}
    best_score = max(scores.values(), default=0)
    return [name for name, score in scores.items() if score == best_score > 0]


def score_keyword(keyword: str, name: str) -> int:
    """Return 2 if `keyword` is a word of `name`, 1 if it is a prefix or a misspelling of one, or else 0."""
    name_words = list_keywords(name)
    if keyword in name_words:
        return 2
    is_prefix = any(word.startswith(keyword) for word in name_words)
    is_similar = is_prefix or get_close_matches(keyword, name_words, cutoff=MIN_SPELLING_SIMILARITY)
    return int(len(keyword) >= MIN_PREFIX_LENGTH and bool(is_similar))


def _normalize_text(text: str) -> str:
    tokens = re.findall(r"\w+|[.,;:!?…]+| [-–—] ", re.sub("['’]", "", text.lower()))
    return " ".join(token if token[0].isalnum() else "," for token in tokens).strip(" ,")


def get_pattern(name: str) -> re.Pattern[str]:
    return load_pattern("post_corrections.toml", name)
