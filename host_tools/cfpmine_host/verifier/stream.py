"""Check reports on a stream while holding no more of it than their spans."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

from cfpmine_host.protocol import Report
from cfpmine_host.verifier.difference import Difference
from cfpmine_host.verifier.header import check_header
from cfpmine_host.verifier.itemsets import check_itemsets
from cfpmine_host.verifier.span import Span, Transaction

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
        if len(held) < report.span:
            raise Difference(report, "the file has fewer transactions than that")
        check_itemsets(report, Span(held))


def check_own_window(report: Report) -> None:
    """Raise Difference unless `report` is right about the transactions that came with it."""
    check_header(report)
    if len(report.transactions) != report.span:
        raise Difference(report, f"its window has {len(report.transactions)} transactions")
    check_itemsets(report, Span(report.transactions))


class _Cursor:
    """Holds stream[start:stop], and reads from the top again only if asked to go back."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._unread = stream()
        self._held: deque[Transaction] = deque()
        self._start = self._stop = 0

    def move(self, start: int, stop: int) -> deque[Transaction]:
        if start < self._start or stop < self._stop:
            self._unread, self._start, self._stop = self._stream(), 0, 0
            self._held.clear()
        for _ in range(min(start - self._start, len(self._held))):
            self._held.popleft()
        self._held.extend(islice(self._unread, max(start - self._stop, 0), stop - self._stop))
        self._start, self._stop = start, stop
        return self._held
