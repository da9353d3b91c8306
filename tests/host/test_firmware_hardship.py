"""Allocations that fail, and names made to collide: the firmware on CPython."""

import contextlib
import gc
import itertools
import random

import pytest
import uctypes
from cfpmine import Miner, OutOfRoom
from invariants import Block, check_invariants
from oracle import Dice, as_text, check

STREAM = Dice(5).transactions(12, 9, 70)


@pytest.mark.parametrize("failing", range(8))
def test_each_allocation_of_a_squeeze_and_a_recovery_may_fail(monkeypatch, failing):
    allocations = itertools.count()
    failed = []

    def allocate():
        if next(allocations) == failing:
            failed.append(failing)
            raise MemoryError

    class Block(bytearray):
        def extend(self, more):
            allocate()
            super().extend(more)

    def bytearray_at(address, size, real=uctypes.bytearray_at):
        allocate()
        return Block(real(address, size))

    miner = Miner(12, 8192, min_free=100)
    monkeypatch.setattr(uctypes, "bytearray_at", bytearray_at)
    monkeypatch.setattr(gc, "collect", lambda: 0)
    stream = []
    for heap, most in ((3000, 5200), (20_000, 8192)):
        monkeypatch.setattr(gc, "mem_free", lambda heap=heap: heap - len(miner._engine.block.data))
        for _ in range(3):
            miner.check_heap()
            stream += STREAM
            miner.feed(as_text(STREAM))
            check_invariants(miner)
            check(miner.report(2), stream)
        assert most - 1024 <= miner.status()["memory"] <= most
    assert failed and miner.algorithm == "cfp-mine"


def longest_chain(miner):
    rows = Block(miner).rows

    def length(item):
        return 1 + length(rows[item].same_hash) if item else 0

    return max(map(length, rows))


def test_names_that_collide_under_one_key_do_not_under_another():
    random.seed(1)
    known, other = Miner(100, 16384), Miner(100, 16384)
    state = known._engine.block.state

    def bucket(name):
        digest = 0
        for byte in name.encode():
            digest = (digest + byte) * state.hash_key
        return digest >> 16 & state.name_bucket_mask

    names = (name for name in map(str, itertools.count()) if bucket(name) == 0)
    stream = [[name] for name in itertools.islice(names, 100)]
    for miner in (known, other):
        miner.feed(as_text(stream))
        check(miner.report(), stream)
    assert longest_chain(known) == 100
    assert longest_chain(other) < 10


def squeeze(monkeypatch):
    monkeypatch.setattr(gc, "collect", lambda: 0)
    monkeypatch.setattr(gc, "mem_free", lambda: -16384)


def test_a_reset_in_a_block_that_has_shrunk_below_its_ring(monkeypatch):
    miner = Miner(5000, 16384, min_free=100)
    squeeze(monkeypatch)
    miner.check_heap()
    assert miner.status()["memory"] < 2 * 5000
    miner.reset()
    miner.feed(as_text(STREAM))
    check_invariants(miner)
    check(miner.report(2), STREAM)


def test_the_block_stays_put_under_a_line_that_is_yet_to_be_read(monkeypatch):
    """The end of a search interrupts the reading, and the heap is short just then."""
    miner = Miner(10, 16384, algorithm="window", min_free=100)
    miner.feed(b"a\n" * 512)
    assert len(list(miner.report())) == 1
    squeeze(monkeypatch)
    miner._engine.heap_checked_in = -1
    miner.add(["b"])
    assert list(miner.transactions()) == [["a"]] * 9 + [["b"]]
    assert miner.status()["memory"] < 8192


def test_adjusting_a_block_that_the_latest_line_has_filled():
    miner = Miner(100, 4096, algorithm="window")
    names = [f"n{number}" for number in range(60)]
    stream = [names[start : start + 20] for start in (0, 20, 40)]
    stream += [[*names[36:59], name] for name in names[:36]]
    for transaction in stream:
        with contextlib.suppress(OutOfRoom):
            miner.add(transaction)
        miner.adjust()
        check_invariants(miner)
    held = list(miner.transactions())
    assert 1 < len(held) < len(stream)
    assert held == [sorted(transaction) for transaction in stream[-len(held) :]]
