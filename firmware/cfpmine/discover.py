"""Discovery: the tree's frequent closed itemsets, one at a time.

A search yields (count, count_max, items). It asks `least` for the support before each step,
so a search for the top k prunes harder as it goes.
"""

from array import array

import micropython
from micropython import const

from .lossy import delta

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from micropython import ptr16, ptr32

    from .arena import Arena

    Items = array[int]
    Found = Iterator[tuple[int, int, Items]]

# From layout.py
_COUNT = const(0)
_STAMP = const(1)
_ITEM = const(2)
_CHILD = const(3)
_SIBLING = const(4)
_NODE_SIZE = const(12)
_NAME_LENGTH = const(1)
_FIRST_ITEM = const(2)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_ROW_TOP = const(5)
_MODE = const(17)
_MAX_ITEMS = const(27)


def new_path(state: ptr32) -> "Any":
    """Room for a length, an itemset's items, and then as many links. It starts empty."""
    return array("H", bytes(4 * state[_MAX_ITEMS] + 2))


def in_tree(arena: "Arena", error: int, least: "Callable[[], int]") -> "Found":
    state = arena.state
    path = new_path(state)
    while True:
        count = next_closed(state, path, least())
        if not count:
            return
        unsure = error and delta(arena.block[path[state[_MAX_ITEMS] + path[0]] * _NODE_SIZE], error)
        yield count - unsure, count, path[1 : path[0] + 1]


@micropython.viper
def next_closed(state: ptr32, path: ptr16, least: int) -> int:
    """Move `path` on to the next closed node with a count of `least` or more; return the count.

    path[0] is the length of the path, 0 before the first node and after the last. Counts fall
    along a path, so nothing below a closed node that is too rare is visited.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = ptr16(state[_ROWS] + nodes)
    links = state[_MAX_ITEMS]
    depth = path[0]
    item = _FIRST_ITEM
    link = ptr16(path[depth + links] * _NODE_SIZE + nodes)[_CHILD] if depth else rows[item + _CHILD]
    while item < state[_ROW_TOP]:
        if link:
            node = ptr16(link * _NODE_SIZE + nodes)
            depth += 1
            path[depth] = node[_ITEM]
            path[depth + links] = link
            count = node[_STAMP] << 8 | node[_COUNT] >> 8 if state[_MODE] else node[_COUNT]
            if count >= least:
                path[0] = depth
                return count
            link = 0 if count else node[_CHILD]
        elif depth > 1:
            link = ptr16(path[depth + links] * _NODE_SIZE + nodes)[_SIBLING]
            depth -= 1
        else:
            if depth:
                item = path[1]
                depth = 0
            item += (rows[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
            link = rows[item + _CHILD]
    path[0] = 0
    return 0
