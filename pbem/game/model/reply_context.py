"""The document in the `tokens.context` column, which links a reply to the message that it answers."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from pbem.game.model.files import FileDestination, FileReference, merge_files
from pbem.rules import StoredModel

WHOLE_MAIL = "whole mail"
"""In `confirmed_questions`: the sender confirmed the full text, which also confirms its commands."""

RULING_CONFIRMATION = "ruling"
"""In `confirmed_questions`: the GM added the commands for the rulings in the narration."""

STORY_CONFIRMATION = "story"
"""In `confirmed_questions`: the GM confirmed that prose which resembles a request or a remark is story."""


class MessageKind(StrEnum):
    """The value of the `X-PBeM-Kind` header. `messages.kinds` defines the policy of each."""

    WELCOME = "welcome"
    INVITATION = "invitation"
    APPLICATION = "application"
    ROUND = "round"
    RECEIPT = "receipt"
    POST = "post"
    TALK = "talk"
    REMINDER = "reminder"
    DRAFT = "draft"
    NOTICE = "notice"
    WHISPER = "whisper"
    ROLL = "roll"
    STATUS = "status"
    HELP = "help"
    RECAP = "recap"
    ERROR = "error"
    CONFIRM = "confirm"
    FINALE = "finale"


class AudienceChoice(StrEnum):
    """A sender's answer to the question of who should read their text."""

    PRIVATE = "private"
    PUBLIC = "public"
    SPLIT = "split"  # divide the text between audiences as the question proposed


class ReplyContext(StoredModel):
    """How to interpret a reply to an outgoing message.

    `kind` can differ from the message's own: a receipt or an error inherits the context of its cause.
    """

    kind: MessageKind | None = None  # None for a mail that is not a reply
    sent_kind: MessageKind | None = None  # the message's own kind, which is set when its token is stored
    round: int = 0
    revision: int = 0  # of a draft or an application; for a whisper, a checksum of its text
    partner_seat_id: int | None = Field(None, alias="partner")  # the whisperer, applicant or author
    participant_seat_ids: list[int] = []  # of a whisper to several seats, including its sender
    ballot_number: int = 0  # set if the message is a ballot
    group: str = ""  # the only group that received the message; empty if the party was not split
    offered_command: str = ""  # the command that the reply "Yes" runs
    is_broadcast: bool = False  # a notice that every member received
    held_message: "HeldMessage | None" = Field(None, alias="held")
    # The token of the `confirm` that this message repeats.
    original_token: str = Field("", alias="asks_again")

    def with_held(self, held_message: "HeldMessage | None") -> "ReplyContext":
        """Return a copy whose held message is `held_message`."""
        return self.model_copy(update={"held_message": held_message})


class IncomingMessage(StoredModel):
    """The reply text of one received mail, with its metadata."""

    sender: str
    sender_name: str = ""
    subject: str
    text: str
    tail: str = ""  # the end of the text, before any repeated footer was removed
    arrived_at: datetime = Field(alias="arrived")
    sent_at: datetime | None = None  # by the sender's clock
    context: ReplyContext = Field(default_factory=ReplyContext)
    token: str = ""  # the token of the answered message
    # The names of the files that are not stored, because the sender is not an authenticated member.
    attachments: list[str] = []
    files: list[FileReference] = []
    file_errors: list[str] = []  # a sentence for each rejected file
    file_destination: str = ""  # the label of the `FileDestination` that the sender chose
    confirmed_questions: list[str] = Field([], alias="confirmed")
    privacy_sign: str = ""  # why the headers suggest that the text is private, as a clause for its sender
    audience_choice: AudienceChoice | None = None
    has_inferred_commands: bool = False  # a command in `text` replaces a request in prose
    omitted_texts: list[str] = []  # the words beside a request that were removed from `text`
    chosen_group: str = ""  # the group that a GM chose in answer to a `confirm`

    @property
    def has_attachments(self) -> bool:
        return bool(self.files or self.file_errors or self.attachments)

    def with_files_of(self, other: "IncomingMessage") -> "IncomingMessage":
        """Return a copy that also has the files of `other`, an answer that releases this held message."""
        update = {
            "files": merge_files(self.files, other.files),
            "file_errors": [*self.file_errors, *other.file_errors],
            "attachments": [] if other.files or other.file_errors else self.attachments,
        }
        return self.model_copy(update=update)


class ErrorLocation(StoredModel):
    """The lines of a held message that caused an error, from `start` up to but excluding `end`."""

    command: str  # as typed; empty for prose
    start: int
    end: int
    private: bool = False  # the following lines may be intended for one recipient
    suggested_commands: list[str] = []  # the commands that the error suggested; any of them is a correction
    invalid_roll: str = ""  # the inline roll that caused the error, from its opening brackets onward
    # The roll's line may contain the marker that makes the adjacent text private.
    is_roll_private: bool = False
    corrected_sheet: str = ""  # the valid sheet that the error proposed, which "Yes" accepts
    proposed_command: str = ""  # the complete command that the error proposed for prose, which "Yes" accepts
    is_request: bool = False  # the line is prose that resembles a request, and "Post" keeps it as prose
    is_ending: bool = False  # `proposed_command` is added to the held text, and replaces no line
    invalid_text: str = ""  # the part of the line that the error quotes, such as an unknown name
    explanation: str = ""  # the error's text, which lists the valid replacements for `invalid_text`


class HeldMessage(StoredModel):
    """A message that awaits confirmation or, if `error_location` is set, correction."""

    message: IncomingMessage
    error_location: ErrorLocation | None = Field(None, alias="fault")
    other_error_locations: list[ErrorLocation] = []
    # The offered answers, if the question is about the message's audience.
    audience_choices: list[AudienceChoice] = []
    # The offered answers, if the question is about the message's files.
    file_destinations: list[FileDestination] = []
    group_choices: list[str] = []  # the group names that are also valid choices of audience
    story_text: str = ""  # the text that is run if the GM replies that the doubted words are story
    offers_approval: bool = False  # the reply "Approve" confirms the message and also publishes the draft
    is_post_offer: bool = False  # the message has been processed, and the reply "Post" publishes its text
    is_stale_answer: bool = False  # the message answered another mail, and "Yes" applies it to this draft
    inbox_id: int | None = Field(None, alias="inbox")
    new_address: bool = False  # confirmation adds the sender's address to the seat


ReplyContext.model_rebuild()
