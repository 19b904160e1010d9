"""Adjusting a classified answer for an application, whose prose goes to the applicant."""

import re

from pbem.game.parsing.answers.classifier import WEAK_OBJECTION_RULES, Answer, Objection
from pbem.game.parsing.answers.vocabulary import consists_of, has_match
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import mask_speech, split_words

MAX_SEARCH_LENGTH = 2000

_LEADING_VERDICT_PATTERN = re.compile(r"\A\s*approved?[.!]\s+", re.IGNORECASE)
_CLAUSE_PATTERN = re.compile(r"[^.,;!?\n]+\??")


def has_acceptance(text: str, cast: Cast, applicant_name: str) -> bool:
    """Return whether a clause of `text` accepts an application, as "He's in" does, with no condition."""
    text = mask_speech(text[:MAX_SEARCH_LENGTH])
    for name in [applicant_name, *applicant_name.split()] if applicant_name else []:
        text = re.sub(rf"(?i)\b(be|play|as) {re.escape(name)}\b", r"\1 them", text)
    for name in applicant_name.split():
        text = re.sub(rf"(?i)(?<=welcome) {re.escape(name)}\b", "", text)
        text = re.sub(
            rf"(?i)\b{re.escape(name)}(?:['’]s| is)(?= (?:in|good|fine|great|perfect)\b)", "he is", text
        )
    return not has_match("application_condition", _normalize_text(text)) and any(
        has_match("application_acceptance", cast.normalize_sentence(clause))
        for clause in _CLAUSE_PATTERN.findall(text)
        if not clause.endswith("?")
    )


def build_accepting_answer(answer: Answer, text: str, approves: bool) -> Answer:
    """Return `answer` with only its blocking objections, and with all of `text` unless it only approves."""
    objections = list(filter(_is_blocking, answer.objections))
    if approves:  # the character must be seated before a command can change it
        objections = [objection for objection in objections if objection.rule != "ruling"]
    if not objections and has_match("application_demand", _normalize_text(text)):
        objections = [Objection("unmet_condition", text)]
    if objections:
        return Answer(approves, answer.narration, objections)
    is_bare = all(
        consists_of(_normalize_text(clause), "application_acceptance", "explicit_approval", "courtesy")
        for clause in _CLAUSE_PATTERN.findall(text)
    )
    return Answer(approves, "" if is_bare else _LEADING_VERDICT_PATTERN.sub("", text))


def _is_blocking(objection: Objection) -> bool:
    """Return whether `objection` blocks. A weak rule also matches ordinary talk, so it needs a condition."""
    words = _normalize_text(objection.text)
    is_joke = has_match("ends_in_laughter", words)  # as in `Body 1 is going to hurt though lol`
    return objection.rule not in WEAK_OBJECTION_RULES or (
        has_match("application_condition", words) and not is_joke
    )


def _normalize_text(text: str) -> str:
    return " ".join(split_words(re.sub("['’]", "", text)))
