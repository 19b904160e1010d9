"""Detect the banner and the From, Sent, To and Subject lines that clients like Outlook put above a quote."""

import re
from functools import lru_cache

from pbem.mail.reply_extraction import phrases
from pbem.mail.reply_extraction.lines import Line, find_blank_line, find_nonblank_line
from pbem.mail.reply_extraction.quote_signals import (
    MAX_SCAN_LENGTH,
    Confidence,
    QuoteHeader,
    detect_signals,
)

_MAX_BLOCK_LINE_COUNT = 12
_RULE_START_CHARACTERS = tuple("*-‐—_")  # a dashed banner or a separator starts with one

_DASHED_BANNER = rf"(?<![-‐—])[-‐—]{{2,}}+ ?(?:{phrases.BANNER_TITLES}) ?[-‐—]{{2,}}+"
BANNER = re.compile(rf"[* ]*+(?:{_DASHED_BANNER}|(?:{phrases.FORWARD_BANNERS}) ?:)[* ]*", re.IGNORECASE)
INLINE_BANNER = re.compile(
    rf"(\*?(?=[-—]{{2}}){_DASHED_BANNER}\*?)(?= *$| ?[^\s:]{{1,15}} ?:)", re.IGNORECASE
)
_SEPARATOR = re.compile(r"\*?(?:[-_]{8,}+|-{3,}+[^-].{2,50}?-{3,}+)\*?")
_HEADER_LINE = re.compile(r"\*?([^\W\d_][^:：*\d,.!?]{0,24}?)\s*\*?[:：](?!//)\*?(.*)")
_REPLY_SUBJECT = re.compile(r"\s*(?:(?:re|aw|sv|fwd?):|\[[\w-]+\])", re.IGNORECASE)
_TAGGED_VALUE = re.compile(r"[:：]\*? *\[[\w-]+\]")
_EXTERNAL_SENDER_WARNING = re.compile(
    r"e-?mail|extern|sender|phish|caution|tracker|\balias|deactivate|unsubscribe"
    r"|courriel|exp[ée]diteur|correo|remitente|mittente|внешн|外部|외부",
    re.IGNORECASE,
)


def match_header_block(lines: list[Line], start: int) -> QuoteHeader | None:
    """Return the header block or banner that starts on line `start`, or None."""
    text = lines[start].content[:MAX_SCAN_LENGTH]
    if not (text.startswith(_RULE_START_CHARACTERS) or ":" in text or "：" in text):
        return None
    is_banner = bool(BANNER.fullmatch(text))
    has_separator = is_banner or (bool(_SEPARATOR.fullmatch(text)) and not _is_closing_rule(lines, start))
    fields_start = find_nonblank_line(lines, start + 1) if has_separator else start
    if fields_start < len(lines) and _can_start_block(lines[fields_start]):
        end, fields = _parse_fields(lines, fields_start)
        if confidence := _compute_confidence(fields, has_separator):
            return QuoteHeader(start, end, confidence, is_header_block=True)
        if is_banner:
            return QuoteHeader(start, end, Confidence.CERTAIN, is_header_block=True)
    if not is_banner:
        return None
    # Without an address below it, "Original Message" may be part of the story.
    has_address = any(
        "address" in detect_signals(line.content[:MAX_SCAN_LENGTH])
        for line in lines[fields_start : fields_start + 3]
    )
    confidence = Confidence.CERTAIN if has_address else Confidence.HIGH
    return QuoteHeader(start, start + 1, confidence, is_header_block=True)


def find_preamble_end(lines: list[Line], start: int, quote_start: int) -> int:
    """Return the end index of the generated lines between a header block and the quote at `quote_start`.

    The lines from `start` may be further headers, an external-sender warning, or an inline answer.
    """
    for line in lines[start:quote_start]:
        if is_header_line(line.content) or _EXTERNAL_SENDER_WARNING.search(line.content):
            return quote_start
    return min(find_blank_line(lines, start), quote_start)


def find_title_start(lines: list[Line], block_start: int, subject: str) -> int:
    """Return the index of a line above a header block that repeats `subject`, or else `block_start`."""
    _, bracket, original_subject = subject.partition("[")
    indexes = reversed(range(max(block_start - 3, 0), block_start))
    index = next((index for index in indexes if lines[index].content), None)
    if index is None or not bracket:
        return block_start
    text = lines[index].content
    is_title = text.rstrip(" -—=*_").endswith(bracket + original_subject) and not text.startswith("/")
    return index if is_title else block_start


