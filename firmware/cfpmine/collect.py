"""The garbage collector: packs each region's live data at the region's start.

Nothing counts references while mining. An item is alive if the tree or the window has it.
"""

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr8, ptr16, ptr32

# From layout.py
_COUNT = const(0)
_STAMP = const(1)
_ITEM = const(2)
_CHILD = const(3)
_SIBLING = const(4)
_NEXT = const(5)
_NODE_SIZE = const(12)
_MARK = const(0)
_NAME_LENGTH = const(1)
_RANK = const(2)
_SAME_HASH = const(4)
_FIRST_ITEM = const(2)
_UNRANKED = const(0x8000)
_LIST = const(6)
_HEADER = const(8)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_FREE = const(3)
_NODE_COUNT = const(4)
_ROW_TOP = const(5)
_OLDEST = const(6)
_DRAFT = const(9)
_OLDEST_STAMP = const(15)
_NEXT_STAMP = const(16)
_MODE = const(17)
_BUCKETS = const(29)
_BUCKET_MASK = const(30)
_NODE_ROOM = const(39)
_PINNED = const(48)


@micropython.viper
def pack_nodes(state: ptr32):  # type: ignore[no-untyped-def]
    """Move the nodes into links 1.._NODE_COUNT, chain them afresh and restart stamps at 1.

    A node that moves leaves its new link behind, in _NEXT.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    count = state[_NODE_COUNT]
    hole = 1
    link = state[_NODE_ROOM]
    while link - count:
        node = ptr16(link * _NODE_SIZE + nodes)
        if node[_ITEM]:
            while ptr16(hole * _NODE_SIZE + nodes)[_ITEM]:
                hole += 1
            moved = ptr32(hole * _NODE_SIZE + nodes)
            moved[0] = ptr32(node)[0]
            moved[1] = ptr32(node)[1]
            moved[2] = ptr32(node)[2]
            node[_NEXT] = hole
        link -= 1
    rows = state[_ROWS] + nodes
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        row = ptr16(item * 2 + rows)
        row[_NEXT] = 0
        if row[_CHILD] > count:
            row[_CHILD] = ptr16(row[_CHILD] * _NODE_SIZE + nodes)[_NEXT]
        item += (row[_NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
    past = 0 if state[_MODE] else state[_OLDEST_STAMP] - 1
    state[_OLDEST_STAMP] = state[_OLDEST_STAMP] - past
    state[_NEXT_STAMP] = state[_NEXT_STAMP] - past
    while link:
        node = ptr16(link * _NODE_SIZE + nodes)
        if node[_CHILD] > count:
            node[_CHILD] = ptr16(node[_CHILD] * _NODE_SIZE + nodes)[_NEXT]
        if node[_SIBLING] > count:
            node[_SIBLING] = ptr16(node[_SIBLING] * _NODE_SIZE + nodes)[_NEXT]
        if node[_STAMP]:
            node[_STAMP] = node[_STAMP] - past
        node[_ITEM] = node[_ITEM] >> 1 << 1
        row = ptr16(node[_ITEM] * 2 + rows)
        node[_NEXT] = row[_NEXT]
        row[_NEXT] = link
        link -= 1
    state[_NODE_ROOM] = count
    state[_FREE] = 0


@micropython.viper
def free_nodes(state: ptr32, room: int):  # type: ignore[no-untyped-def]
    """Make the links after the packed nodes, up to `room`, the free list."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    state[_NODE_ROOM] = room
    free = 0
    while room - state[_NODE_COUNT]:
        node = ptr16(room * _NODE_SIZE + nodes)
        node[_COUNT] = node[_STAMP] = node[_ITEM] = node[_CHILD] = 0
        node[_NEXT] = free
        free = room
        room -= 1
    state[_FREE] = free


@micropython.viper
def pack_rows(state: ptr32):  # type: ignore[no-untyped-def]
    """Drop the rows of dead items and close the gaps, which renumbers the rest in order.

    Needs the chains of pack_nodes. A live row's mark holds its new item on the way.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    cells = ptr16(rows)
    _visit_window(state, 0)
    top = _FIRST_ITEM
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        row = ptr16(item * 2 + rows)
        size = (row[_NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
        link = row[_NEXT]
        if row[_MARK] | link or item < state[_PINNED]:
            row[_MARK] = top
            if row[_RANK] >= _UNRANKED:
                row[_RANK] = _UNRANKED | top >> 1
            while link:
                node = ptr16(link * _NODE_SIZE + nodes)
                node[_ITEM] = top
                link = node[_NEXT]
            top += size
        item += size
    _visit_window(state, 1)
    bucket = state[_BUCKETS] + state[_BUCKET_MASK]
    while bucket >= state[_BUCKETS]:
        item = ptr16(state)[bucket]
        first = 0
        while item:
            row = ptr16(item * 2 + rows)
            item = row[_SAME_HASH]
            if row[_MARK]:
                row[_SAME_HASH] = first
                first = row[_MARK]
        ptr16(state)[bucket] = first
        bucket -= 1
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        size = (cells[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
        place = cells[item]
        cells[item] = 0
        end = item + size
        while place and end - item:
            cells[place] = cells[item]
            place += 1
            item += 1
        item = end
    state[_ROW_TOP] = top


@micropython.viper
def _visit_window(state: ptr32, renumber: int):  # type: ignore[no-untyped-def]
    """Mark each item of the window and the draft, or else replace it by its mark."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    marks = ptr16(state[_ROWS] + nodes)
    at = state[_OLDEST]
    while at <= state[_DRAFT]:
        items = ptr16(at + nodes + _LIST)
        cell = items[0]
        at += cell * 2 + _HEADER
        while cell:
            if renumber:
                items[cell] = marks[items[cell]]
            else:
                marks[items[cell]] = 1
            cell -= 1


@micropython.viper
def fill_rows(state: ptr32, cell: int, value: int):  # type: ignore[no-untyped-def]
    """Set one cell of every row."""
    rows = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS])
    item = _FIRST_ITEM
    while item < state[_ROW_TOP]:
        rows[item + cell] = value
        item += (rows[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2


@micropython.viper
def copy(target: ptr8, to: int, source: ptr8, start: int, end: int):  # type: ignore[no-untyped-def]
    """target[to:] = source[start:end], without a slice's allocation. The two may overlap."""
    shift = start - to
    last = end - shift
    step = 1
    if shift < 0:
        step = -1
        last = to - 1
        to = end - shift - 1
    while to ^ last:
        target[to] = source[to + shift]
        to += step
