"""Faults on the sensor UART and on the terminal."""

import unittest

from fake_board import BoardTest, Uart, counts, of_type

# A cut anywhere in one of these, joined to the rest of another, is neither of them.
LINES = ("door hall", "kettle toaster")


def burst(count):
    return "".join(LINES[number % 2] + "\n" for number in range(count)).encode()


class WireTest(BoardTest):
    def setUp(self):
        super().setUp()
        self.boot(uart=1, rxbuf=1024, window=400, memory=12288)

    def assert_nothing_fused(self):
        self.assertEqual(set(self.window()) - set(LINES), set())
        self.assertEqual(self.ask("!status")["refused"], 0)


class Pieces(WireTest):
    def test_a_line_cut_anywhere_is_the_same_as_the_whole_line(self):
        line = "küche 温度\r\n".encode()
        for cut in range(len(line) + 1):
            self.receive(line[:cut])
            self.receive(b"")
            self.receive(line[cut:])
        self.assertEqual(self.window(), ["küche 温度"] * (len(line) + 1))

    def test_lf_crlf_and_cr_each_end_one_line(self):
        self.receive(b"a\nb\r\nc\r\r\n\n# note\n-\nd\te\r")
        self.assertEqual(self.window(), ["a", "b", "c", "", "d e"])

    def test_console_lines_never_mix_with_an_unfinished_sensor_line(self):
        self.receive(b"door ha")
        self.type(b"kettle\nto")
        self.receive(b"ll\n")
        self.type(b"aster\n")
        self.assertEqual(self.window(), ["kettle", "door hall", "toaster"])

    def test_a_megabyte_with_no_line_end_is_one_error_in_constant_memory(self):
        inbox = self.loop.station.link
        buffer, piece, said = inbox.data, b"x" * 512, []
        for _ in range(2048):
            said += self.receive(piece)
        said += self.receive(b"\ndoor hall\n")
        self.assertEqual([message["error"] for message in said], ["bad-line"])
        self.assertIs(inbox.data, buffer)
        self.assertEqual(self.window(), ["door hall"])

    def test_the_start_of_a_line_that_is_too_long_is_not_mined(self):
        said = self.receive(b"a" + b" " * 700) + self.receive(b" " * 700 + b"b\nc\n")
        self.assertEqual(len(of_type("error", said)), 1)
        self.assertEqual(self.window(), ["c"])


class PowerUp(WireTest):
    def test_starting_in_the_middle_of_a_line_invents_nothing(self):
        Uart.at_power_up = b"or ha"
        self.boot(uart=1)
        self.receive(b"ll\nkettle toaster\n")
        self.assertEqual(self.window(), ["kettle toaster"])
        self.assertEqual(self.ask("!status")["lost"], 1)

    def test_the_default_receive_buffer_grows_with_the_baud_rate(self):
        self.boot(uart=1)
        self.assertEqual(self.ask("!try baud=115200")["rxbuf"], 4096)
        self.assertEqual(self.ask("!try baud=921600")["rxbuf"], 8192)
        self.assertEqual(self.ask("!try rxbuf=1024")["rxbuf"], 1024)

    def test_an_rp2040_is_interrupted_only_when_its_fifo_is_half_full(self):
        self.assertEqual(self.machine.mem32, {0x40038034: 0b010_000})

    def test_starting_on_a_quiet_wire_loses_nothing(self):
        self.receive(b"door hall\n")
        self.assertEqual(self.window(), ["door hall"])
        self.assertEqual(self.ask("!status")["lost"], 0)

    def test_bytes_that_are_no_text_are_counted(self):
        Uart.at_power_up = b"\xff\x00\xfe\n\x80\x81\n"
        self.boot(uart=1)
        self.receive(b"\x00door\ndoor hall\n")
        status = self.ask("!status")
        self.assertEqual((status["lost"], status["refused"]), (1, 2))
        self.assertEqual(self.window(), ["door hall"])


class DataOnly(WireTest):
    def test_ctrl_c_enq_and_commands_are_bad_data(self):
        said = self.receive(b"door hall\n\x03\n!reset\na\x05\n")
        self.assertEqual([message.get("error") for message in said], ["bad-line"] * 3)
        self.assertEqual(self.window(), ["door hall"])

    def test_hostile_names_stay_text(self):
        names = ('"', "\\", 'a\\"b', "<script>", "=1+1", "%s", "{}")
        said = self.receive(" ".join(names).encode() + b"\n\x1b[2J\n")
        self.assertEqual([message["error"] for message in said], ["bad-line"])
        self.terminal.on_write = lambda data: self.assertFalse(b"\x1b" in data)
        self.assertEqual(counts(self.type(b"!report 1\n")), {" ".join(sorted(names)): 1})


