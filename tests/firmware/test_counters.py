"""Counters near the limits of their widths. Each test starts one just short of its limit."""

import sys
import unittest

import micropython
from cfpmine import Miner
from oracle import Dice, as_text, closed_itemsets, counts, table

STREAM = Dice(7).transactions(300, 5, 50)
TEXT = as_text(STREAM)


def feed_without_allocating(miner, text):
    locked = sys.implementation.name == "micropython"
    if locked:
        micropython.heap_lock()
    try:
        miner.feed(text)
    finally:
        if locked:
            micropython.heap_unlock()


class Counters(unittest.TestCase):
    def test_the_position(self):
        for bits in (16, 24, 30, 32):
            miner = Miner(10, 8192)
            start = (1 << bits) - 100
            # Through text, since on a board a big int's quotient is a big int however small.
            miner._log.laps, miner._log.place = (int(str(n)) for n in divmod(start, 1 << 24))
            miner._engine._passed = miner._room.collections = (1 << 29) - 2
            feed_without_allocating(miner, TEXT)
            report = miner.report()
            self.assertEqual((report.first, report.last), (start + 291, start + 300))
            self.assertEqual(counts(report), closed_itemsets(STREAM[-10:]))

    def test_the_stamps(self):
        miner = Miner(10, 16384)
        miner._engine.block.state.newest_stamp = 46_000
        miner._engine._until_collection = 512
        miner._engine._until_review = 100
        miner._engine._grant()
        feed_without_allocating(miner, TEXT)
        self.assertTrue(miner._engine.block.state.newest_stamp < 300)
        self.assertEqual(counts(miner.report()), closed_itemsets(STREAM[-10:]))

    def test_a_run_longer_than_16_bits(self):
        for algorithm, expected in (("auto", "a:10 ab:1"), ("lc-clostream", "a:66001 ab:1")):
            miner = Miner(10, 4096, algorithm=algorithm)
            for _ in range(66):
                miner.feed(b"a\n" * 1000)
            miner.feed(b"a b\n")
            self.assertEqual(counts(miner.report()), table(expected))

    def test_lc_clostream_begins_a_new_span_before_a_count_overflows_and_says_so(self):
        events = []
        miner = Miner(10, 8192, events.append, algorithm="lc-clostream")
        miner._room.tree.span = 5_499_850
        miner._engine._until_review = 256
        miner._engine._grant()
        miner._room.tree.prune(5_500_000)  # values are then past 2^30
        feed_without_allocating(miner, b"a\na b\n" * 50)
        found = miner.support(["a"])
        self.assertEqual(found.count, 100)
        miner.feed(TEXT)
        self.assertEqual([(e["event"], e["reason"]) for e in events], [("span", "counts")])
        report = miner.report()
        self.assertTrue(report.exact)
        self.assertEqual(counts(report), closed_itemsets(STREAM[report.first - 101 :]))
