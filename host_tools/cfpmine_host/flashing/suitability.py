"""Refuse a chip or a MicroPython that could not run what we are about to build."""

from dataclasses import dataclass

from mpremote.transport_serial import SerialTransport

from cfpmine_host.errors import DeviceError
from cfpmine_host.flashing.boards import Board, board_names, load_board

# sys.implementation._mpy holds the .mpy version in its low ten bits, and above them the
# architecture whose machine code can be loaded, or 0.
_FORMAT_BITS = 0x3FF
_FORMAT_6_3 = 6 | 3 << 8


@dataclass(frozen=True)
class Interpreter:
    chip: str
    version: str
    mpy: int


def identify(repl: SerialTransport) -> Interpreter:
    repl.exec("import os, sys")
    machine, version, mpy = repl.eval(
        "(os.uname().machine, os.uname().release, getattr(sys.implementation, '_mpy', 0))"
    )
    return Interpreter(machine.rpartition(" with ")[2], version, mpy)


def check(found: Interpreter, board: Board) -> None:
    if found.chip not in board.chips:
        suited = [name for name in board_names() if found.chip in load_board(name).chips]
        advice = f"Use --board {suited[0]}." if suited else "docs/boards.md shows how to add it."
        raise DeviceError(
            f"this board's chip is {found.chip!r}, so it is no {board.title}. {advice}"
        )
    if found.mpy & _FORMAT_BITS != _FORMAT_6_3 or found.mpy <= _FORMAT_BITS:
        raise DeviceError(
            f"MicroPython {found.version} on this board cannot load the firmware's machine code "
            f"(.mpy version 6.3). Install 1.29 from {board.micropython}"
        )
