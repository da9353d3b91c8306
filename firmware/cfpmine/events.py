"""Events, noted when they happen and handed over once the miner is at rest.

They happen when memory is shortest, so noting one must not allocate. One for which the heap has no
room yet, in making its dictionary or in the listener, waits for the next delivery.
"""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Listener = Callable[[dict[str, Any]], object]

# Each kind: its type, its name, and the names of up to three figures.
ADJUST = ("event", "adjust", "reason", "nodes_before", "nodes_after")
SWITCH = ("event", "switch", "reason", "algorithm", "nodes")
RESIZE = ("event", "resize", "reason", "bytes_before", "bytes_after")
WINDOW = ("event", "window", "reason", "held", "transactions")
SPAN = ("event", "span", "reason", "transactions", "error")
BAD_LINE = ("error", "bad-line", "message")
OUT_OF_ROOM = ("error", "out-of-room", "message")

_SLOTS = const(8)  # More than one shortage fills. Beyond them the oldest events go.
LAP = const(1 << 24)


class Events:
    """The stream's position, and what happened where."""

    def __init__(self, listener: "Listener | None") -> None:
        self.listener = listener  # A miner's Watch, if it has one, puts itself in its place.
        self._slots: list[list[Any]] = [[0] * 6 for _ in range(_SLOTS if listener else 0)]
        self._first = self.waiting = 0
        self.rewind()

    def rewind(self) -> None:
        self.laps = self.place = 0  # Two small ints, since a large one would allocate.

    def advance(self, transactions: int) -> None:
        self.place += transactions
        if self.place >= LAP:
            self.place -= LAP
            self.laps += 1

    def position(self) -> int:
        return self.laps * LAP + self.place

    def note(self, kind: tuple[str, ...], a: str, b: object = 0, c: object = 0) -> None:
        if self.listener:
            slot = self._slots[(self._first + self.waiting) % _SLOTS]
            slot[0], slot[1], slot[2] = self.laps, self.place, kind
            slot[3], slot[4], slot[5] = a, b, c
            if self.waiting < _SLOTS:
                self.waiting += 1
            else:
                self._first = (self._first + 1) % _SLOTS

    def deliver(self) -> None:
        while self.waiting and self.listener:
            slot = self._slots[self._first]
            self._first = (self._first + 1) % _SLOTS
            self.waiting -= 1
            try:
                self.listener(_as_dict(slot))
            except MemoryError:
                self._first = (self._first - 1) % _SLOTS
                self.waiting += 1
                return


def _as_dict(slot: "list[Any]") -> "dict[str, Any]":
    kind = slot[2]
    event = {"type": kind[0], kind[0]: kind[1], "at": slot[0] * LAP + slot[1]}
    for index in range(2, len(kind)):
        event[kind[index]] = slot[index + 1]
    return event
