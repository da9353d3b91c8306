"""The order in which itemsets are shown."""

from collections.abc import Sequence
from heapq import nlargest

from cfpmine_host.protocol import Itemset


def ranked(itemsets: Sequence[Itemset], top: int = 0) -> list[Itemset]:
    """Most frequent first; of equals, the one that says more. Only the `top`, unless that is 0."""
    if 0 < top < len(itemsets):
        least = nlargest(top, (each.count for each in itemsets))[-1]
        itemsets = [each for each in itemsets if each.count >= least]
    in_order = sorted(itemsets, key=lambda i: (-i.count, -len(i.items), sorted(i.items)))
    return in_order[: top or None]
