"""The Miner: what a program uses. It does no I/O."""

from micropython import const

from .defaults import SETTINGS
from .errors import BadLine, OutOfRoom
from .events import OUT_OF_ROOM, Events
from .limits import Limits
from .memory.loading import load_modules
from .mining.engine import Engine, heap_period
from .parse.reader import Reader
from .query.report import Report
from .spelling import as_typed

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from .events import Listener
    from .query.counting import Support

_BATCH = const(128)  # The most transactions that one take() mines.
_NO_ROOM = const(
    "the window or its tree does not fit: "
    "raise memory, lower window, or use algorithm auto up to window 30000"
)


class Miner:
    """The closed itemsets of the last `window` transactions, in `memory` bytes.

    docs/library.md describes the settings, which are those of Limits.
    """

    _watch: "Any" = None  # cfpmine.alerts sets it.

    def __init__(
        self,
        window: "Any" = SETTINGS["window"],
        memory: "Any" = SETTINGS["memory"],
        on_event: "Listener | None" = None,
        **settings: "Any",
    ) -> None:
        if "support" in settings:
            raise ValueError("support is no setting of a miner: give it to report()")
        limits = self._limits = Limits(window, memory, **settings)
        self._log = Events(on_event)
        self._engine = Engine(limits, self._log)
        self._room = self._engine.room
        reader = Reader
        if limits.sensors:
            from .parse.sensor_reader import SensorReader as reader
        self._reader = reader(self._engine, limits)
        self.max_line = limits.max_line
        self.taken = 0  # The transactions that the latest take() added.

    @property
    def algorithm(self) -> str:
        """The one running now: "cfp-mine", "lc-clostream" or "window"."""
        return self._room.algorithm()

    @property
    def last(self) -> int:
        """The number of the latest transaction."""
        self._engine.sync()
        return self._log.position()

    @property
    def on_wait(self) -> "Callable[[], object] | None":
        """Called often during long work, for a UART or a watchdog. It must leave the miner be."""
        return self._room.on_wait

    @on_wait.setter
    def on_wait(self, callback: "Callable[[], object] | None") -> None:
        self._room.on_wait = callback

    # Mining

    def add(self, items: "Iterable[object]") -> None:
        """Mine one transaction. Raises BadLine if it is refused."""
        if type(items) is not list and type(items) is not tuple:
            items = self._listed(items)
        refusal = self._reader.add(items)
        self._finish()
        if refusal:
            raise BadLine(refusal)

    def feed(self, data: "Any") -> None:
        """Mine bytes off the wire, cut anywhere. A bad line is counted and sent to on_event."""
        if self._reader.feed(data.encode() if type(data) is str else data):
            self._finish()
        elif self._log.waiting or heap_period() != self._engine.heap_checked_in:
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
        self._engine.begin_batch(min(limit or _BATCH, _BATCH))
        self._reader.stops_at_commands = commands
        start = self._reader.take(buffer, start, end)
        self.taken = self._engine.batch_size()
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

    def adjust(self) -> None:
        self._engine.adjust()
        self._finish(False)

    def check_heap(self) -> None:
        """Hand memory back if the free heap is below min_free, or take it again if it can."""
        self._engine.check_heap()
        self._finish(False)

    def reset(self) -> None:
        self._engine.reset()
        self._reader.reset()
        if self._watch:
            self._watch.reset()

    def save(self, file: "Any") -> None:
        """Write a checkpoint to an open binary file."""
        load_modules("checkpoint.", "save").save(self, file)

    def load(self, file: "Any") -> None:
        """Go on from a checkpoint. A BadCheckpoint, which is a ValueError, changes nothing."""
        load_modules("checkpoint.", "load").load(self, file)

    def _listed(self, items: "Any") -> "list[object]":
        """Of a dict, a name is active if its value is true or 1. Another value joins the name."""
        if isinstance(items, (str, bytes)):
            raise TypeError("add takes a list of names; feed takes text")
        if not isinstance(items, dict):
            return list(items)
        names: list[object] = []
        for key, value in items.items():
            name = as_typed(key)
            if value is not None and (name in self._limits.levels or value not in (0, 1, "")):
                names.append(f"{name}={as_typed(value)}")
            elif value:
                names.append(name)
        return names

    def _finish(self, raises: bool = True) -> None:
        if heap_period() != self._engine.heap_checked_in:
            self._engine.check_heap()
        out_of_room = self._room.out_of_room
        if out_of_room:
            self._room.out_of_room = False
            self._engine.sync()
            self._log.note(OUT_OF_ROOM, _NO_ROOM)
        if self._log.waiting:
            self._log.deliver()
        if out_of_room and raises:
            raise OutOfRoom(_NO_ROOM)

    # Alerts

    def learn_baseline(self) -> "dict[str, Any]":
        """Take the window as usual from now on. Returns the baseline, which JSON can store."""
        baseline: dict[str, Any] = load_modules("", "alerts").borrow_module("learning").learn(self)
        self.use_baseline(baseline)
        return baseline

    def use_baseline(self, baseline: "dict[str, Any] | None") -> None:
        """Hold transactions against this baseline from now on, or against none."""
        load_modules("", "alerts").borrow_module("table").install(self, baseline)
        self._finish(False)

    def alerts(self) -> "list[dict[str, Any]]":
        """Those that stand, as they were raised, oldest first."""
        return self._watch.alerts() if self._watch else []

    # Asking

    def report(self, *question: "Any", summary: int = 0, **options: "Any") -> Report:
        """The closed itemsets of this moment, or a `summary` of so many. Report has the rest."""
        if summary:
            from .query.summary import Summary

            return Summary(self._engine, summary, *question, **options)
        return Report(self._engine, *question, **options)

    def support(self, items: "Iterable[object]") -> "Support":
        """How many transactions hold all of `items`. With no window held, F and F + Δ."""
        from .query.counting import Support

        return Support(self._engine, items)

    def transactions(self) -> "Iterator[list[str]]":
        """The window, oldest first, or nothing if it is not held."""
        return self.report().transactions()

    def status(self) -> dict[str, object]:
        room, block = self._room, self._engine.block
        report = self.report(approximate=True)
        unused = self._limits.memory - block.budget
        free_heap = self._engine.free_heap()
        return {
            "type": "status",
            "algorithm": report.algorithm,
            "window": self._limits.window,
            "held": block.state.held if report.window else 0,
            "first": report.first,
            "last": report.last,
            "error": report.error,
            "nodes": block.state.node_count,
            "items": block.kernels.count_names(block.address),
            "memory": unused + block.size,
            "used": unused + room.regions.used(),
            "free_heap": free_heap,
            "refused": self._reader.refused,
            "unreadable": block.state.unreadable,
            "adjustments": room.adjustments,
            "switches": room.switches,
        }
