"""No report holds the console, or costs sensor lines."""

import unittest

from fake_board import BoardTest, counts, of_type

ITEMS = [f"i{number}" for number in range(30)]
# Each line has all of the items but one, which makes a billion closed itemsets.
BILLION = "".join(" ".join(i for i in ITEMS if i != absent) + "\n" for absent in ITEMS).encode()


def errors(messages):
    return [message["error"] for message in of_type("error", messages)]


class EndlessReport(BoardTest):
    def setUp(self):
        super().setUp()
        self.boot(uart=1, rxbuf=1024, window=30, max_items=30, algorithm="window")
        self.type(BILLION)
        self.writes = 0

    def after_writes(self, number, action):
        def on_write(data):
            self.writes += 1
            if self.writes == number:
                action()

        self.terminal.on_write = on_write

    def assert_ended_by(self, error, said):
        self.assertEqual((errors(said), of_type("end", said)), ([error], []))
        self.assertTrue(of_type("itemset", said))

    def test_a_stop_is_found_behind_other_waiting_lines_and_mining_goes_on(self):
        said = self.type(b"!report 1\n!sync 1\ndoor\n!stop\n!sync 2\n")
        self.assert_ended_by("stopped", said)
        self.assertEqual([message["token"] for message in of_type("sync", said)], ["1", "2"])
        self.assertEqual(self.window()[-1], "door")

    def test_a_stop_that_is_typed_in_the_middle_ends_it(self):
        self.after_writes(4, lambda: setattr(self.terminal, "typed", b"!stop\n"))
        self.assert_ended_by("stopped", self.type(b"!report 1\n"))
        self.assertEqual(self.writes, 5)

    def test_a_stop_with_no_report_does_nothing_and_spares_the_next(self):
        said = self.type(b"!stop\n!report 29\n")
        self.assertEqual((errors(said), len(counts(said)), said[-1]["type"]), ([], 30, "end"))

    def test_a_name_that_ends_like_a_stop_is_no_stop(self):
        said = self.type(b"!report 29\nfull!stop\n")
        self.assertEqual((errors(said), said[-1]["type"]), ([], "end"))

    def test_it_ends_by_itself_before_a_sensor_line_is_lost(self):
        def on_write(data):
            self.writes += 1
            self.uart.arrive(b"door hall\n" * 15)

        self.terminal.on_write = on_write
        said = self.type(b"!report 1\n")
        self.terminal.on_write = None
        self.assert_ended_by("overrun", said)
        status = self.ask("!status")
        self.assertEqual((status["last"], status["lost"]), (30 + 15 * self.writes, 0))


class WhichAnswer(BoardTest):
    def test_exact_is_an_error_where_only_an_approximate_answer_is_to_be_had(self):
        self.boot(algorithm="lc-clostream", epsilon=0.05)
        self.type(b"a\nb c\n" * 20)
        said = self.type(b"!report 50% exact\n")
        self.assertEqual((errors(said), len(said)), (["inexact"], 1))
        header = self.type(b"!report 50%\n")[0]
        self.assertEqual((header["exact"], header["error"]), (False, 2))

    def test_approximate_asks_for_the_table_although_the_window_is_held(self):
        self.boot(window=30, max_items=30)
        self.type(BILLION)
        exact, table = (
            self.type(b"!report 29 " + word + b"\n")[0] for word in (b"", b"approximate")
        )
        self.assertEqual((exact["algorithm"], exact["exact"]), ("lc-clostream", True))
        self.assertEqual((table["window"], table["exact"]), (True, False))
        self.assertEqual(errors(self.type(b"!report exact approximate\n")), ["command"])

    def test_names_are_escaped_and_sorted_and_may_outgrow_the_buffer(self):
        self.boot(memory=16384, max_name=400)
        names = ['"', "\\", "a", "a" * 400, 'ab"' * 100, "é", "温度"]
        said = self.type(" ".join(reversed(names)).encode() + b"\n!report 1 window\n")
        self.assertEqual([message["items"] for message in said[1:3]], [names, names])


if __name__ == "__main__":
    unittest.main()
