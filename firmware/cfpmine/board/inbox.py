"""Bytes in, whole lines out: where input waits for the miner, and where loss is counted.

    data:  | taken | whole lines, each ended by LF | unfinished line | a chunk or more to spare |
           0       start                           ready             end

A line is kept whole or dropped whole. put() only appends, so it is safe while the miner reads.
"""

from array import array

import micropython
from micropython import const

from ..collect import copy
from .hardware import open_uart

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from micropython import ptr8, ptr32

    from .settings import Values

# Kinds of input.
_CHECKED = const(1)  # and 0 for plain lines, as in the setting
_CONSOLE = const(2)  # an ENQ anywhere is no input, but asks for an acknowledgement

_ENQ = const(5)
_LF = const(10)
_CR = const(13)
_SEAL = const(9)  # a checked line ends in *SSSSCCCC: its sequence number and CRC, in hexadecimal

_CHUNK = const(512)
_NEARLY = const(256)  # an ESP32's buffer is full as soon as a 128-byte FIFO load does not fit
_FIFO = const(32)  # what an RP2040 can receive with its interrupts off

# Cells of the state that Inbox shares with the kernels.
_READY = const(0)
_END = const(1)
_KIND = const(2)
_SPOILED = const(3)  # the unfinished line has a hole, and is already counted
_LOST = const(4)
_DROPPED = const(5)  # lines counted as lost since the last sound checked line
_EXPECTED = const(6)  # the next sequence number plus one; 0 until there has been a first


@micropython.viper
def _sequence(at: int, data: ptr8, end: int) -> int:
    """The sequence number of the checked line data[at:end], plus one; 0 if it is damaged."""
    if end - at < _SEAL:
        return 0
    end -= 4
    crc = 0xFFFF
    while at < end:  # CRC-16/CCITT, a byte at a time without a table
        mix = data[at] ^ (crc >> 8)
        mix ^= mix >> 4
        crc = ((crc << 8) ^ (mix << 12) ^ (mix << 5) ^ mix) & 0xFFFF
        at += 1
    seal = 0
    at -= 4
    while at < end + 4:
        mix = data[at]
        seal = seal << 4 | (mix + (mix >> 6) * 9) & 15  # the value of a hexadecimal digit
        at += 1
    return 0 if (seal ^ crc) & 0xFFFF else (seal >> 16 & 0xFFFF) + 1


@micropython.viper
def _sift(at: int, end: int, chunk: ptr8, count: int, inbox: object, keep: int) -> int:
    """Append chunk[at:count] at `end`, and return how many ENQs were in it.

    Each line that ends is kept or dropped; without `keep`, always dropped.
    """
    buffer, cells = inbox.data, inbox._state  # type: ignore[attr-defined]
    data = ptr8(buffer)
    state = ptr32(cells)
    line = state[_READY]
    enquiries = 0
    while at ^ count:
        byte = chunk[at]
        at += 1
        data[end] = byte
        end += 1
        if byte >> 4:  # no control byte: the path that every byte of a name takes
            continue
        if byte == _ENQ and state[_KIND] == _CONSOLE:
            end -= 1
            enquiries += 1
        elif byte == _LF or byte == _CR:
            end -= 1
            if end - line and not state[_SPOILED]:
                sound = keep
                if keep and state[_KIND] == _CHECKED:
                    sound = int(_sequence(line, buffer, end))
                    end -= _SEAL
                    if sound:
                        if (sound - state[_EXPECTED]) | state[_DROPPED]:
                            _count_gap(cells, sound)
                        state[_EXPECTED] = sound + 1
                if sound:
                    data[end] = _LF
                    line = end + 1
                else:
                    state[_LOST] += 1
                    state[_DROPPED] += 1
            state[_SPOILED] = 0
            end = line
    state[_READY] = line
    state[_END] = end
    return enquiries


def _count_gap(state: "Any", sequence: int) -> None:
    """Count the lines that should have come before this one, less those counted already."""
    gap = (sequence - state[_EXPECTED]) & 0xFFFF
    if gap and (sequence == 1 or gap >> 15):
        gap = 1  # the sender restarted: a break of unknown length
    if state[_EXPECTED]:
        state[_LOST] += max(0, gap - state[_DROPPED])
    state[_DROPPED] = 0


