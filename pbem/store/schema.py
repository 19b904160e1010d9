"""The table definitions. Timestamps are UTC. Documents are JSON text, serialized by pydantic models.

Table and column names are part of the stored format: renaming one needs a migration.
"""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from pbem.store.compression import CompressedBytes, CompressedText, CompressedTextList


class UtcTimestamp(TypeDecorator[datetime]):
    """A `datetime` stored as microseconds since the Unix epoch, which every backend orders identically."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else round(value.timestamp() * 1e6)

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value / 1e6, UTC)


metadata = MetaData()

inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("arrived", UtcTimestamp, nullable=False),
    Column("raw", CompressedBytes, nullable=False),  # once processed, without its files and its quote
    Column("game_only", Boolean, nullable=False),  # the receiving address is used only for games
    Column("state", Text, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("fingerprint", Text, index=True),
    Column("note", Text, nullable=False, default=""),  # the reason for `state`
    Index("ix_inbox_queue", "state", "arrived", "id"),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("recipient", Text, nullable=False),
    Column("raw", CompressedBytes, nullable=False),
    Column("priority", Integer, nullable=False),  # a lower value is sent first
    Column("state", Text, nullable=False),
    Column("queued", UtcTimestamp, nullable=False),
    Column("expires", UtcTimestamp),  # a reminder that is still unsent at this time is dropped
    Column("next_try", UtcTimestamp, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("sent", UtcTimestamp),
    Column("note", Text, nullable=False, default=""),
    Index("ix_outbox_queue", "state", "priority", "id"),
    Index("ix_outbox_round", "game", "round", "kind"),
    sqlite_autoincrement=True,
)

# The number of mails that a game sent in one second, once their rows are deleted from `outbox`.
send_counts = Table(
    "send_counts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("sent", UtcTimestamp, nullable=False, index=True),  # the time of the last of these mails
    Column("mail_count", Integer, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("token", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("seat", Integer),  # NULL if the recipient has no seat
    Column("address", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("context", Text),  # a ReplyContext document; NULL if it is in `shared_contexts`
    Column("retired", Boolean, nullable=False, default=False),
    Column("text_id", Integer),  # a row of `sent_texts`, which may have been deleted
    Column("text_index", Integer, nullable=False),
    Column("context_id", Integer),  # a row of `shared_contexts`
)

# The ReplyContext documents that several tokens have. None has a held message, so none ever changes.
shared_contexts = Table(
    "shared_contexts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("context", Text, nullable=False),
)

# The texts of the mails that were queued together, which are used to detect quoted text in a reply.
sent_texts = Table(
    "sent_texts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("round", Integer),  # the row is deleted when this round's tokens expire; NULL keeps it
    Column("texts", CompressedTextList, nullable=False),
    Index("ix_sent_texts_round", "game", "round"),
    sqlite_autoincrement=True,
)

games = Table(
    "games",
    metadata,
    Column("tag", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("world", Text, nullable=False),
)

seats = Table(
    "seats",
    metadata,
    Column("game", Text, primary_key=True),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("seat", Text, nullable=False),
)

addresses = Table(
    "addresses",
    metadata,
    Column("address", Text, primary_key=True),
    Column("game", Text, primary_key=True),
)

# Every version of every post, whisper and note. The current round's posts are also in `games.game`.
posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("post", CompressedText, nullable=False),
    Index("ix_posts_game", "game", "id"),
    sqlite_autoincrement=True,
)

# Published rounds, each with the world that it was resolved from.
rounds = Table(
    "rounds",
    metadata,
    Column("game", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("seeds", Text, nullable=False),  # duplicated from `round`, so the finale need not load each round
    Column("round", CompressedText, nullable=False),
    Column("world", CompressedText, nullable=False),
)

# Pictures and PDFs, as they are sent out. Documents and outbox rows hold only the hash.
files = Table(
    "files",
    metadata,
    Column("hash", Text, primary_key=True),  # the SHA-256 of `content`, in hexadecimal
    Column("size", Integer, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# The seats that have sent each file. A file that has no row here is unused.
file_uploads = Table(
    "file_uploads",
    metadata,
    Column("game", Text, primary_key=True),
    Column("hash", Text, primary_key=True),
    Column("seat", Integer, primary_key=True, autoincrement=False),
)

# The time of each game's next scheduled action.
timers = Table(
    "timers",
    metadata,
    Column("game", Text, primary_key=True),
    Column("due", UtcTimestamp, index=True),  # NULL while quarantined
    Column("attempts", Integer, nullable=False, default=0),
    Column("note", Text, nullable=False, default=""),
)

# Long-running jobs, which are executed outside any transaction: the simulations behind `/odds`.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game", Text, nullable=False),
    Column("job", Text, nullable=False),
    sqlite_autoincrement=True,
)

# Intervals in which the daemon could not receive mail. The deadlines of open rounds are extended by them.
outages = Table(
    "outages",
    metadata,
    Column("began", UtcTimestamp, primary_key=True, autoincrement=False),
    Column("ended", UtcTimestamp, nullable=False, index=True),
)

# Fixed-window event counts, for rate limits.
counters = Table(
    "counters",
    metadata,
    Column("key", Text, primary_key=True),
    Column("until", UtcTimestamp, nullable=False, index=True),
    Column("count", Integer, nullable=False),
)

# The synchronization position in each IMAP folder.
cursors = Table(
    "cursors",
    metadata,
    Column("folder", Text, primary_key=True),  # includes the user name and the host
    Column("validity", BigInteger, nullable=False),
    Column("uid", BigInteger, nullable=False),
    Column("polled", UtcTimestamp, nullable=False),
    Column("ahead", Float, nullable=False),  # the server's clock minus the local clock, in seconds
)

# Named timestamps, such as the creation of the database, the last listener heartbeat, and operator alerts.
moments = Table(
    "moments",
    metadata,
    Column("name", Text, primary_key=True),
    Column("at", UtcTimestamp, nullable=False),
)
