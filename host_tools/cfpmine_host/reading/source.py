"""What every reader makes of a file: wire lines on disk, and the way back to the file's names."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from .names import Names

EMPTY_STEP = "-"
_BLOCK_BYTES = 1 << 16


class Source:
    """A file's transactions, readable any number of times in constant memory.

    A reader fills it through `append`; the lines hold names parted by spaces, and nothing that
    the firmware would skip or refuse under `max_name` and `max_items`.
    """

    def __init__(self, spool: BinaryIO) -> None:
        self._spool = spool
        self.names = Names()
        self.length = 0
        self.max_name = 63
        self.max_items = 100
        self.notes: list[str] = []
        self.levels: dict[str, tuple[str, str]] = {}

    def append(self, lines: bytes) -> None:
        self._spool.write(lines)
        self.length += lines.count(b"\n")

    def blocks(self) -> Iterator[bytes]:
        """Whole LF-ended wire lines, one a transaction."""
        self._spool.flush()
        with Path(self._spool.name).open("rb") as spool:
            while block := spool.read(_BLOCK_BYTES):
                yield block + spool.readline()

    def transactions(self) -> Iterator[tuple[str, ...]]:
        """Each transaction's distinct names, as the file spells them."""
        for block in self.blocks():
            for line in block.splitlines():
                # Split as bytes: str.split would also part names at a no-break space.
                names = [name.decode() for name in dict.fromkeys(line.split())]
                yield () if names == [EMPTY_STEP] else tuple(map(self.spelling, names))

    def spelling(self, wire_name: str) -> str:
        return self.names.spelling(wire_name)

    def wire_name(self, name: str) -> str:
        return self.names.wire_name(name)
