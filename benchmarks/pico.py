"""The firmware on an emulated Pico, timed by the emulated clock."""

import os
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from cfpmine_host.flashing.boards import load_board
from cfpmine_host.flashing.build import build_package, compile_module
from cfpmine_host.protocol.fields import Fields

from .bench import Bench
from .page import Region, Row, table, verdict
from .runs import ROOT, Run, emulation, read_run, script
from .workloads import KIB

_BAUD = 115_200
_BITS_A_BYTE = 10
_BYTES_A_MICRO = _BAUD / _BITS_A_BYTE / 1e6
_ROOM = 128 * KIB  # of heap, for the budget and the text together
_ROOM_IN_FLASH = 1200 * KIB
_LINK_PIECE = 512
_TOP = 20  # itemsets to verify: printing a whole tree is slow in the emulator


class Job(NamedTuple):
    stream: str
    lines: int
    kib: int
    window: int = 1
    algorithm: str = "auto"


_RATES = [
    Job("T10k_L5_N1k", 10_000, 64, window=100),
    Job("pump", 1000, 96, window=200),
    Job("retail", 1000, 64, window=100),
    Job("mushroom", 500, 96, window=50),
    Job("home", 1000, 64, window=500),
    Job("room", 1000, 96, window=100),
]
_PAUSES = [
    Job("T10k_L5_N1k", 1000, 64, window=100),
    Job("pump", 1000, 96, window=200),
    Job("mushroom", 300, 96, window=50),
    Job("retail", 1000, 24, window=100),  # too little, so that it switches and returns
]
_LONG_WINDOWS = [
    Job("room", 2000, 64, window=2000, algorithm="window"),
    Job("room", 10_000, 64, window=10_000, algorithm="window"),
    Job("pump", 10_000, 64, window=10_000, algorithm="window"),
    Job("room", 2000, 80, window=2000),
    Job("room", 10_000, 80, window=10_000),
    Job("pump", 10_000, 80, window=10_000),
]
# Each runs until well after its table has filled.
_LINKS = [
    Job("pump", 6000, 64, algorithm="lc-clostream"),
    Job("room", 3000, 64, algorithm="lc-clostream"),
    Job("turbine", 6000, 64, algorithm="lc-clostream"),
    Job("home", 2800, 64, algorithm="lc-clostream"),
]


def measure(bench: Bench) -> Iterator[Region]:
    if not (image := os.environ.get("CFPMINE_PICO_IMAGE")):
        print("Skipping pico: CFPMINE_PICO_IMAGE names no MicroPython image.", file=sys.stderr)
        return
    pico = _Pico(bench, image)
    yield "emulator", f"The image was `{Path(image).name}`."
    with ProcessPoolExecutor(2) as pool:  # the host's load does not touch the emulated clock
        yield "pico-rates", table(pool.map(pico.rate, _RATES))
        yield "pico-pauses", table(pool.map(pico.pauses, _PAUSES))
        yield "pico-windows", table(pool.map(pico.long_window, _LONG_WINDOWS))
        yield "pico-link", table(pool.map(pico.link, _LINKS))


class _Pico:
    def __init__(self, bench: Bench, image: str) -> None:
        self._emulator = emulation("emulated_pico").EmulatedPico
        self._image = image
        jobs = _RATES + _PAUSES + _LONG_WINDOWS + _LINKS
        self._streams = {job: bench.streams.cut(*job[:2]) for job in jobs}
        probes = compile_module(ROOT / "benchmarks" / "on_micropython" / "probes.py", "armv6m")
        self._files = build_package("armv6m") | {"lib/benchmarks/on_micropython/probes.mpy": probes}

    def rate(self, job: Job) -> Row:
        room = _ROOM - job.kib * KIB
        run = self._feed(job, piece=room, buffer=room)
        return self._label(job) | {
            "µs a line": run.per_line,
            "Keeps pace with, baud": _baud(run.figures["sizes"], run.figures["calls"]),
            f"Reading the top {_TOP}, ms": run.figures["reading"] / 1000,
            "Stayed in CFP-Mine": verdict(run.stayed),
        }

    def long_window(self, job: Job) -> Row:
        run = self._feed(job, piece=4 * KIB)
        assert run.report.exact and run.report.span == job.window, "the window was not held"
        return self._label(job) | {
            "`algorithm`": job.algorithm,
            "KiB used": round(run.figures["status"]["used"] / KIB),
            "µs a line": run.per_line,
            f"Exact top {_TOP}, ms": run.figures["reading"] / 1000,
        }

    def pauses(self, job: Job) -> Row:
        """Line by line, each call put down to the gravest thing that the governor did in it."""
        run = self._feed(job, piece=1)
        causes = {call: _cause(event) for call, event in run.figures["events"]}
        millis = defaultdict(list)
        for call, micros in enumerate(run.figures["calls"]):
            millis[causes.get(call, "slide")].append(micros / 1000)
        return (
            self._label(job)
            | {"Mean, ms": run.per_line / 1000}
            | {
                f"Slowest {cause}, ms": max(millis[cause], default="none")
                for cause in ("slide", "adjust", "switch", "return")
            }
        )

    def link(self, job: Job) -> Row:
        run = self._feed(job, piece=_LINK_PIECE)
        sizes, calls = run.figures["sizes"], run.figures["calls"]
        last_third = slice(len(calls) * 2 // 3, None)
        backlog = _worst_backlog(sizes, calls)
        return {
            "Stream": self._streams[job].name,
            "Lines": job.lines,
            "Error reached": run.report.error,
            "µs a line": run.per_line,
            "The link allows, µs": sum(sizes) / _BYTES_A_MICRO / job.lines,
            "Last third keeps pace with, baud": _baud(sizes[last_third], calls[last_third]),
            "Worst backlog, bytes": backlog,
            "Follows": verdict(backlog <= int(str(load_board("pico").settings["rxbuf"]))),
        }

    def _feed(self, job: Job, piece: int, buffer: int = 4 * KIB) -> Run:
        stream = self._streams[job]
        path, text = "lines.txt", stream.text
        if len(text) > _ROOM_IN_FLASH:
            path, text = "lines.z", zlib.compress(text, wbits=12)
        program = script(
            "probes.feed",
            path=path,
            piece=piece,
            buffer=buffer,
            top=_TOP,
            window=job.window,
            memory=job.kib * KIB,
            algorithm=job.algorithm,
        )
        # As in main.py: importing would otherwise fragment the heap.
        importing = "import gc; gc.threshold(4096); import cfpmine; gc.threshold(-1)\n"
        with self._emulator(self._image, self._files | {path: text}) as pico:
            run = read_run(pico.run(importing + program).encode(), stream)
        assert run.figures["status"]["memory"] == job.kib * KIB, "the miner gave memory back"
        return run

    def _label(self, job: Job) -> dict[str, object]:
        name = self._streams[job].name
        return {"Stream": name, "Window": job.window, "Budget, KiB": job.kib, "Lines": job.lines}


def _cause(event: Fields) -> str:
    if event["event"] == "adjust":
        return "adjust"
    return "return" if event["reason"] in ("room", "retry") else "switch"


def _baud(sizes: list[int], micros: list[int]) -> int:
    return int(round(sum(sizes) * _BITS_A_BYTE * 1e6 / sum(micros), -3))


def _worst_backlog(sizes: list[int], micros: list[int]) -> int:
    """The most bytes that would wait, were the pieces to arrive back to back."""
    waiting = worst = 0.0
    for size, took in zip(sizes, micros, strict=True):
        waiting = max(waiting - size, 0) + took * _BYTES_A_MICRO
        worst = max(worst, waiting)
    return round(worst)
