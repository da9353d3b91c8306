"""The sliding window, and what each slide asks of the tree.

Sensors often repeat themselves. A repeat makes no new itemset and lets none expire, so
a run of equal transactions is one record, and its counts reach the tree in one sweep.
"""

import micropython
from micropython import const

from .project import project
from .tree import count, enter, intersect, sweep, sweep_with

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr16, ptr32

    from .arena import Arena

# From layout.py
_STAMP = const(1)
_NODE_SIZE = const(12)
_MARK = const(0)
_RANK = const(2)
_REPEATS = const(0)
_BACK = const(1)
_LENGTH = const(3)
_LIST = const(6)
_HEADER = const(8)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_NODE_COUNT = const(4)
_OLDEST = const(6)
_NEWEST = const(7)
_UNMINED = const(8)
_DRAFT = const(9)
_DRAFT_ROOM = const(10)
_HELD = const(11)
_WINDOW = const(12)
_UNCOUNTED = const(13)
_GONE = const(14)
_OLDEST_STAMP = const(15)
_NEXT_STAMP = const(16)
_MODE = const(17)
_INTERRUPTED = const(18)
_WALKS = const(19)
_PROJECTING = const(20)
_SWEPT = const(21)
_CHANGE = const(22)
_KEPT = const(23)
_ARRIVAL = const(24)
_RUN_OPEN = const(25)
_ENTERED = const(32)
_CELL = const(33)
_CHOSEN = const(34)
_TABLE_SIZE = const(42)
_ERROR = const(45)
_ERROR_CODE = const(46)
_ALL = const((1 << 30) - 1)
_NEW = const(1 << 16)
_CFP_MINE = const(0)
_NO_TREE = const(2)
_DONE = const(0)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)

_WIDEST_PROJECTION = const(28)  # items: with a bit for cell 0, they stay below _ALL's top bit
_PROJECTED_BYTES = const(20)  # of window to a node of tree, beyond which the walk is quicker


