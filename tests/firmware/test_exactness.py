"""Seeded streams against brute force, after every transaction."""

import unittest

from cfpmine import Miner
from oracle import Dice, as_text, closed_itemsets, counts


class EveryWindow(unittest.TestCase):
    def slide(self, stream, window, memory=12288):
        miner = Miner(window, memory, algorithm="cfp-mine")
        for last, transaction in enumerate(stream, 1):
            miner.add(transaction)
            expected = closed_itemsets(stream[max(0, last - window) : last])
            self.assertEqual(counts(miner.report()), expected)

    def test_dense_lines_that_come_again(self):
        self.slide(Dice(1).transactions(80, 5, 65), 9)

    def test_sparse_lines(self):
        self.slide(Dice(2).transactions(60, 90, 3), 16)

    def test_lines_too_wide_to_project(self):
        self.slide(Dice(3).transactions(12, 34, 88), 4)

    def test_runs_of_repeats(self):
        dice = Dice(4)
        lines = dice.transactions(25, 5, 50)
        self.slide([line for line in lines for _ in range(1 + dice.below(5))], 7)


class Adjustment(unittest.TestCase):
    def test_it_changes_no_answer_and_never_grows_the_tree(self):
        for seed in range(30):
            miner = Miner(8, 4096)
            miner.feed(as_text(Dice(seed).transactions(8, 7, 50)))
            itemsets, nodes = counts(miner.report()), miner.status()["nodes"]
            miner.adjust()
            self.assertEqual(counts(miner.report()), itemsets)
            self.assertTrue(miner.status()["nodes"] <= nodes)
