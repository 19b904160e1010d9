"""Match a reply against the sent text. The comparison is by words, so line wrapping has no effect."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from pbem.mail.reply_extraction.lines import COMMAND_LINE, Line
from pbem.mail.reply_extraction.normalization import normalize_text
from pbem.mail.token_pattern import find_tokens

NGRAM_SIZE = 4
"""The number of consecutive words that both mails must share to form a matched span."""

HTML_ONLY_SEPARATOR = "\f"
"""The separator in a sent text between the plain-text part and the phrases that only the HTML has."""

Ngram = tuple[str, ...]

# Quotation marks and slashes count as words, to distinguish a sent `Reply “Approve”` from a typed `Approve`.
# URLs do not, because mail clients add and rewrite them.
_WORD = re.compile(
    r"(?i:https?|mailto):\S+|([^\W_\u0e00-\u0e7f\u3040-\u9fff]+|[\u0e00-\u0e7f\u3040-\u9fff\"“”/])"
)
_NONWORD_TO_SPACE_TABLE = bytes(byte if _WORD.match(chr(byte)) else ord(" ") for byte in range(256))
# The link of a button, or a fragment of one that was wrapped.
_BUTTON_LINK_FRAGMENT = re.compile(r"<mailto:[^\s?<]*+\?|^(?=\S*+$).*?(?:%[0-9A-F]{2}|&body=|>$)")
_TRAILING_PUNCTUATION = tuple(".,:;!?)]*")
_CITATION = re.compile(
    r"""“[^“”]*+” | (?<![^\s(])"(?=\S)[^"]*+"   # in quotation marks
      | (?>^\ *+[>|].*\n?)++                    # with quote markers
      | (?<=\n\n)(?>\ {4}.*\n)++                # an indented paragraph
    """,
    re.MULTILINE | re.VERBOSE,
)


def split_words(text: str) -> list[str]:
    """Return the lower-case words of `text`."""
    if not text:
        return []
    if not text.isascii():
        text = text.replace("“", '"').replace("”", '"').replace("İ", "i")
    text = text.lower()
    if text.isascii() and "http" not in text and "mailto" not in text:
        # This gives the same result as `_WORD`, several times faster.
        text = text.encode().translate(_NONWORD_TO_SPACE_TABLE).decode()
        return text.replace('"', ' " ').replace("/", " / ").split()
    return list(filter(None, _WORD.findall(text)))


def iterate_ngrams(words: list[str]) -> Iterator[Ngram]:
    return zip(*(words[offset:] for offset in range(NGRAM_SIZE)), strict=False)


def find_word_end(text: str, word_count: int) -> int:
    """Return the index in `text` at which its first `word_count` words end."""
    word_ends = [match.end() for match in _WORD.finditer(text) if match[1]][:word_count]
    return word_ends[-1] if word_ends else 0


def remove_words(text: str, word_ranges: list[range]) -> str:
    """Return `text` without the words whose indexes are in `word_ranges`, and their adjacent punctuation."""
    word_matches = [match for match in _WORD.finditer(text) if match[1]]
    fragments = []
    position = 0
    for word_range in word_ranges:
        start = word_matches[word_range.start].start()
        end = word_matches[min(word_range.stop, len(word_matches)) - 1].end()
        # An inline answer may start with the same one or two words as the next line of the quote.
        ends_quoted_sentence = word_range.start == 0 and text.startswith((".", ")", "]"), end)
        if len(word_range) < 3 and not ends_quoted_sentence:
            continue
        if word_range.start > 0:
            fragments.append(text[position:start].rstrip("([*"))
        position = end
        while text.startswith(_TRAILING_PUNCTUATION, position):
            position += 1
    fragments.append(text[position:])
    return " ".join(filter(None, map(str.strip, fragments)))


class SentTextIndex:
    """The sent text, indexed by word, n-gram and line."""

    def __init__(self, text: str, subject: str, html_only_text: str = "") -> None:
        self._html_only_text = html_only_text
        self.text = normalize_text(text)
        self._subject = subject
        lines = [line.strip() for line in self.text.split("\n")]
        self._words_by_line = {line: split_words(line) for line in lines}
        self.lines = self._words_by_line.keys()
        self.words = [word for line in lines for word in self._words_by_line[line]]
        self.ngrams = set(iterate_ngrams(self.words))
        self.tokens = set(find_tokens(text))

    @cached_property
    def tokenized_lines(self) -> set[tuple[str, ...]]:
        return set(map(tuple, self._words_by_line.values()))

    @cached_property
    def cited_ngrams(self) -> set[Ngram]:
        """The n-grams that the sent text presents as a person's words or as an example to type."""
        citations = _CITATION.findall(self.text)
        return {ngram for citation in citations for ngram in iterate_ngrams(split_words(citation))}

    @cached_property
    def _bigrams(self) -> set[tuple[str, str]]:
        return set(pairwise(word for word in self.words + split_words(self._subject) if word != '"'))

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {*self.words, *split_words(self._subject)}

    @cached_property
    def _all_words(self) -> list[str]:
        return self.words + split_words(f"{self._subject} {self._html_only_text}")

    @cached_property
    def _spaced_words(self) -> str:
        return f" {' '.join(self._all_words)} "

    @cached_property
    def _letters(self) -> str:
        """The words without spaces, followed by a copy of them without non-ASCII letters."""
        letters = "".join(self._all_words)
        return f"{letters} {letters.encode('ascii', 'ignore').decode()}"

    def has_word_sequence(self, words: list[str]) -> bool:
        """Return whether `words` are consecutive in the subject or in either part of the sent mail."""
        return f" {' '.join(words)} " in self._spaced_words

    def is_figure_row(self, words: list[str]) -> bool:
        """Return whether `words` include a number and all occur in the sent text, as in a panel row."""
        return any(map(str.isdigit, words)) and self._vocabulary.issuperset(words)

    def has_mostly_new_words(self, text: str) -> bool:
        words = split_words(text)
        return 2 * sum(word in self._vocabulary for word in words) <= len(words)

    def contains_letters(self, joined_words: str) -> bool:
        """Return whether the sent text has `joined_words`, ignoring spaces and lost non-ASCII letters."""
        return joined_words in self._letters

    def split_line(self, line: str) -> list[str]:
        """Return `split_words(line)`, using the cached result if `line` is in the sent text."""
        return self._words_by_line.get(line) or split_words(line)

    def is_similar(self, text: str) -> bool:
        """Return whether the line `text` may be sent text as the HTML part or a mail client formats it."""
        words = [word for word in split_words(text) if word != '"']
        if not words or _BUTTON_LINK_FRAGMENT.search(text):
            return True
        shared_bigram_count = sum(bigram in self._bigrams for bigram in pairwise(words))
        shared_ratio = shared_bigram_count / max(len(words) - 1, 1)
        if COMMAND_LINE.match(text):
            return shared_ratio == 1
        if self._vocabulary.issuperset(words):
            return shared_ratio > 1 / 3 or len(words) == 1 or any(map(str.isdigit, words))
        return shared_ratio >= 0.6


