"""The outbox: rendered mail with its delivery state. The SMTP sender's queries are in `deliveries`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from operator import itemgetter

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    type_coerce,
    update,
)

from pbem.store.prepared import PreparedStatement
from pbem.store.repositories.files import expand_mail
from pbem.store.schema import outbox, send_counts

SEND_HISTORY_PERIOD = timedelta(days=1)  # the longest period of a sending limit
_MICROSECONDS_PER_SECOND = 1_000_000


class OutboxState(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"  # sent recently; the content is retained in case the provider bounces it
    SENT = "sent"
    HELD = "held"  # until the operator releases it
    FAILED = "failed"
    DROPPED = "dropped"


@dataclass(frozen=True)
class NewOutboxEntry:
    game: str
    round: int
    kind: str
    recipient: str
    raw: bytes
    priority: int  # a lower value is sent first
    expires_at: datetime | None = None  # if still unsent at this time, the entry is dropped


_IS_WAITING = outbox.c.state == OutboxState.WAITING
_IS_UNSENT = or_(_IS_WAITING, outbox.c.state == OutboxState.HELD)
_ROUND_AND_KIND_CONDITIONS = (
    outbox.c.game == bindparam("game_tag"),
    outbox.c.round == bindparam("round_number"),
    outbox.c.kind == bindparam("message_kind"),
)
_INSERT_ENTRY = PreparedStatement(insert(outbox))
_RETAINED_COLUMNS = [column for column in outbox.c if column is not outbox.c.raw]
_DROP_UNSENT_ENTRIES = PreparedStatement(
    update(outbox)
    .where(*_ROUND_AND_KIND_CONDITIONS, _IS_UNSENT, outbox.c.recipient == bindparam("address"))
    .values(state=OutboxState.DROPPED, raw=b"")
)
_SELECT_DELIVERY_TIMES = PreparedStatement(
    select(outbox.c.recipient, outbox.c.queued, outbox.c.sent)
    .where(*_ROUND_AND_KIND_CONDITIONS, or_(_IS_UNSENT, outbox.c.sent.is_not(None)))
    .order_by(outbox.c.id)
)


def add_entries(connection: Connection, entries: Sequence[NewOutboxEntry], now: datetime) -> None:
    rows = [
        {
            "game": entry.game,
            "round": entry.round,
            "kind": entry.kind,
            "recipient": entry.recipient,
            "raw": entry.raw,
            "priority": entry.priority,
            "expires": entry.expires_at,
            "state": OutboxState.WAITING,
            "queued": now,
            "next_try": now,
        }
        for entry in entries
    ]
    _INSERT_ENTRY.execute_many(connection, rows)


def drain_pending_entries(connection: Connection, now: datetime) -> list[tuple[str, bytes]]:
    """Mark every waiting entry as sent, and return each (recipient, raw mail) in queue order.

    A play calls this instead of running the SMTP sender.
    """
    query = select(outbox.c.recipient, outbox.c.raw).where(_IS_WAITING).order_by(outbox.c.id)
    rows = connection.execute(query).all()
    erase_sent_entries(connection, _IS_WAITING, sent=now)
    return [(row.recipient, expand_mail(connection, row.raw)) for row in rows]


def erase_sent_entries(connection: Connection, condition: ColumnElement[bool], **values: object) -> None:
    """Mark the entries that match `condition` as sent, erase their content, and set the columns `values`.

    The rows are inserted again, because an update would leave each alone on a nearly empty SQLite page.
    """
    old_rows = connection.execute(delete(outbox).where(condition).returning(*_RETAINED_COLUMNS))
    new_values = {"state": OutboxState.SENT, "raw": b"", **values}
    column_names = list(old_rows.keys())
    new_rows = [dict(zip(column_names, row, strict=True)) | new_values for row in old_rows.all()]
    _INSERT_ENTRY.execute_many(connection, sorted(new_rows, key=itemgetter("id")))


def drop_reminders(connection: Connection, tag: str, round_number: int, recipients: Sequence[str]) -> None:
    """Drop the round's unsent reminders to `recipients`, who have already acted."""
    parameters = {"game_tag": tag, "round_number": round_number, "message_kind": "reminder"}
    _DROP_UNSENT_ENTRIES.execute_many(
        connection, [{**parameters, "address": address} for address in recipients]
    )


def delete_past_entries(connection: Connection, tag: str, round_number: int, now: datetime) -> None:
    """Delete the finished entries of the rounds before `round_number`.

    Those that a sending limit still counts are added to `send_counts`.
    """
    cutoff = now - SEND_HISTORY_PERIOD
    is_finished = or_(outbox.c.state.in_([OutboxState.SENT, OutboxState.DROPPED]), outbox.c.sent < cutoff)
    conditions = (outbox.c.game == tag, outbox.c.round < round_number, is_finished)
    counts = (
        select(outbox.c.game, func.max(outbox.c.sent), func.count())
        .where(*conditions, outbox.c.sent >= cutoff)
        .group_by(outbox.c.game, type_coerce(outbox.c.sent, BigInteger) // _MICROSECONDS_PER_SECOND)
    )
    connection.execute(delete(send_counts).where(send_counts.c.sent < cutoff))
    connection.execute(insert(send_counts).from_select(["game", "sent", "mail_count"], counts))
    connection.execute(delete(outbox).where(*conditions))


def list_delivery_times(
    connection: Connection, tag: str, round_number: int, kind: str
) -> list[tuple[str, datetime, datetime | None]]:
    """Return (recipient, queue time, send time or None) for the round's sent and pending mail of `kind`."""
    parameters = {"game_tag": tag, "round_number": round_number, "message_kind": kind}
    rows = _SELECT_DELIVERY_TIMES.fetch_rows(connection, parameters)
    return [(recipient, queued_at, sent_at) for recipient, queued_at, sent_at in rows]


def list_unsent_entries(
    connection: Connection, tag: str, round_number: int, kind: str
) -> list[tuple[int, bytes]]:
    """Return (id, raw mail) for each waiting or held entry of `kind` in round `round_number` of `tag`."""
    query = select(outbox.c.id, outbox.c.raw).where(*_ROUND_AND_KIND_CONDITIONS, _IS_UNSENT)
    rows = connection.execute(query, {"game_tag": tag, "round_number": round_number, "message_kind": kind})
    return [(row.id, row.raw) for row in rows]
