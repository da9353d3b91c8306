"""MicroPython's `uctypes` for CPython: buffers get addresses in a made-up address space."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Literal

# As in MicroPython, whose descriptors the generated code holds.
UINT16 = 0x1000_0000
UINT32 = 0x2000_0000

_SPAN = 1 << 32  # of addresses, for each buffer
_MOST_REMEMBERED = 1 << 16

_buffers: dict[int, bytearray] = {}  # by address // _SPAN
_bytes: dict[int, memoryview] = {}  # likewise, with the buffers that are only lent


class Views(dict[int, memoryview]):
    """The memory from each address to the end of its buffer, as cells of one width.

    The kernels make a pointer for nearly every access, so views are remembered.
    """

    def __init__(self, cell: Literal["B", "H", "I"], width: int) -> None:
        self._cell, self._width = cell, width
        self.lent: list[int] = []

    def __missing__(self, address: int) -> memoryview:
        number, offset = divmod(address, _SPAN)
        if offset % self._width:
            raise IndexError(f"unaligned {8 * self._width}-bit pointer, at offset {offset}")
        if number not in _bytes:
            raise IndexError("a pointer outside every buffer")
        if len(self) > _MOST_REMEMBERED:
            self.clear()
            self.lent.clear()
        if number not in _buffers:
            self.lent.append(address)
        view = _bytes[number][offset:]
        if self._width > 1:
            view = view[: len(view) - len(view) % self._width].cast(self._cell)
        self[address] = view
        return view


views = {1: Views("B", 1), 2: Views("H", 2), 4: Views("I", 4)}


def addressof(buffer: bytearray) -> int:
    for each in views.values():
        each.clear()
    for number in list(_buffers):
        if _buffers[number] is buffer:
            return number * _SPAN
        if sys.getrefcount(_buffers[number]) <= 3:  # this table, its view and this call
            del _buffers[number], _bytes[number]
    number = _place(buffer)
    _buffers[number] = buffer
    return number * _SPAN


@contextmanager
def lent(arguments: tuple[Any, ...]) -> Iterator[list[int]]:
    """The arguments of a kernel as numbers: each buffer has an address until the call ends."""
    numbers = {id(each): _place(each) for each in arguments if not isinstance(each, int)}
    try:
        yield [numbers[id(each)] * _SPAN if id(each) in numbers else each for each in arguments]
    finally:
        for each in views.values():
            while each.lent:
                each.pop(each.lent.pop(), None)
        for number in numbers.values():
            del _bytes[number]


def _place(buffer: Any) -> int:
    if isinstance(buffer, str):  # MicroPython keeps a str as UTF-8 that ends in a NUL
        buffer = buffer.encode(errors="surrogatepass") + b"\0"
    number = next(number for number in count(1) if number not in _bytes)
    _bytes[number] = memoryview(buffer).cast("B")
    return number


def bytearray_at(address: int, size: int) -> bytearray:
    """A copy, where MicroPython gives an alias: the firmware goes on with the result alone."""
    return _buffers[address // _SPAN][address % _SPAN :][:size]


class struct:
    """Unsigned fields at an address."""

    def __init__(self, address: int, descriptor: dict[str, int]) -> None:
        vars(self).update(_address=address, _descriptor=descriptor)

    def _word(self, name: str) -> memoryview:
        halves, offset = divmod(self._descriptor[name], UINT16)
        return views[2 * halves][self._address + offset]

    def __getattr__(self, name: str) -> Any:
        return self._word(name)[0]

    def __setattr__(self, name: str, value: int) -> None:
        self._word(name)[0] = value
