"""The sliding window, and what each slide asks of the tree.

The closed itemsets depend only on which lines are in the window, not on how often. So the tree
is told of a line when it first arrives and when it last leaves. In between, the line keeps a
balance of its comings and goings.

Under CFP-Mine each transaction has a stamp, one more than that of the transaction before. The
tree knows a line by the stamp of one of its occurrences. When that one leaves:

    with no other occurrence, the line is swept out of the tree;
    if the very next transaction is the same line, the line's stamp just moves on to that one;
    otherwise the line is added again, with the stamp of its latest occurrence.
"""

from kernels.layout import CFP_MINE, NO_TREE, SETTLED, Memory
from kernels.mining.addition import add_line
from kernels.mining.catching_up import add_at_latest
from kernels.mining.deletion import sweep_line
from kernels.mining.ring import slot_before
from kernels.outcomes import DONE
from kernels.records import kernel
from kernels.sequences import all_lines


def slide(memory: Memory, ref: int) -> int:
    """Take in one transaction, and let the oldest go if the window is full.

    After TREE_FULL the transaction is in the window, and its line is still to be added.
    """
    line = memory.line(ref)
    line.weight += 1
    leaving = _turn_ring(memory, ref)
    if memory.mode == NO_TREE:
        return DONE
    line.balance += 1
    if memory.mode == CFP_MINE:
        memory.newest_stamp += 1
        if leaving:
            _expire(memory, leaving)
    return DONE if line.stamp else add_line(memory, ref, memory.newest_stamp)


def _turn_ring(memory: Memory, ref: int) -> int:
    """Put `ref` in the ring, and return the ref that it displaces, if any."""
    slot = memory.next_slot
    leaving = memory.ring[slot]
    memory.ring[slot] = ref
    memory.next_slot = slot + 1 if slot + 1 != memory.window else 0
    if leaving:
        memory.line(leaving).weight -= 1
    else:
        memory.held += 1
    return leaving


def _expire(memory: Memory, ref: int) -> None:
    line = memory.line(ref)
    line.balance -= 1
    if line.stamp != memory.newest_stamp - memory.window:
        return
    if not line.weight:
        sweep_line(memory, ref, line.stamp)
        line.stamp = 0
    elif memory.ring[memory.next_slot] == ref:
        line.stamp += 1  # No other line lies between the two, so the order of stamps is kept.
    else:
        add_at_latest(memory, ref)


@kernel
def restart_lines(memory: Memory, owed: int) -> None:
    """The tree knows no line now. With `owed`, it is still to count all of the window."""
    for _, line in all_lines(memory, memory.draft_ref):
        line.stamp = 0
        line.balance = SETTLED + line.weight * owed
    memory.newest_stamp = memory.held + 1


@kernel
def shorten_window(memory: Memory, kept: int) -> None:
    """Drop all but the newest `kept` transactions, without telling the tree."""
    while memory.held > kept:
        slot = slot_before(memory, memory.held)
        memory.line(memory.ring[slot]).weight -= 1
        memory.ring[slot] = 0
        memory.held -= 1
    if not kept:
        memory.next_slot = 0  # An empty ring can be given any size.
