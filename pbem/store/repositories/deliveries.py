"""The SMTP sender's queries on the outbox: which entries are due, and the result of each attempt."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, func, literal, or_, select, union_all, update

from pbem.store.prepared import PreparedStatement
from pbem.store.repositories.outbox import OutboxState, erase_sent_entries
from pbem.store.schema import outbox, send_counts

MAX_RETRY_DELAY = timedelta(minutes=15)
MAX_RETAINED_ENTRY_COUNT = 200
_RETENTION_PERIOD = timedelta(days=1)
_HIGH_PRIORITY = 0  # the value of `Priority.HIGH`


@dataclass(frozen=True, slots=True)
class PendingOutboxEntry:
    id: int
    game: str
    kind: str
    priority: int
    recipient: str
    raw: bytes
    expires_at: datetime | None
    attempt_count: int

    @property
    def is_high_priority(self) -> bool:
        return self.priority == _HIGH_PRIORITY


@dataclass(frozen=True, slots=True)
class DeliveryResult:
    entry: PendingOutboxEntry
    state: OutboxState
    timestamp: datetime  # the send time if `state` is ACCEPTED, otherwise the time of the next attempt
    note: str = ""


_IS_WAITING = outbox.c.state == OutboxState.WAITING
# The first and the last condition matter only after the system clock has been set back.
_IS_DUE = or_(
    outbox.c.attempts == 0,
    outbox.c.next_try <= bindparam("now"),
    outbox.c.next_try > bindparam("latest_retry_time"),
)
_DUE_ENTRIES_QUERY = (
    select(
        outbox.c.id,
        outbox.c.game,
        outbox.c.kind,
        outbox.c.priority,
        outbox.c.recipient,
        outbox.c.raw,
        outbox.c.expires,
        outbox.c.attempts,
    )
    .where(_IS_WAITING, _IS_DUE)
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(bindparam("limit"))
)
_SELECT_DUE_ENTRIES = PreparedStatement(_DUE_ENTRIES_QUERY)
_SELECT_NEXT_ATTEMPT_TIME = PreparedStatement(select(func.min(outbox.c.next_try)).where(_IS_WAITING))
_UPDATE_ENTRY = update(outbox).where(outbox.c.id == bindparam("entry_id"))
_UPDATE_UNLESS_REQUEUED = PreparedStatement(
    _UPDATE_ENTRY.where(outbox.c.attempts <= bindparam("attempt_count"))
)


def list_due_entries(
    connection: Connection,
    now: datetime,
    limit: int,
    blocked_games: Collection[str],
    high_priority_only_games: Collection[str],
) -> list[PendingOutboxEntry]:
    """Return up to `limit` entries that may be sent at `now`, by priority and then in queue order."""
    parameters = {"now": now, "latest_retry_time": now + MAX_RETRY_DELAY, "limit": limit}
    if not (blocked_games or high_priority_only_games):
        return [PendingOutboxEntry(*row) for row in _SELECT_DUE_ENTRIES.fetch_rows(connection, parameters)]
    is_allowed = or_(outbox.c.priority == _HIGH_PRIORITY, outbox.c.game.not_in(high_priority_only_games))
    query = _DUE_ENTRIES_QUERY.where(outbox.c.game.not_in(blocked_games), is_allowed)
    return [PendingOutboxEntry(*row) for row in connection.execute(query, parameters)]


def get_next_attempt_time(connection: Connection) -> datetime | None:
    """Return the earliest time at which a waiting entry is due, or None if no entry is waiting."""
    next_attempt_time: datetime | None = _SELECT_NEXT_ATTEMPT_TIME.fetch_value(connection)
    return next_attempt_time


def record_results(connection: Connection, results: Sequence[DeliveryResult]) -> None:
    """Store `results`, and erase the content of each entry that was dropped."""
    accepted_rows = [
        {
            "entry_id": result.entry.id,
            "attempt_count": result.entry.attempt_count,
            "sent": result.timestamp,
            "state": result.state,
            "note": "",
        }
        for result in results
        if result.state == OutboxState.ACCEPTED
    ]
    _UPDATE_UNLESS_REQUEUED.execute_many(connection, accepted_rows)
    for result in results:
        if result.state != OutboxState.ACCEPTED:
            _record_unsent_result(connection, result)


def erase_accepted_entries(connection: Connection, now: datetime) -> None:
    """Erase the content of the accepted entries, except recent ones.

    Up to `MAX_RETAINED_ENTRY_COUNT` entries that were sent within `_RETENTION_PERIOD` of `now` are retained.
    """
    is_accepted = outbox.c.state == OutboxState.ACCEPTED
    retained_ids = (
        select(outbox.c.id)
        .where(is_accepted, outbox.c.sent > now - _RETENTION_PERIOD)
        .order_by(outbox.c.sent.desc(), outbox.c.id.desc())
        .limit(MAX_RETAINED_ENTRY_COUNT)
    )
    erase_sent_entries(connection, is_accepted & outbox.c.id.not_in(retained_ids))


def requeue_entry(
    connection: Connection, recipient: str, token: str, next_attempt_at: datetime, note: str
) -> bool:
    """Queue the mail to `recipient` that has `token` again. Return False if its content has been erased."""
    # A bounce can be processed before the result of the attempt is committed, so the entry may be waiting.
    states = [OutboxState.ACCEPTED, OutboxState.WAITING]
    query = select(outbox.c.id, outbox.c.raw).where(
        outbox.c.state.in_(states), outbox.c.recipient == recipient
    )
    for entry_id, raw in connection.execute(query).all():
        if token.encode() in raw:
            values = {"state": OutboxState.WAITING, "sent": None, "next_try": next_attempt_at, "note": note}
            statement = _UPDATE_ENTRY.values(attempts=outbox.c.attempts + 1, **values)
            connection.execute(statement, {"entry_id": entry_id})
            return True
    return False


def _record_unsent_result(connection: Connection, result: DeliveryResult) -> None:
    """Store `result`, unless another transaction dropped its entry during the attempt."""
    parameters = {
        "entry_id": result.entry.id,
        "state": result.state,
        "next_try": result.timestamp,
        "attempts": result.entry.attempt_count + 1,
        "note": result.note,
    }
    if result.state == OutboxState.DROPPED:
        parameters["raw"] = b""
    connection.execute(_UPDATE_ENTRY.where(_IS_WAITING), parameters)


def set_delay_note(connection: Connection, entry_id: int, note: str) -> None:
    connection.execute(_UPDATE_ENTRY, {"entry_id": entry_id, "note": note})


def list_sends(connection: Connection, since: datetime) -> list[tuple[datetime, str]]:
    """Return the send time and game tag of each mail that was sent after `since`, oldest first."""
    query = union_all(
        select(outbox.c.sent, outbox.c.game, literal(1)).where(outbox.c.sent > since),
        select(send_counts.c.sent, send_counts.c.game, send_counts.c.mail_count).where(
            send_counts.c.sent > since
        ),
    )
    rows = connection.execute(query.order_by("sent"))
    return [(sent_at, tag) for sent_at, tag, mail_count in rows for _ in range(mail_count)]


def list_waiting_games(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(outbox.c.game).where(_IS_WAITING).distinct()).all()
