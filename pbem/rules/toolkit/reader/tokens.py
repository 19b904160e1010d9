"""Splitting a post into normalised words, without its speech and its out-of-character notes."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import compress, count, filterfalse

from pbem.rules.prose import SPEECH_PATTERN
from pbem.rules.toolkit.reader.lexicon import get_lexicon, merge_classes

PARAGRAPH_BREAK = "|"  # an ASCII character, which keeps the text quick to change to lower case
SPEECH_MARK = '"'

_PUNCTUATION_MARKS = ',.?!;:()"&+@…—–-'
# Each pattern starts with a literal, which makes it several times faster than one that matches every word.
_PARAGRAPH_BREAK_PATTERN = re.compile(r"\n(?=[ \t\r]{0,40}\n|[-*•] )")
_INNER_HYPHEN_PATTERN = re.compile(r"-(?<=\w-)")
_ABBREVIATION_PATTERN = re.compile(r"\.(?:(?<=\b[MD]r\.)|(?<=\bMrs\.)|(?<=\bvs\.))")
_STRAY_APOSTROPHE_PATTERN = re.compile(r"'(?!(?:s|m|re|ll|d|ve|em|im|t|S|M|RE|LL|T)\b)")
_SYMBOL_PATTERN = re.compile(rf"[^a-zA-Z\d\s'{re.escape(_PUNCTUATION_MARKS)}](?<![^\W_])")
_ACCENTED_LETTER_PATTERN = re.compile(r"[^\0-\x7f…—–]")
_ASCII_SYMBOL_TRANSLATION = {code: " " for code in range(128) if _SYMBOL_PATTERN.match(chr(code))}
_NOTE_PATTERN = re.compile(
    r"\(\([^()]{0,2000}\)\)|\[\[(?>[^\[\]]|\[[^\[\]]{0,60}\]){0,200}+\]\]"
    r"|\(\s?(?:ooc|OOC)\b[^()\[\]]{0,2000}[)\]]|\[\s?(?:ooc|OOC)\b[^()\[\]]{0,2000}[)\]]"
    r"|\n[ \t]{0,8}(?:ooc|OOC|Ooc|PS|P\.S\.|//)[:\s](?:[^\n]|\n(?=[a-z]))*|OOC:[^\n]*"
)
_OOC_LABEL_PATTERN = re.compile(r"\W*ooc\W*", re.IGNORECASE)
_HEX_PATTERN = re.compile(r"[a-z]{1,2}\d{1,2}")
_SCARE_QUOTE_PATTERN = re.compile(r"(?i:the|that|my) .\w+(?: \w+)?.")


@dataclass
class Tokens:
    """The words and punctuation marks of a text, as parallel lists."""

    narration: str  # the text, with speech and notes blanked out
    speeches: list[str]
    notes: list[str]  # the words of each `OOC:` note
    words: list[str]  # in lower case, with standard spelling and with compounds joined
    spaced_text: str  # `narration`, with white space between its tokens
    joined_indexes: list[int]  # the words of `spaced_text` that continue a compound, the last first

    @cached_property
    def source_words(self) -> list[str]:
        """Each token as written; for a compound, its first word."""
        source_words = self.spaced_text.split()
        for index in self.joined_indexes:
            del source_words[index]
        return source_words

    @cached_property
    def offsets(self) -> list[int]:
        """The offset of each token in the text, followed by the length of the text."""
        offsets = []
        position = 0
        for word in self.source_words:
            position = max(self.narration.find("\n" if word == PARAGRAPH_BREAK else word, position), position)
            offsets.append(position)
            position += len(word)
        return [*offsets, len(self.narration)]

    def is_capitalised(self, index: int) -> bool:
        return self.source_words[index][0].isupper()


def tokenize_text(text: str) -> Tokens:
    notes: list[str] = []
    narration = _NOTE_PATTERN.sub(partial(_blank_note, notes), "\n" + text)[1:]
    speeches: list[str] = []
    narration = (
        SPEECH_PATTERN.sub(partial(_blank_speech, speeches), narration)
        .replace("* *", " ; ")
        .replace("’", "'")
    )
    spaced_text = _separate_tokens(narration)
    words = spaced_text.lower().split()
    if not narration.isascii() and _ACCENTED_LETTER_PATTERN.search(spaced_text):
        words = [word if word.isascii() else _remove_accents(word) for word in words]
    indexes = find_indexes(words, _get_rewritten_words())
    _respell_words(words, indexes)
    joined_indexes = _join_compounds(words, indexes)
    return Tokens(narration, speeches, notes, words, spaced_text, joined_indexes)


def find_indexes(words: list[str], word_set: Container[str]) -> list[int]:
    """Return the index of each of `words` that is in `word_set`."""
    return list(compress(count(), map(word_set.__contains__, words)))


def find_hex_words(words: Iterable[str]) -> set[str]:
    """Return the `words` that are map references, such as `c4`."""
    return set(filter(_HEX_PATTERN.fullmatch, filterfalse(str.isalpha, words)))


def split_words(text: str) -> list[str]:
    """Return the words of a name or another short `text`, normalised as the words of a post are."""
    return [word for word in tokenize_text(text.replace('"', " ")).words if word[0].isalnum()]


def _blank_note(notes: list[str], match: re.Match[str]) -> str:
    if label := _OOC_LABEL_PATTERN.match(match[0]):
        notes.append(match[0][label.end() :].rstrip(")]"))
    return ";".ljust(len(match[0]))


def _blank_speech(speeches: list[str], match: re.Match[str]) -> str:
    """Append the quotation `match` to `speeches`, and return a placeholder padded to its length.

    A quoted noun, as in `the "nurse"`, is not speech.
    """
    for prefix_length in (3, 4, 5) if match[0].count(" ") < 2 else ():
        if _SCARE_QUOTE_PATTERN.fullmatch(match.string, max(match.start() - prefix_length, 0), match.end()):
            return f" {match[0][1:-1]} "
    speeches.append(match[0][1:-1])
    return SPEECH_MARK.ljust(len(match[0]))


def _remove_accents(word: str) -> str:
    if not word[0].isalpha():
        return word
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))) or word


def _separate_tokens(narration: str) -> str:
    """Return `narration` without symbols, and with spaces around each punctuation mark and contraction."""
    text = (
        narration.translate(_ASCII_SYMBOL_TRANSLATION)
        if narration.isascii()
        else _SYMBOL_PATTERN.sub(" ", narration)
    )
    for pattern in (_INNER_HYPHEN_PATTERN, _ABBREVIATION_PATTERN, _STRAY_APOSTROPHE_PATTERN):
        text = pattern.sub(" ", text)
    for mark in filter(text.__contains__, _PUNCTUATION_MARKS):
        text = text.replace(mark, f" {mark} ")
    text = text.replace("'", " '").replace(" 't", "'t").replace(" 'T", "'T")
    return _PARAGRAPH_BREAK_PATTERN.sub(f" {PARAGRAPH_BREAK} ", text)


@cache
def _get_rewritten_words() -> frozenset[str]:
    """Return the words that have another standard spelling or may start a compound."""
    return frozenset({"round"}).union(get_lexicon().spellings, get_lexicon().compounds)


def _respell_words(words: list[str], indexes: list[int]) -> None:
    """Give the `words` at `indexes` their standard spelling. "Round" becomes "around" unless it is a noun."""
    spellings = get_lexicon().spellings
    for index in indexes:
        if words[index] in spellings and words[index - 1 : index + 1] != ["the", "till"]:
            words[index] = spellings[words[index]]
        if words[index] == "round" and not _is_noun_modifier(words[index - 1]):
            words[index] = "around"


def _is_noun_modifier(word: str) -> bool:
    is_count = word in ("next", "one", "per") or word[0].isdigit()
    return is_count or word in merge_classes("determiner", "adjective")


def _join_compounds(words: list[str], indexes: list[int]) -> list[int]:
    """Join the compounds that start at `indexes`. Return the index of each removed word, the last first."""
    compounds = get_lexicon().compounds
    joined_indexes: list[int] = []
    last_index = len(words) - 1
    for index in reversed(indexes):
        if index == last_index or words[index] not in compounds:
            continue
        for compound in compounds[words[index]].get(words[index + 1], ()):
            end = index + len(compound.words)
            if words[index:end] == compound.words:
                words[index:end] = [compound.token]
                joined_indexes += range(end - 1, index, -1)
                break
    return joined_indexes
