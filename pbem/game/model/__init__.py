"""Every stored model of a game. An alias is the field's stored key, and must not change."""

from pbem.game.model.files import FileDestination, FileReference, Handout, merge_files
from pbem.game.model.game_state import Ballot, DigestEntry, GameState, Phase, Pin, Premade
from pbem.game.model.records import OddsJob, TextRecord
from pbem.game.model.reply_context import (
    RULING_CONFIRMATION,
    STORY_CONFIRMATION,
    WHOLE_MAIL,
    AudienceChoice,
    ErrorLocation,
    HeldMessage,
    IncomingMessage,
    MessageKind,
    ReplyContext,
)
from pbem.game.model.round import (
    MAIN_GROUP,
    CharacterReference,
    Draft,
    MainRound,
    ManualRoll,
    PostEntry,
    ProseReading,
    Round,
    Seeds,
    Veto,
    WorldChange,
    WorldChangeType,
)
from pbem.game.model.seat import ReplyHistory, Seat, SeatRole
from pbem.game.model.settings import Settings
from pbem.game.model.timeline import PARAGRAPH_SEPARATOR, Passage, PassageKind, WhisperSummary

__all__ = [
    "MAIN_GROUP",
    "PARAGRAPH_SEPARATOR",
    "RULING_CONFIRMATION",
    "STORY_CONFIRMATION",
    "WHOLE_MAIL",
    "AudienceChoice",
    "Ballot",
    "CharacterReference",
    "DigestEntry",
    "Draft",
    "ErrorLocation",
    "FileDestination",
    "FileReference",
    "GameState",
    "Handout",
    "HeldMessage",
    "IncomingMessage",
    "MainRound",
    "ManualRoll",
    "MessageKind",
    "OddsJob",
    "Passage",
    "PassageKind",
    "Phase",
    "Pin",
    "PostEntry",
    "Premade",
    "ProseReading",
    "ReplyContext",
    "ReplyHistory",
    "Round",
    "Seat",
    "SeatRole",
    "Seeds",
    "Settings",
    "TextRecord",
    "Veto",
    "WhisperSummary",
    "WorldChange",
    "WorldChangeType",
    "merge_files",
]
