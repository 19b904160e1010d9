"""The single entry point through which the daemon, the command line and plays drive games.

- A mail acts exactly once: its effect, its outgoing mail and its inbox state are committed together.
- Mail and timers are processed in time order. A timer waits for a complete poll that began after it was due.
- A mail with files, and the later work of its game, waits while the job thread converts them.
- One mail or game cannot block the others: a work item that raises or crashes the process is quarantined.
"""

import logging
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import sqlalchemy
from sqlalchemy import Connection
from sqlalchemy.exc import InterfaceError, OperationalError

from pbem.config import SiteConfig
from pbem.engine.file_conversion import ConversionQueue, DeferredWork, FileConversionRequired
from pbem.engine.inbound.admission import AdmissionResult, run_admission_checks
from pbem.engine.inbound.context import AdmissionContext, DkimCheckRequired
from pbem.engine.inbound.routing import Route, route_message
from pbem.engine.odds_job import ODDS_TIME_LIMIT_SECONDS, run_odds_job
from pbem.engine.quarantine import (
    MAX_ATTEMPT_COUNT,
    CrashLoopError,
    WorkItem,
    quarantine_work_item,
    record_attempt,
)
from pbem.engine.unit_of_work import GameUpdate, UnitOfWork
from pbem.game.lifecycle.odds import send_odds_result
from pbem.game.lifecycle.recovery import record_bounce, reset_after_restore
from pbem.game.lifecycle.timers import get_next_timer
from pbem.game.session.dice import ScriptedRollsProvider
from pbem.mail.dkim import DnsLookup, is_signed_by_sender, query_dns_record
from pbem.mail.parsing.parser import ParsedMail, parse_mail
from pbem.mail.tokens import redact_tokens
from pbem.mail.transport.errors import sanitize_log_text
from pbem.render.message_renderer import MessageRenderer
from pbem.rules.registry import list_installed_rulesets, load_ruleset
from pbem.store.database import open_read_transaction
from pbem.store.repositories import games, inbox, timers

log = logging.getLogger(__name__)

# A backlog is committed in batches, which saves one fsync per item. A batch blocks other writers.
MAX_BATCH_SIZE = 8
MAX_BATCH_SECONDS = 0.1

PreparedTimer = tuple[timers.TimerEntry, GameUpdate]


class _MailDeferred(Exception):
    """Raised to end a batch at a mail that must wait for a conversion. That mail has changed nothing."""


