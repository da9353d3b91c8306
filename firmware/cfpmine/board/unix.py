"""The loop in a process, whose console is standard input and output. No board needs this."""

import select
import sys

from .hardware import is_ready, poller
from .loop import Loop
from .settings import Store, changed, pairs


class Pipe:
    """A terminal that reads in large pieces and waits for its reader, since no sensor waits."""

    chunk_size = 16384

    def writable(self) -> bool:
        return True


class UnixPortPipe(Pipe):
    def __init__(self) -> None:
        self._input = poller(sys.stdin, select.POLLIN)
        # The port's own reads block until the buffer is full, which leaves a command unanswered.
        self._read = __import__("ffi").open(None).func("l", "read", "ipL")

    def read(self, chunk: bytearray, wait_ms: int) -> int:
        return (self._read(0, chunk, len(chunk)) or -1) if is_ready(self._input, wait_ms) else 0

    def write(self, data: bytes) -> bool:
        return sys.stdout.buffer.write(data) > 0


class CPythonPipe(Pipe):
    def read(self, chunk: bytearray, wait_ms: int) -> int:
        # Windows cannot wait on a pipe, so timers run there only as input comes.
        if sys.platform != "win32" and not select.select([sys.stdin], [], [], wait_ms / 1000)[0]:
            return 0
        return sys.stdin.buffer.raw.readinto(chunk) or -1  # type: ignore[union-attr]

    def write(self, data: bytes) -> bool:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return True


def open_pipe() -> Pipe:
    return UnixPortPipe() if sys.implementation.name == "micropython" else CPythonPipe()


def main(arguments: "list[str]") -> int:
    """Run to the end of input with the settings in `arguments`, and return the exit status."""
    store = Store(None)
    try:
        store.defaults = changed(store.defaults, pairs(arguments))
    except ValueError as error:
        store.fault = str(error)
    try:
        loop = Loop(open_pipe(), store)
        if store.fault:  # a board falls back to other settings; here that would only mislead
            return 2
        loop.run()
    except OSError:  # the reader has gone
        return 3
    return 0
