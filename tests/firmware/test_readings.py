"""Sensors' values: the styles of line, means, values that cannot be read, and the two guards."""

import unittest

from cfpmine import BadLine, Miner, check_settings
from fake_board import Board
from sketch_lines import DESCRIPTION, LONG, SAME, VARIED
from test_heap import real_heap, under_heap_lock


class MinerTest(unittest.TestCase):
    def make(self, **settings):
        self.events = []
        self.miner = Miner(50, 12_000, self.events.append, algorithm="window", **settings)
        return self.miner

    def window(self):
        return [" ".join(sorted(names)) for names in self.miner.transactions()]

    def said(self):
        return [event.get("event") or event["error"] for event in self.events]

    def unreadable(self):
        return self.miner.status()["unreadable"]


class Styles(MinerTest):
    def test_every_style_gives_the_same_transaction(self):
        self.make(**DESCRIPTION).feed("\r\n".join(SAME) + "\r\n")
        self.assertEqual(self.window(), ["door temp=mid"] * len(SAME))
        self.assertEqual((self.unreadable(), self.events), (0, []))

    def test_words_units_and_values_that_cannot_be_read(self):
        miner = self.make(**DESCRIPTION)
        for line, items, unreadable in VARIED:
            miner.reset()
            miner.feed(line + "\n")
            expected = (line, [] if items is None else [items], unreadable)
            self.assertEqual((line, self.window(), self.unreadable()), expected)

    def test_a_line_may_come_a_byte_at_a_time(self):
        miner = self.make(**DESCRIPTION)
        for byte in "\n".join(SAME + [""]).encode():
            miner.feed(bytes([byte]))
        self.assertEqual(self.window(), ["door temp=mid"] * len(SAME))

    def test_a_long_line_is_taken_whole_or_not_at_all(self):
        self.make(max_items=31, **DESCRIPTION).feed(f"{LONG} door=1 x=nan\n{LONG}\n{'1,' * 90}\n")
        self.assertEqual([len(names) for names in self.miner.transactions()], [31])
        self.assertEqual((self.said(), self.unreadable()), (["bad-line", "unreadable"], 1))

    def test_four_edges_add_below_and_above(self):
        miner = self.make(levels={"t": "-10,-1.5,2e1,1000"})
        miner.feed("t=-10\nt=-9.99\nt=-1.5\nt=20\nt=1000\nt=1000.0001\nt=Above\n")
        levels = "below low low mid high above above".split()
        self.assertEqual(self.window(), ["t=" + level for level in levels])
        miner = self.make(levels={"t": (0, 1, 2, 3)}, stepped=True)
        miner.feed("t=2\nt=5\n")
        miner.end_step()
        self.assertEqual(self.window(), ["t=above"])

    def test_a_column_may_be_skipped(self):
        self.make(input="readings", columns=["-", "door"]).feed("2024-03-14T10:00:00,1\n")
        self.assertEqual((self.window(), self.unreadable()), (["door"], 0))

    def test_names_given_one_by_one_are_not_parsed(self):
        miner = self.make(**DESCRIPTION)
        miner.add(["a b: 3", "temp=30", "-"])
        miner.add({"temp": float("nan")})
        self.assertEqual(self.window(), ["- a b: 3 temp=high", ""])
        self.assertRaises(BadLine, miner.add, ["temp=1", "\x01"])

    def test_a_float_is_read_as_it_was_typed(self):
        miner = Miner(10, 8192, levels={"t": (0.07, 1.5)})
        miner.add({"t": 0.07, "v": 0.009, "w": 21.0})
        self.assertEqual(sorted(next(miner.transactions())), ["t=low", "v=0.009", "w=21.0"])

    def test_settings_that_cannot_work(self):
        self.assertRaises(ValueError, check_settings, input="json")
        self.assertRaises(ValueError, check_settings, input="readings", columns="a\x01")
        self.assertRaises(ValueError, check_settings, levels={"t": "words"})

    @real_heap
    def test_nothing_is_allocated(self):
        text = "\n".join(SAME + [line for line, _, _ in VARIED] + [LONG, ""]).encode()
        for stepped in (False, True):
            miner = self.make(stepped=stepped, **DESCRIPTION)
            under_heap_lock(miner.feed, text * 5)
            under_heap_lock(Miner.end_step, miner)
            self.assertEqual(self.unreadable(), 5 * sum(count for _, _, count in VARIED))


