"""Telling the tree of lines that are in the window already."""

from kernels.layout import CFP_MINE, Memory, line_words
from kernels.mining.addition import add_line
from kernels.mining.deletion import KEEP_ALL, sweep_line
from kernels.records import kernel
from kernels.sequences import all_lines


@kernel
def add_at_latest(memory: Memory, ref: int) -> int:
    """Add a line of the window to the tree, with the stamp of its latest occurrence."""
    stamp = memory.newest_stamp
    if memory.mode == CFP_MINE:
        slot = memory.next_slot
        while True:
            slot = (slot or memory.window) - 1
            if memory.ring[slot] == ref:
                break
            stamp -= 1
    return add_line(memory, ref, stamp)


@kernel
def next_to_add(memory: Memory, ref: int) -> int:
    """From `ref` on, the first line that the tree should have and lacks, or else 0."""
    while ref != memory.draft_ref:
        line = memory.line(ref)
        if line.owed and not line.stamp:
            return ref
        ref += line_words(line.listed)
    return 0


@kernel
def settle_lines(memory: Memory) -> None:
    """Bring the tree's counts up to date with the balances of the lines that it has."""
    for ref, line in all_lines(memory, memory.draft_ref):
        if line.owed and line.stamp:
            sweep_line(memory, ref, KEEP_ALL)
