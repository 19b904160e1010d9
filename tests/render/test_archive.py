"""`pbem archive`, and the story that is attached to the finale."""

import re

import pytest
from typer.testing import CliRunner

from pbem.cli import app
from pbem.errors import OperatorError
from pbem.store.database import open_database
from tests.render.gallery import extract_attached_story, write_game_archive
from tests.support import ANN, GM, RAJ, SUE, create_game_under_review, create_seated_game

PRIVATE_TEXTS = [
    "whispered",
    "noted",
    "vetoed-words",
    "veto-reason",
    "secret-roll",
    "Ogre",
    "@example",
    "@elsewhere",
]


def create_game_with_private_content():
    """Return a game that has all of `PRIVATE_TEXTS`. Round 1 is published, and round 2 is under review."""
    game = create_seated_game()
    game.send_mail(
        SUE, "I climb. [[d6]] Write to sue.b+x@elsewhere.org!\n/whisper Raj\nwhispered", reply="round"
    )
    game.send_mail(RAJ, "vetoed-words", reply="round")
    game.send_mail(ANN, "/roll d20 open-roll\n/roll secret d20 secret-roll", reply="round")
    game.send_mail(GM, "/enemy Ogre HP 9\n/note\nnoted\n/end\n/close", reply="round")
    game.send_mail(GM, "/veto Raj: veto-reason\n\n/approve\n\nDusk falls.", reply="draft")
    game.send_mail(SUE, "unpublished-post", reply="round")
    game.send_mail(GM, "/close", reply="round")
    game.send_mail(GM, "unpublished-narration", reply="draft")
    return game


def finish_game(game):
    game.send_mail(GM, "/finish\nFarewell.", reply="round")
    return game.send_mail(GM, "Yes", reply="confirm").find_one(to=GM, kind="finale")


@pytest.fixture
def run_archive_command(tmp_path, monkeypatch):
    """A function that runs `pbem archive` and returns its HTML. The test's game is stored in a file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "pbem.play.runner.create_memory_database", lambda: open_database(f"sqlite:///{tmp_path}/pbem.db")
    )
    (tmp_path / "pbem.toml").write_text('address = "game@example.org"')

    def run_command(*options):
        result = CliRunner().invoke(app, ["archive", "TEST", "site", *options], catch_exceptions=False)
        assert (tmp_path / "site/index.html").as_uri() in result.output
        return read_pages(tmp_path / "site")

    return run_command


def read_pages(directory):
    return "".join(path.read_text("utf-8") for path in sorted(directory.glob("*.html")))


def test_the_public_edition_contains_only_published_content(run_archive_command):
    create_game_with_private_content()
    run_archive_command("--gm")  # the next run must delete these pages
    site_html = run_archive_command()
    for text in ("The gate is open.", "I climb.", "open-roll", "Dusk falls.", "Round 1 public seed"):
        assert text in site_html
    for text in (*PRIVATE_TEXTS, "unpublished", "secret seed", "Round 2 public seed"):
        assert text not in site_html


def test_the_gms_edition_contains_private_content_but_no_seed_of_an_open_round(run_archive_command):
    create_game_with_private_content()
    site_html = run_archive_command("--gm")
    assert [text for text in (*PRIVATE_TEXTS, "Round 1 secret seed") if text not in site_html] == []
    assert not re.search(r"Round 2 \w+ seed", site_html)


def test_several_processes_write_the_same_pages_as_one(run_archive_command, monkeypatch):
    create_game_with_private_content()
    expected_pages = run_archive_command("--gm")
    monkeypatch.setattr("pbem.cli.archive_processes._MIN_ROUND_COUNT_PER_PROCESS", 1)
    monkeypatch.setattr("pbem.cli.archive_processes._BATCH_ROUND_COUNT", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert run_archive_command("--gm") == expected_pages


def test_a_finished_game_shows_its_secret_seeds_and_its_finale_attaches_the_public_story(tmp_path):
    game = create_game_with_private_content()
    story_html = extract_attached_story(finish_game(game))
    site_html = read_pages(write_game_archive(game.runner, tmp_path))
    assert "Round 1 secret seed" in site_html
    for html in (site_html, story_html):
        assert "I climb." in html and "Farewell." in html
        assert [text for text in (*PRIVATE_TEXTS, "unpublished") if text in html] == []


def test_rewriting_the_archive_removes_an_undone_round(tmp_path):
    game = create_game_under_review()
    game.send_mail(GM, "Approve\n\nDusk falls.", reply="draft")
    assert "Dusk falls." in read_pages(write_game_archive(game.runner, tmp_path))
    game.send_mail(GM, "/undo", reply="round")
    site_html = read_pages(write_game_archive(game.runner, tmp_path))
    assert "Dusk falls." not in site_html and "I slip through." not in site_html


def test_each_page_shows_the_sheets_of_its_own_round(tmp_path):
    game = create_game_under_review()
    for rulings in ("", "/adjust Sue HP 77/77\n", ""):
        game.send_mail(GM, "/approve", reply="draft")
        game.send_mail(GM, f"{rulings}/close", reply="round")
    write_game_archive(game.runner, tmp_path)
    pages = [(tmp_path / f"round-{number}.html").read_text() for number in (1, 2, 3)]
    assert [">77<" in page for page in pages] == [False, False, True]
    assert all(">Raj</h3>" in page for page in pages)


def test_a_foreign_index_page_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("My home page")
    with pytest.raises(OperatorError, match="another folder"):
        write_game_archive(create_seated_game().runner, tmp_path)
    assert (tmp_path / "index.html").read_text() == "My home page"


def test_gm_edition_is_readable_by_its_owner_only_even_over_a_public_one(tmp_path):
    runner = create_game_with_private_content().runner
    output_directory = write_game_archive(runner, tmp_path / "site")
    write_game_archive(runner, output_directory, is_gm_edition=True)
    assert {path.stat().st_mode & 0o777 for path in output_directory.iterdir()} == {0o600}
    assert output_directory.stat().st_mode & 0o777 == 0o700
