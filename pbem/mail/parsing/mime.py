"""Split the bytes of a mail into MIME parts, within limits and in linear time.

`email.parser` tests every line against every open boundary and has no depth limit, so it takes seconds on a
megabyte of short lines. This module finds the parts; `email` parses their parameters and transfer encodings.
"""

import re
from binascii import a2b_qp
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses
from functools import cached_property, lru_cache

from pbem.mail.parsing.charsets import decode_text, decode_text_lossily

MAX_MAIL_BYTES = 25 * 1024 * 1024
MAX_HEADER_BYTES = 500_000  # the total for all parts
MAX_NESTING_DEPTH = 20
MAX_PART_COUNT = 1000
# The parsers in `email` for parameters, addresses and encoded words are slow on long values.
MAX_MIME_HEADER_LENGTH = 1000
MAX_TEXT_HEADER_LENGTH = 4000
MAX_FILENAME_LENGTH = 255
MAX_PARAMETER_COUNT = 10
MAX_ADDRESS_LIST_LENGTH = 20_000
_MAX_LINE_LENGTH = 1000
_IDENTITY_ENCODINGS = ("", "7bit", "8bit", "binary")

_HEADER_BLOCK = re.compile(rb"(?:From [^\n]*\n)?(?>[!-9;-~]++[ \t]*+:[^\n]*+\n?(?>[ \t][^\n]*+\n?)*+)*+")
_HEADER_FIELD = re.compile(r"^([!-9;-~]++)[ \t]*+:(.*)", re.MULTILINE)
_HEADER_BLOCK_END = re.compile(rb"\n\r?\n")
_IDENTIFYING_HEADER_NAMES = (b"from", b"subject", b"message-id", b"in-reply-to", b"auto-submitted")
_BODY_FRAGMENT_NAME = re.compile(r'name="?ATT\d{5,7}\.(?:txt|html?)\b')
_HEADER_FOLD = re.compile(r"\r?\n(?=[ \t])")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]++\?[bq]\?[^?]*+\?=(?:\s++(?==\?))?)+", re.IGNORECASE)

_ParameterValue = str | tuple[str | None, str | None, str]
"""A tuple is an RFC 2231 value: its charset, language and encoded text."""


class LimitExceededError(Exception):
    """Raised when a mail exceeds a parsing limit. The message is shown to the sender."""


def decode_header_value(value: str) -> str:
    """Return `value` on one line, with its RFC 2047 encoded words decoded."""
    return " ".join(_ENCODED_WORDS.sub(_decode_encoded_words, value[:MAX_TEXT_HEADER_LENGTH]).split())


def _decode_encoded_words(match: re.Match[str]) -> str:
    with suppress(HeaderParseError, ValueError):
        return "".join(
            decode_text_lossily(data, charset and charset.partition("*")[0])
            if isinstance(data, bytes)
            else data
            for data, charset in decode_header(match[0])
        )
    return match[0]


@lru_cache(maxsize=256)  # clients repeat their Content-Type values, and each is read several times
def _parse_parameters(header_name: str, header_value: str) -> dict[str, _ParameterValue]:
    """Return the parameters in `header_value` by lower-case name. The first duplicate is kept."""
    message = Message()
    message[header_name] = header_value
    try:
        parameters = message.get_params([], header_name)
    except (TypeError, ValueError):  # inconsistent RFC 2231 continuations
        return {}
    return {name.lower(): value for name, value in reversed(parameters)}


@lru_cache(maxsize=64)  # a game's mail has few senders, and one recipient
def _parse_address_list(address_list: str) -> tuple[str, ...]:
    with suppress(RecursionError):
        return tuple(address.lower() for _, address in getaddresses([address_list]) if "@" in address)
    return ()


def _parse_header_block(header_block: bytes) -> dict[str, list[str]]:
    headers: dict[str, list[str]] = {}
    for name, value in _HEADER_FIELD.findall(
        _HEADER_FOLD.sub("", decode_text_lossily(header_block, "utf-8"))
    ):
        headers.setdefault(name.lower(), []).append(value.strip())
    return headers


def _extract_identifying_headers(raw: bytes) -> bytes:
    """Return the `_IDENTIFYING_HEADER_NAMES` fields of `raw`, whose header block is oversized.

    These fields are sufficient to send an error mail to the sender.
    """
    block_end = _HEADER_BLOCK_END.search(raw)
    header_block = b"\n" + raw[: block_end.start() if block_end else None]
    lower_case_block = header_block.lower()
    indexes = [lower_case_block.find(b"\n%b:" % name) for name in _IDENTIFYING_HEADER_NAMES]
    excerpts = [header_block[index + 1 : index + MAX_TEXT_HEADER_LENGTH] for index in indexes if index >= 0]
    return b"\n".join(re.split(rb"\n(?![ \t])", excerpt, maxsplit=1)[0] for excerpt in excerpts)


