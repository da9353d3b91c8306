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


def in_window(arena: "Arena", required: list[int], least: "Callable[[], int]") -> "Found":
    """The frequent closed itemsets that hold the `required` items, as in_tree gives them."""
    state = arena.state
    closure = new_path(state)
    level = 0
    for item in [0] + required:
        count = _narrow(state, level, item)
        level += 1
        _survey(state, closure, count, 0, 0)
    if count < least():
        return
    if closure[0]:
        yield count, count, closure[1 : closure[0] + 1]
    tried = [0]  # for each itemset on the way down, the last item that it was extended by
    while tried:
        least_count = least()
        depth = level + len(tried) - 1
        count = _narrow(state, depth, 0)
        item = _survey(state, closure, count, tried[-1], least_count)
        if not item:
            tried.pop()
            continue
        tried[-1] = item
        before = state[_SCRATCH]
        count = _narrow(state, depth, item)
        _survey(state, closure, count, 0, 0)
        if closure[before + 1] == item:
            tried.append(item)
            yield count, count, closure[1 : closure[0] + 1]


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

    `closure` gets the items that all its transactions have. Returns the first other item past
    `after` that `least` of them have, and leaves in the scratch how many of the closure's
    items come before it.
    """
    marks = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS])
    size = 0
    extension = 0
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        mark = marks[item]
        if mark:
            marks[item] = 0
            if mark == count:
                size += 1
                closure[size] = item
            elif not extension and item > after and mark >= least:
                extension = item
                state[_SCRATCH] = size
        item += (marks[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
    closure[0] = size
    return extension
