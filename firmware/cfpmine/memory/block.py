"""The miner's one block of memory, its header, and the kernels that work in it."""

import random
import sys

import uctypes
from micropython import const

from ..limits import ON_BOARD
from ..support import COUNTER_MASK
from .loading import load_kernels

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from kernels.layout import Memory

    from ..limits import Limits

_TRAILER = const(b"\0\0\0\0")  # The block's unused end, which shrinking writes to.
# An unaligned load faults on a board, and the pointers on CPython refuse one for that reason.
_LOADS_UNALIGNED = not ON_BOARD and sys.implementation.name == "micropython"
_GROWTH_STEP = const(2048)
_MOST_NARROW_BUCKETS = const(4096)
_MOST_NAME_BUCKETS = const(1 << 16)


class Block:
    """Kernels take `address`. Plain Python reads and writes the header's fields through `state`."""

    state: "Memory"
    prepared: "bytearray | None" = None  # An ESP32 allocates the next block's bytes itself.

    def __init__(self, limits: "Limits") -> None:
        self._limits = limits
        self.kernels = kernels_for(limits)
        self.budget = self.size = limits.memory - len(_TRAILER) & -4
        try:
            self.data: Any = self.prepared or bytearray(self.size + len(_TRAILER))
        except MemoryError:
            advice = _advice(limits.memory)
            raise ValueError(f"memory is more than the heap has: {advice}") from None
        self._spent: bytearray | None = bytearray()
        self._locate()

    def clear(self) -> None:
        """Lay out the header, and the tables that follow it, for a miner that has seen nothing."""
        kernels, state, limits = self.kernels, self.state, self._limits
        cell = kernels.CELL
        kernels.clear_region(self.address, 0, state.first_item * cell)
        state.max_items = limits.max_items
        state.max_name = limits.max_name
        state.max_line = limits.max_line
        state.stepped = limits.stepped
        state.least_word_text = 4 if _LOADS_UNALIGNED else COUNTER_MASK
        state.hash_key = random.getrandbits(27) << 3 | 3

        most = limits.memory if limits.is_wide else _MOST_NARROW_BUCKETS
        # The tables suit the budget, or what a large ring leaves of it.
        size = min(limits.memory, (limits.memory - limits.slots * cell) * 9 // 8)
        name_bits = _log(min(size // (32 * cell), most, _MOST_NAME_BUCKETS))
        line_bits = _log(min(size // (64 * cell), most))
        state.name_bucket_mask = (1 << name_bits) - 1
        state.line_bucket_mask = (1 << line_bits) - 1
        state.line_bucket_shift = 32 - line_bits

        state.stack_at = kernels.HEADER_SIZE + limits.max_items * cell + 3 & -4
        stack = max((limits.max_items + 1) * kernels.FRAME_SIZE, kernels.LEAST_STACK)
        state.name_buckets_at = state.stack_at + stack
        state.line_buckets_at = state.name_buckets_at + (cell << name_bits)
        end = state.line_buckets_at + (cell << line_bits)
        if limits.sensors:
            state.levels_at = end
            end += limits.sensors.size
        state.first_item = (end + 7 & -8) // cell
        kernels.clear_region(self.address, state.stack_at, end - state.stack_at)
        state.next_item, state.draft_ref = state.first_item, kernels.FIRST_REF

    def resize(self, size: int) -> None:
        """Take from the heap, as far as it has room, or hand back all from `size` on."""
        try:
            self._cut(min(size, self.size))
            if size > self.size:
                self._spent = bytearray()  # The old one would dangle if the block moved.
            while (missing := size + len(_TRAILER) - len(self.data)) > 0:
                # Any bytes will do, and an alias of some takes no room where the block would grow.
                self.data.extend(uctypes.bytearray_at(self.address, min(missing, _GROWTH_STEP)))
        except MemoryError:
            pass  # We keep what we have, and the engine will try again.
        self.size = len(self.data) - len(_TRAILER)
        if uctypes.addressof(self.data) != self.address:
            self._locate()  # It allocates, but the block's old place has just been freed.

    def _cut(self, size: int) -> None:
        # No MicroPython call shrinks a buffer. But extend() reallocates one to its new length,
        # and a shorter alias of the block can be extended, so the heap takes back the rest in
        # place. The spent object is kept, so that a full heap has room for the next alias.
        self._spent = None
        alias = uctypes.bytearray_at(self.address, size)
        alias.extend(_TRAILER)
        self._spent = self.data
        self.data = alias

    def _locate(self) -> None:
        self.address = uctypes.addressof(self.data)
        self.state = uctypes.struct(self.address, self.kernels.HEADER)  # type: ignore[assignment]


def kernels_for(limits: "Limits") -> "Any":
    names = ["core"]
    if limits.algorithm != "window":
        names.append("tree")
    if limits.algorithm != "lc-clostream":
        names.append("search")
    if limits.sensors:
        names.append("levels")
    if limits.input == "readings":
        names.append("readings")
    return load_kernels(*(limits.form + name for name in names))


def _log(count: int) -> int:
    """The bits of the largest power of two that is at most `count`."""
    bits = 0
    while count >> bits + 1:
        bits += 1
    return bits


def _advice(memory: int) -> str:
    """Names a budget, in whole KiB, that the heap has in one piece with some to spare."""
    while memory > 8192:
        memory = memory * 7 // 8 & -1024
        try:
            bytearray(memory)
            return f"try {memory * 7 // 8 & -1024}"
        except MemoryError:
            pass
    return "free some first"
