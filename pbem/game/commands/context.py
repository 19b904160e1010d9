"""The state of one message while its commands run."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pbem.game.commands.errors import ConfirmationRequired
from pbem.game.commands.file_router import FileRouter
from pbem.game.commands.prose_router import ProseRouter
from pbem.game.commands.receipt import Receipt
from pbem.game.messages.blocks import Block, Text, Writing
from pbem.game.messages.builders.draft import build_draft_body
from pbem.game.model import (
    WHOLE_MAIL,
    FileReference,
    IncomingMessage,
    ManualRoll,
    MessageKind,
    Seat,
    WorldChange,
)
from pbem.game.parsing.command_parser import MessageSegment
from pbem.game.session.roster import get_audience
from pbem.game.session.session import GameSession
from pbem.rules import Event


@dataclass
class Requests:
    """The commands whose effect depends on the whole message, and which `finalization` therefore applies."""

    orders: list[MessageSegment] = field(default_factory=list)
    post: MessageSegment | None = None
    pass_: MessageSegment | None = None
    scene: MessageSegment | None = None
    approval: MessageSegment | None = None
    finish: MessageSegment | None = None
    handouts: list[MessageSegment] = field(default_factory=list)
    # The seats that `/add` created or revised; attached files may be their portraits.
    added_seats: list[Seat] = field(default_factory=list)
    epilogue_files: tuple[FileReference, ...] = ()
    accepts_application: bool = False
    has_reroll: bool = False
    announces_absence: bool = False
    announces_prose: bool = False  # set by a command that is announced to the table, such as `/resume`
    regrouped_names: list[str] = field(default_factory=list)  # the groups whose membership changed
    draft_changes: list[tuple[WorldChange, MessageSegment]] = field(default_factory=list)  # not yet validated
    approval_actions: list[Callable[[], None]] = field(default_factory=list)  # run if the message approves
    # Run after the draft is final.
    post_review_actions: list[Callable[[], None]] = field(default_factory=list)
    successors: dict[str, Seat] = field(default_factory=dict)  # by character, for each deferred `/handover`
    deferred_actions: list[Callable[[], None]] = field(default_factory=list)  # run after any transition


@dataclass
class Broadcast:
    """Output for one group's members, accumulated to reduce the number of mails per message."""

    events: list[Event] = field(default_factory=list)
    story_blocks: list[Block] = field(default_factory=list)
    talk_texts: list[str] = field(default_factory=list)
    sent_talk_text: str = ""
    rolls: list[ManualRoll] = field(default_factory=list)
    initial_enemy_count: int | None = None  # set before a GM's first change to the world
    is_odds_report_requested: bool = False


class CommandContext:
    """The argument of every command handler. Handlers run in the order in which they were typed."""

    def __init__(
        self, session: GameSession, seat: Seat, message: IncomingMessage, is_preview: bool = False
    ) -> None:
        self._is_preview = is_preview  # a preview's session is discarded, so no confirmation is needed
        self.session = session
        self.seat = seat
        self.message = message
        self.cast = session.roster.create_cast(seat)
        self.receipt = Receipt(seat)
        self.prose = ProseRouter()
        self.file_router = FileRouter(message)
        self.requests = Requests()
        self.broadcasts: dict[str | None, Broadcast] = defaultdict(Broadcast)  # by scope name
        self.initial_group_names = list(session.main_round.groups) if session.main_round.other_groups else []
        self.initial_seat_ids = list(session.roster.seats)
        self.initial_round_number = session.round.number
        self.arrived_while_collecting = session.machine.is_collecting
        self.arrived_in_review = session.machine.is_in_review
        self.initial_draft_blocks = (
            build_draft_body(session) if self.arrived_in_review and not is_preview else []
        )
        self.initial_draft_worlds = session.main_round.list_draft_worlds() if self.arrived_in_review else []
        self.has_prose = False  # whether any line is neither a command nor a courtesy
        self.omitted_remarks: list[str] = []  # of a GM's answer
        self.is_draft_stale = False
        # The groups that a GM selected while the party is split; None if unknown.
        self.selected_groups: list[str] | None = None

    @property
    def broadcast(self) -> Broadcast:
        session = self.session
        return self.broadcasts[session.scope.name if session.main_round.other_groups else None]

    @property
    def answers_draft(self) -> bool:
        """Whether the message replies to a draft of the round that was in review when it arrived."""
        reply_context = self.message.context
        is_current_round = reply_context.round == self.session.round.number
        return reply_context.kind is MessageKind.DRAFT and is_current_round and self.arrived_in_review

    @property
    def answers_application(self) -> bool:
        return self.message.context.kind is MessageKind.APPLICATION

    @property
    def is_inside_whisper_reply(self) -> bool:
        """Whether the message replies to a whisper, and no command has made its prose public."""
        return self.message.context.kind is MessageKind.WHISPER and self.prose.target is not None

    @property
    def expects_answer(self) -> bool:
        return self.answers_application or self.answers_draft

    @property
    def has_post(self) -> bool:
        """Whether the message has public prose or any other part of a post."""
        requests = self.requests
        return bool(self.prose.public_texts or requests.orders or requests.post or requests.pass_)

    def publish_events(self, events: Sequence[Event]) -> None:
        """Add the `events` that the sender may see to the receipt, and queue `events` for broadcast."""
        audience = get_audience(self.seat)
        self.receipt.add_events([event for event in events if audience.hears(event.audience)])
        self.broadcast.events += events

    def confirm_publication(self, description: str) -> None:
        """Require confirmation if a command in a reply to a whisper would show `description` to the table."""
        if self.is_inside_whisper_reply:
            self.require_confirmation(f"Your mail answers a whisper. Should the table read {description}?")

    def get_player_seats(self) -> dict[str, Seat]:
        """Return the seat that receives each character's private text, after any deferred `/handover`."""
        return self.session.roster.players | self.requests.successors

    def require_confirmation(self, question: str, preview: str = "", offers_approval: bool = False) -> None:
        """Raise `ConfirmationRequired` unless the sender has already confirmed `question`.

        A confirmation of the whole mail also counts, unless `preview` is given.
        """
        confirmed_questions = self.message.confirmed_questions
        if (
            self._is_preview
            or question in confirmed_questions
            or (WHOLE_MAIL in confirmed_questions and not preview)
        ):
            return
        blocks: list[Block] = [Text(question, "alert")]
        if preview:
            blocks.append(Writing(preview))
        raise ConfirmationRequired(question, blocks, offers_approval)
