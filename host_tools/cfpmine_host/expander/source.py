"""Import the kernels' source on CPython."""

import importlib
import sys
from types import ModuleType
from typing import Any

from cfpmine_host.bundle import FIRMWARE, STANDIN

CELLS = {"narrow": 2, "wide": 4}


def import_kernels(form: str) -> Any:
    """A fresh copy of `kernels.modules`, and of all that it imports, with that form's cells."""
    sys.path += [str(folder) for folder in (FIRMWARE, STANDIN) if str(folder) not in sys.path]
    earlier = _unload()
    try:
        vars(importlib.import_module("kernels.width"))["CELL"] = CELLS[form]
        return importlib.import_module("kernels.modules")
    finally:
        _unload()
        sys.modules.update(earlier)


def _unload() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == "kernels"]
    return {name: sys.modules.pop(name) for name in names}
