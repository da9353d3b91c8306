"""When each pattern held: counted in the data if that is at hand, or else read off the reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from cfpmine_host.derive.lattice import Lattice
from cfpmine_host.output.charts import Step
from cfpmine_host.output.history import History
from cfpmine_host.output.timeline import Timeline
from cfpmine_host.protocol import Itemset, Report
from cfpmine_host.reading import Source

_SLICES = 240
_LINES_AT_ONCE = 10_000


@dataclass
class Track:
    """A pattern's share over time. The two bounds differ only after an approximate report."""

    itemset: Itemset
    at_least: list[Step] = field(default_factory=list)
    at_most: list[Step] = field(default_factory=list)

    @property
    def peak(self) -> float:
        return max((share for *_, share in self.at_most), default=0)

    def add(self, left: float, right: float, at_least: float, at_most: float) -> None:
        self.at_least.append((left, right, at_least))
        self.at_most.append((left, right, at_most))


def count_in(source: Source, tracks: Sequence[Track], timeline: Timeline) -> None:
    """One pass over the lines, which looks at each different line of a slice once."""
    patterns = [[f" {source.wire_name(name)} " for name in each.itemset.items] for each in tracks]
    lines = chain.from_iterable(block.splitlines() for block in source.blocks())
    for transactions, left, right in timeline.slices(_SLICES) if tracks else ():
        counts, unread = [0] * len(tracks), islice(lines, transactions)
        while batch := Counter(islice(unread, _LINES_AT_ONCE)):
            weights = {f" {line.decode()} ": weight for line, weight in batch.items()}
            for number, names in enumerate(patterns):
                counts[number] += _count(names, weights)
        for track, count in zip(tracks, counts, strict=True):
            track.add(left, right, count / transactions, count / transactions)


def _count(names: Sequence[str], weights: dict[str, int]) -> int:
    """Each name and each line has a space on either side, so a name is found only whole."""
    holding = list(weights)
    for name in names:
        holding = [line for line in holding if name in line]
    return sum(map(weights.__getitem__, holding))


def read_off(history: History, tracks: Sequence[Track], timeline: Timeline) -> None:
    """Each report's share stands for the time since the report before it."""
    left = timeline.place(history.start)
    for sample in history.reports.kept:
        report, right = sample.value, timeline.place(sample.at)
        told = _told(report, [track.itemset for track in tracks])
        for track, known in zip(tracks, told, strict=True):
            if known:
                track.add(left, right, known.count / report.span, known.count_max / report.span)
        left = right


def _told(report: Report, wanted: Sequence[Itemset]) -> list[Itemset | None]:
    """A summary tells the counts of its own itemsets only, and not those of their subsets."""
    if report.summary:
        listed = {frozenset(each.items): each for each in report.itemsets}
        return [listed.get(frozenset(each.items)) for each in wanted]
    lattice = Lattice(report)
    return [lattice.look_up(each.items) for each in wanted]
