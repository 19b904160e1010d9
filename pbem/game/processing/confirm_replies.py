"""Merging the commands in a reply to a `confirm` into the message that it holds."""

from pbem.game.commands.registry import CORE_COMMANDS, get_core_command_names
from pbem.game.model import (
    RULING_CONFIRMATION,
    WHOLE_MAIL,
    HeldMessage,
    IncomingMessage,
    MessageKind,
)
from pbem.game.parsing.answers.vocabulary import has_match
from pbem.game.parsing.command_parser import APPROVE_COMMAND
from pbem.game.parsing.command_traits import Trait
from pbem.game.parsing.lexer import lex_command
from pbem.game.parsing.prose import split_words
from pbem.game.processing.held_text import GROUP_COMMAND, get_command_name

MIN_REPEATED_FRACTION = 0.4  # of the words in each held paragraph


def is_revision(held: HeldMessage, reply: IncomingMessage) -> bool:
    """Return whether `reply` to a question about its audience is the held mail with commands for that."""
    names = {command.name for command in filter(None, map(lex_command, reply.text.splitlines()))}
    has_routing = GROUP_COMMAND in names or not names.isdisjoint(get_core_command_names(Trait.PRIVATE))
    if not (has_routing and held.audience_choices) or held.inbox_id:
        return False
    reply_words = set(split_words(reply.text))
    held_paragraphs = [
        split_words(paragraph) for paragraph in held.message.text.split("\n\n") if not _is_approval(paragraph)
    ]
    return all(
        sum(word in reply_words for word in words) >= MIN_REPEATED_FRACTION * len(words)
        for words in held_paragraphs
    )


def _is_approval(paragraph: str) -> bool:
    return get_command_name(paragraph) == APPROVE_COMMAND


def add_confirmed_approval(held: HeldMessage, answer: str) -> None:
    """Add an approval to a held message that offers one, if the first line of `answer` has one."""
    message = held.message
    words = " ".join(split_words(answer.strip().partition("\n")[0]))
    if held.offers_approval and has_match("verdict", words):
        message.text = f"/{APPROVE_COMMAND}\n{message.text}"
        message.confirmed_questions.append(WHOLE_MAIL)


def add_confirmed_commands(held: HeldMessage, text: str) -> bool:
    """Append `text`, which is below a "Yes", to a held answer to a draft if it has only a ruleset's commands.

    Return whether it was appended. The commands then take effect with the approval, and not after it.
    """
    message = held.message
    commands = [lex_command(line) for line in text.splitlines() if line.strip()]
    core_names = {spec.name for spec in CORE_COMMANDS}
    if not (commands and all(command and command.name not in core_names for command in commands)):
        return False
    if message.context.kind is not MessageKind.DRAFT or held.audience_choices:
        return False
    message.text += f"\n/end\n{text}"
    message.confirmed_questions.append(RULING_CONFIRMATION)
    return True
