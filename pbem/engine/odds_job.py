"""Running a queued fight simulation within a limit of CPU time, which a busy machine does not use up."""

import logging
import time
from collections.abc import Iterator

from pbem.engine.quarantine import format_redacted_exception
from pbem.game.model import OddsJob
from pbem.rules.odds import simulate_fights
from pbem.rules.registry import load_ruleset

log = logging.getLogger(__name__)

ODDS_TIME_LIMIT_SECONDS = 1.2


def run_odds_job(job: OddsJob, time_limit_seconds: float) -> list[str]:
    """Simulate `job`, and return the lines of its report.

    An automatic summary (`job.short`) is limited to half of `time_limit_seconds`.
    """
    time_checks = _iterate_time_checks(time_limit_seconds / 2 if job.short else time_limit_seconds)
    try:
        ruleset = load_ruleset(job.ruleset)
        world = ruleset.load(job.world)
        odds = simulate_fights(ruleset, world, job.characters, job.world, lambda: next(time_checks))
    except Exception as error:
        log.error("The odds could not be worked out: %s", format_redacted_exception(error))
        return ["The odds could not be worked out."]
    if odds is None:
        return [] if job.short else ["No fight is on, so there are no odds to work out. Place enemies first."]
    return odds.format_summary() if job.short else odds.format_report()


def _iterate_time_checks(limit_seconds: float) -> Iterator[bool]:
    """Yield whether another round may be simulated.

    The first round is not timed, because in a new process it also loads the ruleset's word lists.
    """
    yield limit_seconds > 0
    deadline = time.thread_time() + limit_seconds
    while True:
        yield time.thread_time() < deadline
