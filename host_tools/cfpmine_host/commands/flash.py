"""Put the firmware on a board that has MicroPython, and change its settings."""

import argparse
import json
import math
import re
import shlex
import sys
import textwrap
from pathlib import Path

from cfpmine_host import reading
from cfpmine_host.api.options import Mining
from cfpmine_host.baseline import PATH_ON_BOARD, learn_baseline
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.commands import arguments as shared
from cfpmine_host.commands import reading_options
from cfpmine_host.device import open_port
from cfpmine_host.device.console import reply_in
from cfpmine_host.errors import InputError
from cfpmine_host.flashing import suitability
from cfpmine_host.flashing.boards import Board, board_names, load_board
from cfpmine_host.flashing.build import build_package, write_mip_package
from cfpmine_host.flashing.install import Installer
from cfpmine_host.flashing.ports import find_port, raw_repl, start_firmware
from cfpmine_host.output.words import warning
from cfpmine_host.protocol import Failure, InForce

_COMMAND_WIDTH = 500  # Every board takes a command of 1,024 bytes.
_IN_SECONDS = ("period", "step", "save")
_IN_STEPS = ("window", "every")
_WITH_A_TIME_UNIT = re.compile(r"[smnhdw]$", re.IGNORECASE)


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
        help="settings to store on the board, such as window=500 period=5m",
    )
    from_log = parser.add_mutually_exclusive_group()
    from_log.add_argument(
        "--levels-from", metavar="LOG", help="store the settings that read a sample log or capture"
    )
    from_log.add_argument(
        "--baseline", metavar="HEALTHY", help="raise alerts against this log of what is usual"
    )
    parser.add_argument(
        "--recent", metavar="N", help="how many of the latest transactions an alert goes by"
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
    shared.add_port(parser, "the board, if it is not to be looked for")
    reading_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    board, mining = load_board(arguments.board), Mining.of(vars(arguments))
    log = arguments.levels_from or arguments.baseline
    if arguments.mip:
        if arguments.port or arguments.set or log or arguments.replace_main:
            raise InputError("--mip only writes a folder, so it goes with no option but --board")
        _check_mip_folder(arguments.mip)
        package = write_mip_package(board.architecture, arguments.mip)
        print(f"Install it with: mpremote mip install {shlex.quote(package.as_posix())}")
        return 0
    wanted = " ".join(map("=".join, _without_units(dict(arguments.set)).items()))
    options = reading_options.options_of(arguments)
    if not log and options != reading.Options():
        raise InputError(
            "options such as --level and --step say how to read the log of --levels-from or "
            "--baseline; give a board's own settings with --set, such as --set step=5m"
        )
    leaner = f"{arguments.board}-wifi"
    if leaner in board_names() and re.search(r"(^| )wifi=\S", wanted):
        _tell(f"Note: without PSRAM, only --board {leaner} leaves enough room beside the radio.")
    levels, files = _from_log(log, options, mining) if log else ([], {})
    port, timeout = mining.port or find_port(board), mining.timeout
    _flash(board, port, timeout, arguments.replace_main, files)
    # One line for all of --set, as its values may only suit each other; a log can have more
    # levels than a line holds.
    lines = [*levels, wanted]
    settings, faults = _store([line for line in lines if line], port, timeout)
    print(_summary(settings, port), flush=True)
    for fault in faults:
        _tell(f"Warning: {warning(fault)}")
    return 0


def _setting(text: str) -> tuple[str, str]:
    if not (re.fullmatch(r"[^ =][^ ]*=[^ ]*", text) and text.isprintable()):
        raise argparse.ArgumentTypeError("a word is not KEY=VALUE, such as window=500")
    key, _, value = text.rpartition("=")
    return key, value


def _without_units(changes: dict[str, str]) -> dict[str, str]:
    """Durations as the firmware takes them: in seconds, or in steps for a window."""
    durations = {
        key: reading.parse_duration(text)
        for key, text in changes.items()
        if key in _IN_SECONDS + _IN_STEPS and _WITH_A_TIME_UNIT.search(text)
    }
    for key, duration in durations.items():
        if key in _IN_SECONDS:
            changes[key] = f"{duration.total_seconds():.9g}"
        elif step := reading.parse_duration(changes.get("step") or "0"):
            changes[key] = str(math.ceil(duration / step))
        else:
            raise InputError(f"{key}={changes[key]} needs the step beside it, such as step=5m")
    return changes


def _check_mip_folder(folder: Path) -> None:
    description = folder / "package.json"
    if description.is_file() and b'"cfpmine/__init__.mpy"' not in description.read_bytes():
        raise InputError(f"--mip would overwrite {description}, which is not cfpmine's")


def _from_log(
    log: str, options: reading.Options, mining: Mining
) -> tuple[list[str], dict[str, bytes]]:
    """The lines of settings that read such a log, and the files that go with them."""
    files = {}
    if mining.baseline:
        baseline = learn_baseline(log, options, mining.recent)
        _tell(f"Note: {baseline.note}.")
        settings, files = baseline.settings, {PATH_ON_BOARD: baseline.file}
    elif not (settings := reading.sensor_settings(log, options)):
        raise InputError(f"{log} holds no readings to fit levels to")
    words = " ".join(f"{key}={value}" for key, value in settings.items())
    lines = textwrap.wrap(words, _COMMAND_WIDTH, break_long_words=False, break_on_hyphens=False)
    return lines, files


def _flash(
    board: Board, port: str, timeout: float, replace_main: bool, files: dict[str, bytes]
) -> None:
    main = (FIRMWARE / "main.py").read_bytes()
    with raw_repl(port, board, timeout) as repl:
        found = suitability.identify(repl)
        suitability.check(found, board)
        _tell(f"Found {found.chip} with MicroPython {found.version} at {port}.")
        modules = build_package(board.architecture)
        installer = Installer(repl)
        if backup := installer.back_up_main(main, replace_main):
            _tell(f"Your main.py is now {backup} on the board.")
        size = sum(map(len, modules.values()))
        _tell(f"Installing {len(modules)} modules for {board.architecture}, {size:,} bytes.")
        installer.install(modules, json.dumps(board.settings).encode(), main)
        for path, content in files.items():
            installer.put(f"/{path}", content)
        start_firmware(repl, timeout)


def _store(changes: list[str], port: str, timeout: float) -> tuple[InForce, list[str]]:
    """Have the firmware check and store each line of changes, and return what is then in force.

    The faults are those of the last line, for a baseline is of no use until all its levels are set.
    """
    with open_port(port, timeout) as device:
        for change in changes or [""]:
            try:
                said = device.command(f"!set {change}")
            except InputError as refusal:
                raise InputError(
                    f"the firmware is installed and running, but refused a setting: {refusal}"
                ) from None
    settings = reply_in(said, InForce)
    errors = [m.message for m in said if isinstance(m, Failure) and m.kind == "baseline"]
    return settings, list(dict.fromkeys(filter(None, [*errors, settings.warning])))


def _summary(settings: InForce, port: str) -> str:
    link = f"UART{settings.uart} on pin {settings.rx} at {settings.baud:,} baud"
    return (
        f"cfpmine is running: window {settings.window:,}, memory {settings.memory:,} bytes, "
        + (f"levels for {len(settings.levels)} readings, " if settings.levels else "")
        + f"reading {link if settings.uart >= 0 else 'no UART'}.\n"
        f"See its patterns with: cfpmine watch --port {shlex.quote(port)}"
    )


def _tell(note: str) -> None:
    print(note, file=sys.stderr)
