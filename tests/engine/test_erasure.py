"""The coverage of `pbem delete` and `pbem forget`: every table, and every field that stores an address."""

import pytest
from sqlalchemy import LargeBinary, func, select

from pbem.engine.erasure.game_deletion import delete_game
from pbem.engine.erasure.person_removal import remove_person
from pbem.engine.erasure.redaction import ADDRESS_PLACEHOLDER, Redactor
from pbem.errors import OperatorError
from pbem.mail.compose import has_stored_files
from pbem.mail.parsing.parser import parse_mail
from pbem.play.schema import read_play
from pbem.store.compression import CompressedBytes, CompressedTextList
from pbem.store.repositories import erasure, games, inbox
from pbem.store.repositories.erasure import RowOwner
from pbem.store.schema import metadata
from tests.store.save_fixtures import SCRIPTS_DIRECTORY
from tests.support import ANN, GM, RAJ, SUE, create_seated_game, create_strict_runner

SECRET = "The zebrakey is under the fountain & the <moss>."


def dump_values(runner):
    """Return every stored value as one lower-case text. Raw mail is included both encoded and decoded."""
    with runner.database.begin() as connection:  # the column types decompress the values
        rows = [row for table in metadata.sorted_tables for row in connection.execute(select(table))]
    values = [
        item for row in rows for value in row for item in (value if isinstance(value, list) else [value])
    ]
    mail_bodies = [parse_mail(value).body for value in values if isinstance(value, bytes)]
    return "\n".join(map(str, [*values, *mail_bodies])).lower()


def forget_address(runner, address):
    with runner.engine.begin_unit(runner.now) as unit:
        return remove_person(unit, address)


def test_every_table_and_binary_column_is_covered():
    assert erasure.ROW_OWNERS_BY_TABLE.keys() == metadata.tables.keys()
    columns = [column for table in metadata.tables.values() for column in table.columns]
    assert {
        str(column)
        for column in columns
        if isinstance(column.type, LargeBinary | CompressedBytes | CompressedTextList)
    } == erasure.HANDLED_BINARY_COLUMNS


@pytest.mark.parametrize("script_name", ["freeform", "transient_states"])
def test_nothing_of_a_person_or_a_game_remains_after_a_play_that_fills_the_stored_fields(script_name):
    play = read_play(SCRIPTS_DIRECTORY / f"{script_name}.toml")
    runner = create_strict_runner(play)
    for step in play.step:
        runner.run_step(step)
    for address in runner.mailboxes.keys() - {GM, runner.site.host_address}:
        assert address in dump_values(runner)
        forget_address(runner, address)
        assert address not in dump_values(runner)
    with runner.engine.begin_unit(runner.now) as unit:
        assert unit.load_game(runner.tag)
        delete_game(unit, runner.tag)
        for name, owner in erasure.ROW_OWNERS_BY_TABLE.items():
            if owner is RowOwner.GAME and name not in ("outbox", "send_counts"):
                assert unit.connection.scalar(select(func.count()).select_from(metadata.tables[name])) == 0, (
                    name
                )
    assert f"[{runner.tag}]" not in dump_values(runner)


@pytest.mark.parametrize(
    "text",
    [
        f"/whisper Raj {SECRET}",
        f"/whisper GM {SECRET} [[d20]]",
        f"/whisper Raj {SECRET} {'It is a long and winding tale. ' * 20}",
        f"/note\n{SECRET}",
        f"I wave. (GM: {SECRET})",
        f"/nosuchcommand\n{SECRET}",
        "/whisper Raj zebrakey",
        "/whisper GM zebrakey",
    ],
)
@pytest.mark.parametrize("stage", ["in review", "published", "player has left"])
def test_private_writing_is_removed_wherever_it_was_copied(text, stage):
    game = create_seated_game()
    game.send_mail(SUE, text, reply="round")
    if game.get_mailbox(RAJ).find_all(kind="whisper"):
        game.send_mail(RAJ, "Understood, and thank you.", reply="whisper")
    game.send_mail(ANN, "/whisper Raj Meet me at the old mill.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    if stage != "in review":
        game.send_mail(GM, "Approve", reply="draft")
    if stage == "player has left":
        game.send_mail(SUE, "/leave", reply="round")
    assert "zebrakey" in dump_values(game.runner)
    forget_address(game.runner, SUE)
    stored_text = dump_values(game.runner)
    assert "zebrakey" not in stored_text
    assert "meet me at the old mill" in stored_text


@pytest.mark.parametrize("is_in_review", [False, True])
def test_a_person_is_forgotten_in_a_game_with_groups_pins_and_a_ballot(is_in_review):
    game = create_seated_game()
    game.send_mail(
        GM, f"/pin Contact: Write to {SUE} about the map.\n/vote secret Which way: left, right", reply="round"
    )
    game.send_mail(SUE, "/vote left", reply="round")
    game.send_mail(GM, "/split cellar: Sue", reply="round")
    assert game.state["groups"]["cellar"] == ["Sue"]
    game.send_mail(SUE, f"I light the lamp. My address is {SUE}.", reply="round")
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "Approve", reply="draft")
    game.send_mail(SUE, f"/whisper GM {SECRET}", reply="round")
    if is_in_review:
        game.send_mail(GM, "/close", reply="round")
    forget_address(game.runner, SUE)
    stored_text = dump_values(game.runner)
    assert SUE not in stored_text
    assert "zebrakey" not in stored_text
    assert "i light the lamp" in stored_text

    if not is_in_review:
        game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "/status", reply="round")
    game.send_mail(GM, "Approve", reply="draft")
    assert game.state["round"] == 3
    with game.runner.engine.begin_unit(game.runner.now) as unit:
        delete_game(unit, "test")
    assert "which way" not in dump_values(game.runner)


