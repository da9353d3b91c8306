"""Follow a board live, or all the boards on an MQTT broker."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rich.console import RenderableType
from rich.live import Live

from cfpmine_host.api.options import TOP, ItemsetQuery, Mining, parsed
from cfpmine_host.commands import arguments as shared
from cfpmine_host.errors import InputError
from cfpmine_host.following import Polls, Questions, follow, for_people
from cfpmine_host.mqtt import parse_url
from cfpmine_host.output.files import recording
from cfpmine_host.output.live import LiveView
from cfpmine_host.output.notes import tell
from cfpmine_host.output.page import Page
from cfpmine_host.protocol import Message, Question
from cfpmine_host.reading.options import flag

_OF_A_QUESTION = ("summary", "top", "min_size", "containing", "support", "exact", "approximate")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    shared.add_port(parser, "the board to follow")
    add(
        "--mqtt",
        metavar="URL",
        help="a broker, as mqtt[s]://USER:PASSWORD@HOST:PORT/NAME: publish the board at --port "
        "there, or with no --port show the boards that are on it",
    )
    shared.add_summary(parser)
    shared.add_narrowing(parser, top=f"default {TOP}, and 0 for all")
    add("--support", metavar="S", help="default: the board's own setting")
    shared.add_exactness(parser)
    add("--interval", default="1s", metavar="TIME", help="between polls (default %(default)s)")
    add("--record", type=Path, metavar="CAPTURE", help="add what the board says to this file")
    add("--html", type=Path, metavar="PAGE", help="on leaving, draw what was seen as a web page")


def run(arguments: Namespace) -> int:
    mining = Mining.of(vars(arguments))
    interval = parsed(vars(arguments), "interval")["interval"]
    if (mining.port or "").lower().startswith(("mqtt:", "mqtts:")):
        raise InputError("name a broker with --mqtt, not --port")
    with suppress(KeyboardInterrupt):
        if mining.port:
            polls = follow(mining.port, mining.timeout, _questions(arguments, mining), interval)
            if arguments.mqtt:
                from cfpmine_host.mqtt.bridge import bridged  # only MQTT loads paho

                polls = bridged(polls, parse_url(arguments.mqtt), mining.port, mining.timeout)
            _show_board(arguments, mining.port, polls)
        elif arguments.mqtt:
            _show_broker(arguments, mining.timeout, interval)
        else:
            raise InputError(
                "name the board with --port, such as --port /dev/ttyACM0, or a broker with --mqtt"
            )
    return 0


def _show_board(arguments: Namespace, title: str, polls: Polls) -> None:
    view = LiveView(title)
    listeners: list[Callable[[Message], None]] = [view.add]
    with ExitStack() as stack:
        stack.callback(polls.close)
        if arguments.html:
            page = Page(arguments.html, filter(None, [arguments.record]), title=title)
            listeners.append(page.history.add)
            stack.callback(_draw, page)
        record = arguments.record and stack.enter_context(recording(arguments.record))
        live = stack.enter_context(_live(view))
        for messages, view.link_error in polls:
            if record:
                for message in messages:
                    record(message)
            for message in for_people(messages):
                for listener in listeners:
                    listener(message)
            live.refresh()


def _show_broker(arguments: Namespace, timeout: float, interval: float) -> None:
    from cfpmine_host.mqtt.fleet import Fleet  # only MQTT loads paho
    from cfpmine_host.output.overview import Overview

    fleet = Fleet(broker := parse_url(arguments.mqtt))
    for option in _OF_A_QUESTION:
        if getattr(arguments, option):
            raise InputError(f"{flag(option)} needs --port: a broker has only what boards publish")
    if broker.name:
        return _show_board(arguments, broker.name, fleet.follow(timeout, interval))
    if arguments.record or arguments.html:
        raise InputError("--record and --html are of one board: end the URL with its /NAME")
    with _live(Overview(fleet)) as live:
        for _ in fleet.follow(timeout, interval):
            live.refresh()


@contextmanager
def _live(view: RenderableType) -> Iterator[Live]:
    with Live(view, screen=sys.stdout.isatty(), auto_refresh=False) as live:
        live.refresh()
        yield live


def _questions(arguments: Namespace, mining: Mining) -> Questions:
    query = ItemsetQuery.for_people(vars(arguments))
    for name in query.containing:
        if not name.isprintable() or name.split() != [name]:
            raise InputError(f"{name!r} is no name that a board can hold")
    narrowing = TOP if arguments.top is None else query.top, query.min_size, query.containing
    top = Question(mining.support or "", mining.exact, mining.approximate, *narrowing)
    if not query.summary:
        return Questions(top)
    summary = top._replace(top=0, summary=query.summary)
    return Questions(summary, top, bool(arguments.record)) if query.or_top else Questions(summary)


def _draw(page: Page) -> None:
    if reports := page.history.reports.kept:
        page.write(reports[-1].value)
    else:
        tell(f"no report came, so {page.path} was not written")
