"""Alerts. Only a miner that has a baseline loads this, and docs/alerts.md explains the method.

    learning, usual     the window to a baseline
    table               a baseline to the table that the kernel works in
    watch               raising and clearing alerts
    state               what a checkpoint keeps
    commands            `!baseline`, and a board's file

Of these a board keeps only `watch` in its heap.
"""

from micropython import const

from ..limits import ON_BOARD
from ..memory.loading import load_modules
from ..memory.unloading import unload

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner

    Fields = dict[str, Any]

VERSION = const(1)  # Of a stored baseline, and of the state in a checkpoint.
LEAST_RECENT = const(4)
MOST_RECENT = const(10_000)


def restore(miner: "Miner", header: "Fields", data: "Any") -> None:
    """Go on from what Watch.state() gave. The window must have been restored already."""
    borrow_module("state").restore(miner, header, data)


def borrow_module(name: str) -> "Any":
    """A module of this package, which a board forgets when the caller has finished with it."""
    module = load_modules("alerts.", name)
    if ON_BOARD:
        unload(module.__name__)
    return module


def sensor_of(name: str) -> str:
    return name.rpartition("=")[0] or name
