"""A round, stored inside the game's document while it is current and in `rounds.round` once published."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from pydantic import Field

from pbem.game.model.files import FileReference
from pbem.game.model.timeline import Passage, PassageKind, WhisperSummary
from pbem.rules import Event, Order, Post, Roll, StoredModel

MAIN_GROUP = "main"


class ProseReading(StoredModel):
    """The interpretation of a post's prose. If `orders` is empty, the prose takes no action."""

    orders: list[Order] = []
    choices: list[Order] = []  # the numbered alternatives of the latest question to the writer
    reason: str = ""  # why the prose was not clear or not legal
    is_open: bool = False  # the question has not been answered
    is_fight: bool = False  # the prose was written during a fight
    follows_pass: bool = False  # the post was passed, so the text that it had by then is not read again


class PostEntry(StoredModel):
    """A character's current post: the merged result of every mail that added to it."""

    text: str = ""
    orders: list[Order] = []
    files: list[FileReference] = []
    subject: str = ""
    passed: bool = False
    provisional: bool = False  # only in format 0001: table talk that is used until a post arrives
    proxy_author: str = Field("", alias="by")  # the GM or the stand-in who wrote it
    warning: str = Field("", alias="flag")  # shown in the receipt and the draft
    reading: ProseReading | None = None  # None if the prose has not been read

    def as_post(self, character: str) -> Post:
        inferred = tuple(self.reading.orders) if self.reading else ()
        is_idle = self.reading is not None and not inferred
        orders = (*inferred, *self.orders)
        return Post(
            character, self.text, orders, self.subject, passed=self.passed, inferred=inferred, idle=is_idle
        )


class WorldChangeType(StrEnum):
    COMMAND = "command"
    ENROL = "enrol"
    REMOVE = "remove"
    SET = "set"


class WorldChange(StoredModel):
    """An operation on a world, stored so that a revised draft or an `/undo` can replay it."""

    change_type: WorldChangeType = Field(WorldChangeType.COMMAND, alias="act")
    order: Order
    character: str = ""  # the character whose player requested the change; empty for a GM
    value: Any = None  # the new value of a house rule


class Veto(StoredModel):
    character: str
    action: int | None  # numbered from 1; None vetoes the whole post
    reason: str
    action_excerpts: list[str] = []  # the start of each action of the post, to locate the vetoed text


class ManualRoll(StoredModel):
    """The result of a `/roll` command."""

    secret: bool
    result: Event


class CharacterReference(StoredModel):
    """A part of one character's data that refers to `character`, who is in another group."""

    character: str
    path: list[str]
    value: Any
    is_list_item: bool


class Draft(StoredModel):
    """One resolution of a round. An approval without rulings publishes it unchanged."""

    created_at: datetime = Field(alias="made")
    posts: list[Post]
    events: list[Event]
    next_events: list[Event]  # from the enemies and narration that the GM has queued for the next round
    results: dict[str, dict[str, Any]]
    rolls: list[Roll]
    world: str
    references: list[CharacterReference] = []  # the next round's; set only in the main group's draft


class Seeds(StoredModel):
    public: str
    secret: str


