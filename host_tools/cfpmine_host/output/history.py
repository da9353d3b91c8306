"""A run as the page needs it: evenly spaced samples, however long the run goes on."""

from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Generic, TypeVar

from cfpmine_host.protocol import Message, Notice, Report

_ITEMSETS_KEPT = 2000
_STATUS_FIGURES = ("last", "nodes", "used", "memory", "free_heap", "lost", "refused")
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


def is_status(message: Notice) -> bool:
    """Noise on a serial line can leave valid JSON with a key spoilt."""
    return (
        message["type"] == "status"
        and isinstance(message.get("algorithm"), str)
        and all(isinstance(message.get(figure), int) for figure in _STATUS_FIGURES)
    )


class History:
    def __init__(self) -> None:
        self.reports: Samples[Report] = Samples(256)
        self.statuses: Samples[Notice] = Samples(1024)
        self.events: list[Sample[Notice]] = []
        self._earlier = 0
        self._last = 0

    def add(self, message: Message) -> None:
        if isinstance(message, Report):
            self.reports.add(self._reach(message.last), _shortened(message))
        elif is_status(message):
            self.statuses.add(self._reach(message["last"]), message)
        elif message.get("event") in ("start", "reset"):
            self._reach(0)
        elif message["type"] == "event" and "event" in message:
            # An event may be delivered late, so an earlier `at` is no sign of a restart.
            at = message["at"] if isinstance(message.get("at"), int) else self._last
            self.events.append(Sample(self._earlier + at, message))
            self._last = max(self._last, at)

    def _reach(self, transaction: int) -> int:
        if transaction < self._last:
            self._earlier += self._last
            self.events.append(Sample(self._earlier, {"type": "event", "event": "restart"}))
        self._last = transaction
        return self._earlier + transaction


def _shortened(report: Report) -> Report:
    if len(report.itemsets) <= _ITEMSETS_KEPT:
        return report
    best = nlargest(_ITEMSETS_KEPT, report.itemsets, key=lambda itemset: itemset.count_max)
    return replace(report, header={**report.header, "top": _ITEMSETS_KEPT}, itemsets=best)
