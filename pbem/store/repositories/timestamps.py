"""Named timestamps, and outages: the intervals in which the daemon could not receive mail."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from pbem.store.prepared import PreparedStatement
from pbem.store.schema import moments, outages

# The names of timestamps. These strings are stored in the database, so they must not change.
DATABASE_CREATED = "database made"
LISTENER_HEARTBEAT = "listener up"
LAST_POLL = "last poll"
ERASURE_PENDING = "erasure pending"  # rows have been deleted, but may remain in free pages
SENDING_PAUSED_UNTIL = "sending paused until"
# Prefixes of the names of timestamps that form a group.
ALERT_PREFIX = "told: "  # followed by the subject of an alert to the operator
FAILURE_PREFIX = "failing: "  # followed by the description of a worker's current failure
LOW_ALLOWANCE_PREFIX = "allowance low: "  # followed by a game's tag

_SELECT_TIMESTAMP = PreparedStatement(
    select(moments.c.at).where(moments.c.name == bindparam("timestamp_name"))
)
_UPDATE_TIMESTAMP = update(moments).where(moments.c.name == bindparam("timestamp_name"))
_SELECT_OUTAGES = PreparedStatement(
    select(outages.c.began, outages.c.ended).where(outages.c.ended > bindparam("since"))
)


def get_timestamp(connection: Connection, name: str) -> datetime | None:
    timestamp: datetime | None = _SELECT_TIMESTAMP.fetch_value(connection, {"timestamp_name": name})
    return timestamp


def set_timestamp(connection: Connection, name: str, timestamp: datetime) -> None:
    result = connection.execute(_UPDATE_TIMESTAMP, {"timestamp_name": name, "at": timestamp})
    if not result.rowcount:
        connection.execute(insert(moments).values(name=name, at=timestamp))


def delete_timestamp(connection: Connection, name: str) -> None:
    connection.execute(delete(moments).where(moments.c.name == name))


def get_timestamp_group(connection: Connection, prefix: str) -> dict[str, datetime]:
    """Return the timestamps whose names start with `prefix`, by the remainder of the name."""
    rows = connection.execute(select(moments).where(moments.c.name.startswith(prefix)))
    return {row.name.removeprefix(prefix): row.at for row in rows}


def replace_timestamp_group(connection: Connection, prefix: str, group: Mapping[str, datetime]) -> None:
    connection.execute(delete(moments).where(moments.c.name.startswith(prefix)))
    for name, timestamp in group.items():
        connection.execute(insert(moments).values(name=prefix + name, at=timestamp))


def add_outage(connection: Connection, start_time: datetime, end_time: datetime) -> None:
    """Store an outage, replacing any that has the same `start_time`."""
    connection.execute(delete(outages).where(outages.c.began == start_time))
    connection.execute(insert(outages).values(began=start_time, ended=end_time))


def list_outages(connection: Connection, since: datetime) -> list[tuple[datetime, datetime]]:
    """Return (start time, end time) for each outage that ended after `since`."""
    return [(start, end) for start, end in _SELECT_OUTAGES.fetch_rows(connection, {"since": since})]


def delete_future_outages(connection: Connection, now: datetime) -> None:
    """Delete the outages that end after `now`. They are invalid: the system clock has been set back."""
    connection.execute(delete(outages).where(outages.c.ended > now))
