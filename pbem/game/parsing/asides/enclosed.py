"""Asides that are enclosed: in brackets, in a pair of tags, or in spoiler bars."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from pbem.game.parsing.asides.aside import Aside
from pbem.game.parsing.asides.delimiters import DECORATION, split_leading_marker, split_trailing_marker
from pbem.game.parsing.asides.markers import MAX_MARKER_LENGTH, Marker, parse_marker
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import GM_NAME, NAME_TOKEN, split_words

MAX_AFTERTHOUGHT_WORD_COUNT = 4
MAX_NESTED_TAG_COUNT = 50

BRACKETS = re.compile(
    r"\(\((?P<double_round>[^()]{1,5000}+)\)\)|\[\[(?P<double_square>[^\[\]]{1,5000}+)\]\]"
    r"|\{\{(?P<double_curly>[^{}]{1,5000}+)\}\}|<<(?P<double_angle>[^<>]{1,5000}+)>>"
    r"|\((?P<round>(?>[^()]|\([^()]{0,200}+\)){1,5000}+)\)"
    r"|\[(?P<square>(?>[^\[\]]|\[\[(?>[^\[\]]|\[[^\[\]]{0,60}+\]){0,200}+\]\]){1,5000}+)\]"
    r"|\{(?P<curly>[^{}]{1,5000}+)\}|<(?P<angle>[^<>]{1,5000}+)>"
)
_CLOSING_TAG = re.compile(r"[\[<{(] ?(?:/|end\b)([^\[\]<>{}()\n]{0,40})[\]>})]", re.IGNORECASE)
_SPOILER_BARS = re.compile(r"\|(?<![|+=-].)\|(?!\|)([^|]{2,5000}+)\|\|(?!\|)|>!([^<>]{2,5000})!<")
_ATTENTION_CALL = re.compile(r"\s*ps+t\b", re.IGNORECASE)
_PUBLIC_TAG_NAMES = ("quote", "say", "speech", "dice", "roll", "ooc", "url", "img")
_ASCII_ART_PATTERN = re.compile(r"   |--|##|__")


def find_enclosed_asides(text: str, cast: Cast) -> Iterator[Aside]:
    for match in _SPOILER_BARS.finditer(text):
        content = match[1] or match[2]
        if split_words(content) and not _ASCII_ART_PATTERN.search(content):
            default_readers = None if cast.is_gm else (GM_NAME,)
            default = Aside(
                match.start(), match.end(), content.strip(), "spoiler_bars", default_readers, True
            )
            yield _parse_content(match, content, cast) or default
    closing_tags = list(_CLOSING_TAG.finditer(text))
    for match in BRACKETS.finditer(text):
        content = get_bracket_content(match)
        if aside := _parse_tag_pair(match, content, closing_tags, cast) or _parse_content(
            match, content, cast
        ):
            yield aside


def get_bracket_content(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0]


def _parse_tag_pair(
    match: re.Match[str], content: str, closing_tags: list[re.Match[str]], cast: Cast
) -> Aside | None:
    """Parse `[private=Sue]…[/private]`. The closing tag must repeat a word of the opening tag or be empty."""
    if not closing_tags or _CLOSING_TAG.fullmatch(match[0]):
        return None
    marker = parse_marker(content, cast, is_bracketed=True)
    if marker is None and _has_reader_name(content, cast):  # an unknown tag, such as `[tell Raj]`
        marker = Marker("unknown_tag", None)
    if marker is None:
        return None
    opening_words = set(split_words(content))
    first_index = bisect_left(closing_tags, match.end(), key=re.Match.start)
    for tag in closing_tags[first_index : first_index + MAX_NESTED_TAG_COUNT]:
        closing_words = set(split_words(tag[1]))
        if not closing_words or closing_words & opening_words:
            body = match.string[match.end() : tag.start()].strip()
            return Aside(match.start(), tag.end(), body, marker.rule, marker.readers, is_certain=True)
    return None


def _has_reader_name(tag_content: str, cast: Cast) -> bool:
    tag_name, *arguments = cast.normalize_sentence(tag_content[:MAX_MARKER_LENGTH]).split() or [""]
    return tag_name not in _PUBLIC_TAG_NAMES and not {NAME_TOKEN, GM_NAME, "gm"}.isdisjoint(arguments)


def _parse_content(match: re.Match[str], content: str, cast: Cast) -> Aside | None:
    """Parse `(GM: text)` or `(text - GM only)`."""
    whole_marker = parse_marker(content, cast, is_bracketed=True)
    if whole_marker and whole_marker.readers is not None:
        return None  # the brackets contain only a marker, which applies to text outside them
    if leading := split_leading_marker(content.lstrip(), cast, is_bracketed=True):
        marker, body_start = leading
        has_body = len(content.lstrip()[body_start:].split()) > MAX_AFTERTHOUGHT_WORD_COUNT
        # `(Raj only, please)` may apply to the preceding text.
        introduces_body = (has_body and marker.rule == "own_note") or _ATTENTION_CALL.match(content)
        if content.lstrip()[body_start - 1] == "," and not introduces_body:
            marker = replace(marker, readers=None)
        return _create_aside(match, content.lstrip()[body_start:], marker)
    if trailing := split_trailing_marker(content, cast):
        return _create_aside(match, content[: trailing[1]], trailing[0])
    return None


def _create_aside(match: re.Match[str], body: str, marker: Marker) -> Aside | None:
    body = body.lstrip(DECORATION).strip()
    is_certain = marker.rule != "bare_name"
    return Aside(match.start(), match.end(), body, marker.rule, marker.readers, is_certain) if body else None
