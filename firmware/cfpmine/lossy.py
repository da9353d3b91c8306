"""LC-CloStream: the same tree, holding a whole stream's itemsets within a known error.

One threshold, `error`, stands for the paper's εt. It is at least that, and rises further when
room is short. An itemset with f + δ at or below it is evicted; a new one starts with δ at it.
"""

import micropython
from micropython import const

from .collect import fill_rows
from .support import MILLION
from .tree import sweep_with
from .window import settle

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr16, ptr32

    from .arena import Arena

# From layout.py
_COUNT = const(0)
_NODE_SIZE = const(12)
_MARK = const(0)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_NODE_COUNT = const(4)
_MODE = const(17)
_RUN_OPEN = const(25)
_NODE_ROOM = const(39)
_ERROR = const(45)
_ERROR_CODE = const(46)
_LC_CLOSTREAM = const(1)

# f + δ has 24 bits. It is at most span + error, and one eviction overshoots it by at most half.
_LONGEST = const(11_000_000)


def delta(code: int, error: int) -> int:
    """δ has the other 8 bits: exact up to 16, then rounded up by at most an eighth."""
    code -= 1  # codes start at 1, so that a closed node's value is never 0
    return min(error, code if code < 16 else (8 + code % 8) << code // 8 - 1)


class Lossy:
    """The span that the table covers, and its error."""

    def __init__(self, arena: "Arena", epsilon: int) -> None:
        self._arena = arena
        self._state = arena.state
        self._epsilon = epsilon
        self.begin(0)

    def begin(self, span: int) -> None:
        """Start from exact counts over the last `span` transactions."""
        self.span = self.error = self._state[_ERROR] = 0
        self._allowed = self._millionths = 0  # ε × span, whole and fraction
        self._state[_ERROR_CODE] = 1
        while self.span < span:
            self.advance(min(span - self.span, 1000))  # in steps, to stay a small int

    def advance(self, transactions: int) -> None:
        self.span += transactions
        millionths = self._millionths + transactions * self._epsilon
        self._allowed += millionths // MILLION
        self._millionths = millionths % MILLION

    def until_elimination(self) -> int:
        return (MILLION - 1 - self._millionths) // self._epsilon + 1 if self._epsilon else MILLION

    def near_overflow(self) -> bool:
        return self.span + self.error > _LONGEST

    def eliminate(self) -> None:
        """The paper's ε-elimination."""
        if self._allowed > self.error:
            self.raise_error(self._allowed)

    def evict(self) -> None:
        """Raise the error until an eighth of the nodes are gone."""
        state = self._state
        kept = state[_NODE_COUNT] * 7 // 8
        start = self.error
        while state[_NODE_COUNT] > kept:
            self.raise_error(self.error + (self.error - start) // 2 + 1)

    def raise_error(self, error: int) -> None:
        state = self._state
        settle(self._arena)
        fill_rows(state, _MARK, 1)
        sweep_with(state, 0, 0, error + 1)
        fill_rows(state, _MARK, 0)
        state[_RUN_OPEN] = 0  # a repeat counts only itemsets that are there
        self.error = state[_ERROR] = error
        while delta(state[_ERROR_CODE], error) < error:
            state[_ERROR_CODE] += 1


@micropython.viper
def convert(state: ptr32):  # type: ignore[no-untyped-def]
    """Turn CFP-Mine's tree into LC-CloStream's table, in place: f is the count and δ is 0."""
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    link = state[_NODE_ROOM]
    while link:
        node = ptr16(link * _NODE_SIZE + nodes)
        if node[_COUNT]:
            ptr32(node)[0] = node[_COUNT] << 8 | 1
        link -= 1
    state[_MODE] = _LC_CLOSTREAM
