"""Writing a long game's archive with several processes, each of which reads the database itself."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pbem.clock import Clock
from pbem.config import Config
from pbem.errors import OperatorError
from pbem.render.archive import ArchiveWriter, WrittenRounds
from pbem.store.database import open_database, open_read_transaction
from pbem.store.repositories import files, games

_MIN_ROUND_COUNT_PER_PROCESS = 20
_MAX_PROCESS_COUNT = 8
_BATCH_ROUND_COUNT = 5

_worker_resources = ExitStack()  # open until the worker process exits
_worker_writer: ArchiveWriter | None = None


@dataclass(frozen=True)
class ArchiveRequest:
    config: Config
    tag: str
    output_directory: Path
    is_gm_edition: bool
    clock: Clock


def write_archive(request: ArchiveRequest, on_progress: Callable[[int, int], None]) -> list[str]:
    """Write the archive, and return an error message for each broken template override.

    `on_progress` is called with the numbers of written rounds and of all rounds.
    """
    with _open_writer(request) as writer:
        gc.freeze()  # garbage collection can skip the imported modules, and so leaves their pages shared
        writer.prepare_directory()
        round_count = writer.round_count
        round_numbers = range(1, round_count + 1)
        ranges = [
            round_numbers[index : index + _BATCH_ROUND_COUNT]
            for index in range(0, round_count, _BATCH_ROUND_COUNT)
        ]
        process_count = min(
            round_count // _MIN_ROUND_COUNT_PER_PROCESS, os.cpu_count() or 1, _MAX_PROCESS_COUNT
        )
        if process_count <= 1:
            results: Iterator[WrittenRounds] = (
                writer.write_rounds(numbers, round_count) for numbers in ranges
            )
            return writer.write_index(_collect_batches(results, round_count, on_progress))
    # The database is closed here, because a SQLite connection must not cross a fork.
    with ProcessPoolExecutor(process_count, initializer=_ignore_interrupts) as executor:
        results = executor.map(partial(_write_rounds_in_worker, request, round_count), ranges)
        batches = _collect_batches(results, round_count, on_progress)
    with _open_writer(request) as writer:
        return writer.write_index(batches)


def _collect_batches(
    results: Iterator[WrittenRounds], round_count: int, on_progress: Callable[[int, int], None]
) -> list[WrittenRounds]:
    batches = []
    for batch in results:
        batches.append(batch)
        on_progress(min(len(batches) * _BATCH_ROUND_COUNT, round_count), round_count)
    return batches


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent process cancels the remaining batches


def _write_rounds_in_worker(request: ArchiveRequest, round_count: int, round_numbers: range) -> WrittenRounds:
    global _worker_writer
    _worker_writer = _worker_writer or _worker_resources.enter_context(_open_writer(request))
    return _worker_writer.write_rounds(round_numbers, round_count)


@contextmanager
def _open_writer(request: ArchiveRequest) -> Iterator[ArchiveWriter]:
    database = open_database(request.config.database, request.clock)
    with ExitStack() as exit_stack:
        exit_stack.callback(database.dispose)
        connection = exit_stack.enter_context(open_read_transaction(database))
        loaded_game = games.load_game(connection, request.tag, request.clock.get_time())
        if loaded_game is None:
            raise OperatorError(f"There is no game called {request.tag}; `pbem games` lists them.")
        yield ArchiveWriter(
            loaded_game.session,
            request.output_directory,
            request.config.templates,
            games.iterate_text_records(connection, request.tag) if request.is_gm_edition else None,
            partial(files.get_content, connection),
        )
