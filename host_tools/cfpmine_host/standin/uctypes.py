"""MicroPython's `uctypes` for CPython: buffers get addresses in a made-up address space."""

import sys
from itertools import count

_OFFSET_BITS = 28
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1

# By the high bits of an address: the buffer there, and its views by cell width.
_buffers: dict[int, tuple[bytearray, dict[int, memoryview]]] = {}


def addressof(buffer: bytearray) -> int:
    for number in list(_buffers):
        if _buffers[number][0] is buffer:
            return number << _OFFSET_BITS
        # Held only by this table, by its views and by the call that asks.
        if sys.getrefcount(_buffers[number][0]) <= 3:
            del _buffers[number]
    number = next(number for number in count(1) if number not in _buffers)
    view = memoryview(buffer)
    whole = view[: len(view) // 4 * 4]
    _buffers[number] = buffer, {1: view, 2: whole.cast("H"), 4: whole.cast("I")}
    return number << _OFFSET_BITS


def bytearray_at(address: int, size: int) -> bytearray:
    """A copy, where MicroPython gives an alias: the firmware goes on with the result alone."""
    views, offset = locate(address)
    return bytearray(views[1][offset : offset + size])


def locate(address: int) -> tuple[dict[int, memoryview], int]:
    return _buffers[address >> _OFFSET_BITS][1], address & _OFFSET_MASK
