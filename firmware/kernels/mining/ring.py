"""Reading the ring, which holds a ref for each transaction of the window."""

from collections.abc import Iterator

from kernels.layout import Memory
from kernels.records import Cells
from kernels.width import CELL


def slot_before(memory: Memory, age: int) -> int:
    """The slot of the transaction that is `age` old, where the newest is 1."""
    slot = memory.next_slot - age
    return slot + memory.window if slot < 0 else slot


def newest_first(memory: Memory) -> Iterator[int]:
    start = memory.ring
    at = memory.next_slot * CELL + start
    left = memory.held
    while left:
        left -= 1
        if at == start:
            at += memory.window * CELL
        at -= CELL
        yield Cells(at)[0]