class Round(StoredModel):
    """One group's story, rulings and dice in one round. Only `pbem.game.lifecycle` modifies it."""

    number: int
    seeds: Seeds
    is_seed_revealed: bool = Field(False, alias="dice_known")  # if so, reopening requires new seeds
    is_commitment_sent: bool = Field(False, alias="announced")  # players have the seeds' fingerprints
    rolls: list[Roll] = []  # made by commands, outside any draft
    manual_rolls: list[ManualRoll] = Field([], alias="free_rolls")

    subject: str = ""  # of the round's public mail; empty until the round opens
    title: str = ""
    scene: list[Passage] = []
    opening_events: list[Event] = Field([], alias="opening")

    entries: dict[str, PostEntry] = {}  # by character, in order of first post
    timeline: list[Passage] = []  # the in-character mail since the round opened, as it was written
    active_characters: list[str] = []  # the characters whose players have rolled or whispered
    prose_commands: dict[str, list[Order]] = {}  # the immediate commands run from each character's prose
    newcomers: list[str] = []  # joined after the round opened, so exempt from auto-control
    default_posts: list[Post] = Field([], alias="missing")  # fixed at close, for characters with no entry
    protests: dict[str, list[int]] = {}  # the protesting seats, by the character protested against

    vetoes: list[Veto] = []
    pre_resolution_changes: list[WorldChange] = Field([], alias="rulings")
    post_resolution_changes: list[WorldChange] = Field([], alias="placed")
    post_publication_changes: list[WorldChange] = Field([], alias="pending")
    # The changes since the round opened, which `/undo` replays.
    applied_changes: list[WorldChange] = Field([], alias="done")
    narration: list[Passage] = []  # becomes the next round's scene
    next_title: str = ""

    draft: Draft | None = None

    group: str = MAIN_GROUP
    split_id: int = 0  # the serial number of the split that hides this round's story from the other groups
    members: list[str] = []  # empty for the main group, which has every character that is in no other group
    next_members: list[str] | None = None  # set by a `/split` or a `/rejoin` during review
    # The number of `post_resolution_changes` before that `/split` or `/rejoin`.
    regroup_index: int | None = None
    # The group's current world or, once published, the world that the round was resolved from. The main
    # group's world is stored outside the round.
    world: str = ""
    initial_world: str = ""  # the world when the group was formed, without characters and enemies

    def list_next_members(self) -> list[str]:
        return self.members if self.next_members is None else self.next_members

    @property
    def scene_texts(self) -> list[str]:
        """The texts that a GM has narrated in this round."""
        passages = [*self.scene, *self.timeline]
        return [passage.text for passage in passages if passage.kind is PassageKind.NARRATION]

    @property
    def narration_text(self) -> str:
        return "\n\n".join(passage.text for passage in self.narration)


class MainRound(Round):
    """The main group's round, with the timing that all groups share, and the other groups' rounds."""

    reroll_count: int = Field(0, alias="rerolls")
    opened_at: datetime = Field(alias="opened")
    deadline: datetime
    closed_at: datetime | None = Field(None, alias="closed")
    compensated_downtime: timedelta = Field(timedelta(0), alias="given_back")
    reminded_at: datetime | None = Field(None, alias="reminded")  # the last reminder, to players or GMs
    last_post_at: datetime | None = Field(None, alias="quiet_since")  # None prevents an early close
    wait_until: datetime | None = None
    wait_seat_ids: list[int] = Field([], alias="waited")  # the seats that have used `/wait`
    held_seat_ids: list[int] = Field([], alias="held")  # the seats with a held message
    whispers: list[WhisperSummary] = []
    revision: int = 0
    last_gm_activity_at: datetime | None = Field(None, alias="gm_heard")
    is_auto_approval_blocked: bool = Field(False, alias="auto_refused")  # applies to this revision only

    other_groups: dict[str, Round] = {}
    # A snapshot of each group's story from before each change of its members in this round.
    past_groups: list[Round] = []
    references: list[CharacterReference] = []
    reveals_groups: bool = False  # publication of this round reveals the groups' stories

    def list_draft_worlds(self) -> list[str]:
        """Return the world document of each group's draft."""
        return [round.draft.world for round in self.groups.values() if round.draft]

    @property
    def groups(self) -> dict[str, Round]:
        """Every group's round by name, including groups that have no members until the next round."""
        return {MAIN_GROUP: self, **self.other_groups}

    @property
    def all_stories(self) -> list[Round]:
        return [*self.past_groups, *self.groups.values()]

    @property
    def is_split(self) -> bool:
        return self.split_id != 0

    def has_member(self, round: Round, character: str) -> bool:
        """Return whether `character` was in `round`, which is one of `all_stories`."""
        return character in round.members or (round is self and self.find_group(character) is self)

    def find_group(self, character: str, in_next_round: bool = False) -> Round:
        """Return the round of the group that `character` is in."""
        for round in self.other_groups.values():
            if character in (round.list_next_members() if in_next_round else round.members):
                return round
        return self
