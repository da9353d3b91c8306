"""Geometry for the page's charts. Both axes run from 0 to 100; the browser stretches them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil, floor, log10

_THINNEST, _LOWEST = 0.25, 4

Step = tuple[float, float, float]
"""From a place on the time axis to another, and the height there."""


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


def line(points: Iterable[tuple[int, float]], across: Callable[[int], float], up: Axis) -> str:
    """An SVG path through the points; a lone point shows as a dot."""
    return "M" + "L".join(f"{across(x)} {100 - up.place(y):.2f}" for x, y in points) + "h0"


def columns(steps: Iterable[Step], top: float = 1) -> str:
    """An SVG path that fills the steps, which are in order. `top` is the full height.

    Columns that touch are one shape, so that no seam shows. None is too small to be seen.
    """
    path: list[str] = []
    reached, level = -1.0, 0
    for left, right, height in steps:
        right = round(max(right, left + _THINNEST), 2)
        if not height or right <= reached:
            continue
        if left > reached:
            path.append(f"H{reached:g}V100" * bool(path) + f"M{left:g} 100")
            level = 0
        if level != (new_level := max(round(100 * height / top), _LOWEST)):
            path.append(f"H{left:g}" * bool(level) + f"V{100 - new_level}")
        reached, level = right, new_level
    return "".join(path) + f"H{reached:g}V100" * bool(path)
