"""The least budgets of the longest windows, and what a call may not cost or leave undone."""

import gc
import sys
import unittest

import micropython
from cfpmine import Miner, check_settings
from cfpmine.board.inbox import Inbox
from oracle import counts, table


class Edges(unittest.TestCase):
    def test_a_long_window_works_in_its_least_memory(self):
        stream = [[f"n{number}"] for number in range(15)] + [["a", "b"], ["a"]]
        for window, memory in ((16_000, 35_072), (65_000, 133_072), (200_000, 827_648)):
            miner = Miner(window, memory, algorithm="window")
            for transaction in stream:
                miner.add(transaction)
            self.assertEqual(list(miner.transactions()), stream)
            self.assertEqual(counts(miner.report(containing="a")), table("a:2 ab:1"))

    @unittest.skipUnless(sys.implementation.name == "micropython", "too slow on CPython")
    def test_more_memory_holds_long_lines_that_narrow_cells_cannot_reach(self):
        common = " ".join(f"n{number}" for number in range(95))
        for window, kib in ((1500, 767), (1500, 768), (3000, 1536)):
            miner = Miner(window, kib * 1024)
            for number in range(window):
                miner.feed(f"{common} x{number % 50} y{number // 50}\n")
            self.assertEqual(miner.status()["held"], window)

    @unittest.skipUnless(sys.implementation.name == "micropython", "needs a real heap")
    def test_a_report_keeps_few_names_where_the_heap_is_shared(self):
        miner = Miner(1000, 96 * 1024, min_free=1024)
        miner.feed("".join(f"name{number}\n" for number in range(1000)))
        used = []
        for number, _ in enumerate(miner.report()):
            if number in (0, 999):
                gc.collect()
                used.append(gc.mem_alloc())
        self.assertTrue(used[1] - used[0] < 4096)

    def test_settings_are_checked_as_a_miner_takes_them(self):
        self.assertEqual(check_settings(50, 4096).max_line, Miner(50, 4096).max_line)
        self.assertRaises(ValueError, check_settings, 5000, 4096)

    def test_take_makes_progress_whenever_a_line_is_whole(self):
        miner = Miner(5, 4096)
        for number in range(1, 256):
            line = " ".join(f"s{bit}" for bit in range(8) if number >> bit & 1).encode() + b"\n"
            self.assertEqual((miner.take(line, 0, len(line)), miner.taken), (len(line), 1))

    @unittest.skipUnless(hasattr(micropython, "mem_total"), "needs a count of allocated bytes")
    def test_the_calls_that_every_line_passes_put_no_frame_on_the_heap(self):
        miner, inbox = Miner(), Inbox(16)
        inbox.reserve(16)
        for call in (
            lambda: miner.feed(b"a b\n"),
            lambda: miner.take(b"a b\n", 0, 4),
            lambda: inbox.put(0),
        ):
            call()
            before = micropython.mem_total()
            call()
            self.assertEqual(micropython.mem_total(), before)


if __name__ == "__main__":
    unittest.main()
