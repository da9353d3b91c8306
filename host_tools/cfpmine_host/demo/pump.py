"""The log of a simulated pump house, with a row for each minute."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

FAULT = datetime(2026, 3, 5, 10, 20), datetime(2026, 3, 5, 14, 0)

_START = datetime(2026, 3, 2)
_HEALTHY_DAYS = 3
_MINUTES_A_DAY = 24 * 60
_SEED = 1
_COLUMNS = ["time", "pump", "flow", "current", "heater", "water_temp", "door", "light"]


def write_logs(folder: Path) -> tuple[Path, Path]:
    """Three healthy days, and the day after them, on which the pump runs dry for some hours.

    Beside each table is a `.txt` of the same readings, as a sketch would print them.
    """
    rows = list(_rows((_HEALTHY_DAYS + 1) * _MINUTES_A_DAY))
    healthy, today = folder / "healthy.csv", folder / "today.csv"
    folder.mkdir(parents=True, exist_ok=True)
    for path, some in (healthy, rows[:-_MINUTES_A_DAY]), (today, rows[-_MINUTES_A_DAY:]):
        path.write_text("".join(",".join(row) + "\n" for row in [_COLUMNS, *some]))
        path.with_suffix(".txt").write_text("".join(map(_printed, some)))
    return healthy, today


def _printed(row: list[str]) -> str:
    return ", ".join(map(": ".join, zip(_COLUMNS[1:], row[1:], strict=True))) + "\n"


def _rows(count: int) -> Iterator[list[str]]:
    chance = random.Random(_SEED)
    pump, heater, visit = (_spells(chance, *means) for means in ((20, 30), (10, 25), (6, 90)))
    for minute in range(count):
        time = _START + timedelta(minutes=minute)
        is_pumping, is_heating, is_visited = next(pump), next(heater), next(visit)
        is_flowing = is_pumping and not FAULT[0] <= time < FAULT[1]
        flow = max(chance.gauss(32 * is_flowing, 0.6), 0)
        current = max(chance.gauss(4.2 * is_pumping, 0.1), 0)
        water = chance.gauss(18 + 9 * is_heating, 0.5)
        cells = f"{is_pumping:d},{flow:.1f},{current:.2f},{is_heating:d},{water:.1f}"
        yield f"{time:%Y-%m-%d %H:%M},{cells},{is_visited:d},{is_visited:d}".split(",")


def _spells(chance: random.Random, on: int, off: int) -> Iterator[bool]:
    """A switch that is off and on by turns, for about so many minutes."""
    while True:
        for is_on, minutes in ((False, off), (True, on)):
            yield from [is_on] * chance.randint(minutes // 2, minutes * 3 // 2)
