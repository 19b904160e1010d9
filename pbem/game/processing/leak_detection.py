"""Detecting narration that is not marked as private, but that the players should probably not read."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse

from pbem.game.commands.context import CommandContext
from pbem.game.model import RULING_CONFIRMATION
from pbem.game.parsing.answers.requests import find_requests, remove_check_dc
from pbem.game.parsing.answers.rulings import is_requested_ruling, is_stated_ruling
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.prose import GM_NAME, iterate_sentences, mask_speech, unwrap_lines
from pbem.game.processing.prose_rulings import find_enemies, list_stat_names, propose_ruling_command
from pbem.rules import TABLE

MIN_QUOTATION_WORD_COUNT = 6  # a shorter match may be a coincidence
MAX_EXCERPT_LENGTH = 200

_CONTACT_DETAILS = re.compile(r"\+\d[\d ()-]{8,20}\d|\b[\w.+-]{1,64}@[\w-]{1,63}\.[a-z]{2,}", re.IGNORECASE)
_CLAUSE_DELIMITER = re.compile(r"[,;]| (?:and|but|while) (?!\w+s \d)")
_PRONOUN_CHANGE = re.compile(r" ?s?he (?:takes|suffers|loses|gains|regains|recovers|heals) ")
_CLOCK_TIME = re.compile(r"\d+[:.]\d+")

Words = tuple[str, ...]


def detect_narration_leak(context: CommandContext, text: str) -> str | None:
    """Return the first reason that a rule finds for the GM to confirm `text`, or None."""
    return next((reason for rule in _RULES if (reason := rule(context, text))), None)


def _detect_hidden_text(context: CommandContext, text: str) -> str | None:
    """Return a warning if `text` quotes a hidden event of the draft or a GM's note, or else None."""
    session = context.session
    round = session.round
    if round.draft is None:
        return None
    events = [*round.draft.events, *round.draft.next_events]
    public_texts = [str(event) for event in events if event.audience == TABLE]
    public_texts += [
        *round.scene_texts,
        round.narration_text,
        *(post.text for post in round.draft.posts if not post.vetoed),
    ]
    hidden_texts = [_split_words(str(event)) for event in events if event.audience != TABLE]
    hidden_texts += [_split_words(note) for seat in session.roster.gms for note in seat.notes]

    public_ngrams = {
        ngram for public_text in public_texts for ngram in _iterate_ngrams(_split_words(public_text))
    }
    hidden_ngrams = {ngram for words in hidden_texts for ngram in _iterate_ngrams(words)} - public_ngrams
    hidden_ngrams |= {words for words in hidden_texts if 2 <= len(words) < MIN_QUOTATION_WORD_COUNT}
    lengths = set(map(len, hidden_ngrams))
    for paragraph in re.split(r"\n\s*\n", text):
        words = _split_words(paragraph)
        if any(not hidden_ngrams.isdisjoint(_iterate_ngrams(words, length)) for length in lengths):
            return f"It repeats something that the players have not seen: {_quote_excerpt(paragraph)}"
    return None


def _detect_contact_details(context: CommandContext, text: str) -> str | None:
    """Return a warning if `text` has a phone number or an address, as a signature does, or else None."""
    match = _CONTACT_DETAILS.search(text)
    return f"It seems to be meant for no player: {_quote_excerpt(match[0])}" if match else None


def _detect_ruling(context: CommandContext, text: str) -> str | None:
    if not re.search(r"\d", text) or RULING_CONFIRMATION in context.message.confirmed_questions:
        return None
    session = context.session
    stat_names = list_stat_names(session)
    command_lines = [line for line in context.message.text.splitlines() if lex_command(line)]
    cast = Cast(GM_NAME, [*session.roster.players, *find_enemies(session)])
    masked_text = unwrap_lines(mask_speech(text))
    spans = list(iterate_sentences(masked_text))
    for start, end in spans:
        sentence = masked_text[start:end]
        if _has_request(context, sentence, "check"):  # the receipt offers the command
            sentence = remove_check_dc(sentence)
        if len(spans) > 1:
            sentence = _remove_narrated_changes(context, sentence)
        words = cast.normalize_sentence(_CLOCK_TIME.sub("time", sentence))
        if is_requested_ruling(words, stat_names) or is_stated_ruling(words, stat_names):
            command = propose_ruling_command(session, sentence)
            if any(_is_same_ruling(command, line) for line in command_lines):
                continue
            excerpt = _quote_excerpt(text[start:end])
            return (
                f"It reads like a ruling, which prose cannot make: {excerpt} "
                f'To change the sheet too, put "{command}" on the line below your "Yes".'
            )
    return None


def _remove_narrated_changes(context: CommandContext, sentence: str) -> str:
    """Return `sentence` without the clauses about a character's loss or gain, which the receipt handles."""
    if not _has_request(context, sentence, "damage"):
        return sentence
    clauses = filterfalse(_PRONOUN_CHANGE.match, _CLAUSE_DELIMITER.split(sentence))
    return ", ".join(clause for clause in clauses if not _has_request(context, clause, "damage"))


def _has_request(context: CommandContext, sentence: str, rule_name: str) -> bool:
    return any(request.rule_name == rule_name for request in find_requests(sentence, context.cast))


def _is_same_ruling(proposed_line: str, typed_line: str) -> bool:
    """Return whether `typed_line` has the command, the amount and a part of the name in `proposed_line`."""
    command_name, *arguments, amount = _split_words(proposed_line)
    typed_words = _split_words(typed_line)
    return {command_name, amount} <= set(typed_words) and not set(arguments[:-1] or arguments).isdisjoint(
        typed_words
    )


def _split_words(text: str) -> Words:
    return tuple(re.findall(r"\w+", text.casefold()))


def _iterate_ngrams(words: Words, length: int = MIN_QUOTATION_WORD_COUNT) -> Iterator[Words]:
    return (words[start : start + length] for start in range(len(words) - length + 1))


def _quote_excerpt(text: str) -> str:
    return '"' + " ".join(text.split())[:MAX_EXCERPT_LENGTH] + '"'


_RULES: Sequence[Callable[[CommandContext, str], str | None]] = (
    _detect_hidden_text,
    _detect_contact_details,
    _detect_ruling,
)
