"""A summary as people and programs get it: the default table, the formats, and its verification."""

import csv
import json
import random
from collections import Counter
from contextlib import closing

import pytest
from board_on_a_socket import BoardOnASocket
from cfpmine_host import InputError, mine
from cfpmine_host.device import open_port
from cfpmine_host.output import words
from cfpmine_host.protocol import BROKEN_REPORT, Itemset, assemble, decode
from cfpmine_host.verifier import Difference
from cfpmine_host.verifier.itemsets import check_itemsets
from reports import save, summary_of

WEEK = "door lamp\n" * 60 + "kettle tap\n" * 40 + "door\n" * 20 + "-\n" * 80
TABLE = """\
Summary: 2 patterns in transactions 1 to 200. Exact.
 count  support  against chance  items
    40    20.0%       5.0 times  kettle, tap
    60    30.0%       2.5 times  door, lamp
"""


def test_the_default_table_is_a_verified_summary_best_first(cfpmine):
    done = cfpmine("mine", "-", "--verify", stdin=WEEK)
    assert done.stdout.startswith(TABLE) and "Verified" in done.stderr


def test_noise_has_no_patterns_and_the_table_says_what_to_try(cfpmine):
    chance = random.Random(1)
    noise = (" ".join(name for name in "abcdefgh" if chance.random() < 0.4) for _ in range(2000))
    heading, advice = cfpmine("mine", "-", stdin=" z\n".join(noise)).stdout.splitlines()
    assert heading.startswith("Summary: no patterns") and "--top 20" in advice


def test_a_few_lines_have_no_patterns_so_the_most_frequent_itemsets_follow(cfpmine):
    lines = cfpmine("mine", "-", "--verify", stdin="a b\na\n").stdout.splitlines()
    assert lines[0].startswith("Summary: no patterns") and "too few" in lines[1]
    assert lines[3].startswith("2 closed itemsets") and lines[-1].endswith("50.0%  a, b")


@pytest.mark.parametrize("option", ["--top=9", "--support=5%", "--summary=0", "--containing=door"])
def test_an_option_that_chooses_itemsets_lists_them_by_count(cfpmine, option):
    heading, _, first, *_ = cfpmine("mine", "-", option, stdin=WEEK).stdout.splitlines()
    assert "closed itemsets" in heading and first.split() == ["80", "40.0%", "door"]


def test_with_no_window_the_default_is_closed_itemsets_and_a_summary_is_refused(cfpmine):
    lossy = "mine", "-", "--algorithm=lc-clostream", "--verify"
    assert cfpmine(*lossy, stdin=WEEK).stdout.startswith("3 closed itemsets")
    refused = cfpmine(*lossy, "--summary=5", stdin=WEEK)
    assert refused.returncode == 3 and "no summary, since" in refused.stderr


def test_a_summary_of_a_window_builds_a_tree_only_in_a_given_budget(cfpmine):
    for options, algorithm in ([], "window"), (["--memory=48k"], "cfp-mine"):
        asked = "--summary=5", "--window=150", "--format=jsonl", "--verify", *options
        header = cfpmine("mine", "-", *asked, stdin=WEEK).stdout.splitlines()[0]
        assert json.loads(header)["algorithm"] == algorithm


def test_a_saved_summary_is_shown_and_verified_in_its_own_order(cfpmine, tmp_path):
    lines, capture = tmp_path / "lines", tmp_path / "capture"
    lines.write_text(WEEK)
    capture.write_text(cfpmine("mine", lines, "--summary=5", "--format=jsonl").stdout)
    assert json.loads(capture.read_text().splitlines()[0])["kind"] == "summary"
    assert cfpmine("show", capture).stdout.startswith(TABLE)
    rows = csv.DictReader(cfpmine("show", capture, "--format=csv").stdout.splitlines())
    assert [(row["count"], row["expected"]) for row in rows] == [("40", "8.0"), ("60", "24.0")]
    assert cfpmine("verify", lines, capture).returncode == 0
    assert cfpmine("show", capture, "--all").returncode == 2


def test_a_board_gives_the_same_summary_and_can_be_checked(cfpmine, micropython):
    with closing(BoardOnASocket(micropython)) as board:
        done = cfpmine("mine", "-", "--port", board.url, "--window=200", stdin=WEEK)
        assert done.stdout.startswith(TABLE)
        with open_port(board.url) as device:
            device.send(WEEK.encode())
            device.command("")
        assert "2 itemsets" in cfpmine("verify", "--port", board.url, "--summary=5").stdout


def test_python_gives_a_summary_only_when_asked():
    lists = [["door", "whole milk"]] * 60 + [["door"]] * 20 + [[]] * 120
    assert list(mine(lists, summary=3)) == [Itemset(("door", "whole milk"), 60, 60, 24)]
    assert list(mine(lists, summary=3).to_pandas()["expected"]) == [24]
    assert [each.count for each in mine(lists)] == [80, 60]
    for clash in dict(top=3), dict(all=True), dict(approximate=True):
        with pytest.raises(InputError, match="--summary"):
            mine(lists, **{"summary": 3, **clash})


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (("ab", 39, 20), "has count 40, not 39"),
        (("ab", 40, 21), "is expected 20 times by chance, not 21"),
        (("cd", 50, 30), "not closed"),
        (("a", 50, 50), "chance explains"),
        (("ac", 10, 30), "chance explains"),
    ],
)
def test_the_verifier_finds_a_wrong_pattern(row, fault):
    transactions = Counter({tuple("ab"): 40, tuple("ac"): 10, tuple("cde"): 50})
    check_itemsets(summary_of([("ab", 40, 20)]), transactions)
    with pytest.raises(Difference, match=fault):
        check_itemsets(summary_of([row]), transactions)


@pytest.mark.parametrize("expected", [None, -1, float("nan"), "3"])
def test_a_summary_with_a_spoilt_expectation_is_damaged(tmp_path, expected):
    text = save(tmp_path / "capture", summary_of([("ab", 40, expected)])).read_bytes()
    assert [message.kind for message in assemble(decode([text]))] == [BROKEN_REPORT]


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        (950, "1.05"),
        (400, "2.5"),
        (0.81, "1,200"),
        (1e-30, "over a million"),
        (0, "over a million"),
    ],
)
def test_distance_from_chance_is_in_plain_words(expected, text):
    assert words.against_chance(Itemset(("a", "b"), 1000, 1000, expected)) == f"{text} times"


def test_the_pumps_table_shows_low_flow_with_the_anomaly(cfpmine, data):
    rows = cfpmine("mine", data / "logs/pump.csv").stdout.splitlines()
    assert any("Volume Flow RateRMS=low" in row and "anomaly" in row for row in rows)
