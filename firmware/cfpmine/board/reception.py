"""Hearing the sensors while flash is being written.

An RP2040 or RP2350 turns its interrupts off to erase a block, for 45 ms or more, and the UART's
FIFO holds 32 bytes. So meanwhile a DMA channel takes the bytes, straight into the free end of the
link's inbox. Other chips' drivers go on receiving, and a sender that obeys RTS waits for us.
"""

import uctypes
from micropython import const

from . import hardware

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .link import Link
    from .saving import Saving
    from .station import Station

# For UART0: the address of its registers and the distance to UART1's, and its DMA request.
_RP2040_UART = const((0x40034000, 0x4000, 21))
_RP2350_UART = const((0x40070000, 0x8000, 29))
_INTERRUPT_MASK = const(0x38)
_DMA_CONTROL = const(0x48)
_ENABLE = const(1)

_SAFE_EIGHTHS = const(5)


class TooBusy(Exception):
    """To write on would risk sensor lines."""


def write_flash(saving: "Saving", write: "Callable[[], object]") -> None:
    with Reception(saving.station, may_wait=False):
        write()


class Reception:
    """A context for writing flash. If the write `may_wait`, it raises TooBusy while there is time.

    Otherwise the write goes ahead, and the lines that it costs are counted as lost.
    """

    def __init__(self, station: "Station", may_wait: bool) -> None:
        self._station, self._may_wait = station, may_wait
        link = self._link = station.link
        self._is_deafened = link and not link.has_rts and hardware.sys.platform == "rp2"  # type: ignore[attr-defined]
        self._dma: Dma | None = None

    def __enter__(self) -> "Reception":
        link = self._link
        if link:
            link.drain(True)
        if link and self._is_deafened:
            try:
                self._dma = Dma(link)
                self._station.link = None  # Its driver would take bytes from under the DMA.
            except (ImportError, OSError):  # There is no channel to be had, or no room.
                if self._may_wait:
                    raise TooBusy from None
        return self

    def attend(self) -> None:
        """Call it after each piece. It keeps room in hand, as ending a write takes more writing."""
        is_filling = self._station.attend()
        if self._dma:
            is_filling = self._dma.received() > self._dma.room * _SAFE_EIGHTHS // 8
        if is_filling and self._may_wait:
            raise TooBusy

    def __exit__(self, *_: object) -> None:
        link = self._station.link = self._link
        if self._dma:
            self._dma.close()
        elif link and self._is_deafened:
            link.drop_after_gap()


class Dma:
    """It takes the place of the link's driver. The FIFO bridges the moments of changing over."""

    def __init__(self, link: "Link") -> None:
        is_rp2040 = "RP2040" in hardware.sys.implementation._machine  # type: ignore[attr-defined]
        address, spacing, request = _RP2040_UART if is_rp2040 else _RP2350_UART
        address += link.number * spacing
        self._link, self._mask_at = link, address + _INTERRUPT_MASK
        link.move_to(link.data)
        self._view = memoryview(link.data)[link.sieve.end : link.longest + len(link.chunk)]
        self.room = len(self._view)
        if link.uart.any() * 2 >= self.room:
            raise OSError
        words = self._words = __import__("machine").mem32
        channel: Any = __import__("rp2").DMA()
        self._channel = channel
        control = channel.pack_ctrl(size=0, inc_read=False, treq_sel=request + 2 * link.number)
        self._paused = control & ~_ENABLE
        channel.config(read=address, ctrl=control)
        words[address + _DMA_CONTROL] |= _ENABLE
        self._mask, start = words[self._mask_at], uctypes.addressof(link.data) + link.sieve.end

        # Nothing allocates here, since a collection would outlast the FIFO.
        words[self._mask_at] = 0
        waiting = min(link.uart.any(), self.room - 1)
        channel.write, channel.count = start + waiting, self.room - waiting
        channel.active(True)
        if waiting:
            link.uart.readinto(self._view, waiting)

    def received(self) -> int:
        return self.room - int(self._channel.count)

    def close(self) -> None:
        channel, link = self._channel, self._link
        channel.ctrl = self._paused
        received = self.room - channel.count
        self._words[self._mask_at] = self._mask
        channel.active(False)
        channel.close()
        chunk, link.chunk = link.chunk, self._view  # Sifting never overtakes what it reads.
        link.put(received)
        link.chunk = chunk
        if received == self.room:
            link.drop_after_gap()
