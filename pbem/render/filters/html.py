"""Filters for the HTML part. Those that return `Markup` escape their input before they add any tag."""

import re
from collections.abc import Sequence
from urllib.parse import quote
from zlib import crc32

from markupsafe import Markup, escape

from pbem.render.filters.links import iterate_url_spans
from pbem.render.filters.plain_text import escape_command_lines
from pbem.rules import Roll, Row, Sum

AUTHOR_COLOR_COUNT = 6  # `voice0` to `voice5` in theme.toml
_MAX_NARROW_LABEL_WORD_LENGTH = 12

_URL_PLACEHOLDER = "\0"
_STRONG_EMPHASIS_PATTERN = re.compile(r"\*\*\*(?<![\w*]...)([^\s*](?:[^*\n]{0,3000}[^\s*])?)\*\*\*(?![\w*])")
_STRONG_PATTERN = re.compile(r"\*\*(?<![\w*]..)([^\s*](?:[^*\n]{0,3000}[^\s*])?)\*\*(?![\w*])")
_EMPHASIS_PATTERN = re.compile(r"([*_])(?<![\w*].)([^\s*_](?:[^*_]{0,3000}[^\s*_])?)\1(?![\w*])")
_QUOTED_COMMAND_PATTERN = re.compile(r"(?<=&#34;)/\w.{0,120}?(?=&#34;)")
_SPACE_BEFORE_SIGN_PATTERN = re.compile(r" (?=[+-]\d)")

# Constants for `compute_font_size_css`.
_MONOSPACE_CHARACTER_WIDTH_EM = 0.61
_MAX_FITTED_COLUMN_COUNT = 100
_MARGIN_COLUMN_COUNT = 2
_MAX_FONT_SIZE_PX = 14
_PHONE_WIDTH_PX = 300
_DESKTOP_WIDTH_PX = 560
_CONTENT_WIDTH_VW = 80


def escape_text(text: str) -> str:
    """Return the text of `escape(text)`, without the cost of a `Markup` if nothing needs escaping."""
    has_special_character = "'" in text or '"' in text or "&" in text or "<" in text or ">" in text
    return escape(text) if has_special_character else text


def format_lines(text: str) -> Markup:
    """Return `text` with its HTML and its command lines escaped, and `<br>` for each line break."""
    return Markup(_escape_lines(text))


def _escape_lines(text: str) -> str:
    return str.replace(escape_text(escape_command_lines(text)), "\n", "<br>")


def format_emphasis(text: str, link_style: str = "") -> Markup:
    """Return `format_lines(text)` with `*text*` and `_text_` in italics, `**text**` in bold, and links.

    `link_style` is the HTML attributes of each link.
    """
    text, urls = _extract_urls(text)
    html = _escape_lines(text)
    if "*" in html or "_" in html:
        html = _STRONG_EMPHASIS_PATTERN.sub(r"<strong><em>\1</em></strong>", html)
        html = _STRONG_PATTERN.sub(r"<strong>\1</strong>", html)
        html = _EMPHASIS_PATTERN.sub(r"<em>\2</em>", html)
    if not urls:
        return Markup(html)
    first_segment, *segments = html.split(_URL_PLACEHOLDER)
    links = (_format_link(url, link_style) for url in urls)
    return Markup(
        first_segment + "".join(link + segment for link, segment in zip(links, segments, strict=True))
    )


def _extract_urls(text: str) -> tuple[str, list[str]]:
    """Return `text` with `_URL_PLACEHOLDER` for each URL, and the URLs.

    This prevents an underscore in a URL from being parsed as emphasis.
    """
    text = text.replace(_URL_PLACEHOLDER, "")
    segments = []
    urls = []
    position = 0
    for start, end in iterate_url_spans(text):
        segments.append(text[position:start])
        urls.append(text[start:end])
        position = end
    return _URL_PLACEHOLDER.join([*segments, text[position:]]), urls


def _format_link(url: str, style: str) -> str:
    href = f"https://{url}" if url.lower().startswith("www.") else url
    return (
        f'<a href="{escape(href)}" rel="noopener noreferrer"{escape(style and " " + style)}>{escape(url)}</a>'
    )


def highlight_quoted_commands(text: str) -> Markup:
    """Return `format_lines(text)` with each double-quoted command in bold. Not intended for user text."""
    html = _escape_lines(text)
    return Markup(_QUOTED_COMMAND_PATTERN.sub(r"<b>\g<0></b>", html) if '"/' in text else html)


def prevent_break_before_signs(text: str) -> str:
    """Put a no-break space before each signed number, so that `Bright +1` stays on one line."""
    return _SPACE_BEFORE_SIGN_PATTERN.sub("\N{NO-BREAK SPACE}", text)


def compute_font_size_css(preformatted_text: str) -> str:
    """Return CSS declarations that scale `preformatted_text` down to the width of the screen.

    Text wider than `_MAX_FITTED_COLUMN_COUNT` would become illegible, so it wraps instead.
    """
    column_count = min(max(map(len, preformatted_text.split("\n"))), _MAX_FITTED_COLUMN_COUNT)
    width_em = _MONOSPACE_CHARACTER_WIDTH_EM * (column_count + _MARGIN_COLUMN_COUNT)
    phone_size_px = min(_MAX_FONT_SIZE_PX, _PHONE_WIDTH_PX / width_em)
    desktop_size_px = min(_MAX_FONT_SIZE_PX, _DESKTOP_WIDTH_PX / width_em)
    size_vw = _CONTENT_WIDTH_VW / width_em
    return f"font-size:{phone_size_px:.1f}px;font-size:min({desktop_size_px:.1f}px,{size_vw:.2f}vw)"


def encode_mailto_body(text: str) -> str:
    """Percent-encode `text` for the `body` parameter of a mailto URL (RFC 6068)."""
    return quote(text.replace("\n", "\r\n"), errors="replace")


def get_author_color_index(author_name: str) -> int:
    """Return an index below `AUTHOR_COLOR_COUNT` that is the same for `author_name` in every mail."""
    return crc32(author_name.encode(errors="replace")) % AUTHOR_COLOR_COUNT


def should_show_total(dice_sum: Sum) -> bool:
    """Return False if `dice_sum` is a single die or number, which its total would only repeat."""
    if len(dice_sum.terms) > 1 and dice_sum.result is None:  # a fast path: the terms have signs between them
        return True
    displayed_values = [piece.faces if isinstance(piece, Roll) else piece for piece in dice_sum.pieces]
    return displayed_values not in ([(dice_sum.total,)], [str(dice_sum.total)])


def has_long_label_word(rows: Sequence[Row]) -> bool:
    """Return whether a label in `rows` has a word that is too long for a phone's label column."""
    return any(len(word) > _MAX_NARROW_LABEL_WORD_LENGTH for row in rows for word in row.label.split())
