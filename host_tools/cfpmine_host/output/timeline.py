"""The page's time axis. A place on it runs from 0, at the left, to 100."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from heapq import nlargest
from itertools import count, pairwise
from math import ceil
from operator import sub
from statistics import median_low
from typing import NamedTuple

from cfpmine_host.output.charts import Axis
from cfpmine_host.reading.clock import MICROSECOND

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_ROUND_SECONDS = [
    *(unit * n for unit in (1, _MINUTE) for n in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * n for n in (1, 2, 3, 6, 12)),
    *(_DAY * n for n in (1, 2, 7, 14)),
]
_ROUND_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000, 60000)
_MONTH = timedelta(days=31)

# A gap is cut out of the axis if it is longer than this many steps, and this share of the rest.
_GAP_STEPS, _GAP_SHARE = 10, 0.05
_MOST_GAPS = 24
_GAP_WIDTH = 1.5
_STEPS_SAMPLED = 1000


class Tick(NamedTuple):
    place: float
    label: str
    below: str = ""


class Slice(NamedTuple):
    """So many transactions in a row, and where they lie."""

    transactions: int
    left: float
    right: float


class Gap(NamedTuple):
    left: float
    right: float
    start: datetime
    end: datetime


class Timeline:
    """The transactions after `start` and up to `end`, evenly spaced. Some may have known times."""

    gaps: Sequence[Gap] = ()

    def __init__(self, start: int, end: int, known: Sequence[tuple[int, datetime]] = ()) -> None:
        self.start, self.end = start, max(end, start + 1)
        self.has_clock = bool(known)
        self._axis = Axis(self.start, self.end)
        self._known = known

    def place(self, at: int) -> float:
        """Where transaction `at` ends."""
        return self._axis.place(at)

    def ticks(self, most: int) -> list[Tick]:
        if self._known:
            places = ((self.place(at), time) for at, time in self._known)
            return _labelled(places, most * 2 // 3)  # Each may need a day under it.
        return [Tick(self.place(at), f"{at:,}") for at in self._axis.ticks(most)]

    def slices(self, most: int) -> list[Slice]:
        """All of the transactions, in about `most` parts of equal width."""
        cuts = [*range(self.start, self.end, ceil((self.end - self.start) / most)), self.end]
        return [Slice(to - at, self.place(at), self.place(to)) for at, to in pairwise(cuts)]


class _Stretch(NamedTuple):
    """A time with no long gap in it, in microseconds."""

    start: int
    end: int
    left: float


class ClockTimeline(Timeline):
    """Each transaction at its time, given in microseconds since `epoch`. Long gaps are cut out."""

    def __init__(self, times: Sequence[int], epoch: datetime) -> None:
        super().__init__(0, len(times))
        self.has_clock = True
        self._times, self._epoch = times, epoch
        self._step = _usual_step(times)
        cuts = [0, *_after_long_gaps(times, self._step), len(times)]
        spans = [(times[first], times[stop - 1] + self._step) for first, stop in pairwise(cuts)]
        self._length = sum(end - start for start, end in spans)
        self._scale = (100 - _GAP_WIDTH * (len(spans) - 1)) / self._length
        self._stretches, left = [], 0.0
        for start, end in spans:
            self._stretches.append(_Stretch(start, end, left))
            left += (end - start) * self._scale + _GAP_WIDTH
        self.gaps = [
            Gap(self._place_of(one.end), then.left, self._moment(one.end), self._moment(then.start))
            for one, then in pairwise(self._stretches)
        ]

    def place(self, at: int) -> float:
        return self._place_of(self._times[min(at, self.end) - 1] + self._step) if at else 0

    def ticks(self, most: int) -> list[Tick]:
        least = self._length * MICROSECOND / most
        moments = (
            moment
            for each in self._stretches
            for moment in _round_moments(self._moment(each.start), self._moment(each.end), least)
        )
        places = [(self._place_of((each - self._epoch) // MICROSECOND), each) for each in moments]
        return _labelled(places or [(0, self._moment(self._times[0]))], most)

    def slices(self, most: int) -> list[Slice]:
        """A slice reaches to the next one, unless the log pauses in between."""
        times, width = self._times, ceil(self._length / most)
        edges = (time for each in self._stretches for time in range(each.start, each.end, width))
        cuts = sorted({len(times), *(bisect_left(times, time) for time in edges)})
        slices = []
        for first, stop in pairwise(cuts):
            end = times[stop - 1] + self._step
            if stop < len(times) and times[stop] - end <= 2 * self._step:
                end = times[stop]
            slices.append(Slice(stop - first, self._place_of(times[first]), self._place_of(end)))
        return slices

    def _place_of(self, time: int) -> float:
        found = bisect_right(self._stretches, time, key=lambda stretch: stretch.start)
        stretch = self._stretches[found - 1]
        return round(stretch.left + (time - stretch.start) * self._scale, 2)

    def _moment(self, time: int) -> datetime:
        return self._epoch + time * MICROSECOND


def _usual_step(times: Sequence[int]) -> int:
    sample = range(1, len(times), len(times) // _STEPS_SAMPLED + 1)
    return median_low([step for at in sample if (step := times[at] - times[at - 1])] or [1])


def _after_long_gaps(times: Sequence[int], step: int) -> list[int]:
    """The indices of the transactions that follow one, in order."""
    rest, found = times[-1] - times[0], []
    for gap, index in nlargest(_MOST_GAPS, zip(map(sub, times[1:], times), count(1))):
        rest -= gap
        if gap <= max(_GAP_STEPS * step, _GAP_SHARE * rest):
            break
        found.append(index)
    return sorted(found)


def _round_moments(start: datetime, end: datetime, least: timedelta) -> Iterator[datetime]:
    """Whole minutes, hours, days or months from `start` to before `end`, `least` apart or more."""
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    if steps := [timedelta(seconds=n) for n in _ROUND_SECONDS if n >= least.total_seconds()]:
        numbers = range(ceil((start - midnight) / steps[0]), ceil((end - midnight) / steps[0]))
        yield from (midnight + number * steps[0] for number in numbers)
        return
    stride = next(months for months in _ROUND_MONTHS if months * _MONTH >= least)
    for month in range(12 * start.year, 12 * end.year + end.month):
        moment = midnight.replace(year=month // 12, month=month % 12 + 1, day=1)
        if month % stride == 0 and start <= moment < end:
            yield moment


def _labelled(moments: Iterable[tuple[float, datetime]], most: int) -> list[Tick]:
    """Those that leave room for their labels. A day or a year is named where it changes."""
    kept: list[tuple[float, datetime]] = []
    for place, moment in moments:
        if not kept or place - kept[-1][0] >= 80 / most:
            kept.append((place, moment))
    forms = "%H:%M", "%a %d %b"
    if any(then - one < timedelta(minutes=1) for (_, one), (_, then) in pairwise(kept)):
        forms = "%H:%M:%S", "%a %d %b"
    elif not any(moment.hour or moment.minute for _, moment in kept):
        forms = ("%a %d", "%b %Y") if any(moment.day > 1 for _, moment in kept) else ("%b", "%Y")
    ticks, named = [], ""
    for place, moment in kept:
        label, period = (format(moment, form) for form in forms)
        ticks.append(Tick(place, label, "" if period == named else period))
        named = period
    return ticks
