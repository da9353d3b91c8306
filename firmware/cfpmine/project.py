"""Addition by projection: quicker than walking the tree, where most of the tree meets X.

The closed itemsets that X touches are the intersections of the sets T ∩ X, for T in the window.
They are far fewer than the tree's nodes, and with a bit for each item of X each is one word.
They are gathered in a hash table, the paper's waitingCIs, and then written to the tree.
"""

import micropython
from micropython import const

from .tree import count, enter

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr16, ptr32

# From layout.py
_COUNT = const(0)
_STAMP = const(1)
_NODE_SIZE = const(12)
_REPEATS = const(0)
_BACK = const(1)
_LENGTH = const(3)
_ENTRY_STAMP = const(2)
_WEIGHT = const(3)
_NEXT_WEIGHTED = const(4)
_BUCKET = const(5)
_NEXT_IN_BUCKET = const(6)
_NODE = const(7)
_ENTRY_SIZE = const(16)
_SCATTER = const(0x2C9277B5)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_UNMINED = const(8)
_HELD = const(11)
_OLDEST_STAMP = const(15)
_NEXT_STAMP = const(16)
_WALKS = const(19)
_PROJECTING = const(20)
_CHANGE = const(22)
_KEPT = const(23)
_ENTERED = const(32)
_CELL = const(33)
_CHOSEN = const(34)
_TABLE = const(41)
_TABLE_SIZE = const(42)
_TABLE_CLEAR = const(43)
_MISSES = const(44)


@micropython.viper
def project(state: ptr32):  # type: ignore[no-untyped-def]
    """Add X, whose own node is _ENTERED, counts and all.

    If the table overflows, _PROJECTING ends as 0; if the array fills, _ENTERED does. No value
    has changed then.

    If X is closed already, so are all these itemsets: only stamps later than X's can rise,
    and the records before it need not be read.
    """
    entry = ptr16(state)
    at = 0
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    closed_since = ptr16(state[_ENTERED] * _NODE_SIZE + nodes)[_STAMP]
    state[_KEPT] = closed_since + 1 if closed_since else state[_OLDEST_STAMP]
    top = int(_gather(state))
    if not top:
        state[_PROJECTING] = 0
        return
    table = state[_TABLE] + nodes
    first = state[_TABLE_SIZE] >> 3
    ptr16(first + table)[_NODE] = state[_ENTERED]
    repeats = ptr16(state[_UNMINED] + nodes)[_REPEATS]
    state[_CHANGE] = repeats if closed_since else 0  # only then can nothing fail after it
    count(state)
    repeats -= state[_CHANGE]
    state[_CELL] = 0
    enter_itemset = enter  # looked up once
    at = top
    while at - first:
        at -= _ENTRY_SIZE
        entry = ptr16(at + table)
        ptr16(entry[_BUCKET] + table)[0] = 0
        if not entry[_NODE]:
            state[_ENTERED] = 0
            state[_CHOSEN] = ptr32(entry)[0]
            enter_itemset(state)
            if not state[_ENTERED]:
                return
            entry[_NODE] = state[_ENTERED]
    state[_TABLE_CLEAR] = 1

    met = 0
    while top - first:
        top -= _ENTRY_SIZE
        entry = ptr16(top + table)
        met += entry[_WEIGHT]
        node = ptr16(entry[_NODE] * _NODE_SIZE + nodes)
        node[_STAMP] = entry[_ENTRY_STAMP]
        support = node[_COUNT] + repeats
        if not node[_COUNT]:  # a new itemset: add up the transactions that hold it
            itemset = ptr32(entry)[0]
            support = 0
            at = first
            while at:
                entry = ptr16(at + table)
                support = int(ptr32(entry)[0] & itemset == itemset) * entry[_WEIGHT] + support
                at = entry[_NEXT_WEIGHTED]
        node[_COUNT] = support
    if not closed_since:
        # Where X meets few transactions it meets few paths, and walking is quicker.
        misses = state[_MISSES] + int(state[_MISSES] < 14) if met * 8 < state[_HELD] else 0
        state[_MISSES] = misses
        state[_WALKS] = 1 << misses >> 4


