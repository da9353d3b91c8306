"""How many planted patterns a summary finds, and how long one takes on a Pico."""

import os
from collections.abc import Callable, Iterator
from random import Random

from cfpmine_host import mine
from cfpmine_host.flashing.build import build_package, compile_module

from .bench import Bench
from .page import Region, Row, table
from .runs import ROOT, emulation, read_run, script
from .workloads import KIB, Stream

Noise = Callable[[Random], set[int]]

SHARES = (0.02, 0.04, 0.07, 0.10, 0.15, 0.20)
_LINES = 2000
_TRIALS = 20
_NEARLY_ALWAYS = {"mains", "clock", "link", "fan"}  # Each is in 95% of the lines.

# Each kind of noise has so many items, from which the patterns take theirs too.
NOISES: dict[str, tuple[int, Noise]] = {
    "50 items, each 5%": (50, lambda dice: {n for n in range(50) if dice.random() < 0.05}),
    "50 items, each 10%": (50, lambda dice: {n for n in range(50) if dice.random() < 0.1}),
    "0 to 8 of 200 items": (200, lambda dice: set(dice.sample(range(200), dice.randint(0, 8)))),
    "6 of 1,000, Zipf": (1000, lambda dice: {int(1000 ** dice.random()) for _ in range(6)}),
}
_DENSE_NOISES: dict[str, tuple[int, Noise]] = {
    "30 items, each 20%": (30, lambda dice: {n for n in range(30) if dice.random() < 0.2}),
    "20 readings in thirds": (60, lambda dice: {3 * n + dice.randrange(3) for n in range(20)}),
}


def measure(bench: Bench) -> Iterator[Region]:
    dice = Random(bench.streams.seed)
    noises = NOISES | _DENSE_NOISES
    yield "summary-recall", table(_recall(name, *noises[name], dice) for name in noises)
    if image := os.environ.get("CFPMINE_PICO_IMAGE"):
        names = ("room", "pump", "home", "T10k_L5_N50", "mushroom")
        yield "summary-pico", table(_on_pico(image, bench.streams.cut(n, _LINES)) for n in names)


def trial(items: int, noise: Noise, shares: tuple[float, ...], dice: Random) -> tuple[int, int]:
    """Plant a pattern of three to five items at each share, and ask for a summary of ten.

    Returns how many of them it has, item for item, and how many others. An item that is nearly
    always on does not count, since a closed itemset must have it if all of its lines do.
    """
    patterns = [frozenset(dice.sample(range(items), dice.randint(3, 5))) for _ in shares]
    lines = []
    for _ in range(_LINES):
        planted = [
            each for each, share in zip(patterns, shares, strict=True) if dice.random() < share
        ]
        background = [name for name in sorted(_NEARLY_ALWAYS) if dice.random() < 0.95]
        lines.append([*map(str, noise(dice).union(*planted)), *background])
    found = [{*map(int, {*each.items} - _NEARLY_ALWAYS)} for each in mine(lines, summary=10)]
    return sum(each in found for each in patterns), sum(each not in patterns for each in found)


def _recall(name: str, items: int, noise: Noise, dice: Random) -> Row:
    found, others = zip(*(trial(items, noise, SHARES, dice) for _ in range(_TRIALS)), strict=True)
    return {
        "Noise": name,
        "Planted": _TRIALS * len(SHARES),
        "Found": sum(found),
        "Others": sum(others),
        "In noise alone": sum(trial(items, noise, (), dice)[1] for _ in range(_TRIALS)),
    }


def _on_pico(image: str, stream: Stream) -> Row:
    probes = compile_module(ROOT / "benchmarks" / "on_micropython" / "probes.py", "armv6m")
    files = {"lib/benchmarks/on_micropython/probes.mpy": probes, "lines.txt": stream.text}
    program = script(
        "probes.summary", path="lines.txt", window=_LINES, memory=96 * KIB, algorithm="window"
    )
    importing = "import gc; gc.threshold(4096); import cfpmine; gc.threshold(-1)\n"
    emulator = emulation("emulated_pico").EmulatedPico
    with emulator(image, build_package("armv6m") | files) as pico:
        run = read_run(pico.run(importing + program).encode(), stream)
    return {
        "Stream": stream.name,
        "Lines": run.report.span,
        "Patterns": len(run.report.itemsets),
        "Summary, ms": run.micros / 1000,
    }
