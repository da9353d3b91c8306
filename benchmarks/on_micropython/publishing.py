"""How long the MQTT service keeps the loop from mining."""

import json
import time

from cfpmine.board.loop import Loop
from cfpmine.board.settings import Store
from cfpmine.board.unix import Pipe

_now, _elapsed = time.ticks_us, time.ticks_diff  # type: ignore[attr-defined]
_TURNS_AN_ALERT = 100


def turns(url: str, count: int) -> None:
    """Each turn follows a line and a millisecond's pause."""
    loop = Loop(Pipe(), Store(None))
    loop.station.apply({"mqtt": url})
    service = loop.station.service("mqtt")
    micros = []
    for turn in range(count):
        loop.miner.add(["pump", f"valve{turn % 30}"])
        if not turn % _TURNS_AN_ALERT:
            service.hear({"type": "alert", "at": turn})
        time.sleep(0.001)
        start = _now()
        service.turn()
        micros.append(_elapsed(_now(), start))
    micros.sort()
    figures = {"type": "figures", "median": micros[count // 2], "longest": micros[-1]}
    print(json.dumps(dict(service.command([]) or {}, **figures)))
