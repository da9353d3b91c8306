"""Compile the firmware to the files that go on a board.

The boards' own viper emitters had register faults before MicroPython 1.29, so no source with a
kernel in it is ever compiled there. The pinned mpy-cross writes code that 1.23 and later load.
"""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.errors import InputError

PACKAGE_ON_BOARD = "lib/cfpmine"


def compile_module(source: Path, architecture: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "module.mpy")
        options = [f"-march={architecture}", "-s", source.name, "-o", compiled, source]
        with mpy_cross.run(*options, stderr=subprocess.PIPE, text=True) as compiler:
            _, complaint = compiler.communicate()
        if compiler.returncode:
            raise InputError(f"mpy-cross cannot build {source} for {architecture}: {complaint}")
        return compiled.read_bytes()


def build_package(architecture: str) -> dict[str, bytes]:
    """Every module of the package, compiled, by its path on the board."""
    package = FIRMWARE / "cfpmine"
    return {
        f"{PACKAGE_ON_BOARD}/{source.relative_to(package).with_suffix('.mpy').as_posix()}": (
            compile_module(source, architecture)
        )
        for source in sorted(package.rglob("*.py"))
    }
