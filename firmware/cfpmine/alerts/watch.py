"""Raising and clearing alerts. The kernel counts, and says when a check's change begins or ends."""

from collections import namedtuple

from micropython import const

from ..fields import fields_at
from . import borrow_module, sensor_of

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner
    from . import Fields

_ALERTS_WAIT = ("alert", "", "")  # It only makes the log call _hear, which sends those that wait.
_BACKOFF = const(5)  # An alert within so many times `recent` of a clearing is slower to clear.

# An alert that stands, and the places of its checks. It stands while any of `showing` has not
# ended, and a broken pairing may have several. The `muted` only repeat what it says.
Episode = namedtuple("Episode", "alert showing muted")


class Watch:
    """A miner's alerts. It puts itself between the miner and its reading kernel and listener.

    So a miner that has no baseline pays nothing for alerts, not even a test on each line.
    """

    about: "Fields"  # What the table does not say of the baseline.
    data: bytearray  # The table; see kernels/alerts/table.py.

    def __init__(self, miner: "Miner") -> None:
        engine, self._reader = miner._engine, miner._reader
        self._engine, self.kernels = engine, engine.block.kernels
        self.standing: list[Episode] = []
        self._cleared: list[Episode] = []  # The last few, whose changes may still be dying away.
        self._waiting: list[Fields] = []
        self._read, self._listener = self._reader.read_lines, engine.log.listener
        if self._listener:
            engine.log.listener = self._hear
        self.attach({}, bytearray())

    def __bool__(self) -> bool:
        return bool(self.data)

    def attach(self, about: "Fields", data: bytearray) -> None:
        self.about, self.data = about, data
        self.table: Any = data and fields_at(data, 0, self.kernels.WATCH)
        self._reader.read_lines = self._read_lines if data else self._read

    def reset(self) -> None:
        self.standing.clear()
        borrow_module("table").restart(self)

    def alerts(self) -> "list[Fields]":
        return [dict(episode.alert) for episode in self.standing]

    def state(self) -> "tuple[Fields, memoryview]":
        """For a checkpoint: the alerts that stand, as JSON can store them, and the baseline."""
        return borrow_module("state").header(self), memoryview(self.data)[self.table.end_at :]

    def _read_lines(self, address: int, start: int, stop: int, text: "Any", syntax: bytes) -> int:
        """A line at a time, since the ring of a miner that holds no window has only the newest."""
        kernels, state = self.kernels, self._engine.block.state
        outcome: int = 0
        while start < stop and not outcome:
            end = kernels.find_line_end(start, stop - 1, text) + 1
            quota = state.quota
            outcome = self._read(address, start, end, text, syntax)
            if state.quota != quota and (due := kernels.watch_line(address, 1, self.data)):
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
            check = self.check(at)
            if check.hold_off == self.kernels.STANDING:
                self._end(at, check)
            elif not check.hold_off:  # A clearing may just have held it off.
                self._begin(at, check)
            at = check.next_due_at

    def _begin(self, at: int, check: "Any") -> None:
        """The check raises an alert, or else joins one that tells of the same change."""
        table = self.table
        items = sorted([self._name(bit) for bit in (check.first, check.second >> 1) if bit])
        is_listed = not 0 < check.first <= self.kernels.UNLISTED
        if is_listed and (episode := self._same_change(items, self.standing)):
            (episode.showing if len(episode.alert["items"]) > 1 else episode.muted).append(at)
        elif is_listed and self._until_settled() and self._same_change(items, self._cleared):
            check.hold_off = self._until_settled()
            return
        else:
            alert = self._raised(check, items)
            self._send(alert, self.standing + [Episode(alert, [at], [])])
        threshold = (table.recent + 10) // 3
        if table.backoff:
            threshold = min(max(2 * table.threshold, threshold), 8 * threshold, 16_000)
        check.hold_off, check.threshold = self.kernels.STANDING, threshold

    def _end(self, at: int, check: "Any") -> None:
        """The check is then held off until what it has counted is no longer recent."""
        for episode in self.standing:
            if episode.showing == [at]:
                self.clear(episode)
                self.table.threshold = check.threshold
            for places in episode.showing, episode.muted:
                if at in places:
                    places.remove(at)
        check.hold_off = self.table.recent

    def clear(self, episode: Episode) -> None:
        table, alert = self.table, episode.alert
        muted = [self.check(at) for at in episode.muted]
        self._cleared = (self._cleared[-3:] if self._until_settled() else []) + [episode]
        standing = [each for each in self.standing if each is not episode]
        self._send(self._alert("cleared", alert["change"], alert["items"]), standing)
        table.backoff = _BACKOFF * table.recent
        for check in muted:
            check.hold_off = table.recent

    def _until_settled(self) -> int:
        """The transactions until the last clearing is no longer recent."""
        return int(max(self.table.backoff - (_BACKOFF - 1) * self.table.recent, 0))

    def _same_change(self, items: "list[str]", episodes: "list[Episode]") -> "Episode | None":
        """One that is about the same sensors, in no more items."""
        for episode in episodes:
            others = episode.alert["items"]
            if len(others) <= len(items) and self._groups(others) & self._groups(items):
                return episode
        return None

    def _groups(self, items: "list[str]") -> "set[str]":
        """A sensor's levels are one group, and so are sensors that move together."""
        return {self.about["groups"].get(each, each) for each in map(sensor_of, items)}

    # The table

    def check(self, at: int) -> "Any":
        return fields_at(self.data, at, self.kernels.CHECK)

    def _name(self, bit: int) -> str:
        kernels, at = self.kernels, self.table.names_at
        while (name := fields_at(self.data, at, kernels.NAME)).bit != bit:
            at += kernels.NAME_SIZE + name.room
        at += kernels.NAME_SIZE
        return str(self.data[at : at + name.length], "utf-8")

    def _count(self, bit: int) -> int:
        table, count = self.table, 0
        at = table.row_at
        for _ in range(table.recent):
            count += self.data[at + (bit >> 3)] >> (bit & 7) & 1
            at = (table.end_at if at == table.ring_at else at) - table.row_size
        return count

    # Telling

    def _raised(self, check: "Any", items: "list[str]") -> "Fields":
        change, counts = "more", (check.count, check.least, check.most)
        if check.second & 1:  # The check counts a lack, and the alert gives what is left.
            whole = self._count(check.first)
            change, counts = "less", (whole - check.count, whole - check.most, whole - check.least)
        recent = self.table.recent
        share, least, most = [round(count / recent, 4) for count in counts]
        alert = self._alert("raised", change, items)
        return dict(alert, share=share, usual=[least, most], recent=recent)

    def _alert(self, state: str, change: str, items: "list[str]") -> "Fields":
        self._engine.sync()
        at = self._engine.log.position()
        return {"type": "alert", "state": state, "change": change, "items": items, "at": at}

    def _send(self, alert: "Fields", standing: "list[Episode]") -> None:
        """The log has few slots, so alerts wait here, and go out ahead of the next event."""
        if self._listener:
            self._waiting.append(alert)
            if not self._engine.log.waiting:
                self._engine.log.note(_ALERTS_WAIT, "")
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
