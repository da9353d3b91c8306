"""The loop in a process, whose console is standard input and output. No board needs this."""

import gc
import os
import select
import sys

from ..memory.loading import AMPLE_HEAP
from .hardware import is_ready
from .loop import IDLE_MS, Loop
from .settings import LOWERED, Store, changed, pairs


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

    def write(self, data: bytes, size: int) -> None:
        sys.stdout.buffer.write(data, size)  # type: ignore[call-overload]


class _CPythonStreams:
    def __init__(self) -> None:
        self.readinto = open(0, "rb", buffering=0, closefd=False).readinto

    def is_ready(self, timeout: int) -> bool:
        if sys.platform == "win32":
            # Windows cannot poll a pipe. So it reads only when idle, and then waits for input.
            return timeout > 0
        return bool(select.select([0], [], [], timeout / 1000)[0])

    def write(self, data: bytes, size: int) -> None:
        with open(1, "wb", closefd=False) as output:
            output.write(data[:size])


class Pipe:
    """A terminal that reads in large pieces, and waits for its reader, since no sensor waits."""

    def __init__(self) -> None:
        is_ample = gc.mem_free() > AMPLE_HEAP  # type: ignore[attr-defined]
        self.size = 65536 if is_ample else 512
        on_unix_port = sys.implementation.name == "micropython"
        self._streams = _UnixPortStreams() if on_unix_port else _CPythonStreams()
        self.has_ended = False

    def read(self, chunk: bytearray, timeout: int) -> int:
        if self.has_ended or not self._streams.is_ready(timeout):
            return 0
        count = self._streams.readinto(chunk)
        if count > 0:
            return count
        self.has_ended = True
        chunk[0] = ord("\n")  # The last line may lack its end.
        return 1

    def write(self, data: bytes, size: int, must_end: object) -> bool:
        self._streams.write(data, size)
        return True

    def collect(self) -> None:
        """A process has heap to spare, so commands need not wait for a collection."""


def _store(words: "list[str]") -> Store:
    """The folder `state` takes the place of a board's flash. Without it, nothing is stored."""
    settings = pairs(words)
    folder = settings.pop("state", None) or None
    if not folder and settings.setdefault("save", "0") != "0":
        raise ValueError("save needs state=FOLDER")
    store = Store(folder)
    store.defaults = changed(store.defaults, settings)
    try:
        os.stat(folder or ".")
    except OSError:
        os.mkdir(folder or ".")
    return store


def main() -> None:
    """Run to the end of input, with the settings that the arguments give as KEY=VALUE."""
    store = Store(None)
    try:
        store = _store(sys.argv[1:])
    except ValueError as error:
        store.fault = str(error)
    except OSError as error:
        store.fault = f"the state folder cannot be made: {error}"
    try:
        pipe = Pipe()
        loop = Loop(pipe, store)
        # A board falls back to other settings, but here that would only mislead. Only a budget
        # that nobody asked for may give way to a small heap, and it mines on without a baseline.
        is_asked = "memory" in store.saved or any(w.startswith("memory=") for w in sys.argv)
        is_lowered = store.fault == LOWERED and not is_asked
        if store.fault and not (is_lowered or store.fault.startswith("baseline not used")):
            sys.exit(2)
        while loop.poll(IDLE_MS) or not pipe.has_ended:
            pass
        for service in loop.station.services:  # The miner is at rest, and about to go.
            service.stop()
    except KeyboardInterrupt:
        pass
    except OSError:  # The reader has gone.
        sys.exit(3)
