"""Association rules, with bounds on each measure that meet when the report is exact."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, groupby, takewhile
from math import ceil, inf

from cfpmine_host.derive.lattice import Cover, Items, Lattice, at_most, require_closed
from cfpmine_host.protocol import Report

Sides = tuple[Items, Items]


@dataclass(frozen=True, slots=True)
class Rule:
    """Each measure lies between its value and its `_max`, which are equal in an exact answer."""

    antecedent: Items
    consequent: Items
    count: int
    count_max: int
    confidence: float
    confidence_max: float
    lift: float
    lift_max: float
    leverage: float
    leverage_max: float


def rule_basis(report: Report, min_count: int = 1) -> Report:
    """The part of a report that tells every rule from some count up: `min_count`, if it can."""
    require_closed(report, "rules", uncut_by=["--min-size", "--containing"])
    min_count = max(min_count, report.min_count)
    if report.top and len(report.itemsets) == report.top:
        # The cut fell somewhere among the itemsets of the lowest count.
        min_count = max(min_count, min(each.count_max for each in report.itemsets) + 1)
    kept = [each for each in report.itemsets if each.count_max >= min_count]
    complete = report.error < min_count
    return replace(report, kind="rules", min_count=min_count, complete=complete, itemsets=kept)


def find_rules(
    basis: Report,
    confidence: Fraction,
    complete: bool,
    limit: int,
    consequent: Items = (),
    max_size: int = 0,
) -> list[Rule]:
    """The rules that may reach `confidence`, surest first; if given, those with `consequent`.

    Unless `complete`, a rule is left out if another, as frequent and as sure, concludes all that
    it does from no more. What remains leads from a generator to the rest of a closed itemset, to
    as much of that as `max_size` allows, or to the given consequent.
    """
    lattice, most = Lattice(basis), max_size or inf
    concluding = lattice.cover(consequent)
    closed = {frozenset(each.items) for each in basis.itemsets} if max_size else set()

    def wholes(antecedent: Items, cover: Cover, min_count: int) -> Iterable[Items]:
        if consequent:
            reached = lattice.count_max(cover & concluding) >= min_count
            return [antecedent + consequent] if reached else []
        if complete or max_size:
            larger = (items for items, _ in lattice.supersets(antecedent, min_count, 0, most))
            return (i for i in larger if complete or len(i) == most or frozenset(i) in closed)
        frequent = takewhile(lambda each: each.count_max >= min_count, lattice.members(cover))
        return (each.items for each in frequent)

    def sides() -> Iterator[Sides]:
        antecedents = _antecedents(lattice, consequent, complete, most - (len(consequent) or 1))
        for antecedent, cover in at_most(limit, antecedents, "antecedents to try", advice):
            min_count = max(1, ceil(confidence * lattice.itemset(antecedent, cover).count))
            for whole in wholes(antecedent, cover, min_count):
                if len(whole) > len(antecedent):
                    yield antecedent, whole

    advice = "raise --support or --confidence" + (", leave out --all" if complete else "")
    # Counted before they are measured, so that a refusal comes early.
    found = list(at_most(limit, sides(), "rules", advice))
    rules = [measure(lattice, first, tuple(sorted({*whole} - {*first}))) for first, whole in found]
    return sorted(rules, key=_rank)


def _antecedents(
    lattice: Lattice, consequent: Items, complete: bool, max_size: float
) -> Iterator[tuple[Items, Cover]]:
    """The itemsets that are frequent together with `consequent`, and share no item with it."""
    if not complete:
        return generators(lattice, consequent, max_size)
    wholes = lattice.supersets(consequent, max_size=max_size + len(consequent))
    parts = (items[len(consequent) :] for items, _ in wholes)
    return ((part, lattice.cover(part)) for part in parts)


def generators(
    lattice: Lattice, consequent: Items, max_size: float
) -> Iterator[tuple[Items, Cover]]:
    """Non-empty itemsets in which no item follows from the others, smallest first.

    Every non-empty subset of a generator is one too, so each is two smaller ones joined.
    """
    concluding = lattice.cover(consequent)
    level: dict[Items, Cover] = {
        (item,): cover
        for item in lattice.items
        if max_size > 0 and item not in consequent and (cover := lattice.cover([item])) & concluding
    }
    yield from level.items()
    while level and len(next(iter(level))) < max_size:
        smaller, level = level, {}
        for _, siblings in groupby(smaller.items(), key=lambda each: each[0][:-1]):
            for (one, one_cover), (other, other_cover) in combinations(siblings, 2):
                if (cover := one_cover & other_cover) and (not consequent or cover & concluding):
                    joined = (*one, other[-1])
                    parts = (joined[:gap] + joined[gap + 1 :] for gap in range(len(joined)))
                    if all(smaller.get(part, cover) != cover for part in parts):
                        level[joined] = cover
                        yield joined, cover


def measure(lattice: Lattice, given: Items, concluded: Items) -> Rule:
    antecedent, consequent = lattice.support(given), lattice.support(concluded)
    both, span = lattice.support(tuple(sorted(given + concluded))), lattice.span
    # Neither side can be rarer than the two together, which keeps the upper bounds tight.
    fewest_antecedents = max(antecedent.count, both.count_max)
    return Rule(
        antecedent.items,
        consequent.items,
        both.count,
        both.count_max,
        confidence=both.count / antecedent.count_max,
        confidence_max=both.count_max / fewest_antecedents,
        lift=both.count * span / (antecedent.count_max * consequent.count_max),
        lift_max=both.count_max * span / (fewest_antecedents * consequent.count),
        leverage=(both.count * span - antecedent.count_max * consequent.count_max) / span**2,
        leverage_max=(both.count_max * span - antecedent.count * consequent.count) / span**2,
    )


def sorted_by(order: str, rules: list[Rule]) -> list[Rule]:
    """The highest first in this one of a Rule's measures, and of equals the surest."""
    return sorted(rules, key=lambda rule: (-getattr(rule, order), _rank(rule)))


def _rank(rule: Rule) -> tuple[float, int, float, Items, Items]:
    return -rule.confidence, -rule.count, -rule.lift, rule.antecedent, rule.consequent
