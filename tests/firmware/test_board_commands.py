"""The console's commands."""

import unittest

from cfpmine import __version__
from fake_board import BoardTest, counts, of_type


class ConsoleTest(BoardTest):
    def setUp(self):
        super().setUp()
        self.greeting = self.boot()
        self.type(b"x a\nx b\nx a\n")


class Reports(ConsoleTest):
    def test_a_report_is_a_header_its_itemsets_and_an_end(self):
        said = self.type(b"!report 1\n")
        header = said[0]
        self.assertEqual((header["type"], header["first"], header["last"]), ("report", 1, 3))
        self.assertEqual(counts(said), {"x": 3, "a x": 2, "b x": 1})
        self.assertEqual(said[-1], {"type": "end", "itemsets": 3})
        self.assertFalse("count_max" in said[1] or "top" in header)

    def test_the_support_is_a_count_a_share_or_the_setting(self):
        self.ask("!try support=3 top=0")
        for word, least in (("2", 2), ("50%", 2), ("0.1", 1), ("1.0", 3), ("", 3)):
            self.assertEqual(self.type(f"!report {word}\n".encode())[0]["min_count"], least)

    def test_narrowing_is_applied_and_echoed(self):
        said = self.type(b"!report top=1 1 min_size=2\n")
        self.assertEqual((said[0]["top"], said[0]["min_size"], counts(said)), (1, 2, {"a x": 2}))
        said = self.type(b"!report 1 containing=b containing=x\n")
        self.assertEqual((said[0]["containing"], counts(said)), (["b", "x"], {"b x": 1}))

    def test_the_window_comes_inside_its_report(self):
        said = self.type(b"!report 1 exact window\nlater\n")
        held = [sorted(message["items"]) for message in of_type("transaction", said)]
        self.assertEqual(held, [["a", "x"], ["b", "x"], ["a", "x"]])
        self.assertEqual(said[-1]["type"], "end")

    def test_an_approximate_report_says_so_and_bounds_each_count(self):
        self.ask("!try algorithm=lc-clostream epsilon=0.05")
        said = self.type(b"b\n" * 40 + b"a\n" * 20 + b"!report 10\n")
        self.assertIs(of_type("report", said)[0]["exact"], False)
        bounds = {m["items"][0]: (m["count"], m["count_max"]) for m in of_type("itemset", said)}
        self.assertEqual(sorted(bounds), ["a", "b"])
        self.assertTrue(bounds["a"][0] <= 20 <= bounds["a"][1])


class Others(ConsoleTest):
    def test_it_starts_with_its_version(self):
        self.assertEqual(
            self.greeting, [{"type": "event", "event": "start", "version": __version__}]
        )

    def test_support_of_any_itemset(self):
        expected = {"count": 2, "count_max": 2, "exact": True, "first": 1, "last": 3}
        self.assertEqual(self.ask("!support a"), dict(expected, type="support", items=["a"]))

    def test_status(self):
        status = self.ask("!status")
        self.assertEqual((status["last"], status["lost"], status["version"]), (3, 0, __version__))

    def test_adjust_changes_no_answer(self):
        self.assertEqual(self.ask("!adjust")["event"], "adjust")
        self.assertEqual(counts(self.type(b"!report 2\n")), {"x": 3, "a x": 2})

    def test_reset_forgets_all_lines(self):
        self.assertEqual(self.ask("!reset")["event"], "reset")
        self.assertEqual(self.window(), [])

    def test_help_names_every_command(self):
        names = {word for word in self.ask("!help")["commands"].split() if word[0] == "!"}
        expected = "!report !stop !support !status !adjust !reset !set !try !reload !save !sync"
        expected += " !baseline !mqtt"
        self.assertEqual(names, set(expected.split()))

    def test_sync_answers_after_all_before_it_and_before_all_after_it(self):
        said = self.type(b"a\n" * 200 + b"!status\r\n!sync 7\r\nb\n!status\n")
        self.assertEqual([m.get("last", m.get("token")) for m in said], [203, "7", 204])

    def test_enq_is_acknowledged_even_inside_a_line(self):
        self.assertEqual(self.type(b"do\x05or\x05"), [{"type": "ack"}] * 2)
        self.type(b"\n")
        self.assertEqual(self.window()[-1], "door")

    def test_a_bad_command_is_refused_and_changes_nothing(self):
        for line in (
            b"!",
            b"!frobnicate",
            b"!reset now",
            b"!report lots",
            b"!report 10 20",
            b"!report top=-1",
            b"!report top",
            b"!report containing=",
            b"!report \xff",
            b"!sync \xed\xa0\x80",
            b"!sync \xc2\x9b2J",
            b"!reset" + b" " * 3000 + b"now",
        ):
            said = self.type(line + b"\n")
            self.assertEqual([message.get("error") for message in said], ["command"], line)
        self.assertEqual(len(self.window()), 3)


if __name__ == "__main__":
    unittest.main()
