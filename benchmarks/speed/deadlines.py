"""Measures the time to close many rounds that have the same deadline."""

import time
from datetime import UTC, datetime, timedelta
from itertools import cycle

from sqlalchemy import func, update

from benchmarks.speed.game import PROTOTYPE_TAG, BenchmarkGame
from benchmarks.speed.host import BenchmarkHost, format_tag
from benchmarks.speed.report import format_seconds, print_table
from pbem.clock import SYSTEM_CLOCK
from pbem.store import schema

_PLACEHOLDER_DEADLINE = datetime(2100, 1, 1, tzinfo=UTC)
_VARIANT_COUNT = 100  # sets of posts; more than any of the daemon's caches of parsed text can hold


def run_benchmark(harness):
    game_count = harness.choose_size(1000, quick=100)
    game = BenchmarkGame()
    with game.edit_session() as session:
        session.main_round.deadline = _PLACEHOLDER_DEADLINE
    variant_count = harness.choose_size(_VARIANT_COUNT, quick=_VARIANT_COUNT // 4)
    documents = [_build_game_document(game, seed) for seed in range(variant_count)]
    host = BenchmarkHost(harness).add_game(game, game_count)
    _replace_game_documents(host.database, documents, game_count)
    host.start_daemon()

    deadline = SYSTEM_CLOCK.get_time().replace(microsecond=0) + timedelta(seconds=4)
    _set_all_deadlines(host.database, deadline)
    monotonic_deadline = time.monotonic() + (deadline - SYSTEM_CLOCK.get_time()).total_seconds()
    initial_cpu_seconds = host.process.read_cpu_seconds()
    elapsed_seconds = harness.sink.wait_for_count(game_count, "draft") - monotonic_deadline
    final_cpu_seconds = host.process.read_cpu_seconds() + host.process.read_child_cpu_seconds()
    cpu_seconds_per_draft = (final_cpu_seconds - initial_cpu_seconds) / game_count

    row = [
        f"{game_count:,} in the same second, to the last draft sent",
        format_seconds(elapsed_seconds),
        format_seconds(cpu_seconds_per_draft),
    ]
    print_table("Deadlines", ["Figure", "Measured", "CPU a draft"], [row])


def _build_game_document(game, seed):
    """Return the document of `game` after four players have posted. The fifth will be auto-controlled."""
    with game.roll_back_changes():
        game.send_posts(game.player_names[:4], seed)
        return game.read_rows(schema.games)[0]["game"]


def _replace_game_documents(database, documents, game_count):
    """Assign `documents` to the games in rotation."""
    with database.begin() as connection:
        for index, document in zip(range(game_count), cycle(documents)):
            tag = format_tag(index)
            statement = update(schema.games).filter_by(tag=tag)
            connection.execute(statement.values(game=document.replace(PROTOTYPE_TAG, tag)))


def _set_all_deadlines(database, deadline):
    """Replace `_PLACEHOLDER_DEADLINE` with `deadline` in every game document, and reschedule every timer."""
    document = func.replace(schema.games.c.game, f"{_PLACEHOLDER_DEADLINE:%FT%TZ}", f"{deadline:%FT%TZ}")
    with database.begin() as connection:
        connection.execute(update(schema.games).values(game=document))
        connection.execute(update(schema.timers).values(due=deadline))
