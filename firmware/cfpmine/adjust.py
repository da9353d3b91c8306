"""Adjustment: bring frequent items toward the root, so that more paths share their nodes.

As in the paper, the order is sorted by swapping neighbouring items, in place. Children are
kept in item order, so a swap needs no parent link: all that it touches is a node, its first
child and its next sibling.
"""

import micropython
from micropython import const

from .collect import fill_rows
from .discover import next_closed

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from micropython import ptr16, ptr32

# From layout.py
_ITEM = const(2)
_CHILD = const(3)
_SIBLING = const(4)
_NEXT = const(5)
_NODE_SIZE = const(12)
_MARK = const(0)
_NAME_LENGTH = const(1)
_RANK = const(2)
_FIRST_ITEM = const(2)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_FREE = const(3)
_NODE_COUNT = const(4)
_ROW_TOP = const(5)
_NODE_ROOM = const(39)
_SCRATCH = const(49)

# Only the first items of the order are sorted, which bounds the work. They are the oldest
# ones alive, so on sparse data the frequent items are among them.
_SORTED_ITEMS = const(127)  # the scratch has a word more


def adjust(state: ptr32, path: ptr16, wait: "Callable[[], object]") -> None:
    """Adjust a packed tree, which ends no larger. `path` is room for one walk."""
    for place in range(_SCRATCH + 1, _list_items(state, path)):
        _lift(state, place)
        wait()
    fill_rows(state, _MARK, 0)


@micropython.viper
def _list_items(state: ptr32, path: ptr16) -> int:
    """Mark each item with its support, list the first ones in the scratch, and rank them 1, 2...

    Returns the end of the list.
    """
    marks = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS])
    path[0] = 0
    while True:
        support = int(next_closed(state, path, 1))
        if not support:
            break
        if support >> 15:  # only the order matters, so a long stream's counts are squeezed
            support = 0x8000 + (support >> 9)
        depth = path[0]
        while depth:
            item = path[depth]
            if marks[item] < support:
                marks[item] = support
            depth -= 1
    # Items never ranked are in row order already, so most are put straight at the list's end.
    end = _SCRATCH
    item = _FIRST_ITEM
    while state[_ROW_TOP] - item:
        place = end
        while place - _SCRATCH and marks[state[place - 1] + _RANK] > marks[item + _RANK]:
            state[place] = state[place - 1]
            place -= 1
        state[place] = item
        if end - (_SCRATCH + _SORTED_ITEMS):
            end += 1
        item += (marks[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
    place = end
    while place - _SCRATCH:
        place -= 1
        marks[state[place] + _RANK] = place - (_SCRATCH - 1)
    return end


@micropython.viper
def _lift(state: ptr32, place: int):  # type: ignore[no-untyped-def]
    """Swap the item at `place` up past the rarer ones, then back to where the tree was least.

    Going back retraces trees that have been built already, so it always finds room.
    """
    marks = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS])
    best = place
    fewest = state[_NODE_COUNT]
    while place > _SCRATCH and marks[state[place - 1]] < marks[state[place]]:
        spare = state[_NODE_ROOM] - state[_NODE_COUNT]
        if spare < state[_NODE_COUNT] and spare < int(_swap(state, place, 0)):
            break
        _swap(state, place, 1)
        place -= 1
        if state[_NODE_COUNT] <= fewest:
            fewest = state[_NODE_COUNT]
            best = place
    while place < best:
        place += 1
        _swap(state, place, 1)


@micropython.viper
def _swap(state: ptr32, place: int, in_earnest: int) -> int:
    """Swap item b, at `place` in the list, with a, just before it; or only count new nodes.

    Each a-node, with its b-child and its b-sibling if it has them, changes like this:

        a ──── b'         b' ──── a       a' keeps the value and children of b.
        │      │          │       │       An a-node left with no value and no
        b─ P   Q     →    a'─ Q   P       children goes; where there was no b'
        │                 │               an empty one is made.
        R                 R

    The two nodes on top trade contents, not places, so no link to them changes.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    a = state[place - 1]
    b = state[place]
    a_row = ptr16(state[_ROWS] + nodes + a * 2)
    b_row = ptr16(state[_ROWS] + nodes + b * 2)
    top = a_row[_CHILD]
    made = changed = 0
    link = a_row[_NEXT]
    while link:
        node = ptr16(link * _NODE_SIZE + nodes)
        # Nodes at the top of the tree hang from their rows and are not linked as siblings.
        second = b_row[_CHILD] if link == top else node[_SIBLING]
        after = second
        beside = ptr16(second * _NODE_SIZE + nodes)
        if beside[_ITEM] == b:
            after = beside[_SIBLING]
        else:
            second = 0
            beside = ptr16(nodes)
        first = node[_CHILD]
        below = ptr16(first * _NODE_SIZE + nodes)
        a_value = ptr32(node)[0]
        a_children = first
        if below[_ITEM] == b:
            a_children = below[_SIBLING]
        else:
            first = 0
        if not in_earnest:
            if first and not second and a_value | a_children:
                made += 1
        elif first | second:
            changed = 1
            ptr32(node)[0] = ptr32(beside)[0]
            node[_ITEM] = b
            node[_CHILD] = beside[_CHILD]
            if first:
                below[_ITEM] = a
                below[_SIBLING] = node[_CHILD]
                node[_CHILD] = first
            if a_value | a_children:
                if not second:
                    second = state[_FREE]
                    beside = ptr16(second * _NODE_SIZE + nodes)
                    state[_FREE] = beside[_NEXT]
                    state[_NODE_COUNT] = state[_NODE_COUNT] + 1
                    beside[_NEXT] = b_row[_NEXT]
                    b_row[_NEXT] = second
                beside[_ITEM] = a
                beside[_SIBLING] = after
                after = second
            elif second:
                beside[_ITEM] = 0
                state[_NODE_COUNT] = state[_NODE_COUNT] - 1
            if second:
                ptr32(beside)[0] = a_value
                beside[_CHILD] = a_children
            if link == top:
                b_row[_CHILD] = link
                a_row[_CHILD] = after
            else:
                node[_SIBLING] = after
        link = node[_NEXT]
    if in_earnest:
        state[place - 1] = b
        state[place] = a
        a_row[_RANK] = a_row[_RANK] + 1
        b_row[_RANK] = b_row[_RANK] - 1
        if changed:
            _rechain(state, a, b)
    return made


@micropython.viper
def _rechain(state: ptr32, a: int, b: int):  # type: ignore[no-untyped-def]
    """Put each node of the two items' chains in the chain of the item that it has now."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    chains = ptr16(state[_ROWS] + nodes + _NEXT * 2)
    link = chains[a]
    waiting = chains[b]
    chains[a] = 0
    chains[b] = 0
    while link | waiting:
        if not link:
            link = waiting
            waiting = 0
        node = ptr16(link * _NODE_SIZE + nodes)
        following = node[_NEXT]
        if node[_ITEM]:
            node[_NEXT] = chains[node[_ITEM]]
            chains[node[_ITEM]] = link
        else:
            node[_NEXT] = state[_FREE]
            state[_FREE] = link
        link = following
