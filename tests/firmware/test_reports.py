"""What can be asked of a miner, and the settings that it refuses."""

import json
import unittest

from cfpmine import Miner, StaleReport, check_settings
from oracle import Dice, as_text, closed_itemsets, counts, support, table

STREAM = Dice(1).transactions(40, 8, 60)


def mined(text, window=40, memory=16384, **settings):
    miner = Miner(window, memory, **settings)
    miner.feed(text)
    return miner


class Supports(unittest.TestCase):
    def test_no_float_rounding(self):
        miner = mined(b"a b\n" * 7 + b"c\n" * 18)
        for share in (0.28, "28%", "0.28", " 28 % ", "2.8e-1", 7, "7"):
            self.assertEqual(counts(miner.report(share)), table("ab:7 c:18"))
        for share, least in ((1.0, 25), ("100%", 25), (0, 1), (0.0, 1), (1, 1), ("28.1%", 8)):
            self.assertEqual(miner.report(share).min_count, least)

    def test_a_fraction_that_no_decimal_spells(self):
        miner = mined(b"a\n" * 6)
        self.assertEqual([miner.report(n / 6).min_count for n in range(1, 7)], [1, 2, 3, 4, 5, 6])

    def test_nothing_to_report(self):
        self.assertEqual(counts(mined(b"a\n").report(10**12)), {})
        report = mined(b"").report("10%")
        self.assertEqual((report.first, report.last, list(report)), (1, 0, []))

    def test_bad_supports(self):
        miner = mined(b"a\n")
        for bad in (-1, 2.5, "many", "", "-5%", "1e999999999", None, "150%"):
            self.assertRaises(ValueError, miner.report, bad)


class Queries(unittest.TestCase):
    """Each is put to the tree, and to the window of a miner too small for the tree."""

    def setUp(self):
        self.miners = [mined(as_text(STREAM), memory=memory) for memory in (8192, 3152)]
        self.truth = closed_itemsets(STREAM)
        self.assertEqual([miner.algorithm for miner in self.miners], ["cfp-mine", "lc-clostream"])

    def tearDown(self):
        self.truth = self.miners = None

    def test_size_and_containing(self):
        wanted = {"s1", "s4"}
        expected = {s: n for s, n in self.truth.items() if n >= 4 and len(s) > 3 and wanted <= s}
        for miner in self.miners:
            self.assertEqual(counts(miner.report(4, True, 0, 4, wanted)), expected)
            self.assertEqual(counts(miner.report(4, True, 0, 8 / 2, wanted)), expected)
            self.assertEqual(counts(miner.report(1, True, containing="unseen")), {})

    def test_top(self):
        best = sorted((n for s, n in self.truth.items() if len(s) > 1), reverse=True)[:9]
        for miner in self.miners:
            found = list(miner.report(exact=True, top=9, min_size=2))
            self.assertEqual([itemset.count for itemset in found], best)
            self.assertEqual([self.truth[frozenset(itemset.items)] for itemset in found], best)
            self.assertRaises(ValueError, miner.report, top=-1)

    def test_support_while_a_report_is_being_read(self):
        for miner in self.miners:
            for itemset in miner.report(15, True):
                found = miner.support(itemset.items)
                self.assertTrue(found.count <= support(itemset.items, STREAM) <= found.count_max)
            self.assertEqual(miner.support([]).count, 40)

    def test_a_change_during_a_report_is_an_error(self):
        changes = (lambda m: m.add(["s1"]), lambda m: m.adjust(), lambda m: m.reset())
        for miner in self.miners:
            for change in changes:
                readers = iter(miner.report(exact=True)), miner.transactions()
                for reader in readers:
                    next(reader)
                change(miner)
                for reader in readers:
                    self.assertRaises(StaleReport, next, reader)

    def test_two_reports_at_once(self):
        tree, window = ([iter(miner.report(9, True)) for _ in "12"] for miner in self.miners)
        self.assertTrue(all(one.items == other.items for one, other in zip(*tree)))  # noqa: B905
        next(window[0])
        next(window[1])
        self.assertRaises(StaleReport, next, window[0])


