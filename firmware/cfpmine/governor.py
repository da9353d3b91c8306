"""The governor: when to adjust, switch, let the window go, hand memory back, and return.

It answers two signals, a full region of the block and a low heap, with the same steps in
the same order, and stops at the first that makes enough room. It never allocates.
"""

import gc
import time

from micropython import const

from . import events
from .adjust import adjust
from .arena import Arena, part_of
from .collect import fill_rows
from .discover import new_path
from .limits import ON_BOARD
from .lossy import Lossy, convert
from .tree import sweep_with
from .window import settle, shorten, slide

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from .limits import Limits

# From layout.py
_CHILD = const(3)
_NODE_SIZE = const(12)
_NODE_COUNT = const(4)
_ROW_TOP = const(5)
_OLDEST = const(6)
_NEWEST = const(7)
_UNMINED = const(8)
_DRAFT = const(9)
_HELD = const(11)
_WINDOW = const(12)
_UNCOUNTED = const(13)
_GONE = const(14)
_OLDEST_STAMP = const(15)
_NEXT_STAMP = const(16)
_MODE = const(17)
_INTERRUPTED = const(18)
_RUN_OPEN = const(25)
_NODE_ROOM = const(39)
_CFP_MINE = const(0)
_LC_CLOSTREAM = const(1)
_NO_TREE = const(2)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)

_REVIEW_PERIOD = const(128)  # transactions
_HEAP_MARGIN = const(1024)
_SMALLEST_BLOCK = const(4096)
_LONGEST_PATIENCE = const(6)  # windows between tries at returning
_LAST_STAMP = const(60_000)
_LONGEST_RUN = const(1000)  # of repeats left uncounted, which keeps counts within 16 bits
_SMALL = const((1 << 29) - 1)  # counters wrap here, to stay small ints

# Spare room, in parts of the block. Between FULL and EASED a full block would only thrash.
_FULL = const(32)
_EASED = const(16)
_ROOMY = const(8)


def _heap_period() -> int:
    """Changes about twice a second: counting a board's free heap takes milliseconds."""
    return int(time.ticks_ms() >> 9)  # type: ignore[attr-defined]


