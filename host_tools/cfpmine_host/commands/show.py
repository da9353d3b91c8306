"""Show a saved capture."""

from argparse import ArgumentParser, Namespace

from cfpmine_host.api.itemsets import derived
from cfpmine_host.api.options import ItemsetQuery, Mining
from cfpmine_host.capture import read_plausible
from cfpmine_host.commands import arguments as shared
from cfpmine_host.output.answers import print_itemsets


def add_arguments(parser: ArgumentParser) -> None:
    saved = "saved from `mine --format jsonl` or `watch --record`"
    parser.add_argument("files", nargs=1, metavar="CAPTURE", help=saved)
    parser.add_argument("--each", action="store_true", help="print each report, not only the last")
    shared.add_answer(parser)


def run(arguments: Namespace) -> int:
    query, limit = ItemsetQuery.of(vars(arguments)), Mining.of(vars(arguments)).limit
    shown = shared.presentation_of(arguments, arguments.each)
    page = shared.page_of(arguments)
    messages = read_plausible(arguments.files[0], or_alerts=not page)
    if page:
        messages = page.recorded(messages)
    answer = print_itemsets(messages, shown, lambda each: derived(each, query, limit))
    if page and answer:
        from cfpmine_host.api.story import leading_rules

        latest = page.history.reports.kept[-1].value
        leading = latest if latest.summary and not answer.kind else answer
        page.write(leading, shown.rows, leading_rules(answer))
    return 0
