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
_LENGTH = const(0)
_REPEATS = const(1)
_BACK = const(2)
_HEADER = const(4)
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
_LOCATING = const(20)
_SWEPT = const(21)
_CHANGE = const(22)
_KEPT = const(23)
_ARRIVAL = const(24)
_RUN_OPEN = const(25)
_ENTERED = const(32)
_CELL = const(33)
_CHOSEN = const(34)
_TABLE_SIZE = const(41)
_ERROR = const(44)
_ERROR_CODE = const(45)
_ALL = const((1 << 30) - 1)
_REPEAT = const(2)
_CFP_MINE = const(0)
_NO_TREE = const(2)
_DONE = const(0)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)

_WIDEST_PROJECTION = const(27)  # items: their bits, shifted by _HEADER, fit a signed word


@micropython.viper
def slide(state: ptr32) -> int:
    """Take in the draft if it has arrived, let the oldest go, and add one record to the tree.

    Returns the region that is short of room, if any. Called again, it carries on from there.
    """
    record = ptr16(state)
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    record = ptr16(state[_NEWEST] + nodes)
    if state[_ARRIVAL]:
        state[_HELD] = state[_HELD] + 1
        if state[_ARRIVAL] & _REPEAT:
            record[_REPEATS] = record[_REPEATS] + 1
            state[_UNCOUNTED] = state[_UNCOUNTED] + 1
        else:
            if state[_UNCOUNTED]:
                state[_SWEPT] = state[_NEWEST]
                state[_CHANGE] = state[_UNCOUNTED] << state[_MODE] * 8
                state[_KEPT] = state[_UNCOUNTED] = 0
                sweep(state)
            record = ptr16(state[_DRAFT] + nodes)
            record[_REPEATS] = 1
            record[_BACK] = state[_DRAFT] - state[_NEWEST]
            state[_NEWEST] = state[_DRAFT]
            state[_DRAFT] = (record[_LENGTH] + _HEADER) * 2 + state[_DRAFT]
        ptr16(state[_DRAFT] + nodes)[_LENGTH] = state[_ARRIVAL] = 0

        if state[_HELD] > state[_WINDOW]:
            state[_HELD] = state[_HELD] - 1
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
                state[_OLDEST] = (record[_LENGTH] + _HEADER) * 2 + state[_OLDEST]

    if state[_UNMINED] - state[_DRAFT]:
        record = ptr16(state[_UNMINED] + nodes)
        end = record[_LENGTH] + _HEADER
        if record[_LENGTH] and state[_MODE] - _NO_TREE:
            rows = state[_ROWS] + nodes
            cell = _HEADER + 1
            while end - cell:
                item = record[cell]
                rank = ptr16(item * 2 + rows)[_RANK]
                place = cell
                while place - _HEADER and ptr16(record[place - 1] * 2 + rows)[_RANK] > rank:
                    record[place] = record[place - 1]
                    place -= 1
                record[place] = item
                cell += 1
            while cell - _HEADER:
                cell -= 1
                ptr16(record[cell] * 2 + rows)[_MARK] = cell

            state[_LOCATING] = state[_ENTERED] = state[_CHANGE] = added = 0
            if state[_WALKS]:
                state[_WALKS] = state[_WALKS] - 1
            elif (
                not state[_MODE] | state[_INTERRUPTED]
                and state[_TABLE_SIZE]
                and record[_LENGTH] <= _WIDEST_PROJECTION
                and state[_UNMINED] - state[_OLDEST] < state[_NODE_COUNT] * 10
            ):
                state[_LOCATING] = 1
            state[_CELL] = _HEADER
            state[_CHOSEN] = _ALL
            enter(state)
            if state[_ENTERED]:
                value = ptr32(state[_ENTERED] * _NODE_SIZE + nodes)
                if state[_LOCATING]:
                    added = int(project(state))
                    state[_LOCATING] = 0
                # Intersections with a closed itemset are closed already; only stamps can change.
                if not added and (
                    state[_MODE] and value[0] and not state[_INTERRUPTED] or int(intersect(state))
                ):
                    if not state[_MODE]:
                        ptr16(value)[_STAMP] = state[_NEXT_STAMP]
                    elif not value[0]:
                        value[0] = state[_ERROR] << 8 | state[_ERROR_CODE]
                    state[_CHANGE] = record[_REPEATS] << state[_MODE] * 8
                    count(state)
                    added = 1
            while end - cell:
                ptr16(record[cell] * 2 + rows)[_MARK] = 0
                cell += 1
            if not added:
                state[_INTERRUPTED] = 1
                return _TREE_FULL
        state[_INTERRUPTED] = 0
        state[_RUN_OPEN] = 1
        state[_NEXT_STAMP] = state[_NEXT_STAMP] + 1
        state[_UNMINED] = end * 2 + state[_UNMINED]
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
        state[_OLDEST] += 2 * (_HEADER + arena.cell(at, _LENGTH))
