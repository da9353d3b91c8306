"""Print a run's answers in the chosen format, with its notes."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cfpmine_host.output import words
from cfpmine_host.output.bar import BAR
from cfpmine_host.output.episodes import Episodes
from cfpmine_host.output.formats import Csv, JsonLines, Printer, Spmf, Tables
from cfpmine_host.output.notes import Notes
from cfpmine_host.protocol import Message, Notice, Report, Standing, Status

FORMATS = ("table", "jsonl", "csv", "spmf")


class Presentation(NamedTuple):
    format: str = "table"
    rows: int = 0  # of a table or a page; 0 for the usual number
    each: bool = False  # whether every report is printed, or only the last
    watched: bool = False  # whether there is a baseline, so that having no alerts is news


class Output:
    """Writes answers and notices as they come."""

    def __init__(self, presentation: Presentation) -> None:
        self._each = presentation.each
        self.printer = _printer(presentation)
        self._notes = Notes(presentation.format)

    def answer(self, report: Report, write: Callable[[Report], None]) -> None:
        """`write` is the method of `printer` that suits the answer."""
        with BAR.suspended():
            write(report)
            sys.stdout.flush()
            self._notes.report(report)

    def notice(self, notice: Notice) -> None:
        self._notes.notice(notice)
        if self._each or not isinstance(notice, Status):
            with BAR.suspended():
                self.printer.notice(notice)

    def close(self) -> None:
        self._notes.close()


def print_itemsets(
    messages: Iterable[Message], presentation: Presentation, derive: Callable[[Report], Report]
) -> Report | None:
    """`derive` makes an answer from a report. The last answer is returned."""
    output, episodes, latest = Output(presentation), Episodes(), None
    for message in messages:
        if isinstance(message, Standing) and presentation.format != "jsonl":  # which has the list
            for alert in episodes.unheard(message):
                output.notice(alert)
        episodes.add(message)
        if isinstance(message, Notice):
            output.notice(message)
        elif presentation.each:
            output.answer(latest := derive(message), output.printer.itemsets)
        else:
            if latest and latest.last == message.last and words.too_few(latest):
                output.answer(derive(latest), output.printer.itemsets)  # it says why this one came
            latest = message
    output.close()
    if latest and not presentation.each:
        output.answer(latest := derive(latest), output.printer.itemsets)
    if episodes.total or presentation.watched:
        output.printer.conclude(words.alert_total(episodes.total, len(episodes.standing)))
    return latest


def _printer(presentation: Presentation) -> Printer:
    match presentation.format:
        case "jsonl":
            return JsonLines(sys.stdout)
        case "csv":
            return Csv()
        case "spmf":
            return Spmf(presentation.each)
    return Tables(presentation.rows)
