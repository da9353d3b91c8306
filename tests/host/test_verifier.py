"""The verifier agrees with other miners, and fails on every kind of wrong answer."""

import random
import tracemalloc
from collections import Counter
from dataclasses import replace
from itertools import combinations, islice

import fim
import pytest
from cfpmine_host.protocol import Event, Itemset, Question, Report
from cfpmine_host.verifier import Difference, RunVerifier, Verifier, check_question
from cfpmine_host.verifier.span import Span
from hypothesis import given, settings
from hypothesis import strategies as st

# Closed: b 4, bc 3, abc 2, be 2, abce 1, bcd 1, bef 1.
LINES = ["abc", "bcd", "abce", "bef"]
AT_TWO = {"b": 4, "bc": 3, "abc": 2, "be": 2}


def report(counts, last=4, min_count=2, error=0, **header):
    """A report on one-letter items, from {"abc": count} or {"abc": (count, count_max)}."""
    header = {
        "type": "report",
        "algorithm": "lc-clostream" if error else "cfp-mine",
        "exact": not error,
        "complete": error < min_count,
        "first": 1,
        "last": last,
        "min_count": min_count,
        "error": error,
        **header,
    }
    ranges = {items: c if isinstance(c, tuple) else (c, c) for items, c in counts.items()}
    itemsets = [Itemset(tuple(items), *ranges[items]) for items in ranges]
    return replace(Report.from_header(header), itemsets=itemsets)


def check(report, lines=LINES):
    Verifier(lambda: map(tuple, lines)).check(report)


def read(path):
    return [tuple(line.split()) for line in path.read_text().splitlines()]


def closed(lines, min_count, containing=()):
    found = list(Span(lines).closed(min_count, containing))
    assert len(found) == len(dict(found)), "an itemset came up twice"
    return dict(found)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.frozensets(st.sampled_from("abcdef")), max_size=14),
    st.integers(1, 4),
    st.frozensets(st.sampled_from("abz"), max_size=2),
)
def test_the_miner_matches_the_definition(lines, min_count, containing):
    counts = Counter(
        frozenset(items) for line in lines for n in range(1, 7) for items in combinations(line, n)
    )
    assert closed([tuple(sorted(line)) for line in lines], min_count, containing) == {
        items: count
        for items, count in counts.items()
        if count >= min_count
        and containing <= items
        and not any(items < other and count == counts[other] for other in counts)
    }


def test_the_miner_matches_spmf(data):
    answer = (data / "answers/pasquier.closed.min2.txt").read_text().splitlines()
    expected = {frozenset(a.split()): int(n) for a, n in (line.split("#SUP:") for line in answer)}
    assert closed(read(data / "answers/pasquier.txt"), 2) == expected


def test_counts_match_those_behind_mlxtends_rules(data):
    span = Span(read(data / "answers/baskets.txt"))
    rules = (data / "answers/baskets.rules.min3.conf70.txt").read_text().splitlines()
    assert len(rules) == 12
    for rule in rules:
        items, figures = rule.replace("==>", "").split("#SUP:")
        assert span.count(span.rows_with(items.split())) == int(figures.split()[0])


@pytest.mark.parametrize(
    "stream, min_count",
    [
        ("home", 8),
        ("turbine", 1),
        ("pump", 100),
        ("room", 500),
        ("retail", 20),
        ("mushroom", 600),
        ("T10k_L5_N1k", 40),
        ("T10k_L5_N50", 30),
    ],
)
def test_the_miner_matches_pyfim_on_a_whole_stream(data, stream, min_count):
    lines = read(data / f"streams/{stream}.txt")
    # pyfim omits the set common to all rows; one more row, which shares nothing, brings it back.
    theirs = fim.fpgrowth([*lines, ("odd one out",)], target="c", supp=-min_count)
    expected = {frozenset(items): count for items, count in theirs if items != ("odd one out",)}
    assert len(expected) > 100
    assert closed(lines, min_count) == expected


def without(counts, items):
    return {key: value for key, value in counts.items() if key != items}


@pytest.mark.parametrize(
    "right",
    [
        report(AT_TWO),
        report({}, min_count=5),
        report({}, last=0),
        report({"b": 3, "bc": 2, "be": 2}, first=2),
        report({"b": 4, "bc": 3, "abc": 2}, top=3),
        report({"b": 4, "bc": 3, "be": 2}, top=3),
        report(AT_TWO, top=9),
        report({"abc": 2}, min_size=3),
        report({"be": 2}, containing=["e"]),
        report({}, containing=["z"]),
        report({"bc": 3}, top=1, min_size=2, containing=["c"]),
    ],
)
def test_a_right_answer_passes(right):
    check(right)


@pytest.mark.parametrize(
    "wrong, difference",
    [
        (report(AT_TWO | {"bc": 2}), r'\["b", "c"\] has count 3, not 2'),
        (report(AT_TWO | {"bc": (3, 4)}), "has count 3, not 4"),
        (report(without(AT_TWO, "be")), r'\["b", "e"\], with count 2, is missing'),
        (report(without(AT_TWO, "b")), r'\["b"\], with count 4, is missing'),
        (report(AT_TWO | {"ab": 2}), r'\["a", "b"\] is extra: it is not closed'),
        (report(AT_TWO | {"bcd": 1}), "is extra: 1 is below the least count"),
        (report(AT_TWO | {"az": 2}), "never occurs"),
        (report(AT_TWO | {"": 4}), "is empty"),
        (report(AT_TWO | {"cb": 3}), "is a repeat"),
        (report(AT_TWO | {"bb": 4}), "is a repeat"),
        (report({"b": 4, "be": 2}, top=2), r'\["b", "c"\], with count 3, is missing'),
        (report({"b": 4, "bc": 3}, top=3), "with count 2, is missing"),
        (report(AT_TWO, top=3), "4 itemsets are not a top 3"),
        (report(AT_TWO, min_size=2), "too small"),
        (report({}, min_size=3), "is missing"),
        (report({"be": 2, "b": 4}, containing=["e"]), "lacks a name"),
        (report({}, containing=["e"]), "is missing"),
        (report(AT_TWO, last=5), "fewer transactions"),
        (report(AT_TWO, first=0), "no such span"),
        (report(AT_TWO, complete=False), "complete cannot be false"),
        (report(AT_TWO, error=2, complete=True), "complete cannot be true"),
        (report(AT_TWO, error=1, exact=True), "says exact"),
        (report(AT_TWO, min_count=0), "min_count is below 1"),
    ],
)
def test_a_wrong_answer_fails_with_its_first_difference(wrong, difference):
    with pytest.raises(Difference, match=difference):
        check(wrong)


