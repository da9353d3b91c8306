"""Check saved output against the file that was sent, and tell a lossy link from a wrong answer.

The miner numbers the lines that reach it. After a loss its numbers lag behind the file's, so a
later report is right about a span further on; a report with the loss inside it cannot be checked.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate, islice

from cfpmine_host.errors import InputError, VerificationError
from cfpmine_host.protocol import BROKEN_REPORT, Alert, Event, Failure, Message, Report
from cfpmine_host.verifier.alerts import AlertVerifier
from cfpmine_host.verifier.difference import Difference
from cfpmine_host.verifier.header import check_header
from cfpmine_host.verifier.stream import Stream, Verifier, check_own_window

_MAX_LAG = 10_000
_FILTER_ITEMSETS = 8  # itemsets whose counts single out the lags worth checking in full
_MAX_CANDIDATES = 16


@dataclass
class Verdict:
    right: int = 0
    alerts: int = 0  # that were raised with the right figures
    unchecked: int = 0  # reports and alerts that were damaged, or whose lines were
    lost: int = 0  # lines known or shown not to have been mined


def check_capture(
    messages: Iterable[Message], stream: Stream, length: int, usual: Stream | None = None
) -> Verdict:
    """Raise VerificationError for the first wrong report or alert that no loss explains."""
    audit = _Audit(stream, length, usual)
    for message in messages:
        if isinstance(message, Report):
            audit.report(message)
        elif isinstance(message, Alert) and message.raised and message.recent:
            audit.alert(message)
        elif isinstance(message, Event) and message.kind == "lost":
            audit.verdict.lost = max(audit.verdict.lost, message.lines or 0)
        elif isinstance(message, Failure) and message.kind == BROKEN_REPORT:
            audit.verdict.unchecked += 1
        elif isinstance(message, Failure) and message.kind == "bad-line":
            audit.refusal()
        elif isinstance(message, Event) and message.kind in ("start", "reset", "restored"):
            audit.restart()
    return audit.finish()


class _Audit:
    def __init__(self, stream: Stream, length: int, usual: Stream | None) -> None:
        self.verdict = Verdict()
        self._stream = stream
        self._length = length
        self._verifier = Verifier(stream)
        self._alert_verifier = AlertVerifier(stream, usual)
        self._wrong_alerts: list[VerificationError] = []
        self._has_restarted = False
        self._refused = 0
        self._announced = 0  # lines that the miner knows it missed
        self._lag = 0
        self._lag_is_known = True
        self._last_loss = 0  # every known loss came before the transaction after this one
        self._differences: list[Difference] = []
        self._failing: Report | None = None  # the newest report, if it is among those

    def refusal(self) -> None:
        self._refused += 1

    def restart(self) -> None:
        """The numbers begin again, and the sender may have done likewise or carried on."""
        if self.verdict.right or self.verdict.alerts or self.verdict.unchecked:
            self._has_restarted = True
            self._announced = self._refused = self._lag = self._last_loss = 0
            self._lag_is_known = False

    def alert(self, alert: Alert) -> None:
        """A capture may have missed the line that cleared one, so each is taken by itself."""
        try:
            self._alert_verifier.check(alert)
            self._alert_verifier.check(Alert({**alert.fields, "state": "cleared"}))
            self.verdict.alerts += 1
        except VerificationError as error:
            self._wrong_alerts.append(error)

    def report(self, report: Report) -> None:
        if report.kind not in ("", "summary"):
            raise InputError("this capture was made with --maximal or --all; verify a plain one")
        # No loss excuses these.
        check_header(report)
        if report.exact and report.transactions:
            check_own_window(report)

        if (lost := report.lost + self._refused) > self._announced:
            self._announced, self._last_loss, self._lag_is_known = lost, report.last, False
        self._failing = None
        try:
            self._verifier.check(report, self._lag)
        except Difference as difference:
            if self._lag_is_known and report.first > self._last_loss:
                self._differences.append(difference)
                self._failing = report
            elif (lag := self._find_lag(report)) is None:
                self.verdict.unchecked += 1
            else:
                self._lag, self._lag_is_known = lag, report.first > self._last_loss
                self.verdict.right += 1
        else:
            self.verdict.right += 1
        self.verdict.lost = max(self.verdict.lost, self._announced, self._lag)

    def finish(self) -> Verdict:
        """A link can also lose lines unnoticed. Then the last report fits further on."""
        if self._differences:
            lag = self._failing and self._find_lag(self._failing)
            if not lag:
                raise VerificationError(f"{self._differences[0]}{self._caveat()}")
            self.verdict.right += 1
            self.verdict.unchecked += len(self._differences) - 1
            self.verdict.lost = max(self.verdict.lost, lag)
        if self._wrong_alerts and not (self.verdict.lost or self._refused or self._has_restarted):
            raise self._wrong_alerts[0]
        self.verdict.unchecked += len(self._wrong_alerts)
        return self.verdict

    def _caveat(self) -> str:
        """An unnoticed loss within the last report's span looks just like a wrong answer."""
        if not self._failing or self._failing.last + self._lag >= self._length:
            return ""
        return (
            ". No loss was announced, but the capture ends before the file does, so the link "
            "may have dropped lines unnoticed; `cfpmine verify --port` leaves the link out of it"
        )

    def _find_lag(self, report: Report) -> int | None:
        """A number of missed lines after which `report` is right, the announced one first."""
        lags = range(min(self._length - report.last, self._announced + _MAX_LAG) + 1)
        lines = list(islice(self._stream(), report.first - 1, report.last + len(lags)))
        candidates = sorted(lags, key=lambda lag: abs(lag - self._announced))
        for itemset in report.itemsets[:_FILTER_ITEMSETS]:
            seen = list(accumulate(map(frozenset(itemset.items).issubset, lines), initial=0))
            candidates = [
                lag
                for lag in candidates
                if itemset.count <= seen[lag + report.span] - seen[lag] <= itemset.count_max
            ]
        for lag in candidates[:_MAX_CANDIDATES]:
            try:
                self._verifier.check(report, lag)
            except Difference:
                continue
            return lag
        return None
