"""What the page tells besides the answer that was asked for."""

from cfpmine_host.api.options import SUPPORT, Mining, RuleQuery
from cfpmine_host.api.rules import RuleReport, rules_of
from cfpmine_host.derive.rules import Rule
from cfpmine_host.errors import InputError
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Question, Report

_RULES = RuleQuery(informative=True, lift="1.1")
_RULES_SHOWN = 8
_ITEMSETS, _ITEMSETS_FROM_A_BOARD = 20_000, 100


def rules_question(mining: Mining) -> Question:
    """It is cut to a top, so that no data can make it endless."""
    top = _ITEMSETS_FROM_A_BOARD if mining.port else _ITEMSETS
    return Question(mining.support or SUPPORT, top=min(top, mining.limit))


def leading_rules(report: Report | None) -> RuleReport | None:
    """Of rules among the same items, only the first. None if the report does not tell any."""
    if not (report and report.exact):
        return None
    try:
        basis, rules = rules_of(report, Mining(), _RULES, Observer())
    except InputError:
        return None
    firsts: dict[frozenset[str], Rule] = {}
    for rule in rules:
        firsts.setdefault(frozenset(rule.antecedent + rule.consequent), rule)
    return RuleReport(basis, list(firsts.values())[:_RULES_SHOWN]) if firsts else None
