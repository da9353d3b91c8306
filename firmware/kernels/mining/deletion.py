"""Deletion by expiry stamps.

A closed itemset's stamp is that of the latest line from which the rest of the window still makes
it closed. In `abx, aby, abz` the itemset `ab` is the intersection of the last two lines, so its
stamp is that of `aby`. When a line leaves, just the itemsets with its stamp stop being closed.

A line's stamp moves on through a run of its copies while the nodes keep the one that it had. So an
itemset has expired if its stamp is at or before the line's.
"""

from kernels.layout import SETTLED, Memory
from kernels.mining.loading import load, loaded_rows, unload
from kernels.mining.tree import pruning_pass
from kernels.records import kernel

KEEP_ALL = -1


@kernel
def sweep_line(memory: Memory, ref: int, expired: int) -> None:
    """Settle a line's balance with the itemsets inside it, and drop those with an expired stamp."""
    line = memory.line(ref)
    change = line.owed * memory.count_unit
    line.balance = SETTLED
    load(memory, line, False)
    for row in loaded_rows(memory):
        for node in pruning_pass(memory, row.top_slot, True):
            if node.value:
                node.value = node.value + change if node.stamp > expired else 0
    unload(memory)
