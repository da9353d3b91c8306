"""Find a board's serial port, and get to MicroPython's raw REPL there through mpremote."""

import errno
import io
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial.tools import list_ports

from cfpmine_host.errors import DeviceError
from cfpmine_host.flashing.boards import Board
from cfpmine_host.output.words import printable

_INTERRUPT_TRIES = 4  # opening its port restarts an ESP32, which then misses the first Ctrl-C
_BOOT_TIMEOUTS = 3  # a boot may take this many, as a boot.py may be joining a network
_STARTED = b'"event":"start"'
_SYNCED = b'"type":"sync"'
_PROMPT = b'Type "help()"'

_BUSY = "is busy. Close the program that has it open (Thonny, a terminal, `cfpmine watch`)."
_PORT_FAULTS = {
    errno.ENOENT: "does not exist. Plug the board in, or leave the port out to have it found.",
    errno.EAGAIN: _BUSY,
    errno.EBUSY: _BUSY,
    errno.EACCES: "is not open to you. On Linux, join the dialout group and log in again.",
}


def find_port(board: Board) -> str:
    """The only USB serial port that could be `board`. Other devices are never disturbed."""
    usb_ports = sorted(port for port in list_ports.comports() if port.vid is not None)
    likely = [port.device for port in usb_ports if f"{port.vid:04x}" in board.usb_vendors]
    if len(likely) == 1:
        return likely[0]
    if likely:
        raise DeviceError(
            f"several ports could be the {board.title}: {', '.join(likely)}. "
            "Choose one with --port."
        )
    others = ", ".join(port.device for port in usb_ports) or "none"
    raise DeviceError(
        f"no {board.title} found (other USB serial ports: {others}). Plug it in with a cable that "
        f"carries data, or name its port with --port. A new board first needs MicroPython, from "
        f"{board.micropython}"
    )


@contextmanager
def raw_repl(port: str, board: Board, timeout: float) -> Iterator[SerialTransport]:
    """Stop the board's program and clear its heap. However the block ends, main.py starts anew."""
    repl = _open(port, timeout)
    repl.exec_raw = partial(repl.exec_raw, timeout=timeout)  # its file calls take no time-out
    try:
        with redirect_stdout(io.StringIO()):  # mpremote prints what it failed to understand
            _keep_window(repl, timeout / 2)
            _interrupt(repl, board, timeout)
            repl.enter_raw_repl(timeout_overall=_BOOT_TIMEOUTS * timeout)
        yield repl
    except (TransportError, OSError) as error:
        raise DeviceError(
            f"flashing stopped at {port}: {str(error).strip()}. Check the cable and flash again."
        ) from error
    finally:
        with suppress(OSError):  # the board may be gone
            if repl.in_raw_repl:
                _restart(repl, timeout)
            repl.close()


def start_firmware(repl: SerialTransport, timeout: float) -> None:
    """Restart the board, and wait for the firmware's first word or for its traceback."""
    _restart(repl, timeout)
    said = b""
    deadline = time.monotonic() + _BOOT_TIMEOUTS * timeout
    while _STARTED not in said:
        if _PROMPT in said or time.monotonic() > deadline:
            lines = map(printable, said.decode(errors="replace").splitlines())
            raise DeviceError("\n  ".join(["the firmware is installed but did not start:", *lines]))
        said += repl.read_until(1, b"\n", timeout_overall=timeout)


def _restart(repl: SerialTransport, timeout: float) -> None:
    """A soft reset, which runs main.py and, unlike a hard one, keeps a USB port in place."""
    repl.exit_raw_repl()
    repl.serial.write(b"\x04")
    repl.read_until(1, b"soft reboot\r\n", timeout_overall=timeout)


def _open(port: str, timeout: float) -> SerialTransport:
    try:
        with suppress(TransportError):
            return SerialTransport(port, timeout=timeout / _INTERRUPT_TRIES)
        serial.serial_for_url(port, exclusive=True).close()  # mpremote hides why it failed
    except (OSError, ValueError) as error:
        fault = _PORT_FAULTS.get(getattr(error, "errno", 0), f"cannot be opened: {error}")
        raise DeviceError(f"{port} {fault}") from error
    raise DeviceError(f"{port} {_BUSY}")


def _keep_window(repl: SerialTransport, timeout: float) -> None:
    """Trying `save=0` has the firmware write a last checkpoint. Anything else only refuses it."""
    repl.serial.write(b"\r!stop\r!try uart=-1\r!try save=0\r!sync\r")
    said, deadline = b"", time.monotonic() + timeout
    while not (_SYNCED in said or b">>> " in said) and time.monotonic() < deadline:
        said = repl.read_until(1, b"\n", timeout_overall=timeout)


def _interrupt(repl: SerialTransport, board: Board, timeout: float) -> None:
    for _ in range(_INTERRUPT_TRIES):
        with suppress(TransportError):
            repl.enter_raw_repl(soft_reset=False, timeout_overall=timeout / _INTERRUPT_TRIES)
            return
    raise DeviceError(
        f"MicroPython does not answer at {repl.device_name}. If the board has it, restart the "
        f"board and try again. If not, install it from {board.micropython}"
    )
