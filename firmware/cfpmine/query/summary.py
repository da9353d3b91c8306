"""A summary: a few closed itemsets that explain the window. It is loaded when first asked for.

An item costs the logarithm of one over its share. An itemset gains by how far its count is above
what those costs lead one to expect. It grows from a seed, an item at a time, while its gain rises.
If chance cannot account for it, it covers its items in its lines, so that they count for no later
itemset. Nothing is enumerated. docs/design.md says more.
"""

import json
from array import array
from heapq import heappop, heappush
from math import exp, log

from micropython import const

from ..errors import Inexact
from ..limits import within
from ..support import LARGEST_SMALL
from .cursor import find_named, new_itemset
from .report import Report

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Iterator
    from typing import Any

    from ..memory.block import Block
    from ..mining.engine import Engine
    from .cursor import Found, Words
    from .writer import Check

    # A saving, a count by chance and an itemset. The saving is 0 if the itemset passes the test
    # only when covered items are left out.
    Pattern = tuple[float, float, Words]
    Step = Pattern | None  # None follows a pass that has found nothing yet.

_LEAST_COUNT = const(3)
_SEEDS = const(256)  # Beyond so many, an item is a seed only if it is in a hundredth of the window.
_PATIENCE = const(64)  # The search ends when so many seeds in a row have come to nothing.
_MARGIN = const(3)  # The evidence that an itemset needs beyond the charge for its items.
_PASSES_A_PAUSE = const(4)

_NO_WINDOW = const("no window is held, so there is no summary: raise memory, or lower window")
_LINE = const('{"type":"itemset","items":%s,"count":%d,"expected":%.4g}\n')


class Summary(Report):
    """Its itemsets come best first, and each has `expected`, its count by chance."""

    kind = "summary"

    def __init__(self, engine: "Engine", summary: int, *question: "Any", **options: "Any") -> None:
        within("summary", summary, 0, LARGEST_SMALL)
        super().__init__(engine, *question, **options)
        if self._top or self._approximate:
            raise ValueError("a summary takes neither top nor approximate")
        if not self.window:
            raise Inexact(_NO_WINDOW)
        # load_kernels would run the garbage collector, and a busy link leaves no time for that.
        __import__(f"cfpmine.generated.{engine._limits.form}cover")
        self.summary = summary
        self._patterns: "Any" = None

    def header(self) -> dict[str, object]:
        return dict(super().header(), kind=self.kind, summary=self.summary)

    def __iter__(self) -> "Iterator[Any]":
        each: Any
        for place, each in enumerate(super().__iter__()):
            each.expected = self._patterns[place][1]
            yield each

    def send(self, write: "Callable[[bytes], bool]", pause: "Callable[[], object]") -> int:
        """Write the itemsets as JSON Lines, and return their number.

        `pause` is called often, and may raise. If `write` returns False, this raises EOFError.
        """
        self._search(pause)
        for each in self:
            pause()
            names = json.dumps(each.items, separators=(",", ":"))
            if not write((_LINE % (names, each.count, each.expected)).encode()):
                raise EOFError
        return len(self._patterns)

    def _itemsets(self) -> "tuple[Found, Check]":
        if self._patterns is None:
            self._search(self._engine.room.wait)
        return [itemset for _, _, itemset in self._patterns], self._check

    def _search(self, pause: "Callable[[], object]") -> None:
        """It runs to its end in one call, so that nobody sees the fields that it has borrowed."""
        self._check()
        engine, block = self._engine, self._block
        kernels, wanted = block.kernels, find_named(block, self._containing)
        patterns: list[Pattern] = []
        if wanted and self._span and len(self._containing) <= block.state.longest:
            engine.end_search()
            if block.state.mode != kernels.NO_TREE:
                engine.room.tree.settle()
            items = kernels.lend_fields(block.address)
            try:
                steps = _Cover(block, items, self.min_count).search(wanted)
                for passes, pattern in enumerate(steps):
                    if not passes % _PASSES_A_PAUSE:
                        pause()
                    if pattern and pattern[0] and pattern[2][kernels.SIZE_WORD] >= self._min_size:
                        patterns.append(pattern)
                        if len(patterns) == self.summary:
                            break
            finally:
                kernels.restore_fields(block.address)
        self._patterns = sorted(patterns, key=lambda pattern: -pattern[0])


