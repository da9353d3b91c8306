"""Bytes in, whole lines out: where input waits for the miner, and where loss is counted.

    data:  | taken | whole lines, each ended by LF | unfinished line | a chunk or more to spare |
           0       start                           ready             end

A line is kept whole or dropped whole. put() only appends, so it is safe while the miner reads.
"""

import uctypes
from micropython import const

from ..memory.loading import load_kernels

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from kernels.board.state import Sieve


class Inbox:
    """The source reads into `chunk`, and then calls put()."""

    def __init__(self, size: int) -> None:
        kernels = self._kernels = load_kernels("inbox")
        self.chunk: Any = bytearray(size)
        self.data: Any = bytearray()
        self.start = self.longest = 0
        self._memory = bytearray(kernels.SIEVE_SIZE)
        self._address = uctypes.addressof(self._memory)
        self.sieve: Sieve = uctypes.struct(self._address, kernels.SIEVE)  # type: ignore[assignment]

    def reserve(self, size: int) -> None:
        """Make room for lines of `size` bytes. If that is news, a chunk at most is here."""
        # A line that came in one chunk with a command is never cut by the limit before it.
        longest = max(size + self._kernels.SEAL_LENGTH, len(self.chunk)) + 1
        if longest != self.longest:
            self.move_to(bytearray(max(longest, self.sieve.end) + 2 * len(self.chunk)))
            self.longest = longest

    def ready(self) -> int:
        """Where the whole lines end, or 0. It may move them, so read `start` afterwards."""
        sieve = self.sieve
        # Moving no more than was taken keeps the cost to one move a byte, but a full inbox
        # cannot wait for that.
        is_due = self.start == sieve.ready or 2 * self.start >= sieve.end or not self.has_room()
        if self.start and is_due:
            self.move_to(self.data)
        return sieve.ready

    def has_room(self) -> bool:
        """Whether a chunk can be kept. One always can once ready() has found no whole line."""
        return self.sieve.end <= self.longest

    def put(self, count: int, keep: bool = True) -> int:
        """Take chunk[:count], or else drop every line that it touches. Returns its ENQs."""
        enquiries: int = self._kernels.sift(self._address, count, keep, self.chunk, self.data)
        if not keep and self.sieve.end > self.sieve.ready:
            self.spoil()
        # The start of a line that is too long is enough for it to be refused.
        self.sieve.end = min(self.sieve.end, self.sieve.ready + self.longest * keep)
        return enquiries

    def spoil(self) -> None:
        self._kernels.spoil(self._address)

    def move_to(self, data: "Any") -> None:
        sieve = self.sieve
        self._kernels.copy_bytes(0, self.start, sieve.end, self.data, data)
        sieve.end -= self.start
        sieve.ready -= self.start
        self.start = 0
        self.data = data
