"""The sensor table, from the settings. Only a miner with levels or readings loads this."""

import gc
import struct

from micropython import const

from ..defaults import LEVELS, MOST_PER_LINE
from ..limits import ON_BOARD, within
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

_NO_EDGES = (None, "text", "ignore")
_FULL = const(128)

_CODE_ROOM = const(16 * 1024)
_OUTSIDE_THE_BUDGET = const(128 * 1024)  # All the code, the loop's buffers and the free heap.
_MODEST_BUDGET = const(64 * 1024)
_MINER_OBJECTS = const(1024)  # They are made between here and the block.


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
        self._means: list[tuple[int, list[str]]] = []  # The places and names of those with edges.
        self._names = [""] * len(self._order)
        last = "narrow_readings" if self.takes_readings else "narrow_levels"
        self.kernels = load_kernels("narrow_core", last)
        self.size = self.kernels.TABLE_LAYOUT[0] + _names_size(_FULL, max_name)
        for name in self._order:
            self.size += len(self._sensor(name, 0, None))
            _tidy()

    def budget(self, memory: int) -> int:
        """A board's default budget leaves no room for this code, so such a budget gives way."""
        if not ON_BOARD or type(memory) is not int:
            return memory
        free: int = gc.mem_free()  # type: ignore[attr-defined]
        heap: int = free + gc.mem_alloc()  # type: ignore[attr-defined]
        memory = min(memory, max(memory - _CODE_ROOM, heap - _OUTSIDE_THE_BUDGET, _MODEST_BUDGET))
        # More settings take more heap, so the place of the miner before may be a little too small.
        while _MODEST_BUDGET < memory < free:
            try:
                ([0] * ((memory + _MINER_OBJECTS) // 4)).clear()  # which hands it back at once
                break
            except MemoryError:
                memory -= 1024
        return memory

    def table(self, full: int = _FULL, others: "str | None" = None) -> bytearray:
        """A translation pauses at `full` bytes. `others` is for sensors with no level setting."""
        first, roles_at, roles = self.kernels.TABLE_LAYOUT
        names_at = self.size - _names_size(_FULL, self._max_name)
        table = bytearray(names_at + _names_size(full, self._max_name))
        for bit, members in enumerate(roles):
            for byte in members:
                table[roles_at + byte] |= 1 << bit
        for at, content in self.kernels.TABLE_PARTS:
            table[at : at + len(content)] = content
        self._means, at = [], first
        for name in self._order:
            sensor, last = self._sensor(name, at, others), at
            at += len(sensor)
            table[last:at] = sensor
            _tidy()
            if self._levels.get(name) not in _NO_EDGES:
                self._means.append((last, [""] + [f"{name}={level}" for level in LEVELS]))
        struct.pack_into("<I", table, last, first)
        room = full + self._max_name + 2
        settings = (self.takes_readings, len(self._columns), first, first, names_at, full, room)
        struct.pack_into("<7I", table, 0, *settings)
        return table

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
        if edges in _NO_EDGES:
            kind = kernels.SENSOR_KINDS[edges]
        else:
            edges = edges.split(",") if isinstance(edges, str) else edges
            top, places = self._places(name, edges)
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
        places = bytearray(struct.pack("<II", no_total, 0) * count)
        for index, edge in enumerate((low, high)):
            for place, digit in enumerate(("0" * count + str(abs(edge))).encode()[-count:]):
                places[8 * place + 4 + index] = no_digit + (digit & 15) * (-1 if edge < 0 else 1)
        return bottom + count - 1, bytes(places)


def _tidy() -> None:
    """What is kept must not land amid garbage, for the block and the inboxes need large pieces."""
    if ON_BOARD:
        gc.collect()


def _names_size(full: int, max_name: int) -> int:
    return full + max_name + 6 & -4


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
