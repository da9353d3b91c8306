"""Find the itemsets that occur together in a file, here or on a board."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import AbstractContextManager, closing
from dataclasses import replace

from cfpmine_host import options, output, reading
from cfpmine_host.commands import reading_options
from cfpmine_host.device import Device, open_unix_port
from cfpmine_host.errors import DeviceError
from cfpmine_host.output.notes import tell
from cfpmine_host.output.words import happening, printable
from cfpmine_host.protocol import Message, Notice, Question, Report
from cfpmine_host.replay import borrow_board, replay
from cfpmine_host.verifier import Examiner

_SUPPORT = "5%"
_MEMORY = 4 << 20
_REPORTS_ON_A_PAGE = 100
_ITEMSETS_ON_A_PAGE = 300


def add_arguments(parser: ArgumentParser) -> None:
    add_mining_arguments(parser)
    group = parser.add_argument_group("narrowing")
    group.add_argument(
        "--top",
        type=output.positive,
        default=0,
        metavar="K",
        help="only the K most frequent itemsets; needs no --support",
    )
    group.add_argument(
        "--min-size", type=output.positive, default=1, metavar="N", help="at least N items"
    )
    group.add_argument(
        "--containing",
        action="append",
        type=options.item_name,
        default=[],
        metavar="NAME",
        help="only itemsets with this item; may be repeated",
    )
    output.add_arguments(parser)


def add_mining_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="lines or a log; - is standard input")
    group = parser.add_argument_group("mining")
    group.add_argument(
        "--window",
        type=options.whole_number,
        metavar="N",
        help=f"mine the last N transactions (default: the whole file if it has at most "
        f"{options.LONGEST_WINDOW:,} and --memory is not given, else 200; "
        "on a board, its own setting)",
    )
    group.add_argument(
        "--memory",
        type=options.byte_size,
        metavar="BYTES",
        help=f"the miner's whole budget, such as 48k (default {_MEMORY >> 20}m; "
        "on a board, its own setting)",
    )
    group.add_argument(
        "--support",
        type=options.support,
        metavar="S",
        help=f"a count (20), percentage (10%%) or fraction (0.1) (default {_SUPPORT}%)",
    )
    group.add_argument(
        "--every",
        type=options.whole_number,
        default=0,
        metavar="N",
        help="also report after every Nth transaction",
    )
    group.add_argument(
        "--algorithm",
        choices=["auto", "cfp-mine", "lc-clostream"],
        default="auto",
        help="auto (default) is exact while memory lasts; cfp-mine fails rather than "
        "approximate; lc-clostream covers the whole stream, with no window",
    )
    group.add_argument(
        "--epsilon",
        type=options.fraction,
        default="0",
        metavar="E",
        help="LC-CloStream's error as a share of the stream (default 0: only what memory forces)",
    )
    group.add_argument(
        "--exact", action="store_true", help="the window's exact answer, whichever algorithm runs"
    )
    group.add_argument(
        "--verify", action="store_true", help="check every report with an independent miner"
    )
    options.add_port_arguments(parser, "mine on this board")
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    with output.open_output(arguments) as out, closing(mine(arguments)) as messages:
        for message in messages:
            out.write(message)
    return 0


def mine(arguments: Namespace) -> Generator[Message, None, None]:
    """All that the firmware says of the file, in the file's own spelling.

    With --verify, a report is passed on only once it has been proved right.
    """
    with reading.open_source(arguments.file, reading_options.options_of(arguments)) as source:
        for note in source.notes:
            tell(note)
        final = interim = _question(arguments, source)
        every = arguments.every
        if arguments.html and not every:  # these reports are only to draw the leaders over time
            every = math.ceil(source.length / _REPORTS_ON_A_PAGE)
            interim = replace(final, top=final.top or _ITEMSETS_ON_A_PAGE)
        status = ["!status"] if arguments.html else []

        with _open(arguments, source, final) as device, output.progress(source.length) as show:
            device.max_itemsets = arguments.limit
            examiner = Examiner(source.transactions, _window(arguments, source, device))
            for message in replay(
                device,
                source.blocks(),
                every,
                [final.command(source.wire_name), *status],
                show,
                [interim.command(source.wire_name), *status],
            ):
                if isinstance(message, Report):
                    message = message.renamed(source.spelling)
                    if arguments.verify:
                        asked = final if message.last == source.length else interim
                        examiner.check(message, asked)
                elif message["type"] == "error":
                    raise DeviceError(_explained(message))
                else:
                    examiner.hear(message)
                yield message
    if arguments.verify:
        print(examiner.verdict(), file=sys.stderr)


def _question(arguments: Namespace, source: reading.Source) -> Question:
    return Question(
        support=arguments.support or ("1" if arguments.top else _SUPPORT),
        exact=arguments.exact,
        top=arguments.top,
        min_size=arguments.min_size,
        containing=tuple(source.spelling(source.wire_name(n)) for n in arguments.containing),
    )


def _open(
    arguments: Namespace, source: reading.Source, question: Question
) -> AbstractContextManager[Device]:
    settings = {
        "algorithm": arguments.algorithm,
        "epsilon": arguments.epsilon,
        "support": question.support,
        "max_name": source.max_name,
        "max_items": source.max_items,
    }
    for name in ("window", "memory"):
        if (value := getattr(arguments, name)) is not None:
            settings[name] = value
    if arguments.port:
        return borrow_board(arguments.port, arguments.timeout, settings)
    if arguments.window is arguments.memory is None and source.length <= options.LONGEST_WINDOW:
        settings["window"] = max(source.length, 1)
    return open_unix_port({"memory": _MEMORY, **settings})


def _window(arguments: Namespace, source: reading.Source, device: Device) -> int | None:
    """The window in force, if there is one. A default that leaves lines out is pointed out."""
    if arguments.algorithm == "lc-clostream":
        return None
    window: int = device.ask("!set", "settings")["window"]
    if arguments.window is None and window < source.length:
        tell(
            f"the window is the last {window:,} of {source.length:,} transactions; "
            "set --window, or cover them all with --algorithm lc-clostream"
        )
    return window


def _explained(error: Notice) -> str:
    """Only sound lines are sent, so a refusal means that the budget is too small for one."""
    if error["error"] != "bad-line":
        return happening(error)
    return (
        f"the miner refused transaction {error['at'] + 1:,}: {printable(error['message'])}. "
        "A small budget lowers the limits on a line, so raise --memory."
    )
