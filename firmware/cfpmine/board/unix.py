"""The loop in a process, whose console is standard input and output. No board needs this.

These terminals read in large pieces, and wait for their reader, since no sensor waits for them.
"""

import select
import sys

from .hardware import is_ready
from .loop import Loop
from .settings import Store, changed, pairs


class UnixPortPipe:
    size = 16384

    def __init__(self) -> None:
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        # The port's own reads block until the buffer is full, which leaves a command unanswered.
        self._read = __import__("ffi").open(None).func("l", "read", "ipL")

    def read(self, chunk: bytearray, timeout: int) -> int:
        return (self._read(0, chunk, len(chunk)) or -1) if is_ready(self._input, timeout) else 0

    def write(self, data: bytes, on_wait: object) -> bool:
        sys.stdout.buffer.write(data)
        return True


class CPythonPipe:
    size = UnixPortPipe.size

    def __init__(self) -> None:
        self._input = open(0, "rb", buffering=0, closefd=False)

    def read(self, chunk: bytearray, timeout: int) -> int:
        # Windows cannot wait on a pipe, so timers run there only as input comes.
        if sys.platform != "win32" and not select.select([0], [], [], timeout / 1000)[0]:
            return 0
        return self._input.readinto(chunk) or -1

    def write(self, data: bytes, on_wait: object) -> bool:
        with open(1, "wb", closefd=False) as output:
            output.write(data)
        return True


Pipe = UnixPortPipe if sys.implementation.name == "micropython" else CPythonPipe


def main() -> None:
    """Run to the end of input, with the settings that the arguments give."""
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
    except OSError:  # the reader has gone
        sys.exit(3)
