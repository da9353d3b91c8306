"""Alerts: the Watch that follows a miner's transactions, and the ways to give a miner one.

Only a miner that has a baseline loads this. docs/alerts.md explains the method.
"""

import sys

import uctypes
from micropython import const

from ..limits import ON_BOARD
from ..memory.loading import load_modules

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner

    Fields = dict[str, Any]

VERSION = const(1)  # Of a stored baseline, and of the state in a checkpoint.

_NEWS = ("alert", "", "")  # An event that only says that alerts are waiting.
_RELAPSE = const(5)  # An alert within so many times `recent` of a clearing is slower to clear.

# The checks that keep an alert standing, which for a pair are all that show it to be broken, and
# those that only repeat what an item's alert says.
_SHOWING = const(1)
_MUTED = const(2)


def learn(miner: "Miner") -> "Any":
    baseline = briefly("learning").learn(miner)
    install(miner, baseline)
    return baseline


def install(miner: "Miner", baseline: "Fields | None") -> None:
    briefly("table").install(miner, baseline)
    miner._finish(False)


def restore(miner: "Miner", header: "Fields", data: "bytes | bytearray") -> None:
    """Go on from a checkpoint's Watch.state()."""
    briefly("table").restore(miner, header, data)


def briefly(name: str) -> "Any":
    """A module that a board does not keep once its caller has finished with it."""
    module = load_modules("alerts.", name)
    if ON_BOARD:
        del sys.modules[module.__name__], globals()[name]
    return module


def fields_at(data: bytearray, at: int, descriptor: "dict[str, int]") -> "Any":
    return uctypes.struct(uctypes.addressof(data) + at, descriptor)


def sensor_of(name: str) -> str:
    return name.rpartition("=")[0] or name


