"""The thread that processes inbox messages and fires timers."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from pbem.daemon.outage_tracker import HEARTBEAT_INTERVAL_SECONDS, OutageTracker
from pbem.daemon.timer_process import TimerProcess
from pbem.daemon.workers.base import DATABASE_UNAVAILABLE_ERRORS, Worker, WorkerContext
from pbem.engine.engine import Engine

if TYPE_CHECKING:
    from pbem.daemon.workers.imap_poller import ImapPoller

_POLL_WAIT_SECONDS = 1  # an upper bound: the poller wakes this thread when its poll completes


class EngineWorker(Worker):
    def __init__(
        self,
        context: WorkerContext,
        engine: Engine,
        timer_process: TimerProcess,
        outage_tracker: OutageTracker,
        imap_poller: "ImapPoller | None",
        on_batch_processed: Callable[[], None],
    ) -> None:
        super().__init__("engine", context)
        self._engine = engine
        self._timer_process = timer_process
        self._outage_tracker = outage_tracker
        self._imap_poller = imap_poller
        self._on_batch_processed = on_batch_processed

    def run_iteration(self) -> float:
        poller = self._imap_poller
        polled_at = poller.get_last_poll_time() if poller else None
        now = self._outage_tracker.record_outages_and_get_time()
        if poller and poller.is_fetching_backlog:
            return _POLL_WAIT_SECONDS
        if self._engine.process_next_batch(now, polled_at):
            self._timer_process.exchange_work(now, polled_at)
            self._on_batch_processed()
            return 0
        self._timer_process.stop_process()
        due_at = self._engine.get_next_due_time()
        if due_at is None:
            return HEARTBEAT_INTERVAL_SECONDS
        if due_at > now:
            return min((due_at - self._clock.get_time()).total_seconds(), HEARTBEAT_INTERVAL_SECONDS)
        # A timer fires only after a complete poll that started after it was due.
        if poller and poller.get_last_poll_time() < due_at:
            poller.wake_up()
        return _POLL_WAIT_SECONDS

    def run(self) -> None:
        super().run()
        self._timer_process.stop_process()
        with suppress(*DATABASE_UNAVAILABLE_ERRORS):
            self._outage_tracker.record_shutdown()
