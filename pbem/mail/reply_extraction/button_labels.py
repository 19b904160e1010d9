"""Distinguish an "Approve" or "Veto" that the GM typed from the quoted label of a button."""

import re
from itertools import pairwise

from pbem.mail.parsing.html_text import BUTTON_LINK, BUTTONS_REMOVED_MARKER
from pbem.mail.reply_extraction.lines import COMMAND_LINE, Line, LineType
from pbem.mail.reply_extraction.sent_text_matching import SentTextIndex, split_words

_MAX_LABEL_WORD_COUNT = 3

_APPROVAL_LINE = re.compile(r"/?approve[.!]?", re.IGNORECASE)
_VETO_LABEL = re.compile(r"^Veto|Veto ?›$")
_GAME_BUTTON_LINK = re.compile(rf"{BUTTON_LINK.pattern}subject=(?:%5B|\[)", re.IGNORECASE)


def can_identify_labels(lines: list[Line], body: str, sent_index: SentTextIndex) -> bool:
    """Return False if a gateway or client may have stripped the buttons' links and left their labels."""
    # Only the plain-text part, which has no buttons, has an underlined title.
    title, underline, *_ = f"{sent_index.text}\n".split("\n", 2)
    quoted_underline = next(
        (next_line.content for line, next_line in pairwise(lines) if line.content == title), ""
    )
    quotes_plain_text = underline.startswith("===") and quoted_underline == underline
    return quotes_plain_text or BUTTONS_REMOVED_MARKER in body or bool(_GAME_BUTTON_LINK.search(body))


def find_typed_approvals(lines: list[Line], sent_index: SentTextIndex) -> set[int]:
    """Return the indexes of the unmarked "Approve" lines that the sender typed.

    The result is empty unless the word occurs more often in `lines` than in the sent text.
    """
    indexes = {
        index
        for index, line in enumerate(lines)
        if not line.has_marker and _APPROVAL_LINE.fullmatch(line.content)
    }
    # A post in the sent text may consist of only the word "Approve".
    if not indexes or not sent_index.tokenized_lines.isdisjoint({("approve",), ("/", "approve")}):
        return set()
    received_count = sum(
        split_words(line.content).count("approve")
        for line in lines
        if not _GAME_BUTTON_LINK.search(line.content)
    )
    return indexes if received_count > sent_index.words.count("approve") else set()


def mark_linked_labels(lines: list[Line]) -> None:
    """Mark each button link in text converted from HTML, and its label on the same or an adjacent line."""
    for index, line in enumerate(lines):
        if "?" not in line.content or not _GAME_BUTTON_LINK.search(line.content):
            continue
        line.type = LineType.QUOTE
        adjacent_lines = []
        if index > 0 and (line.content.startswith("<") or not line.has_marker):
            adjacent_lines.append(lines[index - 1])
        # The line below a marked link may be an inline answer.
        if index + 1 < len(lines) and not line.has_marker:
            adjacent_lines.append(lines[index + 1])
        for adjacent_line in adjacent_lines:
            if _can_be_label(adjacent_line.content):
                adjacent_line.type = LineType.QUOTE


def mark_unlinked_labels(lines: list[Line], sent_index: SentTextIndex) -> None:
    """Mark the post headings in a quote whose links were stripped, each of which has the label "Veto"."""
    quote_indexes = [
        index for index, line in enumerate(lines) if line.type is LineType.QUOTE and not line.has_marker
    ]
    if not quote_indexes:
        return
    for line in lines[quote_indexes[0] : quote_indexes[-1]]:
        heading, label_count = _VETO_LABEL.subn("", line.content)
        if label_count and tuple(split_words(heading)) in sent_index.tokenized_lines:
            line.type = LineType.QUOTE


def _can_be_label(text: str) -> bool:
    return 0 < len(text.split()) <= _MAX_LABEL_WORD_COUNT and not COMMAND_LINE.match(text)
