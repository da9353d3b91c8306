"""The firmware on CPython, where every access is checked, against brute force."""

import gc

import pytest
from cfpmine import Inexact, Miner, OutOfRoom
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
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


class Lifetime(RuleBasedStateMachine):
    """All that can happen to a miner, in any order, from the smallest budget up."""

    @initialize(
        window=st.sampled_from([1, 2, 5, 20, 60]),
        extra=st.sampled_from([0, 700, 3000, 12000]),
        algorithm=st.sampled_from(["auto", "auto", "auto", "cfp-mine", "lc-clostream", "window"]),
        epsilon=st.sampled_from([0, 0.05, 0.3]),
    )
    def make(self, window, extra, algorithm, epsilon):
        self.window, self.memory = window, 3072 + 2 * window + extra
        self.heap = self.memory + 4 * MIN_FREE
        self.mem_free = gc.mem_free
        self.collect, gc.collect = gc.collect, lambda: 0
        self.miner = Miner(
            window, self.memory, algorithm=algorithm, epsilon=epsilon, min_free=MIN_FREE
        )
        gc.mem_free = lambda: self.heap - len(self.miner._engine.block.data)
        self.algorithm = algorithm
        self.stream = []

    def teardown(self):
        if hasattr(self, "miner"):
            gc.mem_free, gc.collect = self.mem_free, self.collect

    def tolerantly(self, action, *arguments):
        try:
            action(*arguments)
        except OutOfRoom:
            assert self.algorithm in ("cfp-mine", "window")

    @rule(transaction=TRANSACTIONS, repeats=st.integers(1, 4))
    def add(self, transaction, repeats):
        for _ in range(repeats):
            self.stream.append(transaction)
            self.tolerantly(self.miner.add, transaction)

    @rule(
        seed=st.integers(0, 1000),
        count=st.integers(1, 40),
        percent=st.sampled_from([10, 50, 75]),
        piece=st.sampled_from([1, 7, 1000]),
        fresh_names=st.booleans(),
    )
    def feed_in_pieces(self, seed, count, percent, piece, fresh_names):
        lines = Dice(seed).transactions(count, len(NAMES), percent)
        if fresh_names:
            for number, line in enumerate(lines, len(self.stream)):
                line.append(f"a_long_name_seen_only_once_{number}")
        self.stream += lines
        text = as_text(lines)
        for at in range(0, len(text), piece):
            self.tolerantly(self.miner.feed, text[at : at + piece])

    @rule()
    def adjust(self):
        self.miner.adjust()

    @rule(percent=st.sampled_from([0, 50, 80, 200]))
    def change_the_heap(self, percent):
        self.heap = self.memory * percent // 100 + MIN_FREE
        self.miner.check_heap()

    @rule(least=st.sampled_from([1, 3, "30%"]), approximate=st.booleans())
    def report(self, least, approximate):
        report = self.miner.report(least, approximate=approximate)
        check(report, self.stream)
        if report.window and not approximate:
            assert report.exact
            assert list(report.transactions()) == list(map(sorted, self.stream[report.first - 1 :]))
            if self.algorithm == "auto":
                assert report.first == max(1, len(self.stream) - self.window + 1)
        elif not report.window and not report.exact:
            with pytest.raises(Inexact):
                self.miner.report(least, exact=True)

    @rule()
    def abandon_a_report(self):
        next(iter(self.miner.report()), None)

    @rule(items=st.lists(st.sampled_from(NAMES), max_size=3))
    def ask_support(self, items):
        found = self.miner.support(items)
        assert found.count <= support(items, self.stream[found.first - 1 :]) <= found.count_max
        assert found.count_max - found.count <= self.miner.status()["error"]

    @rule(surely=st.integers(0, 3))
    def reset(self, surely):
        if not surely:
            self.miner.reset()
            self.stream = []

    @invariant()
    def memory_is_sound(self):
        check_invariants(self.miner)
        assert self.miner.status()["refused"] == 0


TestLifetime = Lifetime.TestCase
TestLifetime.settings = settings(SEEDED, max_examples=40, stateful_step_count=25)
