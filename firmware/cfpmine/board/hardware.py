"""All that touches the chip: the clock, the sensor UART, the watchdog and the console."""

import gc
import select
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .settings import Values

    time: Any  # MicroPython's has more than CPython's.
else:
    import time

_BUFFERS = const(20 * 1024)
_MOST_CLAIM = const(86 * 1024)
_QUIET_MS = const(100)
_WATCHDOG_MS = const(8000)  # An RP2040 allows 8,388.
_DAY_MS = const(86_400_000)

# Registers that MicroPython has no call for.
_RP2040_WATCHDOG = const(0x40058000)
_RP2350_WATCHDOG = const(0x400D8000)
_UART0_IFLS = const(0x40034034)  # How full an RP2040's FIFO is when it interrupts.
_UART_SPACING = const(0x4000)
_AT_HALF_FULL = const(2 << 3)

# The line before may have been cut short, so this begins a new one.
_UNREAD = const(b'\n{"type":"event","event":"unread"}\n')


class Timer:
    """Comes due once every `step` seconds, across a wrap of the clock; never if that is 0."""

    def __init__(self, step: float) -> None:
        self._ms = round(step * 1000)
        self.reset()

    def reset(self) -> None:
        self._last = time.ticks_ms()

    def due(self) -> bool:
        if self._ms and time.ticks_diff(time.ticks_ms(), self._last) >= self._ms:
            self._last = time.ticks_add(self._last, self._ms)
            return True
        return False


def open_uart(values: "Values") -> "Any":
    """Returns after listening for a moment: if nothing has come, no line was under way."""
    machine = __import__("machine")  # Late, since CPython has no such module.
    kind = machine.UART
    pins = {key: values[key] for key in ("tx", "rx", "rts", "cts") if values[key] >= 0}
    flow = ("rts" in pins) * kind.RTS | ("cts" in pins) * kind.CTS
    uart = kind(values["uart"], values["baud"], rxbuf=values["rxbuf"], flow=flow, **pins)
    if "RP2040" in sys.implementation._machine:
        # MicroPython interrupts every 4 bytes, which at 921,600 baud takes 13% of the processor.
        machine.mem32[_UART0_IFLS + values["uart"] * _UART_SPACING] = _AT_HALF_FULL
    time.sleep_ms(_QUIET_MS)
    return uart


def claim_heap(memory: int) -> object:
    """Grow the heap by one area that holds the budget and the buffers; the result keeps it.

    An ESP32's heap grows in areas, and small ones would split the only block that is large enough.
    Kernels load later, into that same block but outside the heap, so a claim leaves them room.
    """
    size = min(memory + _BUFFERS, _MOST_CLAIM)
    try:
        foothold = [0] * (size // 4 * (sys.platform == "esp32"))
    except MemoryError:
        return None
    foothold.clear()
    foothold.extend(range(5))  # Two heap blocks, as an area with only one in use is freed.
    return foothold


def set_watchdog(start: bool) -> "Any":
    """Start the watchdog and return it. Or stop it: mpremote feeds none as it copies files."""
    machine = __import__("machine")
    if start:
        return machine.WDT(timeout=_WATCHDOG_MS)
    if sys.platform == "rp2":
        control = _RP2040_WATCHDOG if "RP2040" in sys.implementation._machine else _RP2350_WATCHDOG
        machine.mem32[control] = 0
    else:
        machine.WDT(timeout=_DAY_MS)
    return None


class Terminal:
    """The USB or serial console. Ctrl-C stays enabled, which is how mpremote gets in."""

    size = 256  # Of one read.

    def __init__(self) -> None:
        self._byte = bytearray(1)
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        self._output = select.poll()
        self._output.register(sys.stdout, select.POLLOUT)
        self._timeout = Timer(0.5)
        self._unread = False
        # Called before a command, whose objects would otherwise land amid the free heap, and
        # split the piece that a new miner needs.
        self.collect = gc.collect

    def read(self, chunk: bytearray, timeout: int) -> int:
        """How many bytes were read into `chunk`, after waiting up to `timeout` ms for one."""
        count = 0
        # A byte at a time, because a longer read blocks until it is complete.
        while count < len(chunk) and is_ready(self._input, 0 if count else timeout):
            sys.stdin.buffer.readinto(self._byte)  # type: ignore[union-attr]
            chunk[count] = self._byte[0]
            count += 1
        return count

    def write(self, data: "bytes | bytearray", size: int, must_end: "Callable[[], object]") -> bool:
        """Whether data[:size] went out. A terminal that nobody reads is waited for only once."""
        self._timeout.reset()
        while not is_ready(self._output, 0):
            if self._unread or self._timeout.due() or must_end():
                self._unread = True
                return False
        write: Any = sys.stdout.buffer.write
        if self._unread:
            write(_UNREAD)
        self._unread = write(data, size) != size
        return not self._unread


def is_ready(poll: "Any", timeout: int) -> bool:
    for _ in poll.ipoll(timeout):  # Unlike poll(), it allocates nothing.
        return True
    return False
