import sqlite3
import time
from contextlib import closing
from datetime import timedelta

import pytest

from pbem.config import Config
from pbem.daemon import timer_process
from pbem.daemon.timer_process import TimerProcess
from pbem.engine.engine import Engine
from pbem.play.mailbox import DeliveredMail
from pbem.store.database import create_database_engine
from pbem.store.repositories import inbox, outbox
from tests.engine.builders import build_raw_mail
from tests.support import GM, RAJ, SUE, create_seated_game

TIMEOUT_SECONDS = 60


@pytest.fixture
def game():
    """A game whose next timer closes the round."""
    game = create_seated_game()
    game.send_mail(GM, "/set remind off", reply="round")
    game.send_mail(SUE, "I open the door.", reply="round")
    return game


def drain_mails(database, now):
    with database.begin() as connection:
        return [DeliveredMail(*entry) for entry in outbox.drain_pending_entries(connection, now)]


def prepare_next_timer(engine):
    due_at = engine.get_next_due_time()
    (entry,) = engine.list_last_due_timers(due_at, None, max_count=9)
    return due_at, engine.prepare_timer(due_at, entry)


def test_a_prepared_timer_is_applied_only_once(game):
    runner = game.runner
    due_at, prepared_timer = prepare_next_timer(runner.engine)
    assert not drain_mails(runner.database, due_at)
    runner.engine.apply_prepared_timers(due_at, [prepared_timer, prepared_timer])
    assert [mail.kind for mail in drain_mails(runner.database, due_at)] == ["draft"]
    assert not runner.engine.process_next_batch(due_at)


def test_a_prepared_timer_is_discarded_if_its_game_has_changed(game):
    due_at, prepared_timer = prepare_next_timer(game.runner.engine)
    game.send_mail(RAJ, "I light the lamp.", reply="round")
    game.runner.engine.apply_prepared_timers(due_at, [prepared_timer])
    assert game.advance_time("9d").find_one(kind="draft").has_text("open the door", "light the lamp")


def test_a_timer_waits_for_an_earlier_mail_and_for_a_later_poll(game):
    runner = game.runner
    due_at, prepared_timer = prepare_next_timer(runner.engine)
    assert not runner.engine.list_last_due_timers(due_at, due_at - timedelta(seconds=1), max_count=9)
    with runner.database.begin() as connection:
        inbox.add_entry(connection, build_raw_mail(RAJ, "I am in time."), due_at, game_only=True)
    assert not runner.engine.list_last_due_timers(due_at, None, max_count=9)
    runner.engine.apply_prepared_timers(due_at, [prepared_timer])
    assert not drain_mails(runner.database, due_at)


@pytest.mark.parametrize("is_interpreter_broken", [False, True])
def test_the_process_fires_a_timer_or_leaves_it_to_the_engine(
    game, tmp_path, monkeypatch, is_interpreter_broken
):
    with game.runner.database.connect() as connection, closing(sqlite3.connect(tmp_path / "pbem.db")) as copy:
        connection.connection.dbapi_connection.backup(copy)
    config = Config(address=game.runner.site.address, gms=[GM], database=f"sqlite:///{tmp_path}/pbem.db")
    database = create_database_engine(config.database)
    engine = Engine(config, database)
    engine.is_firing_timers = True
    due_at = engine.get_next_due_time()
    monkeypatch.setattr(timer_process, "MIN_BACKLOG_TIMER_COUNT", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    if is_interpreter_broken:
        monkeypatch.setattr("sys.executable", "false")

    process = TimerProcess(config, engine)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    process.exchange_work(due_at, None)
    while process.is_running:
        assert time.monotonic() < deadline
        time.sleep(0.02)
        process.exchange_work(due_at, None)

    assert engine.process_next_batch(due_at) is is_interpreter_broken
    (draft,) = drain_mails(database, due_at)
    assert draft.has_text("I open the door")
    database.dispose()
