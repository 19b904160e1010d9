"""Holding an approval whose narration declares the end of the game."""

from collections.abc import Iterator

from pbem.game.commands.context import CommandContext
from pbem.game.commands.errors import CommandError, EndingRefusal
from pbem.game.model import STORY_CONFIRMATION
from pbem.game.parsing.answers.requests import find_requests
from pbem.game.parsing.command_parser import FINISH_COMMAND, MessageSegment

_EXPLANATION = (
    "That reads like the end of the game, but approval alone opens another round. "
    "To end it for good, with your narration as the epilogue, the command is"
)


def reject_implied_ending(context: CommandContext) -> None:
    """Raise `CommandError` if the message would open a round after declaring that the game has ended."""
    approval = context.requests.approval
    if (
        approval is None
        or context.requests.finish
        or STORY_CONFIRMATION in context.message.confirmed_questions
    ):
        return
    declaration = next(_iterate_declarations(context), "")
    if not declaration:
        return
    lines = context.message.text.splitlines()
    index = next((index for index, line in enumerate(lines) if declaration in line), approval.start)
    refusal = EndingRefusal(_EXPLANATION, f"/{FINISH_COMMAND}")
    raise CommandError(refusal, MessageSegment("", "", index, index + 1))


def _iterate_declarations(context: CommandContext) -> Iterator[str]:
    """Yield the first line of each sentence of the GM's prose that declares the end."""
    texts = [part.text for part in context.prose.public_texts if not part.speaker]
    texts += [text for broadcast in context.broadcasts.values() for text in broadcast.talk_texts]
    for text in [*texts, *context.omitted_remarks]:
        for request in find_requests(text, context.cast):
            if FINISH_COMMAND in request.command_names:
                yield text[request.span.start : request.span.end].strip().partition("\n")[0]
