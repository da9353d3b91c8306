"""How large a checkpoint is, and how long it takes to save and to load."""

import os
from collections.abc import Iterator
from pathlib import Path

from cfpmine_host.flashing.build import build_package, compile_module

from .bench import Bench
from .page import Region, Row, table
from .runs import ROOT, Run, best_of, emulation, printed_by, read_run, script
from .workloads import KIB

_TOP = 5
_PROBES = "benchmarks/on_micropython"
# The stream, its lines, the window, the budget in KiB and the algorithm.
_ON_BOTH = [
    ("pump", 1000, 200, 96, "auto"),
    ("turbine", 8000, 8000, 96, "window"),
    ("room", 10_000, 10_000, 96, "window"),
    ("retail", 800, 800, 96, "window"),
    ("room", 10_000, 1, 96, "lc-clostream"),
]
_ON_A_COMPUTER = [("room", 1_000_000, 1_000_000, 8192, "window")]


def measure(bench: Bench) -> Iterator[Region]:
    image = os.environ.get("CFPMINE_PICO_IMAGE", "")
    rows = [_row(bench, image, *job) for job in _ON_BOTH]
    yield "checkpoints", table(rows + [_row(bench, "", *job) for job in _ON_A_COMPUTER])


def _row(
    bench: Bench, image: str, name: str, lines: int, window: int, kib: int, algorithm: str
) -> Row:
    stream, file = bench.streams.cut(name, lines), bench.streams.folder / "checkpoint"
    settings = {"window": window, "memory": kib * KIB, "algorithm": algorithm, "min_free": 0}
    printed_by("saving.make", stream, checkpoint=str(file), **settings)
    run = best_of(3, "saving.round_trip", stream, checkpoint=str(file), top=_TOP, **settings)
    row = {
        "Stream": stream.name,
        "Span": run.report.span,
        "`algorithm`": algorithm,
        "KiB in memory": run.figures["status"]["used"] / KIB,
        "KiB in the file": file.stat().st_size / KIB,
    } | _times("Unix port", run)
    if image:
        program = script("saving.round_trip", path="", checkpoint=file.name, top=_TOP, **settings)
        row |= _times("Pico", read_run(_on_pico(image, file, program), stream))
    return row


def _times(where: str, run: Run) -> dict[str, object]:
    return {
        f"{where}: save, ms": run.micros / 1000,
        f"{where}: load, ms": run.figures["load"] / 1000,
    }


def _on_pico(image: str, file: Path, program: str) -> bytes:
    files = build_package("armv6m") | {file.name: file.read_bytes()}
    for probe in ("probes", "saving"):
        source = ROOT / _PROBES / f"{probe}.py"
        files[f"lib/{_PROBES}/{probe}.mpy"] = compile_module(source, "armv6m")
    with emulation("emulated_pico").EmulatedPico(image, files) as pico:
        return bytes(pico.run(program).encode())
