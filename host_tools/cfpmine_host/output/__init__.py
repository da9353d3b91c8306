"""Present what the firmware says: answers on standard output, notes on standard error, a page."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cfpmine_host.derive.itemsets import frequent, maximal
from cfpmine_host.errors import InputError
from cfpmine_host.output.bar import BAR, progress
from cfpmine_host.output.formats import Csv, JsonLines, Printer, Spmf
from cfpmine_host.output.history import History
from cfpmine_host.output.notes import Notes
from cfpmine_host.protocol import Message, Report

__all__ = [
    "check_page_path",
    "positive",
    "add_arguments",
    "add_format_arguments",
    "open_output",
    "open_printer",
    "progress",
]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_format_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("format")
    group.add_argument(
        "--format",
        choices=["table", "jsonl", "csv", "spmf"],
        default="table",
        help="the table (default) shows the best rows; the others list everything",
    )
    group.add_argument("--rows", type=positive, metavar="N", help="rows in the table (default 20)")
    group.add_argument(
        "--limit",
        type=positive,
        default=200_000,
        metavar="N",
        help="refuse an answer of more itemsets or rules than this (default %(default)s)",
    )


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("answer")
    kinds = group.add_mutually_exclusive_group()
    kinds.add_argument("--maximal", action="store_true", help="only itemsets inside no other")
    kinds.add_argument("--all", action="store_true", help="every frequent itemset, closed or not")
    group.add_argument("--html", type=Path, metavar="PAGE", help="also draw the run as a web page")
    add_format_arguments(parser)


def open_printer(arguments: Namespace, several_reports: bool) -> Printer:
    if arguments.format == "jsonl":
        return JsonLines(sys.stdout)
    if arguments.format == "csv":
        return Csv()
    if arguments.format == "spmf":
        return Spmf(several_reports)
    from cfpmine_host.output.table import Tables

    return Tables(arguments.rows)


def check_page_path(page: Path | None, source: str | Path | None) -> None:
    """Refuse now what would otherwise fail, or cost the user a file, after a long run."""
    if page and (page.is_dir() or not page.parent.is_dir()):
        raise InputError(f"cannot write {page}: give --html a file in a folder that exists")
    if page and source and page.resolve() == Path(source).resolve():
        raise InputError(f"--html would overwrite {source}; give the page another name")


class Output:
    """Without --every only the last report is printed: any before it are there for the page."""

    def __init__(self, arguments: Namespace, saved: bool) -> None:
        self._arguments = arguments
        self._every = bool(arguments.every)
        self._holding_back = not self._every and (saved or bool(arguments.html))
        self._printer = open_printer(arguments, self._every)
        self._notes = Notes(arguments.exact, promise_shown=arguments.format == "table")
        self._history = History()
        self._latest: Report | None = None

    def write(self, message: Message) -> None:
        if self._arguments.html:
            self._history.add(message)
        if isinstance(message, Report):
            self._latest = message if self._holding_back else self._print(message)
        elif self._every or message["type"] != "status":
            with BAR.making_way():
                self._notes.message(message)
                self._printer.message(message)

    def finish(self) -> None:
        self._notes.close()
        if not self._latest:
            return
        answer = self._print(self._latest) if self._holding_back else self._latest
        if page := self._arguments.html:
            from cfpmine_host.output.page import write_page

            file = str(self._arguments.file)
            source = "standard input" if file == "-" else Path(file).name
            write_page(page, source, self._history, answer, self._arguments.rows)

    def _print(self, report: Report) -> Report:
        """Print the answer that was asked for, and return it."""
        if self._arguments.maximal:
            report = maximal(report)
        elif self._arguments.all:
            report = frequent(report, self._arguments.limit)
        with BAR.making_way():
            self._printer.itemsets(report)
            self._notes.report(report)
        return report


@contextmanager
def open_output(arguments: Namespace, saved: bool = False) -> Iterator[Output]:
    """Beside its own options, this reads `file`, `every`, `exact` and `top`.

    `saved` says that the messages come from a capture, which may hold any number of reports.
    """
    if arguments.maximal and arguments.top:
        raise InputError(
            "--maximal needs every frequent itemset, and --top leaves some out; "
            "choose a --support, and shorten the table with --rows"
        )
    check_page_path(arguments.html, arguments.file)
    output = Output(arguments, saved)
    yield output
    output.finish()
