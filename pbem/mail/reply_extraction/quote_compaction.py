"""A fast path for the most common reply, which quotes the whole sent text verbatim with quote markers."""

from itertools import islice

from pbem.mail.parsing.body import MARKED_BLOCK

_RETAINED_LINE_COUNT = 4  # the lines kept at each end: the title and the token footer
_MAX_HEADING_LENGTH = 200  # the sent text may start with a heading that the plain-text part lacks


def compact_verbatim_quote(body: str, sent_text: str) -> tuple[str, str]:
    """Return `body` and `sent_text` without the middle of a verbatim quote, which contains no new text.

    Both are returned unchanged if `body` has no such quote.
    """
    trimmed_text = sent_text.rstrip()
    leading_lines = trimmed_text.split("\n", 3 * _RETAINED_LINE_COUNT)
    quotes = list(islice(MARKED_BLOCK.finditer(body), 2))
    if len(quotes) != 1:
        return body, sent_text  # several marked blocks must be compared with the whole sent text
    quote = quotes[0][0]
    min_quote_length = max(len(sent_text) - _MAX_HEADING_LENGTH, _MAX_HEADING_LENGTH)
    if len(leading_lines) <= 3 * _RETAINED_LINE_COUNT or len(quote) < min_quote_length:
        return body, sent_text
    if not _strip_markers_and_whitespace(sent_text).endswith(_strip_markers_and_whitespace(quote)):
        return body, sent_text
    trailing_lines = trimmed_text.rsplit("\n", _RETAINED_LINE_COUNT)[1:]
    retained_lines = [*leading_lines[:_RETAINED_LINE_COUNT], *trailing_lines]
    compacted_quote = "\n".join(f"> {line}" for line in retained_lines)
    return body[: quotes[0].start()] + compacted_quote + body[quotes[0].end() :], "\n".join(retained_lines)


def _strip_markers_and_whitespace(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, b"> \r\n")
