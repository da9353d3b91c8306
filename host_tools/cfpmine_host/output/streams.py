"""Make the standard streams dependable: UTF-8 everywhere, and clear about their own failures."""

import io
import os
import sys
from typing import TYPE_CHECKING

from cfpmine_host.errors import DeviceError

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_STDOUT, _STDERR = 1, 2


def prepare() -> None:
    """Raises DeviceError if there is nowhere to write the answer."""
    # A file that took the number of a closed stream would get that stream's text.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= _STDERR:
        pass
    os.close(spare)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _as_text(_Notes(_STDERR, "w", closefd=False), sys.stderr)
    if sys.stdout is None:
        raise DeviceError("standard output is closed, so there is nowhere to write the answer")
    if sys.stdout is sys.__stdout__:
        sys.stdout = _as_text(_Answers(_STDOUT, "w", closefd=False), sys.stdout)


def _as_text(raw: io.FileIO, present: object) -> io.TextIOWrapper:
    if raw.isatty() and isinstance(present, io.TextIOWrapper):
        present.reconfigure(encoding="utf-8", errors="backslashreplace")
        return present  # a Windows console is no plain file
    line_buffering = raw.fileno() == _STDERR
    return io.TextIOWrapper(
        io.BufferedWriter(raw), "utf-8", "backslashreplace", "\n", line_buffering
    )


class _Notes(io.FileIO):
    """A note that cannot be written is no reason to withhold the answer."""

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


class _Answers(io.FileIO):
    """Fails once, so that the flush at exit does not fail again."""

    _failed = False

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return memoryview(data).nbytes if self._failed else super().write(data)
        except OSError as error:
            self._failed = True
            if isinstance(error, BrokenPipeError):
                raise
            raise DeviceError(f"cannot write to standard output: {error.strerror}") from error
