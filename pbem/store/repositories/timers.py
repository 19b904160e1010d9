"""Each game's next scheduled action, and the queue of long-running jobs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from pbem.game.model import OddsJob
from pbem.store.prepared import PreparedStatement
from pbem.store.schema import jobs, timers


@dataclass(frozen=True, slots=True)
class TimerEntry:
    game: str
    due_at: datetime
    attempt_count: int


_TIMERS_QUERY = select(timers.c.game, timers.c.due, timers.c.attempts)
_EARLIEST_TIMER_QUERY = _TIMERS_QUERY.where(timers.c.due.is_not(None)).order_by(timers.c.due).limit(1)
_SELECT_EARLIEST_TIMER = PreparedStatement(_EARLIEST_TIMER_QUERY)
_UPDATE_TIMER = PreparedStatement(update(timers).where(timers.c.game == bindparam("game_tag")))


def get_earliest_timer(connection: Connection, excluded_tags: Collection[str] = ()) -> TimerEntry | None:
    """Return the timer that is due first, ignoring quarantined timers."""
    row: Sequence[Any] | None
    if excluded_tags:
        row = connection.execute(_EARLIEST_TIMER_QUERY.where(timers.c.game.not_in(excluded_tags))).first()
    else:
        row = _SELECT_EARLIEST_TIMER.fetch_row(connection)
    return TimerEntry(*row) if row else None


def list_last_due_timers(connection: Connection, cutoff: datetime, max_count: int) -> list[TimerEntry]:
    """Return the timers that are due by `cutoff`, starting with the one that would fire last."""
    query = _TIMERS_QUERY.where(timers.c.due <= cutoff).order_by(timers.c.due.desc(), timers.c.game.desc())
    return [TimerEntry(*row) for row in connection.execute(query.limit(max_count))]


def list_scheduled_games(connection: Connection) -> Sequence[str]:
    """Return the tags of the games that have a timer, that is, the games in play."""
    return connection.scalars(select(timers.c.game)).all()


def set_timer(connection: Connection, tag: str, due_at: datetime | None) -> None:
    """Schedule the game's timer for `due_at` and end any quarantine, or delete it if `due_at` is None."""
    if due_at is None:
        connection.execute(delete(timers).filter_by(game=tag))
        return
    if not _UPDATE_TIMER.execute(connection, {"game_tag": tag, "due": due_at, "attempts": 0, "note": ""}):
        connection.execute(insert(timers), {"game": tag, "due": due_at})


def record_attempt(connection: Connection, timer: TimerEntry) -> None:
    _UPDATE_TIMER.execute(connection, {"game_tag": timer.game, "attempts": timer.attempt_count + 1})


def quarantine_timer(connection: Connection, tag: str, note: str) -> None:
    _UPDATE_TIMER.execute(connection, {"game_tag": tag, "due": None, "note": note})


def add_jobs(connection: Connection, tag: str, odds_jobs: Sequence[OddsJob]) -> None:
    connection.execute(insert(jobs), [{"game": tag, "job": job.model_dump_json()} for job in odds_jobs])


def get_next_job(connection: Connection) -> tuple[int, str, OddsJob] | None:
    """Return (job id, game tag, job) for the oldest job, or None if the queue is empty."""
    row = connection.execute(select(jobs).order_by(jobs.c.id).limit(1)).first()
    return (row.id, row.game, OddsJob.model_validate_json(row.job)) if row else None


def delete_job(connection: Connection, job_id: int) -> None:
    connection.execute(delete(jobs).filter_by(id=job_id))
