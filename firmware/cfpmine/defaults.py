"""The miner's defaults and limits. The host tools read them from here, so it imports nothing."""

ALGORITHMS = ("auto", "cfp-mine", "lc-clostream", "window")
LEVELS = "below low mid high above"
EDGE_DIGITS = 8

SETTINGS = {
    "window": 200,
    "memory": 32 * 1024,
    "algorithm": "auto",
    "epsilon": 0,
    "min_free": None,
    "max_name": 63,
    "max_items": 100,
    "input": "items",
    "columns": "",
    "recent": 20,
}

MOST_WINDOW = 100_000_000
MOST_TREE_WINDOW = 30_000  # A node's count and stamp have 16 bits, and need room for two windows.
MOST_BOARD_WINDOW = 65_000
MOST_MEMORY = 2_000_000_000
MOST_PER_LINE = 1000  # Items on a line, and bytes in a name.
