"""Reports and captures for the tests of derived answers and of output, made by brute force."""

import itertools
import json
from dataclasses import replace

from cfpmine_host.protocol import Itemset, Report

HOSTILE = [
    'say"hi"',
    "back\\slash",
    "<script>document.title='owned'</script>",
    '"><img src=x onerror=alert(1)>',
    "\x1b[2J\x1b]0;owned\x07",
    "\x9b31m\u202ereversed",
    "[bold red]markup[/]",
    ":smile:",
    "{{7*7}}",
    "=1+1",
    "@SUM(A1)",
    "a;=2+2",
    "whole milk",
    "two\nlines",
    "#SUP:",
    "==>",
    "01",
    "NA",
    "température",
]


def subsets(items):
    items = sorted(items)
    sizes = range(1, len(items) + 1)
    return [frozenset(part) for size in sizes for part in itertools.combinations(items, size)]


def supports(transactions, min_count=1):
    counts = {}
    for transaction in transactions:
        for part in subsets(transaction):
            counts[part] = counts.get(part, 0) + 1
    return {items: count for items, count in counts.items() if count >= min_count}


def report_of(rows, last=100, **header):
    """`rows` are (names, count) or (names, count, count_max)."""
    defaults = {"type": "report", "algorithm": "cfp-mine", "exact": True, "complete": True}
    defaults |= {"first": 1, "last": last, "min_count": 1, "error": 0}
    itemsets = [Itemset(tuple(row[0]), row[1], row[-1]) for row in rows]
    return replace(Report.from_header(defaults | header), itemsets=itemsets)


def closed_report(transactions, min_count=1, **cuts):
    counts = supports(transactions, min_count)
    rows = [
        (sorted(items), count)
        for items, count in counts.items()
        if not any(items < other and counts[other] == count for other in counts)
        and len(items) >= cuts.get("min_size", 1)
        and items.issuperset(cuts.get("containing", ()))
    ]
    rows = sorted(rows, key=lambda row: -row[1])[: cuts.get("top") or None]
    return report_of(rows, len(transactions), min_count=min_count, **cuts)


def approximate_report(rows, error, **header):
    header = {"min_count": error + 1, **header}
    complete = error < header["min_count"]
    return report_of(
        rows, algorithm="lc-clostream", exact=False, complete=complete, error=error, **header
    )


def summary_of(rows, last=100, **header):
    """`rows` are (names, count, expected)."""
    itemsets = [Itemset(tuple(names), count, count, expected) for names, count, expected in rows]
    return replace(report_of([], last, kind="summary", summary=10, **header), itemsets=itemsets)


def cleared(items, at, change="more"):
    return {"type": "alert", "state": "cleared", "change": change, "items": items, "at": at}


def raised(items, at, change="more"):
    figures = (0.85, [0.0, 0.2]) if change == "more" else (0.1, [0.9, 1])
    figures = dict(zip(["share", "usual"], figures, strict=True))
    return cleared(items, at, change) | {"state": "raised", "recent": 20, **figures}


def save(path, *messages):
    lines = []
    for message in messages:
        if isinstance(message, Report):
            lines.append(message.header())
            for each in message.itemsets:
                bounds = {"count": each.count, "count_max": each.count_max}
                bounds |= {} if each.expected is None else {"expected": each.expected}
                lines.append({"type": "itemset", "items": each.items, **bounds})
            lines.append({"type": "end", "itemsets": len(message.itemsets)})
        else:
            lines.append(message)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
