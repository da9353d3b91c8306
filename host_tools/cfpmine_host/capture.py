"""Captures: the firmware's JSON Lines, saved in a file."""

import os
from collections.abc import Iterator
from pathlib import Path

from cfpmine_host.errors import InputError
from cfpmine_host.protocol import Alert, Event, Message, Report, Standing, Status, assemble, decode

_GLIMPSE_BYTES = 1 << 16  # enough to see past what a board prints as it boots
_BLOCK_BYTES = 1 << 20


def is_capture(path: str | Path) -> bool:
    """A pipe is never taken for one, since a look at it would use it up."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        parts = list(decode([file.read(_GLIMPSE_BYTES)]))
    return any(isinstance(part, dict) and "min_count" in part for part in parts) or any(
        isinstance(message, Alert | Event | Status) for message in assemble(parts)
    )


def read_capture(path: str | Path) -> Iterator[Message]:
    try:
        with open(path, "rb") as file:
            blocks = iter(lambda: file.read(_BLOCK_BYTES) + file.readline(), b"")
            yield from assemble(decode(blocks))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_plausible(path: str | Path, or_alerts: bool = False) -> Iterator[Message]:
    """The messages of a capture that has at least one report, and none that cannot be true.

    With `or_alerts`, an alert will do in the place of that report.
    """
    reported = False
    for message in read_capture(path):
        if isinstance(message, Report):
            reported = True
            if not message.is_plausible():
                raise InputError(
                    f"{path} is damaged: the report at {message.last:,} cannot be true"
                )
        elif isinstance(message, Alert) or (isinstance(message, Standing) and message.alerts):
            reported |= or_alerts
        yield message
    if not reported:
        raise InputError(
            f"{path} holds no whole report of itemsets; "
            "`cfpmine mine FILE --format jsonl` and `cfpmine watch --record` write captures"
        )
