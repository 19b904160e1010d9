"""The arguments of `/vote`: a question with its options, or an answer."""

import re
from typing import NamedTuple

from pbem.game.model import Ballot
from pbem.game.parsing.prose import split_words
from pbem.game.parsing.sheets.choices import find_choice, list_named_options
from pbem.game.parsing.sheets.vocabulary import WORDS
from pbem.rules import Refusal, fold

MAX_OPTION_COUNT = 12
MAX_OPTION_LENGTH = 100
MAX_QUESTION_LENGTH = 300
BALLOT_FORM = "/vote Which way: left, right"

_SECRET_PATTERN = re.compile(r"(?i)[\[(]?(?:secret(?:ly| ballot)?|anonymous(?:ly)?|in secret)[\])]?[ :,]+")
_QUESTION_END_PATTERN = re.compile(r"\?\s*:|:(?!\d)|\?|\n")
_OPENING_END_PATTERN = re.compile(r"(?i)[,;]| (?=(?:obviously|definitely|of course|for me|please)\b)")
_LIST_MARKER_PATTERN = re.compile(r"(?:[-*•]|\d\d?[.)]|[A-Za-z]\)) ")


class Proposal(NamedTuple):
    question: str
    options: list[str]
    is_secret: bool


def parse_proposal(text: str) -> Proposal | None:
    """Parse `[secret] QUESTION: A, B`. Return None if `text` has no question with several options."""
    secret_match = _SECRET_PATTERN.match(text)
    text = text[secret_match.end() :] if secret_match else text
    end_matches = list(_QUESTION_END_PATTERN.finditer(text, 0, MAX_QUESTION_LENGTH + 2))
    end_match = next((match for match in end_matches if ":" in match[0]), next(iter(end_matches), None))
    if end_match is None:
        return None
    question = " ".join(text[: end_match.start()].split()) + ("?" if "?" in end_match[0] else "")
    options = _split_options(text[end_match.end() :])
    if len(options) < 2 or not fold(question):
        return None
    if len(options) > MAX_OPTION_COUNT or max(map(len, options)) > MAX_OPTION_LENGTH:
        raise Refusal(
            f"A vote has at most {MAX_OPTION_COUNT} options, of up to {MAX_OPTION_LENGTH} characters each.",
            BALLOT_FORM,
        )
    if len(set(map(fold, options))) < len(options):
        raise Refusal("Two of the options are the same.", BALLOT_FORM)
    return Proposal(question, options, bool(secret_match))


def find_option(ballot: Ballot, text: str) -> str:
    """Return the option of `ballot` that `text` unambiguously selects by words, number or letter, or ""."""
    exact_options = [option for option in ballot.options if fold(option) == fold(text)]
    if option := next(iter(exact_options), ""):
        return option
    options_by_number = {str(number): option for number, option in enumerate(ballot.options, 1)}
    if number := find_choice(text, options_by_number):
        is_in_option = any(number in split_words(option) for option in ballot.options)
        return find_choice(text, ballot.options) if is_in_option else options_by_number[number]
    if len(letter := fold(text)) == 1:
        option = options_by_number.get(str(ord(letter) - ord("a") + 1), "")
        could_be_initial = any(fold(other).startswith(letter) for other in ballot.options if other != option)
        return "" if could_be_initial else option
    return find_choice(text, ballot.options) or _find_leading_option(options_by_number, text)


def _find_leading_option(options_by_number: dict[str, str], text: str) -> str:
    """Return the option that opens `text`, as in `left, sorry Raj` or `2 obviously`, if it has no doubt."""
    opening, *remainder = _OPENING_END_PATTERN.split(text, maxsplit=1)
    options = options_by_number.values()
    option = options_by_number.get(opening.strip()) or find_choice(opening, options)
    remark = "".join(remainder)
    remark_words = set(split_words(remark))
    has_rival = not set(list_named_options(remark, options)) <= {option}
    has_doubt = "?" in remark or not remark_words.isdisjoint({"or", "if", *WORDS.negation_words})
    return "" if has_rival or has_doubt or not remark_words.isdisjoint(options_by_number) else option


def _split_options(text: str) -> list[str]:
    lines = [line.strip() for line in text.strip().splitlines()]
    if len(lines) > 1 and all(map(_LIST_MARKER_PATTERN.match, lines)):
        parts = [line.partition(" ")[2] for line in lines]
    else:
        line = " ".join(" ".join(lines).split())
        separator = next((mark for mark in (";", "|", ",", " / ") if mark in line), "")
        parts = line.split(separator) if separator else lines or [""]
        parts[-1:] = re.split(r"(?i)(?:^| )or |(?<=\w)/(?=\w+\W*$)", parts[-1].strip())
    return [part.strip(" .?") for part in parts if fold(part)]
