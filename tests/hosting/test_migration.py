"""A database of format 0001 is compressed without loss, on SQLite and on PostgreSQL."""

import json
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import MetaData, insert, select, text, update

from pbem.mail.parsing.parser import parse_mail
from pbem.mail.reply_extraction.extractor import extract_reply_text
from pbem.mail.tokens import find_reply_tokens
from pbem.store import compression, migrations, schema
from pbem.store.database import create_database_engine, get_sqlite_path, open_database
from pbem.store.repositories import tokens
from tests.hosting.host import on_both_databases
from tests.store.test_released_formats import read_fixture


def create_old_database(url, extra_round_count=0):
    """Fill `url` with a saved game, whose round number is then increased. Return its rows by table name."""
    rows_by_table = {}
    database = create_database_engine(url)
    with closing(sqlite3.connect(":memory:")) as source, database.begin() as connection:
        source.executescript(read_fixture("0001", "freeform.sql"))
        source.row_factory = sqlite3.Row
        command.upgrade(migrations.create_alembic_config(connection), "0001")
        old_metadata = MetaData()
        old_metadata.reflect(connection, only=lambda name, _: name in schema.metadata.tables)
        for name, table in old_metadata.tables.items():
            rows_by_table[name] = [dict(row) for row in source.execute(f"SELECT * FROM {name}")]
            if rows_by_table[name]:
                connection.execute(insert(table), rows_by_table[name])
        game_document = json.loads(rows_by_table["games"][0]["game"])
        game_document["round"]["number"] += extra_round_count
        connection.execute(update(schema.games).values(game=json.dumps(game_document)))
    database.dispose()
    return rows_by_table


def measure_size(url):
    if sqlite_path := get_sqlite_path(url):
        return sum(path.stat().st_size for path in sqlite_path.parent.glob(f"{sqlite_path.name}*"))
    with create_database_engine(url).begin() as connection:
        query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        return connection.scalar(text(f"{query} WHERE pg_relation_size(relid) > 0"))  # omits empty tables


@on_both_databases
def test_the_migration_keeps_every_text_shows_progress_and_releases_space(host, capsys):
    old_rows = create_old_database(host.config.database)
    old_size = measure_size(host.config.database)
    database = open_database(host.config.database)
    with database.begin() as connection:
        for table in (schema.posts, schema.rounds):
            query = select(table).order_by(*table.primary_key)
            assert [dict(row) for row in connection.execute(query).mappings()] == old_rows[table.name] != []
        sent_texts = {row["token"]: row["sent_text"] for row in old_rows["tokens"]}
        for token, sent_text in sent_texts.items():
            assert tokens.get_sent_text(connection, tokens.get_token(connection, token)) == sent_text
        contexts = {record.token: record.context for record in tokens.list_tokens(connection, "freeform")}
        assert contexts.items() >= {
            (row["token"], row["context"]) for row in old_rows["tokens"] if row["game"] == "freeform"
        }
        shared_contexts = connection.scalars(select(schema.shared_contexts.c.context)).all()
        assert {json.loads(context)["held"] for context in shared_contexts} == {None}
        for row in old_rows["inbox"]:
            raw = connection.scalar(select(schema.inbox.c.raw).filter_by(id=row["id"]))
            old_mail = parse_mail(row["raw"])
            sent_text = next(filter(None, map(sent_texts.get, find_reply_tokens(old_mail))), "")
            assert extract_reply_text(old_mail, sent_text) in parse_mail(raw).body.replace("\r", "")
            assert row["state"] == "done" or raw == row["raw"]
    database.dispose()
    assert measure_size(host.config.database) < old_size - 50_000
    progress_lines = capsys.readouterr().err.splitlines()
    assert "Upgrading the database: compressing received mail, 0%" in progress_lines
    assert progress_lines[-1] == "Upgrading the database: done."


@on_both_databases
def test_the_migration_drops_only_the_texts_of_expired_tokens(host):
    old_rows = create_old_database(host.config.database, extra_round_count=tokens.TOKEN_LIFETIME_ROUNDS - 1)
    saved_round_number = json.loads(old_rows["games"][0]["game"])["round"]["number"]
    with open_database(host.config.database).begin() as connection:
        records = tokens.list_tokens(connection, "freeform")
    expiring_records = [
        record
        for record in records
        if record.seat is not None and record.parse_context().kind not in ("welcome", "invitation")
    ]
    assert {
        (record.round >= saved_round_number, record.text_id is not None) for record in expiring_records
    } == {
        (True, True),
        (False, False),
    }
    assert all(record.text_id for record in records if record not in expiring_records)


@on_both_databases
def test_an_interrupted_migration_changes_nothing(host, monkeypatch):
    old_rows = create_old_database(host.config.database)

    def raise_interrupt(_texts):
        raise KeyboardInterrupt

    with monkeypatch.context() as patcher, pytest.raises(KeyboardInterrupt):
        patcher.setattr(compression, "compress_texts", raise_interrupt)
        open_database(host.config.database)
    with open_database(host.config.database).begin() as connection:
        documents = connection.scalars(select(schema.posts.c.post).order_by(schema.posts.c.id)).all()
    assert documents == [row["post"] for row in old_rows["posts"]]
