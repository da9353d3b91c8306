"""Check a report's itemsets against the transactions that it covers.

LC-CloStream's three theorems are checked with the report's `error` in place of εN. An exact report
is the case where that error is 0: the theorems then demand every closed itemset, with its count.
"""

import math
from collections import Counter

from cfpmine_host.protocol import Itemset, Report
from cfpmine_host.verifier.difference import Difference, shown
from cfpmine_host.verifier.span import Index, Span, Transaction, without_rare_names

# A board works out expected counts in single precision, and writes four digits of them.
_PRECISION, _NEGLIGIBLE = 0.002, 1e-29


def check_itemsets(report: Report, transactions: Counter[Transaction]) -> None:
    """Raise Difference unless the report holds only what is true, and all that is required."""
    if len(report.itemsets) > (most := report.top or report.summary or len(report.itemsets)):
        kind = "summary of" if report.summary else "top"
        raise Difference(report, f"{len(report.itemsets)} itemsets are not a {kind} {most}")
    least = min([_required_count(report), *(itemset.count for itemset in report.itemsets)])
    names = (name for itemset in report.itemsets for name in itemset.items)
    span = Span(without_rare_names(transactions, least, names))
    reported: set[frozenset[str]] = set()
    for itemset in report.itemsets:
        items = frozenset(itemset.items)
        if items in reported or len(items) < len(itemset.items):
            raise Difference(report, f"{shown(itemset.items)} is a repeat, or has one")
        if fault := _wrongly_present(report, itemset, span):
            raise Difference(report, fault)
        reported.add(items)
    if report.summary:  # Which itemsets are best is the firmware's choice, so none is missing.
        _check_expectations(report, span)
        return

    estimates = _Estimates(report)
    for items, count in span.closed(_required_count(report), report.containing):
        if len(items) >= report.min_size and items not in reported:
            if fault := _wrongly_absent(report, items, count, estimates.of(items), span):
                raise Difference(report, fault)


def _check_expectations(report: Report, span: Span) -> None:
    for itemset in report.itemsets:
        shares = (span.count(span.columns[name]) / report.span for name in itemset.items)
        due, said = report.span * math.prod(shares), itemset.expected or 0
        if not math.isclose(said, due, rel_tol=_PRECISION, abs_tol=_NEGLIGIBLE):
            fault = f"is expected {due:.4g} times by chance, not {said:g}"
            raise Difference(report, f"{shown(itemset.items)} {fault}")
        if len(itemset.items) < 2 or itemset.count <= due:
            raise Difference(report, f"{shown(itemset.items)} is extra: chance explains its count")


def _wrongly_present(report: Report, itemset: Itemset, span: Span) -> str | None:
    items, low, high = itemset.items, itemset.count, itemset.count_max
    rows = span.rows_with(items)
    count = span.count(rows)
    if not count or not items:
        return f"{shown(items)} is extra: it is empty or never occurs"
    if report.exact and not low == count == high:
        return f"{shown(items)} has count {count}, not {high if low == count else low}"
    if not low <= count <= high:
        return f"{shown(items)} has count {count}, outside {low}..{high} (Theorem 3)"
    if high - low > report.error:
        return f"{shown(items)} has the range {low}..{high}, wider than the error {report.error}"
    if high < report.min_count:
        return f"{shown(items)} is extra: {high} is below the least count, {report.min_count}"
    if len(closure := span.closure(rows)) > len(items):
        return f"{shown(items)} is extra: it is not closed, since {shown(closure)} is as frequent"
    if len(items) < report.min_size or not set(report.containing) <= set(items):
        return f"{shown(items)} is extra: it is too small, or lacks a name that was asked for"
    return None


def _required_count(report: Report) -> int:
    """The true count from which the report must account for an itemset."""
    if report.summary:
        return report.span + 1
    required = max(report.min_count, report.error + 1)
    if report.top and len(report.itemsets) == report.top:
        # A tie with the last place may go either way.
        required = max(required, min(itemset.count_max for itemset in report.itemsets) + 1)
    return required


def _wrongly_absent(
    report: Report, items: frozenset[str], count: int, estimate: int | None, span: Span
) -> str | None:
    """A frequent closed itemset may be absent only if a reported superset stands in for it."""
    if estimate is not None and count <= estimate + report.error:
        return None
    missing = f"{shown(items)}, with count {count}, is missing"
    if report.exact:
        return missing
    if estimate is None:
        return f"{missing}, and is inside no reported itemset (Theorem 2)"
    rows = span.rows_with(items)
    extended = (span.count(rows & span.columns[name]) for name in span.columns.keys() - items)
    if count - max(extended, default=0) > report.error:
        return f"{missing}, though no superset comes within the error of it (Theorem 1)"
    return f"{missing}, and its estimate, {estimate}, is off by more than the error (Theorem 3)"


class _Estimates:
    """The paper's F: the count of the reported superset that has the highest upper bound."""

    def __init__(self, report: Report) -> None:
        self._best_last = sorted(report.itemsets, key=lambda each: (each.count_max, each.count))
        self._index = Index([itemset.items for itemset in self._best_last])

    def of(self, items: frozenset[str]) -> int | None:
        supersets = self._index.rows_with(items)
        return self._best_last[supersets.bit_length() - 1].count if supersets else None