class Watch:
    """It steps in between the reader and its kernel, and between the events and their listener.

    That leaves a miner with no baseline nothing to pay, in time or in code.
    """

    about: "Fields"  # What the table does not say of the baseline.
    data: bytearray  # The table; see kernels/alerts/table.py.

    def __init__(self, miner: "Miner") -> None:
        engine, reader = self._engine, self._reader = miner._engine, miner._reader
        self._kernels = engine.block.kernels
        self.standing: list[Any] = []  # Each alert, with the places of its two kinds of check.
        self.fading: list[Any] = []  # The same, of the few that have just been cleared.
        self._waiting: list[Fields] = []
        self._listener = engine.log._listener
        if self._listener:
            engine.log._listener = self._hear
        self._read, self._reset_reader = reader._read_lines, reader.reset
        reader.reset = self._reset  # type: ignore[method-assign]
        self.attach({}, bytearray())

    def __bool__(self) -> bool:
        return bool(self.data)

    def attach(self, about: "Fields", data: bytearray) -> None:
        self.about, self.data = about, data
        self._table: Any = data and fields_at(data, 0, self._kernels.WATCH)
        self._reader._read_lines = self._read_lines if data else self._read

    def alerts(self) -> "list[Fields]":
        return [dict(told[0]) for told in self.standing]

    def state(self) -> "tuple[Fields, bytearray]":
        """For a checkpoint: what JSON can store, and the table, which is the same on every chip."""
        alerts = [self.standing, self.fading]
        return {"version": VERSION, "about": self.about, "alerts": alerts}, self.data

    def _reset(self) -> None:
        self._reset_reader()
        self.standing.clear()
        self.attach(self.about, self.data)
        if self.data:
            briefly("table").restart(self._kernels, self.data)

    def _read_lines(self, address: int, start: int, stop: int, text: "Any", syntax: bytes) -> int:
        """A line at a time, since the ring of a miner that holds no window has only the newest."""
        kernels, state = self._kernels, self._engine.block.state
        outcome: int = 0
        while start < stop and not outcome:
            end = kernels.find_line_end(start, stop - 1, text) + 1
            quota = state.quota
            outcome = self._read(address, start, end, text, syntax)
            if state.quota != quota and (due := kernels.watch_line(address, self.data)):
                outcome = outcome or kernels.DUE
                try:
                    self._decide(due)
                except MemoryError:
                    pass  # What is still undecided is due again at the next transaction.
            start = end
        return outcome

    # Deciding

    def _decide(self, at: int) -> None:
        while at:
            check = self._check(at)
            if check.hold == self._kernels.STANDING:
                self._end(at)
            elif not check.hold:  # A clearing may just have given it a rest.
                self._begin(at, check)
            at = check.next_due_at

    def _begin(self, at: int, check: "Any") -> None:
        """The check raises an alert, or else joins one that tells of the same change."""
        table = self._table
        items = sorted([self._name(bit) for bit in (check.first, check.second >> 1) if bit])
        is_listed = not 0 < check.first <= self._kernels.STRANGERS
        if is_listed and (told := self._told(items, self.standing)):
            told[_SHOWING if len(told[0]["items"]) > 1 else _MUTED].append(at)
        elif is_listed and self._is_fading() and self._told(items, self.fading):
            check.hold = table.relapse - (_RELAPSE - 1) * table.recent
            return
        else:
            alert = self._raised(check, items)
            self._send(alert, self.standing + [[alert, [at], []]])
        patience = (table.recent + 10) // 3
        if table.relapse:
            patience = min(max(2 * table.patience, patience), 8 * patience)
        check.hold, check.patience = self._kernels.STANDING, patience

    def _raised(self, check: "Any", items: "list[str]") -> "Fields":
        change, counts = "more", (check.count, check.least, check.most)
        if check.second & 1:
            whole = self._count(check.first)
            change, counts = "less", (whole - check.count, whole - check.most, whole - check.least)
        recent = self._table.recent
        share, least, most = [round(count / recent, 4) for count in counts]
        alert = self._alert("raised", change, items)
        return dict(alert, share=share, usual=[least, most], recent=recent)

    def _end(self, at: int) -> None:
        """An alert is cleared with the last check that shows it. A check then rests a while."""
        check = self._check(at)
        for told in self.standing:
            if told[_SHOWING] == [at]:
                self.clear(told)
                self._table.patience = check.patience
            for places in told[_SHOWING:]:
                if at in places:
                    places.remove(at)
        check.hold = self._table.recent

    def clear(self, told: "list[Any]") -> None:
        table, alert = self._table, told[0]
        muted = [self._check(at) for at in told[_MUTED]]
        self.fading = (self.fading[-3:] if self._is_fading() else []) + [told]
        standing = [each for each in self.standing if each is not told]
        self._send(self._alert("cleared", alert["change"], alert["items"]), standing)
        table.relapse = _RELAPSE * table.recent
        for check in muted:
            check.hold = table.recent

    def _is_fading(self) -> bool:
        return bool(self._table.relapse > (_RELAPSE - 1) * self._table.recent)

    def _told(self, items: "list[str]", among: "list[Any]") -> "Any":
        """An alert on the same sensors, in no more items."""
        for told in among:
            others = told[0]["items"]
            if len(others) <= len(items) and self._groups(others) & self._groups(items):
                return told

    def _groups(self, items: "list[str]") -> "set[str]":
        """A sensor's levels are one group, and so are sensors that move together."""
        return {self.about["groups"].get(each, each) for each in map(sensor_of, items)}

    def _check(self, at: int) -> "Any":
        return fields_at(self.data, at, self._kernels.CHECK)

    def _name(self, bit: int) -> str:
        kernels, at = self._kernels, self._table.names_at
        while (name := fields_at(self.data, at, kernels.NAME)).bit != bit:
            at += kernels.NAME_SIZE + name.room
        at += kernels.NAME_SIZE
        return str(self.data[at : at + name.length], "utf-8")

    def _count(self, bit: int) -> int:
        table, count = self._table, 0
        at = table.row_at
        for _ in range(table.recent):
            count += self.data[at + (bit >> 3)] >> (bit & 7) & 1
            at = (table.end_at if at == table.ring_at else at) - table.row_size
        return count

    # Telling

    def _alert(self, state: str, change: str, items: "list[str]") -> "Fields":
        self._engine.sync()
        at = self._engine.log.position()
        return {"type": "alert", "state": state, "change": change, "items": items, "at": at}

    def _send(self, alert: "Fields", standing: "list[Any]") -> None:
        """Events has few slots, so alerts wait here, and go out ahead of the next event."""
        if self._listener:
            self._waiting.append(alert)
            if not self._engine.log.waiting:
                self._engine.log.note(_NEWS, "")
        self.standing = standing

    def _hear(self, event: "Fields") -> None:
        listener: Any = self._listener
        while self._waiting:
            alert = self._waiting.pop(0)
            try:
                listener(dict(alert))
            except MemoryError:
                self._waiting.insert(0, alert)
                raise
        if event["type"] != "alert":
            listener(event)
