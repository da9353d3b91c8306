"""Simulated streams: stand-ins for the real ones, and data that nothing was tuned on."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from random import Random

Lines = Iterator[list[str]]


def uniform(chance: Random, items: int) -> Lines:
    """The paper's T10k_L5: one to nine items, all equally likely."""
    while True:
        yield [str(item + 1) for item in chance.sample(range(items), chance.randint(1, 9))]


def baskets(chance: Random, products: int = 8000) -> Lines:
    """A few products are in most baskets, and most products in few."""
    popularity = list(accumulate(1 / rank for rank in range(1, products + 1)))
    while True:
        size = min(1 + int(chance.expovariate(1 / 8)), 50)
        basket = chance.choices(range(products), cum_weights=popularity, k=size)
        yield [str(product + 1) for product in sorted(set(basket))]


def records(chance: Random, columns: int = 23, kinds: int = 4) -> Lines:
    """Dense rows, each a variant of one of a few kinds."""
    typical = [[chance.randrange(2) for _ in range(columns)] for _ in range(kinds)]
    while True:
        yield [
            str(4 * column + (chance.randrange(4) if chance.random() < 0.015 else value))
            for column, value in enumerate(chance.choice(typical))
        ]


def switches(chance: Random, sensors: int, on: float, off: float) -> Lines:
    """Sensors that turn on and off by chance, and mostly stay as they are."""
    active: list[int] = []
    while True:
        active = [
            sensor
            for sensor in range(sensors)
            if (chance.random() > off if sensor in active else chance.random() < on)
        ]
        yield [f"simulated_switch_{sensor}" for sensor in active] or ["idle"]


def levels(chance: Random, channels: int, unrest: float) -> Lines:
    """Channels that are each low, mid or high, the later ones changing more often."""
    now = ["mid"] * channels
    while True:
        for channel in range(channels):
            if chance.random() < unrest * ((channel + 1) / channels) ** 3:
                now[channel] = chance.choice(["low", "mid", "high"])
        yield [f"channel_{channel}={level}" for channel, level in enumerate(now)]


STAND_INS: dict[str, Callable[[Random], Lines]] = {
    "T10k_L5_N1k": partial(uniform, items=1000),
    "T10k_L5_N50": partial(uniform, items=50),
    "retail": baskets,
    "mushroom": records,
    "home": partial(switches, sensors=72, on=0.003, off=0.06),
    "turbine": partial(switches, sensors=40, on=0.001, off=0.004),
    "pump": partial(levels, channels=8, unrest=0.6),
    "room": partial(levels, channels=16, unrest=0.1),
}