class Engine:
    """Processes mail, timers and jobs.

    `on_error` is called with each unexpected exception, before the work item that raised it is quarantined.
    """

    def __init__(
        self,
        site: SiteConfig,
        database: sqlalchemy.Engine,
        dns_lookup: DnsLookup = query_dns_record,
        get_scripted_rolls: ScriptedRollsProvider = lambda _: {},
        generate_secret: Callable[[], str] = secrets.token_hex,
        on_error: Callable[[Exception], None] = lambda _: None,
        odds_time_limit_seconds: float = ODDS_TIME_LIMIT_SECONDS,
    ) -> None:
        self._site = site
        self._database = database
        self._dns_lookup = dns_lookup
        self._get_scripted_rolls = get_scripted_rolls
        self._generate_secret = generate_secret
        self._on_error = on_error
        self._odds_time_limit_seconds = odds_time_limit_seconds
        self._renderer = MessageRenderer(site)
        self._is_first_batch = True
        # Run the first items singly, to identify the cause of a crash.
        self._unbatched_step_count = MAX_BATCH_SIZE
        self._dkim_results: dict[int, bool] = {}  # by inbox id
        self._conversion_queue = ConversionQueue()
        self.has_jobs = True
        self.is_firing_timers = False  # the latest batch began with a timer

    def is_game_message(self, raw: bytes, game_only: bool) -> bool:
        """Return whether `raw` is for pbem. Other mail must never be stored, flagged, moved or answered."""
        mail = parse_mail(raw)
        with open_read_transaction(self._database) as connection:
            route = route_message(connection, self._site, mail, game_only)
            return route is not None and not inbox.is_erased(connection, mail.fingerprint)

    def get_next_due_time(self) -> datetime | None:
        with open_read_transaction(self._database) as connection:
            timer = timers.get_earliest_timer(connection)
        return timer.due_at if timer else None

    def process_next_batch(self, now: datetime, polled_at: datetime | None = None) -> bool:
        """Process one batch of mail and due timers, and return whether there was any work.

        `polled_at` is the start time of the last complete poll. Timers that are due after `polled_at` are
        deferred.
        """
        timer_cutoff = _get_timer_cutoff(now, polled_at)
        deferred_work = self._conversion_queue.get_deferred_work()
        with open_read_transaction(self._database) as connection:
            work_item = _get_next_work_item(connection, timer_cutoff, deferred_work)
        self.is_firing_timers = isinstance(work_item, timers.TimerEntry)
        if work_item is None:
            return False
        batch = [work_item]
        try:
            self._check_for_crash_loop(work_item)
            self._process_batch(batch, now, timer_cutoff, deferred_work)
        except (OperationalError, InterfaceError):
            raise  # a database failure, which the work item did not cause
        except Exception as error:
            if len(batch) > 1:  # the whole batch was rolled back; retry each item singly to find the cause
                self._unbatched_step_count = len(batch)
            else:
                self._on_error(error)
                with self.begin_unit(now) as unit:
                    quarantine_work_item(unit, work_item, error)
        return True

    def list_last_due_timers(
        self, now: datetime, polled_at: datetime | None, max_count: int
    ) -> list[timers.TimerEntry]:
        """Return the due timers that `process_next_batch` would reach last, and that precede every mail."""
        with open_read_transaction(self._database) as connection:
            next_entry = inbox.get_next_entry(connection)
            entries = timers.list_last_due_timers(connection, _get_timer_cutoff(now, polled_at), max_count)
        return [entry for entry in entries if _is_before_mail(entry, next_entry)]

    def prepare_timer(self, now: datetime, entry: timers.TimerEntry) -> PreparedTimer:
        """Fire `entry` on a snapshot of the database, and return the result for `apply_prepared_timers`."""
        with open_read_transaction(self._database) as connection:
            return entry, _prepare_timer_update(self._create_unit(connection, now), entry)

    def apply_prepared_timers(self, now: datetime, prepared_timers: Sequence[PreparedTimer]) -> None:
        """Commit each of `prepared_timers`, unless its game has changed or an earlier mail has arrived."""
        with self.begin_unit(now) as unit:
            next_entry = inbox.get_next_entry(unit.connection)
            for entry, update in prepared_timers:
                documents = games.load_documents(unit.connection, entry.game)
                if documents == update.changes.old_documents and _is_before_mail(entry, next_entry):
                    unit.apply_update(update)

    def run_next_job(self, now: datetime) -> bool:
        """Run one queued job outside any transaction, and return whether there was one."""
        if self._conversion_queue.run_next_conversion(self._load_raw_mail):
            return True
        self.has_jobs = False
        with open_read_transaction(self._database) as connection:
            queued_job = timers.get_next_job(connection)
        if queued_job is None:
            return False
        job_id, tag, job = queued_job
        lines = run_odds_job(job, self._odds_time_limit_seconds)
        with self.begin_unit(now) as unit:
            timers.delete_job(unit.connection, job_id)
            if lines and (loaded := unit.load_game(tag)):
                send_odds_result(loaded.session, job, lines)
                unit.save_game(loaded)
        self.has_jobs = True
        return True

    def create_game(
        self, now: datetime, tag: str, ruleset_name: str, gm_address: str, settings: Mapping[str, Any]
    ) -> str:
        """Return the normalised tag of the new game."""
        with self.begin_unit(now) as unit:
            loaded = unit.create_game(tag, ruleset_name, gm_address, settings)
            unit.save_game(loaded)
        return loaded.session.state.tag

    def alert_operator(self, now: datetime, subject: str, text: str) -> None:
        with self.begin_unit(now) as unit:
            unit.alert_operator(subject, text)

    def retry_timer(self, now: datetime, tag: str) -> None:
        with self.begin_unit(now) as unit, unit.edit_game(tag):
            log.info("The timer of game %s is set again", tag)

    def record_delivery_failure(self, now: datetime, tag: str, recipient: str, reason: str) -> None:
        with self.begin_unit(now) as unit:
            loaded = unit.load_game(tag)
            if loaded and (seat := loaded.session.roster.find_seat_by_address(recipient)):
                record_bounce(loaded.session, seat, redact_tokens(reason))
                unit.save_game(loaded)

    def pause_restored_games(self, now: datetime) -> None:
        with self.begin_unit(now) as unit:
            for tag in games.list_tags(unit.connection):
                with unit.edit_game(tag) as session:
                    reset_after_restore(session, self._generate_secret())

    @contextmanager
    def begin_unit(self, now: datetime) -> Iterator[UnitOfWork]:
        with self._database.begin() as connection:
            unit = self._create_unit(connection, now)
            yield unit
        self.has_jobs |= unit.has_added_jobs
        for line in unit.log_lines:
            log.info("%s", line)

    def _create_unit(self, connection: Connection, now: datetime) -> UnitOfWork:
        return UnitOfWork(
            connection, now, self._site, self._renderer, self._get_scripted_rolls, self._generate_secret
        )

    def _process_batch(
        self, batch: list[WorkItem], now: datetime, timer_cutoff: datetime, deferred_work: DeferredWork
    ) -> None:
        """Process `batch[0]` and any following items in one transaction, appending each to `batch`."""
        max_size = 1 if self._unbatched_step_count else MAX_BATCH_SIZE
        self._unbatched_step_count = max(self._unbatched_step_count - 1, 0)
        deadline = time.monotonic() + MAX_BATCH_SECONDS
        dkim_request = None
        with self.begin_unit(now) as unit:
            if not _is_pending(unit.connection, batch[0]):
                return
            try:
                self._process_work_item(unit, batch[0], deferred_work)
                while len(batch) < max_size and time.monotonic() < deadline:
                    if not (work_item := _get_next_work_item(unit.connection, timer_cutoff, deferred_work)):
                        break
                    batch.append(work_item)
                    self._process_work_item(unit, work_item, deferred_work)
            except _MailDeferred:
                self.has_jobs = True
            except DkimCheckRequired as request:
                dkim_request = request
        if dkim_request:  # the next batch begins with this mail
            is_signed = is_signed_by_sender(dkim_request.mail, self._dns_lookup, dkim_request.has_game_tag)
            self._dkim_results = {dkim_request.inbox_id: is_signed}

    def _process_work_item(self, unit: UnitOfWork, work_item: WorkItem, deferred_work: DeferredWork) -> None:
        if isinstance(work_item, timers.TimerEntry):
            unit.apply_update(_prepare_timer_update(unit, work_item))
        else:
            self._process_mail(unit, work_item, deferred_work)

    def _process_mail(self, unit: UnitOfWork, entry: inbox.InboxEntry, deferred_work: DeferredWork) -> None:
        mail = parse_mail(entry.raw)
        route = route_message(unit.connection, self._site, mail, entry.game_only)
        if route and route.tag in deferred_work.tags:
            self._conversion_queue.defer_mail(route.tag, entry.id)
            raise _MailDeferred
        result = self._admit_mail(unit, entry, mail, route) if route else None
        if result is None:
            inbox.delete_entry(unit.connection, entry.id)
        game_prefix = f"[{route.tag}] " if route and route.tag else ""
        sender = sanitize_log_text(redact_tokens(mail.sender)) or "no address"
        outcome = f"{result.state or 'dropped'}, {result.reason}" if result else "dropped, not game mail"
        unit.log_lines.append(f"in:{entry.id} {game_prefix}from {sender}: {outcome.removesuffix('.')}.")

    def _admit_mail(
        self, unit: UnitOfWork, entry: inbox.InboxEntry, mail: ParsedMail, route: Route
    ) -> AdmissionResult:
        """Run the admission checks, and store their result in the inbox."""
        conversion_result = self._conversion_queue.get_result(route.tag, entry.id)
        context = AdmissionContext(
            unit, entry, mail, route, self._dkim_results.get(entry.id), conversion_result
        )
        try:
            result = run_admission_checks(context)
        except FileConversionRequired as request:
            self._conversion_queue.add_request(route.tag, entry.id, request.source_ids)
            raise _MailDeferred from None
        self._conversion_queue.discard_result(route.tag)
        _store_result(context, result)
        return result

    def _load_raw_mail(self, inbox_id: int) -> bytes:
        with open_read_transaction(self._database) as connection:
            return inbox.get_raw_mail(connection, inbox_id)

    def _check_for_crash_loop(self, work_item: WorkItem) -> None:
        """Record an attempt for `work_item` if it is the first item since the process started.

        Raise `CrashLoopError` if it already has `MAX_ATTEMPT_COUNT` attempts.
        """
        if not self._is_first_batch:
            return
        if work_item.attempt_count:
            self._preload_modules()
        with self._database.begin() as connection:
            record_attempt(connection, work_item)
        self._is_first_batch = False
        if work_item.attempt_count >= MAX_ATTEMPT_COUNT:
            raise CrashLoopError

    def _preload_modules(self) -> None:
        """Load templates and rulesets now, so that a kill during loading is not counted against a mail."""
        self._renderer.compile_templates()
        for name in list_installed_rulesets():
            with suppress(Exception):  # a broken ruleset must affect only its own games
                load_ruleset(name)


