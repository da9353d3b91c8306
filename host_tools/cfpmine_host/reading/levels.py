"""Cutting readings into levels such as low, mid and high, by the rule that the board uses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise
from typing import Self

from cfpmine_host.bundle import defaults
from cfpmine_host.errors import InputError

READING = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?", re.ASCII)

_NAMES: list[str] = defaults.LEVELS.split()
_SAMPLE_OF_ONE, _SAMPLE_OF_ALL = 20_000, 1 << 20
_EDGE_DIGITS: int = defaults.EDGE_DIGITS
_MOST_COUNTS, _LARGEST_COUNT = 8, 15
# Upwards, so that the reading an edge was taken from stays in the level below it.
EDGE_ROUNDING = Context(prec=_EDGE_DIGITS, rounding=ROUND_CEILING, traps=[])


class Levels(tuple[Decimal, ...]):
    """Two edges, or four. An edge belongs to the level below it, and decimals compare exactly."""

    @classmethod
    def parse(cls, text: str) -> Self:
        edges = [edge.strip() for edge in text.split(",")]
        if len(edges) not in (2, 4) or not all(map(READING.fullmatch, edges)):
            raise InputError("--level: give two edges with decimal points, such as temp=18.5,22")
        levels = cls(map(Decimal, edges))
        if list(levels) != sorted(levels):
            rising = ",".join(sorted(edges, key=Decimal))
            raise InputError(f"--level: give the lower edge first: {rising}")
        if any(EDGE_ROUNDING.plus(edge) != edge for edge in levels):
            raise InputError(f"--level: an edge has at most {_EDGE_DIGITS} significant digits")
        return levels

    @classmethod
    def fit(cls, readings: Iterable[float]) -> Self:
        """Thirds, moved where one common value would leave everything in a single level."""
        ordered = sorted(readings)

        def below(reading: float) -> float:
            return ordered[max(bisect_left(ordered, reading) - 1, 0)]

        low, mid = (ordered[(len(ordered) * thirds - 1) // 3] for thirds in (1, 2))
        if mid == ordered[-1]:
            mid = below(mid)
            low = min(low, mid)
        elif low == mid:
            low = below(low)
        return cls(EDGE_ROUNDING.create_decimal(repr(edge)) for edge in (low, mid))

    def of(self, reading: Decimal) -> str:
        return self.names[bisect_left(self, reading)]

    @property
    def names(self) -> list[str]:
        """Lowest first."""
        return _NAMES if len(self) == 4 else _NAMES[1:-1]

    @property
    def edges(self) -> tuple[str, ...]:
        return tuple(map(_spelled, self))

    @property
    def meanings(self) -> dict[str, str]:
        """Of the levels that a reading can have, lowest first."""
        lowest, *between, highest = self.names
        spans = zip(between, pairwise(self.edges), strict=True)
        inner = {name: f"above {low}, up to {high}" for name, (low, high) in spans if low != high}
        return {lowest: f"up to {self.edges[0]}", **inner, highest: f"above {self.edges[-1]}"}

    def __str__(self) -> str:
        *names, highest = self.meanings
        edges = dict.fromkeys(self.edges)
        return "".join(f"{n} <= {edge} < " for n, edge in zip(names, edges, strict=True)) + highest


Fit = Callable[[Sequence[float], Levels | None], Levels]
"""Gives a sensor's levels, from a sample of its readings in order of time, and any given edges."""


def given_or_thirds(readings: Sequence[float], given: Levels | None) -> Levels:
    return given or Levels.fit(readings)


def sample_size(sensors: int = 1) -> int:
    """How many readings of each sensor its edges are fitted to."""
    return min(_SAMPLE_OF_ONE, _SAMPLE_OF_ALL // max(sensors, 1))


def are_counts(numbers: set[float]) -> bool:
    """A few small whole numbers, such as a head count, say more as they are than as levels."""
    small = range(-_LARGEST_COUNT, _LARGEST_COUNT + 1)
    return len(numbers) <= _MOST_COUNTS and numbers.issubset(small)


def _spelled(edge: Decimal) -> str:
    edge = EDGE_ROUNDING.normalize(edge) or Decimal(0)
    return format(edge, "f" if abs(edge.adjusted()) < _EDGE_DIGITS else "e")
