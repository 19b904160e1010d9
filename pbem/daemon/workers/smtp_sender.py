"""The thread that sends the messages in the outbox."""

import logging
import math
from datetime import datetime, timedelta

from sqlalchemy import Connection

from pbem.daemon.rate_limiter import SECONDS_PER_DAY, SendRateLimiter, list_send_limits
from pbem.daemon.workers.base import Worker, WorkerContext
from pbem.engine.engine import Engine
from pbem.mail.compose import has_stored_files
from pbem.mail.tokens import redact_tokens
from pbem.mail.transport.errors import (
    MessageRejectedError,
    RejectionCause,
    ServerError,
    UnconfirmedDeliveryError,
)
from pbem.mail.transport.settings import SmtpConfig
from pbem.mail.transport.smtp import DATA_REPLY_TIMEOUT_SECONDS, SmtpClient
from pbem.store.database import open_read_transaction
from pbem.store.repositories import counters, deliveries, files, timers, timestamps
from pbem.store.repositories.deliveries import MAX_RETRY_DELAY, DeliveryResult, PendingOutboxEntry
from pbem.store.repositories.outbox import OutboxState

logger = logging.getLogger(__name__)

_MAX_BATCH_SIZE = 60
_MAX_BATCH_SECONDS = 0.1  # results are committed this often, so that few messages are resent after a crash
_CONNECTION_IDLE_TIMEOUT_SECONDS = 30.0
_MIN_IDLE_SECONDS = 0.01
_RATE_LIMITED_POLL_SECONDS = 5
_RETRY_PERIOD = timedelta(days=5)
_MAX_ATTEMPT_COUNT = _RETRY_PERIOD // MAX_RETRY_DELAY
_MAX_UNCONFIRMED_ATTEMPT_COUNT = 3
_UNCONFIRMED_NOTE = "the server took the whole mail but did not answer, so it may have been delivered"


