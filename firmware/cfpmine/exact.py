"""Exact answers with no tree: a depth-first search of the window itself.

This is LCM's prefix-preserving closure extension (Uno, Asai, Uchida and Arimura, 2004): the
closure of an itemset and one more item is new exactly if it gains no item that comes before
that one. The search keeps its state in the records' level cells and the rows' marks.
"""

import micropython
from micropython import const

from .discover import new_path

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from micropython import ptr16, ptr32

    from .arena import Arena
    from .discover import Found

# From layout.py
_NODE_SIZE = const(12)
_NAME_LENGTH = const(1)
_FIRST_ITEM = const(2)
_REPEATS = const(0)
_LEVEL = const(2)
_LIST = const(6)
_HEADER = const(8)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_ROW_TOP = const(5)
_OLDEST = const(6)
_DRAFT = const(9)
_SCRATCH = const(49)

_BATCH = const(16)  # extensions kept for each itemset on the way down, which bounds the memory


def in_window(arena: "Arena", required: list[int], least: "Callable[[], int]") -> "Found":
    """The frequent closed itemsets that hold the `required` items, as in_tree gives them."""
    state = arena.state
    closure = new_path(state)
    untried: list[list[int]] = []

    def visit(level: int, item: int, after: int) -> int:
        """Narrow to `item`, and add the closure's extensions past `after` to the untried."""
        least_count = least()
        count: int = _narrow(state, level, item)
        found = _survey(state, closure, count, after, least_count)
        untried.append(list(state[_SCRATCH : _SCRATCH + found]))
        return count if count >= least_count else 0

    for top, item in enumerate([0] + required):
        untried.clear()
        count = visit(top, item, 0)
    if count and closure[0]:
        yield count, count, closure[1 : closure[0] + 1]
    while untried:
        level = top + len(untried)
        if not untried[-1]:
            untried.pop()
            continue
        before, item = divmod(untried[-1].pop(0), 1 << 16)
        if before < 0:  # the batch was full
            untried.pop()
            visit(level, 0, item - 1)
            continue
        count = visit(level, item, item)
        if count and closure[before + 1] == item:
            yield count, count, closure[1 : closure[0] + 1]
        else:
            untried.pop()


@micropython.viper
def _narrow(state: ptr32, level: int, item: int) -> int:
    """Of the records at `level` or deeper, take those with `item` (all, if 0) one level down.

    Returns how many transactions they are, and leaves in each mark how many have that item.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    marks = ptr16(state[_ROWS] + nodes)
    count = 0
    at = state[_OLDEST]
    while at < state[_DRAFT]:
        record = ptr16(at + nodes)
        items = ptr16(at + nodes + _LIST)
        at += items[0] * 2 + _HEADER
        if record[_LEVEL] >= level:
            record[_LEVEL] = level
            cell = items[0]
            while item and cell and items[cell] ^ item:
                cell -= 1
            if cell or not item:
                record[_LEVEL] = level + 1
                count += record[_REPEATS]
                cell = items[0]
                while cell:
                    marks[items[cell]] = marks[items[cell]] + record[_REPEATS]
                    cell -= 1
    return count


@micropython.viper
def _survey(state: ptr32, closure: ptr16, count: int, after: int, least: int) -> int:
    """Read and clear the marks of _narrow, which covered `count` transactions.

    `closure` gets the items that all of them have. The other items past `after` that `least` of
    them have go to the scratch, each with how many of the closure's come before it in its high
    half; the last of a full batch has -1 there. Returns how many there are.
    """
    marks = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS])
    size = found = 0
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        mark = marks[item]
        if mark:
            marks[item] = 0
            if mark == count:
                size += 1
                closure[size] = item
            elif item > after and mark >= least and found - _BATCH:
                found += 1
                state[found + _SCRATCH - 1] = (size if found - _BATCH else -1) << 16 | item
        item += (marks[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
    closure[0] = size
    return found
