"""What every reader makes of its data: wire lines, their times, and the data's own names."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property, lru_cache

from cfpmine_host.errors import InputError
from cfpmine_host.reading import lines
from cfpmine_host.reading.clock import MICROSECOND
from cfpmine_host.reading.files import File, Scratch
from cfpmine_host.reading.levels import Fit, Levels
from cfpmine_host.reading.text import folded, quoted, shown
from cfpmine_host.translator import Sensors

# Separators and control characters, and what would make a comment, a command or an empty step.
_UNSAFE = "[ ,;\x00-\x1f\x7f-\x9f\ufeff]+|^[#!]|^-$"


class Source:
    """Transactions that can be read any number of times, or once if they are `live`."""

    def __init__(self, step: timedelta | None, raw: bool, fit: Fit) -> None:
        self.step, self.raw, self.fit = step, raw, fit
        self.kind = "lines"
        self.live = False
        self.length = 0
        self.size = 0  # bytes of wire text
        self.notes: list[str] = []
        self.levels: dict[str, Levels] = {}
        self.columns: dict[str, bool] = {}  # of a table, and whether each gives items
        self.sensors = Sensors()  # with which a board would read as the host has
        self.meanings: dict[str, str] = {}  # such as "above 22" for temp=high
        self.respelled = False  # whether any name differs on the wire
        self.times: Sequence[int] = ()  # of each transaction in microseconds, rising; or none
        self.epoch: datetime | None = None  # what the times count from, if they have dates
        self.scratch = Scratch()
        self._wire_names: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def blocks(self) -> Iterator[bytes]:
        """Whole LF-ended wire lines, one a transaction."""
        return self._counted() if self.live else lines.tidy_blocks(self._file)

    def transactions(self) -> Iterator[tuple[str, ...]]:
        """Each transaction's distinct names, as the data spells them."""

        @lru_cache(maxsize=1 << 12)  # sensors return to the same few lines
        def read(line: bytes) -> tuple[str, ...]:
            names = line.split()
            distinct = () if names == [lines.EMPTY_STEP] else dict.fromkeys(names)
            return tuple(map(self.spelling, map(bytes.decode, distinct)))

        for block in self.blocks():
            yield from map(read, block.splitlines())

    def names(self) -> set[str]:
        """Every item's name, as the data spells it. This takes a pass over the lines."""
        found = {name for block in self.blocks() for name in set(block.split())}
        return {self.spelling(name.decode()) for name in found - {lines.EMPTY_STEP}}

    def spelling(self, wire_name: str) -> str:
        return self._spellings.get(wire_name, wire_name)

    def wire_name(self, spelling: str) -> str:
        """In plain lines, a name such as `#1` needs no other spelling."""
        is_own = self.kind in ("lines", "readings") and _safe(f"_{spelling}") == f"_{spelling}"
        return spelling if is_own else self._wire_names.get(spelling) or _safe(spelling)

    def time_of(self, number: int) -> datetime | None:
        """When a transaction, counted from 1, began; None if the data has no dates."""
        if self.epoch and 0 < number <= len(self.times):
            return self.epoch + self.times[number - 1] * MICROSECOND
        return None

    def window_of(self, duration: timedelta) -> int:
        """How many transactions the last `duration` of the data holds."""
        if not self.times:
            raise InputError("these transactions have no times; give a number, or --step for a log")
        return self.length - bisect_right(self.times, self.times[-1] - duration // MICROSECOND)

    @cached_property
    def limits(self) -> dict[str, int]:
        """The settings that the firmware needs raised. This takes a pass over the lines."""
        return self.limits_above({})

    def limits_above(self, defaults: Mapping[str, int]) -> dict[str, int]:
        """The same, for a board that has defaults of its own."""
        return {} if self.live else lines.measure(self._file, {**lines.USUAL_LIMITS, **defaults})

    def check(self) -> None:
        """Raise InputError, naming the line, if the firmware refuses one under any limits."""
        if not self.live:
            lines.measure(self._file)

    # The rest is for readers.

    def item(self, spelling: str, wanted: str = "") -> str:
        """Give `spelling` a wire name of its own, as close to `wanted` (or itself) as can be."""
        if spelling not in self._wire_names:
            name = _safe(wanted or spelling)
            if name in self._spellings:
                name = f"{name}~{len(self._spellings)}"
            self._wire_names[spelling], self._spellings[name] = name, spelling
            self.respelled |= name != spelling
        return self._wire_names[spelling]

    def pair(self, name: str, value: str) -> str:
        return self.item(f"{name}={value}", f"{self.item(name)}={value}")

    def add_levels(self, name: str, levels: Levels) -> list[str]:
        """Returns the wire names of the levels, lowest first."""
        self.levels[name] = levels
        names = [self.pair(name, level) for level in levels.names]
        self.sensors.levels[self.wire_name(name)] = ",".join(levels.edges)
        self.meanings |= {f"{name}={level}": text for level, text in levels.meanings.items()}
        self.notes.append(f"{shown(name)}: {levels}")
        return names

    def take(self, file: File) -> None:
        """These are the wire lines. Unless they are live, they are counted now."""
        self._file, self.live = file, file.live
        if not self.live:
            for _ in self._counted():
                pass
        self._note_near_twins()

    def _note_near_twins(self) -> None:
        """Names such as `Eco` and `eco` are probably meant to be one."""
        seen: dict[str, str] = {}
        for spelling in self._wire_names:
            if (twin := seen.setdefault(folded(spelling).rstrip("."), spelling)) != spelling:
                self.notes.append(f"{quoted(twin)} and {quoted(spelling)} are different items")
                return

    def _counted(self) -> Iterator[bytes]:
        for block in lines.tidy_blocks(self._file):
            self.length += block.count(b"\n")
            self.size += len(block)
            yield block


def _safe(name: str) -> str:
    return re.sub(_UNSAFE, "_", name)
