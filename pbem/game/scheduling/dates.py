"""Parsing the date of `/away`, and formatting times for mail."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pbem.game.scheduling.calendar_spans import parse_calendar_span
from pbem.game.scheduling.time_of_day import (
    TIME_PATTERN,
    WEEKDAY_NAMES,
    WEEKDAY_PATTERN,
    combine_date_and_time,
    parse_time_of_day,
    parse_weekday,
)
from pbem.game.scheduling.time_zones import find_zone
from pbem.rules import Refusal

MAX_ABSENCE_DURATION = timedelta(days=366)
EXAMPLE_FORM = "/away until 14 March, or /away for 2 weeks"

_DAY = timedelta(days=1)
_PREFIX = re.compile(
    r"(?:(?:i'm|i am|i'll be|away|back|until|untill|till|'?til|up|to|for|in|on|the|this|about"
    r"|through|thru)\b[ :,]*|[ :,])*"
)
_PERIOD_PREPOSITIONS = {"for", "in", "on", "this"}  # `/away on Friday` is not `/away until Friday`
_MONTHS = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_MONTH = rf"(?P<month>{_MONTHS})(?![a-z])\.?"
_ORDINAL_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:(?:,? |-)(?P<year>\d{4})|(?: '|-)(?P<short>\d\d)(?![\d:]))?"
_NAMED_DAY = re.compile(rf"(?:next |coming )?({WEEKDAY_PATTERN})[.,]? ?")
_PART_OF_DAY = {"morning": 9, "afternoon": 15, "evening": 18, "night": 21}
# Text after a date is a remark, unless it continues the date: `Monday week`, `10-14 March`.
_DATE_CONTINUATION = re.compile(
    rf"\w|[-–/.:]\d| [-–]\d| (?:of|week|next|after next|until|till)\b"
    rf"| (?:on |from |to |or |[-–] )?(?:{WEEKDAY_PATTERN}|tomorrow|(?:the )?\d"
    rf"|(?!may\b)(?:{_MONTHS})\b)| and a half"
)
_DEADLINE_PHRASE = re.compile(r"\b(?:until|till?|to) (?=((?:[\w:/]+ ?){1,5}))", re.IGNORECASE)
_RETURN_PREPOSITION = re.compile(r"(?i)\b(?:untill?|till?|through|thru|back|for)\b")
_MAX_SEARCH_LENGTH = 1000

CandidateDates = list[date]
"""The dates that an expression can mean, earliest first."""


def format_local_time(timestamp: datetime, zone: ZoneInfo) -> str:
    """Return text such as `Thu 7 Jan, 13:00 CET`. A zone without an abbreviation is shown as `UTC+2`."""
    local = timestamp.astimezone(zone)
    name = re.sub(r"^([+-])0?(\d+?)(30|45)?$", r"UTC\1\2:\3", f"{local:%Z}").rstrip(":")
    return f"{local:%a} {local.day} {local:%b, %H:%M} {name}"


class Absence(NamedTuple):
    return_time: datetime
    has_reason: bool  # other words follow the date or the span


def parse_until(text: str, now: datetime, zone: ZoneInfo) -> Absence:
    """Return the end of an absence in UTC. A date without a time means the start of its next occurrence."""
    now = now.astimezone(UTC)
    input_text = " ".join(text[:200].lower().replace("’", "'").split())
    prefix = _PREFIX.match(input_text)
    input_text = input_text[prefix.end() :] if prefix else input_text
    if not input_text:
        raise Refusal("Say when you will be back.", EXAMPLE_FORM)
    words = set(re.findall(r"\w+", prefix[0] if prefix else ""))
    duration_result = _parse_duration_prefix(input_text, now, zone)
    timestamps, remainder = duration_result or _parse_date_and_time(
        input_text, now, zone, bool(words & {"through", "thru"})
    )
    if (
        timestamps
        and not duration_result
        and words & _PERIOD_PREPOSITIONS
        and words <= _PERIOD_PREPOSITIONS | {"i", "m", "am", "away", "the"}
    ):
        raise Refusal(f'"{text.strip()[:60]}" does not say when you will be back.', EXAMPLE_FORM)
    if not timestamps or _DATE_CONTINUATION.match(remainder):
        raise Refusal(
            f'"{text.strip()[:60]}" is not one date or length of time that I can read.', EXAMPLE_FORM
        )
    return_time = next((timestamp for timestamp in timestamps if timestamp > now), None)
    if return_time is None:
        raise Refusal(f"That is not in the future: it is now {format_local_time(now, zone)}.", EXAMPLE_FORM)
    if return_time > now + MAX_ABSENCE_DURATION:
        raise Refusal("That is more than a year from now.", EXAMPLE_FORM)
    return Absence(return_time, has_reason=any(map(str.isalpha, remainder)))


def find_deadline_text(text: str, now: datetime, zone: ZoneInfo) -> str:
    """Return the date in a request such as `push it to Sunday night` as `until Sunday night`, or ""."""
    for match in _DEADLINE_PHRASE.finditer(text, 0, _MAX_SEARCH_LENGTH):
        words = match[1].split()
        for word_count in range(len(words), 0, -1):
            deadline_text = " ".join(["until", *words[:word_count]])
            with suppress(Refusal):
                parse_deadline(deadline_text, now, zone)
                return deadline_text
    return ""


def parse_deadline(text: str, now: datetime, zone: ZoneInfo) -> datetime | None:
    """Return the time that `until Sunday` names, or None if `text` has another form.

    A date without a time means the last minute of that day.
    """
    if not _DEADLINE_PHRASE.match(text):
        return None
    with suppress(Refusal):
        deadline, has_reason = parse_until(f"through {text.partition(' ')[2]}", now, zone)
        if not has_reason:
            is_midnight = deadline.astimezone(zone).time() == time()
            return deadline - timedelta(minutes=1) if is_midnight else deadline
    raise Refusal(f'"{text[:60]}" is not one date in the coming year.', "/extend until Sunday 8pm")


def find_return_time(text: str, now: datetime, zone: ZoneInfo) -> datetime | None:
    """Return the end of the absence that the prose `text` announces, or None if it has no readable date."""
    for match in _RETURN_PREPOSITION.finditer(text, 0, _MAX_SEARCH_LENGTH):
        with suppress(Refusal):
            return parse_until(text[match.start() :], now, zone).return_time
    return None


def _parse_duration_prefix(
    input_text: str, now: datetime, zone: ZoneInfo
) -> tuple[list[datetime], str] | None:
    input_text = re.sub(r"^next (?=\d)", "", input_text)
    for word in reversed(list(re.finditer(r"[a-z]\b", input_text))[:8]):
        with suppress(Refusal):
            span = parse_calendar_span(input_text[: word.end()])
            return [span.add_to(now, zone)], input_text[word.end() :]
    return None


def _parse_date_and_time(
    input_text: str, now: datetime, zone: ZoneInfo, inclusive: bool
) -> tuple[list[datetime], str]:
    """Parse a date, a time, or both in either order. Return the candidate times and the remaining text."""
    today = now.astimezone(zone).date()
    days, remainder = _parse_date_prefix(input_text, today)
    time_match = TIME_PATTERN.match(remainder.lstrip(", ")) if days else TIME_PATTERN.match(input_text)
    if not time_match:
        part_match = re.match(rf" ({'|'.join(_PART_OF_DAY)})\b", remainder)
        time_offset = _DAY if inclusive else timedelta(0)
        if part_match:
            time_offset = timedelta(hours=_PART_OF_DAY[part_match[1]])
        return [combine_date_and_time(day, time_offset, zone) for day in days], remainder
    remainder = time_match.string[time_match.end() :]
    if zone_match := re.match(
        r" ?(z|(?:utc|gmt)?[+-]\d[\d:]*|utc|gmt|(?:[ecmpbij]s|[ecmp]d|[ce]es?)t)\b", remainder
    ):
        zone = ZoneInfo(find_zone(zone_match[1]))
        remainder = remainder[zone_match.end() :]
    if not days:
        days, date_remainder = _parse_date_prefix(re.sub(r"^,? (?:on )?", "", remainder), today)
        if days:
            remainder = date_remainder
        else:
            days = [today, today + _DAY]
    return [combine_date_and_time(day, parse_time_of_day(time_match), zone) for day in days], remainder


def _parse_date_prefix(input_text: str, today: date) -> tuple[CandidateDates, str]:
    """Return the dates that the start of `input_text` can mean, and the remaining text."""
    weekday_match = _NAMED_DAY.match(input_text)
    for pattern, parser in _DATE_PARSERS:
        match = re.compile(pattern).match(input_text, weekday_match.end() if weekday_match else 0)
        if match and not (
            weekday_match and parser is _parse_numeric_date and TIME_PATTERN.fullmatch(match[0])
        ):
            days = parser(match, today)
            if weekday_match and match[0] == "next week":
                days = [days[0] + parse_weekday(weekday_match[1]) * _DAY]
            if weekday_match and days[0].weekday() != parse_weekday(weekday_match[1]):
                raise Refusal(
                    f"{_format_date(days[0])} is a {WEEKDAY_NAMES[days[0].weekday()]}. Which is it?",
                    EXAMPLE_FORM,
                )
            return days, re.sub(r"^t(?=\d)", " ", input_text[match.end() :])
    if not weekday_match:
        return [], input_text
    first = today + (parse_weekday(weekday_match[1]) - today.weekday()) % 7 * _DAY
    days = [first, first + 7 * _DAY]
    excludes_today = first == today and input_text.startswith("next")
    return days[1:] if excludes_today else days, input_text[weekday_match.end(1) :]


def _parse_calendar_date(match: re.Match[str], today: date) -> CandidateDates:
    from dateutil.parser import parserinfo

    parts = match.groupdict()
    month = int(parts["month"]) if parts["month"].isdigit() else parserinfo().month(parts["month"]) or 0
    days = _list_matching_dates(
        int(parts.get("day") or 1), month, parts.get("year") or parts.get("short"), today
    )
    return _require_dates(days, match)


def _parse_numeric_date(match: re.Match[str], today: date) -> CandidateDates:
    """Return the candidate dates for `match`, or raise `Refusal` if the order of day and month is ambiguous.

    With full stops as separators, the day is first.
    """
    first_number = int(match["one"])
    second_number = int(match["other"])
    day_first = _list_matching_dates(first_number, second_number, match["year"], today)
    month_first = _list_matching_dates(second_number, first_number, match["year"], today)
    if day_first and month_first and first_number != second_number and match["mark"] != ".":
        interpretations = f"{_format_date(day_first[0])} or {_format_date(month_first[0])}"
        raise Refusal(
            f'"{match[0]}" could mean {interpretations}.', f"/away until {_format_date(day_first[0])}"
        )
    return _require_dates(day_first or month_first, match)


def _parse_day_of_month(match: re.Match[str], today: date) -> CandidateDates:
    days = (today + day_offset * _DAY for day_offset in range(63))
    return _require_dates([day for day in days if day.day == int(match["day"])], match)


def _parse_relative_date(match: re.Match[str], today: date) -> CandidateDates:
    from dateutil.relativedelta import MO, SA, relativedelta

    steps = {
        "today": relativedelta(),
        "tomorrow": relativedelta(days=1),
        "day after tomorrow": relativedelta(days=2),
        "weekend": relativedelta(days=1, weekday=SA),
        "next week": relativedelta(days=1, weekday=MO),
        "next month": relativedelta(months=1, day=1),
    }
    return [today + steps[match[0]]]


def _list_matching_dates(day: int, month: int, year: str | None, today: date) -> CandidateDates:
    """Return a list of at most one date for `day` and `month`: in `year`, or else on or after `today`."""
    first = int(year if len(year) == 4 else f"20{year}") if year else today.year
    if abs(first - today.year) > 100:
        raise Refusal(f"The year {year} is not within a year from now.", EXAMPLE_FORM)
    for candidate_year in range(first, first + (1 if year else 9)):  # 9 years always include a 29 February
        with suppress(ValueError):
            if date(candidate_year, month, day) >= today or year:
                return [date(candidate_year, month, day)]
    return []


def _require_dates(days: CandidateDates, match: re.Match[str]) -> CandidateDates:
    if not days:
        raise Refusal(f'There is no such date as "{match[0]}".', EXAMPLE_FORM)
    return days


def _format_date(day: date) -> str:
    return f"{day.day} {day:%B}"


_DATE_PARSERS: Iterable[tuple[str, Callable[[re.Match[str], date], CandidateDates]]] = (
    (r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", _parse_calendar_date),
    (rf"{_ORDINAL_DAY}(?: of |\.? ?|-){_MONTH}{_YEAR}", _parse_calendar_date),
    (rf"{_MONTH} ?{_ORDINAL_DAY}(?![\d:]){_YEAR}", _parse_calendar_date),
    (rf"{_MONTH}(?: (?P<year>\d{{4}}))?(?! ?\w)", _parse_calendar_date),
    (
        r"(?P<one>\d\d?)(?P<mark>[-/.])(?:(?<=\.) )?(?P<other>\d\d?)(?!\d| ?[ap]\.?m\b)"
        r"(?:(?:(?P=mark)|\.? (?=\d{4}))(?P<year>\d{4}|\d\d)|\.)?",
        _parse_numeric_date,
    ),
    (r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)", _parse_day_of_month),
    (r"today|tomorrow|day after tomorrow|weekend|next week|next month", _parse_relative_date),
)
