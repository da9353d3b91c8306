"""What `mine()` and `rules()` return: a sequence, best first, that knows what it covers."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self, TypeVar, overload

from cfpmine_host.derive.rules import Rule
from cfpmine_host.output import table, words
from cfpmine_host.protocol import Alert, Itemset, Report

if TYPE_CHECKING:
    import pandas

Row = TypeVar("Row")


class MiningWarning(UserWarning):
    """The answer is approximate, or is probably not the one that was meant."""


class _Answer(Sequence[Row]):
    def __init__(self, report: Report, rows: Sequence[Row]) -> None:
        self._report = report
        self._rows = rows
        self.exact = report.exact
        self.complete = report.complete
        self.error = report.error
        self.min_count = report.min_count
        self.transactions = report.span
        self.first, self.last = report.first, report.last
        self.first_time, self.last_time = report.first_time, report.last_time
        self.levels = report.levels
        self.notes: list[str] = []
        self.earlier: list[Self] = []

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self._rows[index]

    def __repr__(self) -> str:
        shown = self._table()
        remark = f"{shown.left_out:,} more left out; to_pandas() lists them all."
        return "\n".join([*shown.lines(), *[remark] * bool(shown.left_out), *shown.legend])

    @abstractmethod
    def _table(self) -> table.Table: ...

    def _frame(self, sides: dict[str, str], measures: Sequence[str]) -> "pandas.DataFrame":
        """Columns of sets, from the rows' attributes, and `support` and the other measures."""
        import pandas

        columns = {
            name: pandas.Series([frozenset(getattr(row, side)) for row in self], dtype=object)
            for name, side in sides.items()
        }
        for bound in [""] if self.exact else ["", "_max"]:
            for measure in measures:
                kind = int if measure == "count" else float
                figures = [getattr(row, measure + bound) for row in self]
                columns[measure + bound] = pandas.Series(figures, dtype=kind)
        frame = pandas.DataFrame(columns)
        frame.insert(0, "support", frame["count"] / max(self.transactions, 1))
        return frame


class Itemsets(_Answer[Itemset]):
    """Itemsets, the most frequent first; or a summary, the best first."""

    alerts: Sequence[Alert] = ()

    def __repr__(self) -> str:
        return "\n".join([*map(words.describe, self.alerts), super().__repr__()])

    def to_pandas(self) -> "pandas.DataFrame":
        """mlxtend's `support` and `itemsets`, and `count`; `count_max` too if it is approximate.

        A summary also has `expected`, the count if the items were independent.
        """
        measures = ["count", "expected"] if self._report.summary else ["count"]
        return self._frame({"itemsets": "items"}, measures)

    def _table(self) -> table.Table:
        return table.of_itemsets(self._report)


class Rules(_Answer[Rule]):
    """Association rules, the surest first."""

    def to_pandas(self) -> "pandas.DataFrame":
        """mlxtend's `antecedents`, `consequents`, `support`, `confidence` and `lift`, and `count`.

        An approximate answer has the upper bounds too, in columns that end in `_max`.
        """
        sides = {"antecedents": "antecedent", "consequents": "consequent"}
        frame = self._frame(sides, ["confidence", "lift", "count"])
        frame.insert(len(sides), "support", frame.pop("support"))
        return frame

    def _table(self) -> table.Table:
        return table.of_rules(self._report, self._rows)