def _store_result(context: AdmissionContext, result: AdmissionResult) -> None:
    """Set the entry's state, and remove its quote and files unless a held mail from a member needs them."""
    connection = context.unit.connection
    entry = context.entry
    mail = context.mail
    if not result.state:
        inbox.delete_entry(connection, entry.id)
    elif result.state is inbox.InboxState.DONE and (raw := context.extraction.remove_quote()):
        inbox.complete_entry(connection, entry, raw, result.reason, mail.fingerprint)
    else:
        inbox.set_state(connection, entry.id, result.state, result.reason, mail.fingerprint)
        if not (result.state is inbox.InboxState.HELD and context.apparent_seat):
            inbox.remove_files(connection, entry.id, mail)


def _get_timer_cutoff(now: datetime, polled_at: datetime | None) -> datetime:
    return min(now, polled_at or now)


def _get_next_work_item(
    connection: Connection, timer_cutoff: datetime, deferred_work: DeferredWork
) -> WorkItem | None:
    entry = inbox.get_next_entry(connection, deferred_work.inbox_ids)
    timer = timers.get_earliest_timer(connection, deferred_work.tags)
    return timer if timer and timer.due_at <= timer_cutoff and _is_before_mail(timer, entry) else entry


def _is_before_mail(timer: timers.TimerEntry, entry: inbox.InboxEntry | None) -> bool:
    return entry is None or timer.due_at < entry.arrived_at


def _is_pending(connection: Connection, work_item: WorkItem) -> bool:
    """Return False if `pbem delete` or `pbem forget` removed `work_item` after it was read."""
    if isinstance(work_item, timers.TimerEntry):
        return bool(games.filter_existing_tags(connection, [work_item.game]))
    return inbox.is_unprocessed(connection, work_item.id)


def _prepare_timer_update(unit: UnitOfWork, entry: timers.TimerEntry) -> GameUpdate:
    loaded = unit.require_game(entry.game)
    timer = get_next_timer(loaded.session)
    # Loading the game may have postponed `timer` to compensate downtime.
    if timer and timer.due_at <= entry.due_at:
        log.debug("A timer of game %s fires.", entry.game)
        timer.callback(loaded.session, timer.due_at)
    return unit.prepare_update(loaded)
