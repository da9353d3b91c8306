"""The formats that programs read: JSON Lines, CSV and SPMF's. Each lists the whole answer."""

import csv
import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, TextIO

from cfpmine_host.derive.itemsets import ranked
from cfpmine_host.derive.rules import Rule
from cfpmine_host.output import words
from cfpmine_host.protocol import Message, Notice, Report

_MEASURES = {"count": "SUP", "confidence": "CONF", "lift": "LIFT"}


class Printer:
    """Writes answers in one format."""

    def itemsets(self, report: Report) -> None:
        raise NotImplementedError

    def rules(self, basis: Report, rules: list[Rule]) -> None:
        raise NotImplementedError

    def message(self, message: Notice) -> None:
        """Most formats have no place for an event, a status or an error."""


class JsonLines(Printer):
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, message: Message) -> None:
        if isinstance(message, Report):
            self.itemsets(message)
        else:
            self.message(message)

    def itemsets(self, report: Report) -> None:
        self._answer(report, "itemset", [asdict(itemset) for itemset in report.itemsets])

    def rules(self, basis: Report, rules: list[Rule]) -> None:
        self._answer(basis, "rule", [asdict(rule) for rule in rules])

    def message(self, message: Notice) -> None:
        print(json.dumps(message, separators=(",", ":")), file=self._file)

    def _answer(self, report: Report, kind: str, rows: list[dict[str, Any]]) -> None:
        self.message(report.header)
        for row in rows:
            told = {key: row[key] for key in row if not (report.exact and key.endswith("_max"))}
            self.message({"type": kind, **told})
        self.message({"type": "end", f"{kind}s": len(rows)})


class Csv(Printer):
    """One table for the whole run: each row names its report."""

    def __init__(self) -> None:
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        self._headed = False

    def itemsets(self, report: Report) -> None:
        rows = (
            [_cell(each.items), len(each.items), each.count, each.count_max]
            for each in ranked(report.itemsets)
        )
        self._answer(report, ["items", "size", "count", "count_max"], rows)

    def rules(self, basis: Report, rules: list[Rule]) -> None:
        measures = [measure + bound for measure in _MEASURES for bound in ("", "_max")]
        rows = (
            [_cell(rule.antecedent), _cell(rule.consequent), *map(asdict(rule).get, measures)]
            for rule in rules
        )
        self._answer(basis, ["antecedent", "consequent", *measures], rows)

    def _answer(self, report: Report, columns: list[str], rows: Iterable[list[Any]]) -> None:
        if not self._headed:
            self._writer.writerow([*columns, "first", "last", "exact"])
            self._headed = True
        self._writer.writerows([*row, report.first, report.last, report.exact] for row in rows)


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
        for itemset in in_order:
            print(words.listed(itemset.items, " "), _tags(asdict(itemset), report.exact))

    def rules(self, basis: Report, rules: list[Rule]) -> None:
        self._introduce(basis)
        for rule in rules:
            sides = (words.listed(side, " ") for side in (rule.antecedent, rule.consequent))
            print(" ==> ".join(sides), _tags(asdict(rule), basis.exact))

    def _introduce(self, report: Report) -> None:
        if self._several_reports:
            print("#", words.scope(report))


def _tags(row: dict[str, Any], exact: bool) -> str:
    return " ".join(
        f"#{tag}{bound.upper()}: {row[measure + bound]:.5f}".rstrip("0").rstrip(".")
        for measure, tag in _MEASURES.items()
        if measure in row
        for bound in ([""] if exact else ["", "_max"])
    )
