"""One transaction. A game is saved together with its timer, its jobs and its rendered messages."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from pbem.config import SiteConfig
from pbem.engine.downtime import compute_downtime
from pbem.game.lifecycle.creation import create_game_state, initialize_game
from pbem.game.lifecycle.timers import compensate_downtime, get_next_timer
from pbem.game.messages.blocks import Block, Text
from pbem.game.messages.kinds import MESSAGE_KIND_POLICIES, Priority
from pbem.game.messages.outgoing import OutgoingMessage
from pbem.game.model import MessageKind, ReplyContext
from pbem.game.parsing.addresses import OPERATOR_TAG
from pbem.game.session.dice import ScriptedRollsProvider
from pbem.game.session.session import GameSession, PendingWrites
from pbem.mail.reply_extraction.extractor import build_sent_text
from pbem.mail.tokens import extract_own_token, generate_token
from pbem.render.files import add_overflow_messages
from pbem.render.message_renderer import MessageRenderer
from pbem.rules import Refusal
from pbem.store.repositories import games, outbox, queue_admin, timers, timestamps, tokens

log = logging.getLogger(__name__)

ALERT_REPEAT_INTERVAL = timedelta(days=1)


@dataclass(frozen=True)
class RenderedBatch:
    """The rows of the mails that are queued together."""

    new_tokens: list[tokens.NewToken]
    outbox_entries: list[outbox.NewOutboxEntry]
    template_errors: list[str]


@dataclass(frozen=True)
class GameUpdate:
    """Everything that saving a game writes. It can be pickled, and applied in another transaction."""

    changes: games.GameChanges
    round_number: int
    timer_due_at: datetime | None
    pending_writes: PendingWrites
    mails: RenderedBatch


@dataclass
class UnitOfWork:
    connection: Connection
    now: datetime
    site: SiteConfig
    renderer: MessageRenderer
    get_scripted_rolls: ScriptedRollsProvider
    generate_secret: Callable[[], str]
    has_added_jobs: bool = False
    log_lines: list[str] = field(default_factory=list)  # logged once the transaction has committed

    def load_game(self, tag: str) -> games.LoadedGame | None:
        """Load the game `tag`. If its deadline has passed, extend the deadline by the round's downtime."""
        loaded = games.load_game(self.connection, tag, self.now, self.get_scripted_rolls)
        if (
            loaded
            and loaded.session.machine.is_deadline_running
            and loaded.session.main_round.deadline <= self.now
        ):
            compensate_downtime(loaded.session, compute_downtime(self.connection, loaded.session))
        if loaded and self.site.has_daily_limit:
            low_since = timestamps.get_timestamp(self.connection, timestamps.LOW_ALLOWANCE_PREFIX + tag)
            loaded.session.is_mail_allowance_low = low_since is not None
        return loaded

    def require_game(self, tag: str) -> games.LoadedGame:
        """Return the result of `load_game`. Raise `Refusal` if there is no game `tag`."""
        loaded = self.load_game(tag)
        if loaded is None:
            raise Refusal(f"There is no game called {tag}.")
        return loaded

    @contextmanager
    def edit_game(self, tag: str) -> Iterator[GameSession]:
        """Load a game, and save it unless the block raises."""
        loaded = self.require_game(tag)
        yield loaded.session
        self.save_game(loaded)

    def create_game(
        self, tag: str, ruleset_name: str, gm_address: str, settings: Mapping[str, Any]
    ) -> games.LoadedGame:
        """Return a new game, which the caller must save."""
        state, world_document = create_game_state(tag, ruleset_name, self.generate_secret(), self.now)
        if games.filter_existing_tags(self.connection, [state.tag]):
            raise Refusal(f"There is a game called {state.tag} already.")
        loaded = games.create_unsaved_game(
            self.connection, state, world_document, self.now, self.get_scripted_rolls
        )
        initialize_game(loaded.session, gm_address, settings)
        return loaded

    def save_game(self, loaded: games.LoadedGame) -> None:
        self.apply_update(self.prepare_update(loaded))

    def prepare_update(self, loaded: games.LoadedGame) -> GameUpdate:
        """Serialize `loaded` and render its messages, without writing to the database."""
        session = loaded.session
        changes = games.serialize_changes(loaded)
        round_number = session.round.number
        timer = get_next_timer(session)
        mails = self._render_messages(session.messages.queued, round_number)
        return GameUpdate(
            changes, round_number, timer.due_at if timer else None, session.pending_writes, mails
        )

    def apply_update(self, update: GameUpdate) -> None:
        tag = update.changes.tag
        pending_writes = update.pending_writes
        games.write_changes(self.connection, update.changes)
        if update.changes.round_rows:
            tokens.delete_expired_texts(self.connection, tag, update.round_number)
            outbox.delete_past_entries(self.connection, tag, update.round_number, self.now)
        timers.set_timer(self.connection, tag, update.timer_due_at)
        if pending_writes.jobs:
            timers.add_jobs(self.connection, tag, pending_writes.jobs)
            self.has_added_jobs = True
        for round_number, addresses in pending_writes.cancelled_reminders.items():
            outbox.drop_reminders(self.connection, tag, round_number, addresses)
        for round_number, seat_id in pending_writes.recalled_posts:
            self._drop_unsent_posts(tag, round_number, seat_id)
        self._store_mails(update.mails, update.round_number)

    def enqueue_messages(
        self, messages: Sequence[OutgoingMessage], round_number: int = 0, priority: Priority | None = None
    ) -> None:
        """Render `messages`, and store each in the outbox with a new token.

        `priority`, if given, overrides the priority of each message's kind.
        """
        self._store_mails(self._render_messages(messages, round_number, priority), round_number)

    def enqueue_for_address(
        self,
        address: str,
        tag: str,
        context: ReplyContext,
        kind: MessageKind,
        subject: str,
        blocks: Sequence[Block],
    ) -> None:
        """Send a message to someone who has no seat."""
        self.enqueue_messages(
            [OutgoingMessage(tag or OPERATOR_TAG, address, None, kind, subject, blocks, context)]
        )

    def notify_operator(self, subject: str, text: str, priority: Priority | None = None) -> None:
        blocks = [Text(paragraph) for paragraph in text.split("\n\n")]
        kind = MessageKind.NOTICE
        address = self.site.host_address
        message = OutgoingMessage(OPERATOR_TAG, address, None, kind, subject, blocks, ReplyContext(kind=kind))
        self.enqueue_messages([message], priority=priority)

    def alert_operator(self, subject: str, text: str) -> None:
        """Log `text` and mail it at high priority.

        Do nothing if an alert with `subject` was sent within `ALERT_REPEAT_INTERVAL`.
        """
        timestamp_name = timestamps.ALERT_PREFIX + subject
        alerted_at = timestamps.get_timestamp(self.connection, timestamp_name)
        if alerted_at and abs(self.now - alerted_at) <= ALERT_REPEAT_INTERVAL:
            return
        log.warning("%s", text)
        self.notify_operator(subject, text, Priority.HIGH)
        timestamps.set_timestamp(self.connection, timestamp_name, self.now)

    def _render_messages(
        self, messages: Sequence[OutgoingMessage], round_number: int, priority: Priority | None = None
    ) -> RenderedBatch:
        if not messages:
            return RenderedBatch([], [], [])
        messages = list(add_overflow_messages(messages))
        new_tokens = [generate_token() for _ in messages]
        mails = self.renderer.render_messages(messages, new_tokens, self.now)
        token_records = []
        outbox_entries = []
        for message, token, mail in zip(messages, new_tokens, mails, strict=True):
            context = message.context.model_copy(update={"sent_kind": message.kind})
            sent_text = build_sent_text(mail.text, mail.html_only_text)
            token_records.append(
                tokens.NewToken(token, message.game, message.seat_id, message.address, context, sent_text)
            )
            entry_priority = MESSAGE_KIND_POLICIES[message.kind].priority if priority is None else priority
            outbox_entries.append(
                outbox.NewOutboxEntry(
                    message.game,
                    round_number,
                    message.kind,
                    message.address,
                    mail.raw,
                    entry_priority.value,
                    message.expires_at,
                )
            )
        return RenderedBatch(token_records, outbox_entries, self.renderer.drain_errors())

    def _store_mails(self, mails: RenderedBatch, round_number: int) -> None:
        tokens.add_tokens(self.connection, mails.new_tokens, round_number)
        outbox.add_entries(self.connection, mails.outbox_entries, self.now)
        for error_text in mails.template_errors:
            self.notify_operator(
                "A template of yours is broken", f"{error_text} The built-in one is used instead."
            )

    def _drop_unsent_posts(self, tag: str, round_number: int, author_seat_id: int) -> None:
        for entry_id, raw in outbox.list_unsent_entries(self.connection, tag, round_number, MessageKind.POST):
            record = tokens.get_token(self.connection, extract_own_token(raw))
            if record and record.parse_context().partner_seat_id == author_seat_id:
                queue_admin.drop_outgoing(self.connection, entry_id)
