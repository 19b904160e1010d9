"""Remove or replace the invisible characters that mail clients and phones insert."""

import re

from pbem.mail.parsing.html_formatting import BOLD_MARKER, ITALIC_MARKER

_NONSTANDARD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
_NONSTANDARD_LINE_BREAK = re.compile("[\x0b\x0c\x85\u2028\u2029]")
# A joiner is kept after a non-ASCII character, where it shapes a script or an emoji.
_INVISIBLE_CHARACTER = re.compile(
    f"[\xad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc{BOLD_MARKER}{ITALIC_MARKER}]"
    "(?:(?<![\u200c\u200d])|(?<![^\x00-\x7f].)[\u200c\u200d]*)"
)
_IMAGE_PLACEHOLDER = re.compile(
    r"""\[(?:cid:[^\s\[\]]{1,200}
          | (?:image:\ )?(?:[^\[\]\n]{1,100}\.(?:png|jpe?g|gif|webp|heic)|inline\ image(?:\ \d+)?)
          | image(?:\ removed\ by\ sender\.?)?
          | [^\[\]]{1,200}(?:description\ automatically\ generated|content\ may\ be\ incorrect\.)[^\[\]]{0,30}
        )\]
      | <[\w .-]{1,100}\.(?:png|jpe?g|gif|webp|heic)>""",
    re.IGNORECASE | re.VERBOSE,
)
_NONSTANDARD_COMMAND_PREFIX = re.compile(
    r"^(?:[ \t\u3000]++[/／]|／)(?=[A-Za-z]{2,}+(?![^\s:.,!]))", re.MULTILINE
)


def normalize_text(text: str) -> str:
    """Return `text` with plain whitespace, no image placeholders, and each command starting with "/"."""
    if not text.isascii():
        text = _NONSTANDARD_SPACE.sub(" ", text)
        text = _NONSTANDARD_LINE_BREAK.sub("\n", text)
        text = _INVISIBLE_CHARACTER.sub("", text)
    text = _IMAGE_PLACEHOLDER.sub("", text)
    if "/" in text or "／" in text:
        text = _NONSTANDARD_COMMAND_PREFIX.sub("/", text)
    return text
