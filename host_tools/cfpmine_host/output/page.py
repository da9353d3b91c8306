"""One self-contained web page about a run. It has no scripts, and fetches nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import jinja2

from cfpmine_host.derive.itemsets import ranked
from cfpmine_host.derive.lattice import Lattice
from cfpmine_host.errors import InputError
from cfpmine_host.output import charts, words
from cfpmine_host.output.charts import Axis
from cfpmine_host.output.history import History
from cfpmine_host.protocol import Itemset, Report

_PATTERNS = 12
_GAUGES = {"Nodes": ("nodes", 1), "Free heap in KiB": ("free_heap", 1024)}


@dataclass
class _Pattern:
    """Its support in each report that tells it, as (start, end, share of the transactions)."""

    itemset: Itemset
    at_least: list[tuple[int, int, float]] = field(default_factory=list)
    at_most: list[tuple[int, int, float]] = field(default_factory=list)

    @cached_property
    def scale(self) -> Axis:
        return Axis(0, max((share for *_, share in self.at_most), default=1))


def write_page(path: Path, source: str, history: History, answer: Report, rows: int) -> None:
    """`answer` is the latest report, or what was derived from it."""
    times = [_start_of_reports(history), history.reports.kept[-1].at]
    times += [sample.at for sample in history.statuses.kept + history.events]
    start, end = min(times), max(*times, min(times) + 1)
    patterns = [_Pattern(itemset) for itemset in ranked(answer.itemsets)[: rows or _PATTERNS]]
    _trace(patterns, history)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0], "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        words=words,
        charts=charts,
        source=source,
        answer=answer,
        history=history,
        patterns=patterns,
        items=_columns(patterns),
        time=Axis(start, end),
        gauges=_gauges(history),
        approximate=_approximate_stretches(history, start, end),
    )
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _start_of_reports(history: History) -> int:
    first = history.reports.kept[0]
    return first.at - first.value.span


def _trace(patterns: Sequence[_Pattern], history: History) -> None:
    start = _start_of_reports(history)
    for sample in history.reports.kept:
        report, lattice = sample.value, Lattice(sample.value)
        for pattern in patterns:
            if known := lattice.look_up(pattern.itemset.items):
                pattern.at_least.append((start, sample.at, known.count / report.span))
                pattern.at_most.append((start, sample.at, known.count_max / report.span))
        start = sample.at


def _columns(patterns: Sequence[_Pattern]) -> list[str]:
    """The items in the order that the patterns bring them in, which keeps each row compact."""
    uses = Counter(item for pattern in patterns for item in pattern.itemset.items)
    in_order = (
        item
        for pattern in patterns
        for item in sorted(pattern.itemset.items, key=lambda item: (-uses[item], item))
    )
    return list(dict.fromkeys(in_order))


def _gauges(history: History) -> list[tuple[str, Axis, list[tuple[int, float]]]]:
    gauges = []
    for title, (key, unit) in _GAUGES.items():
        if points := [(each.at, each.value[key] / unit) for each in history.statuses.kept]:
            gauges.append((title, Axis.up_to(max(value for _, value in points)), points))
    return gauges


def _approximate_stretches(history: History, start: int, end: int) -> list[tuple[int, int]]:
    """When LC-CloStream ran. Statuses tell where a switch was not heard."""
    switches = [each for each in history.events if each.value.get("event") == "switch"]
    told = sorted(switches + history.statuses.kept, key=lambda each: each.at)
    stretches = []
    since = None
    for position, each in enumerate(told):
        if each.value.get("algorithm") != "lc-clostream":
            if since is not None:
                stretches.append((since, each.at))
            since = None
        elif since is None:
            since = start if position == 0 and each.value["type"] == "status" else each.at
    return stretches if since is None else [*stretches, (since, end)]