class SmtpSender(Worker):
    def __init__(
        self, context: WorkerContext, config: SmtpConfig, client: SmtpClient, engine: Engine
    ) -> None:
        super().__init__("SMTP sender", context)
        self._config = config
        self._client = client
        self._engine = engine
        self._uncommitted_results: list[DeliveryResult] = []
        self._last_send_monotonic_seconds = -math.inf
        self._erasable_entry_count = 0
        self._batch_size = _MAX_BATCH_SIZE
        self._rate_limiter = SendRateLimiter(config, self._clock, self._load_sends())
        self._low_allowance_games: set[str] | None = None  # the value last written to the database

    def run_iteration(self) -> float:
        self._commit_results()  # raises on a full disk, which stops sending and prevents duplicates
        now = self._clock.get_time()
        self._store_low_allowance_games(now)
        if delay_seconds := self._rate_limiter.get_delay_seconds():
            return self._prepare_to_idle(delay_seconds)
        with open_read_transaction(self._database) as connection:
            paused_until = timestamps.get_timestamp(connection, timestamps.SENDING_PAUSED_UNTIL)
            is_paused = paused_until is not None and now < paused_until
            entries = [] if is_paused else self._list_sendable_entries(connection, now)
            next_attempt_at = None if entries else deliveries.get_next_attempt_time(connection)
        if not entries:
            return self._prepare_to_idle(_compute_idle_seconds(now, next_attempt_at))
        try:
            self._send_batch(entries)
        finally:
            self._commit_results()
        return 0

    def _close_connection(self) -> None:
        self._client.close()

    def _load_sends(self) -> list[tuple[float, str]]:
        """Return the age in seconds and the game of each message sent in the last day, if a limit is set."""
        if not list_send_limits(self._config):
            return []
        now = self._clock.get_time()
        with open_read_transaction(self._database) as connection:
            sends = deliveries.list_sends(connection, now - timedelta(seconds=SECONDS_PER_DAY))
        return [((now - sent_at).total_seconds(), game) for sent_at, game in sends]

    def _store_low_allowance_games(self, now: datetime) -> None:
        """Update `games_in_play`, and store the games with a low allowance, whose table talk is digested."""
        limiter = self._rate_limiter
        if self._config.daily_limit:
            with open_read_transaction(self._database) as connection:
                limiter.games_in_play = frozenset(timers.list_scheduled_games(connection))
        games = set(filter(limiter.is_allowance_low, limiter.games_in_play))
        if games != self._low_allowance_games:
            with self._database.begin() as connection:
                group = dict.fromkeys(games, now)
                timestamps.replace_timestamp_group(connection, timestamps.LOW_ALLOWANCE_PREFIX, group)
            self._low_allowance_games = games

    def _list_sendable_entries(self, connection: Connection, now: datetime) -> list[PendingOutboxEntry]:
        has_allowance = self._rate_limiter.has_allowance
        games = deliveries.list_waiting_games(connection) if self._config.daily_limit else []
        restricted_games = [game for game in games if not has_allowance(game, is_high_priority=False)]
        blocked_games = [game for game in restricted_games if not has_allowance(game, is_high_priority=True)]
        return deliveries.list_due_entries(connection, now, self._batch_size, blocked_games, restricted_games)

    def _prepare_to_idle(self, idle_seconds: float) -> float:
        """Close an idle connection. Return `idle_seconds`, at most `_CONNECTION_IDLE_TIMEOUT_SECONDS`."""
        if self._get_seconds_since_send() >= _CONNECTION_IDLE_TIMEOUT_SECONDS:
            self._close_connection()
        return min(idle_seconds, _CONNECTION_IDLE_TIMEOUT_SECONDS)

    def _get_seconds_since_send(self) -> float:
        return self._clock.get_monotonic_seconds() - self._last_send_monotonic_seconds

    def _send_batch(self, entries: list[PendingOutboxEntry]) -> None:
        """Send `entries` for up to `_MAX_BATCH_SECONDS`, and adapt the next batch's size to their rate."""
        deadline = self._clock.get_monotonic_seconds() + _MAX_BATCH_SECONDS
        limiter = self._rate_limiter
        for entry_count, entry in enumerate(entries, 1):
            now = self._clock.get_time()
            if entry.expires_at and entry.expires_at <= now:
                self._add_result(entry, OutboxState.DROPPED, now, "it no longer matters")
                _log_outcome(entry, "dropped, because it no longer matters")
            elif not limiter.get_delay_seconds() and limiter.has_allowance(
                entry.game, entry.is_high_priority
            ):
                self._send_entry(entry)
            if self._stop_event.is_set() or self._clock.get_monotonic_seconds() > deadline:
                self._batch_size = entry_count  # any further entry would be loaded again
                return
        self._batch_size = min(2 * self._batch_size, _MAX_BATCH_SIZE)

    def _send_entry(self, entry: PendingOutboxEntry) -> None:
        self._record_heartbeat(DATA_REPLY_TIMEOUT_SECONDS)
        try:
            self._client.send_message(entry.recipient, self._expand_files(entry.raw))
        except ServerError as error:
            with self._database.begin() as connection:
                deliveries.set_delay_note(connection, entry.id, str(error))
            raise
        except MessageRejectedError as error:
            self._handle_rejection(entry, error)
        except UnconfirmedDeliveryError:
            self._handle_unconfirmed_delivery(entry)
        else:
            self._rate_limiter.record_send(entry.game)
            self._last_send_monotonic_seconds = self._clock.get_monotonic_seconds()
            self._add_result(entry, OutboxState.ACCEPTED, self._clock.get_time())
            _log_outcome(entry, "sent")

    def _expand_files(self, raw: bytes) -> bytes:
        if not has_stored_files(raw):
            return raw
        with open_read_transaction(self._database) as connection:
            return files.expand_mail(connection, raw)

    def _handle_rejection(self, entry: PendingOutboxEntry, error: MessageRejectedError) -> None:
        """Fail `entry`, or schedule its retry. Raise `ServerError` if `error` affects every message."""
        now = self._clock.get_time()
        reply_text = redact_tokens(str(error))
        if error.cause is RejectionCause.RECIPIENT or self._has_exhausted_retries(entry, error.cause):
            self._add_result(entry, OutboxState.FAILED, now, reply_text)
            _log_outcome(entry, f"failed with {error.code}", logging.WARNING)
            self._commit_results()
            self._engine.record_delivery_failure(now, entry.game, entry.recipient, reply_text)
            return
        self._schedule_retry(entry, now, reply_text)
        _log_outcome(entry, f"put off with {error.code}")
        if error.code >= 500 and error.cause is not RejectionCause.TRANSIENT:
            text = (
                f"The SMTP server answered out:{entry.id} with {error.code}, for a reason other than its "
                "recipient. The mail waits and is tried again, and its round gets the time back. "
                "`pbem queue` shows the server's words."
            )
            self._engine.alert_operator(now, "The SMTP server is refusing mail", text)
        if error.cause is RejectionCause.ACCOUNT:
            raise ServerError(f"{self._config} is putting mail off with {error.code}; see `pbem queue`")

    def _has_exhausted_retries(self, entry: PendingOutboxEntry, cause: RejectionCause) -> bool:
        """Return whether `entry` should fail permanently. Always False for `RejectionCause.ACCOUNT`."""
        if entry.attempt_count < _MAX_ATTEMPT_COUNT or cause is RejectionCause.ACCOUNT:
            return False
        return cause is RejectionCause.TRANSIENT or self._get_seconds_since_send() < SECONDS_PER_DAY

    def _handle_unconfirmed_delivery(self, entry: PendingOutboxEntry) -> None:
        """Schedule a retry of `entry`, or fail it after `_MAX_UNCONFIRMED_ATTEMPT_COUNT` attempts.

        The limit is low because each unconfirmed attempt may have delivered a copy.
        """
        now = self._clock.get_time()
        self._rate_limiter.record_send(entry.game)
        with self._database.begin() as connection:
            attempt_count = counters.increment_counter(
                connection, f"unconfirmed {entry.id}", now, _RETRY_PERIOD
            )
        if attempt_count < _MAX_UNCONFIRMED_ATTEMPT_COUNT:
            self._schedule_retry(entry, now, _UNCONFIRMED_NOTE)
        else:
            self._add_result(entry, OutboxState.FAILED, now, _UNCONFIRMED_NOTE)
        _log_outcome(entry, _UNCONFIRMED_NOTE, logging.WARNING)

    def _schedule_retry(self, entry: PendingOutboxEntry, now: datetime, note: str) -> None:
        retry_delay = min(timedelta(seconds=2 ** min(entry.attempt_count, 10)), MAX_RETRY_DELAY)
        self._add_result(entry, OutboxState.WAITING, now + retry_delay, note)

    def _add_result(
        self, entry: PendingOutboxEntry, state: OutboxState, timestamp: datetime, note: str = ""
    ) -> None:
        self._uncommitted_results.append(DeliveryResult(entry, state, timestamp, note))

    def _commit_results(self) -> None:
        if not self._uncommitted_results:
            return
        self._erasable_entry_count += len(self._uncommitted_results)
        with self._database.begin() as connection:
            deliveries.record_results(connection, self._uncommitted_results)
            if self._erasable_entry_count >= deliveries.MAX_RETAINED_ENTRY_COUNT:
                deliveries.erase_accepted_entries(connection, self._clock.get_time())
                self._erasable_entry_count = 0
        self._uncommitted_results = []


def _log_outcome(entry: PendingOutboxEntry, outcome: str, level: int = logging.INFO) -> None:
    logger.log(level, "out:%d [%s] %s to %s: %s.", entry.id, entry.game, entry.kind, entry.recipient, outcome)


def _compute_idle_seconds(now: datetime, next_attempt_at: datetime | None) -> float:
    """Return the seconds to wait when no entry can be sent.

    `next_attempt_at` is the earliest scheduled attempt, or None if the outbox has no waiting entry.
    """
    if not next_attempt_at:
        return _CONNECTION_IDLE_TIMEOUT_SECONDS
    if next_attempt_at <= now:  # the entry is due, but a rate limit or pause delays it
        return _RATE_LIMITED_POLL_SECONDS
    return max((next_attempt_at - now).total_seconds(), _MIN_IDLE_SECONDS)
