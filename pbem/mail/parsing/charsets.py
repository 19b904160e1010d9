"""Decode bytes by their declared MIME charset. Nothing is detected, and no second charset is tried."""

import re
from functools import lru_cache

import webencodings  # type: ignore[import-untyped]

_MAX_REPORTED_LABEL_LENGTH = 40
# Browsers decode these labels as Windows-1252 or little-endian, or reject them, which would corrupt a mail.
_MAIL_SPECIFIC_LABELS = {"us-ascii", "ascii", "ansi_x3.4-1968", "utf-16", "iso-2022-kr", "hz-gb-2312"}
_NON_CHARSET_CODEC = re.compile(r"idna|punycode|escape")


class CharsetError(Exception):
    """Raised when bytes cannot be decoded by their declared charset. The message is shown to the sender."""


def decode_text(data: bytes, charset: str | None, errors: str = "strict") -> str:
    """Decode `data` as `charset`, which is UTF-8 if none is declared. `errors` is as for `bytes.decode`.

    Raise `CharsetError` if `charset` is unknown or `data` is invalid in it.
    """
    label = (charset or "utf-8").strip().lower()[:_MAX_REPORTED_LABEL_LENGTH]
    try:
        codec_name = _get_codec_name(label)
        text = data.decode(codec_name, errors)
    except UnicodeDecodeError as error:
        raise CharsetError(
            f"Your mail has bytes that are not valid in its charset, {label!r}, so it was not read. "
            "Set your mail program to UTF-8, and send it again."
        ) from error
    except (LookupError, ValueError) as error:
        raise CharsetError(
            f"Your mail declares an unknown charset, {label!r}, so it was not read. "
            "Set your mail program to UTF-8, and send it again."
        ) from error
    # Databases and encoders reject NUL and lone surrogates, which the UTF-8 codec never returns.
    if codec_name != "utf-8":
        text = text.encode(errors="ignore").decode()
    return text.replace("\0", "")


def decode_text_lossily(data: bytes, charset: str | None) -> str:
    """Decode a header, or text that is only searched, with U+FFFD for each undecodable byte. Never raises."""
    try:
        return decode_text(data, charset, "replace")
    except CharsetError:
        return decode_text(data, "ascii", "replace")


@lru_cache(maxsize=16)
def _get_codec_name(label: str) -> str:
    """Return the codec name that the WHATWG Encoding standard gives for `label`, or else `label`.

    The standard has the supersets that clients mean by a label, such as Windows-1252 for Latin-1.
    """
    if _NON_CHARSET_CODEC.search(label):
        raise LookupError(f"{label!r} is a Python codec, not a charset")
    encoding = None if label in _MAIL_SPECIFIC_LABELS else webencodings.lookup(label)
    return str(encoding.codec_info.name) if encoding else label
