"""The engine: all that has to happen between transactions.

The reading kernel mines on its own for a quota of transactions. Then the engine catches up with
the count, does whatever has come due, and grants the next quota.
"""

import gc
import time

from micropython import const

from .. import events
from ..limits import ON_BOARD
from ..memory.block import Block
from ..support import COUNTER_MASK
from .room import Room

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from ..limits import Limits

_REVIEW_PERIOD = const(512)  # Transactions.
_COLLECTION_PERIOD = const(16_384)  # Collecting this often keeps stamps and balances in 16 bits.
_HEAP_MARGIN = const(1024)
_SMALLEST_BLOCK = const(5120)
_NAMES_ROOM = const(2048)


def heap_period() -> int:
    """Changes about twice a second. Counting a board's free heap takes milliseconds."""
    return time.ticks_ms() >> 9  # type: ignore[attr-defined,no-any-return]


class Engine:
    _quota: int

    def __init__(self, limits: "Limits", log: events.Events) -> None:
        self.log = log
        self.block = Block(limits)
        self.room = Room(self.block, limits, log)
        self._limits = limits
        self._passed = self._batch_start = 0  # Transactions, counted modulo a small int.
        self.heap_checked_in = -1
        self.is_heap_scarce = ON_BOARD or limits.min_free > 0
        self.reset()
        # The block shrinks no further, so that it has room for a line's names whatever its tables.
        empty = self.room.regions.used() - self.room.regions.ring_bytes()
        self.smallest = max(_SMALLEST_BLOCK, 60 * limits.max_items, empty + _NAMES_ROOM)

    def reset(self) -> None:
        self.log.rewind()
        self.room.reset()
        self.search: object = None  # The search of the window that has borrowed the lines' fields.
        self._until_review = self._until_adjust = self._adjust_period = _REVIEW_PERIOD
        self._until_collection = _COLLECTION_PERIOD
        self._grant()

    def generation(self) -> int:
        """It changes whenever a report in progress would be spoilt."""
        self.sync()
        return self._passed + self.room.collections

    # The quota

    def sync(self) -> None:
        """Hear of the transactions that the kernel has taken since the last time."""
        passed = self._quota - self.block.state.quota
        if passed:
            self._quota -= passed
            self._passed = self._passed + passed & COUNTER_MASK
            self._until_review -= passed
            self.log.advance(passed)
            self.room.governor.on_transactions(passed)
            if self.room.tree.is_lossy():
                self.room.tree.advance(passed)

    def begin_batch(self, limit: int) -> None:
        """Count transactions from now on, and stop the kernel after `limit` of them."""
        self.end_search()
        self._batch_start = self._passed
        if not 0 < self._quota <= limit:
            self._grant()
            self._quota = self.block.state.quota = min(self._quota, limit)

    def batch_size(self) -> int:
        self.sync()
        return self._passed - self._batch_start & COUNTER_MASK

    def _grant(self) -> None:
        room = self.room
        quota = self._until_review
        if room.governor.until_retry > 0:
            quota = min(quota, room.governor.until_retry)
        if room.tree.is_lossy():
            quota = min(quota, room.tree.until_elimination())
        self._quota = self.block.state.quota = quota

    # Searches

    def begin_search(self, search: object) -> None:
        """Lend the lines' stamps and balances to a search. No transaction passes until it ends."""
        self.sync()
        if self.room.tree.is_lossy() and not self.search:
            self.room.tree.settle()
        self._quota = self.block.state.quota = 0
        self.search = search

    def end_search(self) -> None:
        self.sync()
        if self.search:
            self.search = None
            self.block.kernels.restart_lines(self.block.address, False)
            self.room.regions.pack_lines()  # Which hashes them anew.

    # What comes due

    def attend(self, outcome: int) -> None:
        """The kernel has stopped because its quota is used up, or a region is full."""
        room = self.room
        self.end_search()
        if outcome == self.block.kernels.TREE_FULL:
            room.catch_up()
        elif outcome == self.block.kernels.LINES_FULL:
            room.make(outcome)
        if not room.governor.until_retry:
            room.retry()
        if room.tree.is_lossy():
            room.tree.eliminate()
        if not self._until_review:
            self._review()
        self._grant()

    def make_room(self, short: int, need: int) -> bool:
        self.end_search()
        enough = self.room.make(short, need)
        self._grant()
        return enough

    def adjust(self) -> None:
        self.end_search()
        self.room.adjust("asked")
        self._grant()

    def _review(self) -> None:
        room = self.room
        self._until_review = _REVIEW_PERIOD
        if self.block.state.mode != self.block.kernels.NO_TREE:
            self._until_collection -= _REVIEW_PERIOD
            if not self._until_collection:
                self._until_collection = _COLLECTION_PERIOD
                room.make()
            if room.tree.is_lossy() and room.tree.is_near_overflow():
                room.rebuild(self.block.kernels.LC_CLOSTREAM)
                self.log.note(events.SPAN, "counts", room.tree.span, room.tree.error())
            self._until_adjust -= _REVIEW_PERIOD
            if self._until_adjust <= 0:
                self._adjust_early()
        # A review follows a transaction at once, so no line is being read from the block, which
        # may move. On a computer, a whole stream can pass within one period.
        if not ON_BOARD or heap_period() != self.heap_checked_in:
            self.check_heap()

    def _adjust_early(self) -> None:
        """Swaps need spare nodes, so a large tree is adjusted before the block is full.

        Order matters only where items have many nodes each. It is tried less the less it gains.
        """
        regions, state = self.room.regions, self.block.state
        shortest = max(self._limits.window, _REVIEW_PERIOD)
        rows = (state.next_item - state.first_item) * self.block.kernels.CELL
        is_dense = regions.node_bytes() > 4 * rows + regions.part(self.block.size, 4)
        if is_dense and self.room.adjust("early"):
            self._adjust_period = max(self._adjust_period // 2, shortest)
        else:
            self._adjust_period = min(self._adjust_period * 2, shortest * (64 if is_dense else 1))
        self._until_adjust = self._adjust_period

    # The heap

    def check_heap(self) -> None:
        self.heap_checked_in = heap_period()
        block, min_free = self.block, self._limits.min_free
        self.room.wait()
        if min_free and (block.size < block.budget or gc.mem_free() < min_free):  # type: ignore[attr-defined]
            # It collects first, or the next frame might land where the block would grow.
            self._follow_heap(self.free_heap() - min_free)

    def free_heap(self) -> int:
        """With no garbage in it. On a board that takes long enough for a fast UART to overflow."""
        self.room.wait()
        gc.collect()
        self.room.wait()
        return gc.mem_free()  # type: ignore[attr-defined,no-any-return]

    def _follow_heap(self, surplus: int) -> None:
        block, before = self.block, self.block.size
        size = min(max(before + surplus - _HEAP_MARGIN & -4, self.smallest), block.budget)
        is_worth_growing = size > before and (size == block.budget or size > before + before // 4)
        if is_worth_growing or surplus < 0 and size < before:
            self.resize(size)

    def resize(self, size: int) -> None:
        self.end_search()
        self.room.resize(size)
        self._grant()
