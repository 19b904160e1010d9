"""Serialize an outgoing mail.

The standard library performs each encoding. The parts are joined here, because building an `EmailMessage`
takes longer than all the other processing of a post.

A stored file is represented by a placeholder line until `expand_stored_files` is called, just before sending.
No text can imitate a placeholder, because neither quoted-printable nor base64 can contain `=_`.
"""

import re
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from email.header import Header
from functools import lru_cache
from itertools import starmap
from urllib.parse import quote

_EMBEDDED_HASH_DELIMITER = "\0"
_PLACEHOLDER = re.compile(rb"\n=_(file|embedded):([0-9a-f]{64})\r\n")


@dataclass(frozen=True, slots=True)
class MailAttachment:
    name: str  # ASCII; also the Content-ID
    content_type: str
    content: bytes


@dataclass(frozen=True, slots=True)
class StoredAttachment:
    name: str
    content_id: str
    content_type: str
    content_hash: str


Attachment = MailAttachment | StoredAttachment


def format_embedded_file(content_hash: str) -> str:
    """Return text for an HTML attachment that is sent as the base64 of the stored file `content_hash`."""
    return f"{_EMBEDDED_HASH_DELIMITER}{content_hash}{_EMBEDDED_HASH_DELIMITER}"


def has_stored_files(raw: bytes) -> bool:
    return _PLACEHOLDER.search(raw) is not None


def expand_stored_files(raw: bytes, get_content: Callable[[str], bytes]) -> bytes:
    """Return `raw` with each placeholder replaced. `get_content` takes a content hash."""

    def encode_file(match: re.Match[bytes]) -> bytes:
        lines = encodebytes(get_content(match[2].decode()))
        if match[1] == b"embedded":  # `=` is special in quoted-printable, and a data URL needs no padding
            lines = lines.replace(b"=", b"")
        return b"\n" + lines.replace(b"\n", b"\r\n")

    return _PLACEHOLDER.sub(encode_file, raw)


class MailBody:
    """The MIME parts that several mails share. `pictures` are the inline images of `html`.

    `placeholder` is a token in `text` and `html` that stands for each mail's own.
    """

    def __init__(
        self,
        placeholder: str,
        text: str,
        html: str,
        pictures: Sequence[Attachment],
        attachments: Sequence[Attachment],
    ) -> None:
        picture_parts = [_build_file_part(picture, "inline") for picture in pictures]
        attachment_parts = [_build_file_part(attachment, "attachment") for attachment in attachments]
        related_part = _build_multipart("related", [_build_text_part("html", html), *picture_parts])
        alternative_part = _build_multipart("alternative", [_build_text_part("plain", text), related_part])
        root_part = _build_multipart("mixed", [alternative_part, *attachment_parts])
        self._content = root_part.replace(b"\n", b"\r\n")
        self._placeholder = placeholder.encode()
        is_wrapped = root_part.count(self._placeholder) < text.count(placeholder) + html.count(placeholder)
        self._break_indexes = [
            index
            for index in range(1, len(placeholder) if is_wrapped else 0)
            if _insert_soft_break(self._placeholder, index) in self._content
        ]

    def compose_mail(self, headers: Mapping[str, str], token: str) -> bytes:
        """Return a MIME message with CRLF line endings. `token` must be as long as the placeholder."""
        token_bytes = token.encode()
        content = self._content.replace(self._placeholder, token_bytes)
        for index in self._break_indexes:
            wrapped_placeholder = _insert_soft_break(self._placeholder, index)
            content = content.replace(wrapped_placeholder, _insert_soft_break(token_bytes, index))
        header_block = "".join(starmap(_format_header, headers.items())).replace("\n", "\r\n")
        return f"{header_block}MIME-Version: 1.0\r\n".encode() + content


def _insert_soft_break(content: bytes, index: int) -> bytes:
    """Return `content` as quoted-printable wraps it if a line ends at `index`."""
    return b"%b=\r\n%b" % (content[:index], content[index:])


def _format_header(name: str, value: str) -> str:
    value = " ".join(value.split())  # removes line breaks, which would allow header injection
    if name == "Subject" and not (value.isascii() and value.isprintable() and "=?" not in value):
        value = _encode_header_value(name, value)
    return f"{name}: {value}\n"


@lru_cache(maxsize=64)
def _encode_header_value(name: str, value: str) -> str:
    """Encode `value` by RFC 2047, except its first word, in which mail filters match the game's tag."""
    first_word, _, remainder = value.partition(" ")
    header = Header(first_word, "us-ascii", header_name=name)
    header.append(remainder, "utf-8", errors="replace")
    return header.encode()


def _build_text_part(subtype: str, text: str) -> bytes:
    headers = f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    return headers.encode() + b2a_qp(text.replace("\r", "").encode(errors="replace"))


def _build_file_part(file: Attachment, disposition: str) -> bytes:
    encoding = "base64"
    if isinstance(file, StoredAttachment):
        content_id = file.content_id
        body = f"=_file:{file.content_hash}\n".encode()
    elif file.content_type.startswith("text/html"):
        content_id = file.name
        encoding = "quoted-printable"
        body = _encode_html_attachment(file.content)
    else:
        content_id = file.name
        body = encodebytes(file.content)
    headers = (
        f"Content-Type: {file.content_type}\nContent-Transfer-Encoding: {encoding}\n"
        f"Content-ID: <{content_id}>\nContent-Disposition: {disposition}; {_format_file_name(file.name)}\n\n"
    )
    return headers.encode() + body


def _format_file_name(name: str) -> str:
    """Return the `filename` parameter, encoded by RFC 2231 if a quoted string cannot hold `name`."""
    if name.isascii() and name.isprintable() and not re.search(r'["\\]|=\?', name):
        return f'filename="{name}"'
    return f"\n filename*=utf-8''{quote(name, safe='', errors='replace')}"


def _encode_html_attachment(content: bytes) -> bytes:
    """Return `content` as quoted-printable, with a placeholder for each `format_embedded_file` result."""
    segments = content.replace(b"\r", b"").split(_EMBEDDED_HASH_DELIMITER.encode())
    return b"".join(
        b"\n=_embedded:" + segment + b"\n" if index % 2 else b2a_qp(segment)
        for index, segment in enumerate(segments)
    )


def _build_multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    """Return a multipart that contains `parts`, or the part itself if there is only one."""
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{subtype}"  # neither quoted-printable nor base64 can contain `=_`
    header = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\n'.encode()
    delimiter = f"\n--{boundary}".encode()
    return header + b"".join(delimiter + b"\n" + part for part in parts) + delimiter + b"--\n"