@micropython.viper
def slide(state: ptr32) -> int:
    """Take in the arrivals, let the oldest go, and add one record to the tree.

    Returns the region that is short of room, if any. Called again, it carries on from there.
    The three steps are one kernel because a call costs as much as one of them on sparse data.
    """
    cell = 0
    items = ptr16(state)
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    while state[_ARRIVAL]:
        # Take one in.
        if state[_ARRIVAL] - _NEW:
            state[_ARRIVAL] = state[_ARRIVAL] - 1
            state[_UNCOUNTED] = state[_UNCOUNTED] + 1
            record = ptr16(state[_NEWEST] + nodes)
            record[_REPEATS] = record[_REPEATS] + 1
        else:
            state[_ARRIVAL] = 0
            if state[_UNCOUNTED]:
                state[_SWEPT] = state[_NEWEST]
                state[_CHANGE] = state[_UNCOUNTED] << state[_MODE] * 8
                state[_KEPT] = state[_UNCOUNTED] = 0
                sweep(state)
            record = ptr16(state[_DRAFT] + nodes)
            record[_REPEATS] = 1
            record[_BACK] = state[_DRAFT] - state[_NEWEST]
            state[_NEWEST] = state[_DRAFT]
            state[_DRAFT] = record[_LENGTH] * 2 + _HEADER + state[_DRAFT]
        ptr16(state[_DRAFT] + nodes)[_LENGTH] = 0

        # Let one go. The last of a run takes the run out of the tree.
        if state[_HELD] < state[_WINDOW]:
            state[_HELD] = state[_HELD] + 1
            continue
        state[_GONE] = state[_GONE] + 1
        record = ptr16(state[_OLDEST] + nodes)
        if not record[_REPEATS] - state[_GONE]:
            state[_OLDEST_STAMP] = state[_OLDEST_STAMP] + 1
            if not state[_MODE]:
                state[_SWEPT] = state[_OLDEST]
                state[_CHANGE] = 0 - state[_GONE]
                state[_KEPT] = state[_OLDEST_STAMP]
                sweep(state)
            state[_GONE] = 0
            state[_OLDEST] = record[_LENGTH] * 2 + _HEADER + state[_OLDEST]

    if not state[_UNMINED] - state[_DRAFT]:
        return _DONE
    items = ptr16(state[_UNMINED] + nodes + _LIST)
    if items[0] and state[_MODE] - _NO_TREE:
        # Sort X and mark it.
        rows = state[_ROWS] + nodes
        placed = 1
        while items[0] - placed:
            item = items[placed + 1]
            rank = ptr16(item * 2 + rows)[_RANK]
            cell = placed
            while cell and ptr16(items[cell] * 2 + rows)[_RANK] > rank:
                items[cell + 1] = items[cell]
                cell -= 1
            items[cell + 1] = item
            placed += 1
        cell = placed
        while cell:
            ptr16(items[cell] * 2 + rows)[_MARK] = cell
            cell -= 1

        # Enter it, and then its intersections: by projection if that suits and fits.
        state[_PROJECTING] = state[_ENTERED] = 0
        if state[_WALKS]:
            state[_WALKS] = state[_WALKS] - 1
        elif state[_TABLE_SIZE] and not state[_MODE] | state[_INTERRUPTED]:
            short = state[_UNMINED] - state[_OLDEST] < state[_NODE_COUNT] * _PROJECTED_BYTES
            state[_PROJECTING] = int(short and placed <= _WIDEST_PROJECTION)
        state[_CELL] = 1
        state[_CHOSEN] = _ALL
        enter(state)
        own = ptr16(state[_ENTERED] * _NODE_SIZE + nodes)
        if state[_ENTERED] and state[_PROJECTING]:
            project(state)
        if state[_ENTERED] and not state[_PROJECTING]:
            # Intersections with a closed itemset are closed already; only stamps can change.
            if not state[_MODE] or not ptr32(own)[0] or state[_INTERRUPTED]:
                intersect(state)
            if state[_ENTERED]:
                if not state[_MODE]:
                    own[_STAMP] = state[_NEXT_STAMP]
                elif not ptr32(own)[0]:
                    ptr32(own)[0] = state[_ERROR] << 8 | state[_ERROR_CODE]
                repeats = ptr16(state[_UNMINED] + nodes)[_REPEATS]
                state[_CHANGE] = repeats << state[_MODE] * 8
                count(state)
        cell = placed
        while cell:
            ptr16(items[cell] * 2 + rows)[_MARK] = 0
            cell -= 1
        if not state[_ENTERED]:
            state[_INTERRUPTED] = 1
            return _TREE_FULL
    state[_INTERRUPTED] = 0
    state[_RUN_OPEN] = 1
    state[_NEXT_STAMP] = state[_NEXT_STAMP] + 1
    state[_UNMINED] = items[0] * 2 + _HEADER + state[_UNMINED]
    return _WINDOW_FULL if state[_DRAFT] > state[_DRAFT_ROOM] else _DONE


def settle(arena: "Arena") -> None:
    """Bring the tree and the records up to date with the repeats at both ends of the window."""
    state = arena.state
    if state[_UNCOUNTED]:
        sweep_with(state, state[_NEWEST], state[_UNCOUNTED])
    if state[_GONE]:
        if state[_MODE] == _CFP_MINE:
            sweep_with(state, state[_OLDEST], -state[_GONE])
        at = state[_OLDEST]
        arena.set_cell(at, _REPEATS, arena.cell(at, _REPEATS) - state[_GONE])
    state[_UNCOUNTED] = state[_GONE] = 0


def shorten(arena: "Arena", held: int) -> None:
    """Drop old records until at most `held` transactions stay. Not under CFP-Mine.

    The newest stays, and so do the unmined.
    """
    state = arena.state
    stop = min(state[_NEWEST], state[_UNMINED])
    while state[_OLDEST] < stop and state[_HELD] > held:
        at = state[_OLDEST]
        state[_HELD] -= arena.cell(at, _REPEATS) - state[_GONE]
        state[_GONE] = 0
        state[_OLDEST] += _HEADER + 2 * arena.cell(at, _LENGTH)
