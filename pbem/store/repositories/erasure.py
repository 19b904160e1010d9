"""The queries of `pbem delete` and `pbem forget`, which cover every table."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Row,
    Table,
    Text,
    bindparam,
    delete,
    func,
    or_,
    select,
    update,
)

from pbem.store.compression import CompressedText
from pbem.store.repositories.files import delete_unused_files
from pbem.store.repositories.inbox import ERASED_NOTE, InboxState
from pbem.store.repositories.outbox import SEND_HISTORY_PERIOD, OutboxState
from pbem.store.schema import (
    counters,
    games,
    inbox,
    metadata,
    moments,
    outbox,
    posts,
    rounds,
    seats,
    send_counts,
    sent_texts,
    tokens,
)


class RowOwner(Enum):
    GAME = auto()  # deleted with the game whose tag is in the column `game` or `tag`
    MAIL = auto()  # identified only by parsing its raw mail
    KEY = auto()  # its text key may name a game or an address
    UPLOAD = auto()  # deleted once no row of `file_uploads` refers to it
    SITE = auto()  # has no data of any game or person


# Every table must be listed here. Addresses are redacted from all text columns, except in `SITE` tables.
ROW_OWNERS_BY_TABLE = {
    "addresses": RowOwner.GAME,
    "counters": RowOwner.KEY,
    "cursors": RowOwner.SITE,
    "file_uploads": RowOwner.GAME,
    "files": RowOwner.UPLOAD,
    "games": RowOwner.GAME,
    "inbox": RowOwner.MAIL,
    "jobs": RowOwner.GAME,
    "moments": RowOwner.KEY,
    "outages": RowOwner.SITE,
    "outbox": RowOwner.GAME,
    "posts": RowOwner.GAME,
    "rounds": RowOwner.GAME,
    "seats": RowOwner.GAME,
    "send_counts": RowOwner.GAME,
    "sent_texts": RowOwner.GAME,
    "shared_contexts": RowOwner.GAME,
    "timers": RowOwner.GAME,
    "tokens": RowOwner.GAME,
}
# Text redaction cannot reach a binary column, so each needs code of its own in `pbem.engine.erasure`.
HANDLED_BINARY_COLUMNS = {"files.content", "inbox.raw", "outbox.raw", "sent_texts.texts"}
_SCAN_BATCH_ROW_COUNT = 50


@dataclass(frozen=True, slots=True)
class StoredMail:
    id: int
    state: str
    raw: bytes


def delete_game_rows(connection: Connection, tag: str, now: datetime) -> None:
    delete_outgoing_mail(connection, outbox.c.game == tag, now)
    connection.execute(update(send_counts).filter_by(game=tag).values(game=""))  # the limits count them
    for table in reversed(_list_tables(RowOwner.GAME)):
        connection.execute(delete(table).where((games.c.tag if table is games else table.c.game) == tag))
    delete_unused_files(connection)


def delete_mail_to(connection: Connection, addresses: Collection[str], now: datetime) -> None:
    delete_outgoing_mail(connection, outbox.c.recipient.in_(addresses), now)
    connection.execute(delete(tokens).where(tokens.c.address.in_(addresses)))


def delete_outgoing_mail(connection: Connection, condition: ColumnElement[bool], now: datetime) -> None:
    """Delete the matching entries. A recent one leaves its send time, which counts against the limits."""
    is_recent = outbox.c.sent > now - SEND_HISTORY_PERIOD
    blank_values = {
        "game": "",
        "recipient": "",
        "kind": "",
        "raw": b"",
        "note": "",
        "state": OutboxState.SENT,
    }
    connection.execute(update(outbox).where(condition, is_recent).values(blank_values))
    connection.execute(delete(outbox).where(condition))


def delete_keyed_rows(connection: Connection, is_match: Callable[[str], object]) -> None:
    """Delete the counters and named timestamps whose key satisfies `is_match`."""
    for key_column in (counters.c.key, moments.c.name):
        for key in filter(is_match, connection.scalars(select(key_column)).all()):
            connection.execute(delete(key_column.table).where(key_column == key))


def redact_text_columns(
    connection: Connection, search_texts: Collection[str], redact: Callable[[str], str]
) -> int:
    """Apply `redact` to each value that has one of the lower-case `search_texts`. Return the change count."""
    columns = [column for table in _list_tables(RowOwner.GAME, RowOwner.MAIL) for column in table.columns]
    text_columns = [column for column in columns if isinstance(column.type, Text | CompressedText)]
    return sum(_redact_column(connection, column, search_texts, redact) for column in text_columns)


def iterate_incoming_mail(connection: Connection) -> Iterator[tuple[StoredMail, bool]]:
    """Yield each inbox entry that has content, with its `game_only` flag."""
    for row in _iterate_rows_with_content(connection, inbox):
        yield StoredMail(row.id, row.state, row.raw), row.game_only


def iterate_outgoing_mail(connection: Connection) -> Iterator[StoredMail]:
    for row in _iterate_rows_with_content(connection, outbox):
        yield StoredMail(row.id, row.state, row.raw)


def erase_incoming_mail(connection: Connection, entry_id: int, fingerprint: str) -> None:
    """Erase the inbox entry `entry_id` but keep its hash, so that a refetched copy is a duplicate.

    `fingerprint` is used only if the entry has none, because processing has changed the stored mail.
    """
    original_fingerprint = func.coalesce(inbox.c.fingerprint, fingerprint)
    values = {"raw": b"", "state": InboxState.DONE, "note": ERASED_NOTE, "fingerprint": original_fingerprint}
    connection.execute(update(inbox).where(inbox.c.id == entry_id).values(values))


def replace_outgoing_content(connection: Connection, entry_id: int, state: str, raw: bytes) -> None:
    connection.execute(update(outbox).where(outbox.c.id == entry_id).values(state=state, raw=raw))


def delete_outgoing_entry(connection: Connection, entry_id: int, now: datetime) -> None:
    delete_outgoing_mail(connection, outbox.c.id == entry_id, now)


def list_token_seats(connection: Connection, addresses: Collection[str]) -> set[tuple[str, int | None]]:
    """Return each (game tag, seat id) under which one of `addresses` has ever been sent mail."""
    query = select(tokens.c.game, tokens.c.seat).where(tokens.c.address.in_(addresses)).distinct()
    return {(row.game, row.seat) for row in connection.execute(query)}


def list_token_addresses(connection: Connection, tag: str) -> set[str]:
    """Return every address to which the game has sent mail."""
    return set(connection.scalars(select(tokens.c.address).filter_by(game=tag).distinct()))


def rewrite_sent_texts(connection: Connection, rewrite: Callable[[str, str], str]) -> int:
    """Replace each sent text with `rewrite(token, text)`, or erase it if its token has been deleted.

    Return the number of changed rows.
    """
    query = select(tokens.c.token, tokens.c.text_id, tokens.c.text_index).join(
        sent_texts, tokens.c.text_id == sent_texts.c.id
    )
    tokens_by_position = {(row.text_id, row.text_index): row.token for row in connection.execute(query)}
    changed_count = 0
    texts_query = select(sent_texts.c.texts).filter_by(id=bindparam("id"))
    for text_id in connection.scalars(select(sent_texts.c.id)).all():
        texts = connection.execute(texts_query, {"id": text_id}).scalar_one()
        new_texts = [
            rewrite(token, text) if (token := tokens_by_position.get((text_id, index))) else ""
            for index, text in enumerate(texts)
        ]
        if new_texts != texts:
            connection.execute(update(sent_texts).filter_by(id=text_id).values(texts=new_texts))
            changed_count += 1
    return changed_count


def delete_token(connection: Connection, token: str) -> None:
    connection.execute(delete(tokens).filter_by(token=token))


def list_text_record_documents(connection: Connection, tag: str) -> list[tuple[int, str]]:
    return [(row.id, row.post) for row in connection.execute(select(posts).filter_by(game=tag))]


def delete_text_record(connection: Connection, record_id: int) -> None:
    connection.execute(delete(posts).filter_by(id=record_id))


def is_file_referenced(connection: Connection, tag: str, content_hash: str) -> bool:
    """Return whether the game `tag`, or one of its seats, rounds or texts, refers to the file."""
    documents = [
        (games.c.tag, games.c.game),
        (seats.c.game, seats.c.seat),
        (rounds.c.game, rounds.c.round),
        (posts.c.game, posts.c.post),
    ]
    return any(
        content_hash in document
        for tag_column, document_column in documents
        for document in connection.scalars(select(document_column).where(tag_column == tag)).all()
    )


def _list_tables(*owners: RowOwner) -> list[Table]:
    return [table for table in metadata.sorted_tables if ROW_OWNERS_BY_TABLE[table.name] in owners]


def _iterate_rows_with_content(connection: Connection, table: Table) -> Iterator[Row[Any]]:
    """Yield the rows of `table` that have content, one query at a time.

    This bounds memory usage, and lets the caller write between rows.
    """
    entry_ids = connection.scalars(select(table.c.id).where(func.length(table.c.raw) > 0)).all()
    row_query = select(table).filter_by(id=bindparam("id"))
    for entry_id in entry_ids:
        yield connection.execute(row_query, {"id": entry_id}).one()


def _redact_column(
    connection: Connection, column: Column[str], search_texts: Collection[str], redact: Callable[[str], str]
) -> int:
    key_columns = column.table.primary_key.columns
    query = select(column.label("text"), *key_columns).execution_options(yield_per=_SCAN_BATCH_ROW_COUNT)
    if not isinstance(column.type, CompressedText):
        query = query.where(
            or_(*(func.lower(column).contains(text, autoescape=True) for text in search_texts))
        )
    affected_keys = [keys for text, *keys in connection.execute(query) if redact(text) != text]
    for key_values in affected_keys:
        is_this_row = [key == value for key, value in zip(key_columns, key_values, strict=True)]
        if column.primary_key:
            connection.execute(delete(column.table).where(*is_this_row))
        else:
            text = connection.execute(select(column).where(*is_this_row)).scalar_one()
            connection.execute(update(column.table).where(*is_this_row).values({column: redact(text)}))
    return len(affected_keys)
