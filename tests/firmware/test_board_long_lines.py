"""The console takes the room for a long line only when one comes."""

import unittest

from cfpmine.board.inbox import Inbox
from fake_board import BoardTest

NAMES = sorted(f"{number:02}" + "x" * 58 for number in range(40))
LINE = " ".join(NAMES).encode() + b"\n"


class LongLines(BoardTest):
    def setUp(self):
        super().setUp()
        self.boot(memory=32768, max_name=63, max_items=100)

    def test_one_is_mined_whole(self):
        self.assertTrue(len(self.loop._console.data) < len(LINE))
        self.type(b"a\n" + LINE + b"b\n")
        self.assertEqual(self.window(), ["a", " ".join(NAMES), "b"])

    def test_with_no_heap_for_it_it_is_dropped_whole_and_that_is_said(self):
        def fail(inbox, size):
            raise MemoryError

        usual, Inbox.reserve = Inbox.reserve, fail
        try:
            said = self.type(b"a\n" + LINE + b"b\n")
        finally:
            Inbox.reserve = usual
        self.assertEqual(
            ({each["error"] for each in said}, self.window()), ({"memory"}, ["a", "b"])
        )


if __name__ == "__main__":
    unittest.main()
