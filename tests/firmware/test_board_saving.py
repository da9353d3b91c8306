"""When a board writes, loads and removes its checkpoint, and what it says of that."""

import os

from fake_board import BoardTest, of_type
from oracle import as_text
from pump_streams import pump_lines, told
from test_checkpoints import with_chunk

FIVE_MINUTES = 300_000
REPLAY = "!try uart=-1 save=0 input=items window=7\n!reset\nx\n!reset\n!reload"


def events(messages):
    return [(each["event"], each.get("at")) for each in of_type("event", messages)]


class Saving(BoardTest):
    def setUp(self):
        BoardTest.setUp(self)
        self.make_folder()
        self.path = self.folder + "/cfpmine.checkpoint"
        self.boot()

    def read(self, suffix=""):
        with open(self.path + suffix, "rb") as file:
            return file.read()

    def write(self, data):
        with open(self.path, "wb") as file:
            file.write(data)

    def gaps(self):
        return self.type(b"!report\n")[0].get("gaps")


class Restarts(Saving):
    def test_a_restore_that_is_tried_again_counts_no_restored_line_as_lost(self):
        self.type(b"a\nb\n!save\n")
        self.loop.station.apply({"window": 4})
        miner = self.loop.miner

        def short_of_heap():
            miner.report = report
            raise MemoryError

        report, miner.report = miner.report, short_of_heap
        self.assertEqual(events(self.settle())[-1], ("restored", 2))
        self.assertEqual((miner.report == short_of_heap, self.ask("!status")["lost"]), (False, 0))

    def test_a_restart_goes_on_from_the_checkpoint_and_reports_say_where(self):
        [reply] = self.type(b"a\nb\n!save\nunsaved\n")
        self.assertEqual(reply, dict(type="event", event="saved", at=2, bytes=len(self.read())))
        self.assertEqual(events(self.boot(window=4)), [("start", None), ("restored", 2)])
        self.type(b"c\n!save\n")
        self.boot(window=4)
        self.boot(window=4)
        self.assertEqual((self.window(), self.gaps()), (["a", "b", "c"], [2, 3]))
        self.type(b"d\ne\nf\n")
        self.assertEqual(self.gaps(), [3])
        self.type(b"g\n")
        self.assertIsNone(self.gaps())

    def test_it_saves_by_itself_in_silence_and_only_after_a_change(self):
        self.wait(FIVE_MINUTES)
        self.type(b"a\n")
        self.wait(FIVE_MINUTES - 1)
        self.assertEqual(os.listdir(self.folder), [])
        self.assertEqual(self.wait(1), [])
        os.remove(self.path)
        self.wait(FIVE_MINUTES)
        self.assertEqual(os.listdir(self.folder), [])

    def test_the_time_between_may_have_a_unit(self):
        for text, seconds in (("90", 90), ("2s", 2), ("1.5h", 5400), ("1d", 86400), ("2m", 120)):
            self.assertEqual(self.ask("!try save=" + text)["save"], seconds)
        for text in ("m", "6d", "-1m", "5x"):
            self.assertEqual(self.ask("!try save=" + text)["error"], "command")
        self.type(b"a\n")
        self.wait(120_000)
        self.assertEqual(events(self.boot())[-1], ("restored", 1))

    def test_a_reset_is_not_undone(self):
        self.type(b"a\n!save\n")
        self.boot()
        self.type(b"!reset\nb\n")
        self.assertIsNone(self.gaps())
        self.assertEqual(events(self.boot()), [("start", None)])

    def test_turning_it_off_removes_the_checkpoint_and_leaves_the_command(self):
        self.type(b"a\n!save\n!set save=0\n")
        self.wait(FIVE_MINUTES)
        self.assertEqual(events(self.boot()), [("start", None)])
        self.type(b"b\n!save\n")
        self.boot()
        self.assertEqual(self.window(), ["b"])

    def test_ctrl_c_saves_nothing_since_the_miner_may_be_in_the_middle_of_a_step(self):
        self.type(b"a\n")
        self.loop.close()
        self.assertEqual(os.listdir(self.folder), [])


class Settings(Saving):
    def test_the_window_outlasts_other_sizes_with_no_gap(self):
        self.type(b"a\nb\nc\n")
        for change in ("memory=12k", "window=50", "algorithm=window", "window=2 algorithm="):
            self.assertEqual(events(self.type(f"!set {change}\n".encode())), [("restored", 3)])
        self.assertEqual((self.window(), self.gaps()), (["b", "c"], None))

    def test_a_gap_outlasts_a_change_that_follows_the_restart_at_once(self):
        self.type(b"a\n!save\n")
        self.boot()
        self.ask("!set window=50")
        self.assertEqual(self.gaps(), [1])

    def test_a_reset_holds_after_a_trial_with_saving_on(self):
        self.boot(save=0)
        self.type(b"!try save=60\na\n!reload\n!reset\n")
        self.assertEqual(len(self.boot()), 1)

    def test_the_window_outlasts_settings_that_fail(self):
        self.type(b"a\n!set memory=12k uart=2\n")
        self.assertEqual(self.window(), ["a"])

    def test_other_levels_start_afresh_for_good(self):
        self.type(b"a\n!set level.t=1,2\n")
        self.assertEqual(self.window(), [])
        self.assertEqual(len(self.boot()), 1)

    def test_a_replay_leaves_the_window_as_it_was(self):
        for settings in ("window=7", "window=9 level.t=1,2"):
            self.type(f"!set {settings}\n!reset\na\nb\n{REPLAY}\nc\n".encode())
            self.assertEqual((self.window(), self.gaps()), (["a", "b", "c"], [2]))

    def test_a_power_cut_in_a_replay_does_too(self):
        self.type(b"a\n!try save=0\n!reset\nx\n")
        self.wait(FIVE_MINUTES)
        self.boot()
        self.assertEqual(self.window(), ["a"])

    def test_a_pause_in_saving_undoes_nothing(self):
        self.type(b"a\n!try save=0\nb\n!reload\n")
        self.assertEqual(self.window(), ["a", "b"])


