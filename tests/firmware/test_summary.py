"""What a summary promises. tests/host/test_summary_quality.py shows how well it chooses."""

import unittest

from cfpmine import Inexact, Miner, StaleReport
from fake_board import BoardTest, of_type
from marks import large_heap
from oracle import Dice, as_text, check, support

PUMP, ALARM = ("flow", "motor", "valve"), ("horn", "lamp")


def simulated(lines=60, names=6, sensors=6):
    """Two patterns among noise. The first line's `names` use up the bits of the lines' masks."""
    stream = [[f"s{item}" for item in range(names)]] + Dice(1).transactions(lines, sensors, 25)
    for number, line in enumerate(stream[1:]):
        line += list(PUMP * (number % 3 == 0) + ALARM * (number % 5 == 0)) + ["power"]
    return stream


def mined(stream, window=61, memory=24_000, **settings):
    miner = Miner(window, memory, min_free=0, **settings)
    miner.feed(as_text(stream))
    return miner


def named(report):
    return [tuple(name for name in each.items if name != "power") for each in report]


class Promises(unittest.TestCase):
    def test_its_itemsets_are_closed_exact_and_best_first_however_they_are_stored(self):
        for names in (6, 29, 40):
            for algorithm in ("window", "cfp-mine"):
                stream = simulated(names=names)
                summary = mined(stream, algorithm=algorithm).report(summary=10)
                self.assertEqual(named(summary), [PUMP, ALARM])
                for each in summary:
                    self.assertIn("power", each.items)
                    self.assertEqual(
                        (each.count, each.count_max), (support(each.items, stream),) * 2
                    )
                    expected = len(stream)
                    for name in each.items:
                        expected *= support([name], stream) / len(stream)
                    self.assertAlmostEqual(each.expected / expected, 1, 4)

    def test_its_header_says_what_it_is(self):
        header = mined(simulated()).report(summary=3).header()
        self.assertEqual((header["kind"], header["summary"], header["exact"]), ("summary", 3, True))

    def test_it_is_of_the_window_alone(self):
        miner = mined([["x", "y"], []] * 30 + simulated())
        self.assertEqual(named(miner.report(summary=10)), [PUMP, ALARM])

    @large_heap
    def test_mining_goes_on_as_if_nobody_had_asked(self):
        stream = simulated(90, names=29, sensors=16)
        for algorithm, memory in (("window", 8000), ("cfp-mine", 24_000), ("auto", 5000)):
            miner = Miner(30, memory, min_free=0, algorithm=algorithm, max_items=30, max_name=7)
            for end in range(13, 92, 13):
                miner.feed(as_text(stream[end - 13 : end]))
                list(miner.report(summary=5))
                self.assertEqual(
                    miner.support(["flow"]).count, support(["flow"], stream[:end][-30:])
                )
                check(miner.report(3, approximate=True), stream[:end])
            self.assertEqual(miner.status()["switches"] > 0, algorithm == "auto")

    def test_a_callback_that_raises_leaves_the_miner_whole(self):
        stream = simulated(names=40)
        miner = mined(stream)
        miner.on_wait = lambda: 1 // 0
        with self.assertRaises(ZeroDivisionError):
            list(miner.report(summary=1))
        miner.on_wait = None
        miner.feed(as_text(stream[:9]))
        check(miner.report(5), stream + stream[:9])

    def test_the_miner_may_be_asked_while_it_is_read_but_not_changed(self):
        miner = mined(simulated(), algorithm="window")
        summary = miner.report(summary=10)
        self.assertEqual([miner.support(each.items).count for each in summary], [20, 12])
        miner.add(["flow"])
        with self.assertRaises(StaleReport):
            list(summary)

    def test_where_nothing_stands_out_it_is_empty(self):
        names = [f"i{number}" for number in range(30)]
        all_but_one = [[name for name in names if name != absent] for absent in names]
        for stream in ([], [[]] * 9, [["a", "b"]] * 50, [["a", "b"], ["c"]], all_but_one):
            miner = mined(stream, algorithm="window")
            self.assertEqual(list(miner.report(summary=10)), [])
            self.assertEqual(list(miner.report(summary=10, containing="a")), [])


class Options(unittest.TestCase):
    def ask(self, *question, summary=10, **options):
        return named(mined(simulated()).report(*question, summary=summary, **options))

    def test_each_narrows_it(self):
        self.assertEqual(self.ask(summary=1), [PUMP])
        self.assertEqual(self.ask("25%"), [PUMP])
        self.assertEqual(self.ask(min_size=4), [PUMP])
        self.assertEqual(self.ask(containing="horn"), [ALARM])
        self.assertEqual(self.ask(containing=ALARM), [ALARM])

    def test_what_no_pattern_has_gives_none(self):
        for names in (["s1"], ["absent"], [f"s{item}" for item in range(6)] + list(PUMP + ALARM)):
            self.assertEqual(self.ask(containing=names), [])
        self.assertEqual(self.ask(min_size=5), [])

    def test_what_makes_no_sense_is_refused(self):
        for options in ({"top": 3}, {"approximate": True}, {"summary": -1}, {"summary": "3"}):
            with self.assertRaises(ValueError):
                self.ask(**options)

    def test_with_no_window_there_is_none(self):
        with self.assertRaises(Inexact):
            mined(simulated(), algorithm="lc-clostream").report(summary=3)


class OnTheConsole(BoardTest):
    def test_a_summary_has_expected_counts_and_ignores_the_support_setting(self):
        self.boot(algorithm="window", support="90%")
        self.type('a"b é\n-\n-\n'.encode() * 10)
        header, itemset, end = self.type(b"!report summary=5\n")
        self.assertEqual(
            (header["kind"], header["summary"], header["min_count"]), ("summary", 5, 1)
        )
        self.assertAlmostEqual(itemset.pop("expected"), 3.333, 4)
        self.assertEqual(itemset, {"type": "itemset", "items": ['a"b', "é"], "count": 10})
        self.assertEqual(end, {"type": "end", "itemsets": 1})
        self.assertEqual(self.ask("!report summary=5 11")["itemsets"], 0)
        self.assertEqual(len(of_type("transaction", self.type(b"!report summary=5 window\n"))), 30)

    def test_a_stop_ends_the_search_and_mining_goes_on(self):
        self.boot(algorithm="window")
        self.type(as_text(simulated()))
        said = self.type(b"!report summary=5\n!stop\nflow\n")
        self.assertEqual([each.get("error") for each in said], [0, "stopped"])
        self.assertEqual(self.ask("!support flow")["count"], 21)

    def test_a_periodic_report_is_a_summary_while_the_window_is_held(self):
        self.boot(algorithm="window", every=61, summary=1)
        header, itemset, _ = self.type(as_text(simulated()))
        self.assertEqual((header["kind"], itemset["count"]), ("summary", 20))
        self.boot(algorithm="lc-clostream", every=61, summary=1, top=2)
        header = of_type("report", self.type(as_text(simulated())))[0]
        self.assertEqual((header.get("kind"), header["top"]), (None, 2))
        self.assertEqual(self.ask("!report summary=1")["error"], "inexact")
