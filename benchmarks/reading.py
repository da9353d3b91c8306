"""How long `cfpmine convert` takes on simulated logs, from its start to its last line."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from .bench import Bench
from .page import Region, Row, table

_RUNS = 3
_MILLION = 1_000_000
_START = datetime(2024, 1, 1)
_MINUTES = 100_000  # that the event and state logs span


def samples(chance: Random, rows: int = _MILLION) -> Iterator[str]:
    yield "time,temp,humidity,co2,door,heater,mode"
    for row in range(rows):
        yield (
            f"{_START + timedelta(seconds=30 * row)},{chance.gauss(20, 3):.2f},"
            f"{chance.gauss(50, 9):.1f},{chance.randrange(400, 2000)},{chance.randrange(2)},"
            f"{chance.choice(['on', 'off'])},{chance.choice(['eco', 'boost', 'away'])}"
        )


def wide(chance: Random) -> Iterator[str]:
    yield ",".join(f"s{column}" for column in range(500))
    for _ in range(10_000):
        yield ",".join(f"{chance.gauss(20, 3):.3f}" for _ in range(500))


def events(chance: Random) -> Iterator[str]:
    yield "start,end,name"
    for _ in range(_MILLION):
        start = _moment(chance)
        end = start + timedelta(seconds=chance.randrange(300))
        yield f"{start},{end},alarm{chance.randrange(50)}"


def states(chance: Random) -> Iterator[str]:
    yield "entity_id,state,last_changed"
    for _ in range(_MILLION):
        name = chance.randrange(50)
        state = f"{chance.gauss(20, 3):.1f}" if name < 10 else chance.choice(["on", "off"])
        yield f"sensor{name},{state},{_moment(chance):%Y-%m-%dT%H:%M:%S}.000Z"


def plain(chance: Random) -> Iterator[str]:
    for _ in range(_MILLION):
        yield " ".join(f"sensor{name}={chance.choice(['low', 'high'])}" for name in range(15))


_STEPPED = ["--step", "1m", "--trim"]
_LOGS: list[tuple[str, Callable[[Random], Iterator[str]], list[str], int]] = [
    ("1,000,000 rows of a time, 3 readings, 2 switches and a text", samples, [], _MILLION),
    ("10,000,000 such rows", partial(samples, rows=10 * _MILLION), [], 10 * _MILLION),
    ("10,000 rows of 500 readings", wide, [], 10_000),
    ("1,000,000 unsorted events with ends, in 1-minute steps", events, _STEPPED, _MINUTES),
    ("1,000,000 unsorted states of 50 names, in 1-minute steps", states, _STEPPED, _MINUTES),
    ("1,000,000 plain lines of 15 items", plain, ["--kind", "lines"], _MILLION),
]


def measure(bench: Bench) -> Iterator[Region]:
    yield "convert", table(_row(*log, Random(bench.streams.seed)) for log in _LOGS)


def _row(
    title: str,
    log: Callable[[Random], Iterator[str]],
    options: list[str],
    length: int,
    chance: Random,
) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        with path.open("w") as file:
            file.writelines(line + "\n" for line in log(chance))
        seconds, processor, peak = min(_convert(path, options, length) for _ in range(_RUNS))
        return {
            "Simulated log": title,
            "File, MB": round(path.stat().st_size / 1e6),
            "Seconds": seconds,
            "Processor seconds": processor,
            "Peak memory, MB": peak,
        }


def _convert(path: Path, options: list[str], length: int) -> tuple[float, float, int]:
    command = [str(Path(sys.executable).with_name("cfpmine")), "convert", str(path), *options]
    with tempfile.TemporaryFile() as lines:
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=lines, stderr=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        lines.seek(0)
        assert status == 0 and sum(1 for _ in lines) == length
    return seconds, used.ru_utime + used.ru_stime, round(used.ru_maxrss / 1000)


def _moment(chance: Random) -> datetime:
    return _START + timedelta(seconds=chance.randrange(60 * _MINUTES))
