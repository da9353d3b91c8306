"""The firmware on CPython, where every access is checked, against brute force."""

import gc
import io
import json
import os
from collections import namedtuple
from contextlib import suppress
from itertools import islice
from unittest.mock import patch

import pytest
from cfpmine import Inexact, Miner, OutOfRoom, StaleReport, limits
from cfpmine_host.protocol import Alert, assemble, decode
from cfpmine_host.verifier import Verifier
from cfpmine_host.verifier.alerts import AlertVerifier
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from invariants import Block, check_invariants
from oracle import Dice, as_text, check, closed_itemsets, counts, support

SEEDED = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
NAMES = [f"s{number}" for number in range(9)]
TRANSACTIONS = st.lists(st.sampled_from(NAMES), unique=True)
STREAMS = st.lists(TRANSACTIONS, max_size=30)
MIN_FREE = 1000


def leave_free_nodes(miner, spare):
    block, regions = miner._engine.block, miner._room.regions
    regions.pack()
    regions.partition(block.size)
    regions.pack()
    first = block.state.first_link
    block.kernels.link_nodes(block.address, first, first + block.state.node_count + spare)


@settings(SEEDED, max_examples=90)
@given(
    STREAMS, st.integers(1, 12), st.sampled_from([4096, 16384]), st.sampled_from(["auto", "window"])
)
def test_every_window_is_exact(stream, window, memory, algorithm):
    miner = Miner(window=window, memory=memory, algorithm=algorithm)
    for last, transaction in enumerate(stream, 1):
        miner.add(transaction)
        assert counts(miner.report()) == closed_itemsets(stream[:last][-window:])


@settings(SEEDED, max_examples=60)
@given(STREAMS, st.integers(0, 8))
def test_adjusting_changes_no_answer_and_never_grows_the_tree(stream, spare_nodes):
    miner = Miner(window=30, memory=16384)
    miner.feed(as_text(stream))
    before = miner.status()["nodes"]
    leave_free_nodes(miner, spare_nodes)
    miner._room.tree.adjust(lambda: None)
    check_invariants(miner)
    assert miner.status()["nodes"] <= before
    assert counts(miner.report()) == closed_itemsets(stream)


@settings(SEEDED, max_examples=12)
@given(st.integers(0, 1000), st.sampled_from(["auto", "lc-clostream"]), st.booleans())
def test_the_theorems_hold_wherever_an_addition_is_cut_short(seed, algorithm, projecting):
    """The array runs out at each new node in turn, and a switch or an eviction is forced."""
    stream = Dice(seed).transactions(14, 8, 60)
    for spare_nodes in range(100):
        miner = Miner(window=10, memory=16384, algorithm=algorithm)
        miner.feed(as_text(stream[:-2]))
        miner._room.tree.settle()
        leave_free_nodes(miner, spare_nodes)
        Block(miner).memory.walks_left = 0 if projecting else 1
        answers = [False] * (3 if algorithm == "auto" else 2)  # one switch, or one eviction
        miner._room._has_spare = lambda *_, answers=answers: not answers or answers.pop()
        if algorithm == "auto" and spare_nodes % 2:
            answers.pop()
        asked = len(answers)
        miner.add(stream[-2])
        miner.add(stream[-1])
        check_invariants(miner)
        check(miner.report(miner.status()["error"] + 1, approximate=True), stream)
        if len(answers) == asked:
            break
        assert miner.algorithm == "lc-clostream"


@pytest.mark.parametrize("memory", [32 << 10, 128 << 10])
def test_a_block_squeezed_to_its_smallest_has_room_for_new_names(memory):
    miner = Miner(memory=memory, input="readings", levels={"t": "10,20"})
    miner._engine.resize(miner._engine.smallest)
    for line in range(9):
        miner.feed(" ".join(f"sensor_number_{line}_{item}=1" for item in range(12)) + "\n")
    assert (miner.last, miner.status()["refused"]) == (9, 0)