class Itemsets(unittest.TestCase):
    def test_names_are_asked_for_as_they_were_added(self):
        miner = Miner()
        miner.add([1, 2])
        miner.add([b"a"])
        self.assertEqual(counts(miner.report(containing=[1])), table("12:1"))
        self.assertEqual(
            [miner.support(names).count for names in ([b"a"], b"a", [2, "1"])], [1] * 3
        )

    def test_they_are_tuples_with_names_and_can_be_written_as_json(self):
        report = mined(b'b "a\n').report()
        self.assertEqual(json.loads(json.dumps(list(report))), [[['"a', "b"], 1, 1]])
        (itemset,) = report
        items, count, count_max = itemset
        self.assertEqual(
            (items, count, count_max), (itemset.items, itemset.count, itemset.count_max)
        )
        self.assertEqual((itemset, hash(itemset)), ((items, 1, 1), hash((items, 1, 1))))


class SearchingTheWindow(unittest.TestCase):
    def test_more_frequent_items_than_a_mask_holds(self):
        stream = Dice(2).transactions(5, 70, 60) + Dice(3).transactions(4, 9, 70)
        miner = mined(as_text(stream), memory=9000, algorithm="window")
        self.assertTrue(counts(miner.report(1, True)) == closed_itemsets(stream))

    def test_each_way_of_narrowing_on_dense_sparse_and_mixed_lines(self):
        dense, sparse = Dice(4).transactions(14, 7, 60), Dice(5).transactions(14, 80, 7)
        for stream in (dense * 2, sparse, [a + b for a, b in zip(dense, sparse)]):  # noqa: B905
            miner = mined(as_text(stream), memory=9000, algorithm="window")
            truth = closed_itemsets(stream)
            for least, size, wanted in (
                (1, 1, ()),
                (2, 3, ()),
                (1, 5, ("s1",)),
                (3, 1, ("s2", "s5")),
            ):
                due = {s: n for s, n in truth.items() if n >= least and len(s) >= size}
                due = {s: n for s, n in due.items() if set(wanted) <= s}
                self.assertTrue(counts(miner.report(least, True, 0, size, wanted)) == due)
                best = [itemset.count for itemset in miner.report(least, True, 4, size, wanted)]
                self.assertEqual(best, sorted(due.values(), reverse=True)[:4])

    def test_a_billion_closed_itemsets(self):
        items = [f"i{number}" for number in range(30)]
        lines = [[item for item in items if item != absent] for absent in items]
        miner = mined(as_text(lines), 30, 4096 + 1024)
        expected = {frozenset([item]): 29 for item in items}
        self.assertEqual(counts(miner.report("95%", exact=True)), expected)
        self.assertEqual(counts(miner.report(exact=True, top=30)), expected)


class ImpossibleSettings(unittest.TestCase):
    def message(self, make=check_settings, **settings):
        try:
            make(**settings)
        except ValueError as error:
            return str(error)
        self.fail("accepted")

    def test_each_names_a_value_that_works(self):
        self.assertIn("from 1 to 30000", self.message(window=0, algorithm="cfp-mine"))
        self.assertIn("lc-clostream", self.message(algorithm="apriori"))
        self.assertIn("0.01", self.message(epsilon=0.2, support="10%"))
        self.assertIn("0.1", self.message(epsilon=1.0))
        self.assertIn("10%", self.message(support="150%"))
        least = int(self.message(window=5000, memory=4096).split("from ")[1].split()[0])
        self.assertEqual(counts(mined(b"a\n", 5000, least).report()), table("a:1"))

    def test_a_miner_refuses_a_setting_that_it_would_ignore(self):
        self.assertIn("report", self.message(Miner, support="90%"))
        self.assertRaises(TypeError, Miner, windows=5)
