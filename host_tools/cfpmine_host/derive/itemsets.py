"""Maximal and all frequent itemsets, each as a report marked with its `kind`."""

from dataclasses import replace
from itertools import chain

from cfpmine_host.derive.lattice import Lattice, at_most, require_closed
from cfpmine_host.derive.ranking import ranked
from cfpmine_host.protocol import Report


def maximal(report: Report) -> Report:
    # min_size and containing do no harm: whatever passes them, its supersets pass too.
    require_closed(report, "maximal itemsets", uncut_by=["--top"])
    lattice = Lattice(report)
    itemsets = [each for each in report.itemsets if lattice.cover(each.items).bit_count() == 1]
    return replace(report, kind="maximal", itemsets=itemsets)


def frequent(report: Report, limit: int) -> Report:
    """The report's cuts apply to the answer too: of other itemsets it knows too little."""
    require_closed(report, "all frequent itemsets")
    lattice = Lattice(report)
    base = tuple(dict.fromkeys(report.containing))
    itself = [(base, lattice.cover(base))] if base else []
    found = at_most(
        limit,
        chain(itself, lattice.supersets(base, min_size=report.min_size)),
        "frequent itemsets to go through",
        "raise --support, leave out --all (the closed itemsets carry the same counts)",
    )
    itemsets = [
        lattice.itemset(tuple(sorted(items)), cover)
        for items, cover in found
        if cover and len(items) >= report.min_size
    ]
    return replace(report, kind="frequent", itemsets=ranked(itemsets, report.top))
