"""The miner's settings for a run, where the user left them to us."""

from cfpmine_host.api.options import Mining
from cfpmine_host.device import Settings
from cfpmine_host.reading import Source

LONGEST_WINDOW = 16_000
MEMORY = 4 << 20
_WIDEST_LINES = {"max_name": 1000, "max_items": 1000}


def settings_for(source: Source, mining: Mining, window: int | None) -> Settings:
    settings: dict[str, object] = {"algorithm": mining.algorithm, "epsilon": mining.epsilon}
    if mining.port or mining.memory is not None:
        # Room for long lines comes out of the budget, so there is only as much as the file needs.
        settings |= {"max_name": source.max_name, "max_items": source.max_items}
    else:
        settings |= {**_WIDEST_LINES, "memory": MEMORY}
        if window is None and source.length <= LONGEST_WINDOW:
            window = max(source.length, 1)
    given = {"window": window, "memory": mining.memory}
    return settings | {name: value for name, value in given.items() if value is not None}
