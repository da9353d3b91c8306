"""The loop on a heap that runs out, at each of its allocations in turn."""

import gc
import sys
import unittest

from fake_board import BoardTest
from neighbour import Neighbour

ON_COMPUTER = hasattr(sys, "executable")
BLOCK = 32 if ON_COMPUTER else 16  # The heap's unit.
ROOM = 5000 * BLOCK
MOST_TURNS = 500  # A loop that mines the same line for ever must fail, and not hang.

# Bad lines and an adjustment make events, and every tenth transaction makes a report.
LINES = [f"s{number} all" for number in range(24)]
TEXT = "".join(line + ("\n\x01\n" if index % 5 == 1 else "\n") for index, line in enumerate(LINES))
FROM_UART, FROM_CONSOLE = TEXT[: TEXT.index("s12")].encode(), TEXT[TEXT.index("s12") :].encode()


class Wire:
    """A UART and a terminal that allocate nothing themselves."""

    def __init__(self, data):
        self.data, self.at = data, 0
        self.refusals = 0

    def any(self):
        return len(self.data) - self.at

    def read(self, chunk, timeout):
        return self.readinto(chunk, min(self.any(), 50))

    def readinto(self, chunk, count):
        for at in range(count):
            chunk[at] = self.data[self.at + at]
        self.at += count
        return count

    def write(self, data, size, must_end):
        if data.find(b"bad-line") >= 0:
            self.refusals += 1
        return True

    def collect(self):
        pass


@unittest.skipUnless(sys.implementation.name == "micropython", "needs a real heap")
class Starved(BoardTest):
    def setUp(self):
        super().setUp()
        self.boot()
        self.ask("!support a")  # So that all the code is loaded.
        self.neighbour = Neighbour()
        self.neighbour.eat_down_to(ROOM)

    def tearDown(self):
        self.neighbour.release()
        super().tearDown()

    def run_with(self, blocks):
        """With the collector off, the allocation after so many blocks fails, and all later ones."""
        self.boot(uart=1, every=10)
        loop = self.loop
        uart = loop.station.link.uart = Wire(FROM_UART)
        terminal = loop._console.terminal = Wire(b"!adjust\n!support a\n" + FROM_CONSOLE)
        spared = bytearray(blocks * BLOCK + 1)
        crumbs = [None] * (ROOM // BLOCK)
        index = 0
        try:
            while True:
                crumbs[index] = (index,)
                index += 1
        except MemoryError:
            spared = None  # noqa: F841
        gc.collect()
        gc.disable()
        try:
            turns = MOST_TURNS
            while turns and (loop.poll() or uart.any() or terminal.any()):
                turns -= 1
        finally:
            gc.enable()
        for index in range(len(crumbs)):
            crumbs[index] = None
        late = loop.miner._log.waiting
        loop.miner.check_heap()
        self.assertEqual(self.window(), [" ".join(sorted(line.split())) for line in LINES])
        self.assertEqual((loop.miner.status()["refused"], terminal.refusals), (5, 5))
        return late

    def test_each_line_is_mined_once_and_each_event_is_told_once(self):
        blocks = 0
        while self.run_with(blocks):
            blocks += 1 if ON_COMPUTER else 37
        self.assertTrue(blocks > 100)


if __name__ == "__main__":
    unittest.main()