class Alerts(Saving):
    def raise_an_alert(self):
        self.ask("!set window=60 memory=16k algorithm=window")
        self.type(as_text(pump_lines(1, 60)) + b"!baseline\n")
        [alert] = self.type(as_text(pump_lines(3, 20, "dark")))
        self.ask("!save")
        return alert

    def test_one_stands_through_a_restart_and_is_cleared_in_its_time(self):
        alert, healthy = self.raise_an_alert(), as_text(pump_lines(4, 60))
        cleared = self.type(healthy)
        self.assertEqual(told(cleared), ["cleared less mains"])
        said = self.boot() + self.type(b"!set memory=20k\n")
        self.assertEqual(events(said), [("start", None), ("restored", 80), ("restored", 80)])
        self.assertEqual(told(said), [])
        self.assertEqual(self.ask("!baseline alerts")["standing"], [alert])
        self.assertEqual(self.type(healthy), cleared)

    def test_a_baseline_that_was_learnt_since_stays(self):
        self.raise_an_alert()
        self.type(b"!baseline\n")
        learnt = self.ask("!baseline show")
        self.boot()
        self.assertEqual((self.ask("!baseline show"), self.loop.miner.alerts()), (learnt, []))

    def test_a_baseline_that_was_turned_off_stays_off(self):
        self.raise_an_alert()
        self.type(b"!baseline off\n")
        self.boot()
        self.assertEqual((self.loop.miner.last, self.loop.miner.alerts()), (80, []))


class Faults(Saving):
    def test_a_damaged_checkpoint_is_reported_and_kept(self):
        self.type(b"a\n!save\n")
        for damaged in (self.read()[:-1], b"", b"someone else's"):
            self.write(damaged)
            _, error = self.boot()
            self.assertEqual((error["error"], self.window()), ("checkpoint", []))
            self.assertEqual(self.read(), damaged)
            self.type(b"b\n!save\n")
            self.assertEqual(self.read(".refused"), damaged)
            self.assertEqual(events(self.boot())[-1], ("restored", 1))

    def test_one_of_other_settings_is_too(self):
        self.type(b"a\n!save\n")
        self.assertIn("step", self.boot(step=60)[-1]["message"])
        self.assertEqual(events(self.type(b"!set step=0\n")), [("restored", 1)])
        self.assertEqual(self.gaps(), [1])

    def test_the_board_boots_whatever_a_sound_file_holds(self):
        for head in (b"[]", b'{"last":1,"names":0,"gaps":7}', b'{"last":1,"names":0,"levels":7}'):
            self.write(with_chunk(b"cfpmine\0\1\0\0\0" + bytes(12), b"head", head))
            self.assertEqual(self.boot()[-1]["error"], "checkpoint")
            self.assertEqual(self.ask("a\n!status")["last"], 1)

    def test_a_save_that_fails_says_so_and_keeps_the_last(self):
        self.type(b"a\n!save\nb\n")
        os.rename(self.folder, self.folder + "-away")
        said = self.type(b"!save\n") + self.wait(FIVE_MINUTES)
        os.rename(self.folder + "-away", self.folder)
        self.assertEqual([each["error"] for each in said], ["checkpoint"] * 2)
        self.assertEqual(events(self.boot())[-1], ("restored", 1))

    def test_with_no_folder_the_command_says_what_is_missing(self):
        folder, self.folder = self.folder, None
        self.boot()
        self.folder = folder
        self.assertIn("state=FOLDER", self.ask("!save")["message"])


class BusyLink(Saving):
    def test_an_rp2040_with_no_dma_channel_to_spare_puts_the_save_off(self):
        self.boot(uart=1)
        self.assertEqual(events(self.type(b"a\n!save\n")), [("save-put-off", None)])
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_link_that_is_too_busy_puts_it_off(self):
        self.boot(uart=1)
        self.terminal.platform = "other"
        sleep = self.clock.sleep_ms
        self.clock.sleep_ms = lambda ms: self.uart.arrive(b"line\n" * 100)
        self.assertEqual(events(self.type(b"!save\n")), [("save-put-off", None)])
        self.clock.sleep_ms = sleep
        self.assertEqual(events(self.type(b"!save\n")), [("saved", 100)])
