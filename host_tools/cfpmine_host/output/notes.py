"""What a user should read on standard error, whatever the format; brief however long the run."""

import sys
from collections import Counter

from cfpmine_host.observer import Observer
from cfpmine_host.output import words
from cfpmine_host.output.bar import BAR
from cfpmine_host.protocol import Alert, Event, Failure, Notice, Report, Status

_SHOWN_OF_A_KIND = 5
_ROUTINE_EVENTS = ("start", "adjust")


def tell(note: str) -> None:
    with BAR.suspended():
        print(f"note: {note}", file=sys.stderr)


class Terminal(Observer):
    """Prints a run's notes, and shows its progress. `verdict` is for the end of the output."""

    verdict = ""

    def note(self, text: str) -> None:
        tell(text)

    def warning(self, text: str) -> None:
        tell(text)

    def progress(self, done: int, total: int | None) -> None:
        if total:
            BAR.show(done, total)

    def verified(self, reports: int, itemsets: int, alerts: int) -> None:
        self.verdict = (
            f"Verified: an independent miner agrees with {words.counted(reports, 'report')} "
            f"({words.counted(itemsets, 'itemset')}){words.and_alerts(alerts)}."
        )

    def __enter__(self) -> "Terminal":
        BAR.hide()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        BAR.hide()
        if self.verdict and not failure:
            sys.stdout.flush()
            print(self.verdict, file=sys.stderr)


class Notes:
    """The notes that follow from a run's messages."""

    def __init__(self, format: str) -> None:
        self._promise_shown = format == "table"
        self._alerts_shown = format in ("table", "jsonl")
        self._seen: Counter[str] = Counter()
        self._advised: set[str] = set()

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, Event | Failure) and notice.kind not in _ROUTINE_EVENTS:
            self._describe("event" if isinstance(notice, Event) else "error", notice)
        elif isinstance(notice, Alert) and not self._alerts_shown:
            self._describe("alert line", notice)
        elif isinstance(notice, Status) and notice.warning:
            self._advise(notice.warning, f"the board warns: {words.warning(notice.warning)}")

    def report(self, report: Report) -> None:
        if not self._promise_shown and not words.sound(report):
            self._advise("promise", words.promise(report))
        if not report.complete:
            self._advise(
                "incomplete",
                f"this answer may lack frequent itemsets: counts can be {report.error:,} short, "
                f"and you asked for everything seen {words.counted(report.min_count, 'time')}. "
                f"Raise --support to {report.error + 1} or more; or, for an exact answer, "
                "mine with --algorithm window and no --memory.",
            )

    def close(self) -> None:
        for noun, seen in self._seen.items():
            if seen > _SHOWN_OF_A_KIND:
                rest = words.counted(seen - _SHOWN_OF_A_KIND, f"more {noun}")
                tell(f"{rest} not shown; --format jsonl has them all")

    def _describe(self, noun: str, notice: Alert | Event | Failure) -> None:
        self._seen[noun] += 1
        if self._seen[noun] <= _SHOWN_OF_A_KIND:
            tell(words.describe(notice))

    def _advise(self, topic: str, note: str) -> None:
        if topic not in self._advised:
            self._advised.add(topic)
            tell(note)
