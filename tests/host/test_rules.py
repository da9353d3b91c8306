"""`cfpmine rules`, as a user runs it."""

import io
import json

import pandas
import pytest
from reports import approximate_report, closed_report, save

SIXTY = " ".join(f"i{n}" for n in range(60)) + "\n"
HOUSE = ["door lamp"] * 7 + ["door"] * 3 + ["tap"] * 10


@pytest.fixture
def capture(tmp_path):
    return save(tmp_path / "house.jsonl", closed_report([line.split() for line in HOUSE]))


def test_complete_rules_match_the_published_ones(cfpmine, data):
    options = "--support 3 --confidence 70% --all --format spmf".split()
    done = cfpmine("rules", data / "answers/baskets.txt", *options)
    published = (data / "answers/baskets.rules.min3.conf70.txt").read_text()
    assert sorted(done.stdout.splitlines()) == sorted(published.splitlines())


def test_a_file_and_its_capture_give_the_same_table(cfpmine, capture):
    table = cfpmine("rules", "-", "--confidence", "0.7", stdin="\n".join(HOUSE)).stdout
    assert table == cfpmine("rules", capture, "--confidence", "70%").stdout
    assert [line.split() for line in table.splitlines()[2:]] == [
        ["7", "100.0%", "2.00", "lamp", "=>", "door"],
        ["7", "70.0%", "2.00", "door", "=>", "lamp"],
    ]


def test_narrowing_chooses_among_rules_and_changes_no_measure(cfpmine):
    options = "--confidence 0 --containing lamp --top 1 --format spmf".split()
    done = cfpmine("rules", "-", *options, stdin="\n".join(HOUSE + ["tap sink"] * 15))
    assert done.stdout == "lamp ==> door #SUP: 7 #CONF: 1 #LIFT: 3.5\n"


def test_no_rule_is_an_empty_answer(cfpmine, capture):
    for done in cfpmine("rules", "-"), cfpmine("rules", capture, "--lift", "2.1"):
        assert (done.returncode, done.stdout[:8]) == (0, "0 rules ")


def test_a_line_of_sixty_items_gives_sixty_rules(cfpmine):
    lines = cfpmine("rules", "-", "--format", "jsonl", stdin=SIXTY).stdout.splitlines()
    rules = [line for line in map(json.loads, lines) if line["type"] == "rule"]
    assert [(len(rule["antecedent"]), len(rule["consequent"])) for rule in rules] == [(1, 59)] * 60


def test_all_the_rules_of_sixty_items_are_refused_with_advice(cfpmine):
    done = cfpmine("rules", "-", "--all", stdin=SIXTY)
    assert (done.returncode, done.stdout) == (2, "")
    assert "leave out --all" in done.stderr


def test_rules_from_an_approximate_report_carry_bounds(cfpmine, tmp_path):
    report = approximate_report([("a", 50, 50), ("b", 40, 45), ("ab", 30, 35)], error=5)
    done = cfpmine("rules", save(tmp_path / "c", report), "--format", "csv")
    [rule] = pandas.read_csv(io.StringIO(done.stdout)).to_dict("records")
    assert (rule["antecedent"], rule["count"], rule["count_max"]) == ('["b"]', 30, 35)
    assert (rule["confidence"], rule["confidence_max"]) == pytest.approx((30 / 45, 35 / 40))
    assert (rule["lift"], rule["lift_max"]) == pytest.approx((30 / 45 * 2, 35 / 40 * 2))
    assert "Approximate" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"), [("--window 9", "mined already"), ("--confidence 70", "80% or 0.8")]
)
def test_an_option_that_cannot_hold_is_refused(cfpmine, capture, options, cause):
    done = cfpmine("rules", capture, *options.split())
    assert done.returncode == 2 and cause in done.stderr


def test_a_captures_support_can_be_raised_but_not_lowered(cfpmine, tmp_path):
    capture = save(tmp_path / "c", closed_report([line.split() for line in HOUSE], 3))
    assert cfpmine("rules", capture, "--support", "35%").stdout.startswith("1 rule ")
    assert cfpmine("rules", capture, "--support", "8").stdout.startswith("0 rules ")
    assert "below 3" in cfpmine("rules", capture, "--support", "2").stderr


def test_only_a_support_left_to_us_is_raised_to_fit_the_limit(cfpmine, tmp_path):
    capture = save(tmp_path / "c", closed_report(["ab", "ab", "cdefg"]))
    done = cfpmine("rules", capture, "--limit", 4)
    assert "count at least 2" in done.stdout and "--support 2" in done.stderr
    assert cfpmine("rules", capture, "--limit", 4, "--support", 1).returncode == 2


def test_the_table_shows_all_of_a_top(cfpmine):
    assert cfpmine("rules", "-", "--top", 30, stdin=SIXTY).stdout.count(" => ") == 30


def test_a_consequent_is_concluded_alone(cfpmine):
    done = cfpmine("rules", "-", "--consequent", "c", "--format", "spmf", stdin="a b c\nd\n")
    assert [line.split(" #")[0] for line in done.stdout.splitlines()] == ["a ==> c", "b ==> c"]


def test_a_support_left_to_us_also_rises_until_the_itemsets_fit_the_limit(cfpmine):
    lines = "a b\n" * 15 + "".join(f"n{n}\n" for n in range(5))
    done = cfpmine("rules", "-", "--limit", 3, stdin=lines)
    assert "--support 2" in done.stderr and done.stdout.startswith("2 rules ")
    refused = cfpmine("rules", "-", "--limit", 3, "--support", 1, stdin=lines)
    assert refused.returncode == 2 and "--top" not in refused.stderr


def test_a_support_above_a_half_can_still_rise(cfpmine, tmp_path):
    capture = save(tmp_path / "c", closed_report(["abcde"] * 6 + ["ab"] * 4, 6))
    assert cfpmine("rules", capture, "--limit", 4).stdout.startswith("2 rules ")
