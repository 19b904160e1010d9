"""Reply tokens: short random identifiers, each of which belongs to one outgoing mail."""

import re
import secrets

from pbem.mail.parsing.parser import ParsedMail
from pbem.mail.token_pattern import TOKEN_PATTERN, find_tokens

MAX_TOKEN_LOOKUP_COUNT = 20
SENT_ID_SUFFIX = ".sent"  # follows the token in the last id of an outgoing mail's References
_MESSAGE_ID = re.compile(r"<[^<>]*>")
_BASE32_TRANSLATION_TABLE = b"abcdefghijklmnopqrstuvwxyz234567" * 8  # one character for each byte value


def generate_token() -> str:
    return f"pbem-{secrets.token_bytes(16).translate(_BASE32_TRANSLATION_TABLE).decode()}"


def find_reply_tokens(mail: ParsedMail) -> list[str]:
    """Return the tokens that identify the mail to which `mail` replies, the most reliable first.

    The subject is searched because a `mailto:` button puts the token there.
    """
    headers = [mail.in_reply_to, _find_replaced_id(mail), *mail.recipients, *mail.delivered_to, mail.subject]
    tokens = [*find_tokens("\n".join(headers)), *find_tokens(mail.body)]
    return list(dict.fromkeys(tokens))[:MAX_TOKEN_LOOKUP_COUNT]


def find_thread_tokens(mail: ParsedMail) -> list[str]:
    """Return the tokens in the References header of `mail`, the most recent first."""
    return find_tokens(mail.references)[::-1][:MAX_TOKEN_LOOKUP_COUNT]


def extract_own_token(raw: bytes) -> str:
    """Return the reply token of the outgoing mail `raw`, which is the first token that it contains."""
    return find_tokens(raw[:4000].decode("latin-1"))[0]


def redact_tokens(text: str) -> str:
    return TOKEN_PATTERN.sub("[reply code]", text) if find_tokens(text) else text


def _find_replaced_id(mail: ParsedMail) -> str:
    """Return pbem's id for the mail that `mail` answers if a server replaced its Message-ID, or "".

    The References of a reply are those of the answered mail, which end with that id, followed by In-Reply-To.
    """
    parent_ids = _MESSAGE_ID.findall(mail.in_reply_to)
    reference_ids: list[str] = _MESSAGE_ID.findall(mail.references)
    if not parent_ids or parent_ids[0] not in reference_ids[1:]:
        return ""
    preceding_id = reference_ids[reference_ids.index(parent_ids[0], 1) - 1]
    return preceding_id if f"{SENT_ID_SUFFIX}@" in preceding_id else ""
