"""The other paths that users wait on, each at the usual size and at ten times it."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cfpmine_host.device import open_unix_port
from cfpmine_host.protocol import assemble, decode

from .answers import CFPMINE, timed
from .bench import Bench
from .page import Region, Row, table
from .runs import best_of, verified_report
from .workloads import KIB, STREAMS, Stream

_RUNS = 3
_SPARSE_AND_DENSE = ("T10k_L5_N1k", "pump")
_LINES = 10_000
_WINDOW = 200
_MEMORY = 256 * KIB
_TABLE = 64 * KIB
_AMPLE = 2048 * KIB

Stopwatch = Callable[..., float]
"""Gives a path's milliseconds, from a stream and the miner's settings."""


def measure(bench: Bench) -> Iterator[Region]:
    yield "longer-streams", table(longer_streams(bench))
    yield "larger-windows", table(larger_windows(bench))
    yield "lc-clostream", table(map(lossy, map(bench.streams.get, STREAMS)))


def longer_streams(bench: Bench) -> Iterator[Row]:
    paths: dict[str, Stopwatch] = {
        "`feed`": partial(_probe, "feed"),
        "`add`": partial(_probe, "add"),
        "Lines through the console": _console_lines,
        "`cfpmine mine`": _command,
        "`cfpmine mine --verify`": partial(_command, verify=True),
    }
    for path, stopwatch in paths.items():
        for name in _SPARSE_AND_DENSE:
            usual, longer = (bench.streams.cut(name, _LINES * scale) for scale in (1, 10))
            times = (stopwatch(each, window=_WINDOW, memory=_MEMORY) for each in (usual, longer))
            yield _scaling(path, usual, f"{_LINES:,} lines", *times)


def larger_windows(bench: Bench) -> Iterator[Row]:
    paths: dict[str, Stopwatch] = {
        "`feed`": partial(_probe, "feed"),
        "Report of the whole tree": partial(_probe, "report"),
        "Report at 5%": partial(_probe, "report", support="5%"),
        "Report of the top 20": partial(_probe, "report", top=20),
        "Exact report from the window, at 5%": partial(
            _probe, "report", support="5%", algorithm="window"
        ),
        "Whole tree through the console": _console_report,
        "`cfpmine mine`": _command,
        "`cfpmine mine --verify`": partial(_command, verify=True),
    }
    for path, stopwatch in paths.items():
        for stream in map(bench.streams.get, _SPARSE_AND_DENSE):
            times = (stopwatch(stream, window=_WINDOW * scale, memory=_AMPLE) for scale in (1, 10))
            yield _scaling(path, stream, f"Window {_WINDOW}", *times)


def lossy(stream: Stream) -> Row:
    row: dict[str, object] = {"Stream": stream.name, "Lines": stream.length}
    for memory in (_TABLE, 10 * _TABLE):
        run = best_of(1, "probes.feed", stream, algorithm="lc-clostream", memory=memory)
        row[f"{memory // KIB} KiB, µs a line"] = run.per_line
        row[f"{memory // KIB} KiB, error"] = f"{run.report.error / stream.length:.2%}"
    return row


def _scaling(path: str, stream: Stream, size: str, usual: float, larger: float) -> Row:
    times = {f"{size}, ms": usual, "Ten times that, ms": larger, "Growth": larger / usual}
    return {"Path": path, "Stream": stream.name, **times}


def _probe(name: str, stream: Stream, **arguments: object) -> float:
    return best_of(_RUNS, f"probes.{name}", stream, **arguments).micros / 1000


def _best_millis(action: Callable[[], Any]) -> tuple[float, Any]:
    """The shortest time that `action` takes, and what it returns."""
    times = []
    for _ in range(_RUNS):
        start = time.perf_counter()
        outcome = action()
        times.append(time.perf_counter() - start)
    return min(times) * 1000, outcome


def _console_lines(stream: Stream, **settings: int) -> float:
    with open_unix_port(settings) as device:

        def play() -> None:
            device.send(b"!reset\n" + stream.text)
            device.command("")

        millis, _ = _best_millis(play)
        verified_report(device.command("!report 1"), stream)
    return millis


def _console_report(stream: Stream, **settings: int) -> float:
    with open_unix_port(settings) as device:
        device.send(stream.text)
        device.command("")
        millis, messages = _best_millis(lambda: device.command("!report 1"))
    verified_report(messages, stream)
    return millis


def _command(stream: Stream, window: int, memory: int, verify: bool = False) -> float:
    command = [*CFPMINE, "mine", stream.path, f"--window={window}", f"--memory={memory}"]
    command += ["--support=1", "--format=jsonl", *["--verify"] * verify]
    seconds, printed = min(timed(command) for _ in range(_RUNS))
    verified_report(assemble(decode([printed])), stream)
    return 1000 * seconds
