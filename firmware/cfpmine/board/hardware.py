"""All that touches the chip: the clock, the sensor UART, the watchdog and the console."""

import select
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .settings import Values

    time: Any  # MicroPython's has more than CPython's
else:
    import time

_QUIET_MS = const(100)
_WATCHDOG_MS = const(8000)  # an RP2040 allows 8,388
_DAY_MS = const(86_400_000)


class Timer:
    """Comes due once for every `seconds` that pass, across a wrap of the clock; never if 0."""

    def __init__(self, seconds: float) -> None:
        self._ms = round(seconds * 1000)
        self.restart()

    def restart(self) -> None:
        self._last = time.ticks_ms()

    def due(self) -> bool:
        if self._ms and time.ticks_diff(time.ticks_ms(), self._last) >= self._ms:
            self._last = time.ticks_add(self._last, self._ms)
            return True
        return False


def _machine() -> "Any":
    # Imported late: CPython has no such module, and needs none while there is no UART.
    return __import__("machine")


def open_uart(values: "Values") -> "Any":
    """Returns after listening for a moment: if nothing has come, no line was under way."""
    kind = _machine().UART
    pins = {name: values[name] for name in ("tx", "rx", "rts", "cts") if values[name] >= 0}
    flow = ("rts" in pins) * kind.RTS | ("cts" in pins) * kind.CTS
    uart = kind(values["uart"], values["baud"], rxbuf=values["rxbuf"], flow=flow, **pins)
    time.sleep_ms(_QUIET_MS)
    return uart


def start_watchdog() -> "Any":
    return _machine().WDT(timeout=_WATCHDOG_MS)


def stop_watchdog() -> None:
    """MicroPython has no call for this, and mpremote feeds no watchdog while it copies files."""
    machine = _machine()
    if sys.platform == "rp2":
        control = 0x400D8000 if "RP2350" in sys.implementation._machine else 0x40058000
        machine.mem32[control] = 0
    else:
        machine.WDT(timeout=_DAY_MS)


class Terminal:
    """The USB or serial console. Ctrl-C stays enabled, which is how mpremote gets in."""

    chunk_size = 256

    def __init__(self) -> None:
        self._stdin = sys.stdin.buffer
        self._byte = bytearray(1)
        self._input = poller(sys.stdin, select.POLLIN)
        self._output = poller(sys.stdout, select.POLLOUT)

    def read(self, chunk: bytearray, wait_ms: int) -> int:
        """How many bytes were read into `chunk`; -1 at the end of input, which never comes."""
        count = 0
        # A byte at a time, because a longer read blocks until it is complete.
        while count < len(chunk) and is_ready(self._input, 0 if count else wait_ms):
            self._stdin.readinto(self._byte)
            chunk[count] = self._byte[0]
            count += 1
        return count

    def writable(self) -> bool:
        return is_ready(self._output, 0)

    def write(self, data: bytes) -> bool:
        """Whether all of `data` went out."""
        return sys.stdout.buffer.write(data) == len(data)


def poller(stream: "Any", event: int) -> "Any":
    watcher = select.poll()
    watcher.register(stream, event)
    return watcher


def is_ready(watcher: "Any", wait_ms: int) -> bool:
    for _ in watcher.ipoll(wait_ms):  # unlike poll(), it allocates nothing
        return True
    return False
