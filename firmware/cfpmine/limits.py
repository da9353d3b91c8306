"""A miner's settings, checked, and the sizes that follow from them."""

import sys

from micropython import const

from . import defaults
from .support import LARGEST_SMALL, MILLION, is_count, share_of

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

ON_BOARD = sys.platform not in ("linux", "darwin", "win32")

_LEAST_MEMORY = const(3072)
_BOARD_MIN_FREE = const(16 * 1024)

# Narrow cells reach 768 KiB of nodes and 256 KiB of lines. Wide ones take up to twice the room, so
# they are used only in a budget that leaves them better off. Exact answers need the window more
# than the tree, so where its lines may be out of reach, a budget that holds those is enough.
_WIDE_MEMORY = const(2 << 20)
_WIDE_MEMORY_FOR_LINES = const(768 << 10)
_NARROW_LINES = const(240 << 10)


class Limits:
    """Raises ValueError, naming a value that works, for settings that cannot."""

    window: int
    memory: int
    algorithm: str
    epsilon: "Any"
    min_free: "Any"
    max_name: int
    max_items: int
    input: str
    columns: "Any"
    recent: int

    def __init__(
        self,
        *sizes: int,
        levels: "dict[str, Any] | None" = None,
        stepped: bool = False,
        support: float | str = 1,
        **settings: "Any",
    ) -> None:
        settings.update(zip(("window", "memory"), sizes))  # noqa: B905
        for name, default in defaults.SETTINGS.items():
            setattr(self, name, settings.pop(name, default))
        for name in settings:
            raise TypeError(f"no setting is called {name}")
        self.stepped = stepped
        self._check_window()
        if self.min_free is None:
            self.min_free = _BOARD_MIN_FREE if ON_BOARD else 0
        within("min_free", self.min_free, 0, LARGEST_SMALL)
        within("max_name", self.max_name, 1, defaults.MOST_PER_LINE)
        within("max_items", self.max_items, 1, defaults.MOST_PER_LINE)

        self.epsilon = share_of(self.epsilon, MILLION, "epsilon")[0]
        share = MILLION if is_count(support) else share_of(support, MILLION)[0]
        if self.epsilon and self.epsilon >= min(share, MILLION):
            raise ValueError(f"epsilon must be below the support: try {share / 1e7:g}")

        self.levels = levels or {}
        self.sensors: Any = None
        if levels or self.input != "items":
            from .parse.sensors import Sensors

            self.sensors = Sensors(self.input, self.levels, self.columns, self.max_name)
        self._check_memory()

    def _check_window(self) -> None:
        if self.algorithm not in defaults.ALGORITHMS:
            raise ValueError("algorithm must be auto, cfp-mine, lc-clostream or window")
        most = defaults.MOST_BOARD_WINDOW if ON_BOARD else defaults.MOST_WINDOW
        if self.algorithm == "cfp-mine":
            most = defaults.MOST_TREE_WINDOW
        within("window", self.window, 1, most)
        if self.algorithm == "auto" and self.window > defaults.MOST_TREE_WINDOW:
            self.algorithm = "window"

    def _check_memory(self) -> None:
        window = self.slots = 0 if self.algorithm == "lc-clostream" else self.window
        table = self.sensors.size if self.sensors else 0
        must_be_wide = window > defaults.MOST_BOARD_WINDOW
        ring = 4 * window + 8 * _LEAST_MEMORY if must_be_wide else 2 * window
        least = _LEAST_MEMORY + table + ring
        within("memory, for this window,", self.memory, least, defaults.MOST_MEMORY)
        lines = window * (16 + 2 * self.max_items)
        roomy = _WIDE_MEMORY_FOR_LINES if lines > _NARROW_LINES else _WIDE_MEMORY
        self.is_wide = not ON_BOARD and (must_be_wide or self.memory >= roomy)
        self.form = "wide_" if self.is_wide else "narrow_"  # What its kernels' modules are called.

        # A line is in memory up to three times: as text, as new names, and as the newest
        # transaction's names. In a small budget the limits are what is sure to fit.
        kept = 0 if self.algorithm == "auto" else ring
        room = (self.memory - table - kept) * 31 // 32 - 1024
        longest = self.max_items * (self.max_name + 2) + 256
        self.max_items = min(self.max_items, room // 112)
        self.max_line = min(longest, (room - 56 * self.max_items) * 3 // 10)


def within(name: str, value: int, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value}")