class Inbox:
    def __init__(self, size: int, kind: int = _CONSOLE) -> None:
        self.chunk: Any = bytearray(size)  # the source reads into this, then calls put()
        self.data: Any = b""
        self.start = self.longest = 0
        self._state = array("I", (0, 0, kind, 0, 0, 0, 0))

    def reserve(self, size: int) -> None:
        """Make room for lines of `size` bytes. If that is news, a chunk at most is here."""
        # A line that came in one chunk with a command is never cut by the limit before it.
        longest = max(size + _SEAL, len(self.chunk)) + 1
        if longest != self.longest:
            self._move_to(bytearray(longest + 2 * len(self.chunk)))
            self.longest = longest

    def ready(self) -> int:
        """Where the whole lines end, or 0. It may move them, so read `start` afterwards."""
        state = self._state
        # Moving no more than was taken keeps the cost to one move a byte.
        if self.start and (self.start == state[_READY] or 2 * self.start >= state[_END]):
            self._move_to(self.data)
        return state[_READY]

    def put(self, count: int, keep: bool = True) -> int:
        """Take chunk[:count], or else drop every line that it touches. Returns its ENQs.

        There is room to keep a chunk once ready() has found no whole line.
        """
        enquiries = _sift(0, self._state[_END], self.chunk, count, self, keep)
        state = self._state
        if not keep and state[_END] > state[_READY]:
            self.spoil()
        # The start of a line that is too long is enough for it to be refused.
        state[_END] = min(state[_END], state[_READY] + self.longest * keep)
        return enquiries

    def spoil(self) -> None:
        """Bytes may be missing here: drop the unfinished line, up to the next line end."""
        state = self._state
        if not state[_SPOILED]:
            state[_SPOILED] = 1
            state[_LOST] += 1
            state[_DROPPED] += 1

    def take_lost(self) -> int:
        """The lines lost since the last call."""
        lines = self._state[_LOST]
        self._state[_LOST] = 0
        return lines

    def _move_to(self, data: "Any") -> None:
        state = self._state
        copy(data, 0, self.data, self.start, state[_END])
        state[_END] -= self.start
        state[_READY] -= self.start
        self.start = 0
        self.data = data


class Link(Inbox):
    """The inbox of the sensor UART, which never trusts the bytes beside a hole.

    No driver reports an overflow. A buffer found nearly full is the only sign, so it counts as one.
    """

    def __init__(self, values: "Values") -> None:
        super().__init__(_CHUNK, values["checked"])
        self.reserve(0)
        self.uart = open_uart(values)
        self._rts = values["rts"] >= 0  # the sender waits for us, so nothing is ever lost
        self._full: int = values["rxbuf"] - _NEARLY
        if self.uart.any():  # we have come in on the middle of a line
            self.spoil()

    def ready(self) -> int:
        if not super().ready():
            self.drain(True)
        return self._state[_READY]

    def drain(self, ready: bool = False) -> None:
        """Take what has arrived, as far as there is room.

        Large reads cost least a byte, so until we are `ready` for lines a few may wait.
        """
        size = self.uart.any()
        if not ready and size < self._full // 4:
            return
        if self._rts:
            self._read(size, size)
        elif size < self._full:
            # Lines that we drop are counted exactly, so drop some before the driver has to.
            self._read(size, self._full * 3 // 4)
        else:
            self._read(size, 0)  # the hole comes after these
            self.distrust(0)

    def distrust(self, safe: int = _FIFO) -> None:
        """Drop what has arrived, unless it is under `safe` bytes. Follows a flash write."""
        size = self.uart.any()
        if size >= safe and not self._rts:
            self._read(size, 0, False)
            self.spoil()

    def _read(self, size: int, safe: int, sound: bool = True) -> None:
        """Read `size` bytes. With no room, leave up to `safe` with the driver and drop the rest."""
        while size:
            count = min(size, _CHUNK)  # an RP2040 would wait for any more than have arrived
            keep = sound and self._state[_END] <= self.longest
            if not keep and size <= safe:
                return
            size -= count
            count = self.uart.readinto(self.chunk, count)
            self.put(count or 0, keep)