@dataclass(eq=False)
class MimePart:
    """A whole mail or one MIME part of it."""

    headers: dict[str, list[str]]  # by lower-case name
    content: bytes  # still in its transfer encoding
    header_byte_count: int = 0  # a lower bound, if it exceeds `MAX_HEADER_BYTES`
    children: list["MimePart"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._message = Message()
        for name in ("content-type", "content-disposition", "content-transfer-encoding"):
            if name in self.headers:
                parameters = self.get_header(name)[:MAX_MIME_HEADER_LENGTH].split(";")
                self._message[name] = ";".join(parameters[:MAX_PARAMETER_COUNT])
        self.content_type = self._message.get_content_type()

    @classmethod
    def from_bytes(cls, raw: bytes) -> "MimePart":
        """Parse the headers of `raw`. `children` stays empty until `parse_multipart` is called."""
        match = _HEADER_BLOCK.match(raw, 0, MAX_HEADER_BYTES + _MAX_LINE_LENGTH)
        byte_count = match.end() if match else 0
        if byte_count > MAX_HEADER_BYTES:
            return cls(_parse_header_block(_extract_identifying_headers(raw)), b"", byte_count)
        content = raw[byte_count:].removeprefix(b"\r").removeprefix(b"\n")
        return cls(_parse_header_block(raw[:byte_count]), content, byte_count)

    @cached_property
    def filename(self) -> str:
        filename = self.get_parameter("filename", "content-disposition") or self.get_parameter("name")
        return "" if self._is_body_fragment else decode_header_value(filename[:MAX_FILENAME_LENGTH])

    @property
    def _is_body_fragment(self) -> bool:
        """Whether this part is body text after an inline picture, which Exchange sends as an attachment."""
        headers = self.get_header("content-disposition") + self.get_header("content-type")
        return self.content_type.startswith("text/") and bool(_BODY_FRAGMENT_NAME.search(headers))

    @property
    def is_attachment(self) -> bool:
        return self._message.get_content_disposition() == "attachment" and not self._is_body_fragment

    def get_header(self, name: str) -> str:
        """Return the first value of the header `name`, or "" if it is absent."""
        return self.headers.get(name, [""])[0]

    def get_addresses(self, *header_names: str) -> tuple[str, ...]:
        """Return the lower-case addresses in all values of the headers `header_names`."""
        values = [value for name in header_names for value in self.headers.get(name, [])]
        # Recent Python versions reject a whole list for one syntax error, such as a trailing comma.
        address_list = ", ".join(values)[:MAX_ADDRESS_LIST_LENGTH].strip(" ,;")
        return _parse_address_list(address_list) if address_list else ()

    def get_parameter(self, name: str, header_name: str = "content-type") -> str:
        """Return the parameter `name` of the header `header_name`, or "" if it is absent or malformed."""
        if name not in self.get_header(header_name).lower():
            return ""
        value = _parse_parameters(header_name, self._message[header_name]).get(name, "")
        if isinstance(value, tuple):
            charset, _, encoded_value = value
            return decode_text_lossily(encoded_value.encode("latin-1", "replace"), charset)
        return value

    def decode_payload(self) -> bytes:
        """Return `content` with its transfer encoding removed."""
        encoding = self.get_header("content-transfer-encoding").lower()
        if encoding in _IDENTITY_ENCODINGS:
            return self.content
        if encoding == "quoted-printable":
            return a2b_qp(self.content)
        self._message.set_payload(self.content.decode("ascii", "surrogateescape"))
        payload = self._message.get_payload(decode=True)
        return payload if isinstance(payload, bytes) else b""

    def get_text(self, *, is_strict: bool = False) -> str:
        """Return the payload decoded by its charset, with LF line endings.

        With `is_strict`, raise `CharsetError` for invalid bytes instead of replacing them.
        """
        decode = decode_text if is_strict else decode_text_lossily
        text = decode(self.decode_payload(), self.get_parameter("charset"))
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def iterate_parts(self) -> Iterator["MimePart"]:
        """Yield this part and its descendants, depth first."""
        yield self
        for child in self.children:
            yield from child.iterate_parts()


def parse_multipart(root: MimePart) -> None:
    """Populate `children` of every multipart under `root`.

    Raise `LimitExceededError` if a limit is exceeded.
    """
    part_count = 0
    false_delimiter_count = 0
    header_byte_count = root.header_byte_count
    _check_header_limit(header_byte_count)
    stack = [(root, 1)]
    while stack:
        part, depth = stack.pop()
        for section in _iterate_sections(part):
            if section is None:
                false_delimiter_count += 1
            else:
                part_count += 1
            _check_limits(depth, part_count, false_delimiter_count)
            if section is not None:
                child = MimePart.from_bytes(section)
                header_byte_count += child.header_byte_count
                _check_header_limit(header_byte_count)
                part.children.append(child)
                stack.append((child, depth + 1))
        if part.children:
            part.content = b""


def _check_header_limit(header_byte_count: int) -> None:
    if header_byte_count > MAX_HEADER_BYTES:
        raise LimitExceededError(
            f"Your mail has over {MAX_HEADER_BYTES // 1000} kB of headers, so it was not read."
        )


def _check_limits(depth: int, part_count: int, false_delimiter_count: int) -> None:
    if depth > MAX_NESTING_DEPTH:
        raise LimitExceededError(
            f"Your mail has parts nested over {MAX_NESTING_DEPTH} deep, so it was not read."
        )
    if part_count > MAX_PART_COUNT or false_delimiter_count > MAX_PART_COUNT * MAX_NESTING_DEPTH:
        raise LimitExceededError(f"Your mail has over {MAX_PART_COUNT:,} parts, so it was not read.")


def _iterate_sections(part: MimePart) -> Iterator[bytes | None]:
    """Yield each section between the boundaries of `part`, and None for each partial boundary match."""
    if not part.content_type.startswith("multipart/"):
        return
    if not (boundary := part.get_parameter("boundary").rstrip()):
        return
    content = b"\n" + part.content.removesuffix(b"\n") + b"\n"
    delimiter = b"\n--" + boundary.encode()
    section_start = None
    line_end = 0
    while (delimiter_start := content.find(delimiter, line_end)) >= 0:
        delimiter_end = delimiter_start + len(delimiter)
        line_end = content.find(b"\n", delimiter_end)
        suffix = content[delimiter_end:line_end].strip()
        if suffix not in (b"", b"--"):
            yield None
            continue
        if section_start is not None:
            yield content[section_start:delimiter_start].removesuffix(b"\r")
        if suffix == b"--":
            return
        section_start = line_end + 1
    if section_start is not None:
        yield content[section_start:]
