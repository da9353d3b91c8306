"""The inner search, in which each line is one word: its local mask of the items still frequent.

Bits take the place of ranks here. The candidates have the low ones, in order of their counts in
these lines. The other frequent items come above them, or overflow into a spare cell, and serve only
to show that an itemset was reached by another way. One pass over an itemset's lines gives an
extension's lines, its count (a sum) and its closure (an AND).
"""

from kernels.layout import MASK_BITS, Itemset, Line, Memory
from kernels.masks import items_in_mask, lowest_bit, place_of
from kernels.query.state import Level, Search, list_outer_items, order_of, push_level, swap_to_front
from kernels.records import LOG_CELL, WORD, Cells
from kernels.sequences import append, backwards, items_of, set_marks
from kernels.width import CELL


def begin_inner(memory: Memory, search: Search, end: int, listed: int, candidates: int) -> None:
    """Give the first `end` lines their local masks, of the `listed` local items."""
    place = listed
    for item in backwards(search.local_items, listed):
        memory.row(item).mark = place
        if place <= candidates:
            search.owners[place_of(1 << place)] = item
        place -= 1
    for ref in backwards(order_of(memory), end):
        line = memory.line(ref)
        mask = overflow = 0
        for item in items_of(memory, line):
            place = memory.row(item).mark
            bit = 1 << (place & MASK_BITS)
            beyond = place >> 5  # 1 for a place beyond the mask. A branch would be hard to predict.
            overflow |= bit * beyond
            mask |= bit * (beyond ^ 1)
        line.local_mask, line.local_overflow = mask & ~1, overflow
    set_marks(memory, search.local_items, listed, 0)
    push_level(search, end, 0, (2 << candidates) - 2)


def inner_step(
    memory: Memory, min_count: int, min_size: int, search: Search, found: Itemset
) -> tuple[int, int]:
    """Try one extension. Returns the count of the itemset found, if any, and the lines read.

    The lowest bit is tried first. So an extension's own candidates have all been tried here
    already, and it inherits only those that were frequent.
    """
    level = Level(search.levels + search.levels_size - Level.SIZE)
    if not level.untried:
        search.levels_size -= Level.SIZE
        return 0, 0
    bit = lowest_bit(level.untried)
    level.untried ^= bit
    end, count, closure, overflow = _keep_lines(memory, level.end, bit)
    if count < min_count:
        return 0, level.end
    candidates = level.frequent & ~closure
    level.frequent |= bit
    if overflow or _gains_higher_bit(level.closure, closure, bit):
        return 0, level.end
    list_outer_items(search, found)
    for item in items_in_mask(search.owners, closure):
        append(found, item)
    if _can_reach(found.size, candidates, min_size):
        push_level(search, end, closure, candidates)
    return count if found.size >= min_size else 0, level.end


def _gains_higher_bit(before: int, after: int, bit: int) -> int:
    """If so, the same closure is reached from the higher bit's item, and counts only there."""
    return (after ^ before) & -bit != bit


def _keep_lines(memory: Memory, end: int, bit: int) -> tuple[int, int, int, int]:
    """Of the first `end` lines, bring to the front those with this bit.

    Returns how many lines they are, how many transactions, and the bits that they all have in their
    local masks and in the overflows of those.
    """
    at = front = order_of(memory)
    stop = end * CELL + at
    count = 0
    closure = overflow = -1
    lines = memory.line(0)
    while at != stop:
        line = Line(at[0] * WORD + lines)
        if line.local_mask & bit:
            closure &= line.local_mask
            overflow &= line.local_overflow
            count += line.weight
            swap_to_front(at, front)
            front = Cells(front + CELL)
        at = Cells(at + CELL)
    return front - order_of(memory) >> LOG_CELL, count, closure, overflow


def _can_reach(size: int, candidates: int, min_size: int) -> int:
    """Whether an itemset of `size` items would have `min_size` with all of its candidates."""
    while size < min_size and candidates:
        candidates ^= lowest_bit(candidates)
        size += 1
    return size >= min_size