# The LC-CloStream paper's Example 1. Closed: a 4, b 5, ac 3; with an error of 1, ac stands for a.
EXAMPLE = ["a", *"bbbbb", "ac", "ac", "ac"]
ESTIMATES = {"b": (5, 5), "ac": (3, 4)}


def approximate(counts, lines, **header):
    check(report(counts, len(lines), **{"min_count": 3, "error": 1, **header}), lines)


def test_an_extendable_itemset_may_be_absent():
    approximate(ESTIMATES, EXAMPLE)


def test_an_incomplete_report_owes_only_what_is_above_its_error():
    approximate({"b": (2, 5)}, EXAMPLE, error=4)
    with pytest.raises(Difference, match="Theorem 2"):
        approximate({"b": (2, 5)}, EXAMPLE, error=3)


@pytest.mark.parametrize(
    "counts, lines, difference",
    [
        (ESTIMATES, [*EXAMPLE, "a"], r'\["a"\], with count 5, is missing.*Theorem 1'),
        ({"b": (5, 5)}, EXAMPLE, "inside no reported itemset.*Theorem 2"),
        ({"b": (5, 5), "ac": (2, 3)}, EXAMPLE, "estimate, 2, is off.*Theorem 3"),
        (ESTIMATES | {"b": (6, 6)}, EXAMPLE, r"outside 6\.\.6.*Theorem 3"),
        (ESTIMATES | {"b": (3, 4)}, EXAMPLE, r"outside 3\.\.4.*Theorem 3"),
        (ESTIMATES | {"b": (4, 6)}, EXAMPLE, "wider than the error"),
    ],
)
def test_each_theorem_can_fail(counts, lines, difference):
    with pytest.raises(Difference, match=difference):
        approximate(counts, lines)


@pytest.mark.parametrize(
    "support, min_count",
    [("0.28", 7), ("28%", 7), ("28.1%", 8), ("1.0", 25), ("1", 1), ("0", 1), ("0%", 1), ("99", 99)],
)
def test_min_count_must_be_what_the_support_means(support, min_count):
    check_question(report({}, 25, min_count), Question(support), 25)
    with pytest.raises(Difference, match=f"means min_count {min_count}"):
        check_question(report({}, 25, min_count + 1), Question(support), 25)


@pytest.mark.parametrize(
    "header, asked, window, difference",
    [
        ({"first": 92}, {}, 10, "should begin at transaction 91"),
        ({"first": 90}, {}, 10, "should begin at transaction 91"),
        ({"first": 92, "error": 1}, {}, 10, "should begin at transaction 91"),
        ({"first": 2, "error": 1}, {}, None, "should begin at transaction 1"),
        ({"error": 1, "window": True}, {"exact": True}, 10, "should have been exact"),
        ({"error": 1, "window": True}, {}, 10, "should have been exact"),
        ({"error": 1, "window": False}, {"exact": True}, 10, "should have been exact"),
        ({"first": 90, "algorithm": "window"}, {}, 10, "should begin at transaction 91"),
        ({"top": 3}, {}, 100, "not what was asked"),
        ({}, {"containing": ("a",)}, 100, "not what was asked"),
    ],
)
def test_the_header_must_answer_the_question(header, asked, window, difference):
    with pytest.raises(Difference, match=difference):
        check_question(report({}, 100, **header), Question("2", **asked), window)


def test_the_table_may_answer_for_a_held_window_only_on_request():
    check_question(report({}, 100, error=1, window=True), Question("2", approximate=True), 10)


def test_a_new_span_is_accepted_only_once_it_has_been_announced():
    verifier = RunVerifier(lambda: map(tuple, LINES))
    late = report({"b": 3, "bc": 2, "be": 2}, first=2, algorithm="lc-clostream")
    with pytest.raises(Difference, match="should begin at transaction 1"):
        verifier.check(late, Question("2"), window=None)
    verifier.record(Event({"event": "span", "reason": "counts", "at": 2, "transactions": 1}))
    verifier.check(late, Question("2"), window=None)


def test_spans_may_come_in_any_order():
    chance = random.Random(1)
    lines = [tuple(sorted(chance.sample("abcde", chance.randrange(4)))) for _ in range(60)]
    verifier = Verifier(lambda: iter(lines))
    for _ in range(100):
        start, stop = sorted(chance.choices(range(61), k=2))
        verifier.check(report(closed(lines[start:stop], 2), stop, first=start + 1))


def test_memory_does_not_grow_with_the_file():
    def peak(length):
        verifier = Verifier(lambda: islice(((f"n{i}",) for i in range(10**9)), length))
        tracemalloc.start()
        for last in range(1000, length + 1, 1000):
            verifier.check(report({}, last, first=last - 49))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(50_000) < 2 * peak(5_000)
