"""The sensor table, from the settings. Only a miner with levels or readings loads this."""

import struct

from micropython import const

from ..defaults import LEVELS, MOST_PER_LINE
from ..limits import within
from ..memory.loading import load_kernels

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Levels = dict[str, Sequence[object]]

# A sensor has the decimal places of its edges, and these besides, for the sake of means.
_PLACES_ABOVE = const(6)
_PLACES_BELOW = const(5)
_EDGE_DIGITS = const(8)
_LARGEST_POWER = const(400)


class Sensors:
    """Raises ValueError for settings that cannot work. kernels/parse/sensors.py has the layout."""

    def __init__(self, style: str, levels: "Levels", columns: "Any", max_name: int) -> None:
        if style not in ("items", "readings"):
            raise ValueError("input must be items or readings")
        if isinstance(columns, str):
            columns = columns.split(",") if columns else ()
        columns = self._columns = [name or "-" for name in columns]
        self._order = [""] + columns + [name for name in levels if name not in columns]
        self._levels, self._max_name = levels, max_name
        self.takes_readings = style == "readings"
        self.kernels = load_kernels("narrow_core", "narrow_levels")
        self.size = len(self.table())

    def table(self, full: int = 128, others: "str | None" = None) -> bytearray:
        """A translation pauses at `full` bytes. `others` is for sensors with no level setting."""
        kernels = self.kernels
        size, roles_at, roles = kernels.TABLE_LAYOUT
        table = bytearray(size + 3 & -4)
        for bit, members in enumerate(roles):
            for byte in members:
                table[roles_at + byte] |= 1 << bit
        for at, content in kernels.TABLE_PARTS:
            table[at : at + len(content)] = content
        first = len(table)
        self._means: list[tuple[int, list[str]]] = []
        for name in self._order:
            last = len(table)
            table += self._sensor(name, last, others)
        struct.pack_into("<I", table, last, first)
        self._names = [""] * len(self._means)
        room = full + self._max_name + 2
        settings = (self.takes_readings, len(self._columns), first, first, len(table), full, room)
        struct.pack_into("<7I", table, 0, *settings)
        return table + bytes(room + 4 & -4)

    def step_levels(self, address: int) -> "list[str]":
        """The item for each sensor's mean in the table at `address`, or "" if it has none."""
        for index in range(len(self._means)):
            at, names = self._means[index]
            self._names[index] = names[self.kernels.take_level(address + at)]
        return self._names

    def _sensor(self, name: str, at: int, others: "str | None") -> bytes:
        if any(each < " " or "\x7f" <= each < "\xa0" for each in name):
            raise ValueError("a sensor's name cannot hold a control character")
        kernels, text = self.kernels, name.encode()
        within(f"max_name, for {name},", self._max_name, len(text) + 5 * bool(name), MOST_PER_LINE)
        size, kind, no_power = kernels.SENSOR_LAYOUT
        edges: Any = "ignore" if name == "-" else self._levels.get(name, others)
        top, places = 0, b""
        if edges in (None, "text", "ignore"):
            kind = kernels.SENSOR_KINDS[edges]
        else:
            edges = edges.split(",") if isinstance(edges, str) else edges
            top, places = self._places(name, edges)
            self._means.append((at, [""] + [f"{name}={level}" for level in LEVELS]))
        rest = places + text + bytes(-len(text) & 3)
        following = at + size + len(rest)
        head = (following, 0, kind, len(text), no_power + top, len(places))
        return struct.pack("<IIHHHH", *head) + rest

    def _places(self, name: str, edges: "Sequence[object]") -> "tuple[int, bytes]":
        """The power of ten of the first place, and all the places."""
        try:
            numbers = [_decimal(edge) for edge in edges]
            bottom = min(power for _, power in numbers) - _PLACES_BELOW
            low, high = [digits * 10 ** (power - bottom) for digits, power in numbers]
            if low > high or not name:
                raise ValueError
        except ValueError:
            advice = "two rising edges of at most 8 digits each, such as 18.5,22"
            raise ValueError(f"{name} needs {advice}; or text, or ignore") from None
        count = max(len(str(max(-low, high))), _PLACES_BELOW + 1) + _PLACES_ABOVE
        no_total, no_digit = self.kernels.PLACE_LAYOUT
        places = b""
        for place in range(count):
            digits = [
                abs(edge) // 10**place % 10 * (-1 if edge < 0 else 1) + no_digit
                for edge in (low, high)
            ]
            places = struct.pack("<IBBH", no_total, digits[0], digits[1], 0) + places
        return bottom + count - 1, places


def _decimal(edge: object) -> "tuple[int, int]":
    """An edge as its digits and the power of ten of the last."""
    number, mark, exponent = str(edge).lower().partition("e")
    whole, _, fraction = number.partition(".")
    sign = whole[:1] in ("+", "-")
    if not (whole[sign:] + fraction).isdigit():
        raise ValueError
    digits, power = int(whole + fraction), (int(exponent) if mark else 0) - len(fraction)
    while digits and not digits % 10:
        digits, power = digits // 10, power + 1
    if len(str(abs(digits))) > _EDGE_DIGITS or abs(power) > _LARGEST_POWER:
        raise ValueError
    return digits, power
