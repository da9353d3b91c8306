"""Learning a baseline from the window: which items and pairs to check.

A stored check is [first, second, least, mean, most, limit]. It counts the recent transactions that
have the item `first`, and that have the item `second` or, if that is negative, lack it. Item 0 is
in every transaction. Until the end, items go by the numbers that they have in the block.
"""

from array import array

from micropython import const

from ..limits import within
from ..query.cursor import name_of
from . import VERSION, briefly, sensor_of

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from ..miner import Miner
    from . import Fields
    from .usual import Usual

    Ranking = list[tuple[float, int, int, int]]

_MOST_ITEMS = const(256)
_MOST_PAIRED = const(128)
_MOST_PAIRS = const(96)

# A pair is checked only if chance would have brought it about so many separate times, or fewer
# the more closely that its items are correlated.
_CHANCES = const(12)
_LEAST_CHANCES = const(3)


def learn(miner: "Miner") -> "Fields":
    limits, engine, table = miner._limits, miner._engine, briefly("table")
    within("recent", limits.recent, table.LEAST_RECENT, table.MOST_RECENT)
    if not engine.room.governor.holds_window():
        raise ValueError("a baseline is learnt from the window, and none is held")
    if engine.block.state.held < 2 * limits.recent:
        raise ValueError(
            f"a baseline needs a window of at least {2 * limits.recent} transactions, "
            f"twice recent, and there are {engine.block.state.held}"
        )
    engine.end_search()
    table.load(miner, "learning")
    baseline = _Learner(miner).baseline()
    baseline["levels"] = {name: table.spelled(edges) for name, edges in limits.levels.items()}
    return baseline


class _Learner:
    def __init__(self, miner: "Miner") -> None:
        block = self._block = miner._engine.block
        self._wait = miner._engine.room.wait
        self._length, self._recent = block.state.held, miner._limits.recent
        self._gauge = briefly("usual").Gauge(block, self._recent, self._wait)
        self._tally = array("I", range(2 * block.kernels.count_names(block.address)))
        self._counts = self._counts_with(0)
        self._usual: dict[int, Usual] = {}  # Of each listed item, and with a minus of its lack.
        self._groups: dict[str, str] = {}

    def baseline(self) -> "Fields":
        items = sorted(self._counts, key=lambda item: (-self._counts[item], self._name(item)))
        items, rest = items[:_MOST_ITEMS], items[_MOST_ITEMS:]
        checks = [self._single(item, 0) for item in items]
        checks += [self._single(0, -item) for item in items]
        checks += self._pairs([item for item in items if self._usual[item].runs][:_MOST_PAIRED])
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

    def _name(self, item: int) -> str:
        return name_of(self._block, item)

    def _counts_with(self, item: int) -> "dict[int, int]":
        tally = self._tally
        self._block.kernels.count_with(self._block.address, item, tally)
        self._wait()
        return {tally[at]: tally[at + 1] for at in range(0, len(tally), 2) if tally[at + 1]}

    def _count(self, item: int) -> int:
        return self._counts[item] if item > 0 else self._length - self._counts[-item]

    # Items

    def _single(self, first: int, second: int) -> "list[int]":
        usual = self._gauge.measure(first, second, self._count(first or second))
        self._usual[first or second] = usual
        limit = usual.limit
        # A reading that leaves mid shows in the level that it goes to, unless it has gone silent.
        if second and self._name(-second).endswith("=mid"):
            limit = max(limit, self._recent - 1)
        return [first, second, usual.least, usual.mean, usual.most, limit]

    def _others(self, rest: "list[int]") -> "list[int]":
        """The most and the limit for any item that is not listed. The `rest` are ever rarer."""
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
            counts = self._counts_with(one)
            for before, other in enumerate(items[:index]):
                if sensors[before] != sensors[index]:
                    if self._rank(best, one, other, counts.get(other, 0)):
                        self._join(sensors[before], sensors[index])
                self._wait()
        checks = []
        for ratio, first, second, total in best:
            parts = self._usual[first], self._usual[second]
            usual = self._gauge.measure(first, second, total, min(ratio, 1), parts)
            if usual.limit < min(parts[0].limit, parts[1].limit):
                checks.append([first, second, usual.least, usual.mean, usual.most, usual.limit])
        return [each for each in checks if each[1] > 0] + [each for each in checks if each[1] < 0]

    def _rank(self, best: "Ranking", one: int, other: int, both: int) -> bool:
        """Enter a pair's three combinations among the `best`. Do its items move together?"""
        length = self._length
        one_share, other_share = self._count(one) / length, self._count(other) / length
        spread = one_share * (1 - one_share) * other_share * (1 - other_share)
        closeness = (both / length - one_share * other_share) ** 2 / spread
        is_proven = False
        for first, second in ((one, other), (one, -other), (other, -one)):
            total = both if second > 0 else self._count(first) - both
            shares = self._count(first) / length, self._count(second) / length
            runs = self._usual[first].runs, self._usual[abs(second)].runs
            chances = runs[0] * shares[1] + runs[1] * shares[0]
            if chances >= _CHANCES - (_CHANCES - _LEAST_CHANCES) * closeness:
                is_proven = True
                ratio = (total + 1) / (shares[0] * shares[1] * length)
                place = len(best)
                while place and ratio < best[place - 1][0]:
                    place -= 1
                best.insert(place, (ratio, first, second, total))
                del best[_MOST_PAIRS:]
        return is_proven and closeness > 2 / 3

    def _join(self, one: str, other: str) -> None:
        """Each sensor of a group goes by the name of the same one of them."""
        groups = self._groups
        kept, dropped = groups.get(one, one), groups.get(other, other)
        for sensor in [dropped] + [each for each in groups if groups[each] == dropped]:
            groups[sensor] = kept
