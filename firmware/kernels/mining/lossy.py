"""LC-CloStream's table: the same tree, holding a whole stream's itemsets within a known error.

One threshold, `error`, stands for the paper's εt. An itemset whose f + δ is at or below it is
evicted, and a new one starts with it as δ.
"""

from kernels.layout import CFP_MINE, DELTA_BITS, Memory, Node
from kernels.mining.tree import pruning_pass
from kernels.records import kernel
from kernels.sequences import all_lines, all_rows

FIRST_CODE = 1  # Codes start here, so that a closed node's value is never 0.
_EXACT_CODES = 16


def delta_of(memory: Memory, code: int) -> int:
    """δ is kept exactly up to 16, and beyond that is rounded up by at most an eighth."""
    code -= FIRST_CODE
    delta = code if code < _EXACT_CODES else (code & 7 | 8) << (code >> 3) - 1
    return delta if delta < memory.error else memory.error


def code_of(node: Node) -> int:
    return node.count & (1 << DELTA_BITS) - 1


@kernel
def begin_lossy(memory: Memory) -> None:
    """Turn CFP-Mine's settled tree into LC-CloStream's table, in place: f is the count, δ is 0."""
    memory.error = 0
    memory.error_code = FIRST_CODE
    link = memory.first_link
    while link != memory.end_link:
        node = memory.node(link)
        if node.value:
            node.value = node.count << DELTA_BITS | FIRST_CODE
        link += 1


@kernel
def prune_tree(memory: Memory, error: int) -> None:
    """Drop the paths that lead to no closed itemset, as an unfinished addition leaves some.

    Under LC-CloStream, first raise the error and evict by it. The lines must be settled.
    """
    is_lossy = memory.mode != CFP_MINE
    for _item, row in all_rows(memory):
        for node in pruning_pass(memory, row.top_slot, False):
            if is_lossy and node.count_max <= error:
                node.value = 0
    if is_lossy:
        _raise_error(memory, error)


def _raise_error(memory: Memory, error: int) -> None:
    """The table may have lost any line's itemset, so each line is added anew when it next comes."""
    memory.error = error
    while True:
        delta = delta_of(memory, memory.error_code)
        if delta == error:
            break
        memory.error_code += 1
    for _ref, line in all_lines(memory, memory.draft_ref):
        line.stamp = 0
