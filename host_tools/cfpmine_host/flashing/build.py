"""Compile the firmware to the files that go on a board.

The boards' own viper emitters had register faults before MicroPython 1.29, so no source with a
kernel in it is ever compiled there. The pinned mpy-cross writes code that 1.23 and later load.
"""

import json
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path, PurePosixPath

import mpy_cross

from cfpmine_host.bundle import BOARDS, FIRMWARE
from cfpmine_host.errors import InputError
from cfpmine_host.flashing.linking import link
from cfpmine_host.flashing.tightening import MACHINES, tighten

PACKAGE_ON_BOARD = "lib/cfpmine"
_COMPUTERS_ONLY = ("board/unix.py", "generated/wide_*.py")


def compile_module(source: Path, architecture: str, name: str = "cfpmine") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "module.mpy")
        # -O3 leaves out line numbers, which would sit in the board's heap.
        options = [f"-march={architecture}", "-O3", "-s", name, "-o", compiled, source]
        with mpy_cross.run(*options, stderr=subprocess.PIPE, text=True) as compiler:
            _, complaint = compiler.communicate()
        if compiler.returncode:
            raise InputError(f"mpy-cross cannot build {source} for {architecture}: {complaint}")
        mpy = compiled.read_bytes()
        return tighten(mpy, architecture) if architecture in MACHINES else mpy


def build_package(architecture: str, with_names: bool = False) -> dict[str, bytes]:
    """Every module that a board needs, linked and compiled, by its path on the board.

    Freezing needs the name of each module's source, which would otherwise only take heap.
    """
    modules = link(_sources())
    files = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in modules.items():
            is_package = any(other.startswith(f"{name}.") for other in modules)
            path = PurePosixPath("lib", *name.split("."), *["__init__"] * is_package)
            source = Path(folder, f"{path.name}.py")
            source.write_text(text, encoding="utf-8")
            named = f"{path.relative_to('lib')}.py" if with_names else "cfpmine"
            files[f"{path}.mpy"] = compile_module(source, architecture, named)
    return files


def _sources() -> dict[str, Path]:
    return {
        ".".join(path.relative_to(FIRMWARE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in sorted((FIRMWARE / "cfpmine").rglob("*.py"))
        if not any(map(path.match, _COMPUTERS_ONLY))
    }


def write_mip_package(architecture: str, folder: Path) -> Path:
    """Write the compiled library, since neither mip nor a manifest can choose by architecture."""
    modules = {
        path.removeprefix("lib/"): code for path, code in build_package(architecture, True).items()
    }
    description = {"urls": [[path, path] for path in modules], "version": version("cfpmine")}
    files = modules | {"package.json": json.dumps(description, indent=2).encode()}
    files["manifest.py"] = (BOARDS / "manifest.py").read_bytes()
    try:
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return folder / "package.json"
