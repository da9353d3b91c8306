"""Find the largest window that a board mines exactly, by trying it on a sample."""

import shlex
from argparse import ArgumentParser, Namespace
from bisect import bisect_left
from collections.abc import Callable

from cfpmine_host import reading
from cfpmine_host.api.budget import LONGEST_WINDOW
from cfpmine_host.api.options import parsed
from cfpmine_host.commands import reading_options
from cfpmine_host.device import Settings, open_unix_port
from cfpmine_host.device.replay import replay
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.flashing.boards import board_names, load_board
from cfpmine_host.output.notes import Terminal, tell
from cfpmine_host.output.words import counted
from cfpmine_host.protocol import Event, Failure

_KIB = 1024
_ROOMY = 1 << 20  # bytes; more than the firmware can use


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a sample of the stream; - is standard input")
    parser.add_argument(
        "--board", required=True, help=f"{', '.join(board_names())}, or a folder of your own"
    )
    parser.add_argument(
        "--memory",
        metavar="BYTES",
        help="plan for less than the board's whole budget, such as 48k",
    )
    parser.add_argument("--window", metavar="N", help="the longest window that you need")
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    board = load_board(arguments.board)
    given = parsed(vars(arguments), "memory", "window")
    most = board.settings.get("memory")
    budget = given.get("memory", most)
    if budget is None:
        raise InputError(f"{board.title} has no memory setting; give --memory")
    if most and budget > most:
        raise InputError(f"{board.title} has room for {_size(most)}; give --memory {most} or less")

    with reading.open_source(arguments.file, reading_options.options_of(arguments)) as source:
        for note in source.notes:
            tell(note)
        if not source.length:
            raise InputError("the sample holds no transactions")
        # A window that the sample never fills would prove nothing.
        longest = min(given.get("window") or LONGEST_WINDOW, LONGEST_WINDOW, source.length)
        window, needed = _search(source, longest, budget)

    settings = {"window": window, "memory": budget} | source.limits | source.level_settings
    if source.step:
        settings["step"] = f"{source.step.total_seconds():.9g}"
    if window < longest:
        bound = f"one of {window + 1:,} does not"
    elif window == given.get("window"):
        bound = "that is what you asked for"
    elif window == LONGEST_WINDOW:
        bound = "the firmware takes none longer"
    else:
        bound = "a longer sample may show that more fits"
    print(
        f"{board.title}, {_size(budget)}: a window of {window:,} stays exact over the sample's "
        f"{counted(source.length, 'transaction')}; {bound}.\n"
        f"It needs {_size(needed)}. Busier data needs more, so leave a margin: a board that runs "
        "short turns approximate, and says so.\n\n"
        f"cfpmine flash --board {shlex.quote(arguments.board)} --set {reading.as_words(settings)}"
    )
    return 0


def _search(source: reading.Source, longest: int, budget: int) -> tuple[int, int]:
    """The largest window that fits the budget, and the least memory in which it does."""
    memories = [*range(_KIB, budget, _KIB), budget]
    most_trials = 1 + longest.bit_length() + len(memories).bit_length()
    trials = 0
    # Levels take room on a board and change the order of items, so the advice is tried both with
    # them and, as `cfpmine mine` runs, without.
    ways = [source.level_settings, {}] if source.levels else [{}]
    with Terminal() as terminal:

        def fits(window: int, memory: int) -> bool:
            nonlocal trials
            done = trials * source.length
            trials += 1
            settings = {"window": window, "memory": memory}
            return all(
                _stays_exact(
                    source,
                    levels | settings,
                    lambda sent: terminal.progress(done + sent, most_trials * source.length),
                )
                for levels in ways
            )

        window = longest
        if not fits(longest, budget):
            window = bisect_left(range(1, longest), True, key=lambda n: not fits(n, budget))
        if not window:
            raise DeviceError(f"not even a window of 1 fits in {_size(budget)}; raise --memory")
        least = bisect_left(memories, True, hi=len(memories) - 1, key=lambda m: fits(window, m))
    return window, memories[least]


def _stays_exact(
    source: reading.Source, settings: Settings, on_progress: Callable[[int], None]
) -> bool:
    """Run the firmware as the board would, until it gives up exactness, its window or a line."""
    with open_unix_port({"memory": _ROOMY, **source.limits}) as device:
        try:
            for key, value in settings.items():  # one a line: a log may have hundreds of levels
                device.try_settings({key: value})
        except InputError:  # a budget too small even to start in
            return False
        return not any(
            isinstance(message, Failure)
            or (isinstance(message, Event) and message.kind in ("switch", "window"))
            for message in replay(device, source.blocks(), 0, lambda sent: "!status", on_progress)
        )


def _size(memory: int) -> str:
    return f"{memory:,} bytes" if memory % _KIB else f"{memory // _KIB:,} KiB"
