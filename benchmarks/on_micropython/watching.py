"""What a baseline adds to each line, and how long one takes to learn."""

import gc
import json
from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

from cfpmine import Miner


def cost(healthy: str, run: str) -> None:
    """Each line is fed alone, as on a link that is not busy."""
    alerts = []
    miner = Miner(200, 48 * 1024, lambda event: alerts.append(event["type"]), algorithm="window")
    plain = _feed(miner, run)
    _feed(miner, healthy)
    gc.collect()
    start = ticks_us()
    miner.learn_baseline()
    learning = ticks_diff(ticks_us(), start)
    watched = _feed(miner, run)
    print(json.dumps([plain, watched, learning, alerts.count("alert")]))


def _feed(miner: Miner, path: str) -> float:
    micros = lines = 0
    with open(path, "rb") as file:
        for line in file:
            start = ticks_us()
            miner.feed(line)
            micros += ticks_diff(ticks_us(), start)
            lines += 1
    return micros / lines
