"""MicroPython's `micropython` module and viper's pointer types, for running on CPython.

Viper checks nothing. These pointers raise on an access outside the buffer, on a value too
wide for its cell and on an unaligned address, which would fault on an RP2040.
"""

import builtins
import functools
import gc
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import uctypes

Same = TypeVar("Same")
Function = TypeVar("Function", bound=Callable[..., Any])

_TICKS_PERIOD = 1 << 30


def const(value: Same) -> Same:
    return value


def viper(function: Function) -> Function:
    """As in viper, a buffer that is passed for a pointer arrives as its address."""

    @functools.wraps(function)
    def with_addresses(*arguments: Any) -> Any:
        if all(isinstance(each, int) for each in arguments):
            return function(*arguments)
        with uctypes.lent(arguments) as addresses:
            return function(*addresses)

    return cast(Function, with_addresses)


def kbd_intr(character: int) -> None:
    """CPython's Ctrl-C is a signal, never a byte of input."""


if TYPE_CHECKING:

    class _Pointer:
        def __init__(self, address: int) -> None: ...
        def __getitem__(self, index: int) -> int: ...
        def __setitem__(self, index: int, value: int) -> None: ...

    class ptr8(_Pointer): ...

    class ptr16(_Pointer): ...

    class ptr32(_Pointer): ...

else:
    ptr8, ptr16, ptr32 = (uctypes.views[width].__getitem__ for width in (1, 2, 4))

uint = int

vars(builtins).update(ptr8=ptr8, ptr16=ptr16, ptr32=ptr32, uint=uint)
vars(gc).update(mem_free=lambda: _TICKS_PERIOD - 1, threshold=lambda amount=-1: amount)
vars(time).update(
    ticks_ms=lambda: time.monotonic_ns() // 1_000_000 % _TICKS_PERIOD,
    ticks_us=lambda: time.monotonic_ns() // 1_000 % _TICKS_PERIOD,
    ticks_add=lambda ticks, delta: (ticks + delta) % _TICKS_PERIOD,
    ticks_diff=lambda late, early: (
        (late - early + _TICKS_PERIOD // 2) % _TICKS_PERIOD - _TICKS_PERIOD // 2
    ),
    sleep_ms=lambda milliseconds: time.sleep(milliseconds / 1000),
)
