"""The cfpmine command: choose a subcommand, run it, and turn its failure into an exit status."""

import argparse
import atexit
import gc
import importlib
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from cfpmine_host.errors import CommandError, DeviceError
from cfpmine_host.output import streams

_COMMANDS = {
    "mine": "Find the itemsets that occur together in a file, here or on a board.",
    "rules": "List association rules, with support, confidence and lift, from a file or a capture.",
    "show": "Show a saved capture as a table, in another format, or as a web page.",
    "convert": "Write a log, a basket file or an SPMF file as the lines that a board reads.",
    "plan": "Find the window and the memory that suit a board, by trying them on a sample.",
    "flash": "Put the firmware on a board that has MicroPython, and change its settings.",
    "watch": "Follow a board live: its top patterns, algorithm, nodes, heap and lost lines.",
    "verify": "Check a running board, or saved output against the file that was sent.",
}
_KILLED_BY = 128  # a shell shows death by a signal as this plus the signal's number
_SIGPIPE = 13
_ALLOCATIONS_A_COLLECTION = 100_000  # answers are many small objects, with no cycles among them


def main(words: Sequence[str] | None = None) -> int:
    if words is None:
        words = sys.argv[1:]
        gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
        atexit.register(gc.freeze)  # a last collection would be a tenth of a short run
    try:
        streams.prepare()
        try:
            arguments = _parser(words).parse_args(words)
            with _exit_on_signals():
                status: int = arguments.run(arguments)
        finally:
            sys.stdout.flush()
        return status
    except CommandError as error:
        print(f"cfpmine: {_without_passwords(str(error), words)}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return _KILLED_BY + signal.SIGINT
    except BrokenPipeError:  # the reader has had enough, as `head` does
        return _KILLED_BY + _SIGPIPE
    except OSError as error:
        print(f"cfpmine: {error}", file=sys.stderr)
        return DeviceError.exit_status


def _without_passwords(message: str, words: Sequence[str]) -> str:
    """A password that is given in the wrong place would be quoted as a file or an option."""
    if any(re.search("mqtt|wifi", word, re.IGNORECASE) for word in words):
        for word in words:
            secret = re.sub("^--[a-z-]+=", "", word)
            if re.search("@|wifi=", secret, re.IGNORECASE):
                for quoted in secret, repr(secret)[1:-1], secret.replace("//", "/"):
                    message = message.replace(quoted, "(hidden)")
    return message


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Leaving by an exception lets each `with` stop its process and restore its board."""
    with ExitStack() as undo:
        for each in signal.Signals:
            if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) is signal.SIG_DFL:
                signal.signal(each, lambda number, _: sys.exit(_KILLED_BY + number))
                undo.callback(signal.signal, each, signal.SIG_DFL)
        yield


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that `words` names is imported, so that help comes at once."""

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            super().error(_without_passwords(message, words))

    parser = Parser(
        prog="cfpmine",
        description="Find which sensors are active together, on a microcontroller or on this "
        "computer.",
        epilog="Exit status: 0 done, 1 verification failed, 2 bad input or usage, "
        "3 device or memory failure.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:
            module = importlib.import_module(f"cfpmine_host.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
