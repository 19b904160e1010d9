"""Finding a marker at the start or the end of a piece of text."""

import re
from dataclasses import replace

from pbem.game.parsing.asides.markers import MAX_MARKER_LENGTH, Marker, parse_marker
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import split_words

DECORATION = " \t*_~#=>/\\+•-–—"

_MASKED_SPEECH_START = '"_'  # in the result of `mask_speech`
_DELIMITER = re.compile(r"[:：](?!//)|\s(?:[-–—]+|-*>+|=>|→|\||//)\s|[–—]|[-=]>|>>|<-+|,|\.\.\.|…")
_HARD_DELIMITER = re.compile(r"[:：()\[\]{}<>|@*_/–—→]")
_SPACED_HYPHEN = re.compile(r" -+ ")
_MENTION = re.compile(r"(?:@[^\W\d_]+|[^\W\d_]+(?= ?[(\[]))(?: ?[(\[][^()\[\]]{1,40}[)\]])?(?=\s)")
_EXPLICIT_STEM = re.compile(r"only|privat|secret|eyes|between|ps+t|pm\b|confiden|self")
_EXPLICIT_WORD = re.compile(rf"\b(?:{_EXPLICIT_STEM.pattern})", re.IGNORECASE)
_SPEECH_START = re.compile(r"[\s*_]*[\"“„«‘']")


def may_have_marker(line: str) -> bool:
    """Return whether `line` has a hard delimiter or an explicit word, as a fast pre-filter for markers."""
    if _HARD_DELIMITER.search(line) or (" -" in line and _SPACED_HYPHEN.search(line)):
        return True
    return bool(_EXPLICIT_STEM.search(line.lower()) and _EXPLICIT_WORD.search(line))  # the first is faster


def split_leading_marker(text: str, cast: Cast, is_bracketed: bool = False) -> tuple[Marker, int] | None:
    """Return the longest marker that begins `text` and has a delimiter, and the offset after it."""
    head = text[:MAX_MARKER_LENGTH].partition("\n")[0]
    result = None
    for delimiter in _DELIMITER.finditer(head):
        prefix = head[: delimiter.start()]
        is_soft = delimiter[0] in (",", "...", "…")
        if is_soft and not _EXPLICIT_WORD.search(prefix):
            continue
        marker = _parse_delimited_marker(prefix, cast, is_bracketed)
        if marker and (not is_soft or _is_explicit(marker, prefix)):
            if result and marker.readers is None and result[0].readers is not None:
                break  # the extra words belong to the text
            result = (marker, delimiter.end())
    if result is None and (mention := _MENTION.match(head)):
        marker = parse_marker(mention[0], cast)
        is_explicit = marker and not marker.is_weak and (head[0] == "@" or _is_explicit(marker, mention[0]))
        result = (marker, mention.end()) if marker and is_explicit else None
    return None if result and is_stage_direction(result[0], text[result[1] :]) else result


def split_trailing_marker(text: str, cast: Cast) -> tuple[Marker, int] | None:
    """Return an explicit marker that ends `text` after a delimiter, and the offset of that delimiter."""
    offset = max(len(text) - MAX_MARKER_LENGTH, 0)
    if not _EXPLICIT_WORD.search(text, offset):
        return None
    for delimiter in _DELIMITER.finditer(text, offset):
        tail = text[delimiter.end() :]
        marker = parse_marker(tail, cast) if _EXPLICIT_WORD.search(tail) else None
        if marker and _is_explicit(marker, tail):
            return marker, delimiter.start()
    return None


def is_stage_direction(marker: Marker, following_text: str) -> bool:
    """Return whether `marker` only names a listener in the story, as in `To Raj: "Hold the rope."`."""
    if marker.rule == "bare_name" and following_text.lstrip()[:1].isdigit():
        return True
    return marker.is_weak and bool(_SPEECH_START.match(following_text))


def _parse_delimited_marker(text: str, cast: Cast, is_bracketed: bool = False) -> Marker | None:
    """Parse `text`. Its readers are unknown if it has speech, which would be discarded with the marker."""
    marker = parse_marker(text, cast, is_bracketed)
    return replace(marker, readers=None) if marker and _MASKED_SPEECH_START in text else marker


def _is_explicit(marker: Marker, text: str) -> bool:
    """Return whether `text` has both a recipient and a secrecy word, so that a comma can delimit `marker`."""
    if marker.readers is None or marker.is_weak or marker.rule == "no_recipient":
        return False
    return bool(_EXPLICIT_WORD.search(text)) and split_words(text)[0] != "only"
