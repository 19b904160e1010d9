"""Time spans whose days are calendar days, so that the local time is preserved across a DST transition."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pbem.rules.spans import count_span_days, parse_span

_UNIT = r"(?:[wdhm]|weeks?|days?|hours?|hrs?|min(?:ute)?s?)\b"
_SPAN_AND_REASON = re.compile(
    rf"(?P<span>(?:by )?(?:\d{{1,4}} ?{_UNIT} ?){{1,3}}+)[\s,.:;–—-]*+(?P<reason>\D+)", re.IGNORECASE
)
_TIME_WORD = re.compile(
    r"^(?:and|or|from|after|before|until|till|ago|less|minus|earlier|back)\b|\b(?:half|hours?|minutes?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class CalendarSpan:
    duration: timedelta  # the nominal length, with 24 hours to a day
    day_count: int = 0  # how many days of `duration` are calendar days; the remainder is elapsed time

    @property
    def elapsed_time(self) -> timedelta:
        return self.duration - timedelta(days=self.day_count)

    def add_to(self, timestamp: datetime, zone: ZoneInfo) -> datetime:
        """Return the time in UTC that is this span after `timestamp`, by the calendar of `zone`."""
        if self.day_count:
            timestamp = timestamp.astimezone(zone) + timedelta(days=self.day_count)
        return timestamp.astimezone(UTC) + self.elapsed_time


def parse_calendar_span(text: str) -> CalendarSpan:
    """Parse `text` as `parse_span` does. `1d` is a calendar day, and `24h` is elapsed time."""
    return CalendarSpan(parse_span(text), count_span_days(text))


def split_reason(text: str) -> tuple[str, str]:
    """Return `2d, Sue is ill` as the span's text and the reason, which is "" if it may affect the span."""
    match = _SPAN_AND_REASON.fullmatch(text)
    return (
        (match["span"], match["reason"]) if match and not _TIME_WORD.search(match["reason"]) else (text, "")
    )
