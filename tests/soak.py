"""`make soak`: ten million simulated lines through the Unix port, in a small heap.

The data's density and the pressure on the heap keep changing. Every stretch ends with two
verified reports, and at the end the heap must be as it was at the start.
"""

import json
import os
import random
import subprocess
from collections import Counter, deque
from itertools import islice
from pathlib import Path

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.protocol import assemble, decode
from cfpmine_host.runtime import find_micropython
from cfpmine_host.verifier import check_own_window

TESTS = Path(__file__).resolve().parent
KIB = 1024
MIN_FREE = 96 * KIB  # compiling the firmware leaves about half of that in crumbs
LONGEST_SPAN = 200_000
HEAP_NOISE = 1024  # the collector is conservative, so a few stale objects come and go


def sparse(dice, _):
    return {f"n{dice.randrange(1000)}" for _ in range(dice.randrange(9))}


def dense(dice, _):
    return {f"d{item}" for item in range(14) if dice.random() < 0.6}


def steady(dice, before):
    """Switches that seldom change."""
    switches = {name for name in before if name.startswith("s")}
    return switches ^ {f"s{dice.randrange(12)}"} if dice.random() < 0.2 else switches


def wide(dice, _):
    return {f"w{item}" for item in range(45) if dice.random() < 0.9 or item > 5}


def never_the_same(dice, _):
    return {"always", *(f"{dice.getrandbits(160):x}" for _ in range(dice.randrange(12)))}


KINDS = (sparse, sparse, dense, steady, steady, wide, never_the_same)


class Soak:
    def __init__(self, port, window, seed):
        self.port = port
        self.window = window
        self.messages = assemble(decode(port.stdout))
        self.dice = random.Random(seed)
        self.recent = deque([()], LONGEST_SPAN)
        self.lines = 0
        self.reports = Counter()

    def order(self, words, data=b""):
        self.port.stdin.write(f"{words}\n".encode() + data)
        self.port.stdin.flush()

    def feed(self, kind, lines):
        for _ in range(lines):
            self.recent.append(tuple(sorted(kind(self.dice, self.recent[-1]))))
        newest = reversed([*islice(reversed(self.recent), lines)])
        text = "".join((" ".join(line) or "-") + "\n" for line in newest).encode()
        self.order(f"feed {len(text)}", text)
        self.lines += lines

    def verify(self, percent, exact):
        self.order(f"report {percent} {exact:d}")
        report = next(self.messages)
        assert report.last == self.lines
        report.transactions.extend(islice(reversed(self.recent), report.span))
        check_own_window(report)
        self.reports["exact" if report.exact else "approximate"] += 1

    def calm_status(self):
        """After the ten windows that a return may take."""
        self.order("release")
        self.feed(steady, 10 * self.window + 256)
        self.order("status")
        status = next(self.messages).fields
        assert (status["algorithm"], status["held"]) == ("cfp-mine", self.window), status
        return status


def soak(micropython, lines, window=200, memory=48 * KIB, seed=0):
    settings = {"window": window, "memory": memory, "min_free": MIN_FREE}
    paths = [FIRMWARE, TESTS / "firmware"]
    with subprocess.Popen(
        [micropython, "-X", "heapsize=1m", TESTS / "soak_on_port.py", json.dumps(settings)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "MICROPYPATH": ":".join(map(str, paths))},
    ) as port:
        run = Soak(port, window, seed)
        run.feed(steady, window)
        run.verify(20, False)
        start = run.calm_status()
        while run.lines < lines:
            if run.dice.random() < 0.15:
                run.order(f"eat {MIN_FREE - run.dice.randrange(16 * KIB)}")
            elif run.dice.random() < 0.3:
                run.order("release")
            run.feed(run.dice.choice(KINDS), run.dice.randrange(1, 25 * window))
            run.verify(run.dice.choice([5, 20, 40]), False)
            run.verify(run.dice.choice([2, 20]), True)
        end = run.calm_status()
        port.stdin.close()
    assert end["memory"] == memory, end
    assert abs(end["free_heap"] - start["free_heap"]) <= HEAP_NOISE, (start, end)
    return (
        f"{run.lines:,} lines, {end['adjustments']:,} adjustments, {end['switches']:,} switches; "
        f"{run.reports['exact']:,} exact and {run.reports['approximate']:,} approximate reports "
        f"verified; free heap {start['free_heap']:,} bytes before and {end['free_heap']:,} after"
    )


if __name__ == "__main__":
    print(soak(find_micropython(), 10_000_000))
