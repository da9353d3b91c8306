"""Put the firmware on a board that has MicroPython, and change its settings."""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

from cfpmine_host import options, reading
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.commands import reading_options
from cfpmine_host.device import open_port
from cfpmine_host.errors import InputError
from cfpmine_host.flashing import suitability
from cfpmine_host.flashing.boards import Board, board_names, load_board
from cfpmine_host.flashing.build import build_package, write_mip_package
from cfpmine_host.flashing.install import Installer
from cfpmine_host.flashing.ports import find_port, raw_repl, start_firmware
from cfpmine_host.protocol import Notice


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--board", required=True, help=f"{', '.join(board_names())}, or a folder of your own"
    )
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="settings to store on the board, such as window=500 period=60",
    )
    parser.add_argument(
        "--levels-from", metavar="LOG", help="store level edges fitted to a sample log's readings"
    )
    parser.add_argument(
        "--replace-main", action="store_true", help="set a main.py of your own aside, as a backup"
    )
    parser.add_argument(
        "--mip",
        type=Path,
        metavar="FOLDER",
        help="touch no board, but write the library alone to FOLDER, for `mpremote mip install`",
    )
    options.add_port_arguments(parser, "the board, if it is not to be looked for")
    reading_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    board = load_board(arguments.board)
    if arguments.mip:
        if arguments.port or arguments.set or arguments.levels_from or arguments.replace_main:
            raise InputError("--mip only writes a folder, so it goes with no option but --board")
        package = write_mip_package(board.architecture, arguments.mip)
        print(f"Install it with: mpremote mip install {shlex.quote(package.as_posix())}")
        return 0
    levels = _fitted_levels(arguments) if arguments.levels_from else []
    port = arguments.port or find_port(board)
    _flash(board, port, arguments.timeout, arguments.replace_main)
    # One line for all of --set, as its values may only suit each other; a log can have more
    # levels than a line holds.
    settings = _store([*levels, " ".join(arguments.set)], port, arguments.timeout)
    print(_summary(settings, port))
    return 0


def _setting(text: str) -> str:
    if not (re.fullmatch(r"[^ =][^ ]*=[^ ]*", text) and text.isprintable()):
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as window=500")
    return text


def _fitted_levels(arguments: argparse.Namespace) -> list[str]:
    levels = reading.fit_levels(arguments.levels_from, reading_options.options_of(arguments))
    if not levels:
        raise InputError(f"{arguments.levels_from} holds no readings to fit levels to")
    return [f"level.{name}={low},{high}" for name, (low, high) in levels.items()]


def _flash(board: Board, port: str, patience: float, replace_main: bool) -> None:
    main = (FIRMWARE / "main.py").read_bytes()
    with raw_repl(port, board, patience) as repl:
        found = suitability.identify(repl)
        suitability.check(found, board)
        _tell(f"Found {found.chip} with MicroPython {found.version} at {port}.")
        modules = build_package(board.architecture)
        installer = Installer(repl)
        if backup := installer.make_way_for(main, replace_main):
            _tell(f"Your main.py is now {backup} on the board.")
        size = sum(map(len, modules.values()))
        _tell(f"Installing {len(modules)} modules for {board.architecture}, {size:,} bytes.")
        installer.install(modules, json.dumps(board.settings).encode(), main)
        start_firmware(repl, patience)


def _store(changes: list[str], port: str, patience: float) -> Notice:
    """Have the firmware check and store each line of changes. Returns the settings in force."""
    with open_port(port, patience) as device:
        for change in changes:
            try:
                settings = device.ask(f"!set {change}", "settings")
            except InputError as refusal:
                raise InputError(
                    f"the firmware is installed and running, but refused {change}: {refusal}"
                ) from None
    if "warning" in settings:
        _tell(f"Warning: {settings['warning']}")
    return settings


def _summary(settings: Notice, port: str) -> str:
    link = "UART{uart} on pin {rx} at {baud:,} baud" if settings["uart"] >= 0 else "no UART"
    levels = sum(name.startswith("level.") for name in settings)
    return (
        f"cfpmine is running: window {settings['window']:,}, memory {settings['memory']:,} bytes, "
        + (f"levels for {levels} readings, " if levels else "")
        + f"reading {link.format_map(settings)}.\n"
        f"See its patterns with: cfpmine watch --port {shlex.quote(port)}"
    )


def _tell(note: str) -> None:
    print(note, file=sys.stderr)
