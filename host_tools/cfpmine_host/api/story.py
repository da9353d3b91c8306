"""What the page tells besides the answer that was asked for."""

from cfpmine_host.api.options import Mining, RuleQuery
from cfpmine_host.api.rules import RuleReport, _answer
from cfpmine_host.errors import InputError
from cfpmine_host.observer import Observer
from cfpmine_host.protocol import Question, Report

_RULES = 8


def rules_question(mining: Mining) -> Question:
    return Question(mining.support or "2%", top=200 if mining.port else 20_000)


def leading_rules(report: Report | None) -> RuleReport | None:
    """None if the report does not tell them."""
    try:
        return _answer(report, Mining(), RuleQuery(top=_RULES), Observer()) if report else None
    except InputError:
        return None
