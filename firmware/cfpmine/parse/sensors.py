"""The sensor table, from the settings. Only a miner with levels or readings loads this."""

import gc

from micropython import const

from ..defaults import EDGE_DIGITS, LEVELS, MOST_PER_LINE
from ..fields import fields_at
from ..limits import ON_BOARD, within
from ..memory.loading import load_kernels
from ..spelling import as_typed

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Levels = dict[str, Sequence[object]]

# A sensor has the decimal places of its edges, and these besides, for the sake of means.
_PLACES_ABOVE = const(6)
_PLACES_BELOW = const(5)
_LARGEST_POWER = const(400)

_NO_EDGES = (None, "text", "ignore")
_FULL = const(128)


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
        self.size = self.kernels.TABLE_SIZE + _names_size(_FULL, max_name)
        for name in self._order:
            self.size += len(self._sensor(name, None))
            _tidy()

    def spelled(self) -> "dict[str, str]":
        """Each level's setting as text, which is how baselines and checkpoints store it."""
        return {
            name: edges if isinstance(edges, str) else ",".join(map(as_typed, edges))
            for name, edges in self._levels.items()
        }

    def table(self, full: int = _FULL, others: "str | None" = None, data: "Any" = None) -> "Any":
        """The table, in new bytes or in the `size` zero bytes of `data`.

        A translation pauses at `full` bytes. `others` is for sensors with no level setting.
        """
        kernels = self.kernels
        names_at = self.size - _names_size(_FULL, self._max_name)
        data = data or bytearray(names_at + _names_size(full, self._max_name))
        for bit, members in enumerate(kernels.ROLES):
            for byte in members:
                data[kernels.ROLES_AT + byte] |= 1 << bit
        for at, content in kernels.TABLE_PARTS:
            data[at : at + len(content)] = content
        self._means, at = [], kernels.TABLE_SIZE
        for name in self._order:
            sensor, last = self._sensor(name, others), at
            at += len(sensor)
            data[last:at] = sensor
            following = at if at < names_at else kernels.TABLE_SIZE
            fields_at(data, last, kernels.SENSOR).next_at = following
            _tidy()
            if self._levels.get(name) not in _NO_EDGES:
                self._means.append((last, [""] + [f"{name}={level}" for level in LEVELS.split()]))
        table = fields_at(data, 0, kernels.TABLE)
        table.takes_readings, table.columns = self.takes_readings, len(self._columns)
        table.nameless_at = table.sensor_at = kernels.TABLE_SIZE
        table.names_at, table.full, table.room = names_at, full, full + self._max_name + 2
        return data

    def step_levels(self, address: int) -> "list[str]":
        """The item for each sensor's mean in the table at `address`, or "" if it has none."""
        for index in range(len(self._means)):
            at, names = self._means[index]
            self._names[index] = names[self.kernels.take_level(address + at)]
        return self._names

    def _sensor(self, name: str, others: "str | None") -> bytearray:
        if any(each < " " or "\x7f" <= each < "\xa0" for each in name):
            raise ValueError("a sensor's name cannot hold a control character")
        kernels, text = self.kernels, name.encode()
        given: Any = "ignore" if name == "-" else self._levels.get(name, others)
        bottom, edges = (0, []) if given in _NO_EDGES else _edges(name, given)
        longest = name and name + ("=above" if len(edges) > 2 else "=high")
        within(f"max_name, for {name},", self._max_name, len(longest.encode()), MOST_PER_LINE)
        places = 0
        if edges:
            places = max(len(str(max(-edges[0], edges[-1]))), _PLACES_BELOW + 1) + _PLACES_ABOVE
        size = places * kernels.PLACE_SIZE
        data = bytearray(kernels.SENSOR_SIZE + size) + text + bytes(-len(text) & 3)
        sensor = fields_at(data, 0, kernels.SENSOR)
        sensor.kind = kernels.LEVELLED if edges else kernels.SENSOR_KINDS[given]
        sensor.name_length, sensor.edges, sensor.size = len(text), len(edges), size
        sensor.top = kernels.NO_POWER + bottom + places - 1
        for place in range(places):
            at = kernels.SENSOR_SIZE + place * kernels.PLACE_SIZE
            fields_at(data, at, kernels.PLACE).total = kernels.NO_TOTAL
            for index, edge in enumerate(edges):
                digit = abs(edge) // 10 ** (places - 1 - place) % 10 * (-1 if edge < 0 else 1)
                data[at + kernels.EDGES_AT + index] = kernels.NO_DIGIT + digit
        return data


def _edges(name: str, given: "Sequence[object]") -> "tuple[int, list[int]]":
    """The power of ten of a sensor's last place, and its edges in that unit."""
    try:
        numbers = [_decimal(edge) for edge in (given.split(",") if type(given) is str else given)]
        bottom = min(power for _, power in numbers) - _PLACES_BELOW
        edges = [digits * 10 ** (power - bottom) for digits, power in numbers]
        if name and len(edges) in (2, 4) and edges == sorted(edges):
            return bottom, edges
    except ValueError:
        pass
    advice = f"two rising edges of at most {EDGE_DIGITS} digits each, such as 18.5,22, or four"
    raise ValueError(f"{name} needs {advice}; or text, or ignore")


def _tidy() -> None:
    """What is kept must not land amid garbage, for the block and the inboxes need large pieces."""
    if ON_BOARD:
        gc.collect()


def _names_size(full: int, max_name: int) -> int:
    return full + max_name + 6 & -4


def _decimal(edge: object) -> "tuple[int, int]":
    """An edge as its digits and the power of ten of the last."""
    number, mark, exponent = as_typed(edge).lower().partition("e")
    whole, _, fraction = number.partition(".")
    sign = whole[:1] in ("+", "-")
    if not (whole[sign:] + fraction).isdigit():
        raise ValueError
    digits, power = int(whole + fraction), (int(exponent) if mark else 0) - len(fraction)
    while digits and not digits % 10:
        digits, power = digits // 10, power + 1
    if len(str(abs(digits))) > EDGE_DIGITS or abs(power) > _LARGEST_POWER:
        raise ValueError
    return digits, power
