"""Checkpoints on littlefs, with the power cut at each write to flash in turn."""

import os
import sys
import unittest

from fake_board import BoardTest, of_type
from oracle import Dice, as_text

ON_UNIX_PORT = sys.implementation.name == "micropython" and hasattr(sys, "executable")
BLOCK, PAGE = 4096, 256  # As on a Pico.
MOUNT = "/flash"
SETTINGS = {"window": 500, "memory": "40k", "algorithm": "window", "support": "5%"}
STREAM = [[name * 3 for name in names] for names in Dice(5).transactions(900, 14, 70)]


class Flash:
    """`cuts` gets what a power cut would leave in the middle of each write, and after it."""

    def __init__(self, content):
        self.content, self.cuts = bytearray(content), None
        self.erasures = [0] * (len(content) // BLOCK)

    def readblocks(self, block, buffer, offset=0):
        start = block * BLOCK + offset
        buffer[:] = self.content[start : start + len(buffer)]

    def writeblocks(self, block, data, offset=0):
        start = block * BLOCK + offset
        for end in (len(data) // 2, len(data)):
            self.content[start : start + end] = data[:end]
            if self.cuts is not None:
                self.cuts.append(bytes(self.content))

    def ioctl(self, request, block):
        if request == 6:
            self.erasures[block] += 1
            self.writeblocks(block, b"\xff" * BLOCK)
        return {4: len(self.erasures), 5: BLOCK}.get(request, 0)


class OnFlash(BoardTest):
    def plug_in(self, content, **settings):
        if self.folder:
            os.umount(MOUNT)
        self.flash = Flash(content)
        if not any(content):
            os.VfsLfs2.mkfs(self.flash, progsize=PAGE)
        os.mount(os.VfsLfs2(self.flash, progsize=PAGE), MOUNT)
        self.folder = MOUNT
        return self.boot(**dict(SETTINGS, **settings))

    def tearDown(self):
        if self.folder:
            os.umount(MOUNT)
        self.folder = None
        BoardTest.tearDown(self)

    def mine(self, lines):
        self.loop.miner.feed(as_text(lines))

    def answers(self):
        header, *rest = self.type(b"!report top=30 window\n")
        header.pop("gaps", None)
        counts = [each["count"] for each in of_type("itemset", rest)]
        return header, counts, of_type("transaction", rest)

    def restarts_during(self, command):
        """The position of each restart, once it has answered as the miner did at that line."""
        expected = {
            0: None,
            self.saved[0]["last"]: self.saved,
            self.loop.miner.last: self.answers(),
        }
        cuts = self.flash.cuts = []
        self.type(command)
        self.flash.cuts, positions = None, []
        for content in cuts:
            self.assertEqual(of_type("error", self.plug_in(content)), [])
            positions.append(self.loop.miner.last)
            if positions[-1]:
                self.assertEqual(self.answers(), expected[positions[-1]])
            self.assertEqual(self.ask("x\n!save")["event"], "saved")
        return positions

    def begin(self):
        self.plug_in(bytes(12 * BLOCK))
        self.mine(STREAM[:500])
        self.assertTrue(self.ask("!save")["bytes"] > BLOCK)
        self.saved = self.answers()
        self.mine(STREAM[500:])


class PowerCuts(OnFlash):
    @unittest.skipUnless(ON_UNIX_PORT, "needs the Unix port's littlefs")
    def test_a_cut_in_a_save_leaves_the_old_checkpoint_or_the_new(self):
        self.begin()
        positions = self.restarts_during(b"!save\n")
        self.assertTrue(len(positions) > 16)
        self.assertEqual((positions[0], positions[-1]), (500, 900))
        self.assertEqual(positions, sorted(positions))
        self.assertEqual(set(positions), {500, 900})

    @unittest.skipUnless(ON_UNIX_PORT, "needs the Unix port's littlefs")
    def test_a_cut_in_a_reset_leaves_the_old_checkpoint_or_none(self):
        self.begin()
        positions = self.restarts_during(b"!reset\n")
        self.assertTrue(positions[-1] == 0 and set(positions) <= {500, 0})

    @unittest.skipUnless(ON_UNIX_PORT, "needs the Unix port's littlefs")
    def test_a_full_flash_keeps_the_old_checkpoint(self):
        self.begin()
        with open(MOUNT + "/other", "wb") as file:
            file.write(bytes(6 * BLOCK + 100))
        self.assertEqual(self.ask("!save")["error"], "checkpoint")
        self.assertEqual(sorted(os.listdir(MOUNT)), ["cfpmine.checkpoint", "other"])
        self.plug_in(self.flash.content)
        self.assertEqual(self.answers(), self.saved)

    @unittest.skipUnless(ON_UNIX_PORT, "needs the Unix port's littlefs")
    def test_by_default_no_block_wears_out_in_twenty_years(self):
        self.plug_in(bytes(24 * BLOCK))
        self.mine(STREAM)
        days = 10
        for turn in range(days * 24 * 12):
            self.mine(STREAM[turn % 900 :][:1])
            self.wait(300_000)
        in_twenty_years = max(self.flash.erasures) * 7305 // days
        self.assertTrue(20_000 < in_twenty_years < 100_000, in_twenty_years)
