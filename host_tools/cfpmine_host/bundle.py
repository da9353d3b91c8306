"""Where the firmware and the board folders are: inside the package in a wheel, else beside it."""

from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

__all__ = ["BOARDS", "FIRMWARE", "STANDIN", "defaults"]

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

FIRMWARE = _ROOT / "firmware"
BOARDS = _ROOT / "boards"
STANDIN = _PACKAGE / "standin"

if TYPE_CHECKING:
    from cfpmine import defaults
else:
    # The firmware's defaults and limits. Its package cannot be imported without the stand-ins.
    defaults = ModuleType("defaults")
    SourceFileLoader("defaults", str(FIRMWARE / "cfpmine" / "defaults.py")).exec_module(defaults)
