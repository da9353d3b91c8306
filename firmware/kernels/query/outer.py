"""The outer search, which reads the lines as they are stored.

Trying thousands of items one by one would read every line thousands of times. So a task has an
interval of ranks. It keeps the lines that have an item in that interval, and then splits in two.
"""

from kernels.layout import MASK_BITS, Itemset, Line, Memory, Row
from kernels.masks import items_in_mask
from kernels.query.inner import begin_inner
from kernels.query.state import (
    LOCAL_ITEMS,
    Search,
    Task,
    list_outer_items,
    order_of,
    push_task,
    rank_index,
    ranks_of,
    swap_to_front,
    touched_of,
)
from kernels.records import Cells, kernel
from kernels.sequences import backwards, insert_sorted, set_marks
from kernels.width import CELL

MOST_INTERVALS = 48  # With so many on the stack, an interval gives up one rank at a time instead.


def outer_step(
    memory: Memory, min_count: int, min_size: int, search: Search, found: Itemset
) -> tuple[int, int]:
    """Do one task. Returns the count of the itemset that it found, if any, and the lines read."""
    search.tasks_size -= Task.SIZE
    task = Task(search.tasks + search.tasks_size)
    lines, low, high = task.end, task.low, task.high
    if task.item:  # All its extensions are done, so the item leaves the itemset.
        ranks_of(memory)[rank_index(task.item)] = low
        search.size -= 1
        return 0, 0
    search.intervals -= 1
    end, count = _keep_lines(memory, lines, low, high)
    if count < min_count:
        return 0, lines
    if low == high:
        return visit(memory, min_count, min_size, end, count, low, search, found), lines
    middle = low + high >> 1 if search.intervals < MOST_INTERVALS else low
    _push_interval(search, end, middle + 1, high)
    _push_interval(search, end, low, middle)
    return 0, lines


def _push_interval(search: Search, end: int, low: int, high: int) -> None:
    push_task(search, 0, end, low, high)
    search.intervals += 1


def _keep_lines(memory: Memory, end: int, low: int, high: int) -> tuple[int, int]:
    """Of the first `end` lines, bring to the front those with an item of these ranks.

    Returns how many lines they are, and how many transactions.
    """
    mask = _mask_of_ranks(memory, low, high)
    ranks = ranks_of(memory)
    at = front = order_of(memory)
    stop = end * CELL + at
    kept = count = 0
    while at != stop:
        line = memory.line(at[0])
        if _has_rank(ranks, line, mask, low, high):
            swap_to_front(at, front)
            front = Cells(front + CELL)
            kept += 1
            count += line.weight
        at = Cells(at + CELL)
    return kept, count


def _in_interval(ranks: Cells, item: int, low: int, high: int) -> int:
    rank = ranks[rank_index(item)]
    return (rank - low | high - rank) >= 0


def _mask_of_ranks(memory: Memory, low: int, high: int) -> int:
    """The bits, in a line's own mask, of the items that have these ranks."""
    mask = 0
    for item in items_in_mask(memory.bit_items, memory.used_bits):
        if _in_interval(ranks_of(memory), item, low, high):
            mask |= 1 << memory.row(item).bit
    return mask


def _has_rank(ranks: Cells, line: Line, mask: int, low: int, high: int) -> int:
    if line.mask & mask:
        return True
    for item in backwards(line.items, line.listed):
        if _in_interval(ranks, item, low, high):
            return True
    return False


@kernel
def count_items(memory: Memory, end: int) -> int:
    """Mark the items of the first `end` lines with their counts, and list them as touched.

    Returns how many it lists. It may leave out an item with no rank. The caller clears the marks.
    """
    ranked = _mask_of_ranks(memory, 1, memory.next_item)
    touched = 0
    for ref in backwards(order_of(memory), end):
        line = memory.line(ref)
        weight = line.weight
        for item in items_in_mask(memory.bit_items, line.mask & ranked):
            touched = _count_item(memory, item, weight, touched)
        for item in backwards(line.items, line.listed):
            touched = _count_item(memory, item, weight, touched)
    return touched


def _count_item(memory: Memory, item: int, weight: int, touched: int) -> int:
    if not memory.row(item).mark:
        touched_of(memory)[touched] = item
        touched += 1
    memory.row(item).mark += weight
    return touched


@kernel
def visit(
    memory: Memory,
    min_count: int,
    min_size: int,
    end: int,
    count: int,
    rank: int,
    search: Search,
    found: Itemset,
) -> int:
    """Close the itemset that the item of `rank` has extended, and plan its own extensions.

    The first `end` lines hold it, `count` times in all. Returns that count if it is an answer.
    """
    touched = count_items(memory, end)
    latest = _take_closure(memory, search, touched, count)
    frequent, candidates = _list_frequent(memory, search, touched, min_count, rank)
    listed = frequent if frequent < LOCAL_ITEMS else LOCAL_ITEMS
    set_marks(memory, search.local_items, listed, 0)
    if latest > rank:
        return 0
    if candidates and search.size + candidates >= min_size:
        if frequent == listed and candidates <= MASK_BITS:
            begin_inner(memory, search, end, listed, candidates)
        else:
            _push_interval(search, end, 1, rank - 1)
    list_outer_items(search, found)
    return count if search.size >= min_size else 0


def _take_closure(memory: Memory, search: Search, touched: int, count: int) -> int:
    """Move the items that every line has into the itemset. Returns the latest of their ranks."""
    latest = 0
    for item in backwards(touched_of(memory), touched):
        row = memory.row(item)
        rank = ranks_of(memory)[rank_index(item)]
        if not rank:
            row.mark = 0
        elif row.mark == count:
            push_task(search, item, 0, rank, 0)
            search.size += 1
            row.mark = ranks_of(memory)[rank_index(item)] = 0
            if rank > latest:
                latest = rank
    return latest


def _list_frequent(
    memory: Memory, search: Search, touched: int, min_count: int, rank: int
) -> tuple[int, int]:
    """How many items are still frequent, and how many of those are candidates for extension.

    As many as the inner search can follow are listed, the candidates first and by count.
    Only those candidates keep their marks.
    """
    frequent = candidates = 0
    for item in backwards(touched_of(memory), touched):
        row = memory.row(item)
        if row.mark < min_count:
            row.mark = 0
            continue
        if ranks_of(memory)[rank_index(item)] < rank:
            candidates += 1
        else:
            row.mark = 0
        if frequent < LOCAL_ITEMS:
            insert_sorted(memory, search.local_items, frequent, item, _is_commoner)
        else:
            row.mark = 0
        frequent += 1
    return frequent, candidates


def _is_commoner(row: Row, other: Row) -> int:
    return row.mark > other.mark
