"""A short-lived second process that shares a backlog of due timers, such as many simultaneous deadlines.

The engine thread works from the start of the backlog, and the process from its end. The process only reads
the database: the engine thread commits its results. That thread never waits for it, so if it fails, every
timer still fires in the usual way.
"""

import logging
import math
import os
import pickle
import select
import socket
import subprocess
import sys
from contextlib import suppress
from datetime import datetime
from typing import Any

from pbem.config import Config
from pbem.engine.engine import Engine, PreparedTimer
from pbem.store.database import create_database_engine
from pbem.store.repositories.timers import TimerEntry

logger = logging.getLogger(__name__)

MIN_BACKLOG_TIMER_COUNT = 150  # for fewer timers, starting a process costs about as much as it saves
_REQUEST_FRACTION = 1 / 3  # of the last timers; under half, so that the engine does not reach them first


class TimerProcess:
    """Starts the process when `engine` has a backlog, and stops it at the end of the backlog."""

    def __init__(self, config: Config, engine: Engine) -> None:
        self._config = config
        self._engine = engine
        self._child: _ChildProcess | None = None
        self._has_failed = False  # during the current backlog

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def exchange_work(self, now: datetime, polled_at: datetime | None) -> None:
        """Commit any finished results, and request the next timers. `polled_at` is as for the engine."""
        if self._has_failed or not (self.is_running or self._engine.is_firing_timers):
            return
        if self._child and not self._child.has_response():
            return
        try:
            prepared_timers: list[PreparedTimer] = self._child.receive_response() if self._child else []
            self._request_timers(now, polled_at, {entry for entry, _ in prepared_timers})
        except (OSError, EOFError, pickle.PickleError) as error:
            logger.info("The timer process failed with %s, so the engine works alone.", type(error).__name__)
            self.stop_process()
            self._has_failed = True
            return
        if prepared_timers:  # committed last, so that the process works meanwhile
            self._engine.apply_prepared_timers(now, prepared_timers)

    def stop_process(self) -> None:
        if self._child:
            self._child.kill_process()
        self._child = None
        self._has_failed = False

    def _request_timers(
        self, now: datetime, polled_at: datetime | None, prepared_entries: set[TimerEntry]
    ) -> None:
        max_count = MIN_BACKLOG_TIMER_COUNT + len(prepared_entries)
        due_entries = self._engine.list_last_due_timers(now, polled_at, max_count)
        entries = [entry for entry in due_entries if entry not in prepared_entries]
        min_count = 1 if self.is_running else MIN_BACKLOG_TIMER_COUNT
        if len(entries) < min_count or os.cpu_count() == 1:
            self.stop_process()
            return
        self._child = self._child or _ChildProcess()
        self._child.send_request((self._config, now, entries[: math.ceil(len(entries) * _REQUEST_FRACTION)]))


class _ChildProcess:
    """Runs `_serve_requests` in a new interpreter: a fork would inherit the daemon's locks and sockets."""

    def __init__(self) -> None:
        self._socket, child_socket = socket.socketpair()
        with child_socket:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=child_socket.fileno(),
                stderr=subprocess.DEVNULL,  # an exception's message may quote a post
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )

    def send_request(self, request: object) -> None:
        self._socket.sendall(pickle.dumps(request))

    def has_response(self) -> bool:
        return bool(select.select([self._socket], [], [], 0)[0])

    def receive_response(self) -> Any:
        with self._socket.makefile("rb") as stream:
            return pickle.load(stream)

    def kill_process(self) -> None:
        self._process.kill()
        self._process.wait()
        self._socket.close()


def _serve_requests() -> None:
    """Answer each request on standard input, which is a socket, until the daemon closes it."""
    channel = socket.socket(fileno=sys.stdin.fileno())
    engine = None
    with suppress(EOFError):
        while True:
            config, now, entries = pickle.load(sys.stdin.buffer)
            engine = engine or Engine(config, create_database_engine(config.database))
            channel.sendall(pickle.dumps([engine.prepare_timer(now, entry) for entry in entries]))


if __name__ == "__main__":
    _serve_requests()
