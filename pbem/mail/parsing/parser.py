"""Parse an incoming mail: its sender, recipients, threading headers, class and body text."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime

from pbem.mail.parsing.attachments import IncomingFile, select_files
from pbem.mail.parsing.body import extract_body, extract_bounce_text
from pbem.mail.parsing.charsets import CharsetError
from pbem.mail.parsing.classification import Certainty, MailClass, classify_mail, is_delay_warning
from pbem.mail.parsing.classification_patterns import FORWARD_SUBJECT
from pbem.mail.parsing.mime import (
    MAX_MAIL_BYTES,
    LimitExceededError,
    MimePart,
    decode_header_value,
    parse_multipart,
)
from pbem.mail.parsing.opaque_formats import find_format_error

__all__ = [
    "MailClass",
    "ParsedMail",
    "extract_subject_tags",
    "find_failed_addresses",
    "parse_mail",
    "replace_body",
]

# A bounce lists the failed addresses before the returned mail, so only its start is scanned.
_MAX_BOUNCE_SCAN_BYTES = 30_000
_MAX_HEADER_LENGTH = 500
_UTF8_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class ParsedMail:
    raw: bytes
    sender: str
    """The lower-case address in From, or "" unless there is exactly one."""
    from_header: str
    date_header: str
    recipients: tuple[str, ...]
    delivered_to: tuple[str, ...]
    subject: str
    in_reply_to: str
    references: str
    is_own_mail: bool
    """Whether the mail has the X-PBeM-Kind header, which pbem adds to outgoing mail."""
    mail_class: MailClass
    classification_reason: str
    """The reason returned by the rule that decided `mail_class`."""
    class_certainty: Certainty
    is_delay_warning: bool
    """Whether the mail is a bounce that reports only a delay."""
    files: tuple[IncomingFile, ...]
    """The sender's own files, without signature logos and the pictures of the quote."""
    has_file_parts: bool
    """Whether any part is a file, even one that `files` omits."""
    body: str
    """All the text, including quotes. For a bounce it includes the returned mail."""
    fingerprint: str
    """A hash that is equal for two deliveries of one mail."""
    limit_error: str
    """The error message for the sender if the mail exceeds a limit or cannot be decoded, and otherwise "".

    If the mail is oversized because of its files, `body` still has the text that precedes the files.
    """

    @property
    def attachments(self) -> tuple[str, ...]:
        """The names of `files`, without those that may be logos."""
        return tuple(file.name for file in self.files if not file.may_be_logo)

    @property
    def sender_name(self) -> str:
        """The display name in From, or "" if there is none."""
        return decode_header_value(self.from_header.rpartition("<")[0]).strip(' "')

    @property
    def sent_at(self) -> datetime | None:
        """The time in Date, by the sender's clock, or None if it is invalid or has no time zone."""
        try:
            timestamp = parsedate_to_datetime(self.date_header)
        except (ValueError, OverflowError):
            return None
        return timestamp if timestamp.tzinfo else None

    @property
    def is_forward(self) -> bool:
        return bool(FORWARD_SUBJECT.match(self.subject))

    @property
    def is_thread_start(self) -> bool:
        """Whether the mail has a sender, and no header indicates a reply or a forward."""
        return bool(self.sender) and not (self.in_reply_to or self.references or ":" in self.subject)


def parse_mail(raw: bytes) -> ParsedMail:
    """Parse arbitrary bytes as a mail. Never raises: an exceeded limit is reported in `limit_error`."""
    root = _parse_root_part(raw)
    subject = decode_header_value(root.get_header("subject"))
    sender = _get_sender(root)
    limit_error = _parse_children(root, len(raw))
    mail_class, classification_reason, class_certainty = classify_mail(root, subject)
    body = ""
    files: tuple[IncomingFile, ...] = ()
    if not limit_error:
        try:
            body, files = _extract_content(root, mail_class, subject)
            limit_error = find_format_error(root, body)
        except (LimitExceededError, CharsetError) as error:
            limit_error = str(error)
    elif len(raw) > MAX_MAIL_BYTES and mail_class is MailClass.HUMAN:
        body = _extract_text_before_files(root)
    return ParsedMail(
        raw=raw,
        sender=sender,
        from_header=root.get_header("from")[:_MAX_HEADER_LENGTH],
        date_header=root.get_header("date")[:_MAX_HEADER_LENGTH],
        recipients=root.get_addresses("to", "cc"),
        delivered_to=root.get_addresses("delivered-to", "x-original-to"),
        subject=subject,
        in_reply_to=root.get_header("in-reply-to"),
        references=root.get_header("references"),
        is_own_mail="x-pbem-kind" in root.headers,
        mail_class=mail_class,
        classification_reason=classification_reason,
        class_certainty=class_certainty,
        is_delay_warning=mail_class is MailClass.BOUNCE and is_delay_warning(root, subject),
        files=files,
        has_file_parts=any(map(_is_file_part, root.iterate_parts())),
        body=body,
        fingerprint=_compute_fingerprint(root, sender, subject, body),
        limit_error=limit_error,
    )


