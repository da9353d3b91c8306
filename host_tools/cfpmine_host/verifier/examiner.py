"""Check a run that we drive ourselves, and so know what was sent and what was asked."""

from cfpmine_host.output.words import counted
from cfpmine_host.protocol import Notice, Question, Report
from cfpmine_host.verifier.header import check_question
from cfpmine_host.verifier.stream import Stream, Verifier


class Examiner:
    def __init__(self, stream: Stream, window: int | None) -> None:
        self._verifier = Verifier(stream)
        self._window = window
        self._began = 1
        self._reports = self._itemsets = 0

    def hear(self, notice: Notice) -> None:
        """LC-CloStream may begin a new span before its counts overflow, if it says so."""
        if notice.get("event") == "span" and notice["reason"] == "counts":
            self._began = notice["at"] - notice["transactions"] + 1

    def check(self, report: Report, question: Question) -> None:
        """Raise Difference unless `report` is the right answer to `question`."""
        check_question(report, question, self._window, self._began)
        self._verifier.check(report)
        self._reports += 1
        self._itemsets += len(report.itemsets)

    def verdict(self) -> str:
        return (
            f"Verified: an independent miner agrees with {counted(self._reports, 'report')} "
            f"({counted(self._itemsets, 'itemset')})."
        )
