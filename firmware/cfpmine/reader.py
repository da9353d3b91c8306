"""Getting text to the line kernel: unfinished lines, lists of names, and refusals.

MicroPython puts the frame of a function with more than 11 words of locals and stack on the
heap, which on a Pico takes as long as mining three lines. So the methods that every call
passes through, here and in Miner and Governor, are kept that small.
"""

from micropython import const

from .events import BAD_LINE
from .lines import LISTED, WIRE, list_names, read_lines, seek_line_end

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .governor import Governor
    from .limits import Limits

# From layout.py
_LENGTH = const(3)
_ROW_TOP = const(5)
_DRAFT = const(9)
_QUOTA = const(26)
_MAX_LINE = const(28)
_STEPPED = const(35)
_STOP = const(36)
_CURSOR = const(37)
_LEVELS = const(47)
_PINNED = const(48)
_DONE = const(0)
_NAMES_FULL = const(3)
_COMMAND = const(5)
_NOT_TEXT = const(6)
_LONG_NAME = const(7)
_MANY_ITEMS = const(8)
_LONG_LINE = const(9)

_MOST_REFUSED = const((1 << 30) - 1)


class Reader:
    def __init__(self, governor: "Governor", limits: "Limits") -> None:
        self._governor = governor
        self._arena = governor.arena
        self._causes = {
            _COMMAND: "a data line cannot start with !",
            _NOT_TEXT: "a name is not UTF-8 text, or holds a control character",
            _LONG_NAME: f"a name is longer than {limits.max_name} bytes: raise max_name",
            _MANY_ITEMS: f"a line has more than {limits.max_items} items: "
            "raise max_items or memory",
            _LONG_LINE: f"a line is longer than {limits.max_line} bytes: raise max_items or memory",
            _NAMES_FULL: "there is no room for a line's names: raise memory",
        }
        self._refusal = ""
        self._syntax: Any = WIRE
        self.limit = self.commands = 0  # for the next take()
        self.reset()
        self._pin_levels(limits)
        self._arena.state[_STEPPED] = limits.stepped

    def _pin_levels(self, limits: "Limits") -> None:
        """Give the levels' names the first rows, where they keep their items for good."""
        state = self._arena.state
        state[_STEPPED] = 1
        table = []
        for names, edges in limits.levels:
            for name in names:
                table.append(state[_ROW_TOP])
                if self.add((name,)):
                    raise ValueError(self._refusal)
                state[_PINNED] = state[_ROW_TOP]
                self.reset()
            table += edges
        for index, word in enumerate(table):
            state[state[_LEVELS] + index] = word

    def reset(self) -> None:
        arena = self._arena
        self.refused = self.taken = arena.text_length = 0
        self._skipping = 0  # the rest of a line that was too long
        arena.set_cell(arena.state[_DRAFT], _LENGTH, 0)

    def feed(self, data: "Any") -> None:
        start = self._finish_line(data) if self._arena.text_length or self._skipping else 0
        if start >= 0:
            stop = seek_line_end(data, len(data) - 1, start - 1, -1) + 1
            while start < stop:
                start = self._read(data, start, stop)
            self._keep(data, stop, len(data))

    def take(self, buffer: "Any", start: int, end: int) -> int:
        end = seek_line_end(buffer, end - 1, start - 1, -1) + 1
        start = self._read(buffer, start, end)
        self.limit = self.commands = 0
        return start

    def add(self, names: "Any") -> str:
        """Returns why the transaction was refused, if it was."""
        if type(names) is not list and type(names) is not tuple:
            if isinstance(names, (str, bytes)):
                raise TypeError("add takes a list of names; feed takes text")
            names = list(names)
        self._refusal = ""
        arena = self._arena
        start = arena.text_at + arena.text_length
        end = list_names(arena.block, start, arena.size, names)
        if end == start:
            self._read(b"-\n", 0, 2)
        elif end < arena.size:
            self._syntax = LISTED
            self._read_kept(start, end - 1)
        elif self._make_text_room(end - start, end - arena.text_at):
            self.add(names)
        return self._refusal

    def end_step(self) -> None:
        state = self._arena.state
        stepped = state[_STEPPED]
        state[_STEPPED] = 0
        self.add(())
        state[_STEPPED] = stepped

    def refuse(self, message: str) -> None:
        self._refusal = message
        self.refused += self.refused < _MOST_REFUSED
        self._governor.log.note(BAD_LINE, message)

    def _finish_line(self, data: "Any") -> int:
        """Go on with the unfinished line. Returns where it ends in `data`, or -1."""
        end: int = seek_line_end(data, 0, len(data), 1)
        self._keep(data, 0, end)
        if end == len(data):
            return -1
        arena = self._arena
        length = arena.text_length
        self._skipping = arena.text_length = 0
        if length:
            self._read_kept(arena.text_at, arena.text_at + length)
        return end

    def _keep(self, data: "Any", start: int, end: int) -> None:
        """Add data[start:end] to the unfinished line."""
        if start == end or self._skipping:
            return
        length = self._arena.text_length + end - start
        if length < self._arena.text_room or self._make_text_room(length, length):
            self._arena.add_text(data, start, end)
        else:
            self._skipping = 1
            self._arena.release_text()
            self._governor.make_room(_DONE)

    def _make_text_room(self, line: int, length: int) -> bool:
        """Let the text region hold `length` bytes and a line end, or else refuse the line."""
        arena = self._arena
        more = length + 64 - arena.text_room & -4
        if line > arena.state[_MAX_LINE] + 1 or not self._governor.make_room(_DONE, more):
            self.refuse(self._causes[_LONG_LINE])
            return False
        arena.text_room += more
        arena.pack()
        arena.deal(arena.size)
        return True

    def _read_kept(self, start: int, end: int) -> None:
        self._arena.block[end] = 10
        self._read(self._arena.block, start, end + 1)

    def _read(self, text: "Any", start: int, stop: int) -> int:
        """Read whole lines until the governor is due or one is bad; return where it stopped."""
        state = self._arena.state
        self.taken = state[_QUOTA] = self._governor.quota(self.limit)
        state[_STOP] = stop
        outcome: int = read_lines(start, text, self._syntax, state)
        if outcome >= _NAMES_FULL and self.taken == state[_QUOTA]:
            outcome = self._overcome(text, outcome)
        self._syntax = WIRE
        start = int(state[_CURSOR])
        self.taken -= state[_QUOTA]
        if self.taken:
            self._governor.passed(self.taken, outcome if outcome < _NAMES_FULL else _DONE)
        self._governor.log.deliver()
        return start

    def _overcome(self, text: "Any", outcome: int) -> int:
        """Make room for the names of the line at the cursor and read on, or else refuse it."""
        state = self._arena.state
        start = state[_CURSOR]
        end = seek_line_end(text, start, state[_STOP], 1)
        if outcome == _COMMAND and self.commands:
            return outcome
        if end - start > state[_MAX_LINE]:
            outcome = _LONG_LINE
        need = 16  # its new names must all fit at once, so each try asks for more
        while outcome == _NAMES_FULL and self._governor.make_room(_NAMES_FULL, need):
            outcome = read_lines(start, text, self._syntax, state)
            if state[_CURSOR] != start:
                return outcome
            need += need // 4 + 128
        state[_CURSOR] = end + 1
        self.refuse(self._causes[outcome])
        return outcome
