"""Finding the clauses of a GM's paragraph that are a request in an exact wording."""

import re

from pbem.game.parsing.answers.remarks import (
    addresses_player,
    is_interjection,
    is_table_talk,
    resembles_story,
)
from pbem.game.parsing.answers.request_words import (
    has_phrase,
    load_request_words,
    normalize_sentence,
    remove_politeness,
)
from pbem.game.parsing.answers.requests import Request, find_requests
from pbem.game.parsing.answers.sentences import MAX_SENTENCE_LENGTH, Role, Sentence, read_approval
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.prose import Span

# No delimiter before an address ends a clause: `add my friend Kit, kit@…`.
_CLAUSE = re.compile(
    r"(?:(?![,.;:!?]+(?:\s(?!(?:s?he['’]?s )?\S+@)|$)|\s[-–—]+\s"
    r"|(?<!\b[oa]h)\s(?:so|and)\s(?!\S+@))[^\n])+[,.;:!?]*",
    re.IGNORECASE,
)
_EXPLAINED_COMMANDS = ("/close", "/extend", "/invite", "/handover")
_STATEMENT_BREAK = re.compile(r"[.!?:\n]\s|\b(?:but|then)\s", re.IGNORECASE)
_SPEECH_OR_HESITATION = re.compile(r"[\"“”…]|\.\.")


def list_clauses(paragraph: str) -> list[Span]:
    """Return the clauses of `paragraph`, or [] if it is long, or has speech or a hesitation."""
    if len(paragraph) > MAX_SENTENCE_LENGTH or _SPEECH_OR_HESITATION.search(paragraph):
        return []
    return [Span(*match.span()) for match in _CLAUSE.finditer(paragraph)]


def match_exact_request(text: str, cast: Cast, is_whole_mail: bool) -> Request | None:
    """Return the request that all of `text` is. Unless `is_whole_mail`, it needs a `distinctive` word."""
    sentence = normalize_sentence(text, cast)
    words = [remove_politeness(sentence)]
    if list_clauses(text) and (is_whole_mail or has_phrase("<distinctive>", [sentence, *words])):
        for name, rule in load_request_words().rules.items():
            if rule.exact and has_phrase(f"^(?:{rule.exact})$", words):
                return Request(name, rule.commands, Span(0, len(text)), is_mention=False)
    return None


def is_answer_or_courtesy(clause: str, cast: Cast) -> bool:
    """Return whether `clause` is only an unconditional approval, a courtesy or an interjection."""
    sentence = Sentence.from_text(clause, cast)
    reading = read_approval(sentence)
    is_answer = reading is not None and reading.role is not Role.WITHHOLDING
    is_sequence = sentence.words.startswith("then ")
    return (is_answer and not is_sequence) or is_interjection(clause) or addresses_player(clause, cast)


def is_reason(clause: str, cast: Cast) -> bool:
    """Return whether `clause` is one of the usual reasons for a request, such as a player's absence."""
    return "?" not in clause and has_phrase("^<reason_lead>(?:<reason>)$", [normalize_sentence(clause, cast)])


def is_same_statement(paragraph: str, span: Span, request_span: Span) -> bool:
    """Return whether two clauses are in one sentence, and no "and" at the request makes one a condition."""
    first_span, second_span = sorted([span, request_span])
    link_offset = request_span.start if span < request_span else request_span.end
    is_coordinated = paragraph[link_offset:].lstrip().lower().startswith("and ")
    link = paragraph[first_span.end - 1 : second_span.start + len(" then ")]
    return not (is_coordinated or _STATEMENT_BREAK.search(link))


def may_explain(clause: str, command: str, cast: Cast) -> bool:
    """Return whether `clause` can only be a reason for `command`, which runs the table and not the story."""
    words = [normalize_sentence(clause, cast)]
    has_reservation = "?" in clause or has_phrase("<reservation>", words)
    if has_reservation or not command.startswith(_EXPLAINED_COMMANDS) or any(find_requests(clause, cast)):
        return False
    sets_time = not command.startswith("/extend") and has_phrase("<timing>", words)
    return not (sets_time or Sentence.from_text(clause, cast).is_clearly_story)


def is_unrelated_paragraph(paragraph: str, cast: Cast) -> bool:
    """Return whether `paragraph` is story or an answer, and so cannot qualify a request in another one."""
    if resembles_story(paragraph, cast) and not is_table_talk(paragraph, cast):
        return True
    clauses = [paragraph[start:end] for start, end in list_clauses(paragraph)]
    return bool(clauses) and all(
        is_answer_or_courtesy(text, cast) or is_reason(text, cast) for text in clauses
    )
