"""Recognizing an absence notice or an acknowledgement by its wording, which is in automatic_notices.toml."""

import re
from functools import cache, cached_property
from itertools import islice

from pydantic import RootModel

from pbem.rules.data import read_data

_MAX_SCAN_LENGTH = 1000
_LEADING_SENTENCE_COUNT = 3  # an auto-responder states its purpose in its first sentences
_REFERENCE = re.compile(r"<([a-z]+)>")
_SENTENCE_BOUNDARY = re.compile(r"\s(?:(?<=[^\d][.!?]\s)\s*|(?<=\n)\s*(?=[A-Z\n]))")


class NoticeWording:
    """The evidence in `text` that a program sent it."""

    def __init__(self, text: str) -> None:
        self._raw_text = text[:_MAX_SCAN_LENGTH]

    @cached_property
    def is_notice(self) -> bool:
        """Whether `text` is worded like an automatic notice.

        An absence phrase alone is insufficient, because it may describe a character.
        """
        if not self.has_notice_phrase or self._contains_pattern("personal"):
            return False
        if self._has_sentence("declaration"):
            return True
        has_real_date = self._contains_pattern("calendar") and not self._contains_pattern("narrative")
        if self._has_sentence("absence") and (has_real_date or self._contains_pattern("evidence")):
            return True
        return self._has_sentence("acknowledgement") and (
            self._contains_pattern("ticket") or self._contains_pattern("promise")
        )

    @cached_property
    def has_notice_phrase(self) -> bool:
        """Whether a leading sentence is typical of a notice, which is not conclusive by itself."""
        return self._has_phrase(_LEADING_SENTENCE_COUNT)

    @property
    def has_absence_phrase(self) -> bool:
        return self._has_sentence("absence")

    @property
    def starts_with_notice_phrase(self) -> bool:
        return self._has_phrase(1)

    @cached_property
    def _text(self) -> str:
        return _normalize_text(self._raw_text)

    @cached_property
    def _leading_sentences(self) -> list[str]:
        sentences = map(_remove_greeting, map(_normalize_text, _SENTENCE_BOUNDARY.split(self._raw_text)))
        return list(islice(filter(None, sentences), _LEADING_SENTENCE_COUNT))

    def _has_phrase(self, sentence_count: int) -> bool:
        names = ("declaration", "absence", "acknowledgement")
        return any(self._has_sentence(name, sentence_count) for name in names)

    def _has_sentence(self, name: str, sentence_count: int = _LEADING_SENTENCE_COUNT) -> bool:
        return any(map(_compile_pattern(name).match, self._leading_sentences[:sentence_count]))

    def _contains_pattern(self, name: str) -> bool:
        return bool(_compile_pattern(name).search(self._text))


def _remove_greeting(sentence: str) -> str:
    greeting = _compile_pattern("greeting").match(sentence)
    return sentence[greeting.end() :] if greeting else sentence


def _normalize_text(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


@cache
def _load_phrase_lists() -> dict[str, list[str]]:
    return read_data(RootModel[dict[str, list[str]]], __name__, "automatic_notices.toml").root


def _build_alternation(name: str) -> str:
    alternation = "|".join(_load_phrase_lists()[name])
    return f"(?:{_REFERENCE.sub(lambda match: _build_alternation(match[1]), alternation)})"


@cache
def _compile_pattern(name: str) -> re.Pattern[str]:
    return re.compile(_build_alternation(name))
