"""Extract words, numbers, stats and names from user input, for model validators and command handlers."""

import re
from collections.abc import Sequence

from pbem.rules import Refusal, fold, whole_number
from pbem.rules.names import find_matching_names
from pbem.rulesets.outcast.models.constants import DEFAULT_UPPER_BOUND, STATS

MAX_LINE_LENGTH = 400
WORD_PATTERN = re.compile(r"[^\W_]+")

_MIN_PREFIX_LENGTH = 3
_NUMBER_PATTERN = re.compile(r"(?:[+-] ?)?(?<![\d.])\d+(?:\.\d+)?")
_SENTENCE_PATTERN = re.compile(r"([^.!?\n]+)([.!?]*)")
_SPEECH_PATTERN = re.compile(r'["“][^"“”]*["”]')
_ASCII_PUNCTUATION = str.maketrans("−–—＋’", "---+'")
_STOP_WORDS = frozenset(
    {"a", "an", "the", "and", "or", "to", "of", "in", "on", "at", "for", "with", "i", "my", "they", "their"}
)
_DIGITS_BY_WORD = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}


def normalize_line(text: str) -> str:
    """Truncate `text` to `MAX_LINE_LENGTH`, collapse whitespace, and use ASCII signs and apostrophes."""
    return " ".join(text[:MAX_LINE_LENGTH].translate(_ASCII_PUNCTUATION).split())


def split_words(text: str) -> list[str]:
    """Return the words of `text`, each normalised by `fold`."""
    return [fold(word) for word in WORD_PATTERN.findall(text)]


def extract_keywords(text: str) -> set[str]:
    """Return the words of `text`, omitting stop words and removing a final "s" from each."""
    return {word.removesuffix("s") for word in split_words(text) if word not in _STOP_WORDS}


def has_phrase(text: str, *phrases: str) -> bool:
    """Return whether `text` contains any of `phrases` as whole words, ignoring case and punctuation."""
    padded_text = f" {' '.join(split_words(text))} "
    return any(f" {' '.join(split_words(phrase))} " in padded_text for phrase in phrases)


def list_statements(text: str) -> list[str]:
    """Return the sentences of the post `text` without final punctuation. Speech and questions are omitted."""
    sentences = _SENTENCE_PATTERN.findall(_SPEECH_PATTERN.sub("…", text))
    return [normalize_line(body) for body, ending in sentences if "?" not in ending and body.strip()]


def extract_numbers(text: str) -> list[str]:
    """Return each number in `text` as a string with its sign. The words "one" to "six" are numbers too."""
    digit_text = re.sub(
        r"[^\W\d]+", lambda match: _DIGITS_BY_WORD.get(match[0].lower(), match[0]), normalize_line(text)
    )
    return [number.replace(" ", "") for number in _NUMBER_PATTERN.findall(digit_text)]


def parse_amount(
    text: str, label: str, default: int | None = None, minimum: int = 0, maximum: int = DEFAULT_UPPER_BOUND
) -> int:
    """Return the number in the first two words of `text`, else its only number, else `default`.

    Raise a `Refusal` that names `label` if the number is missing, ambiguous or out of range.
    """
    numbers = extract_numbers(" ".join(text.split()[:2])) or extract_numbers(text)
    if not numbers and default is not None:
        return default
    if len(numbers) != 1:
        raise Refusal(f"Give {label} as one number.")
    return whole_number(numbers[0], label, minimum, maximum)


def parse_labelled_numbers(text: str, labels: Sequence[str]) -> dict[str, str]:
    """Return numbers by label, from `Gas 1, Food +2`, `1 gas, +2 food`, or `1/2/3` in the order of `labels`.

    Raise `Refusal` if a label is repeated, or if the labels and numbers differ in count.
    """
    labels_by_stem = {label.lower().removesuffix("s"): label for label in labels}
    tokens = re.findall(rf"{_NUMBER_PATTERN.pattern}|[^\W\d_]+", normalize_line(text).lower())
    stems = (token.removesuffix("s") for token in tokens)
    input_labels = [labels_by_stem[stem] for stem in stems if stem in labels_by_stem]
    numbers = extract_numbers(text)
    if not input_labels and len(numbers) in (0, len(labels)):
        return dict(zip(labels, numbers, strict=False))
    if len(input_labels) != len(numbers) or len(set(input_labels)) != len(input_labels):
        raise Refusal(f"Give one number for each name, and name each once: {', '.join(labels)}.")
    return dict(zip(input_labels, numbers, strict=True))


def find_stats(text: str) -> list[str]:
    """Return the distinct stats that `text` names or abbreviates, in order of appearance."""
    words = (word for word in split_words(text) if len(word) >= _MIN_PREFIX_LENGTH)
    return list(dict.fromkeys(stat for word in words for stat in find_matching_names(word, STATS)))
