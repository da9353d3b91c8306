"""Emulated boards. Images and QEMU come from settings; a test that lacks one is skipped."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from emulated_esp import EmulatedEsp
from emulated_pico import EmulatedPico


def path_setting(name):
    return Path(os.environ.get(name) or pytest.skip(f"{name} is not set; see docs/boards.md"))


@pytest.fixture
def streams():
    return path_setting("CFPMINE_DATA") / "streams"


@pytest.fixture
def boot_pico():
    """Boots a Pico with the given files on it."""
    image = path_setting("CFPMINE_PICO_IMAGE")
    if not (shutil.which("node") and Path(__file__).with_name("node_modules").is_dir()):
        pytest.skip("needs Node.js, and `npm ci` in tests/boards")
    with ExitStack() as running:
        yield lambda files=None: running.enter_context(EmulatedPico(image, files))


@pytest.fixture(params=["pico", "esp32", "esp32c3"])
def board(request):
    """Each chip in turn, with nothing on it but MicroPython."""
    name = request.param
    if name == "pico":
        yield request.getfixturevalue("boot_pico")()
    else:
        image = path_setting(f"CFPMINE_{name.upper()}_IMAGE")
        with EmulatedEsp(name, path_setting("CFPMINE_QEMU"), image) as esp:
            yield esp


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
        options = ["--board", board.name, "--port", board.url]
        return shell("cfpmine", "flash", *options, *words, status=status)

    return run
