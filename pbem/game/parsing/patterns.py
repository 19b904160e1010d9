"""Regular expressions that are kept in data files."""

import re
from collections.abc import Mapping
from functools import cache

from pydantic import BaseModel

from pbem.rules.data import read_data

_REFERENCE = re.compile(r"<([a-z_]+)>")


def compile_pattern(pattern: str, fragments: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile(expand_pattern(pattern, fragments))


def expand_pattern(pattern: str, fragments: Mapping[str, str]) -> str:
    """Return a regular expression that matches `pattern` as whole words of a normalised sentence.

    `<key>` stands for `fragments[key]`. Line breaks, and the indentation after them, are ignored.
    """
    pattern = re.sub(r"\n *", "", pattern.strip())
    while _REFERENCE.search(pattern):
        pattern = _REFERENCE.sub(
            lambda match: "(?:" + re.sub(r"\n *", "", fragments[match[1]]) + ")", pattern
        )
    return rf"(?<![^ ])(?:{pattern})(?![^ ])"


class _PatternFile(BaseModel):
    fragments: dict[str, str]
    patterns: dict[str, str]


@cache
def load_pattern(file_name: str, name: str) -> re.Pattern[str]:
    """Return the compiled pattern `name` of the data file `file_name` in this package."""
    data = _load_pattern_file(file_name)
    return compile_pattern(data.patterns[name], data.fragments)


@cache
def _load_pattern_file(file_name: str) -> _PatternFile:
    return read_data(_PatternFile, __name__, file_name)
