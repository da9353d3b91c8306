"""Fitting the miner's budget, and the code beside it, into a board's heap."""

import sys

from micropython import const

from ..memory.loading import load_kernels
from .hardware import claim_heap

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from .settings import Values

_LEAST_WORTH_LOWERING = const(4096)  # Below this, it is the code that does not fit.


def prepare_heap(values: "Values") -> object:
    """Called once, before anything is built. The result must be kept."""
    foothold = claim_heap(values["memory"])
    # Once the heap of a plain ESP32 has grown, no memory is left that can run code.
    if sys.platform == "esp32" and sys.implementation._machine.endswith("ESP32"):
        load_kernels("narrow_core", "narrow_readings")
    return foothold


def must_load_alone(before: "Values", after: "Values") -> bool:
    """Loading this code beside a miner would grow an ESP32's heap into the kernels' memory."""
    return sys.platform == "esp32" and before["input"] != after["input"] == "readings"


def fit(build: "Callable[[Values], None]", own: "Values", wanted: int) -> bool:
    """Build with `own`, in less memory if the heap has too little. Returns whether it had."""
    memory = wanted
    while True:
        try:
            build(own)
            return memory < wanted
        except Exception as error:
            # A MemoryError and the miner's refusal of a large budget both begin so.
            if not str(error).startswith("memory ") or memory < _LEAST_WORTH_LOWERING:
                raise
        memory = memory * 7 // 8 & -4
        own = dict(own, memory=memory)
