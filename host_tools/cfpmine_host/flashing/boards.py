"""What cfpmine knows about a kind of board: the board.json in its folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cfpmine_host.bundle import BOARDS
from cfpmine_host.errors import InputError

_DESCRIPTION = "board.json"


@dataclass(frozen=True)
class Board:
    title: str
    chips: list[str]  # as MicroPython names them
    architecture: str  # as mpy-cross names it
    usb_vendors: list[str]  # four hexadecimal digits each
    micropython: str  # where to get it
    settings: dict[str, Any]  # the firmware's defaults on this board
    budget: int = 0  # what a `memory` of 0 comes to at least, with the default settings

    @property
    def memory(self) -> int:
        """The default budget that can be counted on, or 0 if it is not known."""
        return int(self.settings.get("memory") or self.budget)


def board_names() -> list[str]:
    return sorted(path.parent.name for path in BOARDS.glob(f"*/{_DESCRIPTION}"))


def load_board(name: str) -> Board:
    """`name` is one of board_names(), or the path of a folder like theirs."""
    path = (BOARDS / name if name in board_names() else Path(name)) / _DESCRIPTION
    try:
        return Board(**json.loads(path.read_bytes()))
    except OSError:
        raise InputError(
            f"no board is called {name!r}: choose {', '.join(board_names())}, "
            f"or name a folder that holds a {_DESCRIPTION}"
        ) from None
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} does not describe a board: {error}") from None
