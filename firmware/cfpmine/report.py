"""A report: what it covers and promises, and its itemsets as they are read."""

from collections import namedtuple

from micropython import const

from .discover import in_tree
from .errors import StaleReport
from .exact import in_window
from .support import min_count
from .window import settle

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .discover import Found, Items
    from .governor import Governor

# From layout.py
_REPEATS = const(0)
_LENGTH = const(3)
_HEADER = const(8)
_OLDEST = const(6)
_DRAFT = const(9)
_HELD = const(11)
_MODE = const(17)
_LC_CLOSTREAM = const(1)
_NO_TREE = const(2)

_MOST_TOP = const(10_000)


# Item names, sorted, whose true support lies in count..count_max.
Itemset = namedtuple("Itemset", ("items", "count", "count_max"))


class Support:
    """The support of any itemset, over transactions first..last."""

    def __init__(self, items: tuple[str, ...], report: "Report") -> None:
        self.items = items
        self.exact, self.first, self.last = report.exact, report.first, report.last
        self.count, self.count_max = 0, report.error
        if not items:
            self.count = self.count_max = report.last - report.first + 1
        for best in report if items else ():
            _, self.count, self.count_max = best


class Report:
    """The closed itemsets of one moment. Reading it after the miner has changed is an error."""

    def __init__(
        self,
        governor: "Governor",
        support: float | str,
        exact: bool | None,
        top: int,
        min_size: int,
        containing: "Iterable[str]",
    ) -> None:
        """With `exact` None the table answers even if it could miss a frequent itemset."""
        if not 0 <= top <= _MOST_TOP:
            raise ValueError("top must be from 0 (all) to 10000")
        self._governor = governor
        self._edition = governor.edition
        self._top = top
        self._min_size = min_size
        self._containing = {containing} if isinstance(containing, str) else set(containing)
        self.algorithm = governor.algorithm()
        self.window = governor.keeps_window
        self.last = governor.log.position()

        state = governor.arena.state
        settle(governor.arena)
        span, self.error = state[_HELD], 0
        self._from_window = state[_MODE] == _NO_TREE
        if state[_MODE] == _LC_CLOSTREAM:
            lossy = governor.lossy
            could_miss = exact is not None and lossy.error >= min_count(support, lossy.span)
            self._from_window = self.window and (exact or could_miss)
            if not self._from_window:
                span, self.error = lossy.span, min(lossy.error, lossy.span)
        self.first = self.last - span + 1
        self.min_count = min_count(support, span)
        self.exact = not self.error
        self.complete = self.error < self.min_count

    def header(self) -> dict[str, object]:
        header: dict[str, object] = {"type": "report"}
        for key in "algorithm exact complete first last min_count error window".split():
            header[key] = getattr(self, key)
        return header

    def __iter__(self) -> "Iterator[Itemset]":
        governor = self._governor
        arena = governor.arena
        self._check()
        span = self.last - self.first + 1
        if self.min_count > span:
            return
        least = [self.min_count]
        required = []
        if self._containing:
            required = [item for item in arena.items() if arena.name(item) in self._containing]
            if len(required) < len(self._containing):
                return

        search = None
        if self._from_window:
            search = governor.search = least  # the window has room for one search's state

        def next_step() -> int:
            self._check()
            if search:  # which may take long between itemsets
                if governor.search is not search:
                    raise StaleReport("another exact report was begun while this one was read")
                governor.wait()
            return least[0]

        if search:
            found = in_window(arena, required, next_step)
        else:
            found = in_tree(arena, self.error and governor.lossy.error, next_step)
        if required or self._min_size > 1:
            found = self._filter(found, required)
        name = arena.name
        for count, count_max, items in _top(found, self._top, least) if self._top else found:
            self._check()
            yield Itemset(tuple(sorted(map(name, items))), count, min(count_max, span))

    def transactions(self) -> "Iterator[list[str]]":
        """The window at the report's moment, oldest first; nothing if it is not held."""
        arena = self._governor.arena
        self._check()
        at = arena.state[_OLDEST]
        while self.window and at < arena.state[_DRAFT]:
            length = arena.cell(at, _LENGTH)
            names = sorted(arena.name(arena.cell(at + _HEADER, cell)) for cell in range(length))
            for _ in range(arena.cell(at, _REPEATS)):
                yield names[:]
                self._check()
            at += _HEADER + 2 * length

    def _filter(self, found: "Found", required: list[int]) -> "Found":
        for itemset in found:
            self._governor.wait()
            items = list(itemset[2])
            if len(items) >= self._min_size and all(item in items for item in required):
                yield itemset

    def _check(self) -> None:
        if self._edition != self._governor.edition:
            raise StaleReport("the miner changed while a report was being read: ask for a new one")


def _top(found: "Found", how_many: int, least: list[int]) -> "Found":
    """The most frequent, in order. least[0] rises to what it now takes to be among them."""
    best: list[tuple[int, int, Items]] = []
    for itemset in found:
        low, high = 0, len(best)
        while low < high:
            middle = (low + high) // 2
            if best[middle][1] < itemset[1]:
                high = middle
            else:
                low = middle + 1
        best.insert(low, itemset)
        if len(best) > how_many:
            best.pop()
        if len(best) == how_many:
            least[0] = best[-1][1] + 1
    return iter(best)
