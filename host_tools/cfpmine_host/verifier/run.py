"""Check a run that we drive ourselves, and so know what was sent and what was asked."""

from cfpmine_host.protocol import Alert, Event, Question, Report
from cfpmine_host.verifier.alerts import AlertVerifier
from cfpmine_host.verifier.header import check_question
from cfpmine_host.verifier.stream import Stream, Verifier


class RunVerifier:
    def __init__(self, stream: Stream, usual: Stream | None = None) -> None:
        """`usual` gives the transactions of the baseline, if there is one."""
        self._verifier = Verifier(stream)
        self._alert_verifier = AlertVerifier(stream, usual)
        self._span_start = 1
        self.reports = self.itemsets = self.alerts = 0  # that have passed

    def record(self, event: Event) -> None:
        """LC-CloStream may begin a new span before its counts overflow, if it says so."""
        match event:
            case Event(kind="span", reason="counts", at=int(at), transactions=int(transactions)):
                self._span_start = at - transactions + 1

    def check_alert(self, alert: Alert) -> None:
        self._alert_verifier.check(alert)
        self.alerts += alert.raised

    def check(self, report: Report, question: Question, window: int | None) -> None:
        """Raise Difference unless `report` is the right answer to `question`."""
        check_question(report, question, window, self._span_start)
        self._verifier.check(report)
        self.reports += 1
        self.itemsets += len(report.itemsets)
