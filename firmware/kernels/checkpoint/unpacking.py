"""Reading a checkpoint's records into a miner that has been emptied.

The window comes newest first, and the table most frequent first. So reading can stop at any record
for which this miner has no room, or which makes no sense, and what it has taken is right.

Nothing is collected meanwhile, so the items that the names were given stay the same.
"""

from kernels.checkpoint.encoding import ITEMSET, KIND_BITS, NAME, RUN, take_number
from kernels.layout import DELTA_BITS, NO_TREE, Line, Memory
from kernels.mining.lines import store_draft
from kernels.mining.loading import load, unload
from kernels.mining.lossy import FIRST_CODE, delta_of
from kernels.mining.tree import EVERY_ITEM, enter
from kernels.outcomes import DONE, ENDED, LINES_FULL, NAMES_FULL, TREE_FULL
from kernels.parse.names import find_item, hash_name, new_item
from kernels.parse.text import add_to_draft
from kernels.records import Bytes, Cells, Inline, Record, Shared, kernel
from kernels.sequences import set_marks

READ_SLACK = 16  # How far past the end of its bytes a record that is cut short may be read.


class Unpacker(Record):
    start = Shared()  # The first record of the buffer that has not been taken,
    size = Shared()  # and where the last one ends.
    most_names = Shared()
    names = Shared()
    buffer = Inline(Bytes)

    @property
    def end(self) -> Bytes:
        return Bytes(self.buffer + self.size)


@kernel
def unpack_records(memory: Memory, unpacker: Unpacker, items: Cells) -> int:
    """Into the ring if there is no tree, or else into LC-CloStream's table.

    `items` has a cell for each name, for its item, or for 0 if this miner refuses the name.
    Returns DONE, or ENDED at a record that cannot be taken, or the region that is full.
    """
    outcome = DONE
    while not outcome and unpacker.start < unpacker.size:
        head, at = take_number(Bytes(unpacker.buffer + unpacker.start))
        kind, value = head & (1 << KIND_BITS) - 1, head >> KIND_BITS
        if kind == NAME:
            outcome = _take_name(memory, unpacker, items, at, value)
            at = Bytes(at + value)
        elif kind == ITEMSET:
            outcome, at = _take_itemset(memory, unpacker, items, at, value)
        else:
            outcome = _repeat(memory, 1 if kind == RUN else value, value if kind == RUN else 1)
        if not outcome:
            unpacker.start = at - unpacker.buffer
    return outcome


def _take_name(memory: Memory, unpacker: Unpacker, items: Cells, name: Bytes, length: int) -> int:
    if not length or length > unpacker.end - name or unpacker.names == unpacker.most_names:
        return ENDED
    digest = hash_name(memory, name, length)
    item = find_item(memory, name, length, digest)
    if not item:
        item = new_item(memory, length, name)
    if item == -NAMES_FULL:
        return NAMES_FULL
    items[unpacker.names] = item if item > 0 else 0
    unpacker.names += 1
    return DONE


def _take_itemset(
    memory: Memory, unpacker: Unpacker, items: Cells, at: Bytes, size: int
) -> tuple[int, Bytes]:
    if size > memory.max_items:
        return ENDED, at
    if memory.draft_ref > memory.last_ref:
        return LINES_FULL, at
    count = count_max = 0
    if memory.mode != NO_TREE:
        count, at = take_number(at)
        count_max, at = take_number(at)
    draft = memory.draft
    outcome, at = _take_items(memory, unpacker, items, draft, at, size)
    if not outcome and memory.mode == NO_TREE:
        ref = store_draft(memory, draft)
        outcome = _put_oldest(memory, ref, 1)
    else:
        set_marks(memory, draft.items, draft.listed, 0)
        if not outcome:
            outcome = _enter_in_table(memory, draft, count_max - count, count_max)
        draft.mask = draft.listed = memory.draft_count = 0
    return outcome, at


def _take_items(
    memory: Memory, unpacker: Unpacker, items: Cells, draft: Line, at: Bytes, size: int
) -> tuple[int, Bytes]:
    while size:
        number, at = take_number(at)
        if not number or number > unpacker.names or at > unpacker.end:
            return ENDED, at
        item = items[number - 1]
        if not item:
            return ENDED, at
        add_to_draft(memory, draft, item)
        size -= 1
    return DONE, at


def _repeat(memory: Memory, distance: int, times: int) -> int:
    if not distance or distance > memory.held or memory.mode != NO_TREE:
        return ENDED
    return _put_oldest(memory, memory.ring[memory.window - memory.held + distance - 1], times)


def _put_oldest(memory: Memory, ref: int, times: int) -> int:
    """The ring is filled backwards from its end, so the next new transaction goes to slot 0."""
    line = memory.line(ref)
    while times:
        if memory.held == memory.window:
            return ENDED
        memory.held += 1
        memory.ring[memory.window - memory.held] = ref
        line.weight += 1
        times -= 1
    return DONE


def _enter_in_table(memory: Memory, draft: Line, delta: int, count_max: int) -> int:
    if not memory.draft_count or delta < 0 or delta > memory.error or count_max >> 32 - DELTA_BITS:
        return ENDED
    load(memory, draft, True)
    link = enter(memory, False, EVERY_ITEM)
    unload(memory)
    if not link:
        return TREE_FULL
    code = FIRST_CODE
    while True:
        coded = delta_of(memory, code)
        if coded >= delta:
            break
        code += 1
    memory.node(link).value = count_max << DELTA_BITS | code
    if memory.draft_count > memory.longest:
        memory.longest = memory.draft_count
    return DONE
