"""The passes over the CFP-Tree, shared by CFP-Mine and LC-CloStream.

X is the transaction being added: the record at _UNMINED, in order of rank, each of its items
marked with its cell. The passes take their arguments from the state, because on a board each
real argument costs a call a microsecond. Their first locals are the ones that get registers.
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
_MARK = const(0)
_NAME_LENGTH = const(1)
_RANK = const(2)
_FIRST_ITEM = const(2)
_LIST = const(6)
_NEXT_IN_BUCKET = const(6)
_NODE = const(7)
_SCATTER = const(0x2C9277B5)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_FREE = const(3)
_NODE_COUNT = const(4)
_ROW_TOP = const(5)
_UNMINED = const(8)
_MODE = const(17)
_PROJECTING = const(20)
_SWEPT = const(21)
_CHANGE = const(22)
_KEPT = const(23)
_ENTERED = const(32)
_CELL = const(33)
_CHOSEN = const(34)
_TABLE = const(41)
_TABLE_SIZE = const(42)
_SCRATCH = const(49)

_VISITED = const(1)  # on a node's item
_PASSED = const(1)  # on an offset in the sweep's stack


@micropython.viper
def enter(state: ptr32):  # type: ignore[no-untyped-def]
    """Follow some of X's items down from the node _ENTERED, making the nodes that lack.

    _CHOSEN has a bit for each item from cell _CELL on. _ENTERED starts as 0 for the top of the
    tree. It ends as the last node, or as 0 if the array is full.
    """
    link = state[_ENTERED]
    node = ptr16(state)
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    items = ptr16(state[_UNMINED] + nodes + _LIST)
    chosen = state[_CHOSEN]
    cell = state[_CELL]
    while chosen:
        if chosen & 1:
            item = items[cell]
            row = ptr16(item * 2 + rows)
            parent = link * _NODE_SIZE + nodes if link else item * 2 + rows
            before = ptr16(parent + (_CHILD - _SIBLING) * 2)  # as if an elder sibling
            link = before[_SIBLING]
            rank = row[_RANK]
            while link:
                node = ptr16(link * _NODE_SIZE + nodes)
                if ptr16((node[_ITEM] >> 1) * 4 + rows)[_RANK] >= rank:
                    break
                before = node
                link = node[_SIBLING]
            if not link or (node[_ITEM] ^ item) >> 1:
                link = state[_FREE]
                if not link:
                    break
                node = ptr16(link * _NODE_SIZE + nodes)
                state[_FREE] = node[_NEXT]
                state[_NODE_COUNT] = state[_NODE_COUNT] + 1
                node[_ITEM] = state[_PROJECTING] ^ _VISITED | item  # a walk need not visit it
                node[_SIBLING] = before[_SIBLING]
                before[_SIBLING] = link
                node[_NEXT] = row[_NEXT]
                row[_NEXT] = link
            if not items[0] - cell:
                break
        chosen = chosen >> 1 | chosen & 1 << 29  # a full set of bits never runs out
        cell += 1
    state[_ENTERED] = link


@micropython.viper
def intersect(state: ptr32):  # type: ignore[no-untyped-def]
    """For each closed itemset Y, raise the value of the node for Y ∩ X to Y's.

    The values are those from before X, so the pass can be repeated: if the array fills, it
    stops with _ENTERED 0, and is run again once there is room.

    Only paths that meet X matter. Each item's chain gives the nodes where they first do:
    those that no walk from an earlier item has visited. `target` follows each walk as the
    node for (path ∩ X).
    """
    node = ptr16(state)
    link = 0
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    items = ptr16(state[_UNMINED] + nodes + _LIST)
    state[_CHOSEN] = 1
    depth = _SCRATCH
    cell = 0
    while items[0] - cell:
        cell += 1
        chain = row = ptr16(items[cell] * 2 + rows)
        while chain[_NEXT]:
            link = chain[_NEXT]
            node = ptr16(link * _NODE_SIZE + nodes)
            if not node[_ITEM]:
                # A sweep cannot reach a node's place in its chain, so it is freed here.
                chain[_NEXT] = node[_NEXT]
                node[_NEXT] = state[_FREE]
                state[_FREE] = link
                continue
            chain = node
            if node[_ITEM] & _VISITED:
                node[_ITEM] = node[_ITEM] ^ _VISITED
                continue
            target = row[_CHILD]
            if not target:  # enter could make this node, but on sparse data its call would show
                target = state[_ENTERED] = state[_FREE]
                if not target:
                    return
                raised = ptr16(target * _NODE_SIZE + nodes)
                state[_FREE] = raised[_NEXT]
                state[_NODE_COUNT] = state[_NODE_COUNT] + 1
                raised[_ITEM] = items[cell]
                raised[_SIBLING] = 0
                raised[_NEXT] = row[_NEXT]
                row[_NEXT] = row[_CHILD] = target
            sibling = above = 0  # above is the target of the node's parent
            while target:
                if ptr32(node)[0]:
                    raised = ptr16(target * _NODE_SIZE + nodes)
                    if state[_MODE]:
                        if uint(ptr32(node)[0]) > uint(ptr32(raised)[0]):
                            ptr32(raised)[0] = ptr32(node)[0]
                    else:
                        if node[_STAMP] > raised[_STAMP]:
                            raised[_STAMP] = node[_STAMP]
                        if node[_COUNT] > raised[_COUNT]:
                            raised[_COUNT] = node[_COUNT]
                link = node[_CHILD]
                if link:
                    if sibling:
                        state[depth] = sibling
                        state[depth + 1] = above
                        depth += 2
                    above = target
                elif sibling:
                    link = sibling
                elif depth - _SCRATCH:
                    depth -= 2
                    link = state[depth]
                    above = state[depth + 1]
                else:
                    break
                node = ptr16(link * _NODE_SIZE + nodes)
                sibling = node[_SIBLING]
                target = above
                if ptr16(node[_ITEM] * 2 + rows)[_MARK]:
                    item = node[_ITEM] | _VISITED
                    node[_ITEM] = item
                    target = ptr16(above * _NODE_SIZE + nodes)[_CHILD]
                    while target:
                        raised = ptr16(target * _NODE_SIZE + nodes)
                        if not (raised[_ITEM] ^ item) >> 1:
                            break
                        target = raised[_SIBLING]
                    else:
                        state[_ENTERED] = above
                        state[_CELL] = ptr16((item ^ _VISITED) * 2 + rows)[_MARK]
                        enter(state)
                        target = state[_ENTERED]
            else:
                return


@micropython.viper
def count(state: ptr32):  # type: ignore[no-untyped-def]
    """Add _CHANGE to the value of each closed itemset inside X.

    While _PROJECTING, also give the entries of projection's table their nodes.
    """
    node = ptr16(state)
    link = 0
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    items = ptr16(state[_UNMINED] + nodes + _LIST)
    depth = _SCRATCH
    cell = items[0]
    while cell:
        link = ptr16(items[cell] * 2 + rows)[_CHILD]
        cell -= 1
        itemset = 0
        while link:
            node = ptr16(link * _NODE_SIZE + nodes)
            mark = ptr16(node[_ITEM] * 2 + rows)[_MARK]
            if not mark:
                link = node[_SIBLING]
            else:
                if node[_SIBLING]:
                    state[depth] = node[_SIBLING]
                    state[depth + 1] = itemset
                    depth += 2
                itemset |= state[_PROJECTING] << mark
                if ptr32(node)[0]:
                    ptr32(node)[0] = ptr32(node)[0] + state[_CHANGE]
                    if itemset:
                        table = state[_TABLE] + nodes
                        at = itemset * _SCATTER >> 20 & (state[_TABLE_SIZE] >> 3) - 2
                        at = ptr16(at + table)[0]
                        while at:
                            if not ptr32(at + table)[0] ^ itemset:
                                ptr16(at + table)[_NODE] = link
                                break
                            at = ptr16(at + table)[_NEXT_IN_BUCKET]
                link = node[_CHILD]
            if not link and depth - _SCRATCH:
                depth -= 2
                link = state[depth]
                itemset = state[depth + 1]


@micropython.viper
def sweep(state: ptr32):  # type: ignore[no-untyped-def]
    """Add _CHANGE to the value of each closed itemset inside the record at _SWEPT.

    Those whose stamp (under LC-CloStream, f + delta) is below _KEPT are dropped, with the nodes
    that led only to them. With _SWEPT 0 the whole tree is swept, and the caller marks every item.
    """
    node = ptr16(state)
    link = 0
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    items = ptr16(state[_SWEPT] + nodes + _LIST)
    cell = 0
    while items[0] - cell:
        cell += 1
        ptr16(items[cell] * 2 + rows)[_MARK] = 1
    kept = uint(state[_KEPT]) << 16 - state[_MODE] * 8
    depth = _SCRATCH
    unswept = state[_ROW_TOP] if state[_SWEPT] else _FIRST_ITEM
    while cell or state[_ROW_TOP] - unswept:
        if cell:
            item = items[cell]
            cell -= 1
        else:
            item = unswept
            unswept += (ptr16(item * 2 + rows)[_NAME_LENGTH] + _NODE_SIZE + 3 >> 2) * 2
        link = ptr16(item * 2 + rows)[_CHILD]
        slot = item * 2 + state[_ROWS] + _CHILD * 2  # offset of the link to the node in hand
        while link:
            node = ptr16(link * _NODE_SIZE + nodes)
            if ptr16(node[_ITEM] * 2 + rows)[_MARK]:
                value = ptr32(node)[0]
                if value and uint(value) >= kept:
                    ptr32(node)[0] = state[_CHANGE] + value
                    if node[_SIBLING]:  # the node stays, so only its sibling is to come back to
                        state[depth] = link * _NODE_SIZE + _SIBLING * 2 + _PASSED
                        depth += 1
                else:
                    ptr32(node)[0] = 0
                    state[depth] = slot
                    depth += 1
                slot = link * _NODE_SIZE + _CHILD * 2
                link = node[_CHILD]
            else:
                slot = link * _NODE_SIZE + _SIBLING * 2
                link = node[_SIBLING]
            while not link and depth - _SCRATCH:  # back up, past nodes whose children are done
                depth -= 1
                slot = state[depth]
                if slot & _PASSED:
                    slot -= _PASSED
                    link = ptr16(slot + nodes)[0]
                    break
                done = ptr16(slot + nodes)[0] * _NODE_SIZE
                node = ptr16(done + nodes)
                link = node[_SIBLING]
                if node[_CHILD]:
                    slot = done + _SIBLING * 2
                else:
                    ptr16(slot + nodes)[0] = link
                    node[_ITEM] = 0
                    state[_NODE_COUNT] = state[_NODE_COUNT] - 1
    cell = items[0]
    while cell:
        ptr16(items[cell] * 2 + rows)[_MARK] = 0
        cell -= 1


def sweep_with(state: ptr32, at: int, change: int, kept: int = 0) -> None:
    state[_SWEPT] = at
    state[_CHANGE] = change << 8 * state[_MODE]
    state[_KEPT] = kept
    sweep(state)
