"""Follow a board live."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.live import Live

from cfpmine_host.api.options import ItemsetQuery, Mining, parsed
from cfpmine_host.commands import arguments as shared
from cfpmine_host.device import Device, open_port
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.output.files import recording
from cfpmine_host.output.live import LiveView
from cfpmine_host.output.notes import tell
from cfpmine_host.output.page import Page
from cfpmine_host.protocol import Message, Notice, Question, Status

_RETRY_SECONDS = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    shared.add_port(parser, "the board to follow (required)")
    shared.add_narrowing(parser, top="default 20, and 0 for all")
    add("--support", metavar="S", help="default: the board's own setting")
    shared.add_exactness(parser)
    add("--interval", default="1s", metavar="TIME", help="between polls (default %(default)s)")
    add("--record", type=Path, metavar="CAPTURE", help="add what the board says to this file")
    add("--html", type=Path, metavar="PAGE", help="on leaving, draw what was seen as a web page")
    parser.set_defaults(top=20)


def run(arguments: Namespace) -> int:
    mining, query = Mining.of(vars(arguments)), ItemsetQuery.of(vars(arguments))
    interval = parsed(vars(arguments), "interval")["interval"]
    if not mining.port:
        raise InputError("name the board with --port, such as --port /dev/ttyACM0")
    question = _question(mining, query)
    view = LiveView(mining.port)
    listeners: list[Callable[[Message], None]] = [view.add]
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if arguments.html:
            page = Page(arguments.html, filter(None, [arguments.record]), title=mining.port)
            listeners.append(page.history.add)
            stack.callback(_draw, page)
        if arguments.record:
            listeners.append(stack.enter_context(recording(arguments.record)))
        live = stack.enter_context(Live(view, screen=sys.stdout.isatty(), auto_refresh=False))
        live.refresh()
        for messages, view.link_error in _follow(mining.port, mining.timeout, question, interval):
            for message in messages:
                for listener in listeners:
                    listener(message)
            live.refresh()
    return 0


def _question(mining: Mining, query: ItemsetQuery) -> Question:
    for name in query.containing:
        if not name.isprintable() or name.split() != [name]:
            raise InputError(f"{name!r} is no name that a board can hold")
    narrowing = query.top, query.min_size, query.containing
    return Question(mining.support or "", mining.exact, mining.approximate, *narrowing)


def _follow(
    port: str, timeout: float, question: Question, interval: float
) -> Iterator[tuple[list[Message], str]]:
    """What the board says, or why it says nothing, for ever.

    Only a board that has never answered is a failure, for the port may be mistyped.
    """
    answered = False
    while True:
        try:
            with open_port(port, timeout) as board:
                answered = True
                for messages in _poll(board, question, interval):
                    yield messages, ""
        except DeviceError as error:
            if not answered:
                raise
            yield [], str(error)
            time.sleep(_RETRY_SECONDS)


def _poll(board: Device, question: Question, interval: float) -> Iterator[list[Message]]:
    """A report costs the board time, so it is asked for only when something has happened."""
    reported_at = None
    while True:
        messages = board.command("!status")
        at = [message.last for message in messages if isinstance(message, Status)]
        if at != reported_at or sum(isinstance(message, Notice) for message in messages) > 1:
            messages += board.command(question.command())
            reported_at = at
        yield messages
        time.sleep(interval)


def _draw(page: Page) -> None:
    if reports := page.history.reports.kept:
        page.write(reports[-1].value)
    else:
        tell(f"no report came, so {page.path} was not written")
