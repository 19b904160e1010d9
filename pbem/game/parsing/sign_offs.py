"""Removing the sign-off, such as `Thanks,` and a name, from a mail."""

import re
from collections.abc import Iterable

from pbem.game.parsing.answers.confirmations import is_thanks

_NAME_LINE = re.compile(
    r"(?:[-–—~]{0,2} ?|(?i:cheers|thanks|best|regards|love)[,!]?\s)([^\W\d_]{2,30})"
    r"(?: x{1,3}|(?: [^\W\d_]{2,30})? \| .{1,80})?"
)
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_ENDS = tuple('.!"”*)]')


def remove_sign_off(text: str) -> str:
    """Return `text` without a closing thanks and the name below it, unless they end a letter in the story."""
    lines = text.strip().splitlines()
    indexes = [index for index, line in enumerate(lines) if line.strip()]
    if indexes and is_personal_name(lines[indexes[-1]]) and not is_thanks(lines[indexes[-1]]):
        indexes.pop()
    if not indexes or not is_thanks(lines[indexes[-1]]):
        return text.strip()
    earlier_lines = lines[: indexes[-1]]
    is_introduced = any(line.rstrip().endswith(":") and len(line.split()) > 2 for line in earlier_lines)
    return text.strip() if is_introduced else "\n".join(earlier_lines).strip()


def remove_first_name(text: str, sender_names: Iterable[str], character_names: Iterable[str]) -> str:
    """Return `text` without a last paragraph that is only a sign-off with one of `sender_names`.

    The paragraph is kept if it is part of one of `character_names`, or does not follow a complete statement.
    """
    body, _, last_paragraph = text.rstrip().rpartition("\n\n")
    match = _NAME_LINE.fullmatch(last_paragraph.strip())
    body = body.rstrip()
    is_complete = body.endswith(_SENTENCE_ENDS) or (bool(body) and last_paragraph.rstrip().endswith(" x"))
    if not (match and match[1].istitle() and is_complete) or body.endswith(".."):
        return text
    first_names = {word for name in sender_names for word in _WORD.findall(name.casefold())[:1]}
    character_words = {word for name in character_names for word in _WORD.findall(name.casefold())}
    return body if match[1].casefold() in first_names - character_words else text


def is_personal_name(text: str) -> bool:
    words = text.strip().strip(" -–—~").split()
    return 1 <= len(words) <= 2 and all(word.isalpha() and word[0].isupper() for word in words)
