"""The loop's timers, its watchdog, its ending and its use of the heap."""

import sys
import unittest

import micropython
from fake_board import BoardTest, counts, of_type, sealed


def report_ends(messages):
    return [header["last"] for header in of_type("report", messages)]


class PeriodicReports(BoardTest):
    def test_a_report_follows_every_nth_transaction_from_either_source(self):
        self.boot(uart=1, every=70)
        said = self.receive(b"a\n# note\n\xff\n" * 100) + self.type(b"b\n" * 120)
        self.assertEqual(report_ends(said), [70, 140, 210])

    def test_every_counts_from_the_first_transaction(self):
        self.boot()
        said = self.type(b"a\n" * 7 + b"!try every=5\n" + b"a\n" * 9 + b"!reset\n" + b"a\n" * 5)
        self.assertEqual(report_ends(said), [10, 15, 5])

    def test_periodic_reports_use_the_support_and_top_settings(self):
        self.boot(every=4, support=2, top=1)
        said = self.type(b"a b\na b\na\nc\n")
        self.assertEqual((said[0]["min_count"], said[0]["top"], counts(said)), (2, 1, {"a": 3}))

    def test_the_period_keeps_time_as_the_clock_wraps(self):
        self.boot(period=0.1)
        reports = [len(report_ends(self.wait(ms))) for ms in (99, 1, 130, 69, 1)]
        self.assertEqual(reports, [0, 1, 1, 0, 1])

    def test_missed_periods_make_one_report(self):
        self.boot(period=1)
        self.assertEqual(len(report_ends(self.wait(5500) + self.wait(499))), 1)


class Steps(BoardTest):
    def test_lines_in_a_step_merge_and_a_quiet_step_counts(self):
        self.boot(uart=1, step=2)
        self.receive(b"door\nhall\ndoor\n")
        self.wait(1999)
        self.assertEqual(self.window(), [])
        self.wait(1)
        self.wait(2000)
        self.receive(b"kettle\n")
        self.wait(2000)
        self.assertEqual(self.window(), ["door hall", "", "kettle"])

    def test_no_step_is_skipped_after_a_pause(self):
        self.boot(step=0.1, every=2)
        said = self.wait(450)
        self.assertEqual((self.window(), report_ends(said)), ([""] * 4, [2, 4]))

    def test_readings_fall_into_levels(self):
        self.boot(uart=1)
        self.ask("!try level.temp=-5,22")
        self.receive(b"temp=-5\ntemp=21.5 door\ntemp=22.01\n")
        self.assertEqual(self.window(), ["temp=low", "door temp=mid", "temp=high"])
        self.ask("!try level.temp=")
        self.receive(b"temp=1\n")
        self.assertEqual(self.window(), ["temp=1"])


class WatchdogAndEnding(BoardTest):
    def interrupt(self, error):
        def read(chunk, timeout):
            raise error

        self.loop._console.terminal.read = read
        self.loop.run()

    def test_there_is_no_watchdog_unless_asked_for(self):
        self.boot()
        self.assertIsNone(self.machine.watchdog)

    def test_it_is_fed_in_every_turn_and_during_long_work(self):
        self.boot(watchdog=1)
        feeds = self.machine.watchdog.feeds
        self.loop.poll()
        self.loop.miner.on_wait()
        self.assertEqual(self.machine.watchdog.feeds, feeds + 2)

    def test_ctrl_c_ends_the_loop_and_stops_an_rp2_watchdog(self):
        for chip, register in (("Pico with RP2040", 0x40058000), ("with RP2350", 0x400D8000)):
            self.boot(watchdog=1, uart=1)
            self.terminal._machine = chip
            uart = self.uart
            self.interrupt(KeyboardInterrupt)
            self.assertEqual((self.machine.mem32[register], uart.open), (0, False))

    def test_a_crash_leaves_it_running(self):
        self.boot(watchdog=1)
        with self.assertRaises(ZeroDivisionError):
            self.interrupt(ZeroDivisionError)
        self.assertEqual((self.machine.watchdog.timeout, self.machine.mem32), (8000, {}))


class EndlessSource:
    """A UART and a terminal that repeat `data` in odd pieces, and allocate nothing themselves."""

    def __init__(self, data):
        self.data, self.at = data, 0

    def any(self):
        return 37

    def read(self, chunk, timeout):
        return self.readinto(chunk, 37)

    def readinto(self, chunk, count):
        for at in range(count):
            chunk[at] = self.data[self.at]
            self.at = (self.at + 1) % len(self.data)
        return count


class Heap(BoardTest):
    @unittest.skipUnless(sys.implementation.name == "micropython", "CPython has no heap lock")
    def test_the_steady_loop_allocates_nothing(self):
        lines = (b"door hall", b"kettle", b"door lamp")
        plain = b"\n".join(lines) + b"\n"
        checked = b"".join(sealed(line, number) for number, line in enumerate(lines))
        for data, settings in ((plain, {}), (plain, {"step": 0.01}), (checked, {"checked": 1})):
            self.boot(uart=1, watchdog=1, every=1 << 29, period=3600, **settings)
            self.loop.station.link.uart = EndlessSource(data)
            self.loop._console.terminal.read = EndlessSource(plain).read
            loop, clock = self.loop, self.clock
            micropython.heap_lock()
            try:
                for _ in range(200):
                    loop.poll()
                    clock.sleep_ms(4)
            finally:
                micropython.heap_unlock()
            self.assertEqual(self.terminal.shown, b"")
            self.assertTrue(loop.miner.last >= 75)


if __name__ == "__main__":
    unittest.main()
