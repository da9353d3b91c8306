"""Exact answers with no tree: a depth-first search of the window's distinct lines.

It is Close-by-One, the method of LCM. Items are ranked, the most frequent first. A closed itemset
is extended by one item, and then by every item that all the remaining lines share. The result is
new, rather than reached by another way, just if none of those has a later rank than the first.

The outer search, in outer.py, takes any number of items. Wherever few are still frequent,
the inner search, in inner.py, takes over with a word for each line.
"""

from kernels.layout import Itemset, Line, Memory
from kernels.outcomes import ENDED, PAUSED
from kernels.query.inner import inner_step
from kernels.query.outer import count_items, outer_step, visit
from kernels.query.state import Search, order_of, rank_index, ranks_of, touched_of
from kernels.records import kernel
from kernels.sequences import all_lines, all_rows, backwards, items_of, set_marks

_LINES_A_CALL = 2000  # After looking at so many lines a call pauses, so that the caller can listen.
_LINES_A_STEP = 8  # What a step costs besides its lines.


@kernel
def count_in_window(memory: Memory, min_size: int, listing: int, wanted: Itemset) -> int:
    """How many transactions have `min_size` items or more, with all the wanted ones among them.

    With `listing`, their lines become the order of a search. No other line can add to its answers.
    """
    set_marks(memory, wanted.items, wanted.size, 1)
    count = selected = 0
    for ref, line in all_lines(memory, memory.draft_ref):
        if line.weight:
            if _qualifies(memory, line, min_size, wanted):
                count += line.weight
                if listing:
                    order_of(memory)[selected] = ref
                    selected += 1
    set_marks(memory, wanted.items, wanted.size, 0)
    if listing:
        memory.selected = selected
    return count


def _qualifies(memory: Memory, line: Line, min_size: int, wanted: Itemset) -> int:
    missing = wanted.size
    if not missing and min_size <= 1:
        return True
    for item in items_of(memory, line):
        min_size -= 1
        missing -= memory.row(item).mark
    return int(min_size <= 0) & int(missing == 0)


@kernel
def begin_search(
    memory: Memory, min_count: int, min_size: int, search: Search, found: Itemset, wanted: Itemset
) -> int:
    """The first step of a search, whose buffer must be all zeros."""
    count = count_in_window(memory, min_size, True, wanted)
    if count < min_count:
        return ENDED
    past_ranks = _rank_items(memory, count, min_count)
    end = memory.selected
    count = visit(memory, min_count, min_size, end, count, past_ranks, search, found)
    found.count = found.count_max = count
    return count


def _rank_items(memory: Memory, total: int, min_count: int) -> int:
    """Rank the frequent items from 1, in bands of support. Returns the first rank not given."""
    ranks = ranks_of(memory)
    for item, _row in all_rows(memory):
        ranks[rank_index(item)] = 1
    touched = count_items(memory, memory.selected)
    rank = 1
    least = total + 1
    while least != min_count:
        least -= (least >> 3) + 1
        if least < min_count:
            least = min_count
        for item in backwards(touched_of(memory), touched):
            row = memory.row(item)
            if row.mark >= least:
                row.mark = 0
                ranks[rank_index(item)] = rank
                rank += 1
    for item in backwards(touched_of(memory), touched):
        row = memory.row(item)
        if row.mark:
            row.mark = ranks[rank_index(item)] = 0
    return rank


@kernel
def next_in_window(
    memory: Memory, min_count: int, min_size: int, search: Search, found: Itemset, _wanted: Itemset
) -> int:
    """Put the next closed itemset in `found` and return its count, unless it is time to pause.

    `min_count` may rise from call to call, as it does in a search for the top k.
    """
    work = 0
    while work < _LINES_A_CALL:
        if search.levels_size:
            count, lines = inner_step(memory, min_count, min_size, search, found)
        elif search.tasks_size:
            count, lines = outer_step(memory, min_count, min_size, search, found)
        else:
            return ENDED
        if count:
            found.count = found.count_max = count
            return count
        work += lines + _LINES_A_STEP
    return PAUSED
