"""Databases that earlier releases wrote load without loss, and their games can be resumed.

save_fixtures.py writes the fixtures. Never regenerate them to make a test pass: keep the stored key with an
alias, or convert the old document when it is loaded.
"""

import json
import lzma
import re
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from pydantic import ValidationError

from pbem.config import SiteConfig
from pbem.engine.engine import Engine
from pbem.game.json_export import export_game_state
from pbem.play.mailbox import DeliveredMail, compose_step_mail
from pbem.play.schema import Step
from pbem.render.archive import ArchiveWriter
from pbem.store import migrations
from pbem.store.database import open_database
from pbem.store.repositories import games, inbox, outbox
from tests.sample_files import attach_files, create_picture, extract_files
from tests.store.documents import (
    DOCUMENT_TYPES,
    FORMATS_DIRECTORY,
    RULESET_NAMES,
    Document,
    decode_value,
    get_model_class,
    load_document,
    read_documents,
)
from tests.support import ANN, GM, RAJ, SUE, MailList

GAME_ADDRESS = "game@example.org"
UNKNOWN_KEY = "unknown_key"
CHANGELOG_PATH = Path(__file__).parents[2] / "CHANGELOG.md"
REVISIONS_BY_RELEASE = {"0.1.0": "0001"}
REVISIONS = sorted(directory.name for directory in FORMATS_DIRECTORY.iterdir() if directory.is_dir())

parametrize_revision = pytest.mark.parametrize("revision", REVISIONS)
parametrize_ruleset = pytest.mark.parametrize("ruleset_name", RULESET_NAMES)
parametrize_document_type = pytest.mark.parametrize("document_type", DOCUMENT_TYPES)


# Fixture files


@cache
def read_fixture(revision: str, file_name: str) -> str:
    return lzma.decompress((FORMATS_DIRECTORY / revision / f"{file_name}.xz").read_bytes()).decode()


def write_database(revision: str, ruleset_name: str, database_path: Path) -> None:
    with closing(sqlite3.connect(database_path)) as connection:
        connection.executescript(read_fixture(revision, f"{ruleset_name}.sql"))


@cache
def list_all_documents(revision: str) -> list[Document]:
    extras = json.loads(read_fixture(revision, "extra_documents.json"))
    documents = [Document(extra["document_type"], extra["json_text"]) for extra in extras]
    for ruleset_name in RULESET_NAMES:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.executescript(read_fixture(revision, f"{ruleset_name}.sql"))
            documents += read_documents(connection, ruleset_name)
    return list(dict.fromkeys(documents))


def list_documents(revision: str, document_type: str) -> list[Document]:
    documents = [
        document for document in list_all_documents(revision) if document.document_type == document_type
    ]
    assert documents, f"format {revision} has no document of type {document_type}"
    return documents


# Traversal of a document by its model's JSON Schema, whose property names are the stored keys


class Node(NamedTuple):
    path: tuple[str | int, ...]
    key_path: str  # `path` with * for each list index and mapping key, as in $.round.entries.*.text
    schema: dict[str, Any]
    value: Any


@cache
def get_schema(document_type: str) -> dict[str, Any]:
    return get_model_class(document_type).model_json_schema(by_alias=True)


def iterate_nodes(document_type: str, document_value: Any) -> Iterator[Node]:
    """Yield each object and array in `document_value` that the schema describes, parents first."""
    definitions = get_schema(document_type).get("$defs", {})

    def visit_node(path: tuple[str | int, ...], key_path: str, schema: Any, value: Any) -> Iterator[Node]:
        if not isinstance(schema, dict) or not isinstance(value, dict | list):
            return
        if "$ref" in schema:
            yield from visit_node(path, key_path, definitions[schema["$ref"].rpartition("/")[2]], value)
        elif alternatives := schema.get("anyOf") or schema.get("allOf"):
            for alternative in alternatives:
                yield from visit_node(path, key_path, alternative, value)
        elif schema.get("type") == ("object" if isinstance(value, dict) else "array"):
            yield Node(path, key_path, schema, value)
            for key, child in list(value.items() if isinstance(value, dict) else enumerate(value)):
                if "properties" in schema:
                    yield from visit_node(
                        (*path, key), f"{key_path}.{key}", schema["properties"].get(key), child
                    )
                else:
                    item_schema = schema.get("items") or schema.get("additionalProperties")
                    yield from visit_node((*path, key), f"{key_path}.*", item_schema, child)

    return visit_node((), "$", get_schema(document_type), document_value)


