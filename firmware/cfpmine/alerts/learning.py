"""Learning a baseline from the window: which items and pairs to check.

A stored check is [first, second, least, mean, most, limit]. It counts the recent transactions that
have the item `first`, and that have the item `second` or, if that is negative, lack it. Item 0 is
in every transaction. Until the end, items go by the numbers that they have in the block.
"""

import gc
from array import array
from math import sqrt

from micropython import const

from ..limits import ON_BOARD, within
from ..memory.loading import load_kernels
from ..query.cursor import name_of
from . import LEAST_RECENT, MOST_RECENT, VERSION, borrow_module, sensor_of

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..miner import Miner
    from ..mining.engine import Engine
    from . import Fields
    from .usual import Usual

    Ranking = list[tuple[float, int, int, int]]

_MOST_ITEMS = const(256)
_MOST_PAIRED = const(128)
_MOST_PAIRS = const(96)

# The heap that learning needs on a board.
_HEAP = const(22 * 1024)
_HEAP_AN_ITEM = const(300)
_WHOLE_PIECE = const(10 * 1024)  # However much is free, it may all be in scraps.
_GC_THRESHOLD = const(10 * 1024)  # It keeps the many short-lived floats from fragmenting the heap.

# A pair is checked only if unrelated items would have met on so many separate occasions. The number
# falls to the second figure for items that are perfectly correlated.
_CHANCES = const(12)
_LEAST_CHANCES = const(3)
_IN_STEP = 0.999  # Items with such an r² have switched at the very same transactions.

# Among many pairs, some are rare by luck. So a pair's ratio to chance is taken at its upper bound.
_STANDARD_ERRORS = const(3)


def learn(miner: "Miner", pause: "Callable[[], object] | None" = None) -> "Fields":
    """`pause` is called often, in place of the miner's `on_wait`, and may raise."""
    limits, engine = miner._limits, miner._engine
    within("recent", limits.recent, LEAST_RECENT, MOST_RECENT)
    if not engine.room.governor.holds_window():
        raise ValueError("a baseline is learnt from the window, and none is held")
    if engine.block.state.held < 2 * limits.recent:
        raise ValueError(
            f"a baseline needs a window of at least {2 * limits.recent} transactions, "
            f"twice recent, and there are {engine.block.state.held}"
        )
    pause = pause or engine.room.wait
    pause()
    engine.end_search()
    threshold = gc.threshold  # type: ignore[attr-defined]
    before = threshold()
    try:
        if ON_BOARD:
            _borrow_heap(engine)
            threshold(_GC_THRESHOLD)
        load_kernels(limits.form + "core", limits.form + "learning")
        baseline = _Learner(miner, pause).baseline()
    finally:
        threshold(before)
    baseline["levels"] = limits.sensors.spelled() if limits.sensors else {}
    return baseline


