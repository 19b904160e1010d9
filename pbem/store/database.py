"""Database engines for SQLite and PostgreSQL.

On both, transactions are serialized across all threads and processes, so callers need no locking of their
own. The exception is `open_read_transaction`, which reads one snapshot and blocks no other transaction.
"""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, make_url

from pbem.clock import SYSTEM_CLOCK, Clock
from pbem.errors import OperatorError
from pbem.store import migrations
from pbem.store.compaction import compact_database
from pbem.store.migrations.progress import report_progress
from pbem.store.repositories import timestamps
from pbem.store.schema import metadata

_LOCK_TIMEOUT_SECONDS = 30  # the maximum time that a transaction waits for the write lock
_WRITER_LOCK_KEY = 0x7062656D01  # a PostgreSQL advisory lock: "pbem", 1

_SQLITE_PRAGMAS = """
    PRAGMA journal_mode=WAL;
    PRAGMA synchronous=FULL;
    PRAGMA cache_size=-512;  -- any write by another connection invalidates the cache, so a small one suffices
    PRAGMA secure_delete=FAST;  -- Debian's default writes every sent message a second time, as zeros
    PRAGMA wal_autocheckpoint=4000;  -- by this page count, most messages in the WAL are sent and cleared
"""

# Client and server each drop an unresponsive peer within 30 seconds, which releases its locks to the standby.
_KEEPALIVE_OPTIONS = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


def open_database(url: str, clock: Clock = SYSTEM_CLOCK) -> Engine:
    """Return an engine for `url`, after creating or migrating the database if necessary."""
    database = create_database_engine(url)
    initialize_database(database, clock)
    return database


def initialize_database(database: Engine, clock: Clock) -> None:
    """Create or migrate the schema, and record the creation time of a new database."""
    with _lock_initialization(get_sqlite_path(database.url)), database.begin() as connection:
        is_migrated = migrations.ensure_current_schema(connection)
        if not timestamps.get_timestamp(connection, timestamps.DATABASE_CREATED):
            timestamps.set_timestamp(connection, timestamps.DATABASE_CREATED, clock.get_time())
    if is_migrated:
        _release_unused_space(database)


def _release_unused_space(database: Engine) -> None:
    """Shrink the files of `database` after a migration. A failure leaves the database usable."""
    report_progress("releasing unused space")
    try:
        compact_database(database)
    except OperatorError as error:
        report_progress(f"done, but its files keep their size, and new data will reuse the space ({error}).")
    else:
        report_progress("done.")


def create_database_engine(url: str) -> Engine:
    """Return an engine for `url` without connecting to the database or initializing it."""
    return _create_sqlite_engine(url) if get_sqlite_path(url) else _create_postgresql_engine(url)


def create_memory_database() -> Engine:
    """Return an empty in-memory database, for a play.

    All such databases share one dialect and its compiled statements, which saves a fifth of a short play.
    """
    template, schema_script = _create_memory_template()
    connection = sqlite3.connect(":memory:")
    connection.executescript(schema_script)
    pool = StaticPool(lambda: connection)  # type: ignore[arg-type]
    return Engine(pool, template.dialect, template.url, execution_options=template.get_execution_options())


@cache
def _create_memory_template() -> tuple[Engine, str]:
    """Return an engine with a statement cache that can be shared, and the SQL that creates the schema."""
    template = create_engine("sqlite://", execution_options={"compiled_cache": {}})
    with template.begin() as connection:
        metadata.create_all(connection)
        query = "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%'"
        return template, ";".join(connection.exec_driver_sql(query).scalars())


@contextmanager
def open_read_transaction(database: Engine) -> Iterator[Connection]:
    """Yield a connection that reads one snapshot and does not acquire the write lock."""
    with database.connect() as connection:
        yield connection.execution_options(read_only=True)
        if database.dialect.name == "postgresql":
            connection.commit()  # a rollback makes psycopg discard the connection's prepared statements


def get_sqlite_path(url: str | URL) -> Path | None:
    """Return the path of the database file, or None if `url` is not a SQLite URL."""
    parsed_url = make_url(url)
    return Path(parsed_url.database or "") if parsed_url.get_backend_name() == "sqlite" else None


def _is_read_only(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("read_only"))


def _create_sqlite_engine(url: str) -> Engine:
    database = create_engine(
        url, hide_parameters=True, pool_use_lifo=True, connect_args={"timeout": _LOCK_TIMEOUT_SECONDS}
    )
    # SQLite's busy handler sleeps for up to 100 ms at a time, so this process's threads queue here instead.
    write_lock = threading.Lock()

    @event.listens_for(database, "connect")
    def configure_connection(driver_connection: Any, _pool_record: Any) -> None:
        driver_connection.isolation_level = None
        driver_connection.executescript(_SQLITE_PRAGMAS)

    @event.listens_for(database, "begin")
    def begin_transaction(connection: Connection) -> None:
        if _is_read_only(connection):
            connection.exec_driver_sql("BEGIN")
            return
        record_info = connection.connection.record_info
        if record_info is not None and not record_info.get("holds_write_lock"):
            record_info["holds_write_lock"] = write_lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS)
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @event.listens_for(database, "checkin")
    def release_write_lock(_driver_connection: Any, pool_record: Any) -> None:
        if pool_record.record_info.pop("holds_write_lock", False):
            write_lock.release()

    return database


def _create_postgresql_engine(url: str) -> Engine:
    timeout_options = {"connect_timeout": 10, "tcp_user_timeout": 25_000, **_KEEPALIVE_OPTIONS}
    try:
        database = create_engine(url, hide_parameters=True, pool_use_lifo=True, connect_args=timeout_options)
    except ImportError:
        raise OperatorError(
            'PostgreSQL needs an extra; in the source, run pip install ".[postgresql]".'
        ) from None

    @event.listens_for(database, "connect")
    def configure_connection(driver_connection: Any, _pool_record: Any) -> None:
        statements = [f"SET tcp_{name} = {value};" for name, value in _KEEPALIVE_OPTIONS.items()]
        driver_connection.execute("".join(statements))
        driver_connection.execute(f"SET lock_timeout = '{_LOCK_TIMEOUT_SECONDS}s'")
        driver_connection.commit()

    @event.listens_for(database, "begin")
    def begin_transaction(connection: Connection) -> None:
        if _is_read_only(connection):
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK_KEY})")

    return database


@contextmanager
def _lock_initialization(sqlite_path: Path | None) -> Iterator[None]:
    """Lock the directory of `sqlite_path`, and create the file with mode 0600 if it is missing.

    Without the lock, one of two processes that initialize the same file concurrently fails.
    """
    if not sqlite_path:
        yield
        return
    directory_descriptor = os.open(sqlite_path.parent, os.O_RDONLY)
    try:
        fcntl.flock(directory_descriptor, fcntl.LOCK_EX)
        if not sqlite_path.exists():
            sqlite_path.touch(0o600)
        yield
    finally:
        os.close(directory_descriptor)