class _Cover:
    """The search. Logarithms are natural, so costs, gains and evidence are all in nats.

    It yields between passes rather than call back, since a Pico's stack holds only some 25 calls.
    """

    def __init__(self, block: "Block", items: int, min_count: int) -> None:
        self._block, self._kernels, self._address = block, block.kernels, block.address
        self._span, self._min_count = block.state.held, max(min_count, _LEAST_COUNT)
        self._charge = log(items + 1)  # For naming one item among so many.
        self._least_gain = int(self._charge * block.kernels.GAIN_UNIT)  # The same, for kernels.
        self._grown = new_itemset(block)

    def search(self, wanted: "Words") -> "Iterator[Step]":
        """Each itemset grows from the wanted items, or else from the most promising seed."""
        while wanted[self._kernels.SIZE_WORD]:  # If there are any, until no more comes of them.
            if not (yield from self._grow(self._items_of(wanted))):
                return
        # An entry is `seed - end * promise`, so the least is the most promising. Promises fall as
        # more is covered, so one is worked out again only when it comes to the top.
        end = self._block.state.next_item
        entries: list[int] = []
        for seed in self._seeds():
            heappush(entries, seed - end * self._promise(seed))
            yield None
        failures = 0
        while entries and entries[0] < 0 and failures < _PATIENCE:
            seed = heappop(entries) % end
            entry = seed - end * self._promise(seed)
            yield None
            if not entries or entry <= entries[0]:
                failures += 1
                if not (yield from self._grow((seed,))):
                    continue
                failures = 0
            heappush(entries, entry)

    def _seeds(self) -> list[int]:
        least, common = self._min_count, self._span // 100
        while least < common and len(self._marked(least, _SEEDS)) == _SEEDS:
            least = min(2 * least, common)
        return self._marked(least)

    def _marked(self, least: int, most: int = -1) -> list[int]:
        """The items that were last counted at least so often, or the first `most` of them."""
        items: list[int] = []
        item = 0
        while (item := self._kernels.next_marked(self._address, item, least)) and most:
            items.append(item)
            most -= 1
        return items

    def _promise(self, seed: int) -> int:
        self._grown[self._kernels.SIZE_WORD] = 0
        self._add(seed)
        self._best_item()
        return int(self._grown[self._kernels.PROMISE_WORD] // self._kernels.GAIN_UNIT)

    def _grow(self, start: "Iterable[int]") -> "Generator[Step, None, bool]":
        """Returns whether an itemset came of it.

        An item must raise the gain by its charge or by a quarter, whichever is less.
        """
        grown, kernels = self._grown, self._kernels
        grown[kernels.SIZE_WORD] = gain = 0
        for item in start:
            count = self._add(item)
        while item := self._best_item():
            before, gain = gain, grown[kernels.GAIN_WORD]
            if gain - before <= min(self._least_gain, before // 4):
                break
            count = self._add(item)
            yield None
        items = self._items_of(grown)
        totals = [kernels.total_of(self._address, item) for item in items]
        if count < self._min_count or not self._stands_out(count, totals, len(items)):
            return False
        yield from self._cover(items, count)
        return True

    def _add(self, item: int) -> int:
        """Returns the itemset's count, now that it has this item, where none of it is covered."""
        grown, kernels = self._grown, self._kernels
        size = grown[kernels.SIZE_WORD]
        grown[kernels.ITEMSET_ITEMS + size], grown[kernels.SIZE_WORD] = item, size + 1
        return int(kernels.keep_lines(self._address, item, not size, kernels.SKIP))

    def _best_item(self) -> int:
        kernels, address = self._kernels, self._address
        kernels.count_kept(address, kernels.SKIP)
        return int(kernels.best_item(address, self._min_count, self._least_gain, self._grown))

    def _cover(self, grown: "Words", uncovered: int) -> "Iterator[Step]":
        """Close the itemset in the whole window, and cover it."""
        kernels, address = self._kernels, self._address
        for place, item in enumerate(grown):
            count = kernels.keep_lines(address, item, not place, kernels.SEE)
            yield None
        kernels.count_kept(address, kernels.SEE)
        items = self._marked(count)
        kernels.count_kept(address, kernels.SKIP)
        for item in items:
            kernels.keep_lines(address, item, False, kernels.COVER)
            kernels.lower_total(address, item)
            yield None
        totals = []
        for item in items:
            totals.append(kernels.keep_lines(address, item, True, kernels.SEE))
            yield None
        cost = self._cost_of(totals)
        saving = uncovered * (cost - self._cost_of([count]))
        saving *= self._stands_out(count, totals, len(grown))
        expected = self._span * exp(-cost)
        yield saving, expected * (expected > 1e-30), array("I", [count, count, len(items)] + items)

    def _stands_out(self, count: int, totals: list[int], size: int) -> bool:
        """Whether `count` is too high for chance.

        Of the transactions that have the rarest item, so many have all the others with odds of at
        most exp(-evidence), by Chernoff's bound. The search is charged for the ways in which it
        could have chosen `size` items. A sixteenth of the cost is waived, since items meet a little
        more often wherever some lines are longer than others.
        """
        rarest = min(totals)
        cost = (self._cost_of(totals) - self._cost_of([rarest])) * 15 / 16
        evidence = count * (log(count / rarest) + cost)
        if evidence > _MARGIN and count < rarest:
            evidence += (rarest - count) * log((1 - count / rarest) / (1 - exp(-cost)))
        choices = size * self._charge - sum(map(log, range(1, size + 1)))  # Order does not count.
        return evidence > choices + _MARGIN

    def _items_of(self, itemset: "Words") -> "Words":
        return itemset[self._kernels.ITEMSET_ITEMS :][: itemset[self._kernels.SIZE_WORD]]

    def _cost_of(self, totals: list[int]) -> float:
        return len(totals) * log(self._span) - sum(map(log, totals))
