"""The miner's settings for a run, where the user left them to us.

On a computer, an answer for a whole file needs no tree, only a window that holds the file.
How much memory that takes depends on how often lines repeat, so a run may need a second try.
"""

from typing import NamedTuple

from cfpmine_host.api.options import Mining
from cfpmine_host.bundle import defaults
from cfpmine_host.reading import Source
from cfpmine_host.reading.lines import USUAL_LIMITS

TABLE_MEMORY = 4 << 20  # more than a tree or LC-CloStream's table can use
# A sensor log repeats its lines, so the first try has room for only so much different text.
_FIRST_TRY_TEXT = 1 << 19
_FIRST_TRY_SHARE = 1 / 32
_LIVE_LINE_BYTES = 256  # allowed for, on average, in a stream that cannot be tried again


class Budget(NamedTuple):
    """A window or a memory of None leaves the firmware's own setting as it is."""

    algorithm: str
    window: int | None
    memory: int | None


def budgets(source: Source, mining: Mining, window: int | None, is_summary: bool) -> list[Budget]:
    """What to try, in order. Each later one is for when the one before runs out of room."""
    if mining.port:
        return [Budget(mining.algorithm, window, mining.memory)]
    memory = TABLE_MEMORY if mining.memory is None else mining.memory
    whole_stream = Budget("lc-clostream", None, memory)
    if mining.algorithm == "lc-clostream":
        return [whole_stream]
    held = max(source.length, 1) if window is None else window
    if _keeps_a_tree(mining, window, is_summary and not source.live):
        if mining.memory is None:
            memory += _memory_for_source(held, _FIRST_TRY_TEXT, source)
        return [Budget(mining.algorithm, held, min(memory, defaults.MOST_MEMORY))]
    most = min(defaults.MOST_MEMORY, defaults.MOST_MEMORY if mining.memory is None else memory)
    texts = max(_FIRST_TRY_TEXT, int(_FIRST_TRY_SHARE * source.size)), source.size
    memories = sorted({min(most, _memory_for_source(held, text, source)) for text in texts})
    tries = [Budget("window", held, each) for each in memories]
    return [*tries, whole_stream] if mining.algorithm == "auto" and window is None else tries


def line_limits(source: Source, mining: Mining) -> dict[str, int]:
    """Room for long lines comes out of the budget, so a given one has only what the file needs."""
    if mining.port or mining.memory is not None:
        return USUAL_LIMITS | source.limits
    return {"max_name": defaults.MOST_PER_LINE, "max_items": defaults.MOST_PER_LINE}


def _keeps_a_tree(mining: Mining, window: int | None, is_summary: bool) -> bool:
    """Under `auto`, a window that a board could have is mined as a board would.

    A summary has no use for a tree, so it gets one only in a budget that the user gave.
    """
    if mining.algorithm != "auto":
        return mining.algorithm == "cfp-mine"
    if mining.approximate:
        return True
    if window is None:
        return False
    return mining.memory is not None or (window <= defaults.MOST_TREE_WINDOW and not is_summary)


def _memory_for_source(transactions: int, text_bytes: int, source: Source) -> int:
    if source.live:
        return memory_for(transactions, transactions * _LIVE_LINE_BYTES)
    return memory_for(min(transactions, source.length), min(text_bytes, source.size))


def memory_for(transactions: int, text_bytes: int) -> int:
    """A budget in which `algorithm="window"` is sure to hold a file, if any budget can.

    An item takes at least two bytes of text, and five of memory. Names get room for a million.
    """
    names = min(20 * text_bytes, 1 << 26)
    needed = (8 << 20) + 30 * transactions + 5 * text_bytes // 2 + names
    most: int = defaults.MOST_MEMORY
    return min(needed, most)
