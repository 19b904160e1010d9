"""The contents of `requests.toml`, and the sentences that its patterns are matched against."""

import re
from collections.abc import Iterator
from functools import cache

from pydantic import BaseModel

from pbem.game.parsing.answers.sentences import MAX_SENTENCE_LENGTH
from pbem.game.parsing.answers.text_classes import MAX_TEXT_LENGTH
from pbem.game.parsing.answers.vocabulary import get_fragments
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.patterns import compile_pattern
from pbem.game.parsing.prose import STORY_SYNTAX, Span, iterate_sentences, mask_speech, unwrap_lines
from pbem.rules.data import read_data

MAX_SENTENCE_COUNT = 200  # later sentences of one text are not examined

_ADDRESS = re.compile(r"(?<!\S)[^\s@]{1,64}@[^\s@]+")


class RequestRule(BaseModel):
    """The wordings of one request. See `requests.toml`."""

    commands: list[str]
    exact: str = ""
    request: str = ""
    mention: str = ""


class _RequestsFile(BaseModel):
    fragments: dict[str, str]
    counts: dict[str, int]
    rules: dict[str, RequestRule]


@cache
def load_request_words() -> _RequestsFile:
    return read_data(_RequestsFile, __name__, "requests.toml")


@cache
def _compile_request_pattern(pattern: str) -> re.Pattern[str]:
    return compile_pattern(pattern, get_fragments() | load_request_words().fragments)


def has_phrase(pattern: str, normalized_texts: list[str]) -> bool:
    return bool(pattern) and any(map(_compile_request_pattern(pattern).search, normalized_texts))


def remove_politeness(normalized_text: str) -> str:
    """Return `normalized_text` without opening and closing words such as "can you" and "please"."""
    match = _compile_request_pattern("^<polite_lead>(.+?)<polite_end>$").match(normalized_text)
    return match[1] if match else normalized_text


def normalize_sentence(text: str, cast: Cast) -> str:
    return cast.normalize_sentence(_ADDRESS.sub("emailaddress", text[:MAX_SENTENCE_LENGTH]))


def iterate_masked_sentences(text: str) -> Iterator[tuple[Span, str]]:
    """Yield the span of each sentence of `text`, and the sentence with its speech masked."""
    masked_text = unwrap_lines(mask_speech(text))
    for _, span in zip(range(MAX_SENTENCE_COUNT), iterate_sentences(masked_text), strict=False):
        yield span, masked_text[span.start : span.end]


def is_plain_prose(paragraph: str) -> bool:
    return len(paragraph) <= MAX_TEXT_LENGTH and not (
        STORY_SYNTAX.search(paragraph) or _ADDRESS.search(paragraph)
    )
