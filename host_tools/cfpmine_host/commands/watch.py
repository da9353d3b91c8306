"""Follow a board live: its top patterns, algorithm, nodes, heap and lost lines."""

import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.live import Live

from cfpmine_host import options, output
from cfpmine_host.device import Device, open_port
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.output.capture import recording
from cfpmine_host.output.history import History
from cfpmine_host.output.live import LiveView
from cfpmine_host.output.notes import tell
from cfpmine_host.protocol import Message, Question

_RETRY_SECONDS = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_port_arguments(parser, "the board to follow (required)")
    add("--support", type=options.support, metavar="S", help="default: the board's own setting")
    add("--top", type=options.whole_number, default=20, metavar="K", help="default 20; 0 for all")
    add("--min-size", type=output.positive, metavar="N", help="only itemsets of N items or more")
    add("--containing", type=_name, action="append", metavar="NAME", help="only itemsets with it")
    add("--exact", action="store_true", help="the window's exact answer, whichever algorithm runs")
    add("--interval", type=_seconds, default=1.0, metavar="SECONDS", help="between looks (1)")
    add("--record", type=Path, metavar="CAPTURE", help="add what the board says to this file")
    add("--html", type=Path, metavar="PAGE", help="on leaving, draw what was seen as a web page")
    parser.set_defaults(min_size=1, containing=[])


def run(arguments: Namespace) -> int:
    if not arguments.port:
        raise InputError("name the board with --port, such as --port /dev/ttyACM0")
    output.check_page_path(arguments.html, arguments.record)
    view, history = LiveView(arguments.port), History()
    listeners: list[Callable[[Message], None]] = [view.add]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if arguments.record:
            listeners.append(stack.enter_context(recording(arguments.record)).write)
        if arguments.html:
            listeners.append(history.add)
            stack.callback(_draw, arguments, history)
        live = stack.enter_context(Live(view, screen=sys.stdout.isatty(), auto_refresh=False))
        live.refresh()
        for news, trouble in _follow(arguments):
            view.trouble = trouble
            for message in news:
                for listener in listeners:
                    listener(message)
            live.refresh()
    return 0


def _follow(arguments: Namespace) -> Iterator[tuple[list[Message], str]]:
    """What the board says, or why it says nothing, for ever.

    Only a board that has never answered is a failure, for the port may be mistyped.
    """
    answered = False
    while True:
        try:
            with open_port(arguments.port, arguments.timeout) as board:
                answered = True
                for news in _poll(board, arguments):
                    yield news, ""
        except DeviceError as error:
            if not answered:
                raise
            yield [], str(error)
            time.sleep(_RETRY_SECONDS)


def _poll(board: Device, arguments: Namespace) -> Iterator[list[Message]]:
    """A report costs the board time, so it is asked for only when something has happened."""
    question = Question(
        arguments.support or "",
        arguments.exact,
        arguments.top,
        arguments.min_size,
        tuple(arguments.containing),
    )
    reported_at = None
    while True:
        news = board.command("!status")
        notices = [message for message in news if isinstance(message, dict)]
        at = [notice.get("last") for notice in notices if notice["type"] == "status"]
        if at != reported_at or len(notices) > 1:
            news += board.command(question.command())
            reported_at = at
        yield news
        time.sleep(arguments.interval)


def _draw(arguments: Namespace, history: History) -> None:
    from cfpmine_host.output.page import write_page

    if history.reports.kept:
        write_page(arguments.html, arguments.port, history, history.reports.kept[-1].value, rows=0)
    else:
        tell(f"no report came, so {arguments.html} was not written")


def _name(text: str) -> str:
    if not text.isprintable() or text.split() != [text]:
        raise ArgumentTypeError(f"{text!r} is no name that a board can hold")
    return text


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(options.fraction(text))) <= 86_400:
        raise ArgumentTypeError(f"{text!r} is not a time above 0 and up to a day, in seconds")
    return seconds
