"""What is usual for one check, and how far beyond that its count has to go for an alert.

Transactions are seldom independent. A *burst* is how many of them tell as much as one independent
draw: the variance of a count, over the variance that independent transactions would give it.
"""

from collections import namedtuple
from math import log, sqrt

from micropython import const

from ..fields import fields_at
from . import MOST_RECENT

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..memory.block import Block

# By chance, an item passes its limit about once in e¹⁵. A pair needs from e¹², if its items never
# met in health, to e²⁴, if they met as often as chance would have it.
_SURPRISE = const(15)
_PAIR_SURPRISE = const(12)
_MARGIN = const(2)  # In square roots of `recent`, which is four standard deviations or more.
_LEAST_BURSTS = const(12)  # With fewer in the window, an item wanders rather than comes and goes.

# `runs` is how many separate times it came, or 0 if it wanders.
Usual = namedtuple("Usual", "least mean most limit burst starts runs")


class Gauge:
    def __init__(self, block: "Block", recent: int, wait: "Callable[[], object]") -> None:
        self._block, self._wait = block, wait
        self._length, self._recent = block.state.held, recent
        self._data = bytearray(block.kernels.SERIES_SIZE)
        self._series = fields_at(self._data, 0, block.kernels.SERIES)

    def measure(
        self, first: int, second: int, total: int, ratio: float = 1, parts: "tuple[Usual, ...]" = ()
    ) -> Usual:
        """A pair has its two `parts`, and the `ratio` of its `total` to what chance would give."""
        series, length, recent = self._series, self._length, self._recent
        series.first, series.second, series.lacks = first, abs(second), second < 0
        # Over a long span, the burst shows drift too.
        slow = max(self._burst(total, min(length // 8, MOST_RECENT)), 1)
        burst = self._burst(total, recent)
        # That rests on few runs or windows, and too low a guess would give false alerts. So it is
        # raised by its standard error, though for a pair no further than its runs' length implies.
        raised = burst * (1 + 1 / sqrt(min(series.starts + 1, length / recent)))
        if parts and total:
            raised = min(raised, 2 * total / series.starts - 1)
        burst = max(burst, raised, 1)

        # No machine is quite steady, so what does occur in health has to change by a margin too.
        margin = int(_MARGIN * sqrt(recent) * min(2 * ratio, 1)) if total else 0
        surprise, limit = float(_SURPRISE), series.most + max(margin, 1)
        if parts:  # The nearer to chance that it is, the more it just follows its two items.
            one, other = parts
            surprise = _PAIR_SURPRISE * (1 + ratio)
            burst = max(burst, ratio * min(one.burst, other.burst))
            by_chance = max(one.most * other.limit, other.most * one.limit) / recent
            limit = max(limit, int(ratio * by_chance))
        limit = self._limit(limit, total, burst, max(slow, burst), surprise)

        # A reading that dithers on an edge starts often, and yet has come only once.
        runs = min(series.starts, 2 * total * (1 - total / length) / slow)
        runs = round(runs) if slow * _LEAST_BURSTS < length else 0
        mean = min(max(series.middle, series.least), series.most)
        return Usual(series.least, mean, series.most, limit, burst, series.starts, runs)

    def limit_of_unseen(self) -> int:
        return self._limit(0, 0, 1, 1, _SURPRISE)

    def _burst(self, total: int, span: int) -> float:
        """Of the counts in `span` transactions. It leaves their other figures in the series."""
        series, length, share = self._series, self._length, total / self._length
        kernels = self._block.kernels
        series.span, series.middle = span, round(share * span)
        kernels.measure_series(self._block.address, self._data)
        self._wait()
        if not 0 < total < length:
            return 0
        squares = series.carries * float(1 << kernels.CARRY_BITS) + series.squares
        variance: float = squares / (length - span + 1) - (series.middle - share * span) ** 2
        return variance / (span * share * (1 - share) * (1 - span / length))

    def _limit(self, least: int, total: int, burst: float, slow: float, surprise: float) -> int:
        """The highest count that a G-test cannot tell from the window's `total`, or else `least`.

        Each side has as many draws as it has bursts, and the window's own are the `slow` ones.
        """
        length, recent = self._length, self._recent
        low, high = min(max(least, total * recent // length + 1 + recent // 20), recent), recent
        count = low + 1  # Often that is already too many, which ends the search at once.
        while low < high:
            pooled = (count / burst + total / slow) / (recent / burst + length / slow)
            evidence = _evidence(count, recent, pooled) / burst
            if evidence + _evidence(total, length, pooled) / slow > surprise:
                high = count - 1
            else:
                low = count
            count = (low + high + 1) // 2
        return low


def _evidence(count: int, draws: int, share: float) -> float:
    """How much likelier `count` of `draws` is at its own share than at `share`, as a logarithm."""
    rest = draws - count
    of_rest = rest and rest * log(rest / draws / (1 - share))
    return of_rest + (count and count * log(count / draws / share))