def parse_sender(raw: bytes) -> str:
    """Return the `sender` that `parse_mail` would, without parsing the body."""
    return _get_sender(_parse_root_part(raw))


def replace_body(mail: ParsedMail, body: str) -> bytes:
    """Return a plain-text mail with the headers of `mail` and the text `body`."""
    header_lines = [
        f"{name}: {value}"
        for name, values in _parse_root_part(mail.raw).headers.items()
        for value in values
        if not name.startswith("content-")
    ]
    lines = [*header_lines, "content-type: text/plain; charset=utf-8", "", body]
    return "\n".join(lines).encode(errors="replace")


def extract_subject_tags(subject: str) -> list[str]:
    """Return every bracketed word of `subject`, in lower case."""
    return re.findall(r"\[\s*([^\[\]\s]+)\s*\]", subject.lower())


def find_failed_addresses(mail: ParsedMail) -> list[str]:
    """Return the sorted, lower-case recipient addresses that the bounce `mail` reports, if any."""
    from email import message_from_bytes

    from flufl.bounce import scan_message

    report = mail.raw[:_MAX_BOUNCE_SCAN_BYTES]
    try:
        addresses = {
            address.decode(errors="replace") if isinstance(address, bytes) else address
            for address in scan_message(message_from_bytes(report))
        }
    except Exception:  # The detectors of flufl.bounce assume well-formed mail.
        addresses = set()
    addresses.update(MimePart.from_bytes(report).get_addresses("x-failed-recipients"))
    return sorted({address.lower() for address in addresses if "@" in address})


def _parse_root_part(raw: bytes) -> MimePart:
    data = raw[:MAX_MAIL_BYTES].removeprefix(_UTF8_BOM).lstrip(b"\r\n")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    return MimePart.from_bytes(data)


def _get_sender(root: MimePart) -> str:
    addresses = set(root.get_addresses("from"))
    return addresses.pop() if len(addresses) == 1 and len(root.headers["from"]) == 1 else ""


def _parse_children(root: MimePart, byte_count: int) -> str:
    """Populate the MIME tree under `root`. Return the error message for an exceeded limit, or ""."""
    if byte_count > MAX_MAIL_BYTES:
        return f"Your mail is over {MAX_MAIL_BYTES >> 20} MB, so it was not read."
    try:
        parse_multipart(root)
    except LimitExceededError as error:
        return str(error)
    return ""


def _extract_content(
    root: MimePart, mail_class: MailClass, subject: str
) -> tuple[str, tuple[IncomingFile, ...]]:
    """Return the body text and the files."""
    if mail_class is MailClass.BOUNCE:
        return extract_bounce_text(root), ()
    body, other_parts = extract_body(root)
    return body, select_files(root, other_parts, is_forward=bool(FORWARD_SUBJECT.match(subject)))


def _extract_text_before_files(root: MimePart) -> str:
    """Return the body text of an oversized mail if it was cut off inside a file, or else ""."""
    with suppress(LimitExceededError, CharsetError):
        parse_multipart(root)
        if root.children and _is_file_part(list(root.iterate_parts())[-1]):
            return extract_body(root)[0]
    return ""


def _is_file_part(part: MimePart) -> bool:
    return not part.children and (part.is_attachment or not part.content_type.startswith("text/"))


def _compute_fingerprint(root: MimePart, sender: str, subject: str, body: str) -> str:
    """Return the hash for duplicate detection. It is stored in the inbox, so the formula must not change."""
    message_id = root.get_header("message-id")
    if not message_id:
        message_id = "\n".join([root.get_header("date"), subject, root.get_header("in-reply-to")])
    return hashlib.sha256("\0".join([sender, message_id, body.strip()]).encode()).hexdigest()
