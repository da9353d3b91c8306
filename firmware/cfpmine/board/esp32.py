"""What only an ESP32 needs: a say in how its heap grows, and a way to stop its watchdog.

Wi-Fi, TLS, drivers and kernels live in the *system heap*. When Python's own heap is full, it takes
an *area* from there, as large as all that it has already or as all that is left. An area goes back
only when it is wholly empty. So the miner's block gets an area to itself, and the rest of Python's
heap grows in small areas, ahead of need.
"""

import _thread
import gc

import uctypes
from micropython import const

from ..memory.loading import load_kernels, load_modules
from .service import Service

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .. import Miner
    from .console import Console
    from .station import Station

    esp32: Any
    machine: Any
    time: Any
else:
    import time

    import esp32
    import machine

_SPARE = const(22 * 1024)  # Of Python's heap, for loading code and for a report or a checkpoint.
_TABLES = const(2048)  # The least that MicroPython adds to an area for its own use.
_LEAST_STACK = const(4096)
_AMPLE = const(1 << 20)  # So much is free only with PSRAM, in which no thread can have its stack.
_FOOTHOLD = const(32)  # Two heap blocks, as an area with only its first in use is freed.

# The task watchdog is that of timer group 0, at this address on the ESP32, S2, S3 and C3.
_WATCHDOG = const(0x6001F000)
_CONTROL = const(0x48)
_FIRST_STAGE = const(0x50)
_LOCK = const(0x64)
_KEY = const(0x50D83AA1)
_LONGEST_MS = const(500_000_000)

_footholds: "list[bytearray]" = []


class Areas(Service):
    """Gives the block its area, and has the budget lowered when the system heap runs short."""

    def __init__(self, console: "Console", station: "Station") -> None:
        Service.__init__(self, console, station)
        station.services.append(self)
        self._filler: bytearray | None = None
        self._second = self._least = self._keep = 0
        # By the time that these are needed, no memory that can run code may be free.
        load_kernels("narrow_core", "narrow_tree", "narrow_search")
        load_kernels("narrow_cover", "narrow_alerts", "narrow_learning")
        load_modules("query.", "summary")

    def make_room(self, more: int) -> None:
        # Python can also spill into the system heap's smaller pieces for a while.
        reserve(_SPARE + more - min(sum(_pieces()[:-1]), _SPARE // 3))

    def take_back(self, miner: "Miner") -> None:
        """A stale word on the stack may keep a dropped miner alive, so leave it little to keep."""
        miner._watch = None
        miner.reset()
        miner._engine.resize(miner._engine.smallest)

    def room(self, keep: int) -> int:
        """The largest block that leaves a piece of `keep` bytes in the system heap."""
        self._filler = None
        gc.collect()
        area = _largest_area(keep)
        return max(area - max(area // 40, _TABLES) - _FOOTHOLD, _python_free() - _SPARE, 0)

    def set_aside(self, size: int, keep: int) -> "list[bytearray]":
        """Make a place for `size` bytes. While the result is kept, they fit in no other."""
        if size > self.room(keep):
            raise ValueError("memory is more than the heap has: 0 takes what there is")
        if size <= _python_free() - _SPARE:
            return []
        pieces, spare = _add_area(size + _FOOTHOLD, _largest_area(keep))
        # It fills the rest of the area, so that nothing else can come to hold on to that.
        self._filler = _cut(pieces.pop(), spare + _FOOTHOLD & -16)
        return pieces

    def start(self, is_new_miner: bool) -> None:
        self._keep = min(self.station.miner._limits.min_free, _largest_piece())
        self._least = _python_heap() + self._keep

    def stop(self) -> None:
        self._filler = None

    def turn(self) -> None:
        # When Python takes an area, the sum stays. The miner's own governor answers that.
        second = time.ticks_ms() >> 10
        if second != self._second:
            self._second = second
            if _both_heaps() >= self._least:
                return
            if _largest_piece() < self._keep:
                self._refit()
            else:  # Python has handed an area back.
                self.start(False)

    def _refit(self) -> None:
        station = self.station
        before, at = station.values["memory"], station.miner.last
        station.drop_miner()
        station.fall_back(station.own)
        sizes = {"bytes_before": before, "bytes_after": station.values["memory"]}
        station.announce(dict(sizes, type="event", event="resize", reason="heap", at=at))


def reserve(size: int) -> None:
    """See that Python's heap has about `size` bytes free, as far as it can grow."""
    gc.collect()
    missing = size - _python_free() - _TABLES
    if missing > _TABLES:
        try:
            _footholds.append(_cut(_add_area(missing, _largest_piece())[0].pop(), _FOOTHOLD))
        except MemoryError:
            pass


def _both_heaps() -> int:
    """All of Python's heap, and the largest piece of the system's. It allocates nothing."""
    return gc.mem_free() + gc.mem_alloc()  # type: ignore[attr-defined,no-any-return]


def _python_heap() -> int:
    return _both_heaps() - _largest_piece()


def _python_free() -> int:
    return gc.mem_free() - _largest_piece()  # type: ignore[attr-defined,no-any-return]


def _largest_area(keep: int) -> int:
    """It leaves a piece of `keep` bytes, in its own region or in another."""
    *_, runner_up, largest = _pieces()
    return largest - max(keep, _LEAST_STACK) * (runner_up < keep)


def _largest_piece() -> int:
    return _pieces()[-1]


def _pieces() -> "list[int]":
    """The largest free piece in each region of the system heap, in rising order."""
    return sorted([0] + [region[2] for region in esp32.idf_heap_info(esp32.HEAP_DATA)])


def _add_area(size: int, most: int) -> "tuple[list[bytearray], int]":
    """Pieces of `size` bytes, the last of which begins a new area, and how much more that has.

    To keep that area small, idle threads hold the rest of the system heap as their stacks.
    """
    before = _python_heap()
    area = min(size + _TABLES + size // 16 + 1024, most)  # The system heap rounds sizes down.
    locks, pieces = [], []
    try:
        while _LEAST_STACK <= (excess := _largest_piece() - area) < _AMPLE:
            # A large stack is rounded up by more, so the last is a small one.
            locks.append(_hold(excess - 2 * _LEAST_STACK if excess > 3 * _LEAST_STACK else excess))
        while _python_heap() == before:
            pieces.append(bytearray(size))
    finally:
        for lock in locks:
            lock.release()
        time.sleep_ms(30)  # The idle task frees the stacks.
    return pieces, _python_heap() - before - size


def _hold(size: int) -> "Any":
    lock = _thread.allocate_lock()
    lock.acquire()
    usual = _thread.stack_size(size)
    try:
        _thread.start_new_thread(lock.acquire, ())
    except OSError:
        raise MemoryError("memory allocation failed") from None
    finally:
        _thread.stack_size(usual)
    return lock


def _cut(memory: bytearray, size: int) -> bytearray:
    """Reallocate `memory` in place, as Block does. Only the result may be used afterwards."""
    alias: bytearray = uctypes.bytearray_at(uctypes.addressof(memory), size - 1)
    alias.extend(b"\0")
    return alias


def stop_watchdog() -> None:
    """MicroPython can only lengthen its time-out, which is all that other chips get."""
    machine.WDT(timeout=_LONGEST_MS)
    registers = machine.mem32
    if registers[_WATCHDOG + _FIRST_STAGE] == 2 * _LONGEST_MS:
        registers[_WATCHDOG + _LOCK] = _KEY
        registers[_WATCHDOG + _CONTROL] &= 0x7FFFFFFF
        registers[_WATCHDOG + _LOCK] = 0
