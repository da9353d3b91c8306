"""The checked form of line: corruption and gaps are found, and counted by sequence number."""

import unittest

from fake_board import BoardTest, sealed


def stream(numbers):
    return b"".join(sealed(b"door hall", number) for number in numbers)


class CheckedLines(BoardTest):
    def setUp(self):
        super().setUp()
        self.boot(uart=1, checked=1, rxbuf=1024, window=300, memory=12288)

    def assert_counted(self, mined, lost):
        status = self.ask("!status")
        self.assertEqual((status["last"], status["lost"], status["refused"]), (mined, lost, 0))
        self.assertEqual(set(self.window()), {"door hall"})

    def test_the_example_in_the_manual(self):
        self.receive(b"door hall *002A17D3\r\n")
        self.assert_counted(mined=1, lost=0)

    def test_every_flipped_bit_is_found_or_harmless(self):
        line = sealed(b"door hall", 1)
        for bit in range(8 * len(line) - 8):
            damaged = bytearray(line)
            damaged[bit // 8] ^= 1 << bit % 8
            self.ask("!reset")
            self.receive(stream([0]) + damaged + stream([2]))
            self.assertEqual(set(self.window()), {"door hall"})
            if bit // 8 < len(line) - 5:  # all but the CRC's own digits
                self.assertEqual(len(self.window()), 2)

    def test_a_gap_is_counted(self):
        self.receive(stream([7, 8, 12, 13, 1013]))
        self.assert_counted(mined=5, lost=1002)

    def test_a_damaged_line_is_counted_at_once_and_only_once(self):
        self.receive(stream([0]) + stream([1])[2:])
        self.assert_counted(mined=1, lost=1)
        self.receive(stream([3]))
        self.assert_counted(mined=2, lost=2)

    def test_noise_between_lines_does_not_hide_a_later_gap(self):
        self.receive(stream([0]) + b"noise\n" + stream([1, 3]))
        self.assert_counted(mined=3, lost=2)

    def test_two_half_lines_never_fuse(self):
        self.receive(stream([0]) + b"kettle " + stream([2])[5:] + stream([3]))
        self.assert_counted(mined=2, lost=2)

    def test_an_overflow_is_counted_exactly(self):
        self.receive(stream(range(200)))
        self.receive(stream(range(200, 210)))
        status = self.ask("!status")
        self.assertTrue(status["lost"] > 100)
        self.assert_counted(mined=status["last"], lost=210 - status["last"])

    def test_the_sequence_number_wraps(self):
        self.receive(stream([65534, 65535, 0, 1]))
        self.assert_counted(mined=4, lost=0)

    def test_a_sender_that_restarts_counts_as_one_loss(self):
        self.receive(stream([40000, 0, 1, 2, 1]))
        self.assert_counted(mined=5, lost=2)

    def test_a_line_with_no_check_is_not_mined(self):
        self.receive(b"a\nkettle toaster\n" + stream([5]))
        self.assert_counted(mined=1, lost=2)

    def test_the_console_takes_plain_lines_all_the_same(self):
        self.type(b"door hall\n")
        self.assert_counted(mined=1, lost=0)


if __name__ == "__main__":
    unittest.main()
