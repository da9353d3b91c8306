"""The inbox of the sensor UART, which never trusts the bytes beside a hole.

No driver reports an overflow. A buffer that is found nearly full is the only sign of one, so it
counts as one.
"""

from micropython import const

from ..memory.loading import load_kernels
from .hardware import open_uart
from .inbox import Inbox

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .settings import Values

_CHUNK = const(512)
_NEARLY = const(256)  # An ESP32's buffer is full as soon as a 128-byte FIFO load does not fit.
_FIFO = const(32)  # What an RP2040 can receive with its interrupts off.


class Link(Inbox):
    def __init__(self, values: "Values") -> None:
        super().__init__(_CHUNK)
        self.reserve(0)
        # On an ESP32, a kernel would take the memory that the last UART's driver has just freed.
        self.uart = open_uart(values)
        if values["checked"]:
            load_kernels("seal")
            self.sieve.is_checked = True
        self.has_rts = values["rts"] >= 0  # The sender waits for us, so nothing is ever lost.
        self.number: int = values["uart"]
        self._full: int = values["rxbuf"] - _NEARLY
        if self.uart.any():  # We have come in on the middle of a line.
            self.spoil()

    def ready(self) -> int:
        if not super().ready():
            self.drain(True)
        return self.sieve.ready

    def is_filling(self) -> bool:
        """Whether lines will soon be lost, unless the miner takes some."""
        return not self.has_rts and not self.has_room() and self.uart.any() >= self._full // 4

    def drain(self, at_once: bool = False) -> None:
        """Take what has arrived, as far as there is room.

        Large reads cost least a byte, so a few lines may wait unless they are wanted `at_once`.
        """
        size = self.uart.any()
        if not at_once and size < self._full // 8:
            return
        if self.has_rts:
            self._read(size, size)
        elif size < self._full:
            # Lines that we drop are counted exactly, so drop some before the driver has to.
            self._read(size, self._full * 3 // 4)
        else:
            self._read(size, 0)  # The hole comes after these.
            self.drop_after_gap(0)

    def drop_after_gap(self, safe: int = _FIFO) -> None:
        """The UART was deaf for a while. Drop what has arrived, unless it is under `safe` bytes."""
        size = self.uart.any()
        if size >= safe and not self.has_rts:
            self._read(size, 0, False)
            self.spoil()

    def _read(self, size: int, safe: int, sound: bool = True) -> None:
        """Read `size` bytes. With no room, leave up to `safe` with the driver and drop the rest."""
        while size:
            count = min(size, _CHUNK)  # An RP2040 would wait for any more than have arrived.
            keep = sound and self.has_room()
            if not keep and size <= safe:
                return
            size -= count
            count = self.uart.readinto(self.chunk, count)
            self.put(count or 0, keep)