class Items(MinerTest):
    def test_a_value_that_cannot_be_read_is_counted_and_invents_no_item(self):
        miner = self.make(levels={"temp": (18, 22)})
        miner.feed("temp=nan door\ntemp=ovf\n" + "temp=21,5 door\n" * 3 + "temp=21,door,5\n")
        self.assertEqual(self.window(), ["door", "", "door", "door", "door", "5 door temp=mid"])
        self.assertEqual((self.unreadable(), self.said()), (5, ["unreadable"]))

    def test_raw_readings_bring_one_notice_that_says_what_to_set(self):
        for style in ("Temp:23.%d", "Temp: 23.%d", "A0:51%d", '{"door":true,"n":%d}', "23.%d,1"):
            miner = self.make()
            for number in range(10):
                miner.feed(style % number + "\n")
            self.assertEqual((self.said(), miner.last), (["raw-readings"], 10))
            self.assertIn("input=readings", self.events[0]["message"])

    def test_ordinary_names_bring_none(self):
        self.make().feed("1 20 300\nlight.hall zone:a people=2 St. {x}\n")
        self.assertEqual(self.events, [])


class Steps(MinerTest):
    def step(self, readings):
        self.miner.feed("".join(f"t={reading}\n" for reading in readings.split()))
        self.miner.end_step()
        return self.window()[-1]

    def test_the_readings_of_a_step_give_one_level_of_their_mean(self):
        for kind in ("items", "readings"):
            self.make(levels={"t": (15, 25)}, stepped=True, input=kind)
            self.assertEqual(self.step("10.5 20.5 30.5"), "t=mid")
            self.assertEqual(self.step(""), "")
            self.assertEqual(self.step("nan 30"), "t=high")

    def test_a_mean_on_an_edge_is_exact(self):
        self.make(levels={"t": ("-0.1", "0.2")}, stepped=True)
        self.assertEqual(self.step("0.1 0.2 0.3"), "t=mid")
        self.assertEqual(self.step("0.1 0.2 0.30001"), "t=high")
        self.assertEqual(self.step("-9999.9 9999.7"), "t=low")
        self.assertEqual(self.step("-9999.9 9999.71"), "t=mid")

    def test_a_line_counts_once_though_it_had_to_wait_for_room_and_a_refused_one_never(self):
        miner = self.make(levels={"t": (1, 1)}, stepped=True)
        for number in range(300):
            miner.feed(f"t=2 {'n' * 40}{number}\nt=9 \x01\n")
            self.assertEqual(self.step("0"), f"{'n' * 40}{number} t=low")


class OnABoard(Board):
    def transactions(self):
        said = self.type(b"!report 1 window\n")
        return [" ".join(sorted(each["items"])) for each in said if each["type"] == "transaction"]

    def test_the_settings_turn_readings_on_for_the_uart_and_the_console(self):
        self.boot(uart=1)
        self.ask("!try input=readings level.temp=18,22 columns=temp,door")
        self.receive(b'21.5,1\r\n{"type":"dht","temp":30}\r\n')
        self.type(b'{"temp":21.5,"door":true}\n')
        expected = ["door temp=mid", "temp=high type=dht", "door temp=mid"]
        self.assertEqual(self.transactions(), expected)

    def test_its_own_output_is_never_mined_nor_answered(self):
        self.boot()
        self.terminal.typed = b"a {b} c}d\n\x01\n!report 1 window\n!status\n!set\n!help\n!x\n"
        self.run_until_idle()
        lines, self.terminal.shown = self.terminal.shown.splitlines(), b""
        self.assertTrue(len(lines) > 8)
        for kind in ("items", "readings"):
            self.ask("!try window=9 input=" + kind)
            for line in lines:
                ends = [line[at:] for at in range(len(line)) if line[at] != ord("!")]
                self.assertEqual(self.type(b"\r\n".join(ends + [b"half typed" + line, b""])), [])
            self.assertEqual(self.transactions(), [])

    def test_other_braces_are_data(self):
        self.boot()
        self.type(b"a {b}\nc} \n")
        self.assertEqual(self.transactions(), ["a {b}", "c}"])