def test_saved_alerts_that_do_not_suit_the_miner_leave_none_half_restored():
    saver, file, events = Miner(), io.BytesIO(), []
    saver.feed(b"a\n" * 40)
    saver.learn_baseline()
    saver.feed(b"b\n" * 20 + b"b a_name_too_long\n" * 20 + b"b\n" * 5)
    saver.save(file)
    miner = Miner(max_name=4, on_event=events.append)
    miner.load(io.BytesIO(file.getvalue()))
    assert len(saver.alerts()) == 3 and miner.alerts() == []
    miner.feed(b"b\n" * 20)
    assert events[0]["error"] == "baseline"
    assert sorted(map(subject, miner.alerts())) == [("less", "a"), ("more", "b")]


SETTINGS = st.fixed_dictionaries(
    {
        "window": st.sampled_from([20, 60, 60, 1, 2, 5]),
        "extra": st.sampled_from([12000, 12000, 6500, 3000, 700, 0]),
        "algorithm": st.sampled_from(["auto"] * 3 + ["cfp-mine", "lc-clostream", "window"]),
        "epsilon": st.sampled_from([0, 0.05, 0.3]),
        "is_wide": st.booleans(),
    }
)
READINGS = {"input": "readings", "levels": {"t": "10,20"}}
PRINTED = {"t=low": "t: 9.5 C", "t=mid": "t=20", "t=high": "t = 2.1e1"}

# `usual` is the baseline's transactions, and `standing` the alerts that have not been cleared.
Saved = namedtuple("Saved", "file stream held usual standing")


def simulated(seed, count, percent, kind):
    dice = Dice(seed)
    lines = dice.transactions(count, len(NAMES), percent)
    for number, line in enumerate(lines):
        if kind == "fresh names":
            line.append(f"a_long_name_seen_only_once_{seed}_{number}")
        elif kind == "a pattern":
            line[:] = NAMES[:5] if dice.below(3) == 0 else [*{*line} - {*NAMES[:5]}]
        elif kind == "a leak":
            line.append("leak")
    return [sorted(line) for line in lines]


def subject(alert):
    return alert["change"], *alert["items"]