@micropython.viper
def _gather(state: ptr32) -> int:
    """Fill the table from the records back to stamp _KEPT; return its end, or 0 if it overflows.

    The records come newest first, X among them, and the table is kept closed under
    intersection. So an itemset appears at the very record whose leaving will end it: its stamp.
    """
    at = 0
    marks = ptr16(state)
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    marks = ptr16(state[_ROWS] + nodes)
    table = state[_TABLE] + nodes
    top = first = state[_TABLE_SIZE] >> 3
    while not state[_TABLE_CLEAR] and first - at:
        ptr32(at + table)[0] = 0
        at += 4
    state[_TABLE_CLEAR] = 0
    buckets = first - 2
    entries = table + first - _ENTRY_SIZE
    older = state[_UNMINED] + nodes
    stamp = state[_NEXT_STAMP] + 1
    unread = stamp - state[_KEPT]
    partner = 0
    while unread:
        # Project the record T on X, two items a turn. An item not in X has mark 0.
        unread -= 1
        stamp -= 1
        record = older
        at = ptr16(record)[_LENGTH] * 2 + record
        seen = 1 << marks[ptr16(at)[_LENGTH]]
        at -= ptr16(record)[_LENGTH] * 2 & 2
        while at ^ record:
            seen = 1 << marks[ptr16(at)[_LENGTH]] | seen | 1 << marks[ptr16(at)[_LENGTH - 1]]
            at -= 4
        older = at - ptr16(at)[_BACK]
        if not seen >> 1:
            continue
        seen &= -2

        # Put in the table T ∩ X itself and then, if that is new, its intersections with the rest.
        itemset = seen
        itself = 1
        while True:
            bucket = itemset * _SCATTER >> 20 & buckets
            at = ptr16(bucket + table)[0]
            while at:
                if not ptr32(at + table)[0] ^ itemset:
                    break
                at = ptr16(at + table)[_NEXT_IN_BUCKET]
            else:
                if not state[_TABLE_SIZE] - top:
                    return 0
                at = top
                top += _ENTRY_SIZE
                entry = ptr16(at + table)
                ptr32(entry)[0] = itemset
                entry[_ENTRY_STAMP] = stamp
                entry[_WEIGHT] = entry[_NEXT_WEIGHTED] = entry[_NODE] = 0
                entry[_BUCKET] = bucket
                entry[_NEXT_IN_BUCKET] = ptr16(bucket + table)[0]
                ptr16(bucket + table)[0] = at
            if itself:
                entry = ptr16(at + table)
                weight = entry[_WEIGHT]
                entry[_WEIGHT] = ptr16(record)[_REPEATS] + weight
                if weight:
                    break
                entry[_NEXT_WEIGHTED] = ptr16(first + table)[_NEXT_WEIGHTED]
                ptr16(first + table)[_NEXT_WEIGHTED] = at if at - first else 0
                if entry[_ENTRY_STAMP] - stamp:
                    break
                itself = 0
                partner = at - first
                untried = seen
                while untried:  # with each subset of one item less known, all intersections are
                    rest = untried - 1 & untried
                    itemset = untried ^ rest ^ seen
                    at = ptr16((itemset * _SCATTER >> 20 & buckets) + table)[0]
                    if itemset and (not at or ptr32(at + table)[0] ^ itemset):
                        break
                    untried = rest
                else:
                    break
            while partner:  # skip those that are known and first in their buckets, as most are
                itemset = ptr32(partner + entries)[0] & seen
                partner -= _ENTRY_SIZE
                if itemset:
                    at = ptr16((itemset * _SCATTER >> 20 & buckets) + table)[0]
                    if not at or ptr32(at + table)[0] ^ itemset:
                        break
            else:
                break
    return top
