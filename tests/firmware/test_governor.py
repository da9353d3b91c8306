"""Running short of room in the block, and coming back."""

import unittest

from cfpmine import Inexact, Miner, OutOfRoom
from oracle import Dice, as_text, check

WINDOW = 20


def dense(seed, count=WINDOW):
    return Dice(seed).transactions(count, 10, 70)


def calm(seed, count=WINDOW):
    return Dice(seed).transactions(count, 4, 40)


def wordy(count):
    return [[f"{number}_{part}_" + "n" * 40 for part in "abc"] for number in range(count)]


class GovernorTest(unittest.TestCase):
    def make(self, memory=4096, window=WINDOW, **settings):
        self.events, self.stream = [], []
        self.miner = Miner(window, memory, self.events.append, **settings)

    def tearDown(self):
        self.miner = self.events = self.stream = None

    def feed(self, transactions):
        self.stream += transactions
        self.miner.feed(as_text(transactions))

    def heard(self, name, key):
        return [event[key] for event in self.events if event.get("event") == name]


class Auto(GovernorTest):
    def test_it_adjusts_then_switches_and_loses_no_transaction(self):
        self.make()
        self.feed(dense(1))
        self.assertEqual([event["event"] for event in self.events][-2:], ["adjust", "switch"])
        self.assertEqual(self.heard("switch", "reason"), ["memory"])
        report = self.miner.report(self.miner.status()["error"] + 1, approximate=True)
        self.assertEqual((report.algorithm, report.exact, report.first), ("lc-clostream", False, 1))
        check(report, self.stream)

    def test_while_the_window_is_held_every_report_is_exact_and_of_it(self):
        self.make()
        self.feed(dense(2, 25))
        for report in (self.miner.report(1), self.miner.report(12), self.miner.report(3, True)):
            self.assertEqual((report.exact, report.first), (True, 6))
            check(report, self.stream)

    def test_it_returns_within_ten_windows_and_does_not_flap(self):
        self.make()
        for seed in range(16):
            self.miner.feed(as_text(dense(seed)))
        self.assertEqual(self.heard("switch", "algorithm"), ["lc-clostream"])
        self.stream = [None] * 16 * WINDOW  # a board has no room to keep them
        self.feed(calm(0, 10 * WINDOW))
        self.assertEqual(self.heard("switch", "algorithm"), ["lc-clostream", "cfp-mine"])
        check(self.miner.report(), self.stream)

    def test_a_window_that_outgrows_the_budget_goes_with_an_event_and_comes_back(self):
        self.make()
        self.feed(wordy(3 * WINDOW))
        self.assertEqual(self.heard("window", "held"), [False])
        self.assertRaises(Inexact, self.miner.report, 1, exact=True)
        report = self.miner.report(1)
        self.assertEqual((report.exact, report.complete, report.window), (False, False, False))
        self.assertEqual(list(self.miner.transactions()), [])
        check(report, self.stream)
        self.feed(calm(1, 10 * WINDOW))
        self.assertEqual(self.heard("window", "held"), [False, True])
        report = self.miner.report()
        self.assertEqual((report.algorithm, report.last - report.first), ("cfp-mine", WINDOW - 1))
        check(report, self.stream)

    def test_a_path_longer_than_the_spare_room_is_not_adjusted_for_again_and_again(self):
        def count_adjustments():
            self.assertTrue(self.miner._room.adjustments < 5)

        wide = [f"w{number}" for number in range(36)]
        stream = [wide[part::6] for part in range(6)] + Dice(1).transactions(14, 12, 70) + [wide]
        for memory in range(5900, 6100, 48):  # where the last line's path just fails to fit
            self.make(memory)
            self.miner.on_wait = count_adjustments
            self.feed(stream)
            self.assertEqual(self.miner.support(wide).count, 1)

    def test_long_work_calls_on_wait(self):
        self.make()
        calls = []
        self.miner.on_wait = lambda: calls.append(0)
        self.feed(dense(1))
        self.assertTrue(calls)


class LcCloStream(GovernorTest):
    def test_a_repeat_of_an_evicted_transaction_is_counted(self):
        self.make(algorithm="lc-clostream", epsilon=0.25)
        self.feed([["a"], ["a"], ["a"]] + [["b"]] * 9)
        check(self.miner.report(4), self.stream)

    def test_a_large_delta_is_rounded_up(self):
        self.make(algorithm="lc-clostream", epsilon=0.5)
        self.feed([["a"]] * 202 + [["b"]] * 120)
        found = self.miner.support(["b"])
        self.assertEqual((found.count, found.count_max), (117, 221))  # δ = 101 is kept as 104


class CfpMineOnly(GovernorTest):
    def overfill(self, transactions):
        self.make(algorithm="cfp-mine")
        errors = []
        for transaction in transactions:
            try:
                self.feed([transaction])
            except OutOfRoom as error:
                errors.append(str(error))
                report = self.miner.report()
                self.assertEqual((report.algorithm, report.exact), ("cfp-mine", True))
                check(report, self.stream)
        self.assertIn("raise memory", errors[0])

    def test_a_full_array_is_an_error_and_the_answers_stay_exact(self):
        self.overfill(dense(1))
        self.feed(calm(1, 3 * WINDOW))
        self.assertTrue(self.miner.status()["nodes"])
        check(self.miner.report(), self.stream)

    def test_a_window_too_large_is_shortened_with_an_error(self):
        self.overfill(wordy(WINDOW))
        self.assertTrue(self.miner.report().first > 1)
