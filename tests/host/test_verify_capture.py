"""`cfpmine verify FILE CAPTURE` tells a lossy link (status 3) from a wrong answer (status 1)."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.demo import SAMPLE

_chance = random.Random(2)
LINES = [" ".join(_chance.sample("abcdefg", _chance.randrange(1, 5))) for _ in range(200)]
LOSSY = LINES[:85] + LINES[88:]  # inside the window of the report at 100


@pytest.fixture
def record(micropython):
    """What the firmware says when these lines reach it: a report after every 50th, and one more."""

    def run(lines, last_command="!report"):
        output = subprocess.run(
            [micropython, FIRMWARE / "main.py", "window=20", "every=50", "support=2", "top=0"],
            input="\n".join([*lines, last_command, ""]),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run


@pytest.fixture
def verify(cfpmine, tmp_path):
    def run(capture):
        (tmp_path / "capture").write_text("".join(json.dumps(line) + "\n" for line in capture))
        done = cfpmine("verify", "-", tmp_path / "capture", stdin="\n".join(LINES))
        return done.returncode, done.stdout + done.stderr

    return run


def headers(capture):
    return [line for line in capture if line["type"] == "report"]


def after(capture, header):
    """The place of the first itemset in a report."""
    return next(place for place, line in enumerate(capture) if line is header) + 1


def announce_loss(capture):
    for header in headers(capture)[1:]:
        header["lost"] = 3
    return capture


def test_a_sound_capture_is_verified(record, verify):
    assert verify(record(LINES)) == (0, "Verified: an independent miner agrees with 5 reports.\n")


@pytest.mark.parametrize("report", [0, -1])
def test_a_wrong_count_is_a_wrong_answer(record, verify, report):
    capture = record(LINES)
    capture[after(capture, headers(capture)[report])]["count"] += 1
    status, message = verify(capture)
    assert status == 1 and "has count" in message and "link" not in message


@pytest.mark.parametrize(
    "announce, right, unchecked", [(announce_loss, 3, 1), (lambda capture: capture, 2, 2)]
)
def test_lost_lines_are_the_links_fault(record, verify, announce, right, unchecked):
    status, message = verify(announce(record(LOSSY)))
    assert status == 3
    assert f"3 lines of - went unmined, {right} reports proved right" in message
    assert f"{unchecked} could not be checked" in message


def test_a_garbled_line_is_the_links_fault(record, verify):
    status, message = verify(record([*LINES[:10], "a \x01", *LINES[11:]]))
    assert status == 3 and "4 reports proved right" in message


def test_a_loss_long_past_excuses_no_wrong_answer(record, verify):
    capture = announce_loss(record(LOSSY))
    capture[after(capture, headers(capture)[-1])]["count"] += 1
    assert verify(capture)[0] == 1


def test_a_loss_excuses_no_report_that_contradicts_its_own_window(record, verify):
    capture = record(LINES[:195] + LINES[198:], "!report window")
    headers(capture)[-1]["lost"] = 3
    assert verify(capture)[0] == 3
    capture[after(capture, headers(capture)[-1])]["count"] += 1
    assert verify(capture)[0] == 1


def test_a_line_lost_on_the_way_back_is_the_links_fault(record, verify):
    capture = record(LINES)
    del capture[after(capture, headers(capture)[0])]
    status, message = verify(capture)
    assert status == 3 and "1 could not be checked" in message


def test_a_board_that_restarts_is_not_called_wrong(record, verify):
    status, message = verify(record(LINES[:60]) + record(LINES[70:]))
    assert status == 3 and "5 reports proved right" in message


def test_a_capture_of_derived_itemsets_is_refused(record, verify):
    capture = record(LINES)
    headers(capture)[0]["kind"] = "maximal"
    assert verify(capture)[0] == 2


def test_a_capture_with_no_report_proves_nothing(verify):
    status, message = verify([{"type": "event", "event": "start"}])
    assert status == 2 and "holds no report" in message


def test_the_commands_own_output_is_a_capture(cfpmine, tmp_path):
    baskets, capture = tmp_path / "baskets.csv", tmp_path / "capture"
    baskets.write_text("whole milk,bread,\nwhole milk,,\nbread,jam,whole milk\n")
    capture.write_text(cfpmine("mine", baskets, "--every", 1, "--format", "jsonl").stdout)
    assert "whole milk" in capture.read_text()
    assert "agrees with 3 reports" in cfpmine("verify", baskets, capture).stdout


def test_a_capture_that_the_first_release_wrote_is_verified_and_shown_whole(cfpmine):
    """Its approximate reports came while the window was held, as they did then unasked."""
    capture = Path(__file__).with_name("captures") / "home_0.1.0.jsonl"
    assert "agrees with 7 reports" in cfpmine("verify", SAMPLE, capture).stdout
    shown = cfpmine("show", capture, "--each", "--format", "jsonl").stdout
    assert list(map(json.loads, shown.splitlines())) == list(
        map(json.loads, capture.read_text().splitlines())
    )
