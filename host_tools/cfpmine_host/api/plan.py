"""Find the window and the memory that suit a board, by running the firmware on a sample."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from cfpmine_host.api.budget import TABLE_MEMORY, Budget
from cfpmine_host.device import Device, open_unix_port
from cfpmine_host.device.replay import replay
from cfpmine_host.errors import DeviceError, InputError
from cfpmine_host.observer import Observer
from cfpmine_host.output.words import size
from cfpmine_host.protocol import Event, Failure
from cfpmine_host.reading import Source

MARGIN = 0.25
"""How much more memory is recommended than the sample needs."""

_KIB = 1024
_LONGEST_SAMPLE = 1_000_000
_WINDOW_RATIO = 1.01  # of each window tried to the next shorter one
_BACKOFF = 0.97
_LINES_A_BLOCK = 256


class Plan(NamedTuple):
    transactions: int  # that were tried
    longest_window: int  # with exact answers, in the whole budget
    longest_tree: int
    algorithm: str  # from here on, the recommendation
    window: int
    needed: int
    memory: int


def plan(
    source: Source, budget: int, wanted: int | None, observer: Observer, has_tree: bool = True
) -> Plan:
    """The recommended window is the longest, up to `wanted`, that leaves the margin.

    Unless it `has_tree`, the board has that budget only because it leaves out the tree's code.
    """
    lines = list(
        islice(chain.from_iterable(b.splitlines(True) for b in source.blocks()), _LONGEST_SAMPLE)
    )
    if not lines:
        raise InputError("the sample holds no transactions")
    if len(lines) < source.length:
        observer.note(f"only the first {len(lines):,} transactions are tried")
    with open_unix_port({"memory": max(budget, TABLE_MEMORY), **source.limits}) as device:
        # A log may have more levels than one command holds. Its lines are translated already.
        for key, value in replace(source.sensors, input="items").settings.items():
            device.try_settings({key: value})
        return _plan(_Sample(device, lines, observer), budget, wanted or len(lines), has_tree)


def _plan(sample: "_Sample", budget: int, wanted: int, has_tree: bool) -> Plan:
    # A window that the sample never fills would prove nothing.
    longest_window = sample.longest("window", sample.length, budget)
    longest_tree = sample.longest("auto", longest_window, budget)
    window = sample.longest("window", min(wanted, longest_window), int(budget / (1 + MARGIN)))
    while window:
        for algorithm in ("auto", "window") if has_tree and window <= longest_tree else ("window",):
            if found := _with_margin(sample, algorithm, window, budget):
                return Plan(sample.length, longest_window, longest_tree, algorithm, window, *found)
        # What a miner needs depends a little on its past, so the edge is not sharp.
        window = int(window * _BACKOFF)
    raise DeviceError(f"not even a window of 1 fits in {size(budget)}; raise --memory")


def _with_margin(
    sample: "_Sample", algorithm: str, window: int, budget: int
) -> tuple[int, int] | None:
    """The memory needed and the memory recommended, which has held over the whole sample."""
    needed = sample.least_memory(algorithm, window, int(budget / (1 + MARGIN)))
    memory = min(budget, math.ceil(needed * (1 + MARGIN) / _KIB) * _KIB)
    return (needed, memory) if needed and sample.fits(Budget(algorithm, window, memory)) else None


class _Sample:
    def __init__(self, device: Device, lines: list[bytes], observer: Observer) -> None:
        self._device = device
        self._lines = lines
        self._observer = observer
        self.length = len(lines)

    def longest(self, algorithm: str, most: int, memory: int) -> int:
        """The longest window up to `most` that fits, nearly enough; 0 if none does."""
        windows = [most]
        while windows[-1] > 1:
            windows.append(min(windows[-1] - 1, round(windows[-1] / _WINDOW_RATIO)))
        return self._tightest(windows[::-1], lambda window: Budget(algorithm, window, memory))

    def least_memory(self, algorithm: str, window: int, most: int) -> int:
        """In whole KiB; 0 if not even `most` is enough."""
        memories = [most, *reversed(range(_KIB, most, _KIB))]
        return self._tightest(memories, lambda memory: Budget(algorithm, window, memory))

    def fits(self, budget: Budget) -> bool:
        return self._first_failure(budget, 0, self.length) is None

    def _tightest(self, values: Sequence[int], budget_of: Callable[[int], Budget]) -> int:
        """The last of `values` that fits all along the sample, each being tighter than the last.

        The sample is gone through once. Where a value fails, a bisection on that stretch alone
        finds the next one, and the pass goes on from there.
        """
        budgets = list(map(budget_of, values))
        left, position = len(budgets), 0
        while left:
            budget = budgets[left - 1]
            start = position - 2 * (budget.window or 0)  # so that the window is sliding by then
            failure = self._first_failure(budget, start, self.length)
            if failure is None:
                return values[left - 1]
            position = failure
            left = self._fitting_around(position, budgets[: left - 1])
        return 0

    def _fitting_around(self, position: int, budgets: Sequence[Budget]) -> int:
        """How many of the budgets, loosest first, get past `position` and a window further."""

        def fails(budget: Budget) -> bool:
            window = budget.window or 0
            return self._first_failure(budget, position - 2 * window, position + window) is not None

        return bisect_left(budgets, True, key=fails)

    def _first_failure(self, budget: Budget, start: int, stop: int) -> int | None:
        """Where a fresh miner on lines[start:stop] gives up its tree, its window or a line."""
        start, stop = max(start, 0), min(stop, self.length)
        try:
            self._device.try_settings(budget._asdict())
        except InputError:  # too small even to start in
            return start
        self._device.command("!reset")
        blocks = (
            b"".join(self._lines[at : min(at + _LINES_A_BLOCK, stop)])
            for at in range(start, stop, _LINES_A_BLOCK)
        )

        def progress(sent: int) -> None:
            self._observer.progress(start + sent, self.length)

        for message in replay(self._device, blocks, 0, lambda sent: "", progress):
            match message:
                case Failure(at=at) | Event(kind="switch" | "window", at=at):
                    return start + (at or 0)
        return None
