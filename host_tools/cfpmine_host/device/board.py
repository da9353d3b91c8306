"""The firmware on a board, reached through a serial port or any pyserial URL."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import serial

from cfpmine_host.device.console import POLL_SECONDS, Device, LineJoiner
from cfpmine_host.errors import DeviceError
from cfpmine_host.protocol import Ack, Event, Message, Sync

_BAUD = 115_200
_READ_SECONDS = 0.005
_HANDSHAKE_SECONDS = 1.0

# An ESP32's console holds 260 bytes and drops the rest. The firmware acknowledges each ENQ as
# it reads it, even inside a line, so with two blocks in flight at most 256 bytes ever wait.
_ENQ = b"\x05"
_BLOCK = 127


@contextmanager
def connect(url: str, timeout: float) -> Iterator[Device]:
    try:
        port = serial.serial_for_url(
            url, _BAUD, timeout=_READ_SECONDS, write_timeout=timeout, exclusive=True
        )
    except (OSError, ValueError) as error:
        number = getattr(error, "errno", None)
        raise DeviceError(
            f"cannot open {url}: {os.strerror(number) if number else error}. "
            "Check the cable and the port's name, and close any program that has it open."
        ) from error
    with closing(_Board(port, url, timeout)) as board:
        board.handshake()
        yield board


class _Board(Device):
    lossless = False
    piece_bytes = 1 << 14

    _room: int  # bytes that may be sent before the next ENQ
    _credits: threading.Semaphore  # further blocks that may be sent
    _restarted: bool  # since its last answer, so it may have forgotten what it was asked

    def __init__(self, port: serial.Serial, url: str, timeout: float) -> None:
        self._port = port
        self._url = url
        self._timeout = timeout
        self._open = True
        self._last_activity = time.monotonic()
        self._reset_flow_control()
        super().__init__()

    def handshake(self) -> None:
        """Call until the firmware answers, for opening the port restarts some boards."""
        deadline = time.monotonic() + self._timeout
        while time.monotonic() < deadline:
            self._write(b"\n!sync hello\n")
            for message in self.messages(_HANDSHAKE_SECONDS):
                if isinstance(message, Sync):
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
                while not self._credits.acquire(timeout=POLL_SECONDS):
                    self._check_alive()
                self._room = _BLOCK
            piece = data[sent : sent + self._room]
            self._write(piece)
            sent += len(piece)
            self._room -= len(piece)

    def command(self, line: str) -> list[Message]:
        said = super().command(line)
        self._reset_flow_control()
        return said

    def close(self) -> None:
        self._open = False
        self._listener.join()
        # Windows would drop DTR first, and RTS without DTR resets an ESP32.
        with suppress(OSError):  # the port may have gone, or have no such lines
            self._port.rts = False
            self._port.dtr = False
        self._port.close()

    def _reset_flow_control(self) -> None:
        """Nothing is in flight: there is room for one block, and credit for a second."""
        self._room = _BLOCK
        self._credits = threading.Semaphore(1)
        self._restarted = False

    def _write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except OSError as error:
            raise self._disconnected() from error
        self._last_activity = time.monotonic()

    def _output(self) -> Iterator[bytes]:
        joiner = LineJoiner()
        while self._open:
            try:
                data = self._port.read(4096)
            except OSError as error:
                raise self._disconnected() from error
            if data:
                self._last_activity = time.monotonic()
                if lines := joiner.whole_lines(data):
                    yield lines

    def _deliver(self, message: Message) -> None:
        match message:
            case Ack():
                self._credits.release()
                return
            case Event(kind="start"):
                self._restarted = True
        super()._deliver(message)

    def _check_alive(self) -> None:
        if time.monotonic() - self._last_activity > self._timeout:
            self._failure = DeviceError(
                f"the board at {self._url} restarted while we were talking to it"
                if self._restarted
                else f"the board at {self._url} has been silent for {self._timeout:g} s. "
                "Restart it, or allow more with --timeout if it was only busy."
            )
        if self._failure:
            raise self._failure

    def _abandon(self) -> None:
        """A board that went on with its report would mine nothing and hear nothing meanwhile."""
        with suppress(DeviceError):
            self._write(b"!stop\n")

    def _disconnected(self) -> DeviceError:
        return DeviceError(f"lost the board at {self._url}: it was unplugged or has stopped")
