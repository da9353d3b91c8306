"""Writing a checkpoint's records, a buffer at a time.

While a section is being written, a row's mark holds the number that its name has been given, and
a line's hash link holds the age at which it was last written. A kernel that finds the buffer full
returns False, and is called again once that has been emptied.
"""

from kernels.checkpoint.encoding import ITEMSET, KIND_BITS, NAME, REPEAT, RUN, put_number
from kernels.layout import SORTED_ITEMS, Itemset, Memory
from kernels.mining.loading import ranks_before
from kernels.mining.ring import slot_before
from kernels.records import Bytes, Cells, Inline, Record, Shared, kernel
from kernels.sequences import (
    all_lines,
    all_rows,
    append,
    backwards,
    forwards,
    insert_sorted,
    items_of,
)

FULL_BUFFER = 512  # No record begins beyond this. The buffer has room for the longest after it.


class Packer(Record):
    size = Shared()  # The bytes in the buffer.
    names = Shared()  # How many have been numbered.
    age = Shared()  # The transactions that have been written, which is from the newest back.
    buffer = Inline(Bytes)


@kernel
def clear_numbers(memory: Memory) -> None:
    """Clear the borrowed fields. Call `pack_lines` before mining again, to hash the lines anew."""
    for _item, row in all_rows(memory):
        row.mark = 0
    for _ref, line in all_lines(memory, memory.draft_ref):
        line.written_age = 0


@kernel
def pack_name(memory: Memory, item: int, packer: Packer) -> int:
    if packer.size >= FULL_BUFFER:
        return False
    row = memory.row(item)
    packer.names += 1
    row.mark = packer.names
    length = row.name_length
    at = put_number(Bytes(packer.buffer + packer.size), length << KIND_BITS | NAME)
    packer.size = at + length - packer.buffer
    while length:
        length -= 1
        at[length] = row.name[length]
    return True


@kernel
def pack_order(memory: Memory, packer: Packer) -> int:
    """The first names in order of rank, so that a tree can be built again as small as it is."""
    order = Cells(memory.stack)
    listed = 0
    for item, _row in all_rows(memory):
        insert_sorted(memory, order, listed, item, ranks_before)
        listed += int(listed < SORTED_ITEMS)
    for item in forwards(order, listed):
        if not memory.row(item).mark:
            if not pack_name(memory, item, packer):
                return False
    return True


@kernel
def pack_itemset(memory: Memory, has_counts: int, itemset: Itemset, packer: Packer) -> int:
    """Its names that are new to the section go first."""
    for item in backwards(itemset.items, itemset.size):
        if not memory.row(item).mark:
            pack_name(memory, item, packer)
    if packer.size >= FULL_BUFFER:
        return False
    at = put_number(Bytes(packer.buffer + packer.size), itemset.size << KIND_BITS | ITEMSET)
    if has_counts:
        at = put_number(at, itemset.count)
        at = put_number(at, itemset.count_max)
    for item in backwards(itemset.items, itemset.size):
        at = put_number(at, memory.row(item).mark)
    packer.size = at - packer.buffer
    return True


@kernel
def pack_window(memory: Memory, scratch: Itemset, packer: Packer) -> int:
    """Each line is spelled out once, at its newest place."""
    while packer.age != memory.held:
        if packer.size >= FULL_BUFFER:
            return False
        age = packer.age + 1
        slot = slot_before(memory, age)
        line = memory.line(memory.ring[slot])
        if line.written_age:
            head = age - line.written_age << KIND_BITS | REPEAT
            if line.written_age == packer.age:
                age = _end_of_run(memory, slot, age)
                head = age - packer.age << KIND_BITS | RUN
            at = put_number(Bytes(packer.buffer + packer.size), head)
            packer.size = at - packer.buffer
        else:
            scratch.size = 0
            for item in items_of(memory, line):
                append(scratch, item)
            if not pack_itemset(memory, False, scratch, packer):
                return False
        line.written_age = packer.age = age
    return True


def _end_of_run(memory: Memory, slot: int, age: int) -> int:
    """The age of the oldest transaction of the run that includes this one."""
    ref = memory.ring[slot]
    while age != memory.held:
        slot = (slot or memory.window) - 1
        if memory.ring[slot] != ref:
            break
        age += 1
    return age
