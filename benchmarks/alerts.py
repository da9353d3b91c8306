"""Alerts with default settings: on labelled faults, on simulated machines, and on a Pico."""

import json
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from cfpmine_host import mine, reading
from cfpmine_host.baseline import learn_baseline
from cfpmine_host.flashing.build import build_package, compile_module

from .bench import Bench
from .page import Region, Row, table
from .runs import ROOT, emulation, script

Machine = Callable[[Random, bool], Iterator[list[str]]]

_HEALTHY_ROWS = 400  # SKAB's protocol
_LABELS = "anomaly,changepoint"
_SEEDS = 5
_BASELINE, _STEADY, _BEFORE, _BROKEN = 2000, 100_000, 200, 1000


def measure(bench: Bench) -> Iterator[Region]:
    folder, seed = bench.streams.folder, bench.streams.seed
    yield "alerts-simulated", table(_simulated(*each, folder, seed) for each in MACHINES.items())
    if not (data := os.environ.get("CFPMINE_DATA")):
        print("Skipping the labelled faults: CFPMINE_DATA is not set.", file=sys.stderr)
        return
    logs = sorted(Path(data, "faults").glob("*.csv"))
    yield "alerts-faults", table([_scores(logs, folder)])
    if image := os.environ.get("CFPMINE_PICO_IMAGE"):
        yield "alerts-pico", table([_on_pico(image, *_parted(logs[-1], folder))])


# Labelled faults


def _parted(log: Path, folder: Path) -> tuple[Path, Path]:
    header, *rows = log.read_text().splitlines(keepends=True)
    healthy, run = folder / "healthy.csv", folder / "run.csv"
    healthy.write_text(header + "".join(rows[:_HEALTHY_ROWS]))
    run.write_text(header + "".join(rows[_HEALTHY_ROWS:]))
    return healthy, run


def _scores(logs: list[Path], folder: Path) -> Row:
    """Row by row, pooled over the runs. A row counts as flagged while any alert stands."""
    rows: Counter[tuple[bool, bool]] = Counter()
    raised = 0
    for log in logs:
        healthy, run = _parted(log, folder)
        alerts = mine(run, baseline=healthy, ignore=_LABELS, top=1, verify=True).alerts
        raised += sum(alert.raised for alert in alerts)
        for number, row in enumerate(run.read_text().splitlines()[1:], 1):
            standing = sum(1 if alert.raised else -1 for alert in alerts if alert.at <= number)
            rows[float(row.split(";")[-2]) > 0, standing > 0] += 1
    caught, missed, false = rows[True, True], rows[True, False], rows[False, True]
    return {
        "Runs": len(logs),
        "F1": 2 * caught / (2 * caught + missed + false),
        "False alarms, %": 100 * false / (false + rows[False, False]),
        "Faulty rows missed, %": 100 * missed / (missed + caught),
        "Alerts a run": raised / len(logs),
    }


def _on_pico(image: str, healthy: Path, run: Path) -> Row:
    options = learn_baseline(healthy, reading.Options(ignore=_LABELS)).options
    probe = compile_module(ROOT / "benchmarks" / "on_micropython" / "watching.py", "armv6m")
    files = build_package("armv6m") | {"lib/benchmarks/on_micropython/watching.mpy": probe}
    for log in healthy, run:
        with reading.open_source(log, options) as source:
            files[log.stem] = b"".join(source.blocks())
    with emulation("emulated_pico").EmulatedPico(image, files) as pico:
        printed = pico.run(script("watching.cost", healthy=healthy.stem, run=run.stem), 600)
    plain, watched, learning, alerts = json.loads(printed)
    assert alerts, "the fault was not caught"
    return {
        "µs a line, with no baseline": plain,
        "With one": watched,
        "Learning from 200 lines, s": learning / 1e6,
    }


# Simulated machines. Each has a pump whose flow follows it, until it is broken.


def _coins(chance: Random, is_broken: bool) -> Iterator[list[str]]:
    """Every line is drawn afresh, with ten other items at shares from 2% to 99%."""
    shares = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.5, 0.7, 0.9, 0.99)
    while True:
        is_on = chance.random() < 0.5
        others = [f"s{place}" for place, share in enumerate(shares) if chance.random() < share]
        yield ["pump"] * is_on + ["flow"] * (is_on != is_broken) + others


def _spells(chance: Random, is_broken: bool) -> Iterator[list[str]]:
    """Switches that stay on and off for random spells, whose means run from 2 to 100 lines."""
    means = [(15, 15), (30, 3), (10, 10), (100, 5), (30, 30), (5, 2), (100, 100)]
    states = [False] * len(means)
    while True:
        states = [on != (chance.random() < 1 / m[on]) for on, m in zip(states, means, strict=True)]
        names = [f"s{place}" if place else "pump" for place, on in enumerate(states) if on]
        yield names + ["flow"] * (states[0] != is_broken)


def _readings(chance: Random, is_broken: bool) -> Iterator[list[str]]:
    """Flow is a number, among five noisy readings that take from 1 to 200 lines to forget."""
    kept = [math.exp(-1 / lines) for lines in (1, 2, 8, 30, 200)]
    values, is_on = [chance.gauss(0, 1) for _ in kept], False
    while True:
        is_on ^= chance.random() < 0.1
        pairs = zip(kept, values, strict=True)
        values = [chance.gauss(part * value, math.sqrt(1 - part**2)) for part, value in pairs]
        others = [f"x{place}={chance.gauss(value, 0.2):.3f}" for place, value in enumerate(values)]
        yield ["pump"] * is_on + [f"flow={chance.gauss(30 * (is_on != is_broken), 1):.2f}", *others]


def _noisy(chance: Random, is_broken: bool) -> Iterator[list[str]]:
    """As the coins, but flow is misread in 2% of the lines, and once broken it comes at random."""
    for line in _coins(chance, False):
        is_misread = chance.random() < (0.5 if is_broken else 0.02)
        yield sorted({*line} ^ {"flow"}) if is_misread else line


MACHINES = {"Coins": _coins, "Spells": _spells, "Readings": _readings, "Noisy": _noisy}


def _simulated(name: str, machine: Machine, folder: Path, seed: int) -> Row:
    chance = Random(seed)

    def written(file: str, *stages: tuple[int, bool]) -> Path:
        lines = (
            line for count, broken in stages for line in islice(machine(chance, broken), count)
        )
        (folder / file).write_text("".join(f"{' '.join(line) or '-'}\n" for line in lines))
        return folder / file

    def raised(run: Path) -> list[int]:
        alerts = mine(run, baseline=healthy, top=1).alerts
        return [alert.at for alert in alerts if alert.raised]

    false, delays, most = 0, [], 0
    for _ in range(_SEEDS):
        healthy = written("healthy.txt", (_BASELINE, False))
        false += len(raised(written("steady.txt", (_STEADY, False))))
        caught = raised(written("broken.txt", (_BEFORE, False), (_BROKEN, True)))
        delays.append(min((at - _BEFORE for at in caught if at > _BEFORE), default=_BROKEN))
        most = max(most, len(caught))
    return {
        "Simulated machine": name,
        f"Alerts in {_SEEDS * _STEADY:,} healthy lines": false,
        "Lines to catch the break, at most": max(delays),
        "Alerts for it, at most": most,
    }
