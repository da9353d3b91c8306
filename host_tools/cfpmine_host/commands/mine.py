"""Find the itemsets that occur together in a file, here or on a board."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from cfpmine_host.api.itemsets import derived, open_run
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands.reading_options import options_of
from cfpmine_host.output.answers import print_itemsets
from cfpmine_host.output.notes import Terminal


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_mining(parser)
    shared.add_summary(parser)
    shared.add_narrowing(parser, top="needs no --support")
    shared.add_baseline(parser)
    shared.add_answer(parser)


def run(arguments: Namespace) -> int:
    data, options = shared.data_of(arguments), options_of(arguments)
    mining, for_people = Mining.of(vars(arguments)), ItemsetQuery.for_people(vars(arguments))
    query = for_people if arguments.format == "table" else ItemsetQuery.of(vars(arguments))
    shown = shared.presentation_of(arguments, each=bool(mining.every))
    page = shared.page_of(arguments)
    with (
        Terminal() as terminal,
        open_run(data, options, mining, query, terminal, bool(page)) as run,
        closing(run.messages()) as said,
    ):
        messages = page.recorded(said) if page else said
        answer = print_itemsets(messages, shown, lambda each: derived(each, query, mining.limit))
        if page and answer:
            from cfpmine_host.api.story import story_of

            instead = None if query == for_people else for_people
            answer, rules = story_of(run.source, mining, answer, instead)
            page.write(answer, shown.rows, rules, run.source, shown.watched)
    return 0
