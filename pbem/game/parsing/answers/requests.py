"""Finding the commands that a GM asks for in prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from pbem.game.parsing.answers.remarks import has_player_name, is_table_talk
from pbem.game.parsing.answers.request_words import (
    has_phrase,
    is_plain_prose,
    iterate_masked_sentences,
    load_request_words,
    normalize_sentence,
)
from pbem.game.parsing.answers.sentences import MAX_SENTENCE_LENGTH, Sentence
from pbem.game.parsing.answers.text_classes import TextClass, has_clear_class, is_instruction
from pbem.game.parsing.answers.vocabulary import find_withholding_rule
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import Span, remove_spans

UNKNOWN_RULE_NAME = "unknown"

_CLAUSE_DELIMITER = re.compile(r"[,;:()]|\s[-–—]+\s|\s(?=(?:so|and|but)\s)")
_REASON_DELIMITER = re.compile(r"\s(?:as|because|since)\s", re.IGNORECASE)
_CHECK_SUBJECT = re.compile(
    r"\b(?:an?|your) (\w+) (?:roll|check|save|test)s?\b"
    r"|\broll (?!(?:for|to|an?)\b)(\w+)",
    re.IGNORECASE,
)
_CHECK_DC = re.compile(r"\b(?:dc|difficulty|against) (\d{1,3})\b", re.IGNORECASE)
_EXCEPTION = re.compile(r"\b(?:all|you|every(?:one|body)),? (?:except|but|apart from|other than)\b", re.I)
_SPAN = re.compile(r"\b(?P<count>\w+) (?:of )?(?:more |extra )?(?P<unit>hour|day|week)s?\b")


@dataclass(frozen=True, slots=True)
class Request:
    rule_name: str
    command_names: list[str]  # the first one that the game has is the command
    span: Span  # of the sentence
    is_mention: bool  # the sentence may be story, so it gets only a hint


def find_requests(text: str, cast: Cast) -> Iterator[Request]:
    """Yield the first rule that each sentence of `text` matches."""
    for span, sentence in iterate_masked_sentences(text):
        parts = dict.fromkeys([sentence, *_CLAUSE_DELIMITER.split(sentence[:MAX_SENTENCE_LENGTH])])
        clauses = [normalize_sentence(part, cast) for part in parts]
        is_about_people = "emailaddress" in clauses[0] or has_player_name(sentence, cast)
        if has_phrase("<tagged_speech>", clauses[:1]) and not is_about_people:
            continue
        for name, rule in load_request_words().rules.items():
            is_request = has_phrase(rule.request, clauses) or _has_exact_clause(rule.exact, clauses)
            if is_request or has_phrase(rule.mention, clauses):
                is_offer = has_phrase("<offer>", clauses)
                yield Request(name, rule.commands, span, is_mention=is_offer or not is_request)
                break
        else:
            if _addresses_program(text[span.start : span.end], cast):
                yield Request(UNKNOWN_RULE_NAME, ["help"], span, is_mention=False)


def _has_exact_clause(pattern: str, clauses: list[str]) -> bool:
    """Return whether one of `clauses` has a `distinctive` word and, without its courtesies, is `pattern`."""
    distinctive_clauses = [clause for clause in clauses if pattern and has_phrase("<distinctive>", [clause])]
    return has_phrase(f"^<polite_lead>(?:{pattern})<polite_end>$", distinctive_clauses)


def has_unknown_request(text: str, cast: Cast) -> bool:
    """Return whether a sentence of `text` addresses the program, but matches no known command.

    If `text` is clearly narration, that sentence must also have "please".
    """
    rule_names = {request.span: request.rule_name for request in find_requests(text, cast)}
    sentences = dict(iterate_masked_sentences(text))
    polite_spans = [
        span
        for span, sentence in sentences.items()
        if rule_names.get(span) != "check"  # a call for a roll addresses the players
        and has_phrase("<please_request>", [normalize_sentence(sentence, cast)])
        and is_plain_prose(sentence)
    ]
    if not polite_spans and UNKNOWN_RULE_NAME not in rule_names.values():
        return False
    has_story = any(Sentence.from_text(sentence, cast).is_clearly_story for sentence in sentences.values())
    if has_story and has_clear_class(text, cast, TextClass.STORY, TextClass.OBJECTION):
        return any(rule_names.get(span) == UNKNOWN_RULE_NAME for span in polite_spans)
    return UNKNOWN_RULE_NAME in rule_names.values() or not is_table_talk(text, cast)


def _addresses_program(sentence: str, cast: Cast) -> bool:
    """Return whether `sentence` asks the program for something or disputes a result, by no known rule."""
    if not is_plain_prose(sentence):
        return False
    rule_name = find_withholding_rule(normalize_sentence(sentence, cast), include_doubts=True)
    is_objection = rule_name == "objection" and not Sentence.from_text(sentence, cast).is_clearly_story
    return is_objection or is_instruction(sentence, cast)


def remove_ending_fragments(narration: str, cast: Cast) -> str:
    """Return `narration` without the second half of a sentence such as "Approve, and that's a wrap"."""
    spans = [
        request.span
        for request in find_requests(narration, cast)
        if request.rule_name == "finish" and narration[request.span.start].islower()
    ]
    return remove_spans(narration, spans).strip()


def find_check_arguments(sentence: str, names: list[str]) -> str:
    """Return the arguments of `/check` for a call for a roll, with a placeholder for an unstated subject."""
    subject_match = _CHECK_SUBJECT.search(sentence)
    dc_match = _CHECK_DC.search(sentence)
    subject = next(filter(None, subject_match.groups())) if subject_match else "WHAT"
    names_text = " and ".join(names) or "all"
    if names and _EXCEPTION.search(sentence):
        names_text = f"all except {names_text}"
    return " ".join([names_text, subject, *([f"DC {dc_match[1]}"] if dc_match else [])])


def remove_check_dc(sentence: str) -> str:
    return _CHECK_DC.sub("", sentence)


def find_span_text(sentence: str, cast: Cast, rule_name: str) -> str:
    """Return the time span in `sentence`, such as `2d` for "two more days", or "".

    A clause that matches the rule `rule_name` takes precedence, since a reason may have a span too.
    """
    words = load_request_words()
    clauses = [
        normalize_sentence(clause, cast)
        for part in _REASON_DELIMITER.split(sentence)
        for clause in _CLAUSE_DELIMITER.split(part)
    ]
    clauses.sort(key=lambda clause: not has_phrase(words.rules[rule_name].request, [clause]))
    for match in chain.from_iterable(map(_SPAN.finditer, clauses)):
        if count := match["count"] if match["count"].isdecimal() else words.counts.get(match["count"]):
            return f"{count}{match['unit'][0]}"
    return ""
