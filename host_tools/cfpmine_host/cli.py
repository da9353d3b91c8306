"""The cfpmine command: choose a subcommand, run it, and turn its failure into an exit status."""

import argparse
import ast
import importlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cfpmine_host.errors import CommandError, DeviceError

_COMMANDS = ("mine", "rules", "show", "convert", "plan", "flash", "watch", "verify")
_KILLED_BY = 128  # a shell shows death by a signal as this plus the signal's number
_SIGPIPE = 13


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    try:
        arguments = _parser(words).parse_args(words)
        with _tidy_on_signals():
            status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except CommandError as error:
        print(f"cfpmine: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return _KILLED_BY + signal.SIGINT
    except OSError as error:
        # Python flushes once more at exit, which would fail again: give that a sink.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader has had enough, as `head` does
            return _KILLED_BY + _SIGPIPE
        print(f"cfpmine: {error}", file=sys.stderr)
        return DeviceError.exit_status


@contextmanager
def _tidy_on_signals() -> Iterator[None]:
    """Leaving by an exception lets each `with` stop its process and restore its board."""
    with ExitStack() as undo:
        for each in signal.Signals:
            if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) is signal.SIG_DFL:
                signal.signal(each, lambda number, _: sys.exit(_KILLED_BY + number))
                undo.callback(signal.signal, each, signal.SIG_DFL)
        yield


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that `words` names is imported, so that help comes at once."""
    parser = argparse.ArgumentParser(
        prog="cfpmine",
        description="Find which sensors are active together, on a microcontroller or on this "
        "computer.",
        epilog="Exit status: 0 done, 1 verification failed, 2 bad input or usage, "
        "3 device or memory failure.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        summary = _summary(name)
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:
            module = importlib.import_module(f"cfpmine_host.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _summary(name: str) -> str:
    """The first line of a command's docstring, read without importing it."""
    path = Path(__file__).with_name("commands") / f"{name}.py"
    return (ast.get_docstring(ast.parse(path.read_bytes())) or "").partition("\n")[0]
