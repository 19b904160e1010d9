"""Remove signatures, disclaimers and mailing-list footers from the end of a block of new text."""

import re
from typing import NamedTuple

from pbem.mail.reply_extraction import phrases
from pbem.mail.reply_extraction.lines import COMMAND_LINE, FIELD_LINE, HORIZONTAL_RULE

_MAX_SIGNATURE_LINE_COUNT = 15
_MAX_SIGNATURE_LINE_LENGTH = 150
_MAX_CLIENT_SIGNATURE_WORD_COUNT = 14
_MAX_FOOTER_COUNT = 45
_MAX_FOOTER_LINE_COUNT = 30
_MIN_WRAP_WIDTH = 55
_REGISTRATION_SEARCH_LENGTH = 600
_DISCLAIMER_SEARCH_LENGTH = 3000
_STANDARD_DELIMITER = "-- "

_LINK_SYNTAX = re.compile(r"[<(]?https?://\S+|[\[\]]")
_DEVICE_SIGNATURE = re.compile(
    rf"""\W*+(?:
        (?:{phrases.SENT_FROM_PREFIXES})(?![a-z])
        (?!\ \w+\ (?:his|her|their|the(?!\ (?:Samsung|all.new|new)))\b)[^,.!?"“]{{0,40}}?
        (?:{phrases.BRAND_NAMES}|(?:{phrases.DEVICE_NOUNS})(?:\ device)?\ ?(?:[,.;)–-]|$))
      | [^,!?"“]{{0,30}}?(?:{phrases.BRAND_NAMES}|{phrases.DEVICE_NOUNS})[^,!?]{{0,40}}
        (?:{phrases.SENT_FROM_SUFFIXES})\W*$
      | (?:{phrases.DOWNLOAD_VERBS})\ ?(?:[ol']+\ ?)?(?:outlook|bluemail|typeapp)(?!\ (?-i:[A-Z][a-z]))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Narrative text such as "Sent flying, the iPhone breaks" or "Sent from my stone tablet".
_DEVICE_FALSE_POSITIVE = re.compile(
    r"\W*+(?:sent (?!securely|from|via|with|using|by|on)|from my \w+ \D"
    r"|sent from my (?!mobile|smart|cell|wireless|work|android)(?-i:[a-z]+) (?:phone|tablet)"
    r"|sent [^,]+, the |(?!.*(?:typo|brev|spell|apolog)).*(?-i:I [a-z]))",
    re.IGNORECASE,
)
_SERVICE_SIGNATURE = re.compile(
    r"\W*+(?:sent (?:from|with|via) (?-i:Mail\b|[A-Z]\w*[Mm]ail\b|Mailbox|my [A-Z]+-?\d)|virus-free\W+www\."
    r"|yahoo mail: search|this e-?mail has been (?:checked|scanned) (?:for|by)"
    r"|please consider the environment before printing"
    r"|.{1,60} reacted (?:via gmail|to your message:)$)",
    re.IGNORECASE,
)
_ANTIVIRUS_SIGNATURE = re.compile(r"(?:<https?://|[\w -]{1,30}\. ?)www\.av(?:ast|g)\.com\b|<#[\w-]+>$")
CONTACT_DETAILS = re.compile(r"\w@[\w-]+\.\w|https?://|www\.|\+\d[\d ().-]{7}|\d{3}\)?[ .-]\d{3}[ .-]\d{4}")
BUSINESS_TERM = re.compile(
    r"\b(?:ltd|llc|inc|gmbh|plc|llp|corp|b\.v|s\.a|registered (?:in|office)|university|department|manager"
    r"|director|engineer|consultant|analyst|officer|she/her|he/him|they/them)\b|^(?:tel|phone|mob|fax).*\d{3}",
    re.IGNORECASE | re.MULTILINE,
)
# A whole line of a contact card: a phone number, a street address, or titles that "|" separates.
_CARD_DETAIL = re.compile(
    r"(?:(?i:tel|phone|mobile|cell|office|[tmp])[.:]? ?)?"
    r"(?:\(?\d{2,5}\)?[ .-]){1,4}\d{3,6}(?: ?(?:x|ext\.?) ?\d+)?"
    r"|\d{1,5} (?:[A-Z][\w.]* ){1,3}(?:St|Street|Rd|Road|Ave|Avenue|Lane|Drive|Blvd)\b.*"
    r"|[A-Z][^\d|:]+ \| [A-Z][^\d|:]+(?:\|.*)?"
)
_LETTER_HEADER = re.compile(r"\s*(?:From|Subject): ")
_LIST_FOOTER = re.compile(r"mailing list|unsubscribe|listinfo", re.IGNORECASE)
_COMPANY_REGISTRATION = re.compile(
    r"(?i:registered (?:in england|in scotland|office:)|sitz der gesellschaft|registergericht).{0,80}\d{4}"
)
_DISCLAIMER_CATEGORIES = [re.compile(pattern) for pattern in phrases.DISCLAIMER_CATEGORIES]
_NON_NAME_CHARACTER = re.compile(r"[\d、]")
OOC_OR_POSTSCRIPT = re.compile(r"\W*(?:OOC|P\.?S)\b")
_NARRATIVE_SIGNAL = re.compile(r"^(?:[\"“]|(?:I|She|He|They) )|[.!?] I [a-z]")
SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm) )?(?:regards|wishes)|best|cheers|thanks|sincerely", re.IGNORECASE
)
SENTENCE_TERMINATORS = (".", "!", "?", "…", '"', "”", "。")


class SignatureContext(NamedTuple):
    follows_new_text: bool
    """Whether new text and a quote precede the block, in which case the whole block may be a footer."""
    sender_name: str
    """The display name and the local part of the sender's address, or "" if they are unknown."""
    is_from_roundcube: bool
    """Whether the client is Roundcube, which writes "---" above the signature of a top-posted reply."""


def remove_signature(lines: list[str], context: SignatureContext) -> list[str]:
    """Return `lines` without their trailing signature and footers."""
    lines = _remove_footers(lines, context.follows_new_text)
    delimiter_index = _find_delimiter(lines, context)
    if delimiter_index is None:
        return lines
    return _remove_footers(lines[:delimiter_index], context.follows_new_text)


def is_client_signature(text: str) -> bool:
    """Return whether a mail client or service inserted the line `text`, as in "Sent from my iPhone"."""
    if _ANTIVIRUS_SIGNATURE.match(text):
        return True
    text = _LINK_SYNTAX.sub("", text[: 3 * _MAX_SIGNATURE_LINE_LENGTH]).strip()
    is_too_long = (
        len(text) > _MAX_SIGNATURE_LINE_LENGTH or len(text.split()) > _MAX_CLIENT_SIGNATURE_WORD_COUNT
    )
    if is_too_long or COMMAND_LINE.match(text):
        return False
    if _SERVICE_SIGNATURE.match(text):
        return True
    return bool(_DEVICE_SIGNATURE.match(text)) and not _DEVICE_FALSE_POSITIVE.match(text)


def count_disclaimer_categories(text: str) -> int:
    """Return how many of `phrases.DISCLAIMER_CATEGORIES` occur in `text`, or 0 if it is narrative."""
    text = " ".join(text[:_DISCLAIMER_SEARCH_LENGTH].split())
    if _NARRATIVE_SIGNAL.search(text):
        return 0
    lowercase_text = text.lower()
    return sum(1 for pattern in _DISCLAIMER_CATEGORIES if pattern.search(lowercase_text))


def _find_delimiter(lines: list[str], context: SignatureContext) -> int | None:
    """Return the index of the first signature delimiter near the end of `lines`, or None."""
    nonblank_indexes = [index for index, line in enumerate(lines) if line.strip()]
    last_position = len(nonblank_indexes) - 1
    for position in range(max(last_position - _MAX_SIGNATURE_LINE_COUNT, 0), last_position):
        index = nonblank_indexes[position]
        if not _is_dashed_rule(lines[index]):
            continue
        signature_lines = [lines[later_index].strip() for later_index in nonblank_indexes[position + 1 :]]
        is_adjacent = bool(lines[index + 1].strip())
        follows_quote = context.follows_new_text and position == 0
        if not _is_delimiter(lines[index], signature_lines, is_adjacent, follows_quote):
            continue
        if follows_quote or not _is_story_ending(lines, index, context.sender_name):
            return index
    return None


def _is_story_ending(lines: list[str], delimiter_index: int, sender_name: str) -> bool:
    """Return whether the lines under a delimiter are part of the post, and only resemble a signature."""
    text = "\n".join(lines[delimiter_index + 1 :]).strip()
    if "[[" in text:
        return True
    name_words = re.findall(r"[^\W\d_]{2,}", text.partition("\n")[0].lower())
    if not sender_name or any(word in sender_name.lower() for word in name_words if word != "the"):
        return False
    if any(map(_LETTER_HEADER.match, lines[:delimiter_index])) and "\n\n" in text:
        return True  # the signature of a letter inside the story, which then continues
    is_standard = lines[delimiter_index] == _STANDARD_DELIMITER
    if any(map(_is_card_detail, text.splitlines())):
        return False
    return not (is_standard or CONTACT_DETAILS.search(text) or BUSINESS_TERM.search(text))


def _is_dashed_rule(line: str) -> bool:
    return line.lstrip().startswith(("--", "__")) and bool(HORIZONTAL_RULE.fullmatch(line))


def _is_delimiter(line: str, signature_lines: list[str], is_adjacent: bool, follows_quote: bool) -> bool:
    """Return whether the dashed rule `line` delimits a signature that consists of `signature_lines`.

    The standard delimiter is "-- ". Without the space, or with more dashes, it is often a scene break.
    `is_adjacent` means that no blank line follows `line`; `follows_quote`, that a quote directly precedes it.
    """
    is_standard = line == _STANDARD_DELIMITER
    if is_standard and is_adjacent:
        return True
    first_line = signature_lines[0]
    if any(map(COMMAND_LINE.match, signature_lines)) or OOC_OR_POSTSCRIPT.match(first_line):
        return False
    has_contact = any(CONTACT_DETAILS.search(text[:_MAX_SIGNATURE_LINE_LENGTH]) for text in signature_lines)
    if line.strip() != "--":
        return (
            has_contact and is_adjacent and (follows_quote or any(map(_LIST_FOOTER.search, signature_lines)))
        )
    is_prose = first_line.endswith(SENTENCE_TERMINATORS) and len(first_line.split()) > 5
    if follows_quote:
        return is_standard or has_contact or not is_prose
    if not is_adjacent and not is_standard:
        return False
    has_disclaimer = count_disclaimer_categories("\n".join(signature_lines)) > 1
    return ((has_contact or has_disclaimer) and not is_prose) or _is_contact_card(signature_lines)


def _is_contact_card(lines: list[str]) -> bool:
    return (
        len(lines) <= 6
        and all(_is_contact_card_line(line) or _is_card_detail(line) for line in lines)
        and (_is_card_detail(lines[0]) or not _NON_NAME_CHARACTER.search(lines[0]))
    )


def _is_card_detail(line: str) -> bool:
    return len(line) <= _MAX_SIGNATURE_LINE_LENGTH and bool(_CARD_DETAIL.fullmatch(line.strip()))


def _is_contact_card_line(line: str) -> bool:
    """Return whether `line` is a name, job title or greeting: one word, or mostly capitalized words."""
    if len(line) >= 60 or line.endswith(SENTENCE_TERMINATORS) or FIELD_LINE.match(line):
        return False
    words = re.findall(r"[^\W\d_]{2,}", line)
    if len(words) <= 1:
        return bool(words)
    lowercase_count = sum(map(str.islower, words))
    return 2 * lowercase_count <= len(words)


def _remove_footers(lines: list[str], follows_new_text: bool) -> list[str]:
    lines = lines.copy()
    for _ in range(_MAX_FOOTER_COUNT):
        while lines and not lines[-1].strip():
            lines.pop()
        if not lines or not (line_count := _count_footer_lines(lines, follows_new_text)):
            break
        del lines[-line_count:]
    return lines


def _count_footer_lines(lines: list[str], follows_new_text: bool) -> int:
    """Return the number of trailing `lines` that form one footer without a delimiter."""
    if is_client_signature(lines[-1]):
        return 1
    paragraph_start = len(lines)
    while paragraph_start > 0 and lines[paragraph_start - 1].strip():
        paragraph_start -= 1
    paragraph = lines[paragraph_start:]
    if len(paragraph) > _MAX_FOOTER_LINE_COUNT or any(map(COMMAND_LINE.match, paragraph)):
        return 0
    if lines[-1].strip() == "--" and (len(paragraph) == 1 or re.search(r"\w\w", lines[-2])):
        return 1
    has_preceding_text = paragraph_start > 0 or follows_new_text
    # The bottom border of a map is kept, because its paragraph has other lines.
    if all(map(HORIZONTAL_RULE.fullmatch, paragraph)):
        return len(paragraph) if has_preceding_text else 0
    paragraph_text = " ".join(paragraph)
    if len(paragraph) == 2 and is_client_signature(paragraph_text) and not paragraph[1][:1].isupper():
        is_wrapped = len(paragraph[0]) > 50 or _LINK_SYNTAX.match(paragraph[1]) or "www." in paragraph[1]
        return 2 if is_wrapped else 0
    if has_preceding_text and _is_legal_notice(paragraph_text):
        return len(paragraph) - _find_legal_notice_start(paragraph)
    return 0


def _is_legal_notice(text: str) -> bool:
    """Return whether `text` is a disclaimer or a company's statutory registration details."""
    if count_disclaimer_categories(text) >= 4:
        return True
    return _has_company_registration(text) and not _NARRATIVE_SIGNAL.search(text)


def _has_company_registration(text: str) -> bool:
    return bool(_COMPANY_REGISTRATION.search(text[:_REGISTRATION_SEARCH_LENGTH]))


def _find_legal_notice_start(paragraph: list[str]) -> int:
    """Return the index in `paragraph` at which a legal notice starts, which may directly follow new text."""
    legal_indexes = (
        index
        for index, line in enumerate(paragraph)
        if count_disclaimer_categories(line) or _has_company_registration(line)
    )
    start = next(legal_indexes, 0)
    while start > 0 and _is_continued_below(paragraph[start - 1].strip()):
        start -= 1
    return start


def _is_continued_below(line: str) -> bool:
    """Return whether `line` is a horizontal rule, a heading, or the start of a wrapped sentence."""
    is_full_width = _MIN_WRAP_WIDTH <= len(line) <= _MAX_SIGNATURE_LINE_LENGTH
    is_wrapped = is_full_width and not line.endswith(SENTENCE_TERMINATORS)
    return is_wrapped or line.isupper() or bool(HORIZONTAL_RULE.fullmatch(line))