@dataclass(frozen=True)
class MatchedSpan:
    """A sequence of words in the reply that also occurs in the sent text."""

    words: list[str]
    line_range: range
    partial_lines: dict[int, range]
    """By line index, the range of matched words on a first or last line that is only partly matched."""

    @property
    def full_line_range(self) -> range:
        start = self.line_range.start
        end = self.line_range.stop
        if self.line_range[0] in self.partial_lines:
            start += 1
        if self.line_range[-1] in self.partial_lines:
            end -= 1
        return range(start, end)


def find_matched_spans(lines: list[Line], sent_index: SentTextIndex) -> list[MatchedSpan]:
    """Return the spans of shared n-grams, followed by the shorter lines that equal a whole sent line."""
    words_by_line = [sent_index.split_line(line.content) for line in lines]
    words = [word for line_words in words_by_line for word in line_words]
    line_offsets = [0, *accumulate(map(len, words_by_line))]
    # One byte for each n-gram, so that a regular expression can find the consecutive matches.
    match_flags = bytes(map(sent_index.ngrams.__contains__, iterate_ngrams(words)))
    spans = [
        _build_span(words, line_offsets, match.start(), match.end() + NGRAM_SIZE - 1)
        for match in re.finditer(b"\x01+", match_flags)
    ]
    matched_indexes = {index for span in spans for index in span.full_line_range}
    for index, line_words in enumerate(words_by_line):
        is_candidate = 1 < len(line_words) < NGRAM_SIZE and index not in matched_indexes
        if is_candidate and tuple(line_words) in sent_index.tokenized_lines:
            spans.append(MatchedSpan(line_words, range(index, index + 1), {}))
    return spans


def _build_span(words: list[str], line_offsets: list[int], start: int, end: int) -> MatchedSpan:
    """Return the span of `words[start:end]`. `line_offsets` has the index of each line's first word."""
    first_index = bisect_right(line_offsets, start) - 1
    last_index = bisect_right(line_offsets, end - 1) - 1
    partial_lines = {}
    for index in (first_index, last_index):
        line_start = line_offsets[index]
        line_end = line_offsets[index + 1]
        if start > line_start or end < line_end:
            partial_lines[index] = range(max(start - line_start, 0), min(end, line_end) - line_start)
    return MatchedSpan(words[start:end], range(first_index, last_index + 1), partial_lines)
