"""The CFP-Tree's three passes, shared by CFP-Mine and LC-CloStream.

Adding a transaction X is enter, intersect, sweep. Deleting one is a sweep alone.
"""

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr16, ptr32, uint

# From layout.py
_COUNT = const(0)
_STAMP = const(1)
_ITEM = const(2)
_CHILD = const(3)
_SIBLING = const(4)
_NEXT = const(5)
_NODE_SIZE = const(12)
_NAME_LENGTH = const(1)
_RANK = const(2)
_FIRST_ITEM = const(2)
_LENGTH = const(0)
_HEADER = const(3)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_FREE = const(3)
_NODE_COUNT = const(4)
_ROW_TOP = const(6)
_UNMINED = const(10)
_MODE = const(19)
_SCRATCH = const(34)

_VISITED = const(1)


@micropython.viper
def enter(state: ptr32, parent: int, first: int, last: int) -> int:
    """Follow cells first..last of X's record down from `parent`, making the nodes that lack.

    `parent` is a node's offset, or 0 for the top of the tree. Returns the offset of the last
    node, or 0 if the array is full.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = nodes + state[_ROWS]
    record = ptr16(nodes + state[_UNMINED])
    if not parent:
        parent = state[_ROWS] + record[first] * 2
    while first <= last:
        item = record[first]
        row = ptr16(rows + item * 2)
        slot = parent + _CHILD * 2
        link = ptr16(nodes + slot)[0]
        found = 0
        while link:
            node = ptr16(nodes + link * _NODE_SIZE)
            found = node[_ITEM] >> 1
            if ptr16(rows + found * 4)[_RANK] >= row[_RANK]:
                break
            slot = link * _NODE_SIZE + _SIBLING * 2
            link = node[_SIBLING]
        if found * 2 != item:
            sibling = link
            link = state[_FREE]
            if not link:
                return 0
            node = ptr16(nodes + link * _NODE_SIZE)
            state[_FREE] = node[_NEXT]
            state[_NODE_COUNT] += 1
            node[_ITEM] = item
            node[_SIBLING] = sibling
            ptr16(nodes + slot)[0] = link
            node[_NEXT] = row[_NEXT]
            row[_NEXT] = link
        parent = link * _NODE_SIZE
        first += 1
    return parent


@micropython.viper
def intersect(state: ptr32) -> int:
    """For each closed itemset Y, raise the value of the node for Y ∩ X to Y's.

    The values are those from before X, so the pass can be repeated: it returns 0 if the
    array fills, and is run again once there is room.

    Only paths that meet X matter. Each item's chain gives the nodes where they first do:
    those that no walk from an earlier item has visited. `target` follows each walk as the
    node for (path ∩ X).
    """
    node = ptr16(state)
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    marks = ptr16(nodes + state[_ROWS])
    record = ptr16(nodes + state[_UNMINED])
    end = _HEADER + record[_LENGTH]
    for cell in range(_HEADER, end):
        marks[record[cell]] = cell
    depth = _SCRATCH
    target = 1
    for cell in range(_HEADER, end):
        row = ptr16(nodes + state[_ROWS] + record[cell] * 2)
        chain = row
        while target and chain[_NEXT]:
            link = chain[_NEXT]
            node = ptr16(nodes + link * _NODE_SIZE)
            if node[_ITEM] & _VISITED:
                node[_ITEM] ^= _VISITED
                chain = node
                continue
            if not node[_ITEM]:
                # A sweep cannot reach a node's place in its chain, so it is freed here.
                chain[_NEXT] = node[_NEXT]
                node[_NEXT] = state[_FREE]
                state[_FREE] = link
                continue
            chain = node
            target = row[_CHILD] * _NODE_SIZE
            if not target:
                target = int(enter(state, 0, cell, cell))
            sibling = 0
            above = 0  # the target of the node's parent
            while target:
                raised = ptr16(nodes + target)
                if (raised[_STAMP] - node[_STAMP] | raised[_COUNT] - node[_COUNT]) >> 16:
                    if state[_MODE]:
                        if uint(ptr32(node)[0]) > uint(ptr32(raised)[0]):
                            ptr32(raised)[0] = ptr32(node)[0]
                    else:
                        if node[_STAMP] > raised[_STAMP]:
                            raised[_STAMP] = node[_STAMP]
                        if node[_COUNT] > raised[_COUNT]:
                            raised[_COUNT] = node[_COUNT]
                if node[_CHILD]:
                    if sibling:
                        state[depth] = sibling
                        state[depth + 1] = above
                        depth += 2
                    above = target
                    node = ptr16(nodes + node[_CHILD] * _NODE_SIZE)
                elif sibling:
                    node = ptr16(nodes + sibling * _NODE_SIZE)
                elif depth - _SCRATCH:
                    depth -= 2
                    above = state[depth + 1]
                    node = ptr16(nodes + state[depth] * _NODE_SIZE)
                else:
                    break
                sibling = node[_SIBLING]
                target = above
                if marks[node[_ITEM]]:
                    item = node[_ITEM]
                    node[_ITEM] = item | _VISITED
                    target = ptr16(nodes + above)[_CHILD] * _NODE_SIZE
                    while target and (ptr16(nodes + target)[_ITEM] ^ item) >> 1:
                        target = ptr16(nodes + target)[_SIBLING] * _NODE_SIZE
                    if not target:
                        target = int(enter(state, above, marks[item], marks[item]))
                        if target:
                            ptr16(nodes + target)[_ITEM] |= _VISITED
        marks[record[cell]] = 0
    return target


@micropython.viper
def sweep(state: ptr32, at: int, change: int, expired: int):  # type: ignore[no-untyped-def]
    """Add `change` to the value of each closed itemset inside the record at offset `at`.

    Those whose stamp (under LC-CloStream, f + delta) is then at most `expired` are dropped,
    with the nodes that led only to them. With `at` 0 the whole tree is swept.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    marks = ptr16(nodes + state[_ROWS])
    record = ptr16(nodes + at)
    end = _HEADER + record[_LENGTH]
    for cell in range(_HEADER, end):
        marks[record[cell]] = cell
    kept = uint(expired + 1) << (8 if state[_MODE] else 16)
    depth = _SCRATCH
    everything = 0 if at else 1
    item = _FIRST_ITEM
    cell = _HEADER
    while item < state[_ROW_TOP] if everything else cell < end:
        if at:
            item = record[cell]
            cell += 1
        slot = state[_ROWS] + (item + _CHILD) * 2  # offset of the link to the node in hand
        while True:
            link = ptr16(nodes + slot)[0]
            while link:
                node = ptr16(nodes + link * _NODE_SIZE)
                if marks[node[_ITEM]] | everything:
                    value = ptr32(node)[0]
                    if value:
                        ptr32(node)[0] = value + change if uint(value) >= kept else 0
                    state[depth] = slot
                    depth += 1
                    slot = link * _NODE_SIZE + _CHILD * 2
                    link = node[_CHILD]
                else:
                    slot = link * _NODE_SIZE + _SIBLING * 2
                    link = node[_SIBLING]
            if depth == _SCRATCH:
                break
            depth -= 1
            slot = state[depth]
            link = ptr16(nodes + slot)[0]
            node = ptr16(nodes + link * _NODE_SIZE)
            if node[_CHILD] | ptr32(node)[0]:
                slot = link * _NODE_SIZE + _SIBLING * 2
            else:
                ptr16(nodes + slot)[0] = node[_SIBLING]
                node[_ITEM] = 0
                state[_NODE_COUNT] -= 1
        marks[item] = 0
        item += (marks[item + _NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
