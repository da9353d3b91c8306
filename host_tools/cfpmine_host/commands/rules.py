"""List association rules, from a file or a capture."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial

from cfpmine_host.api.options import RULE_ORDERS, Mining, RuleQuery
from cfpmine_host.api.rules import RuleReport, mine_rules
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands.reading_options import options_of
from cfpmine_host.output.answers import Output
from cfpmine_host.output.notes import Terminal


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_mining(parser)
    add = parser.add_argument_group("rules").add_argument
    add("--confidence", metavar="C", help="80%% (default), or 0.8")
    add("--lift", metavar="L", help="only rules with this lift")
    add("--containing", action="append", metavar="NAME", help="on either side")
    add("--consequent", action="append", metavar="NAME", help="the rules that conclude just this")
    add("--max-size", metavar="N", help="at most N items, on both sides together")
    add("--sort", choices=RULE_ORDERS, help="the highest first")
    add("--top", metavar="K", help="only the K surest, or the first K of a --sort")
    add("--informative", action="store_true", help="the table's choice of rules, in any format")
    add("--all", action="store_true", help="also the rules that follow from others")
    shared.add_format(parser)


def run(arguments: Namespace) -> int:
    data, options = shared.data_of(arguments), options_of(arguments)
    mining, query = Mining.of(vars(arguments)), RuleQuery.of(vars(arguments))
    asks_for_others = query.all or (query.top and not query.sort)
    if arguments.format == "table" and not asks_for_others:
        query = query._replace(informative=True)
    output = Output(shared.presentation_of(arguments, each=bool(mining.every)))
    with (
        Terminal() as terminal,
        closing(mine_rules(data, options, mining, query, terminal)) as messages,
    ):
        for message in messages:
            if isinstance(message, RuleReport):
                output.answer(message.basis, partial(output.printer.rules, rules=message.rules))
            else:
                output.notice(message)
        output.close()
    return 0
