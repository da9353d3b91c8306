"""The sliding window, and what each slide asks of the tree.

Sensors often repeat themselves. A repeat makes no new itemset and lets none expire, so
a run of equal transactions is one record, and its counts reach the tree in one sweep.
"""

import micropython
from micropython import const

from .tree import enter, intersect, sweep

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr16, ptr32

# From layout.py
_STAMP = const(1)
_RANK = const(2)
_LENGTH = const(0)
_REPEATS = const(1)
_HEADER = const(3)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_OLDEST = const(8)
_NEWEST = const(9)
_UNMINED = const(10)
_DRAFT = const(11)
_DRAFT_ROOM = const(12)
_HELD = const(13)
_WINDOW = const(14)
_UNCOUNTED = const(15)
_UNSUBTRACTED = const(16)
_OLDEST_STAMP = const(17)
_NEXT_STAMP = const(18)
_MODE = const(19)
_ENTRY_VALUE = const(20)
_INTERRUPTED = const(21)
_RUN_OPEN = const(33)
_CFP_MINE = const(0)
_NO_TREE = const(2)
_DONE = const(0)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)


@micropython.viper
def sort(state: ptr32, at: int, last: int):  # type: ignore[no-untyped-def]
    """Put in order of rank the items of each record from offset `at` to offset `last`."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    ranks = ptr16(nodes + state[_ROWS] + _RANK * 2)
    while at <= last:
        record = ptr16(nodes + at)
        end = _HEADER + record[_LENGTH]
        for cell in range(_HEADER + 1, end):
            item = record[cell]
            place = cell
            while place - _HEADER and ranks[record[place - 1]] > ranks[item]:
                record[place] = record[place - 1]
                place -= 1
            record[place] = item
        at += end * 2


@micropython.viper
def slide(state: ptr32) -> int:
    """Make the draft the newest transaction. It is in the window whatever this returns."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    at = state[_DRAFT]
    draft = ptr16(nodes + at)
    newest = ptr16(nodes + state[_NEWEST])
    end = _HEADER + draft[_LENGTH]
    sort(state, at, at)
    cell = 0
    if state[_RUN_OPEN] and draft[_LENGTH] == newest[_LENGTH]:
        cell = _HEADER
        while cell < end and draft[cell] == newest[cell]:
            cell += 1
    if cell == end:
        newest[_REPEATS] += 1
        state[_UNCOUNTED] += 1
    else:
        if state[_UNCOUNTED]:
            count_repeats(state)
        draft[_REPEATS] = 1
        state[_NEWEST] = at
        at += end * 2
        state[_DRAFT] = at
    ptr16(nodes + at)[_LENGTH] = 0
    state[_HELD] += 1
    if state[_HELD] > state[_WINDOW]:
        retire(state)
    return int(mine(state))


@micropython.viper
def retire(state: ptr32):  # type: ignore[no-untyped-def]
    """Let the oldest transaction go. The last of a run takes the run out of the tree."""
    at = state[_OLDEST]
    oldest = ptr16((state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + at)
    state[_HELD] -= 1
    oldest[_REPEATS] -= 1
    if state[_MODE] == _CFP_MINE:
        state[_UNSUBTRACTED] += 1
        if not oldest[_REPEATS]:
            sweep(state, at, 0 - state[_UNSUBTRACTED], state[_OLDEST_STAMP])
            state[_UNSUBTRACTED] = 0
            state[_OLDEST_STAMP] += 1
    if not oldest[_REPEATS]:
        state[_OLDEST] = at + (_HEADER + oldest[_LENGTH]) * 2


@micropython.viper
def mine(state: ptr32) -> int:
    """Add the first unmined record, if any, to the tree. Returns the room that is wanted."""
    at = state[_UNMINED]
    if at != state[_DRAFT]:
        nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
        record = ptr16(nodes + at)
        end = _HEADER + record[_LENGTH]
        mode = state[_MODE]
        if record[_LENGTH] and mode != _NO_TREE:
            resumed = state[_INTERRUPTED]
            state[_INTERRUPTED] = 1
            own = int(enter(state, 0, _HEADER, end - 1))
            if not own:
                return _TREE_FULL
            value = ptr32(nodes + own)
            # Intersections with a closed itemset are closed already; only stamps can change.
            if (resumed or not value[0] or mode == _CFP_MINE) and not int(intersect(state)):
                return _TREE_FULL
            state[_INTERRUPTED] = 0
            if mode == _CFP_MINE:
                ptr16(nodes + own)[_STAMP] = state[_NEXT_STAMP]
            elif not value[0]:
                value[0] = state[_ENTRY_VALUE]
            sweep(state, at, record[_REPEATS] << mode * 8, 0 - 1)
        state[_NEXT_STAMP] += 1
        state[_RUN_OPEN] = 1
        state[_UNMINED] = at + end * 2
    return _WINDOW_FULL if state[_DRAFT] > state[_DRAFT_ROOM] else _DONE


@micropython.viper
def count_repeats(state: ptr32):  # type: ignore[no-untyped-def]
    sweep(state, state[_NEWEST], state[_UNCOUNTED] << state[_MODE] * 8, 0 - 1)
    state[_UNCOUNTED] = 0


def settle(state: ptr32) -> None:
    """Bring the tree's counts up to date with the repeats at both ends of the window."""
    if state[_UNCOUNTED]:
        count_repeats(state)
    if state[_UNSUBTRACTED]:
        sweep(state, state[_OLDEST], -state[_UNSUBTRACTED], -1)
        state[_UNSUBTRACTED] = 0
