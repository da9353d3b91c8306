"""MicroPython's `uctypes` for CPython: buffers get addresses in a made-up address space."""

import sys
from itertools import count

SPAN = 1 << 28  # of addresses, for each buffer

_buffers: dict[int, bytearray] = {}  # by address // SPAN
views: dict[str, dict[int, memoryview]] = {"B": {}, "H": {}, "I": {}}  # by cell type, then likewise


def addressof(buffer: bytearray) -> int:
    for number in list(_buffers):
        if _buffers[number] is buffer:
            return number * SPAN
        if sys.getrefcount(_buffers[number]) <= 3:  # this table, its views and this call
            del _buffers[number], views["B"][number], views["H"][number], views["I"][number]
    number = next(number for number in count(1) if number not in _buffers)
    _buffers[number] = buffer
    view = memoryview(buffer)
    for cell in ("B", "H", "I"):
        views[cell][number] = view.cast(cell)
    return number * SPAN


def bytearray_at(address: int, size: int) -> bytearray:
    """A copy, where MicroPython gives an alias: the firmware goes on with the result alone."""
    return _buffers[address // SPAN][address % SPAN :][:size]
