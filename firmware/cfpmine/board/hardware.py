"""All that touches the chip: the clock, the sensor UART, the watchdog and the console."""

import gc
import select
import sys

from micropython import const

from ..memory.loading import load_modules

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .settings import Values

    time: Any  # MicroPython's has more than CPython's.
else:
    import time

_QUIET_MS = const(100)
_WATCHDOG_MS = const(8000)  # An RP2040 allows 8,388.

# Registers that MicroPython has no call for.
_RP2040_WATCHDOG = const(0x40058000)
_RP2350_WATCHDOG = const(0x400D8000)
_UART0_IFLS = const(0x40034034)  # How full an RP2040's FIFO is when it interrupts.
_UART_SPACING = const(0x4000)
_AT_HALF_FULL = const(2 << 3)
_USB_ADDRESS = const(0x50110000)  # 0 until a computer has given it one.
_USB_FRAME = const(0x50110048)  # A computer that is awake begins one every millisecond.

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


def set_watchdog(start: bool) -> "Any":
    """Start the watchdog and return it. Or stop it: mpremote feeds none as it copies files."""
    machine = __import__("machine")
    if start:
        return machine.WDT(timeout=_WATCHDOG_MS)
    if sys.platform == "rp2":
        control = _RP2040_WATCHDOG if "RP2040" in sys.implementation._machine else _RP2350_WATCHDOG
        machine.mem32[control] = 0
    else:
        load_modules("board.", "esp32").stop_watchdog()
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
        self._registers: Any = sys.platform == "rp2" and __import__("machine").mem32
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
        while not is_ready(self._output, 0) or self._is_suspended():
            if self._unread or self._timeout.due() or must_end():
                self._unread = True
                return False
        write: Any = sys.stdout.buffer.write
        if self._unread:
            write(_UNREAD)
        self._unread = write(data, size) != size
        return not self._unread

    def _is_suspended(self) -> bool:
        """An RP2's USB polls as writable while the computer sleeps, but a write may never end."""
        registers = self._registers
        if not (registers and registers[_USB_ADDRESS]):
            return False
        frame = registers[_USB_FRAME]
        for _ in range(40):
            time.sleep_us(50)
            if registers[_USB_FRAME] != frame:
                return False
        return True


def is_ready(poll: "Any", timeout: int) -> bool:
    for _ in poll.ipoll(timeout):  # Unlike poll(), it allocates nothing.
        return True
    return False
