"""What the CFP-Mine paper measures: its own form of the algorithm, its two steps, its nodes."""

from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

import cfpmine
from cfpmine.generated import narrow_core, narrow_tree
from cfpmine.mining.room import Room
from cfpmine.query.report import Itemset

from . import probes
from .plain import PlainMiner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def plain(path: str, window: int) -> None:
    with open(path) as file:
        text = file.read()
    miner = PlainMiner(window)
    start = ticks_us()
    miner.feed(text)
    micros = ticks_diff(ticks_us(), start)
    last = text.count("\n")
    header = {"type": "report", "algorithm": "cfp-mine", "exact": True, "complete": True}
    header.update(first=last - len(miner.held) + 1, last=last, min_count=1, error=0)
    probes.say_report(header, (Itemset((items, count, count)) for items, count in miner.closed()))
    probes.say("figures", micros=micros)


def kernel(path: str, name: str, **settings: "Any") -> None:
    """Time one kernel where it really runs, by putting a stopwatch in its caller's way.

    A call is shorter than the clock's tick, but starts anywhere in a tick, so the sum is right.
    """
    timed = getattr(narrow_tree, name)
    micros = calls = 0

    def stopwatch(memory: int, ref: int, stamp: int) -> object:
        nonlocal micros, calls
        idle = ticks_us()  # from here to `start` is what reading the clock costs
        start = ticks_us()
        outcome = timed(memory, ref, stamp)
        micros += ticks_diff(ticks_us(), start) - ticks_diff(start, idle)
        calls += 1
        return outcome

    setattr(narrow_core, name, stopwatch)
    probes.feed(path, **settings)
    assert calls, f"{name} is no longer called from there"
    probes.say("figures", micros=micros)


def nodes(path: str, every: int, adjusting: str, **settings: "Any") -> None:
    """Count the nodes after every Nth line. `adjusting` is "never", "by default" or "always"."""
    if adjusting == "never":
        Room.adjust = lambda self, reason: False  # type: ignore[method-assign]
    miner = cfpmine.Miner(**settings)
    counts = []
    with open(path, "rb") as file:
        for line in file:
            miner.feed(line)
            if not miner.last % every:
                if adjusting == "always":
                    miner.adjust()
                counts.append(miner.status()["nodes"])
    probes.conclude(miner, nodes=counts)
