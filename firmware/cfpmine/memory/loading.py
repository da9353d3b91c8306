"""Loading kernels and other modules, each only when something needs it."""

import gc

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_TIDY = const(4096)  # Collecting this often keeps an import's garbage from splitting the heap.
AMPLE_HEAP = const(1 << 20)  # In a heap with so much free, that would only cost time.


def load_kernels(*names: str) -> "Any":
    """Returns the first module. The others are its extensions, which add their kernels to it."""
    return load_modules("generated.", *names)


def load_modules(package: str, *names: str) -> "Any":
    threshold = gc.threshold  # type: ignore[attr-defined]
    before = threshold()
    if gc.mem_free() < AMPLE_HEAP:  # type: ignore[attr-defined]
        threshold(_TIDY)
    try:
        modules = []
        for name in names:  # A comprehension would be one more frame on a Pico's short stack.
            modules.append(__import__("cfpmine." + package + name, None, None, ["*"]))
        return modules[0]
    finally:
        threshold(before)
