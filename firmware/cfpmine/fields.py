"""Reaching a kernel's record from plain Python, by the names of its fields."""

import uctypes
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def fields_at(data: bytearray, at: int, descriptor: "dict[str, int]") -> "Any":
    return uctypes.struct(uctypes.addressof(data) + at, descriptor)
