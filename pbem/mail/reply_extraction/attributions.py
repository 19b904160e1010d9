"""Detect an attribution in any language: the line above a quote that gives its date and author."""

import re

from pbem.mail.reply_extraction import phrases
from pbem.mail.reply_extraction.lines import COMMAND_LINE, Line, find_nonblank_line
from pbem.mail.reply_extraction.quote_signals import (
    MAX_SCAN_LENGTH,
    Confidence,
    QuoteHeader,
    Signal,
    detect_signals,
)

_MAX_EXTRA_LINE_COUNT = 5
_MIN_WRAP_WIDTH = 60
_TERMINATORS = (":", "：", "--", ">>>", "> wrote")

_BRACKETED_ADDRESS = re.compile(r"[<(\[]\s*+(?:mailto:)?[^\s@<(\[]++@|<$")
_PREFIX_AND_DATE = rf"(?:{phrases.ATTRIBUTION_PREFIXES}) (?:[^\W\d]{{2,12}}\.?,? ){{0,2}}\d"
_ATTRIBUTION_START = re.compile(rf"[- ]*+{_PREFIX_AND_DATE}")
INLINE_ATTRIBUTION_START = re.compile(rf"(?:(?<!-)-{{2,}}+ ?|(?<=[^A-Z-])){_PREFIX_AND_DATE}")
_LEGACY_GMAIL_ATTRIBUTION = re.compile(r"\d{4}[/-]\d\d?[/-]\d\d?,? (?:[^<]*<\S+@\S+>$|\d\d?:\d\d GMT[+-])")
_XPERIA_ATTRIBUTION = re.compile(r"---- .+ wrote ----")
_FIRST_PERSON = re.compile(r"\bI [a-z]")


def match_attribution(lines: list[Line], last_index: int, min_start: int) -> QuoteHeader | None:
    """Return the attribution that ends on line `last_index` and starts at or after `min_start`, or None."""
    next_index = find_nonblank_line(lines, last_index + 1)
    precedes_marker = next_index < len(lines) and lines[next_index].has_marker
    if precedes_marker and _is_wrapped_before_bracket(lines, last_index):
        return _match_wrapped_attribution(lines, last_index + 1, min_start)
    text = lines[last_index].content[-MAX_SCAN_LENGTH:]
    if text.endswith("<"):
        return None
    is_terminated = text.rstrip("*").endswith(_TERMINATORS) or bool(_LEGACY_GMAIL_ATTRIBUTION.match(text))
    if not is_terminated and not precedes_marker:
        return None
    start, signals = _extend_upward(lines, last_index, min_start)
    confidence = _compute_confidence(text, signals, is_terminated, precedes_marker)
    return _build_quote_header(lines, start, last_index + 1, confidence) if confidence else None


def _is_wrapped_before_bracket(lines: list[Line], index: int) -> bool:
    """Return whether the ">" that closes an address on line `index` starts the next line, as in Gmail."""
    next_line = lines[index + 1]
    return (
        next_line.has_marker
        and next_line.content.endswith(":")
        and len(next_line.content) < 12
        and "@" in lines[index].content
    )


def _match_wrapped_attribution(lines: list[Line], last_index: int, min_start: int) -> QuoteHeader | None:
    start, signals = _extend_upward(lines, last_index, min_start)
    if "address" in signals and start < last_index:
        return _build_quote_header(lines, start, last_index + 1, Confidence.HIGH)
    return None


def _extend_upward(lines: list[Line], last_index: int, min_start: int) -> tuple[int, frozenset[Signal]]:
    """Return the start index and signals of an attribution, adding lines above that supply a missing part."""
    start = last_index
    signals = detect_signals(lines[last_index].content[-MAX_SCAN_LENGTH:])
    for index in reversed(range(max(min_start, last_index - _MAX_EXTRA_LINE_COUNT), last_index)):
        is_complete = signals >= {"date", "address"} or _ATTRIBUTION_START.match(lines[start].content)
        if is_complete or lines[index].has_marker:
            break
        text = lines[index].content[-MAX_SCAN_LENGTH:]
        if COMMAND_LINE.match(text) or (not text and lines[index + 1].content != "<"):
            break
        if _is_attribution_fragment(lines, index, signals):
            start = index
            signals |= detect_signals(text)
        elif text:
            break
    return start, signals


def _is_attribution_fragment(lines: list[Line], index: int, known_signals: frozenset[Signal]) -> bool:
    """Return whether line `index` belongs to the attribution below it, which has `known_signals`."""
    text = lines[index].content[-MAX_SCAN_LENGTH:]
    if text.endswith("<"):
        return True
    new_signals = detect_signals(text) - known_signals
    next_word = lines[index + 1].content.partition(" ")[0]
    is_wrapped = len(text) + len(next_word) >= _MIN_WRAP_WIDTH and not text.endswith(("!", "?", "”"))
    if _ATTRIBUTION_START.match(text) and ("date" in new_signals or (is_wrapped and not text.endswith("."))):
        return True
    follows_bracket = lines[max(index - 1, 0)].content.endswith("<")
    if "address" in new_signals and (follows_bracket or _BRACKETED_ADDRESS.search(text)):
        return True
    return "date" in new_signals and (is_wrapped or "time" in new_signals) and "address" in known_signals


def _compute_confidence(
    text: str, signals: frozenset[Signal], is_terminated: bool, precedes_marker: bool
) -> Confidence | None:
    """Return the confidence that `text` ends an attribution, or None if it does not."""
    has_timestamp = signals >= {"date", "time"}
    is_timestamped_quote = has_timestamp and precedes_marker
    if _FIRST_PERSON.search(text) and not (is_timestamped_quote or _BRACKETED_ADDRESS.search(text)):
        return None
    if "address" in signals and _is_address_attribution(text, signals, is_terminated, precedes_marker):
        return Confidence.HIGH
    has_verb = "verb" in signals
    introduces_marked_quote = is_terminated and precedes_marker
    if is_terminated and has_timestamp and (precedes_marker or has_verb or _is_legacy_gmail(text)):
        return Confidence.MEDIUM
    if introduces_marked_quote and has_verb and signals & {"date", "time"}:
        return Confidence.MEDIUM
    if (is_timestamped_quote and text.startswith("Quoting ")) or _XPERIA_ATTRIBUTION.fullmatch(text):
        return Confidence.MEDIUM
    if introduces_marked_quote and (has_verb or text.startswith("Quoting ")) and len(text.split()) <= 6:
        return Confidence.LOW
    return None


def _is_address_attribution(
    text: str, signals: frozenset[Signal], is_terminated: bool, precedes_marker: bool
) -> bool:
    """Return whether `text`, which has an address, has enough other signals to be an attribution."""
    has_date = "date" in signals
    has_verb = "verb" in signals
    if has_date and "time" in signals:
        return is_terminated or precedes_marker
    if is_terminated and (has_verb or (has_date and (precedes_marker or _is_legacy_gmail(text)))):
        return True
    return (
        precedes_marker and (is_terminated or has_date or has_verb) and bool(_BRACKETED_ADDRESS.search(text))
    )


def _is_legacy_gmail(text: str) -> bool:
    return bool(_LEGACY_GMAIL_ATTRIBUTION.match(text))


def _build_quote_header(lines: list[Line], start: int, end: int, confidence: Confidence) -> QuoteHeader:
    text = lines[start].text
    inline_matches = [] if _ATTRIBUTION_START.match(text) else list(INLINE_ATTRIBUTION_START.finditer(text))
    preceding_text = text[: inline_matches[-1].start()] if inline_matches else ""
    return QuoteHeader(start, end, confidence, preceding_text=preceding_text)
