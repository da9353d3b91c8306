"""Saving a miner, and loading it into one with the same settings or with others."""

import binascii
import io
import struct
import unittest

from cfpmine import Miner, StaleReport
from cfpmine.checkpoint import BadCheckpoint
from marks import large_heap
from oracle import Dice, as_text, check

CALM = [line for line in Dice(1).transactions(30, 5, 50) for _ in range(1 + len(line) % 3)]
DENSE = Dice(2).transactions(50, 9, 60)
SPARSE = [[f"name-{line}-{item}" for item in range(3)] + ["all"] for line in range(80)]


def fed(stream, *sizes, **settings):
    miner = Miner(*sizes, max_items=16, min_free=0, **settings)
    miner.feed(as_text(stream))
    return miner


def saved(miner):
    file = io.BytesIO()
    miner.save(file)
    return file.getvalue()


def loaded(data, *sizes, **settings):
    miner = fed([["other"]], *sizes, **settings)
    miner.load(io.BytesIO(data))
    return miner


def window(miner):
    return list(miner.transactions())


def said(miner):
    reports = (miner.report(approximate=approximate) for approximate in (False, True))
    return [(each.header(), sorted(map(str, each))) for each in reports] + window(miner)


def with_chunk(data, tag, content):
    """The checkpoint with one more chunk at its end, and a checksum that is right."""
    body = data[:-12] + struct.pack("<4sI", tag, len(content)) + content
    return body + b"csum" + struct.pack("<II", 4, binascii.crc32(body))


class SameSettings(unittest.TestCase):
    def goes_on_alike(self, stream, running, *sizes, **settings):
        miner = fed(stream, *sizes, **settings)
        self.assertEqual(miner.algorithm, running)
        twin = loaded(saved(miner), *sizes, **settings)
        self.assertEqual(said(twin), said(miner))
        for each in (miner, twin):
            each.feed(as_text(stream[:12]))
            check(each.report(5, approximate=True), stream + stream[:12])
        return twin

    def test_an_empty_miner(self):
        self.goes_on_alike([], "cfp-mine", 20, 8192)

    def test_the_tree_of_a_window_that_has_slid(self):
        self.goes_on_alike(CALM, "cfp-mine", 20, 8192)

    def test_a_window_alone_that_is_not_full(self):
        self.goes_on_alike(CALM, "window", 500, 8192, algorithm="window")

    @large_heap
    def test_a_table_with_its_window(self):
        twin = self.goes_on_alike(DENSE, "lc-clostream", 45, 5000)
        self.assertTrue(twin.report().window and twin.report(approximate=True).error)

    @large_heap
    def test_a_table_alone(self):
        twin = self.goes_on_alike(DENSE, "lc-clostream", 45, 4096, algorithm="lc-clostream")
        self.assertTrue(twin.report().error)

    def test_any_name_and_a_moment_with_none(self):
        miner = Miner(9, 8192)
        for names in (["a b", "!c", "#", "-", 'é"温', "x" * 63], [], ["-"]):
            miner.add(names)
        self.assertEqual(said(loaded(saved(miner), 9, 8192)), said(miner))

    def test_saving_leaves_an_unfinished_line_and_step_alone(self):
        miner = Miner(9, 8192, stepped=True)
        miner.feed("a\nb lo")
        saved(miner)
        miner.feed("ng\n")
        miner.end_step()
        self.assertEqual(window(miner), [["a", "b", "long"]])

    def test_a_file_that_fails_leaves_the_miner_whole(self):
        class FullDisk:
            def write(self, data):
                if bytes(data[:4]) == b"wind":
                    raise OSError(28)

        miner = fed(CALM, 20, 8192)
        self.assertRaises(OSError, miner.save, FullDisk())
        miner.feed(as_text(CALM))
        check(miner.report(), CALM + CALM)

    def test_loading_spoils_a_report_in_progress(self):
        miner = fed(CALM, 20, 8192)
        report = miner.report()
        miner.load(io.BytesIO(saved(miner)))
        self.assertRaises(StaleReport, list, report)

    def test_two_can_share_a_file(self):
        first, second = fed(CALM, 20, 8192), fed(CALM[:9], 20, 8192)
        file, twin = io.BytesIO(saved(first) + saved(second)), Miner(20, 8192)
        for miner in (first, second):
            twin.load(file)
            self.assertEqual(said(twin), said(miner))


