"""A fair sample of a stream too long to hold."""

import random
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

SAMPLE_SIZE = 20_000


class Sample(Generic[T]):
    """Everything, in order, up to `size` values; beyond that a random half, quarter and so on.

    Random, since every nth value would be fooled by a cycle; seeded, so that a file always gives
    the same answer.
    """

    def __init__(self, size: int = SAMPLE_SIZE) -> None:
        self.values: list[T] = []
        self._size = size
        self._share = 1.0
        self._draw = random.Random(0).random

    def extend(self, values: Iterable[T]) -> None:
        self.values += [value for value in values if self._draw() < self._share]
        while len(self.values) > self._size:
            self.values = [value for value in self.values if self._draw() < 0.5]
            self._share /= 2
