"""Changing, storing and recovering settings."""

import json
import os
import unittest

from cfpmine.board import settings, station
from fake_board import BoardTest, of_type

VERSION_1 = (__file__.rpartition("/")[0] or ".") + "/settings_v1"


class SettingsTest(BoardTest):
    def setUp(self):
        super().setUp()
        self.make_folder()

    def write(self, name, content):
        with open(f"{self.folder}/{name}", "wb") as file:
            file.write(content)

    def read(self, name):
        with open(f"{self.folder}/{name}", "rb") as file:
            return file.read()


class Changing(SettingsTest):
    def test_set_outlives_a_restart_and_stores_only_what_was_set(self):
        self.boot()
        self.assertEqual(self.ask("!set window=50 memory=10k")["memory"], 10240)
        self.ask("!set level.temp=18.5,22")
        stored = {"window": 50, "memory": 10240, "level.temp": "18.5,22"}
        self.assertEqual(json.loads(self.read("cfpmine.json")), {"version": 1, "settings": stored})
        self.boot()
        self.assertEqual(self.ask("!status")["window"], 50)

    def test_an_empty_value_goes_back_to_the_default(self):
        self.write("cfpmine_board.json", b'{"top": 7, "uart": -1, "period": 0}')
        self.boot()
        self.ask("!set top=3")
        self.assertEqual(self.ask("!set top=")["top"], 7)

    def test_try_stores_nothing_and_ends_at_reload_or_set(self):
        self.boot()
        self.ask("!try window=50")
        self.assertEqual(self.ask("!try top=3")["window"], 50)
        self.assertEqual(self.ask("!set")["window"], 50)
        self.assertEqual(os.listdir(self.folder), [])
        self.assertEqual(self.ask("!reload")["window"], 100)
        self.ask("!try window=50")
        self.assertEqual(self.ask("!set top=3")["window"], 100)

    def test_only_a_mining_setting_starts_a_fresh_miner(self):
        self.boot(uart=1)
        uart = self.uart
        self.type(b"a\n!set support=2 window=100 baud=9600\n")
        self.assertEqual((self.window(), uart.open, self.uart.baud), (["a"], False, 9600))
        self.ask("!set window=50 save=0")
        self.assertEqual(self.window(), [])

    def test_lines_sent_behind_a_change_meet_its_limits(self):
        self.boot()
        names = [f"{number:0>60}" for number in range(30)]
        self.type(f"!try max_name=60 max_items=30 memory=16k\n{' '.join(names)}\n".encode())
        self.assertEqual(self.window(), [" ".join(names)])

    def test_a_sensor_line_that_was_cut_is_not_mined_under_a_higher_limit(self):
        self.boot(uart=1)
        self.receive(b"a" + b" " * 2000 + b"b")
        self.ask("!try max_items=100 memory=16k")
        self.receive(b"\nc\n")
        self.assertEqual(self.window(), ["c"])

    def test_a_refused_change_keeps_the_settings_the_link_and_the_window(self):
        self.boot(uart=1)
        self.receive(b"a\n")
        before = self.ask("!set")
        for words in (
            "window",
            "colour=red",
            "window=0",
            "window=1.5",
            "window=16000",
            "memory=1",
            "memory=99999999999",
            "algorithm=magic",
            "support=lots",
            "epsilon=nan",
            "epsilon=0.5 support=10%",
            "step=0.001",
            "period=1e9",
            "checked=2",
            "level.temp=2,1",
            "level.temp=1",
            "top=3 uart=9",
        ):
            self.assertEqual(self.ask("!set " + words).get("error"), "command", words)
            self.assertEqual(self.ask("!set"), before)
        self.receive(b"b\n")
        self.assertEqual(self.window(), ["a", "b"])
        self.assertFalse("cfpmine.json" in os.listdir(self.folder))


