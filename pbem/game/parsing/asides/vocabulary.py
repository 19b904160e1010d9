"""The contents of `words.toml`."""

from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from pbem.game.parsing.keyword_filter import FilteredPatterns
from pbem.game.parsing.patterns import expand_pattern
from pbem.game.parsing.prose import PhraseTable
from pbem.rules.data import read_data


class _WordsFile(BaseModel):
    marker_words: dict[str, str]
    misspellable: dict[str, str]
    standalone: dict[str, str]
    non_readers: dict[str, str]
    fragments: dict[str, str]
    phrases: dict[str, str]
    label_phrases: dict[str, str]
    pointer_phrases: dict[str, str]


class AsideVocabulary(NamedTuple):
    word_classes: PhraseTable
    standalone_words: PhraseTable
    non_reader_words: PhraseTable
    phrase_patterns: FilteredPatterns  # each is named after its rule
    label_patterns: FilteredPatterns
    pointer_patterns: FilteredPatterns


@cache
def load_vocabulary() -> AsideVocabulary:
    data = read_data(_WordsFile, __name__, "words.toml")
    return AsideVocabulary(
        PhraseTable(_list_misspellings(data.misspellable) | _split_lists(data.marker_words)),
        PhraseTable(_split_lists(data.standalone)),
        PhraseTable(_split_lists(data.non_readers)),
        _expand_patterns(data.phrases, data.fragments),
        _expand_patterns(data.label_phrases, data.fragments),
        _expand_patterns(data.pointer_phrases, data.fragments),
    )


def _expand_patterns(patterns: dict[str, str], fragments: dict[str, str]) -> FilteredPatterns:
    return FilteredPatterns({name: expand_pattern(pattern, fragments) for name, pattern in patterns.items()})


def _split_lists(lists_by_class: dict[str, str]) -> dict[str, str]:
    """Return the class of each phrase in the comma-separated `lists_by_class`."""
    return {phrase.strip(): name for name, phrases in lists_by_class.items() for phrase in phrases.split(",")}


def _list_misspellings(lists_by_class: dict[str, str]) -> dict[str, str]:
    """Return the class of each word with one letter, other than its first, deleted or transposed."""
    classes_by_misspelling = {}
    for word, name in _split_lists(lists_by_class).items():
        for index in range(1, len(word)):
            prefix = word[:index]
            classes_by_misspelling[prefix + word[index + 1 :]] = name
            classes_by_misspelling[prefix + word[index : index + 2][::-1] + word[index + 2 :]] = name
    return classes_by_misspelling
