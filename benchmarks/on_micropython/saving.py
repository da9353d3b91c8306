"""Stopwatches around save and load."""

from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

from cfpmine import Miner

from .probes import conclude

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def make(path: str, checkpoint: str, **settings: "Any") -> None:
    miner = Miner(**settings)
    with open(path, "rb") as lines:
        while text := lines.read(1 << 16):
            miner.feed(text)
    with open(checkpoint, "wb") as file:
        miner.save(file)


def round_trip(path: str, checkpoint: str, top: int, **settings: "Any") -> None:
    """Both times include the loading of the code."""
    miner = Miner(**settings)
    start = ticks_us()
    with open(checkpoint, "rb") as file:
        miner.load(file)
    loaded = ticks_us()
    with open(checkpoint + ".new", "wb") as new:
        miner.save(new)
    conclude(miner, top, micros=ticks_diff(ticks_us(), loaded), load=ticks_diff(loaded, start))
