"""The default format: a short ranked table for people.

Cells are rich `Text`, never strings, so that no name is read as markup.
"""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from cfpmine_host.derive.itemsets import ranked
from cfpmine_host.derive.rules import Rule
from cfpmine_host.output import words
from cfpmine_host.output.formats import Printer
from cfpmine_host.protocol import Report

_UNWRAPPED = 1_000_000  # In a file or a pipe, a row stays on one line.


class Tables(Printer):
    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._console = Console()
        if not self._console.is_terminal:
            self._console.width = _UNWRAPPED
        self._first = True

    def itemsets(self, report: Report) -> None:
        rows = self._rows or max(20, report.top)
        table = itemset_table(report, rows)
        self._print(report, table, len(report.itemsets), words.itemset_noun(report), "--support")

    def rules(self, basis: Report, rules: list[Rule]) -> None:
        table = _table(["count", "confidence", "lift"], "rule")
        for rule in rules[: self._rows or 20]:
            table.add_row(
                Text(words.between(rule.count, rule.count_max)),
                Text(words.percent(rule.confidence, rule.confidence_max)),
                Text(words.between(rule.lift, rule.lift_max, ".2f")),
                Text.assemble(
                    words.listed(rule.antecedent), (" => ", "cyan"), words.listed(rule.consequent)
                ),
            )
        self._print(basis, table, len(rules), "rule", "--support or --confidence")

    def _print(self, report: Report, table: Table, total: int, noun: str, knobs: str) -> None:
        if not self._first:
            print()
        self._first = False
        self._console.print(heading(report, total, noun))
        if total:
            with self._console.capture() as capture:
                self._console.print(table)
            print(*(line.rstrip() for line in capture.get().splitlines()), sep="\n")
        if left_out := total - table.row_count:
            advice = f"{left_out:,} more left out; --rows {total} or --format csv lists them all."
            self._console.print(Text(advice, "dim"))
        elif not total and report.span:
            self._console.print(Text(f"A lower {knobs} may find some.", "dim"))


def heading(report: Report, total: int, noun: str) -> Text:
    gap, colour = (" ", "green") if words.sound(report) else ("\n", "yellow")
    return Text.assemble(
        (words.counted(total, noun), "bold"),
        f" in {words.scope(report)}.{gap}",
        (words.promise(report), colour),
    )


def itemset_table(report: Report, rows: int) -> Table:
    table = _table(["count", "support"], "items")
    for itemset in ranked(report.itemsets)[:rows]:
        table.add_row(
            Text(words.between(itemset.count, itemset.count_max)),
            Text(words.percent(itemset.count / report.span, itemset.count_max / report.span)),
            Text(words.listed(itemset.items)),
        )
    return table


def _table(figures: list[str], names: str) -> Table:
    columns = [Column(figure, justify="right", no_wrap=True) for figure in figures]
    return Table(*columns, Column(names, overflow="fold"), box=None, header_style="dim")
