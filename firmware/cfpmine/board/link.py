"""The sensor UART: drains the driver into an inbox, and never trusts bytes beside a hole.

No driver reports an overflow. A buffer found nearly full is the only sign, so it counts as one.
"""

from micropython import const

from . import hardware
from .inbox import CHECKED, PLAIN, Inbox

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .settings import Values

_CHUNK = const(512)
_NEARLY = const(256)  # an ESP32's buffer is full as soon as a 128-byte FIFO load does not fit
_FIFO = const(32)  # what an RP2040 can receive with its interrupts off


class Link:
    def __init__(self, values: "Values") -> None:
        self.inbox = Inbox(CHECKED if values["checked"] else PLAIN, _CHUNK)
        self.uart = hardware.open_uart(values)
        self._held_back = values["rts"] >= 0  # the sender waits for us, so nothing is ever lost
        self._full: int = values["rxbuf"] - _NEARLY
        if self.uart.any():  # we have come in on the middle of a line
            self.inbox.spoil()

    def drain(self) -> None:
        """Move what has arrived into the inbox, as far as there is room."""
        waiting = self.uart.any()
        if self._held_back:
            self._read(waiting, waiting)
        elif waiting < self._full:
            # Lines that we drop are counted exactly, so drop some before the driver has to.
            self._read(waiting, self._full * 3 // 4)
        else:
            self._read(waiting, 0)  # the hole comes after these
            self.distrust(0)

    def distrust(self, safe: int = _FIFO) -> None:
        """Drop what has arrived, unless it is under `safe` bytes. Follows a flash write."""
        waiting = self.uart.any()
        if waiting >= safe and not self._held_back:
            self._read(waiting, 0, False)
            self.inbox.spoil()

    def _read(self, waiting: int, may_wait: int, sound: bool = True) -> None:
        """When the inbox is full, leave up to `may_wait` bytes with the driver; drop the rest."""
        inbox = self.inbox
        while waiting:
            count = min(waiting, _CHUNK)  # an RP2040 would wait for any more than have arrived
            keep = sound and count <= inbox.room()
            if not keep and waiting <= may_wait:
                return
            inbox.put(self.uart.readinto(inbox.chunk, count) or 0, keep)
            waiting -= count
