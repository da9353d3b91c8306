"""A miner's settings, checked, and the sizes that follow from them."""

import sys
from array import array

from micropython import const

from .levels import ENTRY_WORDS, LEVELS, edge_keys
from .support import MILLION, is_count, share_of

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

# From layout.py
_NODE_SIZE = const(12)
_SCRATCH = const(49)

_MOST_WINDOW = const(16_000)
_MOST_PER_LINE = const(1000)  # items, and bytes a name
_MOST_MEMORY = const(1 << 24)
_LEAST_MEMORY = const(3072)
_BOARD_MIN_FREE = const(16 * 1024)
ON_BOARD = sys.platform not in ("linux", "darwin", "win32")


class Limits:
    """Raises ValueError, naming a value that works, for settings that cannot."""

    def __init__(
        self,
        window: int = 200,
        memory: int = 32 * 1024,
        algorithm: str = "auto",
        epsilon: float | str = 0,
        min_free: int | None = None,
        max_name: int = 63,
        max_items: int = 100,
        levels: "dict[str, tuple[str, str]] | None" = None,
        stepped: bool = False,
        support: float | str = 1,
    ) -> None:
        if algorithm not in ("auto", "cfp-mine", "lc-clostream"):
            raise ValueError("algorithm must be auto, cfp-mine or lc-clostream")
        if min_free is None:
            min_free = _BOARD_MIN_FREE if ON_BOARD else 0
        self.algorithm = algorithm
        self.stepped = stepped
        self.window = _within("window", window, 1, _MOST_WINDOW)
        self.min_free = _within("min_free", min_free, 0, (1 << 30) - 1)
        self.max_name = _within("max_name", max_name, 1, _MOST_PER_LINE)
        _within("max_items", max_items, 1, _MOST_PER_LINE)

        self.epsilon = share_of(epsilon, MILLION, "epsilon")[0]
        share = MILLION if is_count(support) else share_of(support, MILLION)[0]
        if self.epsilon and self.epsilon >= min(share, MILLION):
            raise ValueError(f"epsilon must be below the support: try {share / 1e7:g}")

        self.levels = []
        pinned = 0
        scratch: Any = array("i", range(_SCRATCH + 2))
        for sensor, edges in (levels or {}).items():
            if any(each < " " or "\x7f" <= each < "\xa0" for each in sensor):
                raise ValueError("a sensor's name cannot hold a control character")
            names = [f"{sensor}={level}" for level in LEVELS]
            longest = len(names[2].encode())
            _within(f"max_name, for {sensor},", max_name, longest, _MOST_PER_LINE)
            self.levels.append((names, edge_keys(scratch, sensor, edges)))
            pinned += 3 * (longest + _NODE_SIZE + 3) + 4 * ENTRY_WORDS

        least = _LEAST_MEMORY + pinned + (0 if algorithm == "lc-clostream" else 2 * window)
        self.memory = _within("memory, for this window,", memory, least, _MOST_MEMORY)
        # A line is in memory up to three times: as text, as new names, and as the newest
        # transaction's names. In a small budget the limits are what is sure to fit.
        room = (memory - pinned) * 31 // 32 - 1024
        self.max_items = min(max_items, room // 112)
        self.max_line = min(
            max_items * (max_name + 2) + 256, (room - 56 * self.max_items) * 3 // 10
        )


def _within(name: str, value: int, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value}")
    return value
