"""Finds the text that occurs only in a mail's HTML part, so that a reply that quotes it is recognised."""

import re
from html import unescape

_TEXT_NODE = re.compile(r">([^<>]{4,300}+)<(?!/style|/title)")
_ALT_TEXT = re.compile(r'alt="([^"]{1,300})"')


def list_html_only_text(html: str, text: str) -> list[str]:
    """Return the text nodes and picture descriptions of `html` that are not in the plain `text`."""
    nodes = dict.fromkeys([*_TEXT_NODE.findall(html), *_ALT_TEXT.findall(html)])
    text_bytes = _remove_whitespace(text)
    missing_phrases = []
    position = 0  # both parts have the same order, so a phrase usually follows the previous one closely
    for phrase in map(unescape, nodes):
        phrase_bytes = _remove_whitespace(phrase)
        index = text_bytes.find(phrase_bytes, position)
        if index < 0:
            index = text_bytes.find(phrase_bytes, 0, position + len(phrase_bytes))
        if index < 0:
            missing_phrases.append(phrase)
        else:
            position = index
    return missing_phrases


def _remove_whitespace(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, b" \n")