class OtherSettings(unittest.TestCase):
    def test_a_shorter_window_keeps_the_newest_and_a_longer_one_all(self):
        data = saved(fed(CALM, 40, 8192))
        for length in (1, 7, 40, 99):
            miner = loaded(data, length, 8192)
            self.assertEqual(window(miner), CALM[-min(length, 40) :])
            check(miner.report(), CALM)

    def test_a_small_budget_keeps_the_newest_that_fit(self):
        data = saved(fed(SPARSE, 80, 24_000))
        for algorithm in ("auto", "window"):
            report = loaded(data, 80, 4096, algorithm=algorithm).report()
            self.assertTrue(report.exact and 10 < report.last - report.first < 79)
            check(report, SPARSE)

    @large_heap
    def test_a_small_table_has_a_larger_error_that_is_true(self):
        large = fed(DENSE, 1, 12_000, algorithm="lc-clostream")
        report = loaded(saved(large), 1, 3500, algorithm="lc-clostream").report()
        self.assertTrue(large.report().error < report.error < 15)
        check(report, DENSE)

    def test_a_window_becomes_a_table(self):
        report = loaded(saved(fed(CALM, 20, 8192)), 5, 8192, algorithm="lc-clostream").report()
        self.assertEqual((report.last - report.first, report.exact), (19, True))
        check(report, CALM)

    def test_a_table_alone_gives_a_window_nothing_but_the_position(self):
        data = saved(fed(DENSE, 1, 4096, algorithm="lc-clostream"))
        miner = loaded(data, 20, 8192, algorithm="cfp-mine")
        self.assertEqual((miner.last, window(miner)), (len(DENSE), []))

    def test_the_window_ends_at_a_line_that_would_now_be_refused(self):
        data = saved(fed([["a"], ["far-too-long"], ["b"], ["a"]], 9, 8192))
        self.assertEqual(window(loaded(data, 9, 8192, max_name=5)), [["b"], ["a"]])

    def test_other_edges_are_refused_since_the_names_would_mislead(self):
        data = saved(fed([["t=5"]], 9, 9000, levels={"t": "1,9.0"}))
        for levels in ({}, {"t": (1, 9), "u": (2, 3)}):
            self.assertEqual(window(loaded(data, 9, 9000, levels=levels)), [["t=mid"]])
        self.assertRaises(BadCheckpoint, lambda: loaded(data, 9, 9000, levels={"t": (1, 4)}))


class Damage(unittest.TestCase):
    def test_each_cut_and_each_flipped_bit_is_refused_and_changes_nothing(self):
        data, miner = saved(fed(CALM[:6], 20, 8192)), fed(CALM, 20, 8192)
        before = said(miner)
        for at in range(len(data)):
            flipped = data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]
            for damaged in (data[:at], flipped):
                self.assertRaises(BadCheckpoint, miner.load, io.BytesIO(damaged))
        self.assertRaises(BadCheckpoint, miner.load, io.BytesIO(b"door hall\n" * 9))
        self.assertEqual(said(miner), before)

    def test_a_section_of_a_later_release_is_skipped(self):
        miner = fed(CALM, 20, 8192)
        data = with_chunk(saved(miner), b"next", b"\xff" * 600)
        self.assertEqual(said(loaded(data, 20, 8192)), said(miner))

    def test_records_that_make_no_sense_end_the_window(self):
        data = saved(fed([["a"], ["b"]], 9, 8192))
        for record in (
            b"\x00",
            b"\x7c",
            b"\x05\x09",
            b"\x09\x01",
            b"\x02",
            b"\x0e",
            b"\xfd\xff\x7f",
        ):
            miner = loaded(with_chunk(data, b"wind", record), 9, 8192)
            self.assertEqual(window(miner), [["a"], ["b"]])
