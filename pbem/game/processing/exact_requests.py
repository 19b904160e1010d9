"""Replacing the requests that a GM words exactly with their commands.

Any other word could be a condition or a part of the story, so a request runs only if every clause beside it
is known to be harmless. Otherwise `prose_requests` offers its command.
"""

from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from pbem.game.commands.registry import get_command_names
from pbem.game.messages.kinds import get_reply_audience
from pbem.game.model import IncomingMessage, MessageKind, Seat
from pbem.game.parsing.answers.classifier import classify_answer
from pbem.game.parsing.answers.exact_wording import (
    is_answer_or_courtesy,
    is_reason,
    is_same_statement,
    is_unrelated_paragraph,
    list_clauses,
    match_exact_request,
    may_explain,
)
from pbem.game.parsing.answers.request_words import has_phrase
from pbem.game.parsing.asides.detector import find_asides
from pbem.game.parsing.cast import Cast
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import has_command, iterate_loose_commands, lex_command
from pbem.game.parsing.prose import PARAGRAPH_BREAK, Span, remove_spans, split_words
from pbem.game.parsing.talk import find_talk
from pbem.game.processing.error_messages import has_placeholder
from pbem.game.processing.prose_requests import is_conversation
from pbem.game.processing.request_commands import format_command, propose_ruleset_command
from pbem.game.session.session import GameSession
from pbem.rules import When

MAX_PARAGRAPH_COUNT = 20  # a longer mail is not searched

_DOUBT_RULES = ("retraction", "hedge", "unmet_condition")
_LOOSE_PUNCTUATION = " ,;:-–—\n"


@dataclass(frozen=True, slots=True)
class _Rewrite:
    """A paragraph, divided into the commands that it asks for and its other words."""

    commands: list[str]
    remainder: str  # an approval or a courtesy, which stays in the message
    reason: str  # explains a request, and is for no reader


def replace_exact_requests(
    session: GameSession, seat: Seat, message: IncomingMessage
) -> IncomingMessage | None:
    """Return a GM's `message` with a command for each exact request, or None if it has none."""
    paragraphs = PARAGRAPH_BREAK.split(message.text.strip())
    is_decided = message.audience_choice or message.confirmed_questions
    is_whisper = is_conversation(message) and message.context.kind is not MessageKind.TALK
    if not seat.is_gm or is_whisper or is_decided or len(paragraphs) > MAX_PARAGRAPH_COUNT:
        return None
    cast = session.roster.create_cast(seat)
    rewriter = _Rewriter(session, cast, message, paragraphs)
    searched_paragraphs = list(takewhile(lambda text: not _ends_search(session, text), paragraphs))
    rewrites = {
        text: rewrite for text in searched_paragraphs if (rewrite := rewriter.rewrite_paragraph(text))
    }
    other_paragraphs = [text for text in searched_paragraphs if text not in rewrites]
    if not rewrites or has_reservation(message.text, cast):
        return None
    if not all(has_command(text) or is_unrelated_paragraph(text, cast) for text in other_paragraphs):
        return None
    new_paragraphs = [
        "\n\n".join(filter(None, [rewrites[text].remainder, *rewrites[text].commands]))
        if text in rewrites
        else text
        for text in searched_paragraphs
    ]
    update = {
        "text": "\n\n".join([*new_paragraphs, *paragraphs[len(new_paragraphs) :]]),
        "omitted_texts": [
            *message.omitted_texts,
            *(item.reason for item in rewrites.values() if item.reason),
        ],
        "has_inferred_commands": True,
    }
    return message.model_copy(update=update)


