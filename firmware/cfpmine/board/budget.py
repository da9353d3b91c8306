"""Fitting the miner's budget, and the code beside it, into a board's heap."""

import gc
import sys

import uctypes
from micropython import const

from .. import Miner
from ..limits import ON_BOARD
from ..memory.block import kernels_for
from ..memory.loading import load_modules

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..limits import Limits
    from .console import Console
    from .settings import Values
    from .station import Station

LARGEST_BUDGET = const(512 * 1024)  # Each garbage collection reads all of it.
_LEAST_WORTH_LOWERING = const(4096)  # Below this, it is the code that does not fit.
_STEP = const(1024)

# What a budget leaves free, besides min_free.
_LATER_CODE = const(8 * 1024)
_MINER_OBJECTS = const(5 * 1024)  # They come out of that at first.


class Budget:
    """Makes each miner: in the `memory` that is set or, if that is 0, in what the heap has."""

    def __init__(self, console: "Console", station: "Station") -> None:
        self._station = station
        self._network: object = None
        self._first_free = 0
        self.size = 0  # Of the latest miner.
        esp32: Any = sys.modules.get("cfpmine.board.esp32")
        self._areas = esp32 and esp32.Areas(console, station)

    def make_room(self, module: str = "loop") -> None:
        """Call this before the module of a service is loaded."""
        if self._areas:
            self._areas.make_room(module, bool(self._network))

    def suits(self, values: "Values") -> bool:
        """Whether the latest miner left the room that these settings need."""
        is_fixed = values["memory"] and not self._areas  # Another miner would be just the same.
        return bool(is_fixed) or _network(values) == self._network

    def take_back(self, miner: "Any") -> None:
        """Call this before a miner is dropped. On a board, using it then raises AttributeError.

        The collector takes any word for a pointer, also in machine code or stale on the stack, so
        any object of the miner may stay alive. None of them must then lead to the block.
        """
        block = miner._engine.block
        if self._areas:
            self._areas.take_back(miner)
        elif ON_BOARD:
            # `_spent` is None if the heap ran out in the middle of a resize.
            for holder in block.data, block._spent or block.data, block.state:
                # The last two of its four words have the address.
                uctypes.bytearray_at(id(holder) + 8, 8)[:] = bytes(8)
        else:
            return
        miner._watch = miner._engine = miner._reader = miner._room = None
        block.data = block.state = block.kernels = None

    def fit(self, build: "Callable[[Values], None]", own: "Values", wanted: int) -> bool:
        """Build with `own`, in less memory if the heap has too little. Returns whether it had."""
        memory = wanted
        while True:
            try:
                build(own)
                return memory != wanted
            except Exception as error:
                memory = memory or self.size
                _allow_lowering(error, memory)
            memory = memory * 7 // 8 & -4
            own = dict(own, memory=memory)

    def new_miner(self, values: "Values", limits: "Limits", keywords: "Values") -> Miner:
        self._network = _network(values)
        keep = limits.min_free
        if values["mqtt"]:  # First, since an ESP32 crashes if its radio finds too little heap.
            keep += self._station.service("mqtt").make_way(values)  # type: ignore[attr-defined]
        kernels_for(limits)
        if values["summary"] and ON_BOARD:  # Later, its code would push the block aside.
            load_modules("", "query.summary", "generated.narrow_cover")
        self.make_room()
        if values["memory"]:
            return self._make(values["memory"], keep, keywords)
        size = self._areas.room(keep) if self._areas else self._free() - keep
        size = min(size, LARGEST_BUDGET) & -_STEP
        while size >= _LEAST_WORTH_LOWERING:
            try:
                return self._make(size, keep, keywords)
            except Exception as error:  # The free heap is not all in one piece.
                _allow_lowering(error, size)
            size -= _STEP
        raise ValueError("no room for a miner beside all that is on")

    def _free(self) -> int:
        """It stays as it first was, until later code has taken more than was left for it."""
        gc.collect()
        free: int = gc.mem_free()  # type: ignore[attr-defined]
        self._first_free = self._first_free or free - _LATER_CODE
        return min(free - _MINER_OBJECTS, self._first_free)

    def _make(self, size: int, keep: int, keywords: "Values") -> Miner:
        self._station.attend()
        self.size = size
        keywords = dict(keywords, memory=size, on_event=self._station.announce)
        if self._areas:
            return self._areas.new_miner(keywords, keep)  # type: ignore[no-any-return]
        # What is made later takes the lowest free place. Above a small block, it would split the
        # piece that a large one needs. So most of the free heap is put below the block.
        spare = gc.mem_free() - size - _LATER_CODE  # type: ignore[attr-defined]
        elsewhere = []
        try:
            for _ in range(44 * (ON_BOARD and spare > 0)):
                elsewhere.append(bytearray(spare >> 6))
            return Miner(**keywords)
        except (MemoryError, ValueError):  # If the free heap is in pieces, too much went below.
            elsewhere.clear()
            return Miner(**keywords)
        finally:
            elsewhere.clear()


def _allow_lowering(error: Exception, memory: int) -> None:
    # A MemoryError and the miner's refusal of a large budget both begin so.
    if not str(error).startswith("memory ") or memory < _LEAST_WORTH_LOWERING:
        raise error


def _network(values: "Values") -> object:
    """The URL's scheme and whether there is Wi-Fi, which decide how much the network needs."""
    return values["mqtt"] and (values["mqtt"][:5], not values["wifi"])
