"""The worked examples of the two papers."""

import unittest

from cfpmine import Miner
from oracle import check, counts, table

FIGURE_STREAM = ("abc", "bcd", "abce", "bef", "acde")
FIGURE_1 = "abc:2 bcd:1 abce:1 be:2 b:4 bef:1 bc:3"
FIGURE_2 = FIGURE_1 + " ace:2 e:3 ac:3 c:4 acde:1 cd:2"
FIGURE_3 = "abce:1 bc:2 c:3 acde:1 bcd:1 cd:2 ace:2 be:2 e:3 b:3 bef:1"
EXAMPLE_1 = ("a", "b", "b", "b", "b", "b", "ac", "ac", "ac")


def mined(stream, **settings):
    miner = Miner(memory=8192, **settings)
    for transaction in stream:
        miner.add(list(transaction))
    return miner


class CfpMine(unittest.TestCase):
    def test_figure_1_the_first_window(self):
        self.assertEqual(counts(mined(FIGURE_STREAM[:4], window=4).report()), table(FIGURE_1))

    def test_figure_2_after_the_addition(self):
        self.assertEqual(counts(mined(FIGURE_STREAM, window=5).report()), table(FIGURE_2))

    def test_figure_3_after_the_deletion(self):
        miner = mined(FIGURE_STREAM, window=4)
        self.assertEqual(counts(miner.report()), table(FIGURE_3))
        self.assertEqual(miner.status()["nodes"], 16)

    def test_figure_4_after_adjustment(self):
        events = []
        miner = mined(FIGURE_STREAM, window=4, on_event=events.append)
        miner.adjust()
        self.assertEqual(counts(miner.report()), table(FIGURE_3))
        self.assertEqual(miner.status()["nodes"], 13)
        self.assertEqual((events[0]["nodes_before"], events[0]["nodes_after"]), (16, 13))

    def test_discovery_looks_below_intermediate_nodes(self):
        self.assertEqual(
            counts(mined(FIGURE_STREAM, window=4).report(2)),
            table("bc:2 c:3 cd:2 ace:2 be:2 e:3 b:3"),
        )


class LcCloStream(unittest.TestCase):
    def test_example_1_loses_a_but_keeps_a_superset(self):
        miner = mined(EXAMPLE_1, algorithm="lc-clostream", epsilon=0.2)
        report = miner.report(0.3)
        self.assertEqual(set(counts(report)), set(table("b:5 ac:3")))
        self.assertEqual((report.exact, report.complete, report.error), (False, True, 1))
        check(report, EXAMPLE_1)

    def test_the_estimate_for_any_itemset(self):
        miner = mined(EXAMPLE_1, algorithm="lc-clostream", epsilon=0.2)
        bounds = [miner.support(list(items)) for items in ("a", "b", "ab")]
        self.assertEqual([(f.count, f.count_max) for f in bounds], [(3, 4), (5, 5), (0, 1)])

    def test_with_no_epsilon_and_room_it_is_exact_clostream(self):
        report = mined(FIGURE_STREAM, window=2, algorithm="lc-clostream").report()
        self.assertEqual((report.exact, report.first, report.last), (True, 1, 5))
        self.assertEqual(counts(report), table(FIGURE_2))
