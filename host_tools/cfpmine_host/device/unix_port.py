"""The firmware in a child process: on MicroPython's Unix port, or failing that on CPython."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, cast

from cfpmine_host.bundle import FIRMWARE, STANDIN
from cfpmine_host.device.console import Device, Settings
from cfpmine_host.errors import DeviceError
from cfpmine_host.runtime import find_micropython

_SPARE_HEAP = 4 << 20  # for compiling the firmware, and for the garbage of reports
_MAX_HEAP = 64 << 20  # ample for any budget that the firmware accepts


@contextmanager
def open_unix_port(settings: Settings) -> Iterator[Device]:
    """Start the firmware with `settings`. Raises InputError if they are impossible."""
    memory = int(str(settings.get("memory", 0)))
    with closing(_Process(heap=min(2 * memory + _SPARE_HEAP, _MAX_HEAP))) as device:
        device.try_settings(settings)
        yield device


class _Process(Device):
    def __init__(self, heap: int) -> None:
        if micropython := find_micropython():
            interpreter = [str(micropython), "-X", f"heapsize={heap}"]
        else:
            print(
                "No Unix port with viper runs here, so the firmware runs on CPython: "
                "the same answers, more slowly.",
                file=sys.stderr,
            )
            interpreter = [sys.executable]
        self._process = subprocess.Popen(
            [*interpreter, FIRMWARE / "main.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "PYTHONPATH": str(STANDIN)},
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        super().__init__()

    def send(self, data: bytes) -> None:
        try:
            self._input.write(data)
            self._input.flush()
        except BrokenPipeError:
            self._listener.join()
            raise self._failure or DeviceError("the firmware stopped reading") from None

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._listener.join()
        self._output.close()
        with suppress(BrokenPipeError):
            self._input.close()

    def _lines(self) -> Iterator[bytes]:
        line = b""
        for line in self._output:
            yield line
        status = self._process.wait()
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        # The last line of a traceback names the exception.
        last_words = "" if line.startswith(b"{") else line.decode(errors="replace").strip()
        raise DeviceError(f"the firmware stopped ({cause}) {last_words}".strip())

    def _check_alive(self) -> None:
        """A process may think for as long as it needs: its death closes the pipe."""
