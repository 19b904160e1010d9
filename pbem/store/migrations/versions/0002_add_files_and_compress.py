"""Create the tables for pictures and PDFs, compress mail and history, and share or drop repeated data."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

from pbem.mail.parsing.parser import parse_mail
from pbem.mail.reply_extraction.extractor import TextTooLongError, extract_reply_text
from pbem.mail.reply_extraction.quote_removal import has_removable_quote, remove_sent_text
from pbem.mail.tokens import find_reply_tokens
from pbem.store.compression import compress_bytes, compress_texts, split_batches
from pbem.store.migrations.progress import report_progress, track_progress

revision = "0002"
down_revision = "0001"


_TOKEN_LIFETIME_ROUNDS = 10
_KINDS_WITH_PERMANENT_TEXT = ("welcome", "invitation")


def upgrade() -> None:
    _create_file_tables()
    _compress_inbox()  # must run before the quoted sent texts are dropped
    _compress_column("outbox", "raw", ["id"])
    _convert_to_binary("posts", ["post"], has_autoincrement=True)
    _compress_column("posts", "post", ["id"])
    _convert_to_binary("rounds", ["round", "world"], has_autoincrement=False)
    _compress_column("rounds", "round", ["game", "number"])
    _compress_column("rounds", "world", ["game", "number"])
    _create_send_counts()
    _move_sent_texts()
    _share_contexts()


def _execute_sql(statement: str, **parameters: object) -> Any:
    return op.get_bind().execute(sa.text(statement), parameters)


def _create_file_tables() -> None:
    op.create_table(
        "files",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("hash"),
    )
    op.create_table(
        "file_uploads",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("seat", sa.Integer(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("game", "hash", "seat"),
    )


def _create_send_counts() -> None:
    op.create_table(
        "send_counts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("sent", sa.BigInteger(), nullable=False),
        sa.Column("mail_count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_send_counts_sent", "send_counts", ["sent"])


def _compress_inbox() -> None:
    entry_ids = _execute_sql("SELECT id FROM inbox WHERE length(raw) > 0").scalars().all()
    for entry_id in track_progress("compressing received mail", entry_ids):
        raw, state = _execute_sql("SELECT raw, state FROM inbox WHERE id = :id", id=entry_id).one()
        content = compress_bytes(_remove_quote(raw) if state == "done" else raw)
        _execute_sql("UPDATE inbox SET raw = :raw WHERE id = :id", raw=content, id=entry_id)


def _remove_quote(raw: bytes) -> bytes:
    mail = parse_mail(raw)
    for token in find_reply_tokens(mail):
        sent_text = _execute_sql("SELECT sent_text FROM tokens WHERE token = :token", token=token).scalar()
        if sent_text and has_removable_quote(mail, sent_text):
            with suppress(TextTooLongError):
                return remove_sent_text(mail, extract_reply_text(mail, sent_text), sent_text)
    return raw


def _convert_to_binary(table: str, columns: list[str], has_autoincrement: bool) -> None:
    with op.batch_alter_table(table, table_kwargs={"sqlite_autoincrement": has_autoincrement}) as batch_op:
        for column in columns:
            batch_op.alter_column(
                column, type_=sa.LargeBinary(), postgresql_using=f"convert_to({column}, 'UTF8')"
            )


def _compress_column(table: str, column: str, key_columns: list[str]) -> None:
    is_this_row = " AND ".join(f"{name} = :{name}" for name in key_columns)
    key_query = f"SELECT {', '.join(key_columns)} FROM {table} WHERE length({column}) > 0"
    for key in track_progress(f"compressing {table}", _execute_sql(key_query).mappings().all()):
        content = _execute_sql(f"SELECT {column} FROM {table} WHERE {is_this_row}", **key).scalar_one()
        statement = f"UPDATE {table} SET {column} = :content WHERE {is_this_row}"
        _execute_sql(statement, content=compress_bytes(content), **key)


def _move_sent_texts() -> None:
    op.create_table(
        "sent_texts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=True),
        sa.Column("texts", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sent_texts_round", "sent_texts", ["game", "round"])
    op.add_column("tokens", sa.Column("text_id", sa.Integer(), nullable=True))
    op.add_column("tokens", sa.Column("text_index", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("tokens", sa.Column("context_id", sa.Integer(), nullable=True))
    op.create_index("ix_tokens_round", "tokens", ["game", "round"])
    current_rounds = {
        tag: json.loads(document)["round"]["number"]
        for tag, document in _execute_sql("SELECT tag, game FROM games")
    }
    round_keys = _execute_sql("SELECT DISTINCT game, round FROM tokens").all()
    for tag, round_number in track_progress("compressing sent mail", round_keys):
        is_expired = current_rounds.get(tag, 0) - round_number >= _TOKEN_LIFETIME_ROUNDS
        _move_round_texts(tag, round_number, is_expired)
    op.drop_index("ix_tokens_round", "tokens")
    report_progress("dropping the uncompressed texts")
    with op.batch_alter_table("tokens") as batch_op:
        batch_op.drop_column("sent_text")
        batch_op.alter_column("text_index", server_default=None)
        batch_op.alter_column("context", nullable=True)


def _move_round_texts(tag: str, round_number: int, is_expired: bool) -> None:
    query = "SELECT token, seat, context, sent_text FROM tokens WHERE game = :tag AND round = :number"
    permanent_rows = []
    expiring_rows = []
    for row in _execute_sql(query, tag=tag, number=round_number):
        if row.seat is None or json.loads(row.context).get("kind") in _KINDS_WITH_PERMANENT_TEXT:
            permanent_rows.append(row)
        elif not is_expired:
            expiring_rows.append(row)
    _insert_sent_texts(tag, None, permanent_rows)
    _insert_sent_texts(tag, round_number, expiring_rows)


def _insert_sent_texts(tag: str, round_number: int | None, token_rows: Sequence[Any]) -> None:
    texts = [row.sent_text for row in token_rows]
    for batch in split_batches(texts):
        statement = "INSERT INTO sent_texts (game, round, texts) VALUES (:tag, :number, :texts)"
        _execute_sql(statement, tag=tag, number=round_number, texts=compress_texts(texts[batch]))
        text_id = _execute_sql("SELECT max(id) FROM sent_texts").scalar_one()
        op.get_bind().execute(
            sa.text("UPDATE tokens SET text_id = :text_id, text_index = :text_index WHERE token = :token"),
            [
                {"text_id": text_id, "text_index": text_index, "token": row.token}
                for text_index, row in enumerate(token_rows[batch])
            ],
        )


def _share_contexts() -> None:
    op.create_table(
        "shared_contexts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    report_progress("sharing the contexts of reply tokens")
    _execute_sql(
        "INSERT INTO shared_contexts (game, context) SELECT game, context FROM tokens "
        "WHERE context NOT LIKE :held_pattern GROUP BY game, context HAVING count(*) > 1",
        held_pattern='%"held":{%',
    )
    op.create_index("ix_shared_contexts", "shared_contexts", ["game", "context"])
    id_query = "SELECT id FROM shared_contexts WHERE game = tokens.game AND context = tokens.context"
    _execute_sql(f"UPDATE tokens SET context = NULL, context_id = ({id_query}) WHERE EXISTS ({id_query})")
    op.drop_index("ix_shared_contexts", "shared_contexts")
