"""Extraction of each enemy's description from the GM's narration."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

from pbem.rules.toolkit.reader.lexicon import VerbForm, get_lexicon, list_noun_forms
from pbem.rules.toolkit.reader.mentions import Cast, Mention, Role, find_mentions
from pbem.rules.toolkit.reader.tokens import PARAGRAPH_BREAK, tokenize_text

MAX_SCENE_LENGTH = 6000  # characters, counted from the end

_TYPE_NAMES = ("male", "female", "animal", "machine")
_GENDERS = frozenset({"male", "female"})
_APPOSITION_MARKS = frozenset({"", ",", "-", ":", "(", "is", "was", "as", "or"})
_ATTRIBUTE_MARKS = frozenset(
    {
        "in",
        "with",
        "its",
        "his",
        "her",
        "wearing",
        "holding",
        "carrying",
        "wielding",
        "wears",
        "holds",
        "carries",
        "has",
    }
)
_SENTENCE_ENDS = frozenset({".", "?", PARAGRAPH_BREAK, ";"})
_SUFFIX_PATTERN = re.compile(r"(?:ing|ed|es|e|s)$")
_MAX_DESCRIPTION_LENGTH = 14  # words


@dataclass(frozen=True, eq=False)
class SceneIndex:
    """The names of the enemies that each word of the scene describes."""

    attributes: dict[str, set[str]]  # words for what an enemy is, wears or holds: `Z1, a postman in a cap`
    details: dict[str, set[str]]  # `attributes`, plus every other word near an enemy in its sentence
    types: dict[str, set[str]]  # the `_TYPE_NAMES` that apply to each enemy, by enemy name


@lru_cache(maxsize=16)
def index_scene(scene: str, cast: Cast) -> SceneIndex:
    tokens = tokenize_text(scene[-MAX_SCENE_LENGTH:])
    words = tokens.words
    mentions = find_mentions(tokens, cast)
    scene_index = SceneIndex(defaultdict(set), defaultdict(set), defaultdict(set))
    for index, mention in mentions.items():
        if mention.role is Role.ENEMY:
            attributes = [
                *_list_leading_attributes(words, index, mentions),
                *_iterate_trailing_attributes(words, index, mentions),
            ]
            _add_words(scene_index.attributes, attributes, mention)
            _add_words(
                scene_index.details, [*attributes, *_iterate_following_words(words, index, mentions)], mention
            )
            _add_types(scene_index, [*attributes, *_list_pronouns(words, index, mentions)], mention.names)
            if "dead" in attributes:
                _add_words(scene_index.attributes, ["zombie"], mention)
    for name, stem in cast.enemy_stems.items():
        described_genders = scene_index.types[name] & _GENDERS
        _add_types(scene_index, stem.split(), (name,))
        if described_genders:  # the Foreman may be a woman
            scene_index.types[name] -= _GENDERS - described_genders
    return scene_index


def _list_leading_attributes(words: list[str], index: int, mentions: dict[int, Mention]) -> list[str]:
    """Return the adjectives before the name at `index`, and the noun of `a postman called Z1`."""
    lexicon = get_lexicon()
    if index > 1 and words[index - 1] in ("(", "called", "named"):
        return [words[index - 2]]
    start = index
    while (
        start > max(index - 4, 0)
        and words[start - 1] not in lexicon.function_words
        and start - 1 not in mentions
    ):
        verb = lexicon.verbs.get(words[start - 1])
        if verb and verb.form is VerbForm.THIRD_PERSON:
            break
        start -= 1
    collective = words[start - 2 : start - 1] if words[start - 1] == "of" else []  # `a flock of gulls`
    is_apposition = start > 2 and words[start - 2 : start] in ([",", "a"], [",", "an"])
    if is_apposition:  # `Lot nine, a golem`
        sentence_starts = (
            first for first in range(start - 3, max(start - 6, -1), -1) if words[first - 1] == "."
        )
        first_index = next(sentence_starts, start)
        if mentions.keys().isdisjoint(range(first_index, start)):
            return words[first_index:index]
    return collective + words[start:index]


def _list_pronouns(words: list[str], index: int, mentions: dict[int, Mention]) -> list[str]:
    """Return the possessives that follow the name at `index` before any other name does."""
    # The following words describe the animal's owner: `a dog at her heel`.
    if words[index] in get_lexicon().classes["animal"]:
        return []
    indexes = takewhile(
        lambda later: (
            words[later] not in _SENTENCE_ENDS and mentions.get(later, mentions[index]) == mentions[index]
        ),
        range(index + 1, min(index + _MAX_DESCRIPTION_LENGTH, len(words) - 1)),
    )
    return [
        words[later]
        for later in indexes
        if words[later] in ("his", "her") and words[later + 1] not in get_lexicon().function_words
    ]


def _iterate_following_words(words: list[str], index: int, mentions: dict[int, Mention]) -> Iterator[str]:
    """Yield the words after the name at `index`, up to the next enemy or the next independent clause."""
    for position in range(index + 1, min(index + 1 + 2 * _MAX_DESCRIPTION_LENGTH, len(words))):
        word = words[position]
        mention = mentions.get(position)
        starts_clause = word == "and" and (
            words[position - 1] == ","
            or any(
                later in mentions and "." not in words[position:later]
                for later in range(position, position + 5)
            )
        )
        if word in _SENTENCE_ENDS or starts_clause or (mention and mention.role is Role.ENEMY):
            return
        if not mention and not word.isdecimal():
            yield word


def _iterate_trailing_attributes(words: list[str], index: int, mentions: dict[int, Mention]) -> Iterator[str]:
    """Yield the words of each appositive or possessive phrase after the name at `index`."""
    lexicon = get_lexicon()
    following_words = list(_iterate_following_words(words, index, mentions))[:_MAX_DESCRIPTION_LENGTH]
    is_attribute = False
    has_verb = False
    for previous_word, word in pairwise(["", *following_words]):
        is_apposition = word in ("a", "an", "the", "once", "someone") and previous_word in _APPOSITION_MARKS
        if (
            is_apposition
            or (word == "of" and not previous_word)
            or (word in _ATTRIBUTE_MARKS and not (has_verb and word == "in"))
        ):
            is_attribute = True
        elif word in lexicon.function_words:
            is_attribute = is_attribute and (word in lexicon.classes["determiner"] or word in ("of", "and"))
        elif previous_word == "has" and word in lexicon.verbs:
            is_attribute = False
        elif is_attribute:
            yield word
        else:
            has_verb = True


def _add_words(names_by_word: dict[str, set[str]], words: list[str], mention: Mention) -> None:
    lexicon = get_lexicon()
    for word in words:
        if (
            word not in lexicon.function_words
            and word not in lexicon.numbers
            and word not in lexicon.classes["filler"] - {"dead"}
        ):
            endings = {word[index:] for index in range(3, len(word) - 3)}
            garments = endings & lexicon.classes["attire"]  # a bathrobe is also a robe
            for form in [*lexicon.synonyms.get(word, ()), *_list_related_forms(word), *garments]:
                names_by_word[form].update(mention.names)


def _list_related_forms(word: str) -> set[str]:
    """Return the words that share the stem of `word`: "stripes" for "striped", "crawler" for "crawling"."""
    stem = _SUFFIX_PATTERN.sub("", word) if len(word) > 4 else word
    suffixes = ("", "e", "s", "es", "ed", "er", "ers", "ing", f"{stem[-1]}er") if len(stem) > 3 else ()
    return {*list_noun_forms(word), *(stem + suffix for suffix in suffixes)}


def _add_types(scene_index: SceneIndex, words: list[str], names: tuple[str, ...]) -> None:
    classes = get_lexicon().classes
    for name in names:
        scene_index.types[name].update(
            type_name for type_name in _TYPE_NAMES if not classes[type_name].isdisjoint(words)
        )