def list_model_nodes(document_type: str, document_value: Any) -> list[Node]:
    """Return the objects that are models or dataclasses, as opposed to mappings with arbitrary keys."""
    return [node for node in iterate_nodes(document_type, document_value) if "properties" in node.schema]


def parse_normalized(document_type: str, json_text: str) -> Any:
    """Parse `json_text` and sort each array that represents a set."""
    document_value = json.loads(json_text)
    for node in iterate_nodes(document_type, document_value):
        if node.schema.get("uniqueItems"):
            node.value.sort(key=json.dumps)
    return document_value


def remove_added_keys(document_type: str, dumped: Any, stored: Any) -> None:
    """Remove from `dumped` the model fields that `stored` lacks, which a later release has added."""
    stored_objects = {node.path: node.value for node in list_model_nodes(document_type, stored)}
    for node in list_model_nodes(document_type, dumped):
        for key in node.value.keys() - stored_objects.get(node.path, node.value).keys():
            del node.value[key]


# Documents


def test_every_released_format_has_fixtures():
    """Fixtures are immutable, so only the version in development, the changelog's first, may lack them."""
    versions = re.findall(r"^## \D*(\d+\.\d+\.\d+)", CHANGELOG_PATH.read_text("utf-8"), re.MULTILINE)
    assert versions
    assert set(versions[1:]) <= REVISIONS_BY_RELEASE.keys(), "add each release with its format"
    assert sorted(set(REVISIONS_BY_RELEASE.values())) == REVISIONS, "run python -m tests.store.save_fixtures"
    assert int(migrations.HEAD) - int(REVISIONS[-1]) in (0, 1), "extend the unreleased migration instead"


@parametrize_revision
@parametrize_document_type
def test_a_stored_document_loads_and_dumps_to_equal_json(revision, document_type):
    for document in list_documents(revision, document_type):
        dumped_text = load_document(document).model_dump_json()
        assert load_document(Document(document_type, dumped_text)) == load_document(document)
        stored = parse_normalized(document_type, document.json_text)
        dumped = parse_normalized(document_type, dumped_text)
        remove_added_keys(document_type, dumped, stored)
        assert dumped == stored


@parametrize_revision
@parametrize_document_type
def test_every_stored_key_is_a_field(revision, document_type):
    unknown_key_paths = {
        f"{node.key_path}.{key}"
        for document in list_documents(revision, document_type)
        for node in list_model_nodes(document_type, json.loads(document.json_text))
        for key in node.value.keys() - node.schema["properties"].keys()
    }
    assert not unknown_key_paths


def test_fields_without_a_fixture_are_reported():
    """A field that is newer than the latest fixtures is legal, so it causes a warning and not a failure."""
    uncovered = set()
    for document_types in (set(DOCUMENT_TYPES) - set(RULESET_NAMES), *({name} for name in RULESET_NAMES)):
        # Sets of (model title, stored key). A title is unique within one group of document types.
        declared = set()
        stored = set()
        for document_type in document_types:
            schema = get_schema(document_type)
            for definition in (schema, *schema.get("$defs", {}).values()):
                declared.update((definition["title"], key) for key in definition.get("properties", ()))
            for document in list_documents(REVISIONS[-1], document_type):
                for node in list_model_nodes(document_type, json.loads(document.json_text)):
                    stored.update((node.schema["title"], key) for key in node.value)
        assert declared & stored
        uncovered.update(f"{title}.{key}" for title, key in declared - stored)
    if uncovered:
        warnings.warn(f"No fixture holds these stored fields: {', '.join(sorted(uncovered))}", stacklevel=1)


