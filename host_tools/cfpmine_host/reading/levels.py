"""Cutting readings into low, mid and high, by the rule that the board uses."""

import re
from collections.abc import Iterable
from decimal import ROUND_CEILING, Context, Decimal
from typing import NamedTuple, Self

from cfpmine_host.errors import InputError

READING = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?", re.ASCII)
NAMES = ("low", "mid", "high")

_SAMPLE_OF_ONE, _SAMPLE_OF_ALL = 20_000, 1 << 20
_EDGE_DIGITS = 8
_MOST_COUNTS, _LARGEST_COUNT = 8, 15
# Upwards, so that the reading an edge was taken from stays in the level below it.
_EDGE_ROUNDING = Context(prec=_EDGE_DIGITS, rounding=ROUND_CEILING, traps=[])


class Levels(NamedTuple):
    """An edge belongs to the level below it. Decimals compare exactly, as on the board."""

    low: Decimal
    mid: Decimal

    @classmethod
    def parse(cls, text: str) -> Self:
        edges = [edge.strip() for edge in text.split(",")]
        if len(edges) != 2 or not all(map(READING.fullmatch, edges)):
            raise InputError("--level: give two edges with decimal points, such as temp=18.5,22")
        low, mid = map(Decimal, edges)
        if low > mid:
            raise InputError(f"--level: give the lower edge first: {edges[1]},{edges[0]}")
        if any(_EDGE_ROUNDING.plus(edge) != edge for edge in (low, mid)):
            raise InputError(f"--level: an edge has at most {_EDGE_DIGITS} significant digits")
        return cls(low, mid)

    @classmethod
    def fit(cls, readings: Iterable[float]) -> Self:
        """Thirds, moved where one common value would leave everything in a single level."""
        ordered = sorted(readings)
        values = list(dict.fromkeys(ordered))
        low, mid = (values.index(ordered[(len(ordered) * n - 1) // 3]) for n in (1, 2))
        if mid == len(values) - 1:
            mid = max(mid - 1, 0)
            low = min(low, mid)
        elif low == mid:
            low = max(low - 1, 0)
        return cls(*(_EDGE_ROUNDING.create_decimal(repr(values[at])) for at in (low, mid)))

    def of(self, reading: Decimal) -> str:
        return "low" if reading <= self.low else "mid" if reading <= self.mid else "high"

    @property
    def edges(self) -> tuple[str, str]:
        return _spelled(self.low), _spelled(self.mid)

    @property
    def meanings(self) -> dict[str, str]:
        low, mid = self.edges
        between = {"mid": f"above {low}, up to {mid}"} if low != mid else {}
        return {"low": f"up to {low}", **between, "high": f"above {mid}"}

    def __str__(self) -> str:
        low, mid = self.edges
        return f"low <= {low} < high" if low == mid else f"low <= {low} < mid <= {mid} < high"


def sample_size(sensors: int = 1) -> int:
    """How many readings of each sensor its edges are fitted to."""
    return min(_SAMPLE_OF_ONE, _SAMPLE_OF_ALL // max(sensors, 1))


def are_counts(numbers: set[float]) -> bool:
    """A few small whole numbers, such as a head count, say more as they are than as levels."""
    small = range(-_LARGEST_COUNT, _LARGEST_COUNT + 1)
    return len(numbers) <= _MOST_COUNTS and numbers.issubset(small)


def _spelled(edge: Decimal) -> str:
    edge = _EDGE_ROUNDING.normalize(edge) or Decimal(0)
    return format(edge, "f" if abs(edge.adjusted()) < _EDGE_DIGITS else "e")
