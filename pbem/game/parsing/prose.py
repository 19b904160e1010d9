"""Tokenising prose for the aside detector and the answer classifier.

Each function that rewrites text preserves its length, so that offsets stay valid in the original.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

GM_NAME = "GM"
NAME_TOKEN = "NAME"  # replaces a character's name in a normalised sentence
MIN_WRAP_WIDTH = 55
PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
STORY_SYNTAX = re.compile(r'["“”«»*]|\[\[')  # speech, an emote or an inline roll

# An emoji is a word, but its skin tone modifier (U+1F3FB to U+1F3FF) is not.
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[@\u2600-\u27bf\U0001f100-\U0001f3fa\U0001f400-\U0001faff]")
_ASCII_FOLDING_TABLE = bytes(byte if _WORD.match(chr(byte)) else ord(" ") for byte in range(256)).lower()
# A pattern that starts with a character class is searched for several times faster than an alternation.
_SPEECH = re.compile(
    r"[\"“„«'‘](?:(?<!['‘])(?<!=.)(?>[^\"“”«»\n]|\n(?!\n)){0,1000}+[\"”“»]"
    r"|(?<=['‘])(?<![\w=].)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,500}[.!?,]['’])"
)
_SENTENCE = re.compile(r"(?>[^.!?…\n]++|[.!?…]++(?![\s\"”’)*]|$))*+[.!?…]*+[\"”’)*]*+")
_DANGLING_WORD = re.compile(
    r"(?i:\b(?:and|or|then|to|the|a|his|her|not|never|cannot|will|would|i|we)|n['’]t)$"
)


class Span(NamedTuple):
    start: int
    end: int


@lru_cache(maxsize=4096)
def fold_word(word: str) -> str:
    """Return `word` in lower case, without accents, apostrophes or a possessive ending."""
    word = word.casefold()
    if word.isascii() and word.isalnum():
        return word
    word = re.sub(r"['’]s$", "", word)
    decomposed = unicodedata.normalize("NFKD", word)
    return "".join(
        letter for letter in decomposed if letter not in "'’" and not unicodedata.combining(letter)
    )


def split_words(text: str) -> list[str]:
    if text.isascii() and "'" not in text and "@" not in text:  # the same result, five times faster
        return text.encode().translate(_ASCII_FOLDING_TABLE).decode().split()
    return list(map(fold_word, _WORD.findall(text)))


def split_raw_words(text: str) -> list[str]:
    return _WORD.findall(text)


def mask_speech(text: str) -> str:
    """Return `text` with the content of each quotation replaced by underscores, which are not words."""

    def mask_match(match: re.Match[str]) -> str:
        ending = "." if match[0][-2] in ".!?" and len(match[0]) > 2 else ""
        return '"' + ending.rjust(len(match[0]) - 2, "_") + '"'

    return _SPEECH.sub(mask_match, text)


def is_wrapped_line(previous_line: str, line: str) -> bool:
    """Return whether `line` continues the sentence that `previous_line` leaves unfinished."""
    previous_line = previous_line.rstrip()
    if not line.strip() or not previous_line or not (previous_line[-1].isalnum() or previous_line[-1] == ","):
        return False
    if len(previous_line) >= MIN_WRAP_WIDTH and (len(previous_line) <= 80 or line.lstrip()[0].islower()):
        return True
    return bool(_DANGLING_WORD.search(previous_line[-12:]))


def unwrap_lines(text: str) -> str:
    """Return `text` with a space in place of each line break that is inside a sentence."""
    lines = text.split("\n")
    pieces = lines[:1]
    for previous_line, line in pairwise(lines):
        pieces += [" " if is_wrapped_line(previous_line, line) else "\n", line]
    return "".join(pieces)


def iterate_sentences(text: str) -> Iterator[Span]:
    """Yield the span of each sentence. A line break ends a sentence."""
    for match in _SENTENCE.finditer(text):
        if sentence := match[0].lstrip():
            yield Span(match.end() - len(sentence), match.end())


def remove_spans(text: str, spans: Iterable[Span]) -> str:
    """Return `text` without `spans`, which must be in order, and without the whitespace left over."""
    pieces = []
    position = 0
    for start, end in spans:
        pieces.append(text[position:start])
        position = max(position, end)
    if not pieces:
        return text
    result = pieces[0]
    for piece in [*pieces[1:], text[position:]]:
        if not result.strip(" \t") or result.rstrip(" \t").endswith("\n"):
            result = result.rstrip(" \t") + piece.lstrip(" \t").removeprefix("\n")
        else:
            separator = " " if piece.lstrip(" \t")[:1] not in "\n.,;!?" else ""
            result = result.rstrip(" \t") + separator + piece.lstrip(" \t")
    return re.sub(r"\n{3,}", "\n\n", result).strip("\n").rstrip()


class PhraseTable:
    """Maps phrases of one or more words to values, by longest match."""

    def __init__(self, values_by_phrase: Mapping[str, str]) -> None:
        self._values = {tuple(split_words(phrase)): value for phrase, value in values_by_phrase.items()}
        self.words = frozenset(word for phrase in self._values for word in phrase)
        self._max_lengths: dict[str, int] = {}  # by first word
        for words in filter(None, self._values):
            self._max_lengths[words[0]] = max(len(words), self._max_lengths.get(words[0], 0))

    def match_phrase(self, words: list[str], index: int) -> tuple[str, int] | None:
        """Return the value and the word count of the longest phrase that begins at `words[index]`."""
        for length in range(self._max_lengths.get(words[index], 0), 0, -1):
            phrase = tuple(words[index : index + length])
            if phrase in self._values:
                return self._values[phrase], len(phrase)
        return None