def test_only_the_forgotten_gms_notes_are_removed():
    game = create_seated_game()
    game.send_mail(GM, "/cogm kim@example.org", reply="round")
    game.send_mail(GM, "Yes", reply="confirm")
    game.send_mail("kim@example.org", f"/note {SECRET}", reply="welcome")
    game.send_mail(GM, "/note The butler did it.", reply="round")
    forget_address(game.runner, "kim@example.org")
    assert "zebrakey" not in dump_values(game.runner)
    with game.runner.database.connect() as connection:
        assert [record.text for _, record in games.iterate_text_records(connection, "test")] == [
            "The butler did it."
        ]


def test_the_only_gm_can_be_forgotten_only_once_the_game_is_finished():
    game = create_seated_game()
    game.send_mail(GM, "/finish", reply="round")
    with pytest.raises(OperatorError, match="only GM"):
        forget_address(game.runner, GM)
    game.send_mail(GM, "Yes", reply="confirm")
    forget_address(game.runner, GM)
    assert GM not in dump_values(game.runner)
    assert game.send_mail(SUE, "/status", reply="round").find_one(SUE, "status")


def test_an_unprocessed_mail_of_someone_else_is_redacted_and_still_applied():
    game = create_seated_game()
    message_id = game.get_mailbox(RAJ).find_one(kind="round").message["Message-ID"]
    raw_mail = f"From: {RAJ}\nSubject: Re: [test]\nIn-Reply-To: {message_id}\n\nI write to {SUE} at dawn."
    with game.runner.database.begin() as connection:
        inbox.add_entry(connection, raw_mail.encode(), game.runner.now, False)
    forget_address(game.runner, SUE)
    game.runner.engine.process_next_batch(game.runner.now)
    game.send_mail(ANN, "/status", reply="round")
    assert game.get_mailbox(RAJ).find_one(RAJ, "receipt").has_text(f"{ADDRESS_PLACEHOLDER} at dawn")


def test_redacting_a_mail_keeps_its_stored_files_and_tolerates_an_undecodable_part():
    parts = [
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\nAsk sue@exam=\r\nple.org.",
        b"Content-Type: text/plain; charset=unknown\r\nContent-Disposition: attachment\r\n\r\n\xff",
        b"Content-Type: image/png\r\nContent-Transfer-Encoding: base64\r\n\r\n=_file:" + b"0" * 64 + b"\r\n",
    ]
    sections = b"".join(b"\r\n--b\r\n" + part for part in parts)
    raw_mail = b"Content-Type: multipart/mixed; boundary=b\r\n" + sections + b"\r\n--b--\r\n"
    redacted_mail = Redactor([SUE]).redact_mail(parse_mail(raw_mail))
    assert parse_mail(redacted_mail).body == f"Ask {ADDRESS_PLACEHOLDER}."
    assert has_stored_files(redacted_mail)


@pytest.mark.parametrize(
    ("text", "is_match"),
    [
        ("Write to <Sue@Example.org>.", True),
        ('{"text": "a\\nsue@example.org"}', True),
        ("mailto:?body=/kick%20sue%40example.org", True),
        ("mary-sue@example.org", False),
        ("mary.sue@example.org", False),
        ("sue@example.org.uk", False),
    ],
)
def test_only_the_whole_address_is_redacted(text, is_match):
    assert (Redactor([SUE]).redact_addresses(text) != text) == is_match