def is_header_line(text: str) -> bool:
    return _parse_label(text[:MAX_SCAN_LENGTH]) in phrases.HEADER_LABELS


def _is_closing_rule(lines: list[Line], index: int) -> bool:
    """Return whether the separator at `index` ends the text above it, like a map's border or a log's end."""
    return 0 < index < len(lines) - 1 and not lines[index - 1].is_blank and lines[index + 1].is_blank


@lru_cache(maxsize=64)
def _parse_label(text: str) -> str:
    """Return the case-folded label of a `Label: value` line, or "" for any other `text`."""
    if ":" not in text and "：" not in text:
        return ""
    match = _HEADER_LINE.match(text)
    return match[1].casefold() if match else ""


def _can_start_block(line: Line) -> bool:
    if line.has_marker:
        return False
    text = line.content[:MAX_SCAN_LENGTH]
    label = _parse_label(text)
    return label in phrases.HEADER_LABELS or bool(label and "@" in text)


def _parse_fields(lines: list[Line], start: int) -> tuple[int, dict[str, str]]:
    """Return the end index of the `Label: value` lines from `start`, and each unwrapped line by label."""
    fields: dict[str, str] = {}
    end = start
    previous_label = ""
    is_double_spaced = (
        start + 1 < len(lines) and lines[start + 1].is_blank and lines[start].content.count(": ") < 2
    )
    for index in range(start, min(start + _MAX_BLOCK_LINE_COUNT, len(lines))):
        text = lines[index].content[:MAX_SCAN_LENGTH]
        label = _parse_label(text)
        gap_lines = [line.content[:MAX_SCAN_LENGTH] for line in lines[end:index]]
        starts_next_block = label in fields or (any(gap_lines) and label in phrases.FROM_LABELS)
        if lines[index].has_marker or starts_next_block or len(gap_lines) > 2:
            break
        is_adjacent = not gap_lines or (is_double_spaced and gap_lines == [""])
        follows_wrapped_value = all(gap_lines) and label in phrases.HEADER_LABELS
        if label and (is_adjacent or follows_wrapped_value):
            if previous_label:
                fields[previous_label] += "".join(gap_lines)
            fields[label] = text
            previous_label = label
            end = index + 1
    return end, fields


def _compute_confidence(fields: dict[str, str], has_separator: bool) -> Confidence | None:
    """Return the confidence that `fields` are mail headers, or None if they are not."""
    if len(fields) < 2:
        return None
    known_label_count = len(fields.keys() & phrases.HEADER_LABELS)
    signals_by_label = {label: detect_signals(text) for label, text in fields.items()}
    has_address = any("address" in signals for signals in signals_by_label.values())
    has_timestamp = any(signals >= {"date", "time"} for signals in signals_by_label.values())
    has_date = has_timestamp or any(
        signals_by_label[label] & {"date", "time"} for label in fields.keys() & phrases.DATE_LABELS
    )
    has_reply_subject = any(
        _REPLY_SUBJECT.match(text.partition(":")[2].lstrip("*")) for text in fields.values()
    )
    has_reply_layout = has_separator or has_reply_subject
    if known_label_count < 2:
        is_header_block = has_timestamp and _is_unknown_language_block(fields, has_reply_layout)
    elif has_date and has_address:
        is_header_block = True
    else:
        has_evidence = has_timestamp or (has_reply_layout and (has_date or has_address))
        is_header_block = known_label_count >= 3 and has_evidence
    if not is_header_block:
        return None
    if any(map(_TAGGED_VALUE.search, fields.values())) or (has_separator and (has_address or has_timestamp)):
        return Confidence.CERTAIN
    if has_address or (has_timestamp and (has_reply_subject or "sent" in fields)):
        return Confidence.HIGH
    return Confidence.MEDIUM


def _is_unknown_language_block(fields: dict[str, str], has_reply_layout: bool) -> bool:
    """Return whether `fields`, whose labels are unknown, are mail headers rather than a character sheet."""
    sender_line = next(iter(fields.values()))
    has_mail_syntax = has_reply_layout or "<" in sender_line or "[mailto:" in sender_line
    return has_mail_syntax and "address" in detect_signals(sender_line) and 3 <= len(fields) <= 6
