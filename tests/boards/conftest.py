"""Emulated boards. Images and QEMU come from settings; a test that lacks one is skipped."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from emulated_board import PATIENCE, flashed_files
from emulated_esp import EmulatedEsp
from emulated_pico import EmulatedPico
from mosquitto import broker, witness  # noqa: F401


def path_setting(name):
    return Path(os.environ.get(name) or pytest.skip(f"{name} is not set; see docs/boards.md"))


@pytest.fixture
def streams():
    return path_setting("CFPMINE_DATA") / "streams"


@pytest.fixture(params=["pico", "esp32", "esp32c3"])
def chip(request):
    return request.param


@pytest.fixture
def boot(request):
    """Boots the named board with the given files on it, and by default with none."""

    def emulator(board, files):
        name, _, radio = board.partition("-")
        image = path_setting(f"CFPMINE_{name.upper()}_IMAGE")
        if name != "pico":
            watchdogs = bool(request.node.get_closest_marker("watchdogs"))
            if radio and name not in os.environ.get("CFPMINE_WIFI", "").split():
                pytest.skip(f"CFPMINE_WIFI does not name {name}; see docs/boards.md")
            broker = radio and request.getfixturevalue("broker").port
            return EmulatedEsp(name, path_setting("CFPMINE_QEMU"), image, files, watchdogs, broker)
        if not (shutil.which("node") and Path(__file__).with_name("node_modules").is_dir()):
            pytest.skip("needs Node.js, and `npm ci` in tests/boards")
        return EmulatedPico(image, files)

    with ExitStack() as running:
        yield lambda name, files=None: running.enter_context(emulator(name, files))


@pytest.fixture
def boot_flashed(boot):
    """Boots a board on which the firmware is already in place, as copying it is slow."""

    def run(name, files=None, **settings):
        running = boot(name, flashed_files(name, settings) | (files or {}))
        running.wait(1)
        return running

    return run


@pytest.fixture
def shell():
    """Runs an installed command, checks its exit status and returns all that it printed."""

    def run(program, *words, status=0):
        done = subprocess.run(
            [Path(sys.executable).with_name(program), *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    return run


@pytest.fixture
def flash(shell):
    def run(board, *words, status=0):
        options = ["--board", board.name, "--port", board.url, "--timeout", PATIENCE]
        return shell("cfpmine", "flash", *options, *words, status=status)

    return run
