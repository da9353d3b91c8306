"""Times as tables and raw captures both have them: in microseconds, from numbers of some unit."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

MICROSECOND = timedelta(microseconds=1)
DAY = 86_400_000_000
MICROSECONDS_IN = {"s": 1e6, "ms": 1e3, "us": 1, "ns": 1e-3, "min": 6e7, "h": 3.6e9, "d": DAY}
UNIX_UNITS = ("s", "ms", "us", "ns")
EPOCH = datetime(1970, 1, 1)  # for dates as they are written, in no time zone
UTC_EPOCH = EPOCH.replace(tzinfo=UTC)
MOST_STEPS = 20_000_000

_OUR_ERA = (7305, 47_482)  # 1990 to 2100, in days since 1970


def are_in_our_era(numbers: Sequence[float], per_day: float, at_1970: int = 0) -> bool:
    return all(_OUR_ERA[0] <= number / per_day - at_1970 <= _OUR_ERA[1] for number in numbers)


def unix_unit(numbers: Sequence[float]) -> str | None:
    """The unit in which all of these are Unix times, if there is one."""
    return next((u for u in UNIX_UNITS if are_in_our_era(numbers, DAY / MICROSECONDS_IN[u])), None)