class Governor:
    def __init__(self, arena: Arena, log: events.Events, limits: "Limits") -> None:
        self.arena = arena
        self.log = log
        self.lossy = Lossy(arena, limits.epsilon)
        self.on_wait: Callable[[], object] | None = None
        self.search: object = None  # the exact search whose state the window holds
        self.edition = 0  # changes whenever a report in progress would be spoilt
        self._state = arena.state
        self._limits = limits
        self._path = new_path(arena.state)
        self._wait = self.wait  # bound once, since binding allocates
        self.reset()

    def reset(self) -> None:
        state = self._state
        self.log.rewind()
        self.adjustments = self.switches = 0
        self.out_of_room = False  # algorithm="cfp-mine" owes its caller an error
        self.keeps_window = self._limits.algorithm != "lc-clostream"
        self._until_review = self._until_adjust = self._adjust_period = _REVIEW_PERIOD
        self._until_return = self._patience = self._looked_in = 0
        self._returning = False
        self._may_adjust = True
        state[_WINDOW] = self._limits.window if self.keeps_window else 1
        state[_HELD] = state[_GONE] = 0
        state[_OLDEST] = state[_NEWEST] = state[_DRAFT]
        self._rebuild(_CFP_MINE if self.keeps_window else _LC_CLOSTREAM)

    def algorithm(self) -> str:
        return "lc-clostream" if self._state[_MODE] == _LC_CLOSTREAM else "cfp-mine"

    def wait(self) -> None:
        if self.on_wait:
            self.on_wait()

    # The passing of time

    def quota(self, limit: int) -> int:
        """How many transactions, up to a `limit` if not 0, may pass before it must hear of them."""
        quota = min(self._until_review, self._until_return or _REVIEW_PERIOD, limit or _SMALL)
        if self._state[_MODE] == _LC_CLOSTREAM:
            return min(quota, self.lossy.until_elimination())
        return quota

    def passed(self, transactions: int, short: int) -> None:
        """So many have entered the window, and `short` is the region that the last one filled."""
        state = self._state
        self.edition = self.edition + 1 & _SMALL
        self.log.advance(transactions)
        due = self._until_return == transactions
        self._until_return = max(self._until_return - transactions, 0)
        if state[_MODE] == _LC_CLOSTREAM:
            self.lossy.advance(transactions)
        if short:
            self._catch_up(short)
        if due and not self._until_return:
            self._try_return()
        if state[_MODE] == _LC_CLOSTREAM:
            self.lossy.eliminate()
        self._until_review -= transactions
        if not self._until_review:
            self._review()
        if self._limits.min_free and _heap_period() != self._looked_in:
            self.check_heap()

    def _review(self) -> None:
        state = self._state
        self._until_review = _REVIEW_PERIOD
        if state[_UNCOUNTED] > _LONGEST_RUN:
            settle(self.arena)
        if state[_MODE] == _CFP_MINE and state[_NEXT_STAMP] > _LAST_STAMP:
            self.make_room(_TREE_FULL)  # which restarts the stamps
        if state[_MODE] == _LC_CLOSTREAM and self.lossy.near_overflow():
            self._rebuild(_LC_CLOSTREAM)
            self.log.note(events.SPAN, "counts", self.lossy.span, self.lossy.error)
        self._until_adjust -= _REVIEW_PERIOD
        if self._until_adjust <= 0:
            # Swaps need spare nodes, so a large tree is adjusted before the array is full. Order
            # matters only where items have many nodes each; it is tried less the less it gains.
            shortest = max(self._limits.window, _REVIEW_PERIOD)
            dense = self.arena.node_bytes() > 8 * state[_ROW_TOP] + part_of(self.arena.size, 4)
            if dense and self.adjust("early"):
                self._adjust_period = max(self._adjust_period // 2, shortest)
            else:
                self._adjust_period = min(self._adjust_period * 2, shortest * (64 if dense else 1))
            self._until_adjust = self._adjust_period
        if not ON_BOARD:
            self.check_heap()  # here a whole stream can pass within the period

    # The two signals

    def make_room(self, short: int, need: int = 0) -> bool:
        """Make room in the region that is `short`, with `need` bytes for names, if possible."""
        arena = self.arena
        size = arena.size
        if short == _WINDOW_FULL and arena.rewind_window():
            return True
        self._pack()
        if not arena.has_spare(size, _FULL, need):
            reason = "heap" if size < arena.budget else "memory"
            if arena.spare(size) < size - arena.used():
                reason = "limit"  # of 16-bit links or items, which no budget raises
            if self._state[_MODE] == _CFP_MINE and arena.used() <= size and self._may_adjust:
                self.adjust(reason)
            self._shed(size, need, reason)
        enough = arena.spare(size) >= need
        arena.deal(size, short, need if enough else 0)
        return enough

    def check_heap(self) -> None:
        self._looked_in = _heap_period()
        arena, min_free = self.arena, self._limits.min_free
        mem_free = gc.mem_free  # type: ignore[attr-defined]
        if not min_free or arena.size == arena.budget and mem_free() >= min_free:
            return
        gc.collect()  # first, or the next frame might land where the block would grow
        self._follow_heap(mem_free() - min_free)

    def _follow_heap(self, surplus: int) -> None:
        arena = self.arena
        before = arena.size
        smallest = max(_SMALLEST_BLOCK, 4 * _NODE_SIZE * self._limits.max_items)
        size = min(max(before + surplus - _HEAP_MARGIN & -4, smallest), arena.budget)
        if surplus < 0 and size < before:
            self.adjust("heap")
            self._shed(size, 0, "heap")
            size = min(max(size, arena.used() * 17 // 16 & -4), before)
        elif size > before and (size == arena.budget or size > before + before // 4):
            self._pack()
        else:
            return
        arena.resize(size)
        if arena.size != before:
            self.log.note(events.RESIZE, "heap", before, arena.size)
        if arena.size > before:
            self._patience = 0
            self._until_return = min(self._until_return, self._limits.window)

    # The steps, from the mildest

    def adjust(self, reason: str) -> bool:
        """Returns whether the tree shrank by a useful part."""
        state, arena = self._state, self.arena
        if state[_INTERRUPTED]:
            # The addition's unfinished paths would lead nowhere in another order. Dropping
            # them undoes its progress, so this is done only once for each addition.
            sweep_with(state, state[_UNMINED], 0)
            self._may_adjust = False
        self._pack()
        arena.deal(arena.size)
        before = state[_NODE_COUNT]
        adjust(state, self._path, self._wait)
        self.adjustments = self.adjustments + 1 & _SMALL
        self.log.note(events.ADJUST, reason, before, state[_NODE_COUNT])
        return bool(state[_NODE_COUNT] < before - before // 16)

    def _shed(self, size: int, need: int, reason: str) -> None:
        """Give up the least that leaves working room in `size` bytes. Leaves the block packed."""
        state, arena = self._state, self.arena
        while True:
            self._pack()
            if arena.has_spare(size, _EASED, need):
                return
            if state[_MODE] == _CFP_MINE:
                self._leave_cfp_mine(reason)
            elif self._can_retire() and arena.node_bytes() <= part_of(size, _ROOMY):
                self._let_window_go(reason)
            elif state[_NODE_COUNT]:
                self.lossy.evict()
            else:
                return

    def _leave_cfp_mine(self, reason: str) -> None:
        state = self._state
        self._wait_to_return()
        if self._limits.algorithm == "cfp-mine":
            self.out_of_room = True
            settle(self.arena)
            self._clear(_NO_TREE)
            state[_UNMINED] = state[_DRAFT]
            return
        # Repeats that have left the window but not yet the tree stay in the span.
        self.lossy.begin(state[_HELD] + state[_GONE])
        convert(state)
        if not self._returning:
            self._note_switch(reason)

    def _let_window_go(self, reason: str) -> None:
        state = self._state
        kept = 0
        if self._limits.algorithm == "cfp-mine":
            self.out_of_room = True
            kept = state[_HELD] * 7 // 8
        elif self._limits.algorithm == "auto":
            state[_WINDOW] = 1
            if self.keeps_window:
                self.keeps_window = False
                self.log.note(events.WINDOW, reason, False, state[_HELD])
            else:
                self._wait_to_return()
        shorten(self.arena, kept)

    def _can_retire(self) -> bool:
        state = self._state
        return bool(state[_OLDEST] < min(state[_NEWEST], state[_UNMINED]))

    # The way back

    def _wait_to_return(self) -> None:
        self._patience = min(2 * self._patience or 1, _LONGEST_PATIENCE)
        self._until_return = self._patience * self._limits.window

    def _try_return(self) -> None:
        """Build CFP-Mine's tree from the window. If it does not fit, LC-CloStream takes it over."""
        state, arena, window = self._state, self.arena, self._limits.window
        if state[_MODE] == _CFP_MINE:
            self._patience = 0  # the last return has lasted
            return
        if state[_WINDOW] < window:
            state[_WINDOW] = self._until_return = window  # it must fill again first
            return
        if not self.keeps_window:
            self.keeps_window = True
            self.log.note(events.WINDOW, "room", True, state[_HELD])
        self._returning = True
        self._rebuild(_CFP_MINE)
        self._pack()
        if state[_MODE] == _CFP_MINE and self._patience and not arena.has_spare(arena.size, _ROOMY):
            self._leave_cfp_mine("memory")  # it would soon be full again
            self._pack()
        arena.deal(arena.size)
        self._returning = False
        if state[_MODE] == _LC_CLOSTREAM:
            self.log.note(events.SPAN, "retry", self.lossy.span, self.lossy.error)
        elif state[_MODE] == _CFP_MINE:
            self._until_return = _LONGEST_PATIENCE * window
            if self._limits.algorithm == "auto":
                self._note_switch("room")

    def _rebuild(self, mode: int) -> None:
        state = self._state
        settle(self.arena)
        self._clear(mode)
        self.lossy.begin(state[_HELD])
        state[_UNMINED] = state[_OLDEST]
        self._catch_up(_TREE_FULL)

    def _clear(self, mode: int) -> None:
        """Forget the tree. The block must be packed before it is used again."""
        state = self._state
        fill_rows(state, _CHILD, 0)
        state[_MODE] = mode
        state[_NODE_COUNT] = state[_NODE_ROOM] = 0
        state[_UNCOUNTED] = state[_INTERRUPTED] = state[_RUN_OPEN] = 0
        state[_OLDEST_STAMP] = state[_NEXT_STAMP] = 1

    def _catch_up(self, short: int) -> None:
        state = self._state
        while short or state[_UNMINED] != state[_DRAFT]:
            if short:
                self.make_room(short)
            short = slide(state)
            self._may_adjust |= short != _TREE_FULL
            self.wait()

    def _pack(self) -> None:
        self.edition = self.edition + 1 & _SMALL
        self.arena.pack()
        self.wait()

    def _note_switch(self, reason: str) -> None:
        self.switches = self.switches + 1 & _SMALL
        self.log.note(events.SWITCH, reason, self.algorithm(), self._state[_NODE_COUNT])
