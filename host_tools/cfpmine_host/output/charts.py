"""Geometry for the page's charts. Both axes run from 0 to 100; the browser stretches them."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def up_to(cls, peak: float) -> "Axis":
        """From 0 to a round number."""
        step = cls(0, max(peak, 1)).step(4)
        return cls(0, max(1, ceil(peak / step)) * step)

    def place(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def step(self, most: int) -> int:
        """The least of 1, 2, 5, 10, 20... that parts the axis into `most` pieces or fewer."""
        least = max((self.high - self.low) / most, 1)
        power: int = 10 ** floor(log10(least))
        return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)

    def ticks(self, most: int) -> range:
        step = self.step(most)
        return range(ceil(self.low / step) * step, floor(self.high) + 1, step)


def line(points: Iterable[tuple[int, float]], across: Axis, up: Axis) -> str:
    """An SVG path through the points; a lone point shows as a dot."""
    return "M" + "L".join(f"{across.place(x)} {100 - up.place(y):.2f}" for x, y in points) + "h0"


def columns(steps: Iterable[tuple[int, int, float]], across: Axis, up: Axis) -> str:
    """An SVG path that fills each (start, end, height)."""
    return "".join(
        f"M{across.place(start)} 100v-{up.place(height)}H{across.place(end)}V100"
        for start, end, height in steps
    )
