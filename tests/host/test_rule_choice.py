"""Choosing among rules: by size, by a measure, and for a person to read."""

import json
import random

import pytest
from cfpmine_host import InputError, rules
from cfpmine_host.derive.informative import informative_rules
from cfpmine_host.derive.rules import find_rules, rule_basis
from hypothesis import given
from hypothesis import strategies as st
from reports import closed_report, subsets, supports
from test_derive import LIMIT, confidences, measures, min_counts, quick, streams, true_rules

SHOP = ["a b"] * 4 + ["c d"] * 9 + ["c"] * 1 + ["e f"] * 25 + ["e"] * 5 + ["f"] * 50 + ["g"] * 6
consequents = st.sampled_from([(), ("a",), ("a", "b")])


@quick
@given(streams, min_counts, confidences, st.integers(1, 4), consequents)
def test_a_size_limit_loses_no_short_rule(stream, min_count, confidence, size, consequent):
    every = {
        (left, right): figures
        for (left, right), figures in true_rules(stream, min_count, confidence).items()
        if len(left | right) <= size and (not consequent or right == set(consequent))
    }
    needed = {
        (left, right): figures
        for (left, right), figures in every.items()
        if not any(
            other != (left, right) and other[0] <= left and other[0] | other[1] >= left | right
            if not consequent
            else other[0] < left
            for other in every
            if every[other][:2] == figures[:2]
        )
    }
    basis = rule_basis(closed_report(stream, min_count))
    for complete, expected in ((True, every), (False, needed)):
        found = find_rules(basis, confidence, complete, LIMIT, consequent, size)
        assert measures(found) == expected


@quick
@given(streams, min_counts, confidences, st.sampled_from([0, 2, 3, 5]))
def test_the_informative_are_those_better_than_any_simpler(stream, min_count, confidence, size):
    counts = supports(stream, 1) | {frozenset(): len(stream)}
    every = true_rules(stream, min_count, confidence)

    def is_better(left, right):
        parts = {frozenset(), *subsets(left)} - {left}
        simpler = max(counts[part | right] / counts[part] for part in parts)
        return simpler < float(confidence) or every[left, right][1] >= simpler + 0.05

    short = [rule for rule in every if len(rule[1]) == 1 and len(rule[0]) < (size or 4)]
    basis = rule_basis(closed_report(stream, min_count))
    found = measures(informative_rules(basis, confidence, LIMIT, max_size=size))
    assert found.items() <= every.items()
    assert all(len(left | right) <= (size or 5) for left, right in found)
    parted = [(left, frozenset([item])) for left, right in found for item in right]
    assert len(parted) == len(set(parted))
    assert set(parted) == {rule for rule in short if is_better(*rule)}


def test_the_table_leaves_out_what_adds_only_noise_and_other_formats_do_not(cfpmine):
    dice = random.Random(1)
    lines = [
        ["rain", "wet"][: 1 + (dice.random() < 0.9)] * (dice.random() < 0.4)
        + [name for name in "xyz" if dice.random() < 0.6]
        for _ in range(3000)
    ]
    text = "".join(" ".join(line or "-") + "\n" for line in lines)
    table = cfpmine("rules", "-", stdin=text).stdout.splitlines()[2:]
    assert sorted(row.split(maxsplit=3)[3] for row in table) == ["rain => wet", "wet => rain"]
    for options, is_short in ((["--informative"], True), ([], False)):
        said = cfpmine("rules", "-", "--format", "spmf", *options, stdin=text).stdout
        assert ("rain x ==> wet" not in said) == is_short


@pytest.mark.parametrize("seed", range(3))
def test_noise_gives_no_informative_rule_though_many_are_sure(seed):
    dice = random.Random(seed)
    shares = {f"s{number}": dice.uniform(0.2, 0.8) for number in range(14)} | {"on": 0.78}
    lines = [[name for name in shares if dice.random() < shares[name]] for _ in range(500)]
    assert len(rules(lines)) > 100 and not rules(lines, informative=True)


def test_a_top_alone_is_still_of_the_surest(cfpmine):
    text = "a on\nb on\n" * 50
    said = [cfpmine("rules", "-", *top, stdin=text).stdout for top in ([], ["--top", 2])]
    assert [table.count(" => on") for table in said] == [0, 2]


def test_the_rooms_table_leads_with_what_tells_of_occupancy(cfpmine, data):
    rows = cfpmine("rules", data / "logs/room.csv").stdout.splitlines()[2:5]
    assert any("Light=low => Room_Occupancy_Count=0" in row for row in rows)


@pytest.mark.parametrize(
    ("order", "first"), [("lift", "a"), ("confidence", "d"), ("count", "e"), ("leverage", "d")]
)
def test_each_order_puts_its_highest_first(cfpmine, order, first):
    options = ["--support", 1, "--sort", order, "--top", 1, "--format", "jsonl"]
    said = cfpmine("rules", "-", *options, stdin="\n".join(SHOP)).stdout.splitlines()
    assert (json.loads(said[0])["sort"], json.loads(said[1])["antecedent"]) == (order, [first])
    found = rules([line.split() for line in SHOP], support=1, sort=order)
    values = [getattr(rule, order) for rule in found]
    assert values == sorted(values, reverse=True) and found[0].antecedent == (first,)


def test_leverage_is_the_share_beyond_chance_and_the_table_shows_it_when_sorted_by(cfpmine):
    table = cfpmine("rules", "-", "--sort", "leverage", stdin="\n".join(SHOP)).stdout.splitlines()
    assert table[1].split()[3] == "leverage" and table[2].split()[3] == "0.081"


@pytest.mark.parametrize(
    "options",
    [
        {"sort": "size"},
        {"max_size": 1},
        {"max_size": 2, "consequent": ["a", "b"]},
        {"informative": True, "all": True},
    ],
)
def test_what_makes_no_sense_is_refused(options):
    with pytest.raises(InputError):
        rules([["a", "b"]], **options)
