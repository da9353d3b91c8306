"""Reading the ring, which holds a ref for each transaction of the window."""

from collections.abc import Iterator

from kernels.layout import Line, Memory
from kernels.records import Cells
from kernels.width import CELL


def slot_before(memory: Memory, age: int) -> int:
    """The slot of the transaction that is `age` old, where the newest is 1."""
    slot = memory.next_slot - age
    return slot + memory.window if slot < 0 else slot


def known_lines(memory: Memory) -> Iterator[Line]:
    """Under CFP-Mine, the lines that the tree knows, from the latest stamp to the earliest."""
    start = memory.ring
    at = Cells(memory.next_slot * CELL + start)
    stamp = memory.newest_stamp + 1
    oldest = stamp - memory.held
    while stamp != oldest:
        if at == start:
            at = Cells(memory.window * CELL + at)
        at = Cells(at - CELL)
        stamp -= 1
        line = memory.line(at[0])
        if line.stamp == stamp:
            yield line
