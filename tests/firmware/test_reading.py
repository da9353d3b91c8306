"""Lines and lists of names on their way into the miner."""

import unittest

from cfpmine import BadLine, Miner, check_settings
from oracle import Dice, as_text, closed_itemsets, counts


class ReadingTest(unittest.TestCase):
    def make(self, memory=8192, **settings):
        self.errors = []
        self.miner = Miner(20, memory, self.hear, **settings)
        return self.miner

    def hear(self, message):
        if message["type"] == "error":
            self.errors.append(message["message"])

    def window(self):
        return [" ".join(names) for names in self.miner.transactions()]


class Syntax(ReadingTest):
    def test_lines_however_they_are_cut(self):
        text = "a,b;;\tc \r\n\n# a note\n - \rküche 0 00\n,;\na a - #\n-x\n".encode()
        for piece in (1, 2, 5, len(text)):
            miner = self.make()
            for at in range(0, len(text), piece):
                miner.feed(text[at : at + piece])
                miner.feed(b"")
            self.assertEqual(self.window(), ["a b c", "", "0 00 küche", "# - a", "-x"])
            self.assertEqual((miner.last, self.errors), (5, []))

    def test_an_unfinished_line_waits_while_others_are_added(self):
        miner = self.make()
        miner.feed(b"door la")
        miner.add(["x" * 60, "y" * 60, "z" * 60])
        miner.adjust()
        miner.feed("mp\n")
        self.assertEqual(self.window()[1], "door lamp")

    def test_a_line_that_begins_like_the_one_before_is_no_repeat(self):
        self.make().feed(b"a b\na b\na bc\na b c\na\na\nb a\na b\n")
        self.assertEqual(self.window(), ["a b", "a b", "a bc", "a b c", "a", "a", "a b", "a b"])

    def test_added_names_are_taken_as_they_are(self):
        miner = self.make()
        miner.add(("whole milk", "#1", "!", "温度", 7, b"raw", ""))
        miner.add(name for name in "-")
        miner.add([])
        first = ["!", "#1", "7", "raw", "whole milk", "温度"]
        self.assertEqual(list(miner.transactions()), [first, ["-"], []])
        self.assertRaises(TypeError, miner.add, "door")

    def test_take_stops_at_a_limit_a_command_and_an_unfinished_line(self):
        miner = self.make()
        text = b"a\nb\n!status\nc\nd"
        self.assertEqual((miner.take(text, 0, len(text), 1), miner.taken), (2, 1))
        self.assertEqual((miner.take(text, 2, len(text), 0, True), miner.taken), (4, 1))
        self.assertEqual((miner.take(text, 4, len(text), 0, True), miner.taken), (4, 0))
        self.assertEqual((miner.take(text, 12, len(text)), miner.taken), (14, 1))
        self.assertEqual((self.window(), self.errors), (["a", "b", "c"], []))

    def test_of_a_dict_only_the_names_that_are_on_are_active(self):
        miner = self.make()
        miner.add({"door": 1, "pir": 0, "lamp": True, "fan": False, "gone": None, "mode": "eco"})
        self.assertEqual(self.window(), ["door lamp mode=eco"])

    def test_a_listener_that_raises_leaves_no_trace_after_a_reset(self):
        miner = Miner(20, 8192, lambda event: 1 // 0)
        self.assertRaises(ZeroDivisionError, miner.take, b"\x01\n", 0, 2, commands=True)
        miner.reset()
        self.assertRaises(ZeroDivisionError, miner.feed, b"!x\n")
        self.assertEqual(miner.status()["refused"], 1)

    def test_wide_lines_among_narrow_ones(self):
        stream = Dice(3).transactions(3, 44, 90) + Dice(4).transactions(3, 44, 55)
        self.make(16384).feed(as_text(stream))
        self.assertEqual(counts(self.miner.report()), closed_itemsets(stream))

    def test_endless_new_names_are_recycled(self):
        miner = self.make()
        for number in range(1500):
            miner.add(["always", f"visitor_{number}"])
        self.assertEqual((miner.algorithm, miner.status()["switches"]), ("cfp-mine", 0))
        self.assertEqual(counts(miner.report(2)), {frozenset(["always"]): 20})


class Refusals(ReadingTest):
    def assert_refused(self, line, cause):
        for piece in (7, 4096):
            miner = self.make()
            text = b"before\nfine " + line + b"\nafter\n"
            for at in range(0, len(text), piece):
                miner.feed(text[at : at + piece])
            self.assertEqual(self.window(), ["before", "after"])
            self.assertEqual((miner.status()["refused"], len(self.errors)), (1, 1))
            self.assertIn(cause, self.errors[0])

    def test_what_is_not_text(self):
        controls = (b"\x00", b"a\x03", b"\x1b[0m", b"\x7f", b"\xc2\x9b")
        broken = (b"\x80", b"\xc3", b"\xc3a", b"\xc0\xaf", b"\xe0\x9f\xbf", b"\xff\xbf\xbf\xbf")
        no_characters = (b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xf0\x8f\xbf\xbf")
        for name in controls + broken + no_characters:
            self.assert_refused(name, "UTF-8")

    def test_the_edges_of_unicode_are_text(self):
        names = [chr(code) for code in (0x7E, 0xA0, 0x7FF, 0x800, 0xE000, 0x10000, 0x10FFFF)]
        self.make().add(names)
        self.assertEqual(list(self.miner.transactions()), [names])

    def test_past_the_limits(self):
        self.assert_refused(b"n" * 64, "63 bytes")
        self.assert_refused(" ".join(str(number) for number in range(100)).encode(), "items")
        self.assert_refused(b"a " * 3000, "line is longer")

    def test_a_command_is_no_data(self):
        self.make().feed(b"!reset\na\n")
        self.assertEqual((self.window(), len(self.errors)), (["a"], 1))

    def test_the_default_limits_are_reached_and_can_be_raised(self):
        for items, length, settings in ((100, 63, {}), (150, 9, {"max_items": 150})):
            names = [f"{number:03}" + "n" * (length - 3) for number in range(items)]
            miner = self.make(32768, **settings)
            text = as_text([names])
            miner.feed(text[:-9])
            miner.feed(text[-9:])
            self.assertEqual(counts(miner.report()), {frozenset(names): 1})
            miner = self.miner = None

    def test_add_raises_and_changes_nothing(self):
        miner = self.make()
        for names in (["a", "b\nc"], ["a\0b"], ["n" * 64], ["a"] * 5000):
            self.assertRaises(BadLine, miner.add, names)
        self.assertEqual((miner.last, self.window()), (0, []))

    def test_long_names_can_follow_a_line_that_was_too_long(self):
        miner = self.make()
        for _ in range(40):
            miner.feed(b"x" * 100)
        miner.feed(b"\n")
        for number in range(60):
            names = [f"{number}{letter * 50}" for letter in "abcd"]
            miner.add(names)
            self.assertEqual(miner.support(names).count, 1)

    def test_a_megabyte_with_no_line_end(self):
        miner = self.make()
        noise = b"x" * 1024
        for _ in range(1024):
            miner.feed(noise)
        miner.feed(b"\nnext\n")
        self.assertEqual((self.window(), len(self.errors)), (["next"], 1))


class Levels(ReadingTest):
    def levels_of(self, low, high, readings):
        miner = self.make(levels={"t": (low, high), "tt": (0, 1)})
        miner.feed(as_text([["t=" + reading] for reading in readings.split()]))
        return " ".join(name[2:] for name in self.window())

    def test_an_edge_belongs_to_the_level_below(self):
        readings = "18.4 18.5 18.500 18.5000000000001 +22 2.2e1 22.01 1E9 0"
        expected = "low low low mid mid mid high high low"
        self.assertEqual(self.levels_of("18.5", "22", readings), expected)

    def test_below_zero(self):
        readings = "-10 -5 -5.0000000001 -4.99 -.001 -0 0.0 1e-99999 5."
        expected = "low low low mid mid mid mid high high"
        self.assertEqual(self.levels_of("-5", "0", readings), expected)

    def test_what_is_no_reading_is_no_item_unless_it_is_a_level(self):
        self.assertEqual(self.levels_of(1, 2, "on . - 1e 1e+ 1.2.3 12a high").split(), ["high"])

    def test_levels_outlive_a_reset_and_a_collection(self):
        miner = self.make(levels={"t": (1, 2), "tt": (5, 6)})
        miner.reset()
        miner.adjust()
        miner.add(["tt=3", "t=3", "u=3"])
        self.assertEqual(self.window(), ["t=high tt=low u=3"])

    def test_a_bad_sensor_name_is_refused_before_any_miner_is_made(self):
        for sensor in ("\x06t", "t\x7f", "t\x85"):
            self.assertRaises(ValueError, check_settings, levels={sensor: (1, 2)})

    def test_bad_edges(self):
        for edges in ((2, 1), (1,), (1, 2, 3), (1, 3, 2, 4), ("x", 2), ("1.000000001", 2)):
            self.assertRaises(ValueError, self.make, levels={"t": edges})


class Steps(ReadingTest):
    def test_lines_merge_until_the_step_ends(self):
        miner = self.make(stepped=True)
        miner.feed(b"a b\nb c\nbad \x01\n-\n")
        miner.adjust()
        miner.add(["d"])
        self.assertEqual(miner.last, 0)
        miner.end_step()
        miner.end_step()
        self.assertEqual(self.window(), ["a b c d", ""])
