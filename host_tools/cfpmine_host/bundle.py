"""Where the firmware and the board folders are: inside the package in a wheel, else beside it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

FIRMWARE = _ROOT / "firmware"
BOARDS = _ROOT / "boards"
STANDIN = _PACKAGE / "standin"
