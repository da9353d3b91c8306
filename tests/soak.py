"""`make soak`: ten million simulated lines through the Unix port, in a small heap.

The data's density and the pressure on the heap keep changing. Every stretch ends with verified
reports, and at the end the heap must be as it was at the start. Half of the lines go to a plain
miner. The others are readings, for one that has a baseline and restarts from checkpoints.
"""

import json
import os
import random
import subprocess
import tempfile
from collections import Counter, deque
from itertools import islice
from pathlib import Path

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.protocol import Alert, assemble, decode
from cfpmine_host.runtime import find_micropython
from cfpmine_host.verifier import check_own_window
from cfpmine_host.verifier.alerts import AlertVerifier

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
    return {"always", *(f"h{dice.getrandbits(156):x}" for _ in range(dice.randrange(12)))}


def healthy(dice, _):
    """A pump whose flow follows it."""
    names = {"pump", "flow=high"} if dice.random() < 0.5 else {"flow=low"}
    return names | {name for name in ("door", "fan") if dice.random() < 0.3} | {"mains"}


def blocked(dice, before):
    return healthy(dice, before) - {"flow=high"} | {"flow=low"}


def leaking(dice, before):
    return healthy(dice, before) | {"leak"}


KINDS = (sparse, sparse, dense, steady, steady, wide, never_the_same)
FAULTS = (blocked, leaking)


class Soak:
    settings = {}
    calm = staticmethod(steady)

    def __init__(self, port, folder, window, seed):
        self.port, self.folder, self.window = port, folder, window
        self.messages = assemble(decode(port.stdout))
        self.dice = random.Random(seed)
        self.recent = deque([()], LONGEST_SPAN)
        self.lines = 0
        self.tally = Counter()

    def order(self, words):
        """Returns the answer."""
        self.port.stdin.write(f"{words}\n".encode())
        self.port.stdin.flush()
        while isinstance(message := next(self.messages), Alert):
            self.hear(message.fields)
        return message

    def newest(self, count, skipped=0):
        return [*islice(reversed(self.recent), skipped, skipped + count)][::-1]

    def printed(self, line):
        return " ".join(line) or "-"

    def feed(self, kind, lines):
        for _ in range(lines):
            self.recent.append(tuple(sorted(kind(self.dice, self.recent[-1]))))
        self.lines += lines
        text = "".join(self.printed(line) + "\n" for line in self.newest(lines))
        Path(self.folder, "lines").write_text(text)
        self.order("feed")

    def verify(self, words):
        report = self.order(words)
        assert report.last == self.lines
        report.transactions.extend(self.newest(report.span))
        check_own_window(report)
        kind = "exact reports" if report.exact else "approximate reports"
        self.tally["summaries" if report.summary else kind] += 1
        return report

    def warm_up(self):
        """All the code that will be used gets loaded."""
        self.feed(self.calm, self.window)
        self.verify("report 20 0")
        self.verify("summary 10")

    def stretch(self, kinds=KINDS):
        if self.dice.random() < 0.15:
            self.order(f"eat {MIN_FREE - self.dice.randrange(16 * KIB)}")
        elif self.dice.random() < 0.3:
            self.order("release")
        self.feed(self.dice.choice(kinds), self.dice.randrange(1, 25 * self.window))
        self.verify(f"report {self.dice.choice([5, 20, 40])} 0")
        if self.verify(f"report {self.dice.choice([2, 20])} 1").window:
            self.verify("summary 10")

    def calm_status(self):
        """After the ten windows that a return may take."""
        self.order("release")
        self.feed(self.calm, 10 * self.window + 256)
        status = self.order("status").fields
        assert (status["algorithm"], status["held"]) == ("cfp-mine", self.window), status
        return status


class FullSoak(Soak):
    """Readings, a baseline with faults that come and go, and power cuts."""

    settings = {"input": "readings", "levels": {"flow": "10,20"}}
    calm = staticmethod(healthy)

    def printed(self, line):
        fields = [name + "=1" for name in line if not name.startswith("flow=")]
        if len(fields) < len(line):
            flow = self.dice.uniform(0, 10) + 21 * ("flow=high" in line)
            fields.append(f"flow: {flow:.2f}")
        return ", ".join([*fields, "spare:off"])

    def hear(self, alert):
        subject = alert["change"], *alert["items"]
        if alert["state"] == "cleared":
            self.standing.remove(subject)
            return
        assert subject not in self.standing, alert
        self.standing.add(subject)
        lines = self.newest(alert["recent"], self.lines - alert["at"])
        AlertVerifier(lambda: lines, lambda: self.usual).check(Alert(alert | {"at": len(lines)}))
        self.tally["alerts"] += 1

    def warm_up(self):
        super().warm_up()
        self.usual, self.standing = self.newest(self.window), set()
        self.order("learn")
        self.cut_the_power()

    def stretch(self):
        super().stretch((*KINDS, healthy, healthy, *FAULTS))
        if self.dice.random() < 0.2:
            self.cut_the_power()
        if self.dice.random() < 0.2:
            self.have_a_fault(self.dice.choice(FAULTS))

    def have_a_fault(self, fault):
        """It is caught, and then cleared. A slight one that has come back often takes longest."""
        for kind in healthy, fault, healthy:
            self.feed(kind, 400 if kind is fault else 1200)
            assert bool(self.standing) == (kind is fault), (kind, self.lines, self.standing)

    def cut_the_power(self):
        """What came after the checkpoint is lost, and all before it is kept."""
        before = self.order("status").fields
        self.order("save")
        standing, lost = set(self.standing), self.dice.randrange(1, 100)
        self.feed(self.dice.choice(FAULTS), lost)
        self.order("restart")
        for _ in range(lost):
            self.recent.pop()
        self.lines, self.standing = self.lines - lost, standing
        said = self.order("alerts").fields["standing"]
        assert {(alert["change"], *alert["items"]) for alert in said} == standing
        assert self.verify("report 20 0").first <= before["first"]
        self.tally["restarts"] += 1

    def calm_status(self):
        self.have_a_fault(leaking)
        return super().calm_status()


def soak(micropython, lines, window=200, memory=48 * KIB, seed=0, kind=Soak):
    settings = {"window": window, "memory": memory, "min_free": MIN_FREE, **kind.settings}
    paths = [FIRMWARE, TESTS / "firmware"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [micropython, "-X", "heapsize=1m", TESTS / "soak_on_port.py", json.dumps(settings)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, "MICROPYPATH": ":".join(map(str, paths))},
        ) as port,
    ):
        run = kind(port, folder, window, seed)
        run.warm_up()
        start = run.calm_status()
        while run.lines < lines:
            run.stretch()
        end = run.calm_status()
        events = run.order("events").fields
    assert end["memory"] == memory, end
    assert abs(end["free_heap"] - start["free_heap"]) <= HEAP_NOISE, (start, end)
    verified = ", ".join(f"{count:,} {what}" for what, count in sorted(run.tally.items()))
    return (
        f"{run.lines:,} lines, {events['adjust']:,} adjustments, {events['switch']:,} switches; "
        f"{verified} verified; "
        f"free heap {start['free_heap']:,} bytes before and {end['free_heap']:,} after"
    )


if __name__ == "__main__":
    for kind in Soak, FullSoak:
        print(soak(find_micropython(), 5_000_000, kind=kind), flush=True)
