"""A report: what it covers and promises, and its itemsets as they are read."""

from micropython import const

from ..errors import Inexact, StaleReport
from ..limits import within
from ..support import LARGEST_SMALL, min_count
from . import cursor
from .writer import Writer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from ..mining.engine import Engine
    from .cursor import Found, Words
    from .writer import Check

_FEW_NAMES = const(32)
_MANY_NAMES = const(4096)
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
        within("top", top, 0, LARGEST_SMALL)
        if exact and approximate:
            raise ValueError("a report cannot be both exact and approximate")
        self._engine, self._block = engine, engine.block
        self._generation = engine.generation()
        self._top, self._min_size, self._approximate = top, max(int(min_size), 1), approximate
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
        found, check = self._itemsets()
        for names, itemset in self._named(found, check):
            yield Itemset((tuple(names), itemset[0], itemset[1]))

    def transactions(self) -> "Iterator[list[str]]":
        """The window at the report's moment, oldest first, or nothing if it is not held."""
        return (names for names, _ in self._named(self._transactions(), self._check))

    def write(self, template: bytes) -> Writer:
        """The itemsets as text; see Writer."""
        return Writer(self._block, template, *self._itemsets())

    def write_transactions(self, template: bytes) -> Writer:
        return Writer(self._block, template, self._transactions(), self._check)

    def _transactions(self) -> "Found":
        return cursor.transactions(self._block) if self.window else ()

    def _itemsets(self) -> "tuple[Found, Check]":
        """What finds them, and what to call before each step, which raises if it is too late."""
        engine, block = self._engine, self._block
        self._check()
        wanted = cursor.find_named(block, self._containing)
        if wanted is None or self.min_count > self._span or self._min_size > block.state.longest:
            return (), self._check
        in_window = self._from_window
        found = cursor.itemsets(block, in_window, self.min_count, self._min_size, wanted, self._top)
        if not in_window:
            engine.end_search()
            engine.room.tree.settle()
            block.state.span = self._span
            return found, self._check
        engine.begin_search(wanted)

        def check() -> None:
            self._check()
            if engine.search is not wanted:
                raise StaleReport("another report was begun during this one")

        return found, check

    def _named(self, found: "Found", check: "Check") -> "Iterator[tuple[list[str], Words]]":
        """Each itemset with its names, sorted. Names recur, so some are remembered."""
        block, wait = self._block, self._engine.room.wait
        start = block.kernels.ITEMSET_ITEMS
        most = _FEW_NAMES if self._engine.is_heap_scarce else _MANY_NAMES
        slots = min(most, block.state.next_item >> block.kernels.ROW_SPACING)
        known: list[Any] = [0] * (2 * slots)  # Items and their names, in turn.
        check()
        for itemset in found:
            if not itemset:
                wait()
                continue
            names = []
            for index in range(start, start + itemset[start - 1]):
                item = itemset[index]
                at = (item >> block.kernels.ROW_SPACING) % slots * 2
                if known[at] != item:
                    known[at], known[at + 1] = item, cursor.name_of(block, item)
                names.append(known[at + 1])
            names.sort()
            yield names, itemset
            check()

    def _check(self) -> None:
        if self._generation != self._engine.generation():
            raise StaleReport("the miner changed while a report was being read: ask for a new one")
