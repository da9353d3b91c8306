"""What only an ESP32 needs: a say in how its heap grows, and a way to stop its watchdog.

Wi-Fi, TLS, drivers and kernels live in the *system heap*. When Python's own heap is full, it takes
an *area* from there, as large as all that it has already or as all that is left. An area goes back
only when nothing in it is in use, apart from its first 16 bytes. So the miner's block gets an area
to itself, and the rest of Python's heap grows in small areas, ahead of need.
"""

import _thread
import gc
import sys

import uctypes
from micropython import const

from .. import Miner
from ..memory.block import Block
from ..memory.loading import AMPLE_HEAP, load_kernels, load_modules
from .service import Service

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .console import Console
    from .settings import Values
    from .station import Station

    esp32: Any
    machine: Any
    time: Any
else:
    import time

    import esp32
    import machine

_SPARE = const(14 * 1024)  # Of Python's heap: for one feature's code, or a miner and its reports.
_NETWORK_SPARE = const(4096)  # For a connection's objects.
_MQTT_CODE = const(24 * 1024)  # With less, loading it might take the heap that the radio needs.
_RADIO = const(37 * 1024)  # It takes this at least, and crashes if it finds too little.
_LAST_RESORT = const(6 * 1024)
_CRAMPED = const("the heap is too small for all that is on")
_TABLES = const(2048)  # The least that MicroPython adds to an area for its own use.
_ROUNDING = const(2048)  # What the system heap may add to an area.
_LEAST_STACK = const(4096)
_SHORT_LOOKS = const(3)  # In a row, since a burst of packets takes memory only for a moment.
_STUB = const(16)  # What may still be in use at the start of an area that goes back.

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
        self._second = self._least = self._keep = self._modules = self._spare = self._looks = 0
        self._has_radio = False
        # By the time that these are needed, no memory that can run code may be free. The tree's
        # can wait for a miner that has one, since the block of the last is free by then.
        if station.store.in_force(station.store.saved)["algorithm"] != "window":
            load_kernels("narrow_core", "narrow_tree")
        load_kernels("narrow_core", "narrow_search", "narrow_cover")
        load_kernels("narrow_alerts", "narrow_learning")
        load_modules("query.", "summary")

    def prepare(self, own: "Values") -> None:
        """The radio and MQTT's code never give heap back, so a refusal must come before them."""
        if not own.get("mqtt"):
            return
        lasting = _MQTT_CODE * ("cfpmine.board.mqtt" not in sys.modules)
        lasting += _RADIO * ("wifi" in own and not self._has_radio)
        room = load_modules("network.", "settings").room_for(own["mqtt"])
        gc.collect()
        free = _system_free() + _python_free() + self.station.miner._engine.block.size
        if lasting and free < lasting + room + self._keep + _SPARE + _NETWORK_SPARE:
            raise ValueError("no room for a miner beside the network")

    def make_room(self, module: str, has_network: bool) -> None:
        """With no new code it takes nothing until it must, so that the same budget comes back."""
        is_absent = "cfpmine.board." + module not in sys.modules
        if is_absent and module == "mqtt":
            return reserve(_MQTT_CODE)
        is_new = is_absent or len(sys.modules) > self._modules
        self._spare = _SPARE + _NETWORK_SPARE * has_network
        reserve(self._spare if is_new else self._spare // 2)

    def take_back(self, miner: "Any") -> None:
        """What is left of its block and its table cannot keep their area from going back."""
        if miner._watch:
            _resize(miner._watch.data, _STUB)
        _resize(miner._engine.block.data, _STUB)

    def room(self, keep: int) -> int:
        """The largest block that leaves `keep` bytes free in the system heap.

        Settings that can no longer be refused get a small one even so, or else they would be lost.
        """
        gc.collect()
        area = _largest_area(keep)
        in_old_areas = _python_free() - self._spare - max(keep - _system_free(), 0)
        room = max(area - max(area * 13 // 512, _TABLES), in_old_areas, 0)
        if room < _LAST_RESORT and self.station.is_falling_back:
            self.station.store.fault = _CRAMPED
            return _LAST_RESORT
        return room

    def new_miner(self, keywords: "Values", keep: int) -> Miner:
        size = keywords["memory"] & -4
        if size > self.room(keep):
            raise ValueError("memory is more than the heap has: 0 takes what there is")
        if _python_free() - self._spare < size <= _largest_piece() - _TABLES:
            most = max(_largest_area(keep), _LAST_RESORT + _TABLES + _ROUNDING)
            Block.prepared = _add_area(size, most)
        try:
            return Miner(**keywords)
        finally:
            Block.prepared = None

    def start(self, is_new_miner: bool) -> None:
        values = self.station.values
        self._has_radio |= bool(values["mqtt"] and values["wifi"])
        self._keep = self.station.miner._limits.min_free
        if self._lacks_room():  # Another miner would do no better, unless things get worse.
            self._keep = _system_free() // 2
        self._least = _python_heap() + min(self._keep, _largest_piece())
        if is_new_miner:
            self._modules = len(sys.modules)

    def turn(self) -> None:
        second = time.ticks_ms() >> 10
        if second != self._second:
            self._second = second
            self._looks = self._looks + 1 if self._is_short() else 0
            if self._looks == _SHORT_LOOKS:
                self._looks = 0
                self._refit()

    def _is_short(self) -> bool:
        # The sum costs no allocation, but it stays the same when Python takes an area. Unless a
        # network needed that memory, the miner's own governor is answer enough.
        if _both_heaps() >= self._least and not self.station.values["mqtt"]:
            return False
        if self._lacks_room():
            return True
        self.start(False)
        return False

    def _lacks_room(self) -> bool:
        if _system_free() < self._keep:
            gc.collect()  # Python may have an area that it needed only for a moment.
        return _system_free() < self._keep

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
            _footholds.append(_resize(_add_area(missing, _largest_piece()), 2 * _STUB))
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
    """It leaves `keep` bytes. What it leaves of the largest piece must make a thread's stack."""
    missing = keep + _largest_piece() - _system_free()
    return _largest_piece() - max(missing + _ROUNDING, _LEAST_STACK) * (missing > 0)


def _largest_piece() -> int:
    return max([region[2] for region in esp32.idf_heap_info(esp32.HEAP_DATA)])  # type: ignore[no-any-return]


def _system_free() -> int:
    return sum([region[1] for region in esp32.idf_heap_info(esp32.HEAP_DATA)])


def _add_area(size: int, most: int) -> bytearray:
    """`size` bytes at the start of a new area. They fill it, so nothing else can hold on to it.

    To keep that area small, idle threads hold the rest of the system heap as their stacks.
    """
    before = _python_heap()
    area = min(size + _TABLES + size // 16 + 1024, most)  # The system heap rounds sizes down.
    locks, pieces = [], []
    try:
        # An ample heap is in PSRAM, where no thread can have its stack.
        while _LEAST_STACK <= (excess := _largest_piece() - area) < AMPLE_HEAP:
            # A large stack is rounded up by more, so the last is a small one.
            locks.append(_hold(excess - 2 * _LEAST_STACK if excess > 3 * _LEAST_STACK else excess))
        while _python_heap() == before:
            pieces.append(bytearray(size))
        whole = _resize(pieces.pop(), max(_python_heap() - before, size))
        return uctypes.bytearray_at(uctypes.addressof(whole), size)
    finally:
        for piece in pieces:  # These found room in the old areas.
            _resize(piece, _STUB)
        for lock in locks:
            # The idle task frees the stack, under a lock that each ending thread takes too.
            # FreeRTOS forbids that task to wait, so the threads end one at a time.
            lock.release()
            time.sleep_ms(30)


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


def _resize(memory: bytearray, size: int) -> bytearray:
    """Reallocate `memory`, as Block does. Only the result may be used afterwards."""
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
