"""Telling times from other cells, and reading them as microseconds since 1970."""

import re
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache

from cfpmine_host.errors import InputError
from cfpmine_host.reading.text import quoted

SECOND = 1_000_000
DAY = 86_400 * SECOND
MICROSECOND = timedelta(microseconds=1)
EPOCH = datetime(1970, 1, 1)

_LATEST = 1000 * 365 * DAY
_EPOCH_UTC = EPOCH.replace(tzinfo=UTC)
_UNITS: dict[str, int | Decimal] = {
    "s": SECOND,
    "ms": 1000,
    "us": 1,
    "ns": Decimal("0.001"),
    "days": DAY,
}
_UNIT_WORDS = {"s": "s", "sec": "s", "seconds": "s", "ms": "ms", "millis": "ms", "us": "us"}
_UNIT_WORDS |= {"milliseconds": "ms", "micros": "us", "ns": "ns"}
_SPREADSHEET_EPOCH = 25_569  # the day number of 1970-01-01
_SPREADSHEET_DAYS = (32_874, 73_051)  # 1990 to 2100
_UNIX_SECONDS = (631_152_000, 4_102_444_800)  # the same years

_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"\s*(?P<half>[ap]m)?\s*(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(\d{4}|\d\d?)([-/]|\.(?=\d+\.\d\d))(\d\d?)\2(\d{4}|\d\d?)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WORDED_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? +)?(?:\d+(?:st|nd|rd|th|\.)?[-/ ]*{_MONTH}|{_MONTH} +\d\d?[a-z]{{0,2}})"
    r"(?:[-/, ]+\d{2,4})?",
    re.IGNORECASE,
)
_DAYS = re.compile(r"-?\d+ days?")


class Shape(Enum):
    MOMENT = auto()
    DATE = auto()
    CLOCK = auto()
    DURATION = auto()
    NUMBER = auto()


def shape_of(cell: str) -> Shape | None:
    """How a cell gives a time, if it plainly is one; a bare number never plainly is."""
    day, clock = _split(cell)
    if not day:
        return Shape.CLOCK if clock else None
    if _NUMERIC_DATE.fullmatch(day) or _WORDED_DATE.fullmatch(day):
        return Shape.MOMENT if clock else Shape.DATE
    return Shape.DURATION if clock and _DAYS.fullmatch(day) else None


def unix_unit(numbers: Collection[Decimal]) -> str | None:
    """The unit in which all of these are Unix times of our era."""
    for unit in ("s", "ms", "us", "ns"):
        earliest, latest = (seconds * SECOND / Decimal(_UNITS[unit]) for seconds in _UNIX_SECONDS)
        if earliest <= min(numbers) and max(numbers) <= latest:
            return unit
    return None


def number_unit(numbers: Collection[Decimal], name_words: Iterable[str]) -> str:
    """The unit of a column of times that are bare numbers."""
    named = (_UNIT_WORDS[word] for word in name_words if word in _UNIT_WORDS)
    if unit := unix_unit(numbers) or next(named, None):
        return unit
    if _SPREADSHEET_DAYS[0] <= min(numbers) and max(numbers) <= _SPREADSHEET_DAYS[1]:
        raise InputError(
            f"the time {min(numbers)} may be a spreadsheet's day number or seconds; "
            "give --time-format days or --time-format s"
        )
    return "s"


def from_number(number: Decimal, unit: str) -> int:
    if number.adjusted() > 20 or abs(number) * _UNITS[unit] > _LATEST:
        raise ValueError("too far off")
    if unit == "days":
        # Spreadsheets round their fractions: 10:00 may be stored a hair before ten.
        return round((number - _SPREADSHEET_EPOCH) * DAY / 1000) * 1000
    return round(number * _UNITS[unit])


def date_order(cells: Iterable[str]) -> str:
    """Whether dates such as 01/02/2024 put the day or the month first, from what they can be."""
    days = filter(None, map(_NUMERIC_DATE.fullmatch, sorted({_split(cell)[0] for cell in cells})))
    dates = [match for match in days if len(match[1]) <= 2]
    if any(int(match[1]) > 12 or match[2] == "." for match in dates):
        return "dmy"
    if len(dates) <= 1 or any(int(match[3]) > 12 for match in dates):
        return "mdy"
    example = next((match for match in dates if match[1] != match[3]), dates[0])
    raise InputError(
        f"the date {quoted(example[0])} may put the day or the month first; "
        "give --time-format dmy or --time-format mdy"
    )


def from_iso(cells: Iterable[str]) -> list[int | None]:
    """The usual case, quickly. Raises ValueError unless every cell is ISO 8601."""
    moments = map(datetime.fromisoformat, cells)
    return [(at - (_EPOCH_UTC if at.tzinfo else EPOCH)) // MICROSECOND for at in moments]


def text_reader(order: str) -> Callable[[str], int]:
    """Reads a date, a clock time or both, and raises ValueError for anything else.

    A time with an offset becomes UTC; one without is taken as written, in no time zone.
    """

    @lru_cache(maxsize=1 << 12)
    def midnight(day: str) -> int:
        return (_date(day, order) - EPOCH.date()).days * DAY if day else 0

    def read(cell: str) -> int:
        day, clock = _split(cell)
        if not day and not clock:
            raise ValueError("not a time")
        return midnight(day) + (_since_midnight(clock) if clock else 0)

    return read


def _split(cell: str) -> tuple[str, re.Match[str] | None]:
    clock = _CLOCK.search(cell)
    if not clock:
        return cell, None
    after = cell[clock.end() :]
    zone_name = after.isalpha() and after.isupper()
    before = cell[: clock.start()].removesuffix("T")
    return (before + ("" if zone_name else after)).strip(" ,_"), clock


def _date(day: str, order: str) -> date:
    if numeric := _NUMERIC_DATE.fullmatch(day):
        order = "ymd" if len(numeric[1]) == 4 else order
        part = dict(zip(order, map(int, numeric.group(1, 3, 4)), strict=True))
        return date(part["y"] + (2000 if part["y"] < 100 else 0), part["m"], part["d"])
    if not _WORDED_DATE.fullmatch(day):
        raise ValueError("not a date")
    from dateutil import parser  # only dates with month names need it

    try:
        # A date with no year, as in a system log, falls in a leap year so that any day exists.
        return parser.parse(day, default=datetime(2000, 1, 1), dayfirst=day[0].isdigit()).date()
    except OverflowError:
        raise ValueError("not a date") from None


def _since_midnight(clock: re.Match[str]) -> int:
    hour, minute, second, hours, minutes = (
        int(clock[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    half, fraction = clock["half"], clock["fraction"] or ""
    if hour > (12 if half else 24) or minute > 59 or second > 60:
        raise ValueError("not a time of day")
    if half:
        hour = hour % 12 + (12 if half.lower() == "pm" else 0)
    offset = (hours * 60 + minutes) * (-1 if clock["sign"] == "-" else 1)
    return ((hour * 60 + minute - offset) * 60 + second) * SECOND + int(fraction[:6].ljust(6, "0"))
