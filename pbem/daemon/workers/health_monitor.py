"""The thread that alerts the operator to failing workers and undelivered mail, and expires old mail.

The engine itself reports the messages and timers that it quarantines.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from pbem.daemon.memory import release_free_memory
from pbem.daemon.workers.base import Worker, WorkerContext
from pbem.engine.engine import Engine
from pbem.store.database import open_read_transaction
from pbem.store.repositories import deliveries, held_mail, queue_admin, timestamps

_CHECK_INTERVAL_SECONDS = 60
_FAILURE_ALERT_THRESHOLD = timedelta(minutes=15)
_UNSENT_ALERT_THRESHOLD = timedelta(hours=1)
_DELIVERY_FAILURE_SUBJECT = "Mail could not be delivered"


class HealthMonitor(Worker):
    def __init__(
        self,
        context: WorkerContext,
        workers: Sequence[Worker],
        operator_address: str,
        engine: Engine,
    ) -> None:
        super().__init__("lookout", context)
        self._workers = workers
        self._operator_address = operator_address
        self._engine = engine
        # Alert text by subject. An alert stays here until it is enqueued, since the database may be down.
        self._pending_alerts: dict[str, str] = {}

    def run_iteration(self) -> float:
        now = self._clock.get_time()
        self._pending_alerts.update(self._build_worker_alerts())
        self._pending_alerts.update(self._build_outbox_alerts(now))
        for subject, text in list(self._pending_alerts.items()):
            self._engine.alert_operator(now, subject, text)
            del self._pending_alerts[subject]
        with self._database.begin() as connection:
            failures = self._list_failures(now)
            timestamps.replace_timestamp_group(connection, timestamps.FAILURE_PREFIX, failures)
            deliveries.erase_accepted_entries(connection, now)
            held_mail.drop_expired_entries(connection, now)
        release_free_memory()
        return _CHECK_INTERVAL_SECONDS

    def _list_failures(self, now: datetime) -> dict[str, datetime]:
        """Return the start time of each worker's current failure, by its description, for `pbem status`."""
        start_times = {}
        for worker in self._workers:
            if failure := worker.failure:
                duration = timedelta(seconds=failure.get_duration_seconds(self._clock))
                start_times[f"The {worker.name} is failing: {failure.description}"] = now - duration
        return start_times

    def _build_worker_alerts(self) -> Iterator[tuple[str, str]]:
        """Yield the subject and text of an alert for each worker that has been failing for too long."""
        for worker in self._workers:
            failure = worker.failure
            if not failure:
                continue
            duration = timedelta(seconds=failure.get_duration_seconds(self._clock))
            if duration > _FAILURE_ALERT_THRESHOLD:
                started_at = self._clock.get_time() - duration
                yield (
                    f"The {worker.name} is stuck",
                    f"The {worker.name} has been failing since {started_at:%d %b %H:%M} UTC: "
                    f"{failure.description}. "
                    "pbem keeps trying, and `pbem doctor` shows whether it has passed.",
                )

    def _build_outbox_alerts(self, now: datetime) -> Iterator[tuple[str, str]]:
        """Yield (subject, text) alerts: one for delayed messages, and one for newly failed messages."""
        alerted_at = self._get_last_alert_time(_DELIVERY_FAILURE_SUBJECT) or datetime.fromtimestamp(0, UTC)
        with open_read_transaction(self._database) as connection:
            waiting_count = queue_admin.count_waiting(connection, now - _UNSENT_ALERT_THRESHOLD)
            failed_count = queue_admin.count_failed(connection, alerted_at, self._operator_address)
        if waiting_count:
            yield "Mail is waiting", f"Mails unsent after an hour: {waiting_count}. `pbem queue` shows why."
        if failed_count:
            yield (
                _DELIVERY_FAILURE_SUBJECT,
                f"Mails refused for good, or never acknowledged: {failed_count}. "
                "`pbem queue` shows why, and can retry them.",
            )

    def _get_last_alert_time(self, subject: str) -> datetime | None:
        with open_read_transaction(self._database) as connection:
            return timestamps.get_timestamp(connection, timestamps.ALERT_PREFIX + subject)
