"""Finding the fixed expressions of `markers.toml` in a post."""

from enum import StrEnum
from functools import cache
from itertools import chain, compress, count
from typing import Any

from pydantic import RootModel

from pbem.rules.data import read_data
from pbem.rules.toolkit.reader.lexicon import expand_expressions, merge_classes
from pbem.rules.toolkit.reader.tokens import tokenize_text

_PUNCTUATION = "."  # in an expression, any punctuation mark, or either end of the post

_Trie = dict[str | None, Any]  # a subtree by word; the key None holds the `Marker` of a complete expression


class Marker(StrEnum):
    ABSENCE = "absence"
    ABSTENTION = "abstention"
    DISAVOWAL = "disavowal"
    DISCLAIMER = "disclaimer"
    ABANDONMENT = "abandonment"
    RETRACTION = "retraction"
    IMAGINATION = "imagination"
    CONFIRMATION = "confirmation"


def find_markers(words: list[str], skipped_indexes: range = range(0)) -> dict[Marker, list[int]]:
    """Return, for each `Marker` that occurs in `words`, the index of the last token of each occurrence.

    An expression that starts at one of `skipped_indexes` is not found.
    """
    root = _build_trie()
    padded_words = [_PUNCTUATION, *words, _PUNCTUATION, ""]
    indexes_by_marker: dict[Marker, list[int]] = {}
    start_indexes = chain(
        compress(count(), map(root.__contains__, padded_words[: skipped_indexes.start])),
        compress(count(skipped_indexes.stop), map(root.__contains__, padded_words[skipped_indexes.stop :])),
    )
    for index in start_indexes:
        node = root.get(padded_words[index])
        while node:
            if None in node:
                indexes_by_marker.setdefault(node[None], []).append(index - 1)
            index += 1
            node = node.get(padded_words[index])
    return indexes_by_marker


@cache
def _build_trie() -> _Trie:
    root: _Trie = {}
    for marker, text in read_data(RootModel[dict[Marker, str]], __name__, "markers.toml").root.items():
        for expression in expand_expressions(text):
            _add_expression(root, tokenize_text(" ".join(expression)).words, marker)
    return root


def _add_expression(node: _Trie, words: list[str], marker: Marker) -> None:
    if not words:
        node[None] = marker
        return
    for word in merge_classes("sentence_end", "pause") if words[0] == _PUNCTUATION else words[:1]:
        _add_expression(node.setdefault(word, {}), words[1:], marker)
