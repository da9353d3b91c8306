"""Take typed values from a decoded JSON object. Noise on a serial line can spoil any of them.

Each function raises TypeError or ValueError for a value that is not what the protocol says.
"""

import sys
from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

Fields = Mapping[str, Any]
T = TypeVar("T")


def typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value


def amount(value: object) -> float:
    """A share or an expected count, which JSON may write with or without a point."""
    if not isinstance(value, int | float) or not 0 <= value <= sys.float_info.max:
        raise ValueError(f"{value!r} is no amount")
    return float(value)


def names(value: object) -> tuple[str, ...]:
    """Interning keeps one copy of each name, and refuses whatever is not a string."""
    return tuple(map(sys.intern, typed(value, list)))


def moment(value: object) -> datetime | None:
    return None if value is None else datetime.fromisoformat(typed(value, str))
