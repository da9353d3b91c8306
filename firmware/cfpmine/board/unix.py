"""The loop in a process, whose console is standard input and output. No board needs this."""

import select
import sys

from .hardware import is_ready
from .loop import Loop
from .settings import Store, changed, pairs


class _UnixPortStreams:
    def __init__(self) -> None:
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        # The port's own reads block until the buffer is full, which leaves a command unanswered.
        self._read = __import__("ffi").open(None).func("l", "read", "ipL")

    def is_ready(self, timeout: int) -> bool:
        return is_ready(self._input, timeout)

    def readinto(self, chunk: bytearray) -> int:
        return int(self._read(0, chunk, len(chunk)))

    def write(self, data: bytes) -> None:
        sys.stdout.buffer.write(data)


class _CPythonStreams:
    def __init__(self) -> None:
        self.readinto = open(0, "rb", buffering=0, closefd=False).readinto

    def is_ready(self, timeout: int) -> bool:
        # Windows cannot wait on a pipe, so timers run there only as input comes.
        return sys.platform == "win32" or bool(select.select([0], [], [], timeout / 1000)[0])

    def write(self, data: bytes) -> None:
        with open(1, "wb", closefd=False) as output:
            output.write(data)


class Pipe:
    """A terminal that reads in large pieces, and waits for its reader, since no sensor waits."""

    size = 16384

    def __init__(self) -> None:
        on_unix_port = sys.implementation.name == "micropython"
        self._streams = _UnixPortStreams() if on_unix_port else _CPythonStreams()
        self._ended = False

    def read(self, chunk: bytearray, timeout: int) -> int:
        """Raises EOFError at the end. The loop reads only when it has dealt with every line."""
        if self._ended:
            raise EOFError
        if not self._streams.is_ready(timeout):
            return 0
        count = self._streams.readinto(chunk)
        if count > 0:
            return count
        self._ended = True
        chunk[0] = ord("\n")  # the last line may lack its end
        return 1

    def write(self, data: bytes, on_wait: object) -> bool:
        self._streams.write(data)
        return True

    def collect(self) -> None:
        """A process has heap to spare, so commands need not wait for a collection."""


def main() -> None:
    """Run to the end of input, with the settings that the arguments give as KEY=VALUE."""
    store = Store(None)
    try:
        store.defaults = changed(store.defaults, pairs(sys.argv[1:]))
    except ValueError as error:
        store.fault = str(error)
    try:
        loop = Loop(Pipe(), store)
        if store.fault:  # a board falls back to other settings; here that would only mislead
            sys.exit(2)
        loop.run()
    except EOFError:
        pass
    except OSError:  # the reader has gone
        sys.exit(3)
