"""The exceptions that stop a message. The caller discards the session, so the message has no effect."""

from collections.abc import Sequence

from pbem.game.messages.blocks import Block
from pbem.game.model import AudienceChoice, FileDestination
from pbem.game.parsing.command_parser import MessageSegment
from pbem.rules import Refusal


class UnknownCommandRefusal(Refusal):
    """Raised for a command name that is not defined for any role."""


class PrivateRollRefusal(Refusal):
    """Raised for an invalid inline roll in a whisper or an aside."""


class RequestRefusal(Refusal):
    """Raised for a GM's prose that asks for what only a command can do."""


class EndingRefusal(RequestRefusal):
    """Raised for an approval whose narration declares the end of the game, without `/finish`."""


class SheetRefusal(Refusal):
    """Raised with every error in a sheet.

    `corrected_sheet` has a suggested value for each of `changed_keys`.
    """

    def __init__(
        self, problems: list[str], corrected_sheet: str, changed_keys: list[str], accepted_text: str
    ) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems
        self.corrected_sheet = corrected_sheet
        self.changed_keys = changed_keys
        self.accepted_text = accepted_text  # `corrected_sheet` with its remarks; empty if it is invalid


class CommandError(Exception):
    """A `Refusal`, with the segment of the message that caused it."""

    def __init__(self, refusal: Refusal, segment: MessageSegment | None, usage: str = "") -> None:
        self.refusal = refusal
        self.segment = segment
        self.usage = usage  # shown if `refusal` has no form; empty for an unknown command


class ConfirmationRequired(Exception):
    """Raised to hold the message until its sender answers `question` with yes."""

    def __init__(self, question: str, blocks: Sequence[Block], offers_approval: bool = False) -> None:
        self.question = question
        self.offers_approval = offers_approval
        self.blocks = blocks


class AudienceChoiceRequired(Exception):
    """Raised to hold the message until its sender picks one of `choices`."""

    def __init__(
        self, blocks: Sequence[Block], choices: list[AudienceChoice], group_names: Sequence[str] = ()
    ) -> None:
        self.group_names = list(group_names)  # each name is also a valid answer
        self.blocks = blocks
        self.choices = choices


class FileDestinationRequired(Exception):
    """Raised to hold the message until its sender picks which of `destinations` receives its files."""

    def __init__(self, destinations: list[FileDestination]) -> None:
        self.destinations = destinations


class MessageRejected(Exception):
    """Raised with every error in a message.

    `held_text` is held instead of the message's text, and the errors' line numbers refer to `held_text`.
    """

    def __init__(
        self,
        errors: Sequence[CommandError],
        held_text: str | None = None,
        preview: str = "",
        story_text: str = "",
    ) -> None:
        self.errors = errors
        self.held_text = held_text
        self.preview = preview  # the narration that is held
        self.story_text = story_text  # see `HeldMessage.story_text`
