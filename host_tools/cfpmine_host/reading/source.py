"""What every reader makes of a file: wire lines on disk, and the way back to the file's names."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from cfpmine_host.errors import InputError
from cfpmine_host.reading.levels import Levels
from cfpmine_host.reading.names import Names
from cfpmine_host.reading.text import quoted

EMPTY_STEP = b"-"
_BLOCK_BYTES = 1 << 16

# The firmware's default limits, and the most that it can be set to.
_USUAL_NAME_BYTES, _MOST_NAME_BYTES = 63, 1000
_USUAL_ITEMS, _MOST_ITEMS = 100, 1000


class Source:
    """A file's transactions, readable any number of times in constant memory.

    Its lines hold names parted by spaces, and nothing that the firmware would skip, or
    refuse under `max_name` and `max_items`.
    """

    def __init__(self, spool: Path) -> None:
        self._spool = spool
        self.kind = "lines"
        self.spellings = Names()
        self.length = 0
        self.size = 0  # bytes of wire text
        self.live = False
        self.step: timedelta | None = None
        self.start: datetime | None = None
        self.meanings: dict[str, str] = {}  # such as "above 22" for temp=high
        self.max_name = _USUAL_NAME_BYTES
        self.max_items = _USUAL_ITEMS
        self.notes: list[str] = []
        self.levels: dict[str, tuple[str, str]] = {}

    def blocks(self) -> Iterator[bytes]:
        """Whole LF-ended wire lines, one a transaction."""
        with self._spool.open("rb") as spool:
            while block := spool.read(_BLOCK_BYTES):
                yield block + spool.readline()

    def transactions(self) -> Iterator[tuple[str, ...]]:
        """Each transaction's distinct names, as the file spells them."""
        for block in self.blocks():
            for line in block.splitlines():
                names = () if line == EMPTY_STEP else dict.fromkeys(line.split())
                yield tuple(map(self.spellings.spelling, map(bytes.decode, names)))

    def names(self) -> set[str]:
        """Every item's name, as the file spells it. This may take a pass over the lines."""
        return {name for names in self.transactions() for name in names}

    def check(self) -> None:
        """Raise InputError, naming the file's line, if the firmware would refuse one."""

    def time_of(self, number: int) -> datetime | None:
        """When a transaction, counted from 1, began; None if the file has no dates."""
        return self.start + (number - 1) * self.step if self.start and self.step else None

    def window_of(self, duration: timedelta) -> int:
        """How many transactions the last `duration` holds."""
        if not self.step:
            raise InputError("a window in time needs --step; or give a number of transactions")
        return -(-duration // self.step)

    @property
    def respelled(self) -> bool:
        """Whether any name differs on the wire from the file's spelling."""
        return self.spellings.differ

    def spelling(self, wire_name: str) -> str:
        return self.spellings.spelling(wire_name)

    def wire_name(self, name: str) -> str:
        return self.spellings.wire_name(name)

    @property
    def wire_levels(self) -> dict[str, tuple[str, str]]:
        """`levels`, by the names that a board's sensors would send."""
        return {self.wire_name(name): edges for name, edges in self.levels.items()}

    @property
    def level_settings(self) -> dict[str, object]:
        return {f"level.{name}": ",".join(edges) for name, edges in self.wire_levels.items()}

    @property
    def limits(self) -> dict[str, object]:
        """The settings that the firmware needs raised for these lines."""
        needed = {"max_name": self.max_name, "max_items": self.max_items}
        usual = {"max_name": _USUAL_NAME_BYTES, "max_items": _USUAL_ITEMS}
        return {key: value for key, value in needed.items() if value > usual[key]}

    # The rest is for readers.

    def fill(self, blocks: Iterable[bytes]) -> None:
        with self._spool.open("wb") as spool:
            for block in blocks:
                spool.write(block)
                self.size += len(block)
                self.length += block.count(b"\n")

    def item(self, spelling: str, wanted: str | None = None) -> bytes:
        """The wire name to write for an item."""
        return self.allow_name(self.spellings.enter(spelling, wanted).encode())

    def line(self, names: Iterable[bytes]) -> bytes:
        """The line for one transaction's wire names, of which some may be repeated or empty."""
        distinct = dict.fromkeys(filter(None, names))
        if len(distinct) > self.max_items:
            if len(distinct) > _MOST_ITEMS:
                raise InputError(
                    f"{len(distinct):,} items in one transaction; the most is {_MOST_ITEMS:,}"
                )
            self.max_items = len(distinct)
        line = b" ".join(distinct)
        # Names that would read as an empty step, a comment or a command must stay names.
        if line == EMPTY_STEP:
            return b"- -\n"
        return (b" " + line if line.startswith((b"#", b"!")) else line or EMPTY_STEP) + b"\n"

    def lines(self, transactions: Iterable[Iterable[bytes]], widest: int) -> bytes:
        """As `line`, but quicker, for names from `item`, at most `widest` a transaction."""
        if widest > self.max_items:
            return b"".join(map(self.line, transactions))
        lines = [b" ".join(filter(None, names)) or EMPTY_STEP for names in transactions]
        return b"\n".join([*lines, b""])

    def add_levels(self, name: str, levels: Levels) -> None:
        self.levels[name] = levels.edges
        self.meanings |= {f"{name}={level}": text for level, text in levels.meanings.items()}
        self.allow_name(f"{self.wire_name(name)}=high".encode())

    def allow_name(self, name: bytes) -> bytes:
        if len(name) > self.max_name:
            if len(name) > _MOST_NAME_BYTES:
                raise InputError(
                    f"the name {quoted(name.decode())} is longer than {_MOST_NAME_BYTES:,} bytes"
                )
            self.max_name = len(name)
        return name
