"""The rules that are worth a person's reading, with the most informative first."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import inf, log
from typing import NamedTuple

from cfpmine_host.derive.lattice import Cover, Items, Lattice, at_most
from cfpmine_host.derive.rules import Rule, generators, measure
from cfpmine_host.protocol import Report

FEW = 50  # In fewer transactions almost nothing is beyond chance, so that is not asked.
_MOST_CONDITIONS = 3  # Items in an antecedent, unless a size is asked for.
_NEAR = 0.05  # Confidences that differ by less are as good as one another.
_MARGIN = 2  # In nats: the evidence that a rule needs beyond the charge for its items.


class _Wanted(NamedTuple):
    confidence: float
    consequent: Items
    max_size: int


class _Conclusion(NamedTuple):
    """An item that an antecedent predicts, or the items of the consequent that was asked for."""

    items: Items
    cover: Cover  # Of these items together with the antecedent.
    confidence: float
    information: float


def informative_rules(
    basis: Report, confidence: Fraction, limit: int, consequent: Items = (), max_size: int = 0
) -> list[Rule]:
    """Of an exact report, the rules that are clearly surer than every simpler one, beyond chance.

    What one antecedent predicts about equally well is joined into one consequent.
    """
    lattice, wanted = Lattice(basis), _Wanted(float(confidence), consequent, max_size)
    found = (
        (antecedent, group)
        for antecedent, conclusions in _predictions(lattice, wanted, limit)
        for group in _joined(lattice, antecedent, conclusions, wanted)
    )
    rules = []
    for antecedent, group in at_most(limit, found, "rules", "raise --support or --confidence"):
        told = {item: each.information for each in group for item in each.items}
        rules.append((measure(lattice, antecedent, tuple(sorted(told))), told))
    return list(_by_news(rules))


def _predictions(
    lattice: Lattice, wanted: _Wanted, limit: int
) -> Iterator[tuple[Items, list[_Conclusion]]]:
    """A rule with no antecedent counts as a simpler one: it guesses the consequent every time."""
    targets = [wanted.consequent] if wanted.consequent else [(item,) for item in lattice.items]
    covers = {target: lattice.cover(target) for target in targets}
    usual = {target: lattice.count_max(cover) / lattice.span for target, cover in covers.items()}
    least = wanted.confidence
    # For each antecedent, the targets that stay frequent with it, and the best confidence in each
    # that it or a part of it gives.
    best: dict[Items, dict[Items, float]] = {(): usual}
    size = wanted.max_size - (len(wanted.consequent) or 1) if wanted.max_size else _MOST_CONDITIONS
    antecedents = generators(lattice, wanted.consequent, size)
    for antecedent, cover in at_most(limit, antecedents, "antecedents to try", "raise --support"):
        count = lattice.count_max(cover)
        parts = [best[part] for part in combinations(antecedent, len(antecedent) - 1)]
        best[antecedent], conclusions = {}, []
        for target in min(parts, key=len):
            if target[0] in antecedent or not (both := cover & covers[target]):
                continue
            confidence = lattice.count_max(both) / count
            simpler = max([part[target] for part in parts])
            best[antecedent][target] = max(confidence, simpler)
            if confidence >= least and (simpler < least or confidence >= simpler + _NEAR):
                if lattice.span < FEW or _is_beyond_chance(lattice, antecedent, target):
                    information = count * _divergence(confidence, usual[target])
                    conclusions.append(_Conclusion(target, both, confidence, information))
        yield antecedent, conclusions


def _is_beyond_chance(lattice: Lattice, antecedent: Items, target: Items) -> bool:
    """Whether each item of the antecedent matters, among the transactions that have the others.

    It is a G-test, whose odds must exceed the number of ways to choose the rule's items.
    """

    def count(items: Items) -> int:
        return lattice.count_max(lattice.cover(items)) if items else lattice.span

    needed = (len(antecedent) + 1) * log(len(lattice.items)) + _MARGIN
    given, hits = count(antecedent), count(antecedent + target)
    for part in combinations(antecedent, len(antecedent) - 1):
        others, other_hits = count(part) - given, count(part + target) - hits
        usual = (hits + other_hits) / (given + others)
        evidence = given * _divergence(hits / given, usual)
        if evidence + others * _divergence(other_hits / others, usual) < needed:
            return False
    return True


def _divergence(share: float, usual: float) -> float:
    """Kullback and Leibler's: what it is worth to know that a thing has this share, in nats."""
    return sum(p * log(p / q) for p, q in ((share, usual), (1 - share, 1 - usual)) if p)


def _joined(
    lattice: Lattice, antecedent: Items, conclusions: list[_Conclusion], wanted: _Wanted
) -> Iterator[list[_Conclusion]]:
    """Groups that hold together nearly as often as the surest in each holds alone."""
    count = lattice.count_max(lattice.cover(antecedent))
    room = (wanted.max_size or inf) - len(antecedent)
    waiting = sorted(conclusions, key=lambda each: -each.confidence)
    while waiting:
        first, *others = waiting
        group, cover, waiting = [first], first.cover, []
        least = max(wanted.confidence, first.confidence - _NEAR)
        for each in others:
            together = lattice.count_max(cover & each.cover)
            if together and together / count >= least and len(group) < room:
                group.append(each)
                cover &= each.cover
            else:
                waiting.append(each)
        yield group


def _by_news(rules: list[tuple[Rule, dict[str, float]]]) -> Iterator[Rule]:
    """Next comes the rule that tells most about its consequent's items that no earlier one has.

    Each rule comes with the information that it gives about each of those items. A rule's worth is
    divided by the size of its antecedent, so that a short one is preferred. Once a rule is chosen,
    its antecedent's items count as explained too, so that its converse comes late.
    """
    known: dict[str, float] = defaultdict(float)

    def entry(place: int) -> tuple[float, float, int]:
        rule, told = rules[place]
        news = sum(max(information - known[item], 0) for item, information in told.items())
        return -news / len(rule.antecedent), -sum(told.values()) / len(rule.antecedent), place

    entries = list(map(entry, range(len(rules))))
    heapify(entries)
    while entries:
        now = entry(heappop(entries)[-1])
        if entries and now > entries[0]:
            heappush(entries, now)
            continue
        rule, told = rules[now[-1]]
        of_antecedent = dict.fromkeys(rule.antecedent, max(told.values()))
        for item, information in (of_antecedent | told).items():
            known[item] = max(known[item], information)
        yield rule
