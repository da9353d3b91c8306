"""Captures: the firmware's JSON Lines, saved in a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cfpmine_host.errors import InputError
from cfpmine_host.output.formats import JsonLines
from cfpmine_host.protocol import Message, Report, decode, read_capture

_GLIMPSE_BYTES = 1 << 14  # enough to see past what a board prints as it boots


def is_capture(path: str) -> bool:
    """A pipe is never taken for one, since a look at it would use it up."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return any(decode(file.read(_GLIMPSE_BYTES).splitlines()))


def messages_in(path: str) -> Iterator[Message]:
    """The messages of a capture that has at least one report."""
    reported = False
    for message in read_capture(path):
        if isinstance(message, Report):
            reported = True
            if not all(
                each.items and 0 < each.count <= min(each.count_max, message.span)
                for each in message.itemsets
            ):
                raise InputError(
                    f"{path} is damaged: the report at {message.last:,} cannot be true"
                )
        yield message
    if not reported:
        raise InputError(
            f"{path} holds no whole report of itemsets; "
            "`cfpmine mine FILE --format jsonl` and `cfpmine watch --record` write captures"
        )


@contextmanager
def recording(path: Path) -> Iterator[JsonLines]:
    """Add to the capture at `path`, a line at a time, so that a crash loses nothing."""
    try:
        file = path.open("a", encoding="ascii", buffering=1)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    with file:
        yield JsonLines(file)
