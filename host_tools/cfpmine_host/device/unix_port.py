"""The firmware in a child process: on MicroPython's Unix port, or failing that on CPython."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, cast

from cfpmine_host.bundle import FIRMWARE, STANDIN, defaults
from cfpmine_host.device.console import Device, LineJoiner, Settings
from cfpmine_host.errors import DeviceError
from cfpmine_host.runtime import find_micropython

_LAUNCHER = Path(__file__).with_name("launch.py")
_SPARE_HEAP = 8 << 20  # for compiling the firmware, and for the garbage of reports
_HEAP_AN_ITEMSET = 1024  # a top k is held whole before it is written
_MOST_HEAP_FOR_ITEMSETS = 1 << 30


@contextmanager
def open_unix_port(settings: Settings, top: int = 0) -> Iterator[Device]:
    """Start the firmware with `settings`. Raises InputError if they are impossible."""
    memory = min(int(str(settings.get("memory", 0))), defaults.MOST_MEMORY)
    # The heap keeps its own tables inside itself, and they grow with it.
    heap = (
        memory + memory // 16 + _SPARE_HEAP + min(top * _HEAP_AN_ITEMSET, _MOST_HEAP_FOR_ITEMSETS)
    )
    with closing(_Process(heap)) as device:
        device.try_settings(settings)
        yield device


def start_script(heap: int, *arguments: Path) -> subprocess.Popen[bytes]:
    """Run a script on the interpreter that runs the firmware here, with pipes to and from it."""
    if micropython := find_micropython():
        interpreter = [str(micropython), "-X", f"heapsize={heap}"]
    else:
        interpreter = [sys.executable]
    return subprocess.Popen(
        [*interpreter, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env={**os.environ, "PYTHONPATH": str(STANDIN)},
    )


class _Process(Device):
    lossless = True
    piece_bytes = 1 << 20

    def __init__(self, heap: int) -> None:
        self._process = start_script(heap, _LAUNCHER, FIRMWARE / "main.py")
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(BufferedReader, self._process.stdout)
        super().__init__()

    def send(self, data: bytes) -> None:
        try:
            self._stdin.write(data)
            self._stdin.flush()
        except OSError:
            self._listener.join()
            raise self._failure or DeviceError("the firmware stopped reading") from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._listener.join()
        self._stdout.close()
        with suppress(OSError):
            self._stdin.close()

    def _output(self) -> Iterator[bytes]:
        joiner, latest = LineJoiner(), b""
        while data := self._stdout.read1(self.piece_bytes):
            if lines := joiner.whole_lines(data):
                yield (latest := lines)
        status = self._process.wait()
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        # The last line of a traceback names the exception.
        line = latest.rstrip().rpartition(b"\n")[2]
        exception = "" if line.startswith(b"{") else line.decode(errors="replace")
        raise DeviceError(f"the firmware stopped ({cause}) {exception}".strip())

    def _check_alive(self) -> None:
        """A process may think for as long as it needs: its death closes the pipe."""

    def _abandon(self) -> None:
        """The process is killed as the failure leaves its `with`."""