class Overflow(WireTest):
    def test_half_lines_never_fuse_wherever_the_hole_falls(self):
        for shift in range(len(burst(2))):
            self.ask("!reset")
            self.receive(b"\n" * shift + burst(200))
            self.receive(burst(4)[3 + shift % 5 :])
            self.assert_nothing_fused()
            self.assertEqual(self.window()[-3:], [LINES[1], LINES[0], LINES[1]])
            self.assertTrue(self.ask("!status")["lost"] > 0)

    def test_the_loss_is_announced_and_stands_in_reports_until_a_reset(self):
        self.receive(burst(200))
        (event,) = self.wait(1000)
        self.assertEqual(event["event"], "lost")
        self.assertEqual(self.type(b"!report\n")[0]["lost"], event["lines"])
        self.ask("!reset")
        self.assertFalse("lost" in self.type(b"!report\n")[0])

    def test_input_that_outruns_the_miner_is_dropped_in_whole_lines_and_counted_exactly(self):
        stream = burst(400)
        for at in range(0, len(stream), 97):  # as during a long adjustment
            self.uart.arrive(stream[at : at + 97])
            self.loop.miner.on_wait()
        status = self.ask("!status")
        self.assertTrue(status["lost"] > 0)
        self.assertEqual(len(self.window()) + status["lost"], 400)
        self.assert_nothing_fused()

    def test_rts_holds_the_sender_back_and_nothing_is_lost(self):
        self.boot(uart=1, rxbuf=1024, rts=7, cts=6, rx=5, window=400, memory=12288)
        self.assertEqual((self.uart.flow, self.uart.pins), (3, {"rts": 7, "cts": 6, "rx": 5}))
        self.receive(burst(200))
        self.loop.write_flash(lambda: self.uart.arrive_with_interrupts_off(burst(100)))
        self.settle()
        self.assertEqual((len(self.window()), self.ask("!status")["lost"]), (300, 0))


class FlashWrite(WireTest):
    def test_half_lines_never_fuse_over_a_flash_write(self):
        stream = burst(12)
        for begin in range(25):
            self.ask("!reset")
            self.receive(stream[:begin])
            deaf = stream[begin : begin + 70]
            self.loop.write_flash(lambda d=deaf: self.uart.arrive_with_interrupts_off(d))
            self.receive(stream[begin + 70 :])
            self.assert_nothing_fused()
            self.assertTrue(self.ask("!status")["lost"] > 0)

    def test_storing_a_setting_is_such_a_write(self):
        self.loop.station.store.save = lambda own: self.uart.arrive_with_interrupts_off(burst(9))
        self.ask("!set support=3")
        self.receive(b"all\n" + burst(1))
        self.assertEqual(self.window(), ["door hall"])

    def test_what_fits_in_the_fifo_is_kept(self):
        self.loop.write_flash(lambda: self.uart.arrive_with_interrupts_off(burst(2)))
        self.assertEqual(self.ask("!status")["lost"], 0)
        self.assertEqual(self.window(), list(LINES))


class Reporting(WireTest):
    def setUp(self):
        super().setUp()
        self.receive("".join(f"name{number}\n" for number in range(30)).encode())

    def test_a_report_is_of_one_moment_and_costs_no_input(self):
        # More in all than the driver can hold, so the UART has to be drained meanwhile.
        self.terminal.on_write = lambda data: self.uart.arrive(
            b"door hall\n" * 2 * data.count(b"\n")
        )
        said = self.type(b"!report 1 window\n")
        self.terminal.on_write = None
        self.assertEqual((said[0]["last"], len(counts(said))), (30, 30))
        self.assertEqual(len(of_type("transaction", said)), 30)
        self.assertEqual(self.window()[30:], ["door hall"] * 2 * len(said))

    def test_mining_goes_on_while_nobody_reads_the_terminal(self):
        self.ask("!try every=10 support=1")
        self.terminal.room = 0
        began = self.clock.now
        for _ in range(20):
            self.receive(burst(10))
        self.assertEqual(len(self.window()), 230)
        self.assertTrue(self.clock.ticks_diff(self.clock.now, began) < 1000, "it waits only once")
        self.terminal.room = None
        said = self.receive(burst(10))
        self.assertEqual((said[0]["event"], said[1]["last"]), ("unread", 240))
        self.assertEqual(said[-1], {"type": "end", "itemsets": 20})

    def test_a_report_that_is_cut_short_has_no_end_and_spoils_no_later_line(self):
        for room in (20, 400, 2000):  # in its header, its itemsets and its window
            self.terminal.room = room
            self.terminal.typed = b"!report 1 window\n"
            self.run_until_idle()
            self.terminal.room = None
            self.terminal.typed = b"!sync 1\n"
            self.run_until_idle()
            self.assertFalse(b'"end"' in self.terminal.shown)
            self.terminal.shown = self.terminal.shown[room:]
            self.assertEqual([message["type"] for message in self.settle()], ["event", "sync"])

    def test_running_out_of_heap_in_a_report_is_survived_and_the_next_one_is_whole(self):
        def fail(data):
            if b"itemset" in data:
                self.terminal.on_write = None
                raise MemoryError

        self.ask("!try every=40 support=5")
        self.terminal.on_write = fail
        said = self.receive(burst(50))
        kinds = [message["type"] for message in said]
        self.assertEqual(kinds, ["report", "error", "report", "itemset", "itemset", "end"])
        self.assertEqual((said[1]["error"], said[2]["last"]), ("memory", 80))


if __name__ == "__main__":
    unittest.main()
