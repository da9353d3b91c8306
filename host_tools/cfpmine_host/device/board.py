"""The firmware on a board, reached through a serial port or any pyserial URL."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import serial

from cfpmine_host.device.console import GLANCE, Device
from cfpmine_host.errors import DeviceError
from cfpmine_host.protocol import Message

PATIENCE = 10.0
"""Seconds for which a board may be silent while we wait for it."""

_BAUD = 115_200
_READ_SECONDS = 0.005
_GREETING_SECONDS = 1.0
_LONGEST_LINE = 1 << 22

# An ESP32's console holds 260 bytes and drops the rest. The firmware acknowledges each ENQ as
# it reads it, even inside a line, so with two blocks in flight at most 256 bytes ever wait.
_ENQ = b"\x05"
_BLOCK = 127


@contextmanager
def open_port(url: str, patience: float = PATIENCE) -> Iterator[Device]:
    """Connect to the firmware at `url`, leaving its miner and settings as they are."""
    try:
        port = serial.serial_for_url(
            url, _BAUD, timeout=_READ_SECONDS, write_timeout=patience, exclusive=True
        )
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None)
        raise DeviceError(
            f"cannot open {url}: {os.strerror(number) if number else error}. "
            "Check the cable and the port's name, and close any program that has it open."
        ) from error
    with closing(_Board(port, url, patience)) as board:
        board.greet()
        yield board


class _Board(Device):
    _room: int  # bytes that may be sent before the next ENQ
    _credits: threading.Semaphore  # further blocks that may be sent
    _restarted: bool  # since its last answer, so it may have forgotten what it was asked

    def __init__(self, port: serial.Serial, url: str, patience: float) -> None:
        self._port = port
        self._url = url
        self._patience = patience
        self._open = True
        self._quiet_since = time.monotonic()
        self._caught_up()
        super().__init__()

    def greet(self) -> None:
        """Call until the firmware answers, for opening the port restarts some boards."""
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            self._write(b"\n!sync hello\n")
            for message in self.messages(_GREETING_SECONDS):
                if isinstance(message, dict) and message["type"] == "sync":
                    self.command("")  # waits out the answers to our other calls
                    return
        raise DeviceError(
            f"cfpmine does not answer at {self._url}. "
            "Restart the board, or put the firmware on it with `cfpmine flash`."
        )

    def send(self, data: bytes) -> None:
        sent = 0
        while sent < len(data):
            if not self._room:
                self._write(_ENQ)
                while not self._credits.acquire(timeout=GLANCE):
                    self._check_alive()
                self._room = _BLOCK
            piece = data[sent : sent + self._room]
            self._write(piece)
            sent += len(piece)
            self._room -= len(piece)

    def command(self, line: str) -> list[Message]:
        said = super().command(line)
        self._caught_up()
        return said

    def close(self) -> None:
        self._open = False
        self._listener.join()
        self._port.close()

    def _caught_up(self) -> None:
        """Nothing is in flight: there is room for one block, and credit for a second."""
        self._room = _BLOCK
        self._credits = threading.Semaphore(1)
        self._restarted = False

    def _write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise self._gone() from error
        self._quiet_since = time.monotonic()

    def _lines(self) -> Iterator[bytes]:
        unfinished = b""
        while self._open:
            try:
                data = self._port.read(4096)
            except OSError as error:
                raise self._gone() from error
            if data:
                self._quiet_since = time.monotonic()
                *lines, unfinished = (unfinished[-_LONGEST_LINE:] + data).split(b"\n")
                yield from lines

    def _deliver(self, message: Message) -> None:
        match message:
            case {"type": "ack"}:
                self._credits.release()
                return
            case {"event": "start"}:
                self._restarted = True
        super()._deliver(message)

    def _check_alive(self) -> None:
        if time.monotonic() - self._quiet_since > self._patience:
            self._failure = DeviceError(
                f"the board at {self._url} restarted while we were talking to it"
                if self._restarted
                else f"the board at {self._url} has been silent for {self._patience:g} s. "
                "Restart it, or allow more with --timeout if it was only busy."
            )
        if self._failure:
            raise self._failure

    def _gone(self) -> DeviceError:
        return DeviceError(f"lost the board at {self._url}: it was unplugged or has stopped")
