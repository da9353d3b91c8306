"""Check alerts against the transactions themselves: their order, their shares and what is usual.

Whether a change was large enough for an alert is the firmware's judgement, and is not checked.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import accumulate, islice

from cfpmine_host.errors import VerificationError
from cfpmine_host.protocol import Alert
from cfpmine_host.verifier.difference import shown
from cfpmine_host.verifier.stream import Stream

_LONGEST_RECENT = 10_000
_ROUNDING = 0.51e-4


class AlertVerifier:
    """`usual` gives the baseline's transactions, if they are known."""

    def __init__(self, stream: Stream, usual: Stream | None = None) -> None:
        self._lines = iter(stream())
        self._latest: deque[Iterable[str]] = deque(maxlen=_LONGEST_RECENT)
        self._usual = usual
        self._at = 0
        self._standing: set[tuple[frozenset[str], str]] = set()
        self.alerts = 0  # that have passed

    def check(self, alert: Alert) -> None:
        """Raise VerificationError unless this can be the stream's next alert."""
        if fault := self._advance(alert.at) or self._fault(alert):
            items = shown(alert.items)
            raise VerificationError(f"wrong alert on {items} at transaction {alert.at}: {fault}")
        self.alerts += 1

    def _advance(self, at: int) -> str:
        for line in islice(self._lines, max(at - self._at, 0)):
            self._latest.append(line)
            self._at += 1
        return "" if at == self._at else f"the stream is at {self._at}"

    def _fault(self, alert: Alert) -> str:
        subject = alert.subject
        if not alert.raised:
            if subject not in self._standing:
                return "it is cleared, but did not stand"
            self._standing.remove(subject)
            return ""
        if subject in self._standing:
            return "it is raised, but stood already"
        self._standing.add(subject)
        return self._fault_in_figures(alert)

    def _fault_in_figures(self, alert: Alert) -> str:
        if alert.recent is None or alert.share is None or alert.usual is None:
            return "it lacks its figures"
        items, change = alert.subject
        recent, share, (least, most) = alert.recent, alert.share, alert.usual
        lines = [set(line) for line in islice(reversed(self._latest), recent)]
        if len(lines) < recent:
            return f"there have not been {recent} transactions yet"
        count = sum(items <= line for line in lines)
        if abs(share - count / recent) > _ROUNDING:
            return f"its share is {count / recent:.4f}, not {share}"
        if not (share > most if change == "more" else share < least):
            return f"a share of {share} is not {change} than usual"
        ranges = self._usual_ranges(items, change, lines) if self._usual else [(least, most)]
        if not any(least - _ROUNDING <= low and high <= most + _ROUNDING for low, high in ranges):
            return "the baseline's shares run from {:.4f} to {:.4f}".format(*ranges[0])
        return ""

    def _usual_ranges(
        self, items: frozenset[str], change: str, lines: list[set[str]]
    ) -> list[tuple[float, float]]:
        """A pair that is less common is so for how common one of its items is now."""
        recent = len(lines)
        if change == "more" or len(items) == 1:
            return [self._range(recent, items.issubset)]
        ranges = []
        for item in items:
            low, high = self._range(recent, lambda line: item in line and not items.issubset(line))  # noqa: B023
            share = sum(item in line for line in lines) / recent
            ranges.append((share - high, share - low))
        return ranges

    def _range(self, recent: int, holds: Callable[[Iterable[str]], bool]) -> tuple[float, float]:
        assert self._usual
        totals = list(accumulate(map(int, map(holds, self._usual())), initial=0))
        counts = [later - earlier for earlier, later in zip(totals, totals[recent:], strict=False)]
        return min(counts) / recent, max(counts) / recent