def _borrow_heap(engine: "Engine") -> None:
    """The block hands back what learning lacks, as far as it can without losing the window."""
    block, regions = engine.block, engine.room.regions
    engine.make_room(0, 0)
    names = min(block.kernels.count_names(block.address), _MOST_ITEMS)
    size = block.size + engine.free_heap() - _HEAP - names * _HEAP_AN_ITEM
    size = min(size, block.budget - _WHOLE_PIECE)
    size = max(size, (regions.used() - regions.node_bytes()) * 4 // 3, engine.smallest) & -4
    if size < block.size:
        engine.resize(size)


class _Learner:
    def __init__(self, miner: "Miner", pause: "Callable[[], object]") -> None:
        block = self._block = miner._engine.block
        self._wait = pause
        self._length, self._recent = block.state.held, miner._limits.recent
        self._gauge = borrow_module("usual").Gauge(block, self._recent, self._wait)
        tally = self._tally = array("I", range(2 * block.kernels.count_names(block.address)))
        self._count_with(0)
        self._places = {tally[at]: at + 1 for at in range(0, len(tally), 2) if tally[at + 1]}
        self._counts = {item: tally[at] for item, at in self._places.items()}
        self._usual: dict[int, Usual] = {}  # Of each listed item, and with a minus of its lack.
        self._groups: dict[str, str] = {}

    def baseline(self) -> "Fields":
        items = sorted(self._counts, key=self._order)
        items, rest = items[:_MOST_ITEMS], items[_MOST_ITEMS:]
        checks = [self._single(item, 0) for item in items]
        checks += [self._single(0, -item) for item in items]
        varying = [item for item in items if self._usual[item].starts > 1]
        checks += self._pairs(varying[:_MOST_PAIRED])
        numbers = {item: number for number, item in enumerate([0] + items)}
        checks = [check for check in checks if check[-1] < self._recent]
        for check in checks:
            check[:2] = [-numbers[-item] if item < 0 else numbers[item] for item in check[:2]]
        return {
            "version": VERSION,
            "transactions": self._length,
            "recent": self._recent,
            "items": [self._name(item) for item in items],
            "checks": checks,
            "others": self._others(rest),
            "groups": self._groups,
        }

    def _order(self, item: int) -> "tuple[int, int, str]":
        """The most frequent first. Of two that always go together, alerts then give the shorter."""
        name = self._name(item)
        return -self._counts[item], len(name), name

    def _name(self, item: int) -> str:
        return name_of(self._block, item)

    def _count_with(self, item: int) -> None:
        self._block.kernels.count_with(self._block.address, item, self._tally)
        self._wait()

    def _count(self, item: int) -> int:
        return self._counts[item] if item > 0 else self._length - self._counts[-item]

    # Items

    def _single(self, first: int, second: int) -> "list[int]":
        usual = self._gauge.measure(first, second, self._count(first or second))
        self._usual[first or second] = usual
        limit = usual.limit
        # A reading that leaves mid raises an alert at its new level. So a lack of mid needs one
        # only when it is total, as from a dead sensor.
        if second and self._name(-second).endswith("=mid"):
            limit = max(limit, self._recent - 1)
        return [first, second, usual.least, usual.mean, usual.most, limit]

    def _others(self, rest: "list[int]") -> "list[int]":
        """The most and the limit for any unlisted item. The `rest` come commonest first."""
        most, limit = 0, self._gauge.limit_of_unseen()
        for item in rest:
            if self._counts[item] <= most:
                break
            usual = self._gauge.measure(item, 0, self._counts[item])
            most, limit = max(most, usual.most), max(limit, usual.limit)
        return [most, min(limit, self._recent)]

    # Pairs

    def _pairs(self, items: "list[int]") -> "list[list[int]]":
        """Those that are furthest below chance, and would show a change before either item."""
        best: Ranking = []
        sensors = [sensor_of(self._name(item)) for item in items]
        for index, one in enumerate(items):
            self._count_with(one)
            for before in range(index):
                other = items[before]
                if sensors[before] != sensors[index]:
                    if self._rank(best, one, other, self._tally[self._places[other]]):
                        self._join(sensors[before], sensors[index])
                self._wait()
        checks = []
        while best:
            ratio, first, second, total = best.pop(0)
            parts = self._usual[first], self._usual[second]
            usual = self._gauge.measure(first, second, total, min(ratio, 1), parts)
            if usual.limit < min(parts[0].limit, parts[1].limit):
                checks.append([first, second, usual.least, usual.mean, usual.most, usual.limit])
        return [each for each in checks if each[1] > 0] + [each for each in checks if each[1] < 0]

    def _rank(self, best: "Ranking", one: int, other: int, both: int) -> bool:
        """Enter a pair's three combinations among the `best`. Do its items move together?"""
        length, counts = self._length, (self._count(one), self._count(other))
        spread = float(counts[0] * (length - counts[0])) * (counts[1] * (length - counts[1]))
        r_squared = (both * length - counts[0] * counts[1]) ** 2 / spread
        needed = (_CHANCES - (_CHANCES - _LEAST_CHANCES) * r_squared) * length
        has_enough_data = False
        for first, second in ((one, other), (one, -other), (other, -one)):
            count, other_count = self._count(first), self._count(second)
            runs, other_runs = self._usual[first].runs, self._usual[abs(second)].runs
            chances = runs and other_runs and runs * other_count + other_runs * count
            if chances >= needed or r_squared > _IN_STEP:
                has_enough_data = True
                total = both if second > 0 else count - both
                by_chance = count * other_count / length
                error = sqrt(total / by_chance * length / (chances or length))
                ratio = (total + 1) / by_chance + _STANDARD_ERRORS * error
                place = len(best)
                while place and ratio < best[place - 1][0]:
                    place -= 1
                if place < _MOST_PAIRS:
                    best.insert(place, (ratio, first, second, total))
                    del best[_MOST_PAIRS:]
        return has_enough_data and r_squared > 2 / 3

    def _join(self, one: str, other: str) -> None:
        """Each sensor of a group goes by the name of the same one of them."""
        groups = self._groups
        kept, dropped = groups.get(one, one), groups.get(other, other)
        for sensor in [dropped] + [each for each in groups if groups[each] == dropped]:
            groups[sensor] = kept
