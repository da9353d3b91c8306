"""Association rules, from data that is mined now or from a capture's last report."""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import fields, replace
from fractions import Fraction
from math import ceil
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from cfpmine_host import reading
from cfpmine_host.api.itemsets import open_data
from cfpmine_host.api.names import absent_names
from cfpmine_host.api.options import SUPPORT, ItemsetQuery, Mining, RuleQuery
from cfpmine_host.api.run import Run
from cfpmine_host.capture import is_capture, read_plausible
from cfpmine_host.derive.informative import FEW, informative_rules
from cfpmine_host.derive.rules import Rule, find_rules, rule_basis, sorted_by
from cfpmine_host.errors import InputError, TooMany
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Message, Notice, Report
from cfpmine_host.reading.options import flag

_FALLBACK_TOP = 10_000  # itemsets, which give about as many rules as the usual limit allows


class RuleReport(NamedTuple):
    basis: Report  # the itemsets that the rules come from, and what was asked
    rules: list[Rule]


def mine_rules(
    data: reading.Data,
    options: reading.Options,
    mining: Mining,
    query: RuleQuery,
    observer: Observer,
) -> Generator[RuleReport | Notice, None, None]:
    if isinstance(data, str | PathLike) and not options.kind and is_capture(Path(data)):
        report = _last_report(Path(data), options, mining)
        yield _answer(report, mining, query, observer)
        return
    with open_data(data, options, mining, observer) as source:
        absent = absent_names(source, query.containing + query.consequent, observer)
        for message in _closed_itemsets(source, mining, query, observer):
            if isinstance(message, Report):
                yield _answer(replace(message, absent=absent), mining, query, observer)
            else:
                yield message


def _closed_itemsets(
    source: reading.Source, mining: Mining, query: RuleQuery, observer: Observer
) -> Iterator[Message]:
    """All of them, since the query only chooses among rules.

    If they are too many, and the support was left to us, the most frequent have to do.
    """
    try:
        yield from Run(source, mining, ItemsetQuery(), observer).messages()
    except TooMany:
        if mining.support or query.all or mining.every:
            raise
        top = ItemsetQuery(top=min(mining.limit, _FALLBACK_TOP))
        for message in Run(source, mining._replace(support=SUPPORT), top, observer).messages():
            if isinstance(message, Report):
                message = replace(rule_basis(message), kind="", top=0)
                observer.note(f"too many itemsets to list, so trying --support {message.min_count}")
            yield message


def _last_report(capture: Path, options: reading.Options, mining: Mining) -> Report:
    given = [each.name for each in fields(options) if getattr(options, each.name)]
    given += [name for name, value in mining._asdict().items() if value != getattr(Mining(), name)]
    for name in given:
        if name not in ("support", "limit"):
            raise InputError(
                f"{capture} is a capture, mined already, so {flag(name)} "
                "cannot change it; leave that out, or give the data itself"
            )
    return deque((each for each in read_plausible(capture) if isinstance(each, Report)), 1)[0]


def rules_of(report: Report, mining: Mining, query: RuleQuery, observer: Observer) -> RuleReport:
    """The answer to `query`, from a report of closed itemsets."""
    basis, rules = _find(report, mining, query, observer)
    lift = float(query.lift)
    rules = [
        rule
        for rule in rules
        if rule.lift_max >= lift
        and {*rule.antecedent, *rule.consequent}.issuperset(query.containing)
    ]
    if query.sort:
        rules = sorted_by(query.sort, rules)
    basis = replace(
        basis,
        min_confidence=float(_share(query.confidence)),
        min_lift=lift,
        containing=query.containing,
        consequent=query.consequent,
        top=query.top,
        max_size=query.max_size,
        sort=query.sort,
    )
    return RuleReport(basis, rules[: query.top or None])


def _answer(report: Report, mining: Mining, query: RuleQuery, observer: Observer) -> RuleReport:
    """The user is told what is left out. Of a few transactions, any rules are better than none."""
    answer = rules_of(report, mining, query, observer)
    if not (query.informative and report.exact):
        return answer
    if not answer.rules and report.span < FEW:
        return rules_of(report, mining, query._replace(informative=False), observer)
    observer.note(
        "rules that are no better than chance or than simpler ones are left out; "
        "--top K lists the surest instead"
    )
    return answer


def _find(report: Report, mining: Mining, query: RuleQuery, observer: Observer) -> RuleReport:
    """If the support was left to us, it rises until the rules are few enough to list."""
    min_count = _min_count(mining.support, report)
    basis = rule_basis(report, min_count)
    if basis.min_count > min_count:
        observer.note(
            f"the report holds only its top {report.top:,} itemsets, which tell the rules with a "
            f"count of {basis.min_count:,} or more; for others, record with a larger --top"
        )
    confidence = _share(query.confidence)
    bounds = mining.limit, query.consequent, query.max_size
    while True:
        try:
            if query.informative and basis.exact:
                return RuleReport(basis, informative_rules(basis, confidence, *bounds))
            return RuleReport(basis, find_rules(basis, confidence, query.all, *bounds))
        except TooMany:
            halfway_to_all = (basis.min_count + report.span) // 2 + 1
            basis = rule_basis(report, min(2 * basis.min_count, halfway_to_all))
            if mining.support or query.all or not basis.itemsets:
                raise
            observer.note(f"too many rules to list, so trying --support {basis.min_count}")


def _min_count(support: str | None, report: Report) -> int:
    """A capture's support can be raised afterwards, but not lowered."""
    if not support:
        return report.min_count
    count = max(1, int(support) if support.isdecimal() else ceil(_share(support) * report.span))
    if count < report.min_count:
        raise InputError(
            f"the capture has no itemsets with a count below {report.min_count}; "
            "raise --support, or record with a lower one"
        )
    return count


def _share(text: str) -> Fraction:
    """Exact, so that a rule right on the threshold is kept."""
    return Fraction(text.removesuffix("%")) / (100 if "%" in text else 1)
