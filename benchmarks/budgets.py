"""The budget that each emulated board has at boot, with more and more switched on."""

import os
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from cfpmine_host import reading
from cfpmine_host.baseline import PATH_ON_BOARD, learn_baseline
from cfpmine_host.demo.pump import write_logs

from .bench import Bench
from .page import Region, Row, table
from .runs import emulation
from .workloads import KIB

_Setup = tuple[dict[str, Any], dict[str, bytes]]  # The settings, and the files that they need.


class _Subject(NamedTuple):
    board: str
    image: str  # The environment variable that names it.
    remark: str = ""


_SUBJECTS = [
    _Subject("pico", "CFPMINE_PICO_IMAGE"),
    _Subject("pico", "CFPMINE_FROZEN_IMAGE", ", frozen into its image"),
    _Subject("esp32", "CFPMINE_ESP32_IMAGE"),
    _Subject("esp32c3", "CFPMINE_ESP32C3_IMAGE"),
    _Subject("esp32-wifi", "CFPMINE_ESP32_IMAGE", ", with Wi-Fi and MQTT"),
    _Subject("esp32c3-wifi", "CFPMINE_ESP32C3_IMAGE", ", with Wi-Fi and MQTT"),
]


def measure(bench: Bench) -> Iterator[Region]:
    if not (subjects := list(filter(_can_run, _SUBJECTS))):
        print("Skipping budgets: no setting names a MicroPython image.", file=sys.stderr)
        return
    setups = _setups(bench)
    with ThreadPoolExecutor(2) as pool:
        yield "budgets", table(pool.map(lambda subject: _row(subject, setups), subjects))


def _can_run(subject: _Subject) -> bool:
    chip, _, radio = subject.board.partition("-")
    has_emulator = chip == "pico" or "CFPMINE_QEMU" in os.environ
    has_radio = not radio or chip in os.environ.get("CFPMINE_WIFI", "").split()
    return subject.image in os.environ and has_emulator and has_radio


def _setups(bench: Bench) -> dict[str, _Setup]:
    """By the title of their column. The baselines are of the demo's simulated pump house."""
    healthy, _ = write_logs(bench.streams.folder / "budgets")
    names = healthy.with_name("switches.txt")
    with reading.open_source(healthy, reading.Options(columns="pump,heater,door,light")) as source:
        names.write_bytes(b"".join(source.blocks()))
    switches = learn_baseline(names, reading.Options())
    readings = learn_baseline(healthy.with_suffix(".txt"), reading.Options())
    levels = {key: value for key, value in readings.settings.items() if key != "baseline"}
    return {
        "Defaults": ({}, {}),
        "Alerts": (dict(switches.settings), {PATH_ON_BOARD: switches.file}),
        "Readings": (levels, {}),
        "Readings, alerts and summaries": (
            {**readings.settings, "summary": 5},
            {PATH_ON_BOARD: readings.file},
        ),
    }


def _row(subject: _Subject, setups: dict[str, _Setup]) -> Row:
    budgets = {title: _budget(subject, *setup) for title, setup in setups.items()}
    return {"Board": f"`{subject.board}`{subject.remark}", **budgets}


def _budget(subject: _Subject, settings: dict[str, Any], files: dict[str, bytes]) -> object:
    """The broker never answers. The board leaves the same room for it whether it does or not."""
    chip, _, radio = subject.board.partition("-")
    image, esp = os.environ[subject.image], emulation("emulated_esp")
    if radio:
        settings = settings | {"wifi": esp.WIFI, "mqtt": f"mqtt://{esp.BROKER_HOST}/pump"}
    files = emulation("emulated_board").flashed_files(subject.board, settings) | files
    with socket.create_server(("127.0.0.1", 0)) as broker:
        if chip == "pico":
            board = emulation("emulated_pico").EmulatedPico(image, files)
        else:
            port = radio and broker.getsockname()[1]
            board = esp.EmulatedEsp(chip, os.environ["CFPMINE_QEMU"], image, files, broker=port)
        with board:
            board.wait(1)
            with board.connect() as device:
                in_force = device.settings()
    return "no room" if in_force.warning else in_force.memory // KIB
