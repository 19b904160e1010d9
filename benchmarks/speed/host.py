"""A `pbem run` process with default settings, whose database is filled with copies of a prototype game."""

import re
from base64 import b32encode

from sqlalchemy import func, insert, select

from benchmarks.speed.delivery import deliver_by_lmtp
from benchmarks.speed.game import PROTOTYPE_TAG
from benchmarks.speed.player_mail import GAME_ADDRESS, IncomingMail
from benchmarks.speed.process import PBEM_COMMAND
from pbem.store import schema
from pbem.store.backup import advance_sequences
from pbem.store.database import open_database
from tests.hosting.servers import LOOPBACK, PASSWORD, find_free_port

_MAIL_TABLES = [schema.inbox, schema.outbox, schema.sent_texts, schema.shared_contexts, schema.tokens]
_REFERENCED_TABLES = [schema.sent_texts, schema.shared_contexts]  # `tokens` has their ids
_GAME_TABLES = [schema.games, schema.seats, schema.addresses, schema.posts, schema.rounds, schema.timers]
_COPIES_PER_INSERT = 100
# A copy's token is the prototype's, with its last eight characters replaced.
_TOKEN_PATTERN = re.compile(rb"(pbem-[a-z2-7]{8})[a-z2-7]{8}")


def format_tag(copy_index):
    return f"g{copy_index:05}"


def _encode_token_suffix(copy_index):
    return b32encode(copy_index.to_bytes(5)).lower()


def retarget_mail(mail, copy_index):
    """Return `mail`, which was written to the prototype game, with the tag and tokens of a copy."""
    tag = format_tag(copy_index)
    raw = _retarget_bytes(mail.raw, copy_index)
    return IncomingMail(mail.sender.replace(PROTOTYPE_TAG, tag), mail.recipient, raw)


def _retarget_bytes(content, copy_index):
    content = content.replace(PROTOTYPE_TAG.encode(), format_tag(copy_index).encode())
    return _TOKEN_PATTERN.sub(rb"\g<1>" + _encode_token_suffix(copy_index), content)


def _copy_row(table, source_row, copy_index, id_offset):
    """Return `source_row` with the tag, token and fingerprint of a copy, and with a new id or none."""
    tag = format_tag(copy_index)
    suffix = _encode_token_suffix(copy_index).decode()
    row = {
        column_name: value.replace(PROTOTYPE_TAG, tag) if isinstance(value, str) else value
        for column_name, value in source_row.items()
    }
    if source_token := row.get("token"):
        row["token"] = source_token[: -len(suffix)] + suffix
        row["text_id"] += id_offset
        row["context_id"] = row["context_id"] and row["context_id"] + id_offset
    if row.get("fingerprint"):
        row["fingerprint"] += suffix
    if table is schema.sent_texts:
        row["texts"] = [_retarget_bytes(text.encode(), copy_index).decode() for text in row["texts"]]
    if table in _REFERENCED_TABLES:
        row["id"] += id_offset
    elif table.autoincrement_column is not None:
        del row["id"]
    return row


class BenchmarkHost:
    """Receives mail through `dovecot` if it is given, and otherwise through its own LMTP listener."""

    def __init__(self, harness, dovecot=None, database_url=None):
        self._harness = harness
        self._lmtp_port = dovecot.lmtp_port if dovecot else find_free_port()
        self.directory = harness.create_directory()
        database_url = database_url or f"sqlite:///{self.directory}/pbem.db"
        self.database = open_database(database_url.replace("postgresql:", "postgresql+psycopg:"))
        self._write_config(database_url, dovecot)

    def add_game(self, game, copy_count=1):
        self._insert_copies(game, [*_GAME_TABLES, *_MAIL_TABLES], range(copy_count))
        return self

    def add_mail_history(self, game, copy_count):
        """Insert `copy_count` more copies of the mail and tokens of `game`, as those of earlier rounds."""
        self._insert_copies(game, _MAIL_TABLES, range(1, copy_count + 1), is_history=True)
        return self

    def start_daemon(self):
        """Start `pbem run`, and return its start-up time in seconds."""
        self.database.dispose()
        self.process = self._harness.start_process([*PBEM_COMMAND, "run"], self.directory)
        return self.process.wait_until(lambda: "Running as" in self.process.read_log())

    def deliver_mails(self, mails):
        deliver_by_lmtp(self._lmtp_port, mails)

    def _write_config(self, database_url, dovecot):
        if dovecot:
            inbound_section = (
                f'[imap]\nhost = "{LOOPBACK}"\nport = {dovecot.imaps_port}\nsecurity = "tls"\n'
                f'username = "game"\npassword = "{PASSWORD}"\n'
                f'ca_file = "{self._harness.certificate_authority.certificate_path}"'
            )
        else:
            inbound_section = f'[listen]\nhost = "{LOOPBACK}"\nport = {self._lmtp_port}\nprotocol = "lmtp"'
        config_path = self.directory / "pbem.toml"
        config_path.touch(0o600)
        config_path.write_text(
            f'address = "{GAME_ADDRESS}"\ndatabase = "{database_url}"\ngms = ["gm@example.org"]\n'
            f"{inbound_section}\n"
            f'[smtp]\nhost = "{LOOPBACK}"\nport = {self._harness.sink.port}\nsecurity = "none"\n'
        )

    def _insert_copies(self, game, tables, copy_indexes, is_history=False):
        id_count = max(row["id"] for table in _REFERENCED_TABLES for row in game.read_rows(table))
        with self.database.begin() as connection:
            last_id = max(
                connection.scalar(select(func.max(table.c.id))) or 0 for table in _REFERENCED_TABLES
            )
            for table in tables:
                source_rows = game.read_rows(table)
                if not source_rows:
                    continue
                for offset in range(0, len(copy_indexes), _COPIES_PER_INSERT):
                    rows = [
                        _copy_row(table, source_row, copy_index, last_id + copy_index * id_count)
                        for copy_index in copy_indexes[offset : offset + _COPIES_PER_INSERT]
                        for source_row in source_rows
                    ]
                    if is_history and "game" in table.c:
                        rows = [row | {"game": game.tag, "round": 1 + offset} for row in rows]
                    connection.execute(insert(table), rows)
            advance_sequences(connection)
