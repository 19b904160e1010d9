"""The inbox: each received mail as raw bytes, with its processing state."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from pbem.mail.parsing.parser import ParsedMail, replace_body
from pbem.store.prepared import PreparedStatement
from pbem.store.schema import inbox

ERASED_NOTE = "erased"


class InboxState(StrEnum):
    NEW = "new"
    DONE = "done"
    HELD = "held"  # awaiting confirmation, or over a rate limit
    QUARANTINED = "quarantined"


@dataclass(frozen=True, slots=True)
class InboxEntry:
    id: int
    arrived_at: datetime
    raw: bytes
    game_only: bool  # the receiving address is used only for games
    attempt_count: int


_SELECT_ENTRIES = select(inbox.c.id, inbox.c.arrived, inbox.c.raw, inbox.c.game_only, inbox.c.attempts)
_NEXT_ENTRY_QUERY = (
    _SELECT_ENTRIES.where(inbox.c.state == InboxState.NEW).order_by(inbox.c.arrived, inbox.c.id).limit(1)
)
_SELECT_NEXT_ENTRY = PreparedStatement(_NEXT_ENTRY_QUERY)
_SELECT_DUPLICATES = PreparedStatement(
    select(inbox.c.id).where(
        inbox.c.fingerprint == bindparam("fingerprint"), inbox.c.id != bindparam("entry_id")
    )
)
_SELECT_STATE = PreparedStatement(select(inbox.c.state).where(inbox.c.id == bindparam("entry_id")))
_SELECT_ERASED = PreparedStatement(
    select(inbox.c.id).where(inbox.c.fingerprint == bindparam("fingerprint"), inbox.c.note == ERASED_NOTE)
)
_INSERT_ENTRY = PreparedStatement(insert(inbox))
_DELETE_ENTRY = PreparedStatement(delete(inbox).where(inbox.c.id == bindparam("entry_id")))
_UPDATE_ENTRY = PreparedStatement(update(inbox).where(inbox.c.id == bindparam("entry_id")))


def add_entry(connection: Connection, raw: bytes, arrived_at: datetime, game_only: bool) -> None:
    values = {"raw": raw, "arrived": arrived_at, "game_only": game_only, "state": InboxState.NEW}
    _INSERT_ENTRY.execute(connection, values)


def get_next_entry(connection: Connection, excluded_ids: Collection[int] = ()) -> InboxEntry | None:
    """Return the unprocessed entry that arrived first, or None if there is none."""
    row: Sequence[Any] | None
    if excluded_ids:
        row = connection.execute(_NEXT_ENTRY_QUERY.where(inbox.c.id.not_in(excluded_ids))).first()
    else:
        row = _SELECT_NEXT_ENTRY.fetch_row(connection)
    return InboxEntry(*row) if row else None


def get_entry(connection: Connection, entry_id: int) -> InboxEntry:
    return InboxEntry(*connection.execute(_SELECT_ENTRIES.where(inbox.c.id == entry_id)).one())


def is_unprocessed(connection: Connection, entry_id: int) -> bool:
    return bool(_SELECT_STATE.fetch_value(connection, {"entry_id": entry_id}) == InboxState.NEW)


def is_erased(connection: Connection, fingerprint: str) -> bool:
    """Return whether the mail with `fingerprint` was removed by `pbem delete` or `pbem forget`."""
    return _SELECT_ERASED.fetch_row(connection, {"fingerprint": fingerprint}) is not None


def get_raw_mail(connection: Connection, entry_id: int) -> bytes:
    """Return the mail of an entry, which is empty if the entry has been deleted."""
    return connection.scalar(select(inbox.c.raw).where(inbox.c.id == entry_id)) or b""


def remove_files(connection: Connection, entry_id: int, mail: ParsedMail) -> None:
    """Remove the file parts from the inbox entry `entry_id`, whose parsed content is `mail`."""
    if mail.has_file_parts:
        set_raw_mail(connection, entry_id, replace_body(mail, mail.body))


def set_raw_mail(connection: Connection, entry_id: int, raw: bytes) -> None:
    _UPDATE_ENTRY.execute(connection, {"entry_id": entry_id, "raw": raw})


def is_duplicate(connection: Connection, entry_id: int, fingerprint: str) -> bool:
    """Return whether an entry other than `entry_id` has `fingerprint`."""
    parameters = {"entry_id": entry_id, "fingerprint": fingerprint}
    return _SELECT_DUPLICATES.fetch_row(connection, parameters) is not None


def set_state(
    connection: Connection, entry_id: int, state: InboxState, note: str, fingerprint: str | None = None
) -> None:
    """Set the entry's `state` and `note`. Its stored fingerprint changes only if `fingerprint` is given."""
    parameters = {"entry_id": entry_id, "state": state, "note": note}
    if fingerprint:
        parameters["fingerprint"] = fingerprint
    _UPDATE_ENTRY.execute(connection, parameters)


def complete_entry(
    connection: Connection, entry: InboxEntry, raw: bytes, note: str, fingerprint: str
) -> None:
    """Mark `entry` as done, and replace its mail with the smaller `raw`.

    The row is inserted again, because an update would leave most of its SQLite page permanently empty.
    """
    delete_entry(connection, entry.id)
    values = {
        "id": entry.id,
        "arrived": entry.arrived_at,
        "raw": raw,
        "game_only": entry.game_only,
        "state": InboxState.DONE,
        "attempts": entry.attempt_count,
        "fingerprint": fingerprint,
        "note": note,
    }
    _INSERT_ENTRY.execute(connection, values)


def record_attempt(connection: Connection, entry: InboxEntry) -> None:
    _UPDATE_ENTRY.execute(connection, {"entry_id": entry.id, "attempts": entry.attempt_count + 1})


def delete_entry(connection: Connection, entry_id: int) -> None:
    _DELETE_ENTRY.execute(connection, {"entry_id": entry_id})
