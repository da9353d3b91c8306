"""The formats of an answer. The table shows the best rows; the others list them all."""

import csv
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, TextIO

from cfpmine_host.output import table, words
from cfpmine_host.output.notes import tell
from cfpmine_host.protocol import Alert, Itemset, ItemsetLines, Message, Notice, Report

if TYPE_CHECKING:
    from cfpmine_host.derive.rules import Rule

_SPMF_TAGS = {"count": "SUP", "confidence": "CONF", "lift": "LIFT"}
_RULE_MEASURES = tuple(_SPMF_TAGS)


class Printer:
    """Writes answers in one format."""

    def itemsets(self, report: Report) -> None:
        raise NotImplementedError

    def rules(self, basis: Report, rules: Sequence["Rule"]) -> None:
        raise NotImplementedError

    def notice(self, notice: Notice) -> None:
        """Most formats have no place for an alert, an event, a status or an error."""

    def conclude(self, sentence: str) -> None:
        """Only a table is read by people, so elsewhere this is a note."""
        tell(sentence)


class Tables(Printer):
    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._latest = ""  # what was printed last: a table or an alert

    def itemsets(self, report: Report) -> None:
        self._print(table.of_itemsets(report, self._rows))

    def rules(self, basis: Report, rules: Sequence["Rule"]) -> None:
        self._print(table.of_rules(basis, rules, self._rows))

    def notice(self, notice: Notice) -> None:
        if not isinstance(notice, Alert):
            return
        if self._latest == "table":
            print()
        self._latest = "alert"
        if sys.stdout.isatty():
            from cfpmine_host.output import styled

            styled.print_alert(notice)
        else:
            print(words.describe(notice))

    def conclude(self, sentence: str) -> None:
        print(f"\n{sentence}")

    def _print(self, shown: table.Table) -> None:
        if self._latest:
            print()
        self._latest = "table"
        if sys.stdout.isatty():
            from cfpmine_host.output import styled  # rich takes longer to load than most runs

            styled.print_table(shown)
        else:
            print(*shown.lines(), *shown.advice(), *shown.legend, sep="\n")


class JsonLines(Printer):
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def itemsets(self, report: Report) -> None:
        """The firmware's own lines go out as they came, unless a name in them needs escaping."""
        itemsets = report.itemsets
        if isinstance(itemsets, ItemsetLines) and itemsets.text.isascii():
            lines: Iterable[str] = [itemsets.text.decode("ascii")]
        else:
            lines = (_itemset_line(itemset, report.exact) for itemset in itemsets)
        self._answer(report, lines, {"itemsets": len(itemsets)})

    def rules(self, basis: Report, rules: Sequence["Rule"]) -> None:
        keys = list(_with_bounds(_RULE_MEASURES, not basis.exact))
        lines = (
            f'{{"type":"rule","antecedent":{_array(rule.antecedent)}'
            f',"consequent":{_array(rule.consequent)}'
            + "".join([f',"{key}":{getattr(rule, key)}' for key in keys])
            + "}\n"
            for rule in rules
        )
        self._answer(basis, lines, {"rules": len(rules)})

    def notice(self, notice: Notice) -> None:
        self._object(notice.fields)

    def _answer(self, report: Report, lines: Iterable[str], total: Mapping[str, int]) -> None:
        self._object(report.header())
        self._file.writelines(lines)
        self._object({"type": "end", **total})

    def _object(self, fields: Mapping[str, object]) -> None:
        self._file.write(json.dumps(fields, separators=(",", ":")) + "\n")


def as_json_lines(message: Message) -> bytes:
    printer = JsonLines(text := io.StringIO())
    if isinstance(message, Report):
        printer.itemsets(message)
    else:
        printer.notice(message)
    return text.getvalue().encode()


_json_string = lru_cache(words.NAMES_CACHED)(json.dumps)


def _array(names: Iterable[str]) -> str:
    return f"[{','.join(map(_json_string, names))}]"


def _itemset_line(itemset: Itemset, exact: bool) -> str:
    more = "" if exact else f',"count_max":{itemset.count_max}'
    if itemset.expected is not None:
        more += f',"expected":{itemset.expected}'
    return f'{{"type":"itemset","items":{_array(itemset.items)},"count":{itemset.count}{more}}}\n'


def _with_bounds(measures: Iterable[str], bounds: bool = True) -> Iterator[str]:
    for measure in measures:
        yield from (measure, f"{measure}_max") if bounds else (measure,)


class Csv(Printer):
    """One table for the whole run: each row names its report."""

    def __init__(self) -> None:
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        self._report_columns: list[str] = []

    def itemsets(self, report: Report) -> None:
        keys = ["count", "count_max", *["expected"] * bool(report.summary)]
        figures = attrgetter(*keys)
        rows = (
            [_cell(each.items), len(each.items), *figures(each)]
            for each in table.best_first(report)
        )
        self._answer(report, ["items", "size", *keys], rows)

    def rules(self, basis: Report, rules: Sequence["Rule"]) -> None:
        keys = list(_with_bounds(_RULE_MEASURES))
        rows = (
            [_cell(rule.antecedent), _cell(rule.consequent), *[getattr(rule, key) for key in keys]]
            for rule in rules
        )
        self._answer(basis, ["antecedent", "consequent", *keys], rows)

    def _answer(self, report: Report, columns: list[str], rows: Iterable[list[object]]) -> None:
        if not self._report_columns:
            times = ["first_time", "last_time"] if report.last_time else []
            self._report_columns = ["first", "last", "exact", *times]
            self._writer.writerow(columns + self._report_columns)
        of_report = list(map(report.header().get, self._report_columns))
        self._writer.writerows(row + of_report for row in rows)


def _cell(names: Iterable[str]) -> str:
    """A JSON array: no spreadsheet takes it for a formula, a number or a date.

    Spreadsheets that split at semicolons find none to start a new cell at.
    """
    ordered = sorted(names, key=words.natural_order)
    return f"[{', '.join(map(words.quoted, ordered))}]".replace(";", r"\u003b")


class Spmf(Printer):
    def __init__(self, several_reports: bool) -> None:
        self._several_reports = several_reports

    def itemsets(self, report: Report) -> None:
        self._introduce(report)
        in_order = sorted(
            report.itemsets,
            key=lambda each: (len(each.items), sorted(map(words.natural_order, each.items))),
        )
        for itemset in report.itemsets if report.summary else in_order:
            print(words.listed(itemset.items, " "), _tags(itemset, ["count"], report.exact))

    def rules(self, basis: Report, rules: Sequence["Rule"]) -> None:
        self._introduce(basis)
        for rule in rules:
            sides = (words.listed(side, " ") for side in (rule.antecedent, rule.consequent))
            print(" ==> ".join(sides), _tags(rule, _RULE_MEASURES, basis.exact))

    def _introduce(self, report: Report) -> None:
        if self._several_reports:
            print("#", words.scope(report))


def _tags(row: "Itemset | Rule", measures: Iterable[str], exact: bool) -> str:
    return " ".join(
        f"#{_SPMF_TAGS[name]}{bound.upper()}: {_trimmed(getattr(row, name + bound))}"
        for name in measures
        for bound in ([""] if exact else ["", "_max"])
    )


def _trimmed(number: float) -> str:
    return f"{number:.5f}".rstrip("0").rstrip(".")
