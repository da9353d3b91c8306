"""From a file to JSON Lines, against a pyfim script; and what the console takes for an itemset."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from cfpmine_host.api.budget import memory_for
from cfpmine_host.device import open_unix_port
from cfpmine_host.protocol import Report, assemble, decode

from .bench import Bench
from .page import Region, Row, table
from .runs import verified_report
from .workloads import Stream

_RUNS = 5
_REPORTS = 20
_MILLION = 1_000_000
_PERCENTS = {"room": "5", "pump": "1", "mushroom": "5", "retail": "0.1"}
_TREE_WINDOWS = {"room": 1000, "pump": 2000, "mushroom": 100, "retail": 1000}
_TREE_MEMORY = 2 << 20
_SCRIPT = Path(__file__).with_name("pyfim_script.py")

Command = Sequence[str | Path]
CFPMINE: Command = [Path(sys.executable).with_name("cfpmine")]
_ON_CPYTHON: Command = [
    sys.executable,
    "-c",
    "from cfpmine_host import cli, runtime; runtime.find_micropython = lambda: None; cli.main()",
]


def measure(bench: Bench) -> Iterator[Region]:
    streams = bench.streams
    files = [(streams.get(name), percent) for name, percent in _PERCENTS.items()]
    extremes = [(streams.cut("room", lines), _PERCENTS["room"]) for lines in (1, _MILLION)]
    yield "whole-files", table(against_pyfim(*file) for file in files + extremes)
    yield "on-cpython", table(on_cpython(*file) for file in files)
    yield "console", table(console(streams.get(name), name) for name in _PERCENTS)


def against_pyfim(stream: Stream, percent: str) -> Row:
    """The programs take turns, so that a slow spell of the machine falls on all of them."""
    scripts: list[Command] = [
        [sys.executable, _SCRIPT, stream.path, percent, name] for name in ("eclat", "fpgrowth")
    ]
    commands = [_mine(CFPMINE, stream, percent), *scripts]
    rounds = [list(map(timed, commands)) for _ in range(2 if stream.length == _MILLION else _RUNS)]
    ours, *theirs = (min(runs) for runs in zip(*rounds, strict=True))
    report = _report(ours[1], stream)
    for _, printed in theirs:
        _check_pyfim(printed, report)
    script = min(theirs)[0]
    return {
        **_workload(stream, percent, report),
        "`cfpmine mine`, s": ours[0],
        "pyfim script, s": script,
        "Times as fast": script / ours[0],
    }


def on_cpython(stream: Stream, percent: str) -> Row:
    seconds, printed = timed(_mine(_ON_CPYTHON, stream, percent))
    return {**_workload(stream, percent, _report(printed, stream)), "`cfpmine mine`, s": seconds}


def console(stream: Stream, name: str) -> Row:
    """From sending `!report` to having its last line."""
    whole = memory_for(stream.length, len(stream.text))
    ways = {
        "Tree": ("cfp-mine", _TREE_WINDOWS[name], _TREE_MEMORY, "1"),
        "Search": ("window", stream.length, whole, f"{_PERCENTS[name]}%"),
    }
    row: dict[str, object] = {"Stream": stream.name, "Tree's window": _TREE_WINDOWS[name]}
    for way, (algorithm, window, memory, support) in ways.items():
        with open_unix_port({"algorithm": algorithm, "window": window, "memory": memory}) as device:
            device.send(stream.text)
            device.command("")
            times = []
            for _ in range(_REPORTS):
                start = time.perf_counter()
                messages = device.command(f"!report {support}")
                times.append(time.perf_counter() - start)
        itemsets = len(verified_report(messages, stream).itemsets)
        row |= {
            f"{way}, itemsets": itemsets,
            f"{way}, µs each": 1e6 * min(times) / max(itemsets, 1),
        }
    return row


def timed(command: Command) -> tuple[float, bytes]:
    """The processor time of a command and of its children, and what it wrote to a file."""
    with tempfile.TemporaryFile() as output:
        start = _children_seconds()
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE)
        seconds = _children_seconds() - start
        assert not done.returncode, done.stderr.decode()
        output.seek(0)
        return seconds, output.read()


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _mine(cfpmine: Command, stream: Stream, percent: str) -> Command:
    return [*cfpmine, "mine", stream.path, f"--support={percent}%", "--format=jsonl"]


def _report(printed: bytes, stream: Stream) -> Report:
    report = verified_report(assemble(decode([printed])), stream)
    assert report.exact and report.first == 1, f"{stream.name}: not exact, or not the whole file"
    return report


def _check_pyfim(printed: bytes, report: Report) -> None:
    """pyfim leaves out the itemset that every transaction holds, and otherwise must agree."""
    theirs = {(frozenset(r["items"]), r["count"]) for r in map(json.loads, printed.splitlines())}
    ours = {(frozenset(each.items), each.count) for each in report.itemsets}
    assert all(count == report.span for _, count in ours ^ theirs), "pyfim's answer is another"


def _workload(stream: Stream, percent: str, report: Report) -> Row:
    figures = {"Lines": stream.length, "Support": f"{percent}%", "Closed": len(report.itemsets)}
    return {"Stream": stream.name, **figures}
