"""`FilteredPatterns` must find exactly what an unfiltered search finds."""

import re
from itertools import product

import pytest

from pbem.game.parsing.keyword_filter import FilteredPatterns
from pbem.game.parsing.patterns import expand_pattern

WORDS = ["to", "too", "top", "stop", "gm", "gms", "(1)gm", "psst", "🔒"]
SENTENCES = [" ".join(words) for word_count in range(4) for words in product(WORDS, repeat=word_count)]


@pytest.mark.parametrize(
    "pattern",
    [
        "to gm|stop",
        "top|too|to",
        "s?top gms?",
        "(?:to )?gm(?: too)?",
        "(?:to |s)top",
        "(?:to ){2}gm",
        "(?:s|to )*top",
        "to(?: gm|o)",
        "(?:to|\\w+) gm",
        "\\w*op",
        "ps+t",
        "^[🔒🤫] gm$",
        "^(?=.*\\bgm\\b).*\\bstop",
        "(?!gm )\\w+ to",
        "(?<=to )gm",
        "(to|stop) gm",
        "(?i:STOP)",
    ],
)
def test_filter_never_changes_the_result(pattern):
    expression = expand_pattern(pattern, {})
    patterns = FilteredPatterns({"rule": expression})
    expected_sentences = list(filter(re.compile(expression).search, SENTENCES))

    assert expected_sentences
    assert list(filter(patterns.find_first_name, SENTENCES)) == expected_sentences


def test_first_matching_pattern_is_named():
    expressions = {name: expand_pattern(name, {}) for name in ("to gm", "stop", "gm")}

    assert FilteredPatterns(expressions).find_first_name("gm to stop") == "stop"
