"""`cfpmine mine` as a user meets it: answers, refusals, and how it ends when things go wrong."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from cfpmine_host import cli
from cfpmine_host.api import run as api_run
from cfpmine_host.device import open_unix_port, unix_port
from cfpmine_host.device.replay import replay
from cfpmine_host.protocol import ItemsetLines, Report, assemble, decode

PAPER = "a b c / b c d / a b c e / b e f"
BILLION = " / ".join(" ".join(f"i{n}" for n in range(30) if n != out) for out in range(30))


def lines(text):
    return text.replace(" / ", "\n")


def counts(report):
    return {" ".join(sorted(itemset.items)): itemset.count for itemset in report.itemsets}


@pytest.fixture
def mine(cfpmine):
    """The verified reports on lines parted by slashes."""

    def run(text, options=""):
        words = ["mine", "-", "--format", "jsonl", "--verify", *options.split()]
        done = cfpmine(*words, stdin=lines(text))
        assert done.returncode == 0 and "Verified" in done.stderr, done.stderr
        messages = assemble(decode([done.stdout.encode()]))
        return [message for message in messages if isinstance(message, Report)]

    return run


SEVEN_OF_25 = "a b / " * 7 + "c / " * 18
SIXTY = " ".join(sorted(f"n{n}" for n in range(60)))


@pytest.mark.parametrize(
    "text, options, expected",
    [
        (SEVEN_OF_25, "--support 0.28", {"a b": 7, "c": 18}),
        (SEVEN_OF_25, "--support 28%", {"a b": 7, "c": 18}),
        (SEVEN_OF_25, "--support 10", {"c": 18}),
        ("x a / x b / x a", "--support 1", {"x": 3, "a x": 2, "b x": 1}),
        ("x a / x b / x a", "--support 1.0", {"x": 3}),
        ("a / b", "--support 0", {"a": 1, "b": 1}),
        ("a a b / a", "--support 1", {"a": 2, "a b": 1}),
        ("0 1 / 0", "--support 1", {"0": 2, "0 1": 1}),
        ("1 a / 01 a", "--support 1", {"a": 2, "1 a": 1, "01 a": 1}),
        (SIXTY, "", {SIXTY: 1}),
        ("a / a", "--window 2 --support 3", {}),
        ("", "", {}),
        ("a / - / - / b", "--window 3", {"b": 1}),
        (PAPER, "--top 2", {"b": 4, "b c": 3}),
        (PAPER, "--top 1 --min-size 3 --exact", {"a b c": 2}),
        (PAPER, "--containing e --containing b --support 2", {"b e": 2}),
        (PAPER, "--containing nowhere", {}),
        (PAPER, "--algorithm lc-clostream --window 1 --support 3", {"b": 4, "b c": 3}),
        (BILLION, "--memory 32k --support 95% --exact", {f"i{n}": 29 for n in range(30)}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_answers(mine, text, options, expected):
    (report,) = mine(text, options)
    assert counts(report) == expected


def test_limits_are_set_to_suit_the_file(mine):
    names = sorted([f"n{n}" for n in range(300)] + ["long" * 50])
    assert counts(mine(" ".join(names))[0]) == {" ".join(names): 1}


def test_with_no_options_the_whole_file_is_mined(mine):
    (report,) = mine("a b / " * 60 + "rare / " * 49 + "c / " * 891)
    assert (report.first, report.last, report.exact) == (1, 1000, True)
    assert counts(report) == {"a b": 60, "c": 891}


@pytest.mark.parametrize("every, lasts", [(3, [3, 4]), (2, [2, 4]), (9, [4])])
def test_reports_come_after_every_nth_line_and_the_last(mine, every, lasts):
    assert [report.last for report in mine(PAPER, f"--every {every}")] == lasts


@pytest.mark.parametrize("every", [0, 99, 3002, 5000, 9004, 20_000])
def test_reports_fall_on_the_right_lines_wherever_blocks_end(every):
    blocks = [b"a\n" * 3, b"bb\n", b"cc dd\n" * 9000, b"e\n" * 996]
    with open_unix_port({}) as device:
        said = replay(device, blocks, every, lambda sent: "!report")
        lasts = [message.last for message in said if isinstance(message, Report)]
    assert lasts == [*(range(every, 10_000, every) if every else []), 10_000]


def test_a_page_changes_nothing_in_the_answer(mine, tmp_path):
    many = " / ".join(f"n{n}" for n in range(400))
    (report,) = mine(many, f"--support 1 --html {tmp_path}/page.html")
    assert (len(report.itemsets), report.top) == (400, 0)


def test_containing_takes_a_name_as_the_file_spells_it(cfpmine, tmp_path):
    (tmp_path / "baskets.csv").write_text("whole milk,bread,\nwhole milk,,\nbread,jam,tea\n")
    run = cfpmine("mine", tmp_path / "baskets.csv", "--containing", "whole milk", "--verify")
    assert "2 closed itemsets" in run.stdout and "Verified" in run.stderr


@pytest.mark.parametrize(
    "options, message",
    [
        ("--window 0", "window"),
        ("--window 999999999", "100000000"),
        ("--window 100000 --memory 4k", "memory"),
        ("--memory 100", "memory"),
        ("--exact --approximate", "exclude"),
        ("--epsilon 0.2 --support 10%", "epsilon"),
        ("--epsilon 7", "epsilon"),
        ("--support ten", "a count (20)"),
        ("--support 150%", "above 100%"),
        ("--support 1.5", "above 100%"),
        ("--window 24h", "--step"),
        ("--memory lots", "48k"),
        ("--every -1", "whole number"),
        ("--containing=", "an item's name"),
    ],
)
def test_impossible_settings_are_refused(cfpmine, options, message):
    run = cfpmine("mine", "-", *options.split(), stdin=lines(PAPER))
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr.splitlines()[-1] and "Traceback" not in run.stderr


def test_cfp_mine_fails_rather_than_approximate(cfpmine):
    run = cfpmine("mine", "-", "--algorithm", "cfp-mine", "--memory", "32k", stdin=lines(BILLION))
    assert (run.returncode, run.stdout) == (3, "")
    assert "memory" in run.stderr


def test_a_line_too_large_for_the_budget_is_never_skipped(cfpmine):
    wide = " ".join(f"n{n}" for n in range(90))
    run = cfpmine("mine", "-", "--memory", "4k", stdin=f"a\n{wide}\nb\n")
    assert (run.returncode, run.stdout) == (3, "")
    assert "refused transaction 2" in run.stderr and "raise --memory" in run.stderr


def test_an_endless_answer_is_refused_with_advice(cfpmine):
    options = "--memory 32k --exact --support 5% --limit 500".split()
    run = cfpmine("mine", "-", *options, stdin=lines(BILLION))
    assert (run.returncode, run.stdout) == (2, "")
    assert "more than 500 itemsets; raise --support" in run.stderr


def test_a_wrong_answer_is_withheld_and_gives_status_1(monkeypatch, capsys, tmp_path):
    def miscounting(pieces):
        return decode(piece.replace(b'"count":1', b'"count":9') for piece in pieces)

    monkeypatch.setattr("cfpmine_host.device.console.decode", miscounting)
    (tmp_path / "lines").write_text("a b\n")
    assert cli.main(["mine", str(tmp_path / "lines"), "--verify", "--support=1"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and '["a", "b"] has count 1, not 9' in printed.err


def test_with_no_unix_port_cpython_runs_the_firmware_and_says_so(monkeypatch, capsys, tmp_path):
    for module in (unix_port, api_run):
        monkeypatch.setattr(module, "find_micropython", lambda: None)
    (tmp_path / "lines").write_text(lines(PAPER))
    assert cli.main(["mine", str(tmp_path / "lines"), "--verify", "--support=1"]) == 0
    printed = capsys.readouterr().err
    assert "runs on CPython" in printed and "7 itemsets" in printed


@contextmanager
def mining(command, tmp_path):
    """A run in full flow, with far more to print than a pipe holds, and its firmware's pid."""
    (tmp_path / "lines").write_text("a b\nb c\n" * 50_000)
    words = [command, "mine", tmp_path / "lines", "--window=9", "--every=1", "--format=jsonl"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        run.stdout.readline()
        firmware = int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text())
        yield run, firmware
    assert not Path(f"/proc/{firmware}").exists(), "the firmware was left running"


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and /dev/full")


