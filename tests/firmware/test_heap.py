"""The miner and MicroPython's real heap."""

import sys
import unittest

import micropython
from cfpmine import Miner
from neighbour import Neighbour, free_heap
from oracle import Dice, as_text, check

real_heap = unittest.skipUnless(sys.implementation.name == "micropython", "needs a real heap")
KIB = 1024


def under_heap_lock(action, argument):
    micropython.heap_lock()
    try:
        action(argument)
    finally:
        micropython.heap_unlock()


class Allocation(unittest.TestCase):
    @real_heap
    def test_making_a_miner_takes_its_budget_and_at_most_4_kib_more(self):
        Miner(memory=4 * KIB)
        before = free_heap()
        miner = Miner(window=100, memory=20 * KIB, on_event=print)
        self.assertTrue(20 * KIB <= before - free_heap() <= 24 * KIB)
        self.assertEqual(miner.last, 0)

    @real_heap
    def test_nothing_that_happens_while_mining_allocates(self):
        events = []
        miner = Miner(20, 6 * KIB, events.append, epsilon=0.01, levels={"t": (1, 2)}, min_free=1)
        wordy = "".join(f"{number}{'n' * 60} {number}{'m' * 60}\n" for number in range(50))
        text = as_text(Dice(1).transactions(50, 11, 70)) + wordy.encode() + b"\xff\nt=1.5\n"
        for data in (text[:333], text[333:], b"a b\nb\n" * 150):
            under_heap_lock(miner.feed, data)
        under_heap_lock(miner.add, ["a", "küche"])
        status = miner.status()
        self.assertEqual((status["last"], status["switches"], status["refused"]), (402, 2, 1))
        self.assertEqual(events, [])
        miner.add([])
        self.assertEqual(events[-1]["algorithm"], "cfp-mine")  # events wait for the heap

    @real_heap
    def test_a_budget_beyond_the_heap_names_one_that_works(self):
        try:
            Miner(memory=1 << 24)
            self.fail("accepted")
        except ValueError as error:
            self.assertEqual(Miner(memory=int(str(error).split()[-1])).last, 0)


class Pressure(unittest.TestCase):
    MIN_FREE = 24 * KIB

    def setUp(self):
        self.neighbour = Neighbour()
        self.events = []
        self.stream = Dice(5).transactions(24, 10, 70)
        self.text = as_text(self.stream)
        self.miner = Miner(24, 16 * KIB, self.events.append, min_free=self.MIN_FREE)
        self.miner.feed(self.text)

    def tearDown(self):
        self.neighbour.release()
        self.miner = self.stream = self.events = None

    def steps(self):
        steps = [event["event"] for event in self.events]
        self.events.clear()
        return steps

    def assert_recovers(self):
        self.neighbour.release()
        for _ in range(10):
            self.miner.check_heap()
            self.miner.feed(self.text)
        status = self.miner.status()
        self.assertEqual((status["algorithm"], status["memory"]), ("cfp-mine", 16 * KIB))
        check(self.miner.report(9), self.stream * (self.miner.last // 24))

    @real_heap
    def test_it_adjusts_then_switches_gives_heap_back_and_returns(self):
        self.neighbour.eat_down_to(self.MIN_FREE - 2 * KIB)
        self.miner.check_heap()
        self.assertTrue(free_heap() >= self.MIN_FREE)
        self.assertEqual(self.steps(), ["adjust", "resize"])

        self.neighbour.eat_down_to(self.MIN_FREE - 7 * KIB)
        self.miner.check_heap()
        self.assertTrue(free_heap() >= self.MIN_FREE - KIB)  # the events have taken a little
        self.assertEqual(self.steps(), ["adjust", "switch", "resize"])
        found = [(itemset.items, itemset.count) for itemset in self.miner.report(14, exact=True)]
        self.neighbour.release()
        report = self.miner.report(10, approximate=True)
        self.assertEqual((report.exact, report.complete), (False, True))
        check(report, self.stream)
        self.assert_recovers()
        self.assertEqual(sorted(found), sorted((i.items, i.count) for i in self.miner.report(14)))

    @real_heap
    def test_it_shrinks_when_not_a_byte_is_left(self):
        self.neighbour.eat_down_to(2 * KIB)
        crumbs = None
        try:
            while True:
                crumbs = (crumbs,)
        except MemoryError:
            self.miner.check_heap()
        self.assertTrue(free_heap() > 8 * KIB)
        crumbs = None
        self.assert_recovers()

    @real_heap
    def test_a_fragmented_heap_is_survived_and_tried_again(self):
        self.neighbour.eat_down_to(self.MIN_FREE - 10 * KIB)
        self.miner.check_heap()
        holes = [None] * 200
        self.neighbour.eat_down_to(self.MIN_FREE)
        self.miner._limits.min_free = 1
        try:
            for index in range(len(holes)):
                holes[index] = bytearray(200)
        except MemoryError:
            pass
        for index in range(0, len(holes), 2):
            holes[index] = None
        self.miner.check_heap()
        self.miner.feed(self.text)
        self.assertTrue(self.miner._engine.block.size < self.miner._engine.block.budget)
        for index in range(len(holes)):
            holes[index] = None
        self.assert_recovers()
