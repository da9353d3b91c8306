"""A run as the page needs it: evenly spaced samples, however long the run goes on."""

from dataclasses import dataclass, replace
from datetime import datetime
from heapq import nlargest
from typing import Generic, TypeVar

from cfpmine_host.output.episodes import Episodes
from cfpmine_host.protocol import Alert, Event, Message, Report, Status

_ITEMSETS_KEPT = 2000
T = TypeVar("T")


@dataclass(frozen=True)
class Sample(Generic[T]):
    at: int  # Transactions since the first start: it runs on when the miner begins again.
    value: T


class Samples(Generic[T]):
    """Every nth value and the newest, where n doubles whenever `most` are held."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._stride = 1
        self._seen = 0
        self.kept: list[Sample[T]] = []

    def add(self, at: int, value: T) -> None:
        if (self._seen - 1) % self._stride:
            self.kept.pop()  # It was held only for being the newest.
        if len(self.kept) == self._most:
            self.kept = self.kept[::2]
            self._stride *= 2
        self.kept.append(Sample(at, value))
        self._seen += 1


class History:
    def __init__(self) -> None:
        self.reports: Samples[Report] = Samples(256)
        self.statuses: Samples[Status] = Samples(1024)
        self.events: list[Sample[Event]] = []
        self.episodes = Episodes()
        self._earlier = 0
        self._last = 0

    def add(self, message: Message) -> None:
        if isinstance(message, Report):
            self.reports.add(self._advance_to(message.last), _shortened(message))
        elif isinstance(message, Status):
            self.statuses.add(self._advance_to(message.last), message)
        elif isinstance(message, Event) and message.kind in ("start", "reset"):
            self._advance_to(0)
        elif isinstance(message, Event) and message.kind == "restored":
            # The miner's numbers go on from its checkpoint, and ours from where they were.
            self._earlier = max(self._earlier + self._last - (message.at or 0), 0)
            self._last = message.at or 0
            self.events.append(Sample(self._earlier + self._last, message))
        elif isinstance(message, Event):
            # An event may be delivered late, so an earlier `at` is no sign of a restart.
            at = self._last if message.at is None else message.at
            self.events.append(Sample(self._earlier + at, message))
            self._last = max(self._last, at)
        elif isinstance(message, Alert):
            self._last = max(self._last, message.at)
        self.episodes.add(message, self._earlier)

    @property
    def start(self) -> int:
        """How many transactions came before those of the first report."""
        first = self.reports.kept[0]
        return first.at - first.value.span

    def extent(self) -> tuple[int, int]:
        """The earliest and the latest moment that anything was said of."""
        moments = [self.start, *(each.at for each in self.statuses.kept[:1])]
        moments += [each.at for each in self.events] + [each.start for each in self.episodes.latest]
        return min(moments), max(*moments, self._earlier + self._last)

    def clock_times(self) -> list[tuple[int, datetime]]:
        """The moments whose time the reports tell."""
        known = [(self.start, self.reports.kept[0].value.first_time)]
        known += [(each.at, each.value.last_time) for each in self.reports.kept]
        return [(at, time) for at, time in known if time]

    def _advance_to(self, transaction: int) -> int:
        if transaction < self._last:
            self._earlier += self._last
            self.events.append(Sample(self._earlier, Event({"type": "event", "event": "restart"})))
        self._last = transaction
        return self._earlier + transaction


def _shortened(report: Report) -> Report:
    if len(report.itemsets) <= _ITEMSETS_KEPT:
        return report
    best = nlargest(_ITEMSETS_KEPT, report.itemsets, key=lambda itemset: itemset.count_max)
    return replace(report, top=_ITEMSETS_KEPT, itemsets=best)
