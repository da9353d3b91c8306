"""Show a saved capture as a table, in another format, or as a web page."""

from argparse import ArgumentParser, Namespace

from cfpmine_host import output
from cfpmine_host.output.capture import messages_in


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="CAPTURE", help="saved from `mine --format jsonl` or `watch --record`"
    )
    parser.add_argument(
        "--each", dest="every", action="store_true", help="print each report, not only the last"
    )
    output.add_arguments(parser)
    parser.set_defaults(exact=False, top=0)


def run(arguments: Namespace) -> int:
    with output.open_output(arguments, saved=True) as shown:
        for message in messages_in(arguments.file):
            shown.write(message)
    return 0
