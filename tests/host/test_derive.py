"""Derived answers against brute force, also from reports that were cut or are approximate."""

import random
from fractions import Fraction

import pytest
from cfpmine_host.derive.itemsets import frequent, maximal
from cfpmine_host.derive.lattice import Lattice
from cfpmine_host.derive.rules import find_rules, rule_basis
from cfpmine_host.device import open_unix_port
from cfpmine_host.errors import InputError
from hypothesis import given, settings
from hypothesis import strategies as st
from reports import closed_report, report_of, subsets, supports

LIMIT = 200_000
quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
streams = st.lists(st.frozensets(st.sampled_from("abcde")), max_size=12)
min_counts = st.integers(1, 3)
confidences = st.sampled_from([Fraction(0), Fraction(1, 2), Fraction(7, 10), Fraction(1)])
filters = st.fixed_dictionaries(
    {"min_size": st.integers(1, 3), "containing": st.lists(st.sampled_from("abz"), max_size=2)}
)


def counts_in(report):
    counts = {frozenset(each.items): each.count for each in report.itemsets}
    assert len(counts) == len(report.itemsets)
    return counts


def narrowed(counts, min_size, containing):
    return {s: n for s, n in counts.items() if len(s) >= min_size and s.issuperset(containing)}


def true_rules(stream, min_count, confidence):
    counts = supports(stream, min_count)
    return {
        (left, whole - left): (
            count,
            count / counts[left],
            count * len(stream) / (counts[left] * counts[whole - left]),
        )
        for whole, count in counts.items()
        for left in subsets(whole)
        if left != whole and count >= confidence * counts[left]
    }


def sides(rule):
    return frozenset(rule.antecedent), frozenset(rule.consequent)


def measures(rules):
    assert len({sides(rule) for rule in rules}) == len(rules)
    return {sides(rule): (rule.count, rule.confidence, rule.lift) for rule in rules}


@quick
@given(streams, min_counts, filters)
def test_maximal_itemsets(stream, min_count, cuts):
    counts = supports(stream, min_count)
    largest = {s: n for s, n in counts.items() if not any(s < other for other in counts)}
    assert counts_in(maximal(closed_report(stream, min_count, **cuts))) == narrowed(largest, **cuts)


@quick
@given(streams, min_counts, filters, st.integers(0, 6))
def test_all_frequent_itemsets(stream, min_count, cuts, top):
    truth = narrowed(supports(stream, min_count), **cuts)
    found = counts_in(frequent(closed_report(stream, min_count, top=top, **cuts), LIMIT))
    assert found.items() <= truth.items()
    assert list(found.values()) == sorted(truth.values(), reverse=True)[: top or None]


@quick
@given(streams, min_counts, confidences, st.integers(0, 8))
def test_complete_rules(stream, min_count, confidence, top):
    basis = rule_basis(closed_report(stream, min_count, top=top))
    assert top or basis.min_count == min_count
    found = measures(find_rules(basis, confidence, True, LIMIT))
    assert found == true_rules(stream, basis.min_count, confidence)


@quick
@given(streams, min_counts, confidences)
def test_non_redundant_rules_are_those_that_no_other_implies(stream, min_count, confidence):
    rules = true_rules(stream, min_count, confidence)

    def implies(one, other):
        alike = one != other and rules[one][:2] == rules[other][:2]
        return alike and one[0] <= other[0] and one[1] >= other[1]

    kept = {rule: rules[rule] for rule in rules if not any(implies(one, rule) for one in rules)}
    basis = rule_basis(closed_report(stream, min_count))
    assert measures(find_rules(basis, confidence, False, LIMIT)) == kept


@quick
@given(streams, min_counts, filters, st.integers(0, 6))
def test_a_look_up_is_right_or_declined(stream, min_count, cuts, top):
    reports = [closed_report(stream, min_count, top=top, **cuts)]
    reports.append(maximal(closed_report(stream, min_count)))
    for report in reports:
        for items, count in supports(stream).items():
            known = Lattice(report).look_up(tuple(items))
            assert known.count == count if known else items not in counts_in(report)


@pytest.mark.parametrize("top", [0, 40])
def test_bounds_from_the_firmware_hold_the_truth(top):
    dice = random.Random(top)
    stream = [
        frozenset(item for rank, item in enumerate("abcdefgh") if dice.random() < 0.8 - rank / 12)
        for _ in range(400)
    ]
    with open_unix_port({"algorithm": "lc-clostream", "epsilon": 0.05, "memory": 65536}) as miner:
        miner.send("".join(f"{' '.join(sorted(row)) or '-'}\n" for row in stream).encode())
        report = miner.command(f"!report 25 top={top}")[-1]
    assert report.complete and any(each.count < each.count_max for each in report.itemsets)

    truth = supports(stream)
    listed = frequent(report, LIMIT)
    assert top or counts_in(listed).keys() >= supports(stream, 25).keys()
    for each in listed.itemsets:
        assert each.count <= truth[frozenset(each.items)] <= each.count_max
        assert each.count_max - each.count <= report.error

    basis = rule_basis(report)
    rules = find_rules(basis, Fraction(3, 5), True, LIMIT)
    assert measures(rules).keys() >= true_rules(stream, basis.min_count, Fraction(3, 5)).keys()
    every_rule = true_rules(stream, 1, 0)
    for rule in rules + find_rules(basis, Fraction(3, 5), False, LIMIT):
        count, confidence, lift = every_rule[sides(rule)]
        assert rule.count <= count <= rule.count_max
        assert rule.confidence <= confidence <= rule.confidence_max <= 1
        assert rule.lift <= lift <= rule.lift_max


@pytest.mark.parametrize(
    ("derive", "header", "cause"),
    [
        (maximal, {"top": 5}, "--top"),
        (rule_basis, {"min_size": 2}, "--min-size"),
        (rule_basis, {"containing": ["a"]}, "--containing"),
        (rule_basis, {"kind": "maximal"}, "closed itemsets"),
        (lambda report: frequent(report, LIMIT), {"kind": "maximal"}, "closed itemsets"),
    ],
)
def test_what_a_report_cannot_tell_is_refused(derive, header, cause):
    with pytest.raises(InputError, match=cause):
        derive(report_of([("ab", 3)], **header))


def test_the_largest_subsets_of_sixty_items_are_found_without_the_rest():
    report = report_of([([f"i{n}" for n in range(60)], 1)], last=1, min_size=59)
    assert len(frequent(report, LIMIT).itemsets) == 61


def test_an_answer_of_just_the_limit_is_given():
    report = report_of([("abc", 1)])
    assert len(frequent(report, 7).itemsets) == 7
    with pytest.raises(InputError, match="more than 6"):
        frequent(report, 6)


@quick
@given(streams, min_counts, confidences, st.frozensets(st.sampled_from("abz"), min_size=1))
def test_rules_with_a_given_consequent(stream, min_count, confidence, consequent):
    every = true_rules(stream, min_count, confidence)
    rules = {rule: figures for rule, figures in every.items() if rule[1] == consequent}
    minimal = {
        rule: figures
        for rule, figures in rules.items()
        if not any(other[0] < rule[0] and rules[other][:2] == figures[:2] for other in rules)
    }
    basis = rule_basis(closed_report(stream, min_count))
    for complete, expected in ((True, rules), (False, minimal)):
        found = find_rules(basis, confidence, complete, LIMIT, tuple(consequent))
        assert measures(found) == expected
