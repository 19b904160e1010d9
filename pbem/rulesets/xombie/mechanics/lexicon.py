"""Tokenisation and stemming of English text, and the word lists of `lexicon.toml`."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

from pydantic import BaseModel, field_validator

from pbem.rules.data import read_data
from pbem.rules.names import find_matching_names
from pbem.rules.toolkit.weapons import list_weapon_nouns
from pbem.rules.words import remove_article
from pbem.rulesets.xombie.rulebook import RULEBOOK

MAX_ANALYSED_TEXT_LENGTH = 12_000  # inference, grading and cues ignore any later characters of a text

_WORD_PATTERN = re.compile(r"[^\W\d_]{1,30}")
# Matches the separator in "head-butt". It starts with the separator, so that the search is fast.
_COMPOUND_SEPARATOR_PATTERN = re.compile(
    r"[- ](?=butt|flip|cut|kick|handed|house)"
    r"(?:(?<=\b(?:head|back|drop|bare).)|(?<=\b(?:front|upper|round).))"
)


class Lexicon(BaseModel):
    """The word lists, each as a set of stems."""

    attack_verbs: frozenset[str]
    passive_verbs: frozenset[str]
    injection_words: frozenset[str]
    enemy_nouns: frozenset[str]
    non_gun_nouns: frozenset[str]
    strong_verbs: frozenset[str]
    anatomy_words: frozenset[str]
    sensory_words: frozenset[str]
    stop_words: frozenset[str]
    weapon_nouns_by_class: dict[str, frozenset[str]]

    @field_validator("*", mode="before")
    @classmethod
    def _stem_word_lists(cls, value: str | dict[str, str]) -> object:
        if isinstance(value, str):
            return extract_stems(value)
        return {key: extract_stems(text) for key, text in value.items()}

    @cached_property
    def gun_nouns(self) -> frozenset[str]:
        return _stem_weapon_nouns(["gun"])

    @cached_property
    def weapon_nouns(self) -> frozenset[str]:
        """The stems of every noun that implies a weapon class."""
        return _stem_weapon_nouns(RULEBOOK.classes_by_weapon_type).union(*self.weapon_nouns_by_class.values())

    @cached_property
    def vivid_words(self) -> frozenset[str]:
        return self.strong_verbs | self.anatomy_words | self.sensory_words

    @cached_property
    def fight_words(self) -> frozenset[str]:
        """The stems of the vivid words, action verbs and weapons."""
        return self.vivid_words | self.attack_verbs | self.passive_verbs | self.gun_nouns | self.weapon_nouns

    def has_attack_verb(self, stems: Iterable[str]) -> bool:
        return not self.attack_verbs.isdisjoint(stems)


def _stem_weapon_nouns(weapon_types: Iterable[str]) -> frozenset[str]:
    nouns = (noun for weapon_type in weapon_types for noun in list_weapon_nouns(weapon_type))
    return frozenset(stem_word(noun) for noun in nouns if noun.isalpha())


@cache
def get_lexicon() -> Lexicon:
    return read_data(Lexicon, __name__, "lexicon.toml")


@lru_cache(maxsize=4096)
def stem_word(word: str) -> str:
    # Imported on first use, because the package loads stemmers for thirty languages.
    import snowballstemmer  # type: ignore[import-untyped]

    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=8)  # grading splits one action several times
def split_words(text: str) -> list[str]:
    """Return the case-folded words of `text`, with compounds such as "head-butt" joined."""
    folded_text = text[:MAX_ANALYSED_TEXT_LENGTH].casefold()
    return _WORD_PATTERN.findall(_COMPOUND_SEPARATOR_PATTERN.sub("", folded_text))


@lru_cache(maxsize=64)
def extract_stems(text: str) -> frozenset[str]:
    return frozenset(map(stem_word, split_words(text)))


@lru_cache(maxsize=64)
def extract_content_stems(text: str) -> frozenset[str]:
    """Return the stems of `text` that have three or more letters, excluding stop words and enemy nouns."""
    lexicon = get_lexicon()
    stems = extract_stems(text) - lexicon.stop_words - lexicon.enemy_nouns
    return frozenset(stem for stem in stems if len(stem) > 2)


def remove_unmatched_article(input_text: str, names: Iterable[str]) -> str:
    """Remove a leading article, as in "the horde", unless `input_text` already matches one of `names`."""
    return input_text if find_matching_names(input_text, names) else remove_article(input_text)


def format_excerpt(text: str, max_length: int = 70) -> str:
    """Return `text` on one line, truncated at a word boundary if it exceeds `max_length`."""
    line = " ".join(text[: max_length * 4].split())
    return line if len(line) <= max_length else line[:max_length].rsplit(" ", 1)[0] + "…"
