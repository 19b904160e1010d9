"""Remove a signature that has no standard delimiter, and is recognizable by the sender's name or its shape.

Alpine, Roundcube and Thunderbird put such a signature between the new text and the quote.
"""

import re
import unicodedata
from enum import IntEnum

from pbem.mail.reply_extraction.lines import COMMAND_LINE, FIELD_LINE, HORIZONTAL_RULE
from pbem.mail.reply_extraction.signatures import (
    BUSINESS_TERM,
    CONTACT_DETAILS,
    OOC_OR_POSTSCRIPT,
    SENTENCE_TERMINATORS,
    SIGN_OFF,
    SignatureContext,
    is_client_signature,
)

_MAX_SEARCH_LINE_COUNT = 20
_MAX_LINE_LENGTH = 120
_MAX_NAME_WORD_COUNT = 5
_MAX_DETAIL_WORD_COUNT = 12
_ABBREVIATION_SEARCH_LENGTH = 8
_ROUNDCUBE_DELIMITER = "---"

_WORD = re.compile(r"[^\W\d_]+")
_NAME_END = re.compile(r",|\s[-–—/]\s|[|·•(<\t]")
_CARD_SEPARATOR = re.compile(r", |\s[-–—/]\s|\s?[|·•\t]\s?")
_PHONE_NUMBER = re.compile(r"(?:\d[ ().-]{0,2}){8}\d")
_NAME_PREFIX = re.compile(r"^[-–—~*_\s]+")
_NAME_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "bin", "al"}
_HEADING_WORDS = {"the", "chapter", "part", "act", "scene", "day", "round", "end", "meanwhile", "later"}
_ABBREVIATION_END = re.compile(r"\b(?:Ltd|Inc|Co|Corp|Jr|Sr|Esq|St|Dept|\w\.\w)\.$")
_CONTACT_LABEL = re.compile(
    r"[tmefpwo]|tel\w*|phone|mob\w*|cell|fax|e-?mail|web\w*|office|direct|address|pronouns|discord|pgp|gpg",
    re.IGNORECASE,
)
_GAME_TEXT = re.compile(r"\[\[|\d ?/ ?\d{1,3}\b(?![\d/ -]{4})|^\d[.)] |^[-*•] |^(?:I|She|He|They|We) ")


class _NameMatch(IntEnum):
    NONE = 0
    SHAPE = 1  # two or more capitalized words, none of them the sender's
    PARTIAL = 2
    FULL = 3


def remove_named_signature(lines: list[str], context: SignatureContext) -> list[str]:
    """Return `lines` without the first signature near their end. Any postscript below it is kept."""
    for index in range(max(len(lines) - _MAX_SEARCH_LINE_COUNT, 0), len(lines)):
        name_match = _match_name(lines[index], context.sender_name)
        if not name_match and not (index and _is_dash_delimiter(lines, index - 1)):
            continue
        start = _find_start(lines, index)
        end = _find_end(lines, index)
        if end is not None and _is_signature(lines, range(start, end), index, name_match, context):
            remaining_lines = lines[end + 1 :]
            return lines[:start] + remaining_lines
    return lines


def is_signature_paragraph(lines: list[str]) -> bool:
    """Return whether `lines` have the layout of a signature, regardless of the name."""
    has_name = bool(_match_name(lines[0], ""))
    return has_name and len(lines) > 1 and all(map(_is_detail_line, lines[1:]))


def _split_name(text: str) -> list[str]:
    """Return the lower-case words of `text`, without accents."""
    if not text.isascii():
        decomposed_text = unicodedata.normalize("NFKD", text)
        text = "".join(character for character in decomposed_text if not unicodedata.combining(character))
    return _WORD.findall(text.casefold())


def _match_name(line: str, sender_name: str) -> _NameMatch:
    """Return how well the start of `line` matches `sender_name`, if it is a name and not a sentence."""
    line = line.strip()
    if not line or len(line) > _MAX_LINE_LENGTH or _is_sentence(line) or ":" in line[:25]:
        return _NameMatch.NONE
    name = _NAME_END.split(_NAME_PREFIX.sub("", line), maxsplit=1)[0].strip(" *_")
    words = name.split()
    if not 0 < len(words) <= _MAX_NAME_WORD_COUNT or not name[0].isalpha() or re.search(r"\d|['’]s\b", name):
        return _NameMatch.NONE
    name_words = set(_split_name(name))
    sender_words = set(_split_name(sender_name))
    shared_words = name_words & sender_words
    is_capitalized = all(not word[0].islower() or word in _NAME_PARTICLES for word in words)
    if len(shared_words) >= 2 and (is_capitalized or name_words == shared_words):
        return _NameMatch.FULL
    if not is_capitalized or not name_words.isdisjoint(_HEADING_WORDS):
        return _NameMatch.NONE
    # A local part such as "apine" contains the surname.
    if shared_words or any(len(word) > 3 and word in sender_name.lower() for word in name_words):
        return _NameMatch.PARTIAL
    return _NameMatch.SHAPE if len(words) > 1 else _NameMatch.NONE


def _is_sentence(line: str) -> bool:
    has_terminator = line.rstrip("*_").endswith((*SENTENCE_TERMINATORS, ":"))
    return has_terminator and not _ABBREVIATION_END.search(line[-_ABBREVIATION_SEARCH_LENGTH:])