@on_linux
def test_a_unix_port_that_dies_ends_the_command(command, tmp_path):
    with mining(command, tmp_path) as (run, firmware):
        os.kill(firmware, signal.SIGKILL)
        assert run.communicate(timeout=60)[1] == "cfpmine: the firmware stopped (Killed)\n"
        assert run.returncode == 3


@on_linux
def test_a_closed_pipe_ends_the_command_quietly(command, tmp_path):
    with mining(command, tmp_path) as (run, _):
        run.stdout.close()
        assert (run.wait(timeout=60), run.stderr.read()) == (141, "")


@on_linux
def test_a_terminated_command_stops_its_firmware(command, tmp_path):
    with mining(command, tmp_path) as (run, _):
        run.terminate()
        assert (run.communicate(timeout=60)[1], run.returncode) == ("", 143)


@on_linux
def test_a_full_disk_ends_the_command_clearly(command):
    with open("/dev/full", "w") as full:
        run = subprocess.run(
            [command, "mine", "-"], input=b"a", stdout=full, stderr=subprocess.PIPE
        )
    assert run.returncode == 3
    assert run.stderr == b"cfpmine: cannot write to standard output: No space left on device\n"


def test_help_lists_every_command_and_imports_none():
    script = "import sys, cfpmine_host.cli as c; print(c._parser([]).format_help(), *sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "Find the itemsets" in printed
    assert "cfpmine_host.commands." not in printed and "rich" not in printed


@pytest.mark.parametrize(
    ("asked", "nearest"),
    [("occupancy", "Occupancy"), ("Ocupancy", "Occupancy"), ("temp", "temp=low, temp=high")],
)
def test_a_name_that_is_not_in_the_file_is_met_with_the_nearest(cfpmine, asked, nearest):
    run = cfpmine("mine", "-", "--containing", asked, stdin="Occupancy temp=high\ntemp=low\n")
    assert run.stderr == f"note: no such item: {asked}; the nearest: {nearest}\n"
    assert run.returncode == 0 and run.stdout.endswith(f"No such item: {asked}.\n")


def test_a_name_that_is_only_too_rare_is_met_with_a_lower_support(cfpmine):
    run = cfpmine("mine", "-", "--containing", "b", "--support", 2, stdin="a b\na\n")
    assert not run.stderr and run.stdout.endswith("A lower --support may find some.\n")


def test_json_lines_are_not_decoded_on_their_way_through(monkeypatch, capsys, tmp_path):
    (tmp_path / "lines").write_text('a"b c\\d\n')
    monkeypatch.setattr(ItemsetLines, "decoded", property(lambda _: pytest.fail("decoded")))
    assert cli.main(["mine", str(tmp_path / "lines"), "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[1])["items"] == ['a"b', "c\\d"]


def test_json_lines_escape_what_a_terminal_or_a_line_reader_would_obey(cfpmine):
    run = cfpmine("mine", "-", "--format", "jsonl", stdin="\u202ea\u2028b\n")
    assert run.stdout.isascii()
    assert json.loads(run.stdout.splitlines()[1])["items"] == ["\u202ea\u2028b"]
