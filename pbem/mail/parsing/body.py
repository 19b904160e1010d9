"""Select the MIME parts that form the body text of a mail, and list the others as attachments."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pbem.mail.parsing.charsets import CharsetError
from pbem.mail.parsing.html_formatting import has_formatting, iterate_unquoted_sections
from pbem.mail.parsing.html_text import convert_html_to_text
from pbem.mail.parsing.mime import LimitExceededError, MimePart, parse_multipart
from pbem.mail.parsing.plain_text import decode_flowed_text, remove_pgp_armor
from pbem.mail.token_pattern import find_tokens

MAX_HTML_TAG_COUNT = 30_000
_MAX_FLOWED_LINE_COUNT = 50_000
MARKED_BLOCK = re.compile(r">(?<![^\n].).*+(?>\n>.*+)*+")  # consecutive lines that start with ">"


def extract_body(root: MimePart) -> tuple[str, list[MimePart]]:
    """Return the body text of `root` that a mail client displays, and the remaining parts."""
    displayed_parts = list(_iterate_displayed_parts(root))
    text_parts = [part for part in displayed_parts if _is_inline_text(part)]
    body_parts = [part for part in text_parts if not part.filename] or text_parts
    return _join_part_texts(body_parts), [part for part in displayed_parts if part not in body_parts]


def extract_bounce_text(root: MimePart) -> str:
    """Return all the text of a bounce, including the headers and text of the returned mail."""
    text_types = ("text/", "message/", "multipart/")
    parts = [part for part in root.iterate_parts() if part.content_type.startswith(text_types)]
    if message_part := next((part for part in parts if part.content_type == "message/rfc822"), None):
        returned_mail = MimePart.from_bytes(message_part.decode_payload())
        with suppress(LimitExceededError):
            parse_multipart(returned_mail)
        parts += filter(_is_inline_text, _iterate_displayed_parts(returned_mail))
    return _join_part_texts(parts, is_strict=False)


def _iterate_displayed_parts(part: MimePart) -> Iterator[MimePart]:
    """Yield the leaf parts under `part`, selecting one child of each multipart/alternative."""
    if not part.children:
        yield part
    elif part.content_type == "multipart/alternative":
        yield from _select_alternative(part)
    else:
        for child in part.children:
            yield from _iterate_displayed_parts(child)


def _select_alternative(multipart: MimePart) -> Iterator[MimePart]:
    alternatives = [list(_iterate_displayed_parts(child)) for child in multipart.children]
    first_part = multipart.children[0]
    plain_text = first_part.get_text() if first_part.content_type == "text/plain" else ""
    # Clients that quote without ">" markers derive their plain text from the HTML, lossily.
    has_unmarked_quote = "com.samsung" in multipart.get_header("content-type") or (
        "\n>" not in plain_text and bool(find_tokens(plain_text))
    )
    html_parts = [part for part in alternatives[-1] if part.content_type == "text/html"]
    sections = [] if has_unmarked_quote else _split_formatted_html(html_parts, plain_text)
    preferred_type = "text/html" if has_unmarked_quote or sections else "text/plain"
    selected_parts = max(alternatives, key=lambda parts: _rank_alternative(parts, preferred_type))
    if len(html_parts) == 1 and (spliced_part := _splice_plain_quote(sections, first_part, html_parts[0])):
        yield from (spliced_part if part is html_parts[0] else part for part in selected_parts)
    else:
        yield from selected_parts
    # Apple Mail puts attachments under the HTML alternative only.
    for parts in alternatives:
        if parts is not selected_parts:
            yield from (part for part in parts if part.filename or part.content_type.startswith("image/"))


def _split_formatted_html(html_parts: list[MimePart], plain_text: str) -> list[str]:
    """Return the HTML sections outside quotes if they have formatting that `plain_text` lacks, else []."""
    html = "".join(part.get_text() for part in html_parts) if plain_text else ""
    if _count_tags(html) > MAX_HTML_TAG_COUNT:
        return []
    sections = list(iterate_unquoted_sections(html))
    return sections if has_formatting(sections, include_signature="\n-- \n" not in plain_text) else []


def _splice_plain_quote(sections: list[str], plain_part: MimePart, html_part: MimePart) -> MimePart | None:
    """Return an HTML part with the quote of `plain_part` between `sections`, if each part has one quote.

    The quote is most of the markup, so the result is several times faster to convert than `html_part`.
    """
    if len(sections) != 2:
        return None
    try:
        html_part.get_text(is_strict=True)  # `sections` were decoded lossily
        quotes = MARKED_BLOCK.findall(_join_part_texts([plain_part]))
    except CharsetError:
        return None
    if len(quotes) != 1 or not find_tokens(quotes[0]):
        return None
    html = f"{sections[0]}<pre>{quotes[0].replace('&', '&amp;').replace('<', '&lt;')}</pre>{sections[1]}"
    return MimePart({"content-type": ["text/html"]}, html.encode())


def _count_tags(html: str) -> int:
    """Return the number of tags in `html`. Four character references count as one."""
    return html.count("<") + html.count("&") // 4


def _rank_alternative(parts: list[MimePart], preferred_type: str) -> tuple[bool, bool]:
    """Return a sort key: whether `parts` have any text, then whether any text has `preferred_type`."""
    text_types = {
        part.content_type for part in parts if _is_inline_text(part) and part.decode_payload().strip()
    }
    return bool(text_types), preferred_type in text_types


def _is_inline_text(part: MimePart) -> bool:
    # A multipart whose boundary never occurs is treated as plain text.
    is_text = part.content_type in ("text/plain", "text/html") or part.content_type.startswith("multipart/")
    return is_text and not part.is_attachment


def _join_part_texts(parts: list[MimePart], is_strict: bool = True) -> str:
    """Return `parts` as one plain text. Raise `LimitExceededError` or, with `is_strict`, `CharsetError`."""
    decoded_parts = [(part, part.get_text(is_strict=is_strict)) for part in parts]
    html_texts = [text for part, text in decoded_parts if part.content_type == "text/html"]
    if sum(map(_count_tags, html_texts)) > MAX_HTML_TAG_COUNT:
        raise LimitExceededError(f"Your mail has over {MAX_HTML_TAG_COUNT:,} HTML tags, so it was not read.")
    max_flowed_line_count = _MAX_FLOWED_LINE_COUNT // max(len(parts), 1)
    return "\n".join(
        _convert_to_plain_text(part, text, max_flowed_line_count) for part, text in decoded_parts
    )


def _convert_to_plain_text(part: MimePart, text: str, max_flowed_line_count: int) -> str:
    if part.content_type == "text/html":
        text = convert_html_to_text(text)
    elif part.get_parameter("format").lower() == "flowed":
        delete_space = part.get_parameter("delsp").lower() == "yes"
        text = decode_flowed_text(text, max_flowed_line_count, delete_space)
    return remove_pgp_armor(text)