def _is_game_text(line: str) -> bool:
    """Return whether `line` is a command, a roll, a sheet's field, a list item or narrative."""
    if COMMAND_LINE.match(line) or OOC_OR_POSTSCRIPT.match(line):
        return True
    if CONTACT_DETAILS.search(line[:_MAX_LINE_LENGTH]):
        return "[[" in line
    field_match = FIELD_LINE.match(line)
    return bool(_GAME_TEXT.search(line) or (field_match and not _CONTACT_LABEL.fullmatch(field_match[1])))


def _is_detail_line(line: str) -> bool:
    """Return whether `line` can be a job title, an organization, an address or a phone number."""
    line = line.strip()
    is_short = len(line) <= _MAX_LINE_LENGTH and len(line.split()) <= _MAX_DETAIL_WORD_COUNT
    return is_short and not _is_game_text(line) and not _is_sentence(line) and not line[:1].islower()


def _has_business_details(lines: list[str]) -> bool:
    text = "\n".join(line[:_MAX_LINE_LENGTH] for line in lines)
    return bool(CONTACT_DETAILS.search(text) or BUSINESS_TERM.search(text))


def _is_one_line_card(line: str) -> bool:
    """Return whether `line` is a name and work details: `Erin Walsh | Accounts | 01632 960123`."""
    name, *fields = _CARD_SEPARATOR.split(_NAME_PREFIX.sub("", line.strip()))
    if not fields or not all(_is_detail_line(field) or _is_contact_line(field) for field in fields):
        return False
    if _has_business_details(fields) or _PHONE_NUMBER.search(line):
        return True
    return "|" in line and len(name.split()) > 1 and not any(map(str.isdigit, line))


def _is_dash_delimiter(lines: list[str], index: int) -> bool:
    return lines[index].strip() == _ROUNDCUBE_DELIMITER and bool(lines[index + 1].strip())


def _find_start(lines: list[str], name_index: int) -> int:
    """Return the index of the sign-off, organization or horizontal rule above the name, or `name_index`."""
    start = name_index
    for index in reversed(range(max(name_index - 4, 0), name_index)):
        line = lines[index].strip()
        is_organization = start == index + 1 and _is_detail_line(line) and BUSINESS_TERM.search(line)
        is_sign_off = SIGN_OFF.fullmatch(line.rstrip(",")) and any(map(str.strip, lines[:index]))
        if is_organization or is_sign_off or (line and HORIZONTAL_RULE.fullmatch(line)):
            start = index
        elif line:
            break
    return start


def _find_end(lines: list[str], name_index: int) -> int | None:
    """Return the end index of the signature, or None if the name's paragraph has game text."""
    end = name_index
    while end < len(lines):
        paragraph_start = next((index for index in range(end, len(lines)) if lines[index].strip()), None)
        if paragraph_start is None:
            return len(lines)
        blank_indexes = (index for index in range(paragraph_start, len(lines)) if not lines[index].strip())
        paragraph_end = next(blank_indexes, len(lines))
        paragraph = [line.strip() for line in lines[paragraph_start:paragraph_end]]
        if end == name_index:
            if any(map(_is_game_text, paragraph)):
                return None
        elif not all(_is_detail_line(line) or _is_contact_line(line) for line in paragraph):
            break
        end = paragraph_end
    return end


def _is_contact_line(line: str) -> bool:
    is_address = bool(CONTACT_DETAILS.search(line[:_MAX_LINE_LENGTH])) and len(line.split()) <= 3
    return (is_address and not _is_game_text(line)) or is_client_signature(line)


def _is_signature(
    lines: list[str], span: range, name_index: int, name_match: _NameMatch, context: SignatureContext
) -> bool:
    """Return whether the lines in `span`, with a name at `name_index`, are a signature."""
    lines_above = [line.strip() for line in lines[: span.start] if line.strip()]
    if lines_above and lines_above[-1].endswith((":", ",")):
        return False  # a list, or a letter in the story
    if lines_above and lines_above[-1].lower().startswith(("/sheet", "/add", "/premade")):
        return False  # a character that is named after its player
    details = [line.strip() for line in lines[name_index + 1 : span.stop] if line.strip()]
    has_title = bool(details) and (_is_detail_line(details[0]) or _is_contact_line(details[0]))
    is_last = span.stop == len(lines)
    if name_index and _is_dash_delimiter(lines, name_index - 1) and is_last:
        return _is_delimited_signature([lines[name_index].strip(), *details], name_match, context)
    is_delimited = span.start < name_index
    has_other_text = bool(lines_above) or context.follows_new_text
    if name_match is _NameMatch.FULL:
        if has_title:
            return is_last or bool(lines_above) or _has_business_details(details)
        return is_last and has_other_text and (is_delimited or not details)
    if name_match is not _NameMatch.PARTIAL or not is_last:
        return False
    if not details and has_other_text and _is_one_line_card(lines[name_index]):
        return True
    if not details:
        # A one-word reply such as "Approve".
        return len(lines_above) == 1 and lines_above[0].rstrip(".!").lstrip("/").isalpha()
    starts_paragraph = is_delimited or span.start == 0 or not lines[span.start - 1].strip()
    is_substantial = len(details[0].split()) > 1 and has_other_text
    return starts_paragraph and has_title and (is_substantial or _has_business_details(details))


def _is_delimited_signature(lines: list[str], name_match: _NameMatch, context: SignatureContext) -> bool:
    """Return whether `lines`, which end a block and follow "---", are a signature and not a new scene."""
    if name_match >= _NameMatch.PARTIAL:
        return True
    if not all(_is_detail_line(line) or _is_contact_line(line) for line in lines):
        return False
    if context.is_from_roundcube:
        return _HEADING_WORDS.isdisjoint(_split_name(lines[0])[:1])
    return bool(name_match) and (len(lines) > 1 or _has_business_details(lines))
