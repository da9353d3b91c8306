"""Miner.feed on the Unix port, beside other ways to the same answers, and the memory it needs."""

import json
import subprocess
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean, mean
from typing import Any, NamedTuple

import fim
from cfpmine_host.verifier.span import Span

from .bench import Bench
from .page import Region, Row, table
from .runs import Run, best_of, on_unix_port, printed_by, quickest, read_run
from .workloads import KIB, STREAMS, WORKLOADS, Stream, Workload

_MEMORY = 256 * KIB
_RUNS = 5
_OTHER_RUNS = 3
_SLIDES_OF_AN_OPENING = 500
_WINDOWS_MINED_AFRESH = 20

_OTHER_WINDOWS = [
    Workload("T10k_L5_N1k", 20),
    Workload("T10k_L5_N1k", 2000),
    Workload("T10k_L5_N50", 1000),
    Workload("retail", 250),
    Workload("mushroom", 20),
    Workload("home", 50),
    Workload("turbine", 4000),
    Workload("pump", 50),
    Workload("room", 200),
]


class Race(NamedTuple):
    stream: Stream
    window: int
    ours: Run
    peer: dict[str, Any] | None

    @property
    def label(self) -> dict[str, object]:
        return {"Stream": self.stream.name, "Window": self.window}


def measure(bench: Bench) -> Iterator[Region]:
    streams = bench.streams
    races = race(bench, [(streams.get(name), window) for name, window in WORKLOADS], _RUNS)
    yield "feed", speeds(races)
    yield "memory", table(map(memory, races))

    others = race(bench, [(streams.get(name), window) for name, window in _OTHER_WINDOWS])
    yield "other-windows", speeds(others)
    windows = {name: window for name, window in reversed(WORKLOADS)}
    fresh = race(bench, [(streams.simulated(name), windows[name]) for name in STREAMS])
    yield "fresh-seed", f"{speeds(fresh)}\n\nThe seed was {streams.seed}."

    yield "plain", _with_mean([plain(bench, workload) for workload in WORKLOADS])
    yield "pyfim", _with_mean(list(map(afresh, races)))


def race(bench: Bench, courses: list[tuple[Stream, int]], runs: int = _OTHER_RUNS) -> list[Race]:
    """The best of each side on each stream and window.

    The sides take turns, so that both meet the same machine. Each round covers every course, so
    that a slow spell of a shared machine cannot spoil all the runs of one.
    """
    ours: list[list[Run]] = [[] for _ in courses]
    theirs: list[list[dict[str, Any]]] = [[] for _ in courses]
    for _ in range(runs):
        for index, (stream, window) in enumerate(courses):
            ours[index].append(on_unix_port("probes.feed", stream, window=window, memory=_MEMORY))
            if bench.peer:
                command = [*bench.peer, str(stream.path), str(window)]
                theirs[index].append(json.loads(subprocess.check_output(command)))
    return list(map(_result, courses, ours, theirs))


def _result(course: tuple[Stream, int], ours: list[Run], theirs: list[dict[str, Any]]) -> Race:
    stream, window = course
    peer = min(theirs, key=lambda figures: figures["seconds"], default=None)
    if peer:
        closed = len(_closed(list(stream.transactions())[-window:]))
        assert peer["closed"] == closed, f"{stream.name}: the peer did not find {closed} itemsets"
    return Race(stream, window, quickest(ours), peer)


def speeds(races: list[Race]) -> str:
    rows = []
    for each in races:
        ours = each.ours
        row = each.label | {
            "Closed at the end": len(ours.report.itemsets) if ours.stayed else "**left CFP-Mine**",
            "cfpmine, µs a line": ours.per_line,
        }
        if each.peer:
            theirs = each.peer["seconds"] * 1e6 / each.stream.length
            row["Peer, µs a line"] = theirs
            if ours.stayed:  # an approximate answer wins no race
                row["Times as fast"] = theirs / ours.per_line
        rows.append(row)
    return _with_mean(rows) if races[0].peer else table(rows)


def memory(race: Race) -> Row:
    def stays_in(kib: int) -> bool:
        printed = printed_by("probes.feed", race.stream, window=race.window, memory=kib * KIB)
        # A small budget also lowers the limits on a line, and a refused line is a failure too.
        status = json.loads(printed.splitlines()[-1])["status"]
        if status["switches"] or status["refused"]:
            return False
        read_run(printed, race.stream)
        return True

    budgets = range(8, 4 * _MEMORY // KIB)
    row = race.label | {
        "Smallest budget, KiB": budgets[0] + bisect_left(budgets, True, key=stays_in)
    }
    if race.peer:
        row["Peer's heap, KiB"] = round(race.peer["heap"] / KIB)
    return row


def plain(bench: Bench, workload: Workload) -> dict[str, object]:
    name, window = workload
    opening = bench.streams.cut(name, window + _SLIDES_OF_AN_OPENING)
    theirs = on_unix_port("paper.plain", opening, window=window)
    ours = best_of(_OTHER_RUNS, "probes.feed", opening, window=window, memory=_MEMORY)
    return {
        "Stream": opening.name,
        "Window": window,
        "Lines": opening.length,
        "cfpmine, µs a line": ours.per_line,
        "Plain, µs a line": theirs.per_line,
        "Times as fast": theirs.micros / ours.micros,
    }


def afresh(race: Race) -> dict[str, object]:
    """The cost of each answer, as Python objects, if one is wanted after every line.

    Both sides answer for the same windows, spread evenly over the stream. pyfim has the quicker
    of its two miners.
    """
    stream = list(race.stream.transactions())
    step = (len(stream) - race.window) // _WINDOWS_MINED_AFRESH
    windows = [stream[n * step :][: race.window] for n in range(1, _WINDOWS_MINED_AFRESH + 1)]
    seconds = min(map(mean, zip(*map(_pyfim, windows), strict=True)))
    stops = [n * step + race.window for n in range(1, _WINDOWS_MINED_AFRESH + 1)]
    settings = {"window": race.window, "memory": _MEMORY}
    reading = best_of(_OTHER_RUNS, "probes.answers", race.stream, stops=stops, **settings).micros
    return race.label | {
        "pyfim, µs": seconds * 1e6,
        "cfpmine's line, µs": race.ours.per_line,
        "Reading its answer, µs": reading,
        "Times as fast": seconds * 1e6 / (race.ours.per_line + reading),
    }


def _pyfim(window: list[tuple[str, ...]]) -> Iterator[float]:
    # pyfim leaves out the itemset that is common to all transactions.
    due = Counter(each for each in _closed(window) if each[1] < len(window))
    for miner in (fim.eclat, fim.fpgrowth):
        start = time.perf_counter()
        found = miner(window, target="c", supp=-1)
        yield time.perf_counter() - start
        assert Counter((frozenset(items), n) for items, n in found if n < len(window)) == due


def _closed(window: list[tuple[str, ...]]) -> list[tuple[frozenset[str], int]]:
    return list(Span(window).closed(1))


def _with_mean(rows: list[dict[str, Any]]) -> str:
    ratio = geometric_mean(row["Times as fast"] for row in rows if "Times as fast" in row)
    return table([*rows, {"Stream": "Geometric mean", "Times as fast": ratio}])
