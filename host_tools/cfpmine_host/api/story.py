"""What the page tells besides the answer that was asked for."""

from cfpmine_host.api.options import SUPPORT, ItemsetQuery, Mining, RuleQuery
from cfpmine_host.api.rules import RuleReport, rules_of
from cfpmine_host.api.run import Run
from cfpmine_host.derive.rules import Rule
from cfpmine_host.errors import InputError
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Report
from cfpmine_host.reading import Source

_FOR_RULES = ItemsetQuery(top=20_000)  # A top, so that no data can make the search endless.
_RULES = RuleQuery(informative=True, lift="1.1")
_RULES_SHOWN = 8


def story_of(
    source: Source, mining: Mining, answer: Report, instead: ItemsetQuery | None
) -> tuple[Report, RuleReport | None]:
    """The itemsets for the page, which are the answer's unless others are wanted, and its rules.

    The answer's window is mined again on this computer, since a board has no room for so much.
    """

    def mined(query: ItemsetQuery, support: str | None) -> Report:
        here = Mining(support, answer.span, algorithm="window", verify=mining.verify)
        said = Run(source, here, query, Observer()).messages()
        return [message for message in said if isinstance(message, Report)][-1]

    if not (answer.exact and answer.window and answer.span):
        return answer, None
    shown = mined(instead, None) if instead else answer
    if not shown.itemsets:  # Noise has no rules to tell, and takes the longest to search.
        return shown, None
    return shown, leading_rules(mined(_FOR_RULES, mining.support or SUPPORT))


def leading_rules(report: Report) -> RuleReport | None:
    """Of rules among the same items, only the first. None if the report does not tell any."""
    if not report.exact:
        return None
    try:
        basis, rules = rules_of(report, Mining(), _RULES, Observer())
    except InputError:
        return None
    firsts: dict[frozenset[str], Rule] = {}
    for rule in rules:
        firsts.setdefault(frozenset(rule.antecedent + rule.consequent), rule)
    return RuleReport(basis, list(firsts.values())[:_RULES_SHOWN]) if firsts else None
