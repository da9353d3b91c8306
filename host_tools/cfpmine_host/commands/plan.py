"""Find the window and the memory that suit a board, by trying them on a sample."""

import shlex
from argparse import ArgumentParser, Namespace
from datetime import timedelta

from cfpmine_host import reading
from cfpmine_host.api.itemsets import open_data
from cfpmine_host.api.options import Mining
from cfpmine_host.api.plan import MARGIN, Plan, plan
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands import reading_options
from cfpmine_host.errors import InputError
from cfpmine_host.flashing.boards import Board, board_names, load_board
from cfpmine_host.output.notes import Terminal
from cfpmine_host.output.words import counted, kibibytes, size

_SENSOR_CODE = 16 * 1024  # The heap that a board needs for levels or readings.


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a sample of the stream; - is standard input")
    add("--board", required=True, help=f"{', '.join(board_names())}, or a folder of your own")
    add(
        "--memory", metavar="BYTES", help="plan for less than the board's whole budget, such as 48k"
    )
    add("--window", metavar="N", help="the window that you need, in transactions or such as 24h")
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    board, mining = load_board(arguments.board), Mining.of(vars(arguments))
    budget, options = _budget(board, mining.memory), reading_options.options_of(arguments)
    if mining.window in (0, timedelta(0)):
        raise InputError("--window must be above 0")
    with (
        Terminal() as terminal,
        open_data(shared.data_of(arguments), options, mining, terminal) as source,
    ):
        wanted = mining.window
        if isinstance(wanted, timedelta):
            wanted = source.window_of(wanted)
        if source.sensors.settings and (most := board.memory):
            if most <= _SENSOR_CODE:
                raise InputError(f"{board.title} has no room for levels or readings")
            budget = min(budget, max(most - _SENSOR_CODE, most // 2))
        found = plan(source, budget, wanted, terminal, board.settings.get("algorithm") != "window")
        settings = _settings(found, board, source, options.step_length)
    sample = counted(found.transactions, "transaction")
    print(f"{board.title}, {_kib(budget)}, on a sample of {sample}:")
    print(_findings(found, wanted))
    print(f"cfpmine flash --board {shlex.quote(arguments.board)} --set {settings}")
    return 0


def _budget(board: Board, given: int | None) -> int:
    most = board.memory
    budget = most if given is None else given
    if given is None and not most:
        raise InputError(f"{board.title} has no memory setting; give --memory")
    if most and budget > most:
        raise InputError(f"{board.title} has room for {size(most)}; give --memory {most} or less")
    return budget


def _findings(found: Plan, wanted: int | None) -> str:
    def length(window: int) -> str:
        return f"{window:,}" + ", the whole sample" * (window == found.transactions)

    shortfall = ""
    if wanted and found.window < wanted:
        why = "does not fit with a margin"
        if found.window == found.transactions:
            why = "needs a longer sample"
        shortfall = f"A window of {wanted:,} {why}.\n"
    tree = "with its tree" if found.algorithm == "auto" else "and no tree"
    return (
        f"  longest window with exact answers:  {length(found.longest_window)}\n"
        f"  longest window whose tree fits:     {length(found.longest_tree)}\n\n"
        f"{shortfall}Recommended: a window of {found.window:,} {tree}, in {_kib(found.memory)}.\n"
        f"It needs {_kib(found.needed)} on this sample; the rest is a margin of {MARGIN:.0%} "
        "for busier data.\n"
    )


def _kib(memory: int) -> str:
    """The findings are compared with one another, so they share a unit. The settings are exact."""
    return kibibytes(memory) if memory % 1024 else size(memory)


def _settings(found: Plan, board: Board, source: reading.Source, step: timedelta | None) -> str:
    settings = {"window": found.window, "memory": found.memory, "algorithm": found.algorithm}
    settings |= {**source.limits_above(board.settings), **source.sensors.settings}
    if step:
        settings["step"] = f"{step.total_seconds():.9g}"
    return reading.as_words(settings)
