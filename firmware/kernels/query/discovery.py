"""Discovery: the tree's frequent closed itemsets, one for each call."""

from kernels.layout import CFP_MINE, Itemset, Memory
from kernels.mining.lossy import code_of, delta_of
from kernels.mining.paths import Path, next_closed
from kernels.outcomes import ENDED
from kernels.records import kernel
from kernels.sequences import append, backwards


@kernel
def next_in_tree(
    memory: Memory, min_count: int, min_size: int, path: Path, found: Itemset, wanted: Itemset
) -> int:
    """Put the next closed itemset that has all the `wanted` items in `found`; return its count."""
    while True:
        count_max = next_closed(memory, min_count, path)
        if not count_max:
            return ENDED
        if path.depth >= min_size:
            matches = _copy_path(memory, path, found, wanted)
            if matches == wanted.size:
                break
    found.count = found.count_max = count_max
    if memory.mode != CFP_MINE:
        delta = delta_of(memory, code_of(memory.node(path.links[path.depth - 1])))
        found.count = count_max - delta
        if count_max > memory.span:
            found.count_max = memory.span
    return count_max


def _copy_path(memory: Memory, path: Path, found: Itemset, wanted: Itemset) -> int:
    """Returns how many of the wanted items are on the path."""
    found.size = matches = 0
    for link in backwards(path.links, path.depth):
        item = memory.node(link).item
        append(found, item)
        for each in backwards(wanted.items, wanted.size):
            matches += int(each == item)
    return matches
