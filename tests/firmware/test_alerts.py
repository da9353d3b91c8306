"""Learning a baseline, and the alerts that a miner raises against it."""

import json
import unittest

from cfpmine import Miner
from oracle import as_text
from pump_streams import pump_lines, told
from test_heap import real_heap, under_heap_lock


class AlertTest(unittest.TestCase):
    baseline = None

    def make(self, memory=20_000, **settings):
        """A miner that has a healthy pump's baseline, and has seen nothing."""
        if not AlertTest.baseline:
            teacher = Miner(200, 16_000, algorithm="window")
            teacher.feed(as_text(pump_lines(1, 200)))
            AlertTest.baseline = json.dumps(teacher.learn_baseline())
        self.events, self.miner = [], None
        settings = dict({"algorithm": "window"}, **settings)
        self.miner = Miner(30, memory, self.events.append, **settings)
        self.miner.use_baseline(json.loads(self.baseline))
        return self.miner

    def feed(self, *stages):
        for lines in stages:
            self.miner.feed(as_text(lines))


class Changes(AlertTest):
    def test_a_broken_pairing_is_one_alert_on_the_pair(self):
        self.make()
        stream = pump_lines(2, 40) + pump_lines(3, 80, "reversed")
        self.feed(stream)
        [alert] = self.events
        self.assertTrue(alert["items"] in (["flow=low", "pump"], ["flow=high", "pump"]))
        count = sum(set(alert["items"]) <= set(line) for line in stream[: alert["at"]][-20:])
        self.assertEqual(round(20 * alert["share"]), count)
        self.assertTrue(40 < alert["at"] <= 80)
        self.assertEqual(self.miner.alerts(), [alert])
        self.feed(pump_lines(4, 80))
        self.assertEqual(told(self.events)[1:], [told([alert])[0].replace("raised", "cleared")])
        self.assertEqual(self.miner.alerts(), [])

    def test_an_alert_on_a_pairing_stands_while_the_pump_is_off(self):
        self.make()
        dry, off = [["pump", "flow=low", "mains"]] * 9, [["flow=low", "mains"]] * 4
        self.feed(pump_lines(2, 20), dry, off * 25)
        self.assertTrue(["flow=low", "pump"] in [alert["items"] for alert in self.miner.alerts()])

    def test_an_item_that_goes_missing(self):
        self.make()
        self.feed(pump_lines(2, 30), pump_lines(3, 30, "dark"), pump_lines(4, 40))
        self.assertEqual(told(self.events), ["raised less mains", "cleared less mains"])
        self.assertEqual(self.events[0]["usual"], [1, 1])

    def test_every_algorithm_and_way_of_feeding_gives_the_same_alerts(self):
        stream = pump_lines(2, 25) + pump_lines(3, 25, "reversed") + pump_lines(4, 15, "dark")
        self.make()
        self.feed(stream)
        expected, text = self.events, as_text(stream)
        self.assertEqual(len(expected), 2)
        for algorithm in ("auto", "cfp-mine", "lc-clostream"):
            miner, start = self.make(algorithm=algorithm), 0
            for line in stream if algorithm == "auto" else ():
                miner.add(line)
            for at in range(0, len(text), 7) if algorithm == "cfp-mine" else ():
                miner.feed(text[at : at + 7])
            while algorithm == "lc-clostream" and start < len(text):
                start = miner.take(text, start, len(text))
            self.assertEqual([each for each in self.events if each["type"] == "alert"], expected)

    def test_a_crowd_of_new_items_loses_no_alert(self):
        self.make()
        crowd = [f"new{number}" for number in range(20)]
        self.feed(pump_lines(2, 20), [line + crowd for line in pump_lines(3, 8)], pump_lines(4, 70))
        expected = [f"{state} more {name}" for state in ("cleared", "raised") for name in crowd]
        self.assertEqual(sorted(told(self.events)), sorted(expected))

    def test_the_order_of_a_lines_items_changes_no_alert(self):
        crowd, said = [f"new{number}" for number in range(30)], []
        for names in crowd, crowd[::-1]:
            self.make()
            self.feed(pump_lines(2, 20), [line + names for line in pump_lines(3, 6)])
            said.append(self.events)
        self.assertEqual((said[0], len(said[0])), (said[1], 24))

    def test_a_new_item_is_counted_exactly_among_endless_others(self):
        self.make()
        lines = pump_lines(2, 90)
        for number, line in enumerate(lines):
            line += [f"id{number}-{part}" for part in range(4)]
            line += ["leak"] * (number > 30 and number % 3 > 0)
        self.feed(lines)
        [alert] = [event for event in self.events if event["type"] == "alert"]
        count = sum("leak" in line for line in lines[: alert["at"]][-20:])
        self.assertEqual((alert["items"], round(20 * alert["share"])), (["leak"], count))

    def test_a_reading_beyond_the_outer_edges(self):
        self.make(levels={"t": "0,10,20,30"})
        self.feed([line + ["t=30.5"] for line in pump_lines(2, 20)])
        self.assertEqual((told(self.events), self.events[0]["at"]), (["raised more t=above"], 20))


