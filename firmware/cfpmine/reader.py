"""Getting text to the line kernel: unfinished lines, lists of names, and refusals."""

from micropython import const

from .collect import copy
from .events import BAD_LINE
from .lines import LISTED, WIRE, list_name, read_lines, seek_line_end

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable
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
_CURSOR = const(36)
_LEVELS = const(46)
_PINNED = const(47)
_DONE = const(0)
_TREE_FULL = const(1)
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
        self._skipping = False  # the rest of a line that was too long
        arena.set_cell(arena.state[_DRAFT], _LENGTH, 0)

    def feed(self, data: "Any") -> None:
        arena = self._arena
        start, end = 0, len(data)
        if arena.text_length or self._skipping:
            start = seek_line_end(data, 0, end, 1)
            self._keep(data, 0, start)
            if start == end:
                return
            if not self._skipping:
                length = arena.text_length
                arena.text_length = 0
                self._read_kept(arena.text_at, arena.text_at + length, WIRE)
            self._skipping = False
        stop = seek_line_end(data, end - 1, start - 1, -1) + 1
        while start < stop:
            start = self._read(data, start, stop, WIRE, 0, False)
        self._keep(data, stop, end)

    def take(self, buffer: "Any", start: int, end: int, limit: int, commands: bool) -> int:
        stop = seek_line_end(buffer, end - 1, start - 1, -1) + 1
        return self._read(buffer, start, stop, WIRE, limit, commands)

    def add(self, items: "Iterable[str | int]") -> str:
        """Returns why the transaction was refused, if it was."""
        arena = self._arena
        if type(items) is not list and type(items) is not tuple:
            if isinstance(items, (str, bytes)):
                raise TypeError("add takes a list of names; feed takes text")
            items = list(items)
        self._refusal = ""
        while True:
            start = at = arena.text_at + arena.text_length
            for name in items:
                if type(name) is not str:
                    name = str(name, "utf-8") if isinstance(name, bytes) else str(name)
                if name:
                    at = list_name(arena.block, at, arena.size, name, len(name))
            if at < arena.size:
                break
            if not self._make_text_room(at - start, at - arena.text_at):
                return self._refusal
        if at > start:
            self._read_kept(start, at - 1, LISTED)
        else:
            self._read(b"-\n", 0, 2, WIRE, 1, False)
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
        log = self._governor.log
        log.note(BAD_LINE, message)
        log.deliver()

    def _keep(self, data: "Any", start: int, end: int) -> None:
        """Add data[start:end] to the unfinished line."""
        arena = self._arena
        if start == end or self._skipping:
            return
        length = arena.text_length + end - start
        if length < arena.text_room or self._make_text_room(length, length):
            copy(arena.block, arena.text_at + arena.text_length, data, start, end)
            arena.text_length = length
        else:
            self._skipping = True
            arena.release_text()

    def _make_text_room(self, line: int, length: int) -> bool:
        """Let the text region hold `length` bytes and a line end, or else refuse the line."""
        arena = self._arena
        more = length + 64 - arena.text_room & -4
        if line > arena.state[_MAX_LINE] + 1 or not self._governor.make_room(_TREE_FULL, more):
            self.refuse(self._causes[_LONG_LINE])
            return False
        arena.text_room += more
        arena.pack()
        arena.deal(arena.size)
        return True

    def _read_kept(self, start: int, end: int, syntax: "Any") -> None:
        block = self._arena.block
        block[end] = 10
        self._read(block, start, end + 1, syntax, 1, False)

    def _read(
        self, text: "Any", start: int, stop: int, syntax: "Any", limit: int, commands: bool
    ) -> int:
        """Read whole lines until the governor is due or one is bad; return where it stopped."""
        governor, state = self._governor, self._arena.state
        quota = governor.quota()
        if 0 < limit < quota:
            quota = limit
        state[_QUOTA] = quota
        need = 0
        while True:
            outcome = read_lines(start, text, syntax, state, stop)
            at: int = state[_CURSOR]
            if outcome < _NAMES_FULL or quota != state[_QUOTA] or outcome == _COMMAND and commands:
                break
            end = seek_line_end(text, at, stop, 1)
            if end - at > state[_MAX_LINE]:
                outcome = _LONG_LINE
            # A line's new names must all fit at once: each try at the same line asks for more.
            need = need + need // 4 + 128 if need and at == start else 16
            start = at
            if outcome != _NAMES_FULL or not governor.make_room(_NAMES_FULL, need):
                self.taken = 0
                self.refuse(self._causes[outcome])
                return int(end + 1)
        self.taken = quota - state[_QUOTA]
        if self.taken:
            governor.passed(self.taken, outcome if outcome < _NAMES_FULL else _DONE)
            governor.log.deliver()
        return at
