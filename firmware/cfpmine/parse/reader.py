"""Getting text to the reading kernel: unfinished lines, lists of names, and refusals.

MicroPython puts the frame of a function with more than 11 words of locals and stack on the heap,
which on a Pico takes as long as mining three lines. So the methods that every feed or take
passes through, here and in Miner, are kept that small.
"""

from micropython import const

from ..events import BAD_LINE
from ..memory.regions import LEAST_TEXT
from ..spelling import as_typed
from ..support import COUNTER_MASK

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..limits import Limits
    from ..mining.engine import Engine

_RAW_READINGS = ("event", "raw-readings", "message")
_RAW_ADVICE = const("these look like readings: set input=readings and level.NAME=LOW,HIGH")


class Reader:
    def __init__(self, engine: "Engine", limits: "Limits") -> None:
        self._engine, self._limits = engine, limits
        self._block, self._regions = engine.block, engine.room.regions
        kernels = self._kernels = engine.block.kernels
        # A miner's Watch, if it has one, puts itself in this kernel's place.
        self.read_lines = kernels.read_sensors if limits.sensors else kernels.read_lines
        self._wire = kernels.WIRE
        advice = "raise max_items or memory"
        self._causes = {
            kernels.COMMAND: "a data line cannot start with !",
            kernels.NOT_TEXT: "a name is not UTF-8 text, or holds a control character",
            kernels.LONG_NAME: f"a name is longer than {limits.max_name} bytes: raise max_name",
            kernels.MANY_ITEMS: f"a line has more than {limits.max_items} items: {advice}",
            kernels.LONG_LINE: f"a line is longer than {limits.max_line} bytes: {advice}",
            kernels.NAMES_FULL: "there is no room for a line's names: raise memory",
        }
        self.reset()

    def reset(self) -> None:
        """Follows the engine's reset, which has emptied the block."""
        self.refused = 0
        self.stops_at_commands, self._outcome = False, 0  # They would overfill take()'s frame.
        self._refusal = ""
        self._in_line = False  # Whether the last feed ended in the middle of a line,
        self._is_skipping = False  # and whether that line has been refused already.

    # Text

    def feed(self, data: "Any") -> bool:
        """Returns whether anything happened besides the mining of whole lines."""
        if self._in_line:
            self._feed_from(data, self._finish_line(data))
            return True
        outcome: int = self.read_lines(self._block.address, 0, len(data), data, self._wire)
        if outcome:
            start = self._recover(data, len(data), self._wire, outcome)
            self._feed_from(data, start)
        return outcome != 0

    def _feed_from(self, data: "Any", start: int) -> None:
        while start < len(data):
            self._engine.log.deliver()
            start = self._read(data, start, len(data), self._wire)

    def take(self, text: "Any", start: int, stop: int) -> int:
        """Read some lines, and return where the rest begins. It keeps no unfinished one."""
        self._outcome = self.read_lines(self._block.address, start, stop, text, self._wire)
        return self._end_take(text, start, stop) if self._outcome else stop

    def _end_take(self, text: "Any", start: int, stop: int) -> int:
        if self._outcome == self._kernels.UNFINISHED or (
            self.stops_at_commands and self._outcome == self._kernels.COMMAND
        ):
            if self._block.state.looks_raw != self._kernels.RAW_SEEN:
                return self._block.state.cursor
            self._outcome = self._kernels.DUE  # The notice of raw readings comes first.
        rest = self._recover(text, stop, self._wire, self._outcome)
        if rest != start:
            return rest
        self._engine.begin_batch(1)  # To the caller, no progress means that no line is whole.
        return self.take(text, start, stop)

    def _read(self, text: "Any", start: int, stop: int, syntax: bytes) -> int:
        outcome = self.read_lines(self._block.address, start, stop, text, syntax)
        return self._recover(text, stop, syntax, outcome) if outcome else stop

    def _recover(self, text: "Any", stop: int, syntax: bytes, outcome: int) -> int:
        """Deal with whatever stopped the kernel, and return where to read on."""
        kernels = self._kernels
        start = self._block.state.cursor
        if outcome == kernels.UNFINISHED:
            self._keep(text, start, stop)
            return stop
        if outcome not in self._causes:
            self._engine.attend(outcome)
            if self._block.state.looks_raw == kernels.RAW_SEEN:
                self._block.state.looks_raw |= kernels.RAW_EXPLAINED
                self._engine.log.note(_RAW_READINGS, _RAW_ADVICE)
            return start
        end: int = kernels.find_line_end(start, stop, text)
        if end - start > self._limits.max_line:
            outcome = kernels.LONG_LINE
        elif outcome == kernels.NAMES_FULL:
            outcome = self._read_with_room(text, start, end + 1, syntax)
        if outcome in self._causes:
            self.refuse(self._causes[outcome])
        elif outcome:
            self._engine.attend(outcome)
        return end + 1

    def _read_with_room(self, text: "Any", start: int, stop: int, syntax: bytes) -> int:
        """One line's new names must all fit at once, so each try asks for more room."""
        outcome = full = self._kernels.NAMES_FULL
        need = 16
        while outcome == full and self._engine.make_room(full, need):
            outcome = self.read_lines(self._block.address, start, stop, text, syntax)
            need += need // 4 + 128
        return int(outcome)

    def refuse(self, message: str) -> None:
        self._refusal = message
        self.refused += self.refused < COUNTER_MASK
        self._engine.sync()
        self._engine.log.note(BAD_LINE, message)

    # Unfinished lines

    def _finish_line(self, data: "Any") -> int:
        """Go on with the unfinished line, and return where it ends in `data`."""
        end: int = self._kernels.find_line_end(0, len(data), data)
        self._keep(data, 0, end)
        if end < len(data):
            self._in_line = self._is_skipping = False
            self._read_kept(0, self._wire)
        return end

    def _keep(self, data: "Any", start: int, end: int) -> None:
        """Add data[start:end] to the unfinished line."""
        regions = self._regions
        self._in_line = True
        if self._is_skipping:
            return
        if self._has_text_room(0, end - start):
            to = regions.text_at + regions.text_length
            self._kernels.copy_bytes(to, start, end, data, self._block.data)
            regions.text_length += end - start
        else:
            self._is_skipping = True
            regions.text_room, regions.text_length = LEAST_TEXT, 0
            self._engine.make_room(0, 0)

    def _has_text_room(self, start: int, more: int) -> bool:
        """Make room for `more` bytes of the line that begins at `start`, or else refuse it."""
        regions = self._regions
        length = regions.text_length + more
        if length < regions.text_room:
            return True
        extra = length + 64 - regions.text_room & -4
        if length - start > self._limits.max_line + 1 or not self._engine.make_room(0, extra):
            self.refuse(self._causes[self._kernels.LONG_LINE])
            return False
        regions.text_room += extra
        self._engine.make_room(0, 0)
        return True

    def _read_kept(self, start: int, syntax: bytes) -> None:
        """Mine the line that fills the text region from `start` on, and drop it from there."""
        regions = self._regions
        self._block.data[regions.text_at + regions.text_length] = self._kernels.LF
        regions.text_length += 1
        at = regions.text_at + start
        stop = regions.text_at + regions.text_length
        while at < stop:
            at = self._read(self._block.data, at, stop, syntax)
        regions.text_length = start

    # Lists of names

    def add(self, names: "Any") -> str:
        """Mine a list or a tuple of names. Returns why they were refused, if they were."""
        self._refusal = ""
        regions = self._regions
        start = regions.text_length
        size = self._list(names, regions.text_at + start)
        if not size:
            self._feed_from(b"-\n", 0)
        elif start + size < regions.text_room:
            regions.text_length += size - 1  # The line end takes the last separator's place.
            self._read_kept(start, self._kernels.LISTED)
        elif self._has_text_room(start, size):
            self.add(names)
        return self._refusal

    def _list(self, names: "Any", start: int) -> int:
        """Write what fits of the names from `start` on. Returns the bytes that all would take."""
        block, list_name = self._block, self._kernels.list_name
        end = start
        for name in names:
            if type(name) is not str:
                name = as_typed(name)
            if name:
                end = list_name(end, block.size, len(name), name, block.data)
        return end - start

    def end_step(self) -> None:
        self._block.state.stepped = False
        self.add(())
        self._block.state.stepped = self._limits.stepped
