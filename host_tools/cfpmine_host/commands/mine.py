"""Find the itemsets that occur together in a file, here or on a board."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from cfpmine_host.api.itemsets import derived, mine_closed
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands.reading_options import options_of
from cfpmine_host.output.answers import print_itemsets
from cfpmine_host.output.notes import Terminal


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_mining(parser)
    shared.add_narrowing(parser, top="needs no --support")
    shared.add_answer(parser)


def run(arguments: Namespace) -> int:
    data, options = shared.data_of(arguments), options_of(arguments)
    mining, query = Mining.of(vars(arguments)), ItemsetQuery.of(vars(arguments))
    shown = shared.presentation_of(arguments, each=bool(mining.every))
    with (
        Terminal() as terminal,
        closing(mine_closed(data, options, mining, query, terminal, bool(shown.page))) as messages,
    ):
        print_itemsets(messages, shown, lambda report: derived(report, query, mining.limit))
    return 0
