"""Construction, wiring and shutdown of the worker threads.

    ImapPoller ------.                    .--> SmtpSender
                     +--> EngineWorker ---+        ^
    ListenerWorker --'                    '--> JobWorker

Each arrow sets a `WakeupEvent`. Messages pass between threads only through the database.
"""

from typing import TYPE_CHECKING

from pbem.config import Config
from pbem.config.credentials import create_token_sources
from pbem.daemon.outage_tracker import OutageTracker
from pbem.daemon.timer_process import TimerProcess
from pbem.daemon.workers.base import Worker, WorkerContext
from pbem.daemon.workers.engine_worker import EngineWorker
from pbem.daemon.workers.health_monitor import HealthMonitor
from pbem.daemon.workers.job_worker import JobWorker
from pbem.daemon.workers.smtp_sender import SmtpSender
from pbem.engine.engine import Engine
from pbem.errors import OperatorError
from pbem.mail.transport.oauth import TokenSource
from pbem.mail.transport.settings import SmtpConfig
from pbem.mail.transport.smtp import SmtpClient

if TYPE_CHECKING:
    from pbem.daemon.workers.imap_poller import ImapPoller

_SHUTDOWN_TIMEOUT_SECONDS = 4


class WorkerSupervisor:
    def __init__(
        self, config: Config, smtp_config: SmtpConfig, context: WorkerContext, engine: Engine
    ) -> None:
        self._config = config
        self._context = context
        self._engine = engine
        token_sources = create_token_sources(config)
        outage_tracker = OutageTracker(
            context.database, context.clock, has_listener=config.listen is not None
        )
        smtp_client = SmtpClient(smtp_config, config.address, token_sources.smtp)
        self._smtp_sender = SmtpSender(context, smtp_config, smtp_client, engine)
        self._job_worker = JobWorker(context, engine, on_job_completed=self.wake_workers)
        imap_poller = self._create_imap_poller(token_sources.imap)
        listener_worker = self._create_listener_worker(outage_tracker)
        self._engine_worker = EngineWorker(
            context,
            engine,
            TimerProcess(config, engine),
            outage_tracker,
            imap_poller,
            on_batch_processed=self._wake_output_workers,
        )
        receivers = filter(None, (imap_poller, listener_worker))
        monitored_workers = [self._job_worker, self._smtp_sender, *receivers, self._engine_worker]
        self._health_monitor = HealthMonitor(context, monitored_workers, config.host_address, engine)
        self._workers = [*monitored_workers, self._health_monitor]
        self._previous_failures = ""

    def start_workers(self) -> None:
        for worker in self._workers:
            worker.start()

    def wake_workers(self) -> None:
        """Wake the engine worker and the SMTP sender after a database write, such as a CLI command's."""
        self._engine_worker.wake_up()
        self._smtp_sender.wake_up()

    def check_worker_health(self) -> None:
        """Raise `OperatorError` if a worker has exited or missed its heartbeat deadline.

        If a failure has begun or ended, wake the health monitor to store the change.
        """
        for worker in self._workers:
            if not worker.is_healthy:
                raise OperatorError(f"The {worker.name} has stopped working, so pbem must be started again.")
        failures = self.format_failures()
        if failures != self._previous_failures:
            self._health_monitor.wake_up()
        self._previous_failures = failures

    def format_failures(self) -> str:
        """Return one line that describes the failures being retried, or "" if there are none."""
        return "; ".join(
            f"{worker.name}: {failure.description}" for worker in self._workers if (failure := worker.failure)
        )

    def stop_workers(self) -> None:
        """Let each worker finish its current message.

        A worker that is still blocked on a server after the timeout is abandoned, which loses no data.
        """
        for worker in self._workers:
            worker.request_stop()
        clock = self._context.clock
        deadline = clock.get_monotonic_seconds() + _SHUTDOWN_TIMEOUT_SECONDS
        for worker in self._workers:
            worker.join(max(deadline - clock.get_monotonic_seconds(), 0))

    def _create_imap_poller(self, get_access_token: TokenSource | None) -> "ImapPoller | None":
        if not self._config.imap:
            return None
        # Imported on demand: IMAPClient and aiosmtpd each use memory, and few installations need both.
        from pbem.daemon.workers.imap_poller import ImapPoller

        return ImapPoller(
            self._context,
            self._config.imap,
            get_access_token,
            self._engine,
            self._config.game_only,
            on_poll_completed=self._wake_engine_worker,
        )

    def _create_listener_worker(self, outage_tracker: OutageTracker) -> Worker | None:
        if not self._config.listen:
            return None
        from pbem.daemon.workers.mail_listener import ListenerWorker

        return ListenerWorker(
            self._context,
            self._config.listen,
            self._config.address,
            on_messages_stored=self._wake_engine_worker,
            on_store_failure=outage_tracker.mark_listener_unavailable,
        )

    def _wake_output_workers(self) -> None:
        self._smtp_sender.wake_up()
        if self._engine.has_jobs:
            self._job_worker.wake_up()

    def _wake_engine_worker(self) -> None:
        self._engine_worker.wake_up()
