"""Fixed-window counters, for the rate limits on incoming mail and on responses."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, insert, update

from pbem.store.prepared import PreparedStatement
from pbem.store.schema import counters

_INCREMENT_COUNTER = PreparedStatement(
    update(counters)
    .where(counters.c.key == bindparam("counter_key"), counters.c.until > bindparam("now"))
    .values(count=counters.c["count"] + 1)
    .returning(counters.c["count"])
)
_DELETE_EXPIRED_COUNTERS = PreparedStatement(delete(counters).where(counters.c.until <= bindparam("now")))
_INSERT_COUNTER = PreparedStatement(insert(counters))


def increment_counter(connection: Connection, key: str, now: datetime, window: timedelta) -> int:
    """Increment the counter `key` and return its value. The count expires `window` after it starts."""
    if count := _INCREMENT_COUNTER.fetch_value(connection, {"counter_key": key, "now": now}):
        return int(count)
    _DELETE_EXPIRED_COUNTERS.execute(connection, {"now": now})
    _INSERT_COUNTER.execute(connection, {"key": key, "until": now + window, "count": 1})
    return 1
