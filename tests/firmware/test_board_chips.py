"""Where real chips differ from one another. Each stand-in does as MicroPython's source does."""

import sys
import unittest

from fake_board import BoardTest, Registers, Watchdog, of_type

USB_ADDRESS, USB_FRAME = 0x50110000, 0x50110048
CONTROL, FIRST_STAGE, LOCK = (0x6001F000 + offset for offset in (0x48, 0x50, 0x64))
ENABLED = 1 << 31


class Bus(Registers):
    """An RP2's USB. The computer has the port open, and counts frames while it is awake."""

    def __init__(self):
        super().__init__({USB_ADDRESS: 7})
        self.is_awake = True
        self.looks = 0

    def __getitem__(self, address):
        self.looks += self.is_awake
        return self.looks // 20 & 0x7FF if address == USB_FRAME else self.get(address, 0)


class SleepingComputer(BoardTest):
    def write(self, data):
        """mp_usbd_cdc.c polls as writable, and up to 1.26.0 spins once its 256 bytes are full."""
        self.queued = 0 if self.bus.is_awake else self.queued + len(data)
        assert self.queued <= 256, "the board hangs here"

    def setUp(self):
        super().setUp()
        self.bus = self.machine.mem32 = Bus()
        self.boot(uart=1, every=10, support=1)
        self.queued, self.terminal.on_write = 0, self.write

    def test_mining_goes_on_and_reports_come_again_when_it_wakes(self):
        self.terminal.clock.sleep_us = lambda us: self.clock.sleep_ms(1)
        self.bus.is_awake = False
        for _ in range(8):
            self.assertEqual(self.receive(b"door hall\n" * 10), [])
        self.bus.is_awake = True
        said = self.receive(b"door hall\n" * 10)
        self.assertEqual(
            (said[0]["event"], said[1]["last"], said[1].get("lost")), ("unread", 90, None)
        )

    def test_a_board_that_no_computer_has_seen_is_not_taken_for_suspended(self):
        self.terminal.on_write = None
        self.bus.is_awake, self.bus[USB_ADDRESS] = False, 0
        self.assertEqual(self.ask("!sync 1")["token"], "1")


class BlockingConsole(BoardTest):
    """An ESP32's console always polls as writable, and a write lasts as long as its bytes take."""

    def assert_no_line_is_lost(self, baud, rxbuf):
        self.boot(uart=1, baud=baud, rxbuf=rxbuf, window=60, memory=16384)
        self.receive("".join(f"a-long-name-{number} all\n" for number in range(60)).encode())
        self.sent = 60

        def write(data):
            lines = len(data) * baud // 115_200 // 10
            self.uart.arrive(b"door hall\n" * lines)
            self.sent += lines

        self.terminal.on_write = write
        said = self.type(b"!report 1 window\n")
        self.terminal.on_write = None
        status = self.ask("!status")
        self.assertEqual((status["last"], status["lost"]), (self.sent, 0))
        return [error["error"] for error in of_type("error", said)]

    def test_at_the_default_rate_a_report_ends_before_a_line_is_lost(self):
        self.assertEqual(self.assert_no_line_is_lost(115_200, 4096), ["overrun"])

    def test_so_it_does_on_a_fast_link_with_the_buffer_that_the_manual_asks_for(self):
        self.assertEqual(self.assert_no_line_is_lost(921_600, 921_600 // 40), ["overrun"])


class TimerGroup(Registers):
    """Its watchdog's registers ignore writes unless the key is in the lock."""

    def __setitem__(self, address, value):
        if address == LOCK or self[LOCK] == 0x50D83AA1:
            self.update({address: value})


class Esp32Watchdog(BoardTest):
    def setUp(self):
        super().setUp()
        sys.modules["esp32"] = self
        self.boot(watchdog=1)
        self.terminal.platform = "esp32"

    def tearDown(self):
        del sys.modules["esp32"], sys.modules["cfpmine.board.esp32"]
        super().tearDown()

    def test_turning_it_off_stops_it(self):
        registers = self.machine.mem32 = TimerGroup()

        def reconfigure(timeout):  # as esp_task_wdt_reconfigure does, in ticks of half a ms
            registers.update({FIRST_STAGE: 2 * timeout, CONTROL: ENABLED | 5})
            return Watchdog(timeout)

        self.machine.WDT = reconfigure
        self.ask("!try watchdog=0")
        self.assertEqual((registers[CONTROL], registers[LOCK]), (5, 0))

    def test_a_chip_that_has_it_elsewhere_gets_days_and_no_stray_write(self):
        self.ask("!try watchdog=0")
        self.assertEqual(len(self.machine.mem32), 0)
        self.assertTrue(5 * 86_400_000 < self.machine.watchdog.timeout < 1 << 30)


if __name__ == "__main__":
    unittest.main()
