"""Finding and removing addresses and passages in text and in raw mail, however they are wrapped or quoted."""

import re
from collections.abc import Collection, Iterable
from email import encoders, message_from_bytes
from email.message import Message

from pbem.mail.compose import has_stored_files
from pbem.mail.parsing.charsets import decode_text_lossily
from pbem.mail.parsing.mime import decode_header_value
from pbem.mail.parsing.parser import ParsedMail

ADDRESS_PLACEHOLDER = "removed@removed.invalid"
TEXT_PLACEHOLDER = "[removed]"

# A shorter text, such as "Yes, do it", does not identify its author, and occurs in other text by chance.
_MIN_DISTINCTIVE_LENGTH = 20
_WORD = re.compile(r"\w+")
_WORD_SEPARATOR = r"\W++"
_HTML_WORD_SEPARATOR = r"(?><[^<>]*+>|&#?\w{1,8};|\W)++"


def normalize_words(text: str) -> str:
    """Return the words of `text` in lower case, each between spaces, for whole-word substring tests."""
    return f" {' '.join(_WORD.findall(text.lower()))} "


def is_distinctive(text: str) -> bool:
    return len(normalize_words(text)) >= _MIN_DISTINCTIVE_LENGTH


def _compile_address_pattern(address: str, at_sign: str) -> re.Pattern[str]:
    """Return a pattern that matches `address` from `at_sign` onward, with the group `local_part` before it.

    A search for a pattern that starts with a literal is many times faster.
    """
    local_part, _, domain = map(re.escape, address.rpartition("@"))
    # The second lookbehind lets an address match after an escaped line break in JSON.
    boundary = r"(?:(?<!\w)(?<!\w[.+-])|(?<=\\[nrt])|(?<=%20))"
    return re.compile(
        rf"{at_sign}(?<={boundary}(?P<local_part>{local_part}){at_sign}){domain}(?![\w-]|\.\w)", re.IGNORECASE
    )


class Redactor:
    def __init__(self, addresses: Collection[str], passages: Iterable[str] = ()) -> None:
        self._address_patterns = [
            _compile_address_pattern(address, at_sign) for address in addresses for at_sign in ("@", "%40")
        ]
        normalized_passages = {normalize_words(passage) for passage in passages} - {normalize_words("")}
        self._passages = sorted(normalized_passages, key=len, reverse=True)

    def has_address(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._address_patterns)

    def has_passage(self, text: str) -> bool:
        return bool(self._find_passages(text))

    def is_mail_affected(self, mail: ParsedMail) -> bool:
        text = f"{mail.subject}\n{mail.body}"
        return self.has_address(f"{text}\n{mail.raw.decode(errors='replace')}") or self.has_passage(text)

    def redact_addresses(self, text: str) -> str:
        """Return `text` with the addresses replaced. If `text` is JSON, the result is valid JSON."""
        matches = (match for pattern in self._address_patterns for match in pattern.finditer(text))
        segments = []
        position = 0
        for start, end in sorted((match.start("local_part"), match.end()) for match in matches):
            if start >= position:
                segments.append(text[position:start])
                position = end
        return ADDRESS_PLACEHOLDER.join([*segments, text[position:]])

    def redact_text(self, text: str) -> str:
        return self._redact_passages(text, self._find_passages(text), _WORD_SEPARATOR)

    def redact_mail(self, mail: ParsedMail) -> bytes:
        """Return the raw mail with its headers and text parts redacted."""
        message = message_from_bytes(mail.raw)
        passages = self._find_passages(mail.body)
        if self.has_address(decode_header_value(str(message["Subject"] or ""))):
            message.replace_header("Subject", self.redact_addresses(mail.subject))
        for part in message.walk():
            if part.get_content_maintype() == "text":
                self._redact_text_part(part, passages)
        return self.redact_encoded_mail(message.as_bytes(policy=message.policy.clone(linesep="\r\n")))

    def redact_encoded_mail(self, raw: bytes) -> bytes:
        """Return `raw` with literal occurrences of the addresses replaced, without parsing it."""
        return self.redact_addresses(raw.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def _redact_text_part(self, part: Message, passages: list[str]) -> None:
        payload = part.get_payload(decode=True)
        # Re-encoding a part would hide a stored file's placeholder from the code that sends the mail.
        if not isinstance(payload, bytes) or has_stored_files(
            str(part.get_payload()).encode(errors="replace")
        ):
            return
        separator = _HTML_WORD_SEPARATOR if part.get_content_subtype() == "html" else _WORD_SEPARATOR
        text = decode_text_lossily(payload, part.get_content_charset())
        redacted_text = self._redact_passages(text, passages, separator)
        if redacted_text != text:
            del part["Content-Transfer-Encoding"]
            part.set_payload(redacted_text.encode())
            part.set_param("charset", "utf-8")
            encoders.encode_base64(part)

    def _find_passages(self, text: str) -> list[str]:
        normalized_text = normalize_words(text) if self._passages else ""
        return [passage for passage in self._passages if passage in normalized_text]

    def _redact_passages(self, text: str, passages: Iterable[str], separator: str) -> str:
        for passage in passages:
            pattern = rf"\b{separator.join(map(re.escape, passage.split()))}\b"
            text = re.sub(pattern, TEXT_PLACEHOLDER, text, flags=re.IGNORECASE)
        return self.redact_addresses(text)
