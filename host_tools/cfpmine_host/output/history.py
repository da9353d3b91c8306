"""A run as the page needs it: evenly spaced samples, however long the run goes on."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from cfpmine_host.derive.itemsets import ranked
from cfpmine_host.protocol import Message, Notice, Report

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
        self.statuses: Samples[Notice] = Samples(1024)
        self.events: list[Sample[Notice]] = []
        self._earlier = 0
        self._last = 0

    def add(self, message: Message) -> None:
        if isinstance(message, Report):
            self.reports.add(self._reach(message.last), _shortened(message))
        elif message["type"] == "status":
            self.statuses.add(self._reach(message["last"]), message)
        elif message.get("event") == "start":
            self._reach(0)
        elif message["type"] == "event":
            self.events.append(Sample(self._reach(message.get("at", self._last)), message))

    def _reach(self, transaction: int) -> int:
        if transaction < self._last:
            self._earlier += self._last
            self.events.append(Sample(self._earlier, {"type": "event", "event": "restart"}))
        self._last = transaction
        return self._earlier + transaction


def _shortened(report: Report) -> Report:
    if len(report.itemsets) <= _ITEMSETS_KEPT:
        return report
    best = ranked(report.itemsets)[:_ITEMSETS_KEPT]
    return replace(report, header={**report.header, "top": _ITEMSETS_KEPT}, itemsets=best)
