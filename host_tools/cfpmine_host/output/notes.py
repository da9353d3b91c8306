"""What a user should hear on standard error, whatever the format; brief however long the run."""

import sys
from collections import Counter

from cfpmine_host.output import words
from cfpmine_host.protocol import Notice, Report

_TOLD_OF_A_KIND = 5
_ROUTINE_EVENTS = ("start", "adjust")


def tell(note: str) -> None:
    print(f"note: {note}", file=sys.stderr)


class Notes:
    def __init__(self, exact_wanted: bool, promise_shown: bool) -> None:
        self._exact_wanted = exact_wanted
        self._promise_shown = promise_shown
        self._seen: Counter[str] = Counter()
        self._advised: set[str] = set()

    def message(self, message: Notice) -> None:
        kind = message["type"]
        if kind in ("event", "error") and message.get("event") not in _ROUTINE_EVENTS:
            self._seen[kind] += 1
            if self._seen[kind] <= _TOLD_OF_A_KIND:
                tell(words.happening(message))

    def report(self, report: Report) -> None:
        if not self._promise_shown and not words.sound(report):
            self._advise("promise", words.promise(report))
        if self._exact_wanted and not report.exact:
            self._advise(
                "exact",
                "--exact needs the window's lines, and the miner does not hold them, so this "
                "answer is approximate. To keep them, raise --memory or lower --window, and leave "
                "--algorithm at auto.",
            )
        if not report.complete:
            self._advise(
                "incomplete",
                f"this answer may lack frequent itemsets: counts can be {report.error:,} short, "
                f"and you asked for everything seen {words.counted(report.min_count, 'time')}. "
                f"Raise --support to {report.error + 1} or more, or make the error smaller with "
                "more --memory (and a lower --epsilon, if you set one).",
            )

    def close(self) -> None:
        for kind, seen in self._seen.items():
            if seen > _TOLD_OF_A_KIND:
                untold = words.counted(seen - _TOLD_OF_A_KIND, f"more {kind}")
                tell(f"{untold} not shown; --format jsonl has them all")

    def _advise(self, topic: str, note: str) -> None:
        if topic not in self._advised:
            self._advised.add(topic)
            tell(note)