class Baselines(AlertTest):
    def test_learning_needs_a_window_of_twice_recent(self):
        for settings in ({"algorithm": "lc-clostream"}, {"recent": 16}, {"recent": 3}):
            miner = Miner(30, 16_000, **settings)
            miner.feed(b"a\n" * 40)
            self.assertRaises(ValueError, miner.learn_baseline)

    def test_the_table_comes_out_of_the_budget_and_the_window_stays(self):
        miner = self.make()
        self.feed(pump_lines(2, 30))
        window, size = list(miner.transactions()), miner._engine.block.size
        self.assertEqual(miner.status()["memory"], 20_000)
        self.assertTrue(size + len(miner._watch.data) <= 20_000)
        miner.use_baseline(None)
        self.assertEqual(list(miner.transactions()), window)
        self.assertTrue(miner._engine.block.budget > size)
        self.assertRaises(ValueError, self.make, 6000)

    def test_another_baseline_clears_what_stood_and_the_same_one_does_not(self):
        self.make()
        self.feed(pump_lines(3, 20, "dark"))
        self.miner.use_baseline(json.loads(self.baseline))
        self.assertEqual(told(self.events), ["raised less mains"])
        self.miner.use_baseline(None)
        self.feed(pump_lines(3, 30, "dark"))
        self.assertEqual(told(self.events), ["raised less mains", "cleared less mains"])

    def test_a_reset_keeps_the_baseline_and_forgets_the_recent_lines(self):
        self.make(levels={"t": (1, 2)})
        for _ in range(2):
            self.feed(pump_lines(3, 25, "dark"))
            self.miner.reset()
            self.assertEqual(self.miner.alerts(), [])
        self.assertEqual([event["at"] for event in self.events], [20, 20])

    def test_a_damaged_or_foreign_baseline_is_refused_and_changes_nothing(self):
        self.make()
        good = json.loads(self.baseline)
        checks = ([9, 0, 0, 0, 0, 5], [1, -9, 0, 0, 0, 5], [1, 0, 0, 0, 0, 21], [1, 0], "abcdef")
        changes = [{"checks": [check]} for check in checks]
        changes += [{"version": 2}, {"items": [1]}, {"recent": 0}, {"others": []}, {"groups": []}]
        for bad in [dict(good, **each) for each in changes + [{"levels": {"t": "1,2"}}]] + [[], {}]:
            self.assertRaises(ValueError, self.miner.use_baseline, bad)
        self.feed(pump_lines(3, 20, "dark"))
        self.assertEqual(told(self.events), ["raised less mains"])

    def test_the_state_goes_on_in_another_miner(self):
        from cfpmine.alerts import restore

        first = [line + ["leak"] for line in pump_lines(3, 25, "reversed")] + pump_lines(4, 5)
        rest = pump_lines(5, 9, "dark") + pump_lines(6, 70)
        self.make()
        self.feed(first)
        header, data = self.miner._watch.state()
        header, data, standing = json.dumps(header), bytes(data), self.miner.alerts()
        self.feed(rest)
        expected = self.events[2:]
        self.make().use_baseline(None)
        self.feed(first)
        restore(self.miner, json.loads(header), data)
        self.assertEqual((len(standing), self.miner.alerts()), (2, standing))
        self.feed(rest)
        self.assertEqual([each for each in self.events if each["type"] == "alert"], expected)
        self.assertEqual(len(expected), 4)


class Heap(AlertTest):
    @real_heap
    def test_a_line_needs_no_heap_and_an_alert_waits_for_some(self):
        miner = self.make()
        under_heap_lock(miner.feed, as_text(pump_lines(3, 30, "dark")))
        self.assertEqual((miner.last, self.events), (30, []))
        self.feed(pump_lines(4, 1, "dark"))
        self.assertEqual((told(self.events), self.events[0]["share"]), (["raised less mains"], 0))

    def test_an_alert_outlasts_a_listener_with_no_heap_and_a_flood_of_errors(self):
        def listener(event):
            if is_full:
                raise MemoryError
            self.events.append(event)

        self.make()
        self.miner, is_full = Miner(30, 20_000, listener), True
        self.miner.use_baseline(json.loads(self.baseline))
        self.miner.feed(as_text(pump_lines(3, 20, "dark")) + b"\xff\n" * 12)
        is_full = False
        self.miner.feed(b"")
        self.assertEqual(told(self.events), ["raised less mains"])