class _Rewriter:
    def __init__(
        self, session: GameSession, cast: Cast, message: IncomingMessage, paragraphs: list[str]
    ) -> None:
        self._session = session
        self._cast = cast
        self._message = message
        self._paragraphs = paragraphs
        self._answers_draft = message.context.kind is MessageKind.DRAFT
        self._typed_names = {command.name for command in iterate_loose_commands(message.text)}

    def rewrite_paragraph(self, paragraph: str) -> _Rewrite | None:
        """Return None if `paragraph` has no exact request, or a clause that is not known to be harmless."""
        if has_command(paragraph):
            return self._rewrite_last_line(paragraph)
        is_whole_mail = len(self._paragraphs) == 1 and not is_conversation(self._message)
        if is_whole_mail and (command := self._find_core_command(paragraph, is_whole_mail=True)):
            return _Rewrite([command], "", "")
        clauses = {span: paragraph[span.start : span.end] for span in list_clauses(paragraph)}
        commands = {span: command for span, text in clauses.items() if (command := self._find_command(text))}
        if not commands or not self._may_run(paragraph, list(commands.values())):
            return None
        reasons = self._find_reasons(paragraph, clauses, commands)
        if reasons is None:
            return None
        other_clauses = {} if is_conversation(self._message) else reasons  # its readers may need the reason
        remainder = remove_spans(paragraph, sorted([*commands, *other_clauses]))
        reason = " ".join(text.strip() for text in other_clauses.values())
        return _Rewrite(
            list(commands.values()), remainder.strip(_LOOSE_PUNCTUATION), reason.strip(_LOOSE_PUNCTUATION)
        )

    def _rewrite_last_line(self, paragraph: str) -> _Rewrite | None:
        """Rewrite the only line of prose in `paragraph`, if it is below the commands."""
        *command_lines, last_line = paragraph.splitlines()
        if has_command(last_line) or not all(map(lex_command, command_lines)):
            return None
        rewrite = self.rewrite_paragraph(last_line)
        return rewrite and replace(rewrite, remainder="\n".join([*command_lines, rewrite.remainder]).strip())

    def _find_reasons(
        self, paragraph: str, clauses: dict[Span, str], commands: dict[Span, str]
    ) -> dict[Span, str] | None:
        """Return the `clauses` that explain `commands`, or None if a clause may be a condition or story."""
        reasons = {}
        for span, (text, next_text) in zip(clauses, pairwise([*clauses.values(), ""]), strict=True):
            if span in commands:
                continue
            is_apology = text.strip().lower() == "sorry," and is_reason(next_text, self._cast)
            if is_answer_or_courtesy(text, self._cast) and not is_apology:
                continue
            is_explanation = any(
                is_same_statement(paragraph, span, request_span) and may_explain(text, command, self._cast)
                for request_span, command in commands.items()
            )
            if not (is_apology or is_explanation or is_reason(text, self._cast)):
                return None
            reasons[span] = text
        return reasons

    def _find_command(self, clause: str) -> str:
        """Return the command for `clause`, unless the mail also types it, and so only explains it."""
        command = self._find_core_command(clause) or propose_ruleset_command(
            self._session, self._cast, clause, When.NOW
        )
        return "" if command.removeprefix("/").partition(" ")[0] in self._typed_names else command

    def _find_core_command(self, text: str, is_whole_mail: bool = False) -> str:
        request = match_exact_request(text, self._cast, is_whole_mail)
        if request is None or (self._answers_draft and request.rule_name in ("close", "stat")):
            return ""
        command = format_command(self._session, self._cast, request, text)
        return "" if has_placeholder(command) else command

    def _may_run(self, paragraph: str, commands: list[str]) -> bool:
        if self._answers_draft or len(self._paragraphs) == 1:
            return True
        follows_story = paragraph == self._paragraphs[-1] and self._session.machine.is_in_play
        if any(command.startswith("/invite") for command in commands) and not follows_story:
            # Elsewhere, the other paragraphs may be a pitch or a plan.
            return self._message.context.kind in (MessageKind.POST, MessageKind.TALK)
        return get_reply_audience(self._message.context).is_public  # a note may be a plan


def has_reservation(text: str, cast: Cast) -> bool:
    """Return whether `text` has an aside, marked talk, a retraction or a condition."""
    objections = classify_answer(text, cast, has_approval=True).objections
    has_doubt = any(objection.rule in _DOUBT_RULES for objection in objections)
    return has_doubt or bool(find_asides(text, cast) or find_talk(text))


def _ends_search(session: GameSession, paragraph: str) -> bool:
    """Return whether `paragraph` introduces what follows it, or has a command that takes the text below."""
    if paragraph.rstrip().endswith(":") and not has_phrase("instead$", [" ".join(split_words(paragraph))]):
        return True
    names = get_command_names(session.ruleset, Trait.ROUTES_PROSE | Trait.BLOCK)
    return any(command.name in names for command in filter(None, map(lex_command, paragraph.splitlines())))
