"""What a service is told, and when."""

import sys
import unittest

from cfpmine.board import settings
from cfpmine.board.service import Service
from fake_board import BoardTest


class Recorder(Service):
    def __init__(self, console, station):
        Service.__init__(self, console, station)
        self.calls = []
        self.turns = 0

    def start(self, is_new_miner):
        self.calls.append(("start", is_new_miner, self.station.values["window"]))

    def stop(self):
        self.calls.append(("stop", self.station.miner.last))

    def turn(self):
        self.turns += 1

    def hear(self, event):
        self.calls.append(event[event["type"]])

    def command(self, words):
        return {"type": "recorded", "words": words}


class Module:
    service = Recorder


class Services(BoardTest):
    def setUp(self):
        super().setUp()
        sys.modules["cfpmine.board.recording"] = Module
        settings.SERVICES["record"], settings.DEFAULTS["record"] = "recording", 0

    def tearDown(self):
        del sys.modules["cfpmine.board.recording"]
        del settings.SERVICES["record"], settings.DEFAULTS["record"]
        super().tearDown()

    def recorders(self):
        return [each for each in self.loop.station.services if isinstance(each, Recorder)]

    def test_one_is_made_only_for_its_setting_or_its_command_and_only_once(self):
        self.boot()
        self.assertEqual(self.recorders(), [])
        self.assertEqual(self.ask("!record a b")["words"], ["a", "b"])
        self.ask("!try record=1")
        self.assertEqual(len(self.recorders()), 1)

    def test_it_hears_of_each_miner_and_each_event_and_gets_turns(self):
        self.boot(record=1)
        self.type(b"a\n\x01\n!try top=3\n!try window=7\nb\n!reset\n")
        self.loop.close()
        (recorder,) = self.recorders()
        wanted = [("start", True, 100), "bad-line", ("start", False, 100), ("stop", 1)]
        self.assertEqual(recorder.calls[:5], wanted + [("start", True, 7)])
        self.assertEqual(recorder.calls[5:], [("start", False, 7), "reset", ("stop", 0)])
        self.assertTrue(recorder.turns > 3)


if __name__ == "__main__":
    unittest.main()
