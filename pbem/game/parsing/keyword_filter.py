"""A pre-filter for the patterns of `expand_pattern`, which are slow to search and seldom match.

The keywords are derived from each pattern's syntax tree. For example, `(?:keep|hide) (?:it )?secret` requires
a word that starts with "keep" or "hide", and one that starts with "secret". Syntax that is not analysed here
requires nothing, so the filter never rejects a sentence that a pattern matches.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache, reduce
from itertools import groupby
from operator import itemgetter, or_
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_MAX_CACHED_MASK_COUNT = 1024

_Nodes = Iterable[tuple[Any, Any]]  # the opcode and the argument of each node of a sequence
_Requirement = frozenset[str]  # a match has one of these keywords at the start of a word


class FilteredPatterns:
    """Named patterns, each of which is compiled and searched for only in a sentence that has its keywords."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._compile_pattern = cache(lambda name: re.compile(patterns[name]))
        self._bits: dict[_Requirement, int] = {}
        self._alternatives = [
            (_combine_masks(map(self._assign_bit, requirements)), name)
            for name, pattern in patterns.items()
            for requirements in _iterate_alternatives(pattern)
        ]
        self._keyword_pattern = _compile_keyword_pattern(frozenset().union(*self._bits))
        self._get_keyword_mask = cache(self._compute_keyword_mask)
        self._get_candidate_names = lru_cache(_MAX_CACHED_MASK_COUNT)(self._select_candidate_names)

    def find_first_name(self, sentence: str) -> str | None:
        """Return the name of the first pattern that occurs in the normalised `sentence`, or None."""
        keywords = self._keyword_pattern.findall(f" {sentence} ")
        for name in self._get_candidate_names(_combine_masks(map(self._get_keyword_mask, keywords))):
            if self._compile_pattern(name).search(sentence):
                return name
        return None

    def _assign_bit(self, requirement: _Requirement) -> int:
        return self._bits.setdefault(requirement, 1 << len(self._bits))

    def _compute_keyword_mask(self, keyword: str) -> int:
        """Return the bits of the requirements that `keyword` or one of its prefixes satisfies."""
        return sum(bit for requirement, bit in self._bits.items() if keyword.startswith(tuple(requirement)))

    def _select_candidate_names(self, mask: int) -> tuple[str, ...]:
        """Return the names of the patterns that have an alternative whose requirements are all in `mask`."""
        names = [name for required_mask, name in self._alternatives if not required_mask & ~mask]
        return tuple(dict.fromkeys(names))


def _combine_masks(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def _compile_keyword_pattern(keywords: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that captures the longest of `keywords` at the start of each word."""
    groups = groupby(sorted(keywords, reverse=True), itemgetter(0))  # `re` factors out each group's initial
    alternation = "|".join(f"(?:{'|'.join(map(re.escape, group))})" for _, group in groups)
    return re.compile(rf"\W(?=({alternation}))")


def _iterate_alternatives(pattern: str) -> Iterator[list[_Requirement]]:
    """Yield the requirements of each top-level alternative of `pattern`."""
    _, *nodes, _ = _parser.parse(pattern)  # `expand_pattern` asserts a word boundary at each end
    is_alternation = len(nodes) == 1 and nodes[0][0] is _parser.BRANCH
    for branch in nodes[0][1][1] if is_alternation else [nodes]:
        yield _analyse_sequence(branch, is_word_start=True)[0]


def _analyse_sequence(nodes: _Nodes, is_word_start: bool) -> tuple[list[_Requirement], bool]:
    """Return the requirements of `nodes`, and whether a word certainly starts after them.

    `is_word_start` is whether one certainly starts where they do.
    """
    requirements: list[_Requirement] = []
    for is_literal, group in groupby(nodes, lambda node: node[0] is _parser.LITERAL):
        if is_literal:
            text = "".join(chr(code_point) for _, code_point in group)
            word_pattern = r"\b\w+ ?" if is_word_start else r"(?<=\W)\w+ ?"
            requirements += [frozenset([keyword]) for keyword in re.findall(word_pattern, text)]
            is_word_start = text.endswith(" ")
            continue
        for opcode, argument in group:
            node_requirements, is_word_start = _analyse_node(opcode, argument, is_word_start)
            requirements += node_requirements
    return requirements, is_word_start


def _analyse_node(opcode: Any, argument: Any, is_word_start: bool) -> tuple[list[_Requirement], bool]:
    """Do the same as `_analyse_sequence` for one node that is not a literal."""
    match opcode:
        case _parser.BRANCH:
            results = [_analyse_sequence(branch, is_word_start) for branch in argument[1]]
            requirement_lists, word_start_flags = zip(*results, strict=True)
            return _merge_branches(requirement_lists), all(word_start_flags)
        case _parser.MAX_REPEAT:
            min_count, _, nodes = argument
            requirements, precedes_word = _analyse_sequence(nodes, is_word_start)
            return requirements if min_count else [], precedes_word and is_word_start
        case _parser.ASSERT if argument[0] > 0:  # a lookahead
            return _analyse_sequence(argument[1], is_word_start)[0], is_word_start
        case _parser.AT | _parser.ASSERT_NOT:  # neither consumes a character
            return [], is_word_start or argument is _parser.AT_BOUNDARY
    return [], False


def _merge_branches(requirement_lists: Iterable[list[_Requirement]]) -> list[_Requirement]:
    """Return a requirement that every branch implies, or none if a branch requires nothing."""
    keywords: set[str] = set()
    for requirements in requirement_lists:
        if not requirements:
            return []
        keywords |= max(requirements, key=lambda requirement: min(map(len, requirement)))  # the rarest
    return [frozenset(keywords)]