class Files(SettingsTest):
    def test_a_version_1_file_always_opens(self):
        store = settings.Store(VERSION_1)
        if not (store.saved or store.fault):
            self.skipTest("the fixture is not on this board")
        with open(VERSION_1 + "/cfpmine.json", "rb") as file:
            self.write("cfpmine.json", file.read())
        self.assertEqual(of_type("error", self.boot()), [])
        values = self.ask("!set")
        self.assertEqual((values["window"], values["level.temp"]), (120, "18.5,22"))
        self.assertEqual((len(store.saved), self.uart.baud), (22, 9600))

    def test_a_damaged_file_is_reported_and_kept_and_the_board_boots(self):
        for content in (
            b"",
            b'{"version": 1, "settings": {"wind',
            b"\xff\x00\xfe",
            b"[1]",
            b'{"version": 2, "settings": {}}',
            b'{"version": 1, "settings": {"window": [1]}}',
        ):
            self.write("cfpmine.json", content)
            self.assertEqual(self.boot()[-1].get("error"), "settings", content)
            self.assertTrue("damaged" in self.ask("!status")["warning"])
            self.assertEqual(self.read("cfpmine.json"), content)
            self.assertFalse("warning" in self.ask("!set top=3"))
            self.assertEqual(self.read("cfpmine.json.damaged"), content)

    def test_a_damaged_board_file_does_not_cost_the_users_settings(self):
        self.write("cfpmine_board.json", b'{"uart": "one"}')
        self.write("cfpmine.json", b'{"version": 1, "settings": {"top": 3}}')
        self.assertTrue("cfpmine_board.json" in self.boot()[-1]["message"])
        self.assertEqual(self.ask("!set")["top"], 3)

    def test_settings_that_do_not_fit_are_reported_and_can_be_mended(self):
        self.write("cfpmine.json", b'{"version": 1, "settings": {"memory": 1, "top": 3}}')
        self.assertTrue("memory" in self.boot()[-1]["message"])
        self.assertEqual(self.ask("!reload")["memory"], 8192)
        self.assertEqual(self.ask("!set memory=10k")["top"], 3)

    def test_a_board_whose_budget_does_not_fit_keeps_its_uart(self):
        self.assertTrue("memory" in self.boot(uart=1, memory=1)[-1]["message"])
        self.receive(b"a\n")
        self.assertEqual(self.window(), ["a"])

    def test_the_board_boots_even_if_its_own_defaults_do_not_fit(self):
        self.assertTrue("UART(9)" in self.boot(uart=9)[-1]["message"])
        self.type(b"a\n")
        self.assertEqual(self.window(), ["a"])

    def test_a_write_that_fails_half_way_leaves_the_old_file(self):
        class FullDisk:
            dumps = json.dumps  # On a board the console is in the same module.

            @staticmethod
            def dump(content, file):
                file.write('{"vers')
                raise OSError(28)

        self.boot()
        self.ask("!set top=3")
        settings.json = FullDisk
        try:
            self.assertTrue("not stored" in self.ask("!set top=4")["message"])
            self.assertEqual(self.ask("!set top=3")["top"], 3, "no change needs no write")
        finally:
            settings.json = json
        self.boot()
        self.assertEqual(self.ask("!set")["top"], 3)


class SmallHeap(SettingsTest):
    """A budget above `most` meets a MemoryError."""

    def setUp(self):
        super().setUp()
        self.real_check, station.check_settings = station.check_settings, self.check
        self.most = 13000

    def tearDown(self):
        station.check_settings = self.real_check
        super().tearDown()

    def check(self, **keywords):
        if keywords["memory"] > self.most:
            raise MemoryError("memory allocation failed")
        return self.real_check(**keywords)

    def test_a_stored_memory_is_lowered_and_costs_no_other_setting(self):
        stored = b'{"version": 1, "settings": {"memory": 16384, "window": 7, "level.t": "1,2"}}'
        self.write("cfpmine.json", stored)
        said = self.boot()[-1]
        self.assertEqual((said["error"], "lowered" in said["message"]), ("settings", True))
        values = self.ask("!set")
        self.assertEqual((values["memory"], values["window"], values["level.t"]), (12544, 7, "1,2"))
        self.assertEqual(self.read("cfpmine.json"), stored)

    def test_settings_that_fit_in_no_memory_are_refused(self):
        self.boot()
        self.most = -1
        station.check_settings = lambda **keywords: (
            self.check(**keywords) if keywords["window"] == 7 else self.real_check(**keywords)
        )
        self.assertEqual(self.ask("!set window=7")["error"], "command")
        self.assertNotEqual(self.ask("!set")["window"], 7)

    def test_a_change_lowers_the_boards_memory_but_never_one_that_it_names(self):
        self.boot()
        self.most = 8000
        values = self.ask("!set window=7")
        self.assertEqual((values["memory"], "lowered" in values["warning"]), (7168, True))
        self.assertEqual(json.loads(self.read("cfpmine.json"))["settings"], {"window": 7})
        self.assertEqual(self.ask("!set memory=16k")["error"], "command")


if __name__ == "__main__":
    unittest.main()
