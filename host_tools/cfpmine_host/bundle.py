"""Where the firmware and the board folders are: inside the package in a wheel, else beside it."""

from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["BOARDS", "FIRMWARE", "STANDIN", "defaults", "firmware_module"]

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

FIRMWARE = _ROOT / "firmware"
BOARDS = _ROOT / "boards"
STANDIN = _PACKAGE / "standin"


def firmware_module(name: str) -> ModuleType:
    """One that imports no other, since their package cannot be imported without the stand-ins."""
    module = ModuleType(name)
    SourceFileLoader(name, str(FIRMWARE / "cfpmine" / f"{name}.py")).exec_module(module)
    return module


if TYPE_CHECKING:
    from cfpmine import defaults
else:
    defaults = firmware_module("defaults")
