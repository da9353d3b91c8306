"""Association rules, with bounds on each measure that meet when the report is exact."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, takewhile
from math import ceil

from cfpmine_host.derive.lattice import Cover, Items, Lattice, at_most, require_closed
from cfpmine_host.protocol import Itemset, Report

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
    basis: Report, confidence: Fraction, complete: bool, limit: int, consequent: Items = ()
) -> list[Rule]:
    """The rules that may reach `confidence`, surest first; if given, those with `consequent`.

    Unless `complete`, a rule is left out if another, as frequent and as sure, concludes all that
    it does from no more. What remains leads from a generator to the rest of a closed itemset,
    or to the given consequent.
    """
    lattice = Lattice(basis)
    concluding = lattice.cover(consequent)

    @cache
    def support(items: Items) -> Itemset:
        return lattice.itemset(items, lattice.cover(items))

    def wholes(antecedent: Items, cover: Cover, min_count: int) -> Iterable[Items]:
        if consequent:
            reached = lattice.count_max(cover & concluding) >= min_count
            return [antecedent + consequent] if reached else []
        if complete:
            return (items for items, _ in lattice.supersets(antecedent, min_count))
        frequent = takewhile(lambda closed: closed.count_max >= min_count, lattice.members(cover))
        return (closed.items for closed in frequent)

    def sides() -> Iterator[Sides]:
        antecedents = _antecedents(lattice, consequent, complete)
        for antecedent, cover in at_most(limit, antecedents, "antecedents to try", advice):
            min_count = max(1, ceil(confidence * lattice.itemset(antecedent, cover).count))
            for whole in wholes(antecedent, cover, min_count):
                if len(whole) > len(antecedent):
                    yield antecedent, whole

    advice = "raise --support or --confidence" + (", leave out --all" if complete else "")
    rules = []
    # Counted before they are measured, so that a refusal comes early.
    for antecedent, whole in list(at_most(limit, sides(), "rules", advice)):
        concluded = tuple(sorted(set(whole).difference(antecedent)))
        both = support(tuple(sorted(whole)))
        rules.append(_measure(support(antecedent), support(concluded), both, basis.span))
    return sorted(rules, key=_rank)


def _antecedents(
    lattice: Lattice, consequent: Items, complete: bool
) -> Iterator[tuple[Items, Cover]]:
    """The itemsets that are frequent together with `consequent`, and share no item with it."""
    if not complete:
        return _generators(lattice, consequent)
    parts = (items[len(consequent) :] for items, _ in lattice.supersets(consequent))
    return ((part, lattice.cover(part)) for part in parts)


def _generators(lattice: Lattice, consequent: Items) -> Iterator[tuple[Items, Cover]]:
    """Non-empty itemsets in which no item follows from the others, smallest first.

    Every non-empty subset of a generator is one too, so each is two smaller ones joined.
    """
    concluding = lattice.cover(consequent)
    level: dict[Items, Cover] = {
        (item,): cover
        for item in lattice.items
        if item not in consequent and (cover := lattice.cover([item])) & concluding
    }
    yield from level.items()
    while level:
        smaller, level = level, {}
        for _, siblings in groupby(smaller.items(), key=lambda each: each[0][:-1]):
            for (one, one_cover), (other, other_cover) in combinations(siblings, 2):
                if (cover := one_cover & other_cover) and (not consequent or cover & concluding):
                    joined = (*one, other[-1])
                    parts = (joined[:gap] + joined[gap + 1 :] for gap in range(len(joined)))
                    if all(smaller.get(part, cover) != cover for part in parts):
                        level[joined] = cover
                        yield joined, cover


def _measure(antecedent: Itemset, consequent: Itemset, both: Itemset, span: int) -> Rule:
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
    )


def _rank(rule: Rule) -> tuple[float, int, float, Items, Items]:
    return -rule.confidence, -rule.count, -rule.lift, rule.antecedent, rule.consequent
