"""Present what the firmware says: answers on standard output, notes on standard error, a page."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cfpmine_host.derive.itemsets import frequent, maximal
from cfpmine_host.errors import InputError
from cfpmine_host.output.bar import BAR, progress
from cfpmine_host.output.formats import Csv, JsonLines, Printer, Spmf
from cfpmine_host.output.notes import Notes
from cfpmine_host.protocol import Message, Report

__all__ = ["add_arguments", "add_format_arguments", "open_output", "open_printer", "progress"]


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
        help="refuse to derive more itemsets or rules than this (default %(default)s)",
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
        return JsonLines()
    if arguments.format == "csv":
        return Csv()
    if arguments.format == "spmf":
        return Spmf(several_reports)
    from cfpmine_host.output.table import Tables

    return Tables(arguments.rows)


class Output:
    """Prints every report with --every, otherwise the last: those before it are for the page."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._every = bool(arguments.every)
        self._printer = open_printer(arguments, self._every)
        self._notes = Notes(arguments.exact, promise_shown=arguments.format == "table")
        self._pending: Report | None = None

    def write(self, message: Message) -> None:
        if isinstance(message, Report):
            if self._every or not self._arguments.html:
                self._print(message)
            else:
                self._pending = message
        elif self._every or message["type"] != "status":
            with BAR.making_way():
                self._notes.message(message)
                self._printer.message(message)

    def finish(self) -> None:
        if self._pending:
            self._print(self._pending)
        self._notes.close()

    def _print(self, report: Report) -> None:
        if self._arguments.maximal:
            report = maximal(report)
        elif self._arguments.all:
            report = frequent(report, self._arguments.limit)
        with BAR.making_way():
            self._printer.itemsets(report)
            self._notes.report(report)


@contextmanager
def open_output(arguments: Namespace) -> Iterator[Output]:
    """Beside its own options, this reads `file`, `every`, `exact` and `top`."""
    if arguments.maximal and arguments.top:
        raise InputError(
            "--maximal needs every frequent itemset, and --top leaves some out; "
            "choose a --support, and shorten the table with --rows"
        )
    output = Output(arguments)
    yield output
    output.finish()
