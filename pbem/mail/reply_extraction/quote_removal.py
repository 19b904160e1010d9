"""Removal of the quoted sent text from a processed reply, to reduce its stored size."""

from collections.abc import Iterator
from itertools import filterfalse, repeat

from pbem.mail.parsing.parser import MailClass, ParsedMail, replace_body
from pbem.mail.token_pattern import find_tokens

# The maximum number of lines to search for. Each search takes time linear in the sent text, so any further
# lines are kept without a search.
_MAX_SEARCH_COUNT = 2000
_MIN_SEARCH_COUNT = 3  # an exact quote leaves only its attribution, which is not worth a search
_QUOTE_PREFIX_CHARACTERS = "> \t"


def has_removable_quote(mail: ParsedMail, sent_text: str) -> bool:
    """Return whether `mail` is human, was parsed without truncation, and has a known `sent_text`."""
    return bool(sent_text) and mail.mail_class is MailClass.HUMAN and not mail.limit_error


def remove_sent_text(mail: ParsedMail, reply_text: str, sent_text: str) -> bytes:
    """Return a plain-text mail with the headers of `mail`, and without its quote of `sent_text`.

    Its body is `reply_text`, and then as a quote every other line that `sent_text` lacks, such as a signature
    or an answer that was taken for a quote. Its tokens stay too, because they identify the game.
    """
    known_lines = set(_split_lines(f"{reply_text}\n{sent_text}"))
    other_lines = list(filterfalse(known_lines.__contains__, _split_lines(mail.body)))
    if len(other_lines) >= _MIN_SEARCH_COUNT:
        sent_words = _join_words(sent_text)  # matches a quote that the client has wrapped again
        other_lines[:_MAX_SEARCH_COUNT] = [
            line for line in other_lines[:_MAX_SEARCH_COUNT] if _join_words(line) not in sent_words
        ]
    tokens = dict.fromkeys(find_tokens(mail.body))
    quoted_lines = [f"> {line}" for line in [*other_lines, *tokens]]
    return replace_body(mail, "\n".join([reply_text, "", *quoted_lines]))


def _split_lines(text: str) -> Iterator[str]:
    return map(str.rstrip, map(str.lstrip, text.split("\n"), repeat(_QUOTE_PREFIX_CHARACTERS)))


def _join_words(text: str) -> str:
    return f" {' '.join(text.split())} "
