"""Turns the files that users have into the wire lines that the firmware reads."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from .lines import read_lines
from .source import Source

__all__ = ["Source", "add_arguments", "fit_levels", "open_source"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read FILE; the command adds FILE itself."""
    parser.add_argument("--encoding", default="utf-8-sig", help="of FILE (default: UTF-8)")


@contextmanager
def open_source(path: str | Path, arguments: argparse.Namespace) -> Iterator[Source]:
    with TemporaryDirectory(prefix="cfpmine-") as folder, Path(folder, "lines").open("wb") as spool:
        source = Source(spool)
        file = sys.stdin.fileno() if str(path) == "-" else path
        try:
            with open(file, encoding=arguments.encoding, errors="surrogateescape") as text:
                read_lines(text, source)
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        yield source


def fit_levels(path: str | Path, arguments: argparse.Namespace) -> dict[str, tuple[str, str]]:
    """The edges for each reading in a sample log, by the name that its sensor would send."""
    with open_source(path, arguments) as source:
        return {source.wire_name(name): edges for name, edges in source.levels.items()}
