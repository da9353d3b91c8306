"""The default format, a short ranked table for people, laid out as plain text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cfpmine_host.derive.ranking import ranked
from cfpmine_host.output import words
from cfpmine_host.protocol import Itemset, Report

if TYPE_CHECKING:
    from cfpmine_host.derive.rules import Rule

ROWS = 20


class Table(NamedTuple):
    report: Report
    noun: str
    total: int  # rows in the whole answer
    cells: list[list[str]]  # the column names, then the rows shown; only the last column is text
    legend: list[str]  # what the levels in those rows mean

    @property
    def left_out(self) -> int:
        return self.total - (len(self.cells) - 1)

    def rows(self) -> list[tuple[str, str]]:
        """Each row's figures, aligned, and its names. An empty table has not even column names."""
        widths = [max(map(len, column)) for column in zip(*self.cells, strict=True)]
        return [
            (" " + "  ".join(map(str.rjust, figures, widths)), names)
            for *figures, names in (self.cells if self.total else [])
        ]

    def heading(self) -> tuple[str, str]:
        """What the answer is, and how far to trust it. A promise with doubts has its own line."""
        gap = " " if words.sound(self.report) else "\n"
        return words.title(self.report, self.total, self.noun) + gap, words.promise(self.report)

    def lines(self) -> list[str]:
        return ["".join(self.heading()), *("  ".join(row) for row in self.rows())]

    def advice(self) -> list[str]:
        if self.left_out:
            # Only a table chooses its rules, or takes a top in the place of a summary.
            csv_is_alike = self.report.kind != "rules" and not self.report.top
            rows = f"--rows {self.total}" + " or --format csv" * csv_is_alike
            return [f"{self.left_out:,} more left out; {rows} lists them all."]
        if self.total:
            return [f"{words.CHANCE} --top 20 lists by count instead."] * bool(self.report.summary)
        return [advice] if (advice := words.if_empty(self.report)) else []


def best_first(report: Report, rows: int = 0) -> list[Itemset]:
    """A summary is in order already. Only so many `rows`, unless that is 0."""
    return (
        list(report.itemsets[: rows or None]) if report.summary else ranked(report.itemsets, rows)
    )


def of_itemsets(report: Report, rows: int = 0) -> Table:
    shown = best_first(report, rows or max(ROWS, report.top, report.summary))
    cells = [["count", "support", *["against chance"] * bool(report.summary), "items"]] + [
        [
            words.between(each.count, each.count_max),
            words.percent(each.count / report.span, each.count_max / report.span),
            *([words.against_chance(each)] if report.summary else []),
            words.listed(each.items),
        ]
        for each in shown
    ]
    legend = words.legend(report, {name for each in shown for name in each.items})
    return Table(report, words.itemset_noun(report), len(report.itemsets), cells, legend)


def of_rules(basis: Report, rules: Sequence["Rule"], rows: int = 0) -> Table:
    shown = rules[: rows or max(ROWS, basis.top)]
    cells = [["count", "confidence", "lift", "rule"]] + [
        [
            words.between(rule.count, rule.count_max),
            words.percent(rule.confidence, rule.confidence_max),
            words.between(rule.lift, rule.lift_max, ".2f"),
            f"{words.listed(rule.antecedent)} => {words.listed(rule.consequent)}",
        ]
        for rule in shown
    ]
    if basis.sort == "leverage":
        column = [words.between(rule.leverage, rule.leverage_max, ".3f") for rule in shown]
        for row, cell in zip(cells, ["leverage", *column], strict=True):
            row.insert(-1, cell)
    legend = words.legend(basis, {name for r in shown for name in r.antecedent + r.consequent})
    return Table(basis, "rule", len(rules), cells, legend)
