"""Print a run's answers in the chosen format, with its notes, and draw its page."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cfpmine_host.output.bar import BAR
from cfpmine_host.output.formats import Csv, JsonLines, Printer, Spmf, Tables
from cfpmine_host.output.notes import Notes
from cfpmine_host.protocol import Message, Notice, Report, Status

FORMATS = ("table", "jsonl", "csv", "spmf")


class Presentation(NamedTuple):
    format: str = "table"
    rows: int = 0  # of a table or a page; 0 for the usual number
    each: bool = False  # whether every report is printed, or only the last
    page: Path | None = None
    files: Sequence[str] = ()  # that the answer is of


class Output:
    """Writes answers and notices as they come."""

    def __init__(self, presentation: Presentation) -> None:
        self._each = presentation.each
        self.printer = _printer(presentation)
        self._notes = Notes(promise_shown=presentation.format == "table")

    def answer(self, report: Report, write: Callable[[Report], None]) -> None:
        """`write` is the method of `printer` that suits the answer."""
        with BAR.suspended():
            write(report)
            sys.stdout.flush()
            self._notes.report(report)

    def notice(self, notice: Notice) -> None:
        if self._each or not isinstance(notice, Status):
            with BAR.suspended():
                self._notes.notice(notice)
                self.printer.notice(notice)

    def close(self) -> None:
        self._notes.close()


def print_itemsets(
    messages: Iterable[Message], presentation: Presentation, derive: Callable[[Report], Report]
) -> None:
    """`derive` makes the answer from a report. Reports that are not printed serve the page."""
    output, page = Output(presentation), None
    if presentation.page:
        from cfpmine_host.output.page import Page

        page = Page(presentation.page, presentation.files)
        messages = page.recorded(messages)
    latest = None
    for message in messages:
        if isinstance(message, Notice):
            output.notice(message)
        elif presentation.each:
            output.answer(latest := derive(message), output.printer.itemsets)
        else:
            latest = message
    output.close()
    if latest and not presentation.each:
        output.answer(latest := derive(latest), output.printer.itemsets)
    if latest and page:
        page.write(latest, presentation.rows)


def _printer(presentation: Presentation) -> Printer:
    match presentation.format:
        case "jsonl":
            return JsonLines(sys.stdout)
        case "csv":
            return Csv()
        case "spmf":
            return Spmf(presentation.each)
    return Tables(presentation.rows)