@parametrize_revision
@parametrize_document_type
def test_an_unknown_key_is_rejected_at_any_depth(revision, document_type):
    is_rejected: dict[str, bool] = {}  # by key path
    for document in list_documents(revision, document_type):
        document_value = json.loads(document.json_text)
        for node in list_model_nodes(document_type, document_value):
            if node.key_path in is_rejected:
                continue
            node.value[UNKNOWN_KEY] = 1
            try:
                load_document(Document(document_type, json.dumps(document_value, separators=(",", ":"))))
                is_rejected[node.key_path] = False
            except ValidationError as error:
                is_rejected[node.key_path] = any(UNKNOWN_KEY in details["loc"] for details in error.errors())
            del node.value[UNKNOWN_KEY]
    assert "$" in is_rejected
    assert [key_path for key_path, rejected in is_rejected.items() if not rejected] == []


# Resuming a saved game


class SavedGame:
    """A fixture database under the current engine, on a simulated clock that starts when it was saved."""

    def __init__(self, revision: str, ruleset_name: str, database_path: Path) -> None:
        manifest = json.loads(read_fixture(revision, f"{ruleset_name}.json"))
        self.tag = ruleset_name
        self.now = datetime.fromisoformat(manifest["saved_at"])
        self.saved_state = manifest["state"]
        self.saved_mails = MailList(
            DeliveredMail(mail["to"], mail["raw"].encode()) for mail in manifest["mails"]
        )
        write_database(revision, ruleset_name, database_path)
        self.connection = sqlite3.connect(database_path)
        self.database = open_database(f"sqlite:///{database_path}")
        self.engine = Engine(SiteConfig(address=GAME_ADDRESS, gms=[GM]), self.database, lambda _: None)

    def close(self) -> None:
        self.connection.close()
        self.database.dispose()

    def run_engine(self) -> MailList:
        """Process all mail, timers and jobs that are due. Return the outgoing mail."""
        while self.engine.process_next_batch(self.now) or self.engine.run_next_job(self.now):
            pass
        assert self.select_column("SELECT note FROM inbox WHERE state = 'quarantined'") == []
        assert self.select_column("SELECT note FROM timers WHERE due IS NULL") == []
        with self.database.begin() as connection:
            return MailList(
                DeliveredMail(to, raw) for to, raw in outbox.drain_pending_entries(connection, self.now)
            )

    def send_reply(self, original: DeliveredMail, body: str) -> MailList:
        self.now += timedelta(seconds=1)
        raw = compose_step_mail(
            Step(sender=original.to, body=body), original, GAME_ADDRESS, self.tag, self.now
        )
        with self.database.begin() as connection:
            inbox.add_entry(connection, raw, self.now, False)
        return self.run_engine()

    def export_state(self) -> dict[str, Any]:
        """Return the game as `pbem show --json` prints it."""
        with self.database.begin() as connection:
            loaded_game = games.load_game(connection, self.tag, self.now)
            assert loaded_game
            return json.loads(json.dumps(export_game_state(loaded_game.session)))

    def write_gm_archive(self, output_directory: Path) -> None:
        with self.database.begin() as connection:
            loaded_game = games.load_game(connection, self.tag, self.now)
            assert loaded_game
            records = games.iterate_text_records(connection, self.tag)
            ArchiveWriter(loaded_game.session, output_directory, None, records).write_site()

    def get_saved_mail(self, recipient: str, kind: str) -> DeliveredMail:
        """Return the newest mail of `kind` that the earlier release sent to `recipient`."""
        return self.saved_mails.find_all(to=recipient, kind=kind)[-1]

    def select_column(self, query: str) -> list[Any]:
        return [decode_value(row[0]) for row in self.connection.execute(query)]

    def read_game(self) -> dict[str, Any]:
        return json.loads(self.select_column("SELECT game FROM games")[0])

    def read_world(self) -> Any:
        return self.parse_world(self.select_column("SELECT world FROM games")[0])

    def parse_world(self, json_text: str) -> Any:
        return load_document(Document(self.tag, json_text))


