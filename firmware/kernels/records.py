"""The vocabulary of the kernels: records and arrays that lie at addresses in memory.

A record is its own address. Reading `node.child` here goes through a pointer that checks bounds,
width and alignment. The build turns the same expression into one unchecked viper load.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from micropython import ptr8, ptr16, ptr32, viper

from kernels.width import CELL

POINTERS = {1: ptr8, 2: ptr16, 4: ptr32}
WORD = 4
LOG_WORD = WORD.bit_length() - 1
LOG_CELL = CELL.bit_length() - 1

Function = TypeVar("Function", bound=Callable[..., object])


class Array(int):
    """Unsigned numbers of WIDTH bytes each, from this address on."""

    WIDTH: ClassVar[int]

    def __getitem__(self, index: int) -> int:
        return POINTERS[self.WIDTH](self + index * self.WIDTH)[0]

    def __setitem__(self, index: int, value: int) -> None:
        POINTERS[self.WIDTH](self + index * self.WIDTH)[0] = value


class Bytes(Array):
    WIDTH = 1


class Halves(Array):
    WIDTH = 2


class Words(Array):
    WIDTH = WORD


class Cells(Array):
    WIDTH = CELL


Elements = TypeVar("Elements", bound=Array)


class Part:
    """Something in a record. Parts follow one another in the order in which they are declared."""

    width: int  # of one number, and so its alignment
    length = 1
    offset: int


class Field(Part):
    """One unsigned number. With `within`, it is a part of that field, `skip` bytes into it."""

    def __init__(self, within: "Field | None" = None, skip: int = 0) -> None:
        self.within, self.skip = within, skip

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: "Record", owner: type) -> int: ...
    def __get__(self, record: "Record | None", owner: type) -> "Self | int":
        return self if record is None else POINTERS[self.width](record + self.offset)[0]

    def __set__(self, record: "Record", value: int) -> None:
        POINTERS[self.width](record + self.offset)[0] = value


class Half(Field):
    width = 2


class Word(Field):
    width = WORD


class Shared(Word):
    """A word that plain Python reaches too, as an attribute of the same name."""


class SharedHalf(Half):
    """As Shared, in half the room."""


class Cell(Field):
    width = CELL


class Inline(Part, Generic[Elements]):
    """An array inside a record. With no length it comes last, and runs on past the record's end."""

    def __init__(self, kind: type[Elements], length: int = 0) -> None:
        self.kind, self.width, self.length = kind, kind.WIDTH, length

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: "Record", owner: type) -> Elements: ...
    def __get__(self, record: "Record | None", owner: type) -> "Self | Elements":
        return self if record is None else self.kind(record + self.offset)


class Record(int):
    SIZE: ClassVar[int]

    def __init_subclass__(cls) -> None:
        size = 0
        for part in vars(cls).values():
            if isinstance(part, Field) and part.within:
                part.offset = part.within.offset + part.skip
            elif isinstance(part, Part):
                part.offset = size + -size % part.width
                size = part.offset + part.width * part.length
        cls.SIZE = size


def kernel(function: Function) -> Function:
    """Make `function` a viper function of its own. All other functions are expanded in place.

    A record that comes first is given as its address. A later record or array may be given as
    an address, or as a buffer that holds it.
    """
    kinds = [each.annotation for each in inspect.signature(function).parameters.values()]

    @functools.wraps(function)
    def typed(*addresses: int) -> Any:
        return function(*(kind(each) for kind, each in zip(kinds, addresses, strict=True)))

    checked = viper(typed)
    checked.is_kernel = True  # type: ignore[attr-defined]
    return cast(Function, checked)
