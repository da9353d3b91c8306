"""Check reports on a stream while holding no more of it than their spans."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import islice

from cfpmine_host.protocol import Report
from cfpmine_host.verifier.difference import Difference
from cfpmine_host.verifier.header import check_header
from cfpmine_host.verifier.itemsets import check_itemsets
from cfpmine_host.verifier.span import Transaction

_BATCH = 4096

Stream = Callable[[], Iterator[Transaction]]
"""Gives the transactions from the first, as often as it is called."""


class Verifier:
    def __init__(self, stream: Stream) -> None:
        # Windows and LC-CloStream's longer spans may alternate, but each kind only moves forward.
        self._cursors = {exact: _Cursor(stream) for exact in (True, False)}

    def check(self, report: Report, skipped: int = 0) -> None:
        """Raise Difference unless `report` is right, the miner having missed `skipped` lines."""
        check_header(report)
        held = self._cursors[report.exact].move(report.first - 1 + skipped, report.last + skipped)
        if held.total() < report.span:
            raise Difference(report, "the file has fewer transactions than that")
        check_itemsets(report, held)


def check_own_window(report: Report) -> None:
    """Raise Difference unless `report` is right about the transactions that came with it."""
    check_header(report)
    if len(report.transactions) != report.span:
        raise Difference(report, f"its window has {len(report.transactions)} transactions")
    check_itemsets(report, Counter(report.transactions))


class _Cursor:
    """Holds stream[start:stop], and reads from the top again only if asked to go back."""

    _start: int
    _stop: int

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rewind()

    def move(self, start: int, stop: int) -> Counter[Transaction]:
        """How often each different transaction is among those held."""
        if start < self._start or stop < self._stop:
            self._rewind()
        for _ in range(min(start - self._start, len(self._held))):
            oldest = self._held.popleft()
            self._weights[oldest] -= 1
            if not self._weights[oldest]:
                del self._weights[oldest], self._distinct[oldest]
        unread = islice(self._unread, max(start - self._stop, 0), stop - self._stop)
        while batch := list(islice(unread, _BATCH)):
            self._held.extend(map(self._distinct.setdefault, batch, batch))
            self._weights.update(batch)
        self._start, self._stop = start, stop
        return self._weights

    def _rewind(self) -> None:
        self._unread = self._stream()
        self._held: deque[Transaction] = deque()
        self._distinct: dict[Transaction, Transaction] = {}  # so that a repeat costs one pointer
        self._weights: Counter[Transaction] = Counter()
        self._start = self._stop = 0
