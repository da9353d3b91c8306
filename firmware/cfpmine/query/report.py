"""A report: what it covers and promises, and its itemsets as they are read."""

import json

from micropython import const

from ..errors import Inexact, StaleReport
from ..limits import within
from ..support import COUNTER_MASK, min_count
from . import cursor
from .writer import Writer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from ..mining.engine import Engine

_INEXACT = const("no window is held, so no answer is exact: raise memory, or lower window")


class Itemset(tuple):  # type: ignore[type-arg]
    """Item names, sorted, whose true support lies in count..count_max.

    It is no namedtuple, because MicroPython cannot write one of those as JSON.
    """

    items = property(lambda self: self[0])
    count = property(lambda self: self[1])
    count_max = property(lambda self: self[2])

    def __str__(self) -> str:
        return f"Itemset(items={self[0]}, count={self[1]}, count_max={self[2]})"


class Report:
    """The closed itemsets of one moment. Reading it after the miner has changed is an error."""

    def __init__(
        self,
        engine: "Engine",
        support: float | str = 1,
        exact: bool = False,
        top: int = 0,
        min_size: int = 1,
        containing: "Iterable[object]" = (),
        approximate: bool = False,
    ) -> None:
        within("top", top, 0, COUNTER_MASK)
        if exact and approximate:
            raise ValueError("a report cannot be both exact and approximate")
        self._engine, self._block = engine, engine.block
        self._generation = engine.generation()
        self._top, self._min_size = top, max(min_size, 1)
        self._containing = cursor.names_of(containing)

        room, state = engine.room, engine.block.state
        self.algorithm = room.algorithm()
        self.window = room.governor.holds_window()
        self.last = engine.log.position()
        from_table = room.tree.is_lossy() and (approximate or not self.window)
        self._from_window = not from_table and state.mode != engine.block.kernels.CFP_MINE
        self._span = room.tree.span if from_table else state.held
        self.error = min(room.tree.error(), self._span) if from_table else 0
        if exact and self.error:
            raise Inexact(_INEXACT)
        self.first = self.last - self._span + 1
        self.min_count = min_count(support, self._span)
        self.exact = not self.error
        self.complete = self.error < self.min_count

    def header(self) -> dict[str, object]:
        header: dict[str, object] = {"type": "report"}
        for key in "algorithm exact complete first last min_count error window".split():
            header[key] = getattr(self, key)
        return header

    def __iter__(self) -> "Iterator[Itemset]":
        for items, count, count_max in self._read(self.write(b",[[\1],\2,\3]")):
            yield Itemset((tuple(items), count, count_max))

    def transactions(self) -> "Iterator[list[str]]":
        """The window at the report's moment, oldest first, or nothing if it is not held."""
        return self._read(self.write_transactions(b",[\1]"))

    def write(self, template: bytes) -> Writer:
        """The itemsets as text; see Writer."""
        engine, block = self._engine, self._block
        self._check()
        wanted = cursor.find_named(block, self._containing)
        if wanted is None or self.min_count > self._span or self._min_size > block.state.longest:
            return Writer(block, (), template, self._check)
        in_window = self._from_window
        if in_window:
            engine.begin_search(wanted)
        else:
            engine.end_search()
            engine.room.tree.settle()
            block.state.span = self._span

        def check() -> None:
            self._check()
            if in_window and engine.search is not wanted:
                raise StaleReport("another report was begun while this one was being read")

        found = cursor.itemsets(block, in_window, self.min_count, self._min_size, wanted, self._top)
        return Writer(block, found, template, check)

    def write_transactions(self, template: bytes) -> Writer:
        found = cursor.transactions(self._block) if self.window else ()
        return Writer(self._block, found, template, self._check)

    def _read(self, writer: Writer) -> "Iterator[Any]":
        """The writer's values, each of which it starts with a comma."""
        for size in writer:
            if size:
                writer.text[0], writer.text[size] = b"[]"
                for value in json.loads(writer.text[: size + 1]):
                    writer.check()
                    yield value
            self._engine.room.wait()

    def _check(self) -> None:
        if self._generation != self._engine.generation():
            raise StaleReport("the miner changed while a report was being read: ask for a new one")


class Support:
    """The support of any itemset, over transactions first..last."""

    def __init__(self, engine: "Engine", items: "Iterable[object]") -> None:
        block = engine.block
        self.items = cursor.names_of(items)
        report = Report(engine, top=1, containing=self.items)
        self.exact, self.first, self.last = report.exact, report.first, report.last
        self.count, self.count_max = 0, report.error
        if not self.items:
            self.count = self.count_max = report.last - report.first + 1
        elif not report.window:
            for best in report:
                _, self.count, self.count_max = best
        elif wanted := cursor.find_named(block, self.items):
            self.count = self.count_max = block.kernels.count_in_window(block.address, 1, 0, wanted)
