"""Edges for a baseline. Thirds are blind to faults, since any reading too high is just high."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from math import ceil, sqrt
from statistics import fmean, pvariance

from cfpmine_host.reading.levels import EDGE_ROUNDING, Levels

_MOST_BLOCKS = 200
_STEADY_DRAWS = 30  # With fewer independent ones than this, a sensor wanders.
_QUANTILES = 20
_DIGITS_OF_RANGE = 3


def usual_levels(readings: Sequence[float], given: Levels | None) -> Levels:
    """Edges that were given are kept, and the others are rounded for people."""
    if given and (len(given) == 4 or not readings):
        return given
    edges = [Decimal(repr(edge)) for edge in _usual_edges(readings)]
    unit = Decimal(1).scaleb((edges[-1] - edges[0]).adjusted() - _DIGITS_OF_RANGE)
    below, low, mid, high = (EDGE_ROUNDING.plus(ceil(edge / unit) * unit) for edge in edges)
    if below >= Decimal(repr(min(readings))):
        below = EDGE_ROUNDING.next_minus(below)
    low, mid = given or (low, mid)
    return Levels((min(below, low), low, mid, max(mid, high)))


def _usual_edges(readings: Sequence[float]) -> tuple[float, float, float, float]:
    """Four edges for a sensor's healthy readings, which are in order of time.

    Below and above begin beyond all of them. The fewer independent readings there were, the less
    of its true range the sensor has shown, and the more room it is given.
    """
    ordered, draws = sorted(readings), _independent_draws(readings)
    least, most = ordered[0], ordered[-1]
    steps = [later - earlier for earlier, later in pairwise(ordered) if later != earlier]
    extent = most - least or abs(most) / 10 or 1
    # A coarse sensor may well show the next of its values.
    room = max(extent * (2 / sqrt(draws) + 8 / draws), 1.5 * min(min(steps, default=0), extent / 4))
    low, high = _inner_edges(ordered, draws)
    return min(least - room, low), low, high, max(most + room, high)


def _inner_edges(ordered: list[float], draws: float) -> tuple[float, float]:
    """Between a machine's modes, if it has any. Otherwise in the tails, where a shift shows first.

    A sensor that wanders stays in a tail for long when healthy too, so it gets thirds.
    """

    def quantile(share: float) -> float:
        return ordered[int(share * (len(ordered) - 1))]

    # An edge keeps clear of the middle, or it would only part the jitter about one usual value.
    middle, clearance = quantile(1 / 2), (quantile(0.99) - quantile(0.01)) / 8
    tail = 1 / 10 if draws >= _STEADY_DRAWS else 1 / 3
    low, high = min(quantile(tail), middle - clearance), max(quantile(1 - tail), middle + clearance)
    if middle == ordered[0]:  # Such as a lamp that is mostly off, which nobody would call mid.
        low = middle + clearance

    marks = [quantile(step / _QUANTILES) for step in range(1, _QUANTILES)]
    spans = pairwise(marks[1:-1])  # A long tail is no mode.
    match [(start, end) for start, end in spans if end - start > (marks[-1] - marks[0]) / 3]:
        case [(start, end)] if quantile(1 / 3) >= end:
            return (start + end) / 2, high
        case [(start, end)] if quantile(2 / 3) <= start:
            return low, (start + end) / 2
        case [(start, end)]:
            return start + (end - start) / 3, end - (end - start) / 3
        case [lower, upper]:
            return fmean(lower), fmean(upper)
    return low, high


def _independent_draws(readings: Sequence[float]) -> float:
    """The effective sample size, from the autocorrelations up to the first that is not positive."""
    size = -(-len(readings) // _MOST_BLOCKS)
    means = [fmean(readings[at : at + size]) for at in range(0, len(readings) - size + 1, size)]
    middle = fmean(means)
    offsets = [mean - middle for mean in means]
    total = sum(offset * offset for offset in offsets)
    for lag in range(1, len(offsets)):
        products = sum(one * other for one, other in zip(offsets, offsets[lag:], strict=False))
        if products <= 0:
            break
        total += 2 * products
    variance_of_mean = total / len(means) ** 2
    spread = pvariance(readings)
    return min(spread / variance_of_mean, len(readings)) if spread and total else len(readings)