@pytest.fixture
def game(revision: str, ruleset_name: str, tmp_path: Path) -> Iterator[SavedGame]:
    with closing(SavedGame(revision, ruleset_name, tmp_path / "pbem.db")) as saved_game:
        yield saved_game


@pytest.fixture
def idle_game(game: SavedGame) -> SavedGame:
    """The game without its pending job, whose simulation would take over a second in each test."""
    with game.connection:
        game.connection.execute("DELETE FROM jobs")
    game.run_engine()
    return game


@parametrize_revision
@parametrize_ruleset
def test_the_exported_state_is_unchanged(game: SavedGame):
    assert game.saved_state["phase"] == "review"
    assert game.export_state() == {"groups": {}, **game.saved_state}


@parametrize_revision
@parametrize_ruleset
def test_a_picture_can_be_sent_after_the_migration(idle_game: SavedGame):
    game = idle_game
    original = game.get_saved_mail(GM, "draft")
    raw = compose_step_mail(Step(sender=GM, body="Approve"), original, GAME_ADDRESS, game.tag, game.now)
    with game.database.begin() as connection:
        inbox.add_entry(connection, attach_files(raw, {"map.png": create_picture()}), game.now, False)
    assert "map.png" in extract_files(game.run_engine().find_one(to=SUE, kind="round").message)
    assert game.select_column("SELECT version_num FROM alembic_version") == [migrations.HEAD]


@parametrize_revision
@parametrize_ruleset
def test_the_pending_job_is_answered(game: SavedGame, ruleset_name):
    assert len(game.select_column("SELECT id FROM jobs")) == 1
    answer = game.run_engine().find_one(to=GM, kind="notice", has="The odds")
    assert answer.has_text("No fight is on" if ruleset_name == "freeform" else "%"), answer.text
    assert game.select_column("SELECT id FROM jobs") == []


@parametrize_revision
@parametrize_ruleset
def test_held_mail_acts_once_corrected_or_confirmed(idle_game: SavedGame):
    mails = idle_game.send_reply(idle_game.get_saved_mail(RAJ, "error"), "/whisper Sue")
    mails.find_one(to=SUE, kind="whisper", has="The key is under the mat.")

    mails = idle_game.send_reply(idle_game.get_saved_mail(SUE, "confirm"), "Yes")
    mails.find_one(to=ANN, kind="whisper", has="Meet me on the roof.")
    assert idle_game.select_column("SELECT id FROM inbox WHERE state = 'held'") == []


@parametrize_revision
@parametrize_ruleset
def test_the_digest_is_sent(idle_game: SavedGame):
    idle_game.now += timedelta(days=1)
    idle_game.run_engine().find_one(to=ANN, has=["The day's digest", "Raj", "I count the exits."])
    assert idle_game.read_game()["digest"] == []


@parametrize_revision
@parametrize_ruleset
def test_a_revised_draft_has_the_same_rolls_and_results(idle_game: SavedGame):
    """Resolving again replays the stored posts and rulings against the stored world and seeds."""
    before = idle_game.read_game()["round"]
    mails = idle_game.send_reply(idle_game.get_saved_mail(GM, "draft"), "Thunder follows.")
    mails.find_one(to=GM, kind="draft", has="Thunder follows.")
    after = idle_game.read_game()["round"]
    assert after["revision"] == before["revision"] + 1
    assert after["draft"]["rolls"] == before["draft"]["rolls"] != []
    assert after["draft"]["results"] == before["draft"]["results"]


