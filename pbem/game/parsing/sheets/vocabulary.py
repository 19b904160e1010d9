"""The contents of `words.toml`, and the keys that one ruleset's sheets have."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from pydantic import BaseModel, field_validator

from pbem.rules import fold
from pbem.rules.data import read_data

NAME_KEY = "Name"
DESCRIPTION_KEY = "Description"
NOTES_KEY = "Notes"
SECRET_KEY = "Secret"
MIN_MISSPELT_KEY_LENGTH = 5


class _WordsFile(BaseModel):
    name_keys: frozenset[str]
    look_keys: frozenset[str]
    secret_keys: frozenset[str]
    prose_keys: frozenset[str]
    remark_keys: frozenset[str]
    health_keys: frozenset[str]
    life_keys: frozenset[str]
    choice_words: frozenset[str]
    negation_words: frozenset[str]
    filler_words: frozenset[str]
    removal_words: frozenset[str]
    name_phrases: frozenset[str]
    introduction_phrases: frozenset[str]
    introduction_words: frozenset[str]
    weak_introduction_phrases: frozenset[str]
    acceptance_words: frozenset[str]
    acceptance_pattern: re.Pattern[str]
    addition_words: frozenset[str]
    term_negations: frozenset[str]
    term_modified_nouns: frozenset[str]
    possession_phrases: frozenset[str]
    weapon_phrases: frozenset[str]
    gear_keys: frozenset[str]
    single_value_keys: frozenset[str]
    ordinal_words: list[str]
    private_pattern: re.Pattern[str]
    description_pattern: re.Pattern[str]
    confirmation_pattern: re.Pattern[str]
    remark_key_pattern: re.Pattern[str]
    number_words: list[str]
    remark_pattern: re.Pattern[str]

    @field_validator("*", mode="before")
    @classmethod
    def normalize_value(cls, value: str | list[str]) -> str | list[str]:
        if isinstance(value, str):
            return "(?:" + value.replace("\n", "") + r")\b"
        return list(map(fold, value))


WORDS = read_data(_WordsFile, __name__, "words.toml")


def is_secret_key(key: str) -> bool:
    """Return whether the line `key` is for the GM alone, as `Secret` and `Secret (GM only)` are."""
    first_word = fold(key.partition(" ")[0])
    return fold(key.partition("(")[0]) in WORDS.secret_keys or first_word == "secret" or "gmonly" in fold(key)


def is_prose_key(key: str) -> bool:
    return fold(key) in WORDS.prose_keys or fold(key) in WORDS.look_keys or is_secret_key(key)


class SheetKeys:
    """The keys of a ruleset's blank form, in order, the other keys that it reads, and its terms by key."""

    def __init__(
        self,
        form_keys: Sequence[str],
        other_keys: Sequence[str] = (),
        terms: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.terms = terms or {}
        self.form_keys = form_keys
        known_keys = [*form_keys, *other_keys, NAME_KEY, SECRET_KEY, "Look", "Appearance"]
        self._keys_by_spelling = {
            **dict.fromkeys(WORDS.name_keys, NAME_KEY),
            **{fold(key).removesuffix("s"): key for key in known_keys},
            **{f"{fold(key)}s": key for key in known_keys},
            **{fold(key): key for key in reversed(known_keys)},
        }
        stems = sorted({re.escape(key.removesuffix("s")) for key in known_keys}, key=len, reverse=True)
        self.pattern = f"(?i:(?:{'|'.join(stems)})s?)(?![^\\W\\d])"

    def find_key(self, label: str) -> str:
        """Return the known key that matches `label` in the singular or the plural, or ""."""
        return self._keys_by_spelling.get(fold(label), "")

    def find_similar_key(self, label: str) -> str:
        """Return the known key that matches `label`, ignoring a misspelling or a bracketed note, or ""."""
        spelling = fold(label.partition("(")[0])
        if key := self.find_key(spelling):
            return key
        candidates = {fold(key): key for key in self.form_keys if fold(key)[:1] == spelling[:1]}
        matches = get_close_matches(spelling, candidates, n=1, cutoff=0.8)
        return candidates[matches[0]] if matches and len(spelling) >= MIN_MISSPELT_KEY_LENGTH else ""

    def expand_labels(self, labels: Sequence[str]) -> list[str]:
        """Return the keys for `labels`: known keys, or the starts of adjacent form keys, as in `B/M/S`."""
        keys = [self.find_similar_key(label) for label in labels]
        if all(keys):
            return keys
        for start in range(len(self.form_keys) - len(labels) + 1):
            keys = list(self.form_keys[start : start + len(labels)])
            if all(fold(key).startswith(fold(label) or "?") for key, label in zip(keys, labels, strict=True)):
                return keys
        return []
