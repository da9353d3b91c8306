"""MicroPython's `micropython` module and viper's pointer types, for running on CPython.

Viper checks nothing. These pointers raise on an access outside the buffer, on a value too
wide for its cell and on an unaligned address, which would fault on an RP2040.
"""

import builtins
import gc
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import uctypes

Same = TypeVar("Same")

_TICKS_PERIOD = 1 << 30


def const(value: Same) -> Same:
    return value


def viper(function: Same) -> Same:
    return function


def kbd_intr(character: int) -> None:
    """CPython's Ctrl-C is a signal, never a byte of input."""


def _pointer_type(cell: Literal["B", "H", "I"], width: int) -> Callable[[Any], memoryview]:
    views, span = uctypes.views[cell], uctypes.SPAN

    def pointer(target: Any) -> memoryview:
        if type(target) is int:
            if target % width:
                raise IndexError(f"unaligned {8 * width}-bit pointer, at offset {target % span}")
            return views[target // span][target % span // width :]
        if type(target) is str:
            target = target.encode(errors="surrogatepass") + b"\0"
        return memoryview(target).cast("B").cast(cell)

    return pointer


if TYPE_CHECKING:

    class _Pointer:
        def __init__(self, target: object) -> None: ...
        def __getitem__(self, index: int) -> int: ...
        def __setitem__(self, index: int, value: int) -> None: ...

    class ptr8(_Pointer): ...

    class ptr16(_Pointer): ...

    class ptr32(_Pointer): ...

else:
    ptr8 = _pointer_type("B", 1)
    ptr16 = _pointer_type("H", 2)
    ptr32 = _pointer_type("I", 4)

uint = int

vars(builtins).update(ptr8=ptr8, ptr16=ptr16, ptr32=ptr32, uint=uint)
vars(gc).update(mem_free=lambda: _TICKS_PERIOD - 1)
vars(time).update(
    ticks_ms=lambda: time.monotonic_ns() // 1_000_000 % _TICKS_PERIOD,
    ticks_us=lambda: time.monotonic_ns() // 1_000 % _TICKS_PERIOD,
    ticks_add=lambda ticks, delta: (ticks + delta) % _TICKS_PERIOD,
    ticks_diff=lambda late, early: (
        (late - early + _TICKS_PERIOD // 2) % _TICKS_PERIOD - _TICKS_PERIOD // 2
    ),
    sleep_ms=lambda milliseconds: time.sleep(milliseconds / 1000),
)