@parametrize_revision
@parametrize_ruleset
def test_the_draft_is_approved_answered_and_undone(idle_game: SavedGame):
    game = idle_game
    saved_round = game.read_game()["round"]
    saved_world = game.read_world()

    mails = game.send_reply(game.get_saved_mail(GM, "draft"), "Approve")
    mails.find_one(to=SUE, kind="round", has=[f"Round {saved_round['number'] + 1}", "A siren sounds"])
    assert game.export_state()["phase"] == "collecting"
    assert game.export_state()["results"] == game.saved_state["results"]
    assert game.export_state()["posted"] == ["Raj"]  # held since the saved /undo
    assert game.read_world() != saved_world
    if not saved_round["pending"]:
        assert game.read_world() == game.parse_world(saved_round["draft"]["world"])

    mails = game.send_reply(game.get_saved_mail(SUE, "round"), "I check the windows.")
    mails.find_one(to=RAJ, kind="post", has="I check the windows.")
    assert game.export_state()["posted"] == ["Raj", "Sue"]

    game.send_reply(game.get_saved_mail(GM, "round"), "/undo").find_one(to=SUE, has="is undone")
    assert game.read_world() == saved_world
    assert game.export_state() == {"groups": {}, **game.saved_state}


@parametrize_revision
@parametrize_ruleset
def test_undo_restores_a_world_that_the_earlier_release_stored(idle_game: SavedGame):
    game = idle_game
    earlier_world = game.parse_world(game.select_column("SELECT world FROM rounds ORDER BY number")[-1])
    assert game.read_world() != earlier_world
    game.send_reply(game.get_saved_mail(GM, "round"), "/undo").find_one(to=SUE, has="is undone")
    assert game.export_state()["round"] == game.saved_state["round"] - 1
    assert game.read_world() == earlier_world


@parametrize_revision
@parametrize_ruleset
def test_the_archive_has_every_published_round(game: SavedGame, tmp_path):
    game.write_gm_archive(tmp_path / "archive")
    published_rounds = [json.loads(text) for text in game.select_column("SELECT round FROM rounds")]
    assert len(published_rounds) >= 2
    assert published_rounds[0]["title"] in (tmp_path / "archive" / "index.html").read_text("utf-8")
    for published in published_rounds:
        page = (tmp_path / "archive" / f"round-{published['number']}.html").read_text("utf-8")
        for expected in (*published["entries"], *(text.splitlines()[0] for text in published["scene"])):
            assert expected in page


@parametrize_revision
@pytest.mark.parametrize("ruleset_name", ["xombie"])
def test_every_stored_trait_name_resolves(idle_game: SavedGame):
    world = json.loads(idle_game.select_column("SELECT world FROM games")[0])
    trait_names = {
        trait["name"] for character in world["characters"].values() for trait in character["traits"]
    }
    assert len(trait_names) >= 45
    mails = idle_game.send_reply(idle_game.get_saved_mail(GM, "welcome"), "/traits\n/status")
    assert [name for name in trait_names if not mails.find_all(to=GM, has=name)] == []


@parametrize_revision
@pytest.mark.parametrize("ruleset_name", ["outcast"])
def test_every_stored_effect_name_is_dispatched(idle_game: SavedGame):
    """The pending draft resolves the move Overdrive, whose text has every effect name."""
    before = idle_game.read_game()["round"]["draft"]
    assert any("Overdrive" in event["text"] for event in before["events"])
    idle_game.send_reply(idle_game.get_saved_mail(GM, "draft"), "Thunder follows.").find_one(
        to=GM, kind="draft"
    )
    after = idle_game.read_game()["round"]["draft"]
    assert after["made"] != before["made"]
    assert idle_game.parse_world(after["world"]) == idle_game.parse_world(before["world"])
