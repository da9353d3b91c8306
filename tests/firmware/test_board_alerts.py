"""`!baseline`, and the baseline that a board stores."""

import json

from fake_board import BoardTest, of_type
from oracle import as_text
from pump_streams import pump_lines, told

DARK = as_text(pump_lines(3, 20, "dark"))


class Alerting(BoardTest):
    def start(self):
        return self.boot(window=60, memory="16k", algorithm="window")

    def change(self, settings):
        """As `!try` does. Under unittest, a Pico's stack is too short for the command itself."""
        self.loop.station.apply(dict(self.loop.station.own, **settings))
        return self.settle()

    def learn(self):
        self.start()
        self.type(as_text(pump_lines(1, 60)))
        reply = self.type(b"!baseline\n")[0]
        self.assertEqual((reply["type"], reply["transactions"]), ("baseline", 60))

    def test_a_learnt_baseline_keeps_the_window_and_outlasts_a_restart(self):
        self.make_folder()
        self.learn()
        self.assertEqual(len(self.window()), 60)
        [alert] = self.type(DARK)
        self.ask("!set top=3")
        self.assertEqual(self.ask("!baseline alerts"), {"type": "alerts", "standing": [alert]})
        self.start()
        self.assertEqual(told(self.type(DARK)), ["raised less mains"])
        self.assertEqual(told(self.type(b"!baseline off\n")), ["cleared less mains"])
        self.start()
        self.assertEqual(self.type(DARK), [])

    def test_learning_is_refused_if_the_lines_that_wait_would_not_fit(self):
        self.boot(window=60, memory="16k", algorithm="window", uart=1)
        self.type(as_text(pump_lines(1, 60)))
        self.uart.arrive(b"door\n" * 60)
        with self.assertRaises(ValueError):
            self.loop.station.service("baseline").command([])
        self.assertEqual((self.settle(), self.window()), ([], ["door"] * 60))
        self.type(b"!try uart=-1\n!baseline\n!reload\n")
        self.assertEqual(told(self.receive(b"leak\n" * 20))[0], "raised more leak")

    def test_with_no_files_it_outlasts_the_miner(self):
        self.learn()
        self.change({"window": 10})
        self.assertEqual(told(self.type(DARK)), ["raised less mains"])

    def test_a_new_miner_gets_the_baseline_though_the_heap_is_short_at_first(self):
        self.learn()
        service = self.loop.station.service("baseline")
        kept = service.kept

        class ShortHeap:
            def __getitem__(self, key):
                service.kept = kept
                raise MemoryError

        service.kept = ShortHeap()
        self.assertEqual(of_type("error", self.change({"window": 10})), [])
        self.assertEqual(told(self.type(DARK)), ["raised less mains"])

    def test_a_baseline_on_trial_lasts_until_the_settings_change(self):
        self.learn()
        text = json.dumps(self.ask("!baseline show")["stored"], separators=(",", ":"))
        self.ask("!baseline off")
        self.type(f"!baseline part {text[:99]}\n!baseline part {text[99:]} \n".encode())
        self.assertEqual(self.ask("!baseline try")["recent"], 20)
        self.assertEqual(told(self.type(DARK)), ["raised less mains"])
        self.assertEqual(told(self.type(b"!reload\n")), ["cleared less mains"])

    def test_what_cannot_be_done_is_refused(self):
        self.start()
        for command in ("!baseline", "!baseline now", "!baseline try", "!baseline off off"):
            self.assertEqual(self.ask(command)["error"], "command")
        self.assertEqual(self.ask("!baseline alerts")["standing"], [])
        self.assertEqual(self.type(b"!set baseline=1\n")[0]["error"], "baseline")

    def test_a_board_mines_on_with_a_damaged_baseline_and_says_so(self):
        self.make_folder()
        self.learn()
        with open(self.folder + "/cfpmine_baseline.json", "w") as file:
            file.write('{"version":1,"it')
        self.assertTrue(self.start()[-1]["message"].startswith("baseline not used"))
        self.assertEqual(self.type(DARK), [])
        status = self.ask("!status")
        self.assertEqual((status["last"], "warning" in status), (20, True))

    def test_other_levels_put_the_baseline_out_of_use(self):
        self.boot(window=60, memory="16k", algorithm="window", **{"level.t": "1,2"})
        self.type(b"t=1.5\n" * 40 + b"!baseline\n")
        self.assertTrue("level.t=1,2" in self.change({"level.t": "3,4"})[0]["message"])
        self.assertEqual(self.type(b"t=1.5\n" * 40), [])

    def test_the_warning_stands_from_the_set_that_causes_it_to_the_one_that_mends_it(self):
        self.start()
        self.type(b"!set level.t=1,2\n" + b"t=1.5\n" * 40 + b"!baseline\n")
        for command in (b"!set level.t=3,4\n", b"!set top=3\n", b"!status\n"):
            self.assertTrue(self.type(command)[-1]["warning"].startswith("baseline not used"))
        self.assertFalse("warning" in self.type(b"!set level.t=1,2\n")[-1])