class Lifetime(RuleBasedStateMachine):
    """All that can happen to a miner, in any order, from the smallest budget up.

    A line, a step and a report may each be unfinished while anything else happens.
    """

    def __init__(self):
        super().__init__()
        self.real = gc.mem_free, gc.collect
        gc.collect = lambda: 0

    def teardown(self):
        gc.mem_free, gc.collect = self.real

    @initialize(settings=SETTINGS, seed=st.integers(0, 60_000))
    def begin(self, settings, seed):
        """Chance alone would seldom line up a baseline and a fault, so most lives begin so."""
        dice = Dice(seed)
        self.input = dict(READINGS if dice.below(2) else {}, stepped=not dice.below(3))
        self.checkpoints, self.baselines = [], []
        if not dice.below(4):
            self.make(**settings)
            return
        self.make(**settings | {"window": 40, "extra": 12000, "algorithm": "auto"})
        self.feed_in_pieces(seed, 40, 10, 1000, "a pattern")
        self.learn_a_baseline()
        self.feed_in_pieces(seed, dice.below(20), 50, 1000, "a leak")
        self.alerts_are_true()
        self.load(settings, 1, dice.below(8))

    def make(self, window, extra, algorithm, epsilon, is_wide):
        table = limits.Limits(**self.input).sensors
        self.window, self.algorithm = window, algorithm
        self.memory = 3072 + 2 * window + extra + (table.size if table else 0)
        self.heap = self.memory + 4 * MIN_FREE
        self.events, self.usual = [], None
        gc.mem_free = self.real[0]
        # A budget that really has wide cells is too large to check at every step.
        with patch.object(limits, "_WIDE_MEMORY", 15000 if is_wide else 1 << 20):
            self.miner = Miner(
                window,
                self.memory,
                self.events.append,
                algorithm=algorithm,
                epsilon=epsilon,
                min_free=MIN_FREE,
                recent=8,
                **self.input,
            )
        gc.mem_free = lambda: self.heap - len(self.miner._engine.block.data)
        self.go_on_from([], 0, {})

    def go_on_from(self, stream, held, standing):
        self.stream, self.standing = list(stream), dict(standing)
        self.earliest = len(stream) - held + 1  # No window can begin before this.
        self.step, self.unfinished, self.reading = set(), None, None

    def tolerantly(self, action, *arguments):
        try:
            action(*arguments)
        except OutOfRoom:
            assert self.algorithm in ("cfp-mine", "window")

    def status(self):
        """Without what a collection of garbage may change."""
        return self.miner.status() | {"used": 0}

    # Mining

    def note(self, names):
        if self.input["stepped"]:
            self.step.update(names)
        else:
            self.stream.append(names)

    def as_text(self, lines):
        if "input" in self.input:
            lines = [[PRINTED.get(name, name + "=1") for name in line] for line in lines]
            lines = [[*line, "off:0"] for line in lines]
        return as_text(lines)

    @rule(transaction=TRANSACTIONS, repeats=st.integers(1, 4))
    def add(self, transaction, repeats):
        for _ in range(repeats):
            self.note(transaction)
            self.tolerantly(self.miner.add, transaction)

    @rule(
        seed=st.integers(0, 1000),
        count=st.integers(1, 40),
        percent=st.sampled_from([10, 50, 75]),
        piece=st.sampled_from([1, 7, 1000]),
        kind=st.sampled_from(["noise", "fresh names", "a pattern", "a leak"]),
    )
    def feed_in_pieces(self, seed, count, percent, piece, kind):
        self.finish_the_line()
        lines = simulated(seed, count, percent, kind)
        for line in lines if "input" in self.input else ():
            line.append([*PRINTED][len(line) % 3])
        for batch in [[line] for line in lines] if self.input["stepped"] else [lines]:
            for line in batch:
                self.note(line)
            text = self.as_text(batch)
            for at in range(0, len(text), piece):
                self.tolerantly(self.miner.feed, text[at : at + piece])
            self.end_the_step()

    @rule(transaction=TRANSACTIONS, cut=st.integers(1, 30))
    def begin_a_line(self, transaction, cut):
        self.finish_the_line()
        text = self.as_text([transaction])
        cut = min(cut, len(text) - 1)
        self.tolerantly(self.miner.feed, text[:cut])
        self.unfinished = transaction, text[cut:]

    def finish_the_line(self):
        if self.unfinished:
            (transaction, rest), self.unfinished = self.unfinished, None
            self.note(transaction)
            self.tolerantly(self.miner.feed, rest)

    def end_the_step(self):
        if self.input["stepped"]:
            self.stream.append(sorted(self.step))
            self.step = set()
            self.miner.end_step()

    @rule()
    def adjust(self):
        self.miner.adjust()

    @rule(percent=st.sampled_from([0, 50, 80, 200]))
    def change_the_heap(self, percent):
        self.heap = self.memory * percent // 100 + MIN_FREE
        self.miner.check_heap()

    @rule(surely=st.integers(0, 3))
    def reset(self, surely):
        if surely == 3:
            self.miner.reset()
            self.go_on_from([], 0, {})

    # Asking

    @rule(least=st.sampled_from([1, 3, "30%"]), approximate=st.booleans())
    def report(self, least, approximate):
        report = self.miner.report(least, approximate=approximate)
        check(report, self.stream)
        if report.window and not approximate:
            assert report.exact
            assert list(report.transactions()) == list(map(sorted, self.stream[report.first - 1 :]))
            if self.algorithm == "auto":
                assert report.first <= max(self.earliest, len(self.stream) - self.window + 1)
        elif not report.window and not report.exact:
            with pytest.raises(Inexact):
                self.miner.report(least, exact=True)

    @rule(approximate=st.booleans())
    def begin_a_report(self, approximate):
        whole = list(self.miner.report(approximate=approximate))
        rest = iter(self.miner.report(approximate=approximate))
        self.reading = whole, list(islice(rest, 1)), rest

    @precondition(lambda self: self.reading)
    @rule()
    def finish_the_report(self):
        """Whatever has happened meanwhile, it is of its own moment or says that it is stale."""
        (whole, read, rest), self.reading = self.reading, None
        with suppress(StaleReport):
            assert sorted(read + list(rest)) == sorted(whole)

    @rule(items=st.lists(st.sampled_from(NAMES), max_size=3))
    def ask_support(self, items):
        found = self.miner.support(items)
        assert found.count <= support(items, self.stream[found.first - 1 :]) <= found.count_max
        assert found.count_max - found.count <= self.miner.status()["error"]

    @rule(
        most=st.sampled_from([10, 1]),
        least=st.sampled_from([1, "30%"]),
        narrowing=st.sampled_from([{}, {"min_size": 3}, {"containing": ["s1"]}]),
    )
    def summarize(self, most, least, narrowing):
        before = self.status()
        if not self.miner.report().window:
            with pytest.raises(Inexact):
                self.miner.report(summary=most)
            return
        summary = self.miner.report(least, summary=most, **narrowing)
        lines = [json.dumps(summary.header() | narrowing).encode()]
        count = summary.send(lambda line: lines.append(line) or True, lambda: None)
        lines.append(json.dumps({"type": "end", "itemsets": count}).encode())
        [report] = assemble(decode(lines))
        Verifier(lambda: map(tuple, self.stream)).check(report)
        assert self.status() == before
        self.report(1, True)

    # Alerts

    @rule()
    def learn_a_baseline(self):
        window = list(self.miner.transactions())
        try:
            self.baselines.append((json.dumps(self.miner.learn_baseline()), window))
            self.usual = window
        except ValueError as error:
            assert len(window) < 16 or "more memory" in str(error)

    @precondition(lambda self: self.baselines)
    @rule(choice=st.integers(0, 5))
    def use_a_baseline(self, choice):
        options = [*self.baselines, ("null", None)]
        text, usual = options[choice % len(options)]
        try:
            self.miner.use_baseline(json.loads(text))
            self.usual = usual
        except ValueError as error:
            assert "more memory" in str(error)

    @invariant()
    def alerts_are_true(self):
        for alert in [event for event in self.events if event["type"] == "alert"]:
            if alert["state"] == "raised":
                assert self.usual and subject(alert) not in self.standing
                AlertVerifier(lambda: self.stream, lambda: self.usual).check(Alert(alert))
                self.standing[subject(alert)] = alert
            else:
                del self.standing[subject(alert)]
        self.events.clear()
        assert self.miner.alerts() == list(self.standing.values())
        assert self.usual or not self.standing

    # Checkpoints

    @rule()
    def save(self):
        before, file = self.status(), io.BytesIO()
        self.miner.save(file)
        assert self.status() == before
        saved = file.getvalue(), list(self.stream), before["held"], self.usual, dict(self.standing)
        self.checkpoints.append(Saved(*saved))

    @rule(settings=st.none() | SETTINGS, age=st.sampled_from([1, 2, 3]), moment=st.integers(0, 7))
    def load(self, settings, age, moment):
        """Into the same miner or a new one, from now or from earlier."""
        if moment & 1:
            self.add(NAMES[:3], 1)
        if moment & 2:
            self.begin_a_line(NAMES[2:], 9)
        if moment & 4:
            self.begin_a_report(False)
        self.alerts_are_true()
        self.save()
        saved = self.checkpoints[-age:][0]
        if settings:
            self.make(**settings)
        self.miner.load(io.BytesIO(saved.file))
        has_no_room = any(event.get("error") == "baseline" for event in self.events)
        if saved.usual and not has_no_room:
            self.usual = saved.usual
        held = self.miner.status()["held"]
        self.go_on_from(saved.stream, held, {} if has_no_room else saved.standing)
        if self.miner._engine.block.size > 12000 and self.miner.report().window:
            assert held == min(saved.held, self.window)
        self.report(1, True)
        self.report(1, False)
        self.summarize(10, 1, {})

    @invariant()
    def memory_is_sound(self):
        check_invariants(self.miner)
        assert self.miner.status()["refused"] == 0
        assert self.miner.last == len(self.stream)


TestLifetime = Lifetime.TestCase
TestLifetime.settings = settings(SEEDED, max_examples=40, stateful_step_count=25)
if lives := os.environ.get("CFPMINE_LIVES"):  # A longer run, with fresh seeds.
    TestLifetime.settings = settings(
        SEEDED, derandomize=False, max_examples=int(lives), stateful_step_count=50
    )
