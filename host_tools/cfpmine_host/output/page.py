"""One self-contained web page about a run. It has no scripts, and fetches nothing."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import jinja2

from cfpmine_host.derive.lattice import Lattice
from cfpmine_host.derive.ranking import ranked
from cfpmine_host.output import charts, words
from cfpmine_host.output.charts import Axis
from cfpmine_host.output.files import check_page_path, write_whole
from cfpmine_host.output.history import History
from cfpmine_host.protocol import Itemset, Message, Report

_PATTERNS = 12
_LONGEST_TITLE = 300
_DAYS_A_WEEK = 7

# Each gauge's title, its figure in a status, and its unit.
_NODES = "Nodes", "nodes", 1
_USED = "Memory used in KiB", "used", 1024
_FREE_HEAP = "Free heap in KiB", "free_heap", 1024


@dataclass
class _Pattern:
    """Its support in each report that tells it, as (start, end, share of the transactions)."""

    itemset: Itemset
    at_least: list[tuple[int, int, float]] = field(default_factory=list)
    at_most: list[tuple[int, int, float]] = field(default_factory=list)

    @cached_property
    def scale(self) -> Axis:
        return Axis(0, max((share for *_, share in self.at_most), default=1))


class Page:
    """Gathers a run's messages, and then draws them. `files` are in use, and give the title."""

    def __init__(self, path: Path, files: Iterable[str | Path], title: str = "") -> None:
        files = list(files)
        check_page_path(path, *files)
        self.path = path
        self.history = History()
        names = ("standard input" if file == "-" else Path(file).name for file in files)
        self._title = title or textwrap.shorten(", ".join(names), _LONGEST_TITLE)

    def recorded(self, messages: Iterable[Message]) -> Iterator[Message]:
        for message in messages:
            self.history.add(message)
            yield message

    def write(self, answer: Report, rows: int = 0) -> None:
        """`answer` is the latest report, or what was derived from it."""
        text = _render(self._title, self.history, answer, rows or _PATTERNS)
        check_page_path(self.path)  # a run may be long, and the name may have been taken since
        write_whole(self.path, text.encode())


def _render(title: str, history: History, answer: Report, rows: int) -> str:
    times = [_start_of_reports(history), history.reports.kept[-1].at]
    times += [sample.at for sample in history.statuses.kept] + [each.at for each in history.events]
    time = Axis(min(times), max(*times, min(times) + 1))
    patterns = [_Pattern(itemset) for itemset in ranked(answer.itemsets, rows)]
    _trace(patterns, history)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__.rpartition(".")[0], "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        words=words,
        charts=charts,
        source=title,
        answer=answer,
        history=history,
        patterns=patterns,
        items=_columns(patterns),
        time=time,
        ticks=partial(_ticks, history, time),
        gauges=_gauges(history),
        approximate=_approximate_stretches(history, int(time.low), int(time.high)),
    )


def _ticks(history: History, time: Axis, most: int) -> list[tuple[int, str]]:
    """Places and labels for the time axis. Reports tell the clock time, if the data has one."""
    known = [
        (each.at, each.value.last_time) for each in history.reports.kept if each.value.last_time
    ]
    if not known:
        return [(tick, f"{tick:,}") for tick in time.ticks(most)]
    stride = math.ceil(len(known) / (most - 1))
    form = "%a %H:%M" if (known[-1][1] - known[0][1]).days < _DAYS_A_WEEK else "%Y-%m-%d"
    return [(at, format(moment, form)) for at, moment in known[stride // 2 :: stride]]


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
    """A miner that keeps no tree has no nodes to count, so the memory in use takes their place."""
    statuses = history.statuses.kept
    treeless = all(each.value.algorithm == "window" for each in statuses)
    gauges = []
    for title, key, unit in (_USED if treeless else _NODES, _FREE_HEAP):
        if points := [(each.at, getattr(each.value, key) / unit) for each in statuses]:
            gauges.append((title, Axis.up_to(max(value for _, value in points)), points))
    return gauges


def _approximate_stretches(history: History, start: int, end: int) -> list[tuple[int, int]]:
    """When LC-CloStream ran. Statuses tell where a switch was not heard."""
    statuses = [(each.at, each.value.algorithm) for each in history.statuses.kept]
    switches = [(e.at, e.value.algorithm or "") for e in history.events if e.value.kind == "switch"]
    in_order = sorted(switches + statuses, key=lambda each: each[0])
    if in_order and in_order[0] not in switches:
        in_order.insert(0, (start, in_order[0][1]))
    stretches = []
    since = None
    for at, algorithm in in_order:
        if algorithm != "lc-clostream":
            if since is not None:
                stretches.append((since, at))
            since = None
        elif since is None:
            since = at
    return stretches if since is None else [*stretches, (since, end)]
