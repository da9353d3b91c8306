"""The Miner: what a program uses. It does no I/O."""

import gc

from micropython import const

from .arena import Arena
from .errors import BadLine, OutOfRoom
from .events import OUT_OF_ROOM, Events
from .governor import Governor
from .limits import Limits
from .reader import Reader
from .report import Report, Support

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from .events import Listener

# From layout.py
_NODE_COUNT = const(4)
_HELD = const(11)

_NO_ROOM = (
    "the window's closed itemsets do not fit in memory: "
    "raise memory, lower window, or use algorithm auto"
)


class Miner:
    """The closed itemsets of the last `window` transactions, in `memory` bytes.

    docs/library.md describes the settings, which are those of Limits.
    """

    def __init__(
        self,
        window: int = 200,
        memory: int = 32 * 1024,
        on_event: "Listener | None" = None,
        **settings: "Any",
    ) -> None:
        limits = self._limits = Limits(window, memory, **settings)
        self._log = Events(on_event)
        self._arena = Arena(limits)
        self._governor = Governor(self._arena, self._log, limits)
        self._reader = Reader(self._governor, limits)
        self.max_line = limits.max_line
        self.taken = 0  # transactions that the latest take() added

    @property
    def algorithm(self) -> str:
        """The one running now: "cfp-mine" or "lc-clostream"."""
        return self._governor.algorithm()

    @property
    def last(self) -> int:
        """The number of the latest transaction."""
        return self._log.position()

    @property
    def on_wait(self) -> "Callable[[], object] | None":
        """Called often during long work, for a UART or a watchdog. It must leave the miner be."""
        return self._governor.on_wait

    @on_wait.setter
    def on_wait(self, callback: "Callable[[], object] | None") -> None:
        self._governor.on_wait = callback

    def add(self, items: "Iterable[str | int]") -> None:
        """Mine one transaction. Raises BadLine if it is refused."""
        refusal = self._reader.add(items)
        self._finish()
        if refusal:
            raise BadLine(refusal)

    def feed(self, data: "Any") -> None:
        """Mine bytes off the wire, cut anywhere. A bad line is counted and sent to on_event."""
        self._reader.feed(data.encode() if isinstance(data, str) else data)
        self._finish()

    def take(
        self, buffer: "Any", start: int, end: int, limit: int = 0, commands: bool = False
    ) -> int:
        """Mine some of the whole lines in buffer[start:end]; return where the rest begins.

        It stops after `limit` transactions and, with `commands`, at a line that starts with "!".
        Every error goes to on_event.
        """
        if not 0 <= start <= end <= len(buffer) or limit < 0:
            raise ValueError("take needs a part of the buffer, and a limit of 0 or more")
        self._reader.limit = limit
        self._reader.commands = commands
        start = self._reader.take(buffer, start, end)
        self.taken = self._reader.taken
        self._finish(False)
        return start

    def end_step(self) -> None:
        """With stepped=True, make one transaction of the lines since the last step."""
        self._reader.end_step()
        self._finish(False)

    def refuse(self, message: str) -> None:
        """Count and report a line that the caller found to be bad."""
        self._reader.refuse(message)
        self._finish(False)

    def report(
        self,
        support: float | str = 1,
        exact: bool = False,
        top: int = 0,
        min_size: int = 1,
        containing: "Iterable[str]" = (),
    ) -> Report:
        return Report(self._governor, support, bool(exact), top, min_size, containing)

    def support(self, items: "Iterable[str | int]") -> Support:
        """How many transactions hold all of `items`; under LC-CloStream, F and F + Δ."""
        names = (items,) if isinstance(items, str) else tuple(sorted({str(n) for n in items}))
        return Support(names, Report(self._governor, 1, None, 1, 1, names))

    def transactions(self) -> "Iterator[list[str]]":
        """The window, oldest first; nothing if it is not held."""
        return self.report().transactions()

    def adjust(self) -> None:
        self._governor.adjust("asked")
        self._finish(False)

    def check_heap(self) -> None:
        """Hand memory back if the free heap is below min_free, or take it again if it can."""
        self._governor.check_heap()
        self._finish(False)

    def reset(self) -> None:
        self._reader.reset()
        self._governor.reset()

    def status(self) -> dict[str, object]:
        governor, arena = self._governor, self._arena
        report = Report(governor, 1, None, 0, 1, ())
        gc.collect()  # or garbage would count as used heap
        return {
            "type": "status",
            "algorithm": report.algorithm,
            "window": self._limits.window,
            "held": arena.state[_HELD] if report.window else 0,
            "first": report.first,
            "last": report.last,
            "error": report.error,
            "nodes": arena.state[_NODE_COUNT],
            "items": sum(1 for _ in arena.items()),
            "memory": self._limits.memory - arena.budget + arena.size,
            "used": self._limits.memory - arena.budget + arena.used(),
            "free_heap": gc.mem_free(),  # type: ignore[attr-defined]
            "refused": self._reader.refused,
            "adjustments": governor.adjustments,
            "switches": governor.switches,
        }

    def _finish(self, raises: bool = True) -> None:
        out_of_room = self._governor.out_of_room
        self._governor.out_of_room = False
        if out_of_room:
            self._log.note(OUT_OF_ROOM, _NO_ROOM)
        self._log.deliver()
        if out_of_room and raises:
            raise OutOfRoom(_NO_ROOM)
