"""The pieces of a round's story."""

from enum import StrEnum
from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from pbem.game.model.files import FileReference
from pbem.rules import StoredModel

PARAGRAPH_SEPARATOR = "\n\n"


class PassageKind(StrEnum):
    NARRATION = "narration"  # written by a GM; if `author` is set, the speech of that non-player character
    POST = "post"  # one mail's part of the author's `PostEntry`, which stores the text
    REPLY = "reply"  # an answer to another player in a fight, which is not the author's action
    RETIRED_POST = "retired"  # the prose of a post whose character has left play


class Passage(StoredModel):
    """In-character text. Default values are not stored, and bare narration is stored as a string."""

    text: str = ""
    author: str = ""
    kind: PassageKind = PassageKind.NARRATION
    paragraph_count: int = 0  # set only for a `POST`
    files: list[FileReference] = []
    is_withheld: bool = False  # written before its group gained a member, so not part of its public story
    readers: list[str] = []  # the characters who may read a withheld passage

    def is_post_by(self, character: str) -> bool:
        return self.kind is PassageKind.POST and self.author == character

    @model_validator(mode="before")
    @classmethod
    def expand_string(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_serializer(mode="wrap")
    def omit_defaults(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any] | str:
        fields = type(self).model_fields
        values = {key: value for key, value in serialize(self).items() if value != fields[key].default}
        return self.text if values.keys() <= {"text"} else values


class WhisperSummary(StoredModel):
    """The start of a whisper, for the draft."""

    author: str
    recipients: str
    excerpt: str
    files: list[FileReference] = []
