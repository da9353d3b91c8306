"""Find MicroPython's Unix port: on the PATH, or else from conda-forge.

Run as a module, it links the port into the present virtual environment.
"""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from platformdirs import user_cache_path

_VERSION = "1.29"
_OWN_BIN = Path(sys.executable).parent

# Earlier emitters have register faults, and on 64-bit Arm there is no emitter at all.
_PROBE = f"""
import sys
assert sys.implementation.version >= ({_VERSION.replace(".", ", ")})
@micropython.viper
def one() -> int:
    return 1
one()
"""


@functools.cache
def find_micropython() -> Path | None:
    """A Unix port that can run the firmware, or None where there is none to be had."""
    return next(filter(_has_viper, _candidates()), None)


def _candidates() -> Iterator[Path]:
    """Nearest first, so that only a search that gets to the last one downloads anything."""
    for folder in (str(_OWN_BIN), *os.get_exec_path()):
        if found := shutil.which("micropython", path=folder):
            yield Path(found)
    if prefix := _conda_prefix():
        yield prefix / "bin" / "micropython"


def _has_viper(micropython: Path) -> bool:
    try:
        subprocess.run([micropython, "-c", _PROBE], capture_output=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _conda_prefix() -> Path | None:
    """conda-forge's MicroPython in the user's cache folder, installed on first use."""
    cache = user_cache_path("cfpmine")
    prefix = cache / f"micropython-{_VERSION}"
    if prefix.exists():
        return prefix
    print(f"Fetching MicroPython {_VERSION} from conda-forge into {cache}", file=sys.stderr)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Built aside and renamed, so that an interrupted run leaves no half of an install.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _install(Path(scratch, "prefix"), Path(scratch, "downloads"))
            Path(scratch, "prefix").rename(prefix)
    except Exception as error:  # rattler's errors have no common base
        if not prefix.exists():  # else another run got there first
            print(f"That failed: {error}", file=sys.stderr)
            return None
    return prefix


def _install(prefix: Path, downloads: Path) -> None:
    # Imported here because they are slow to load, and needed once on a machine.
    import asyncio

    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"micropython {_VERSION}.*"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    asyncio.run(solve_and_install())


if __name__ == "__main__":
    if not (found := find_micropython()):
        print("No Unix port with viper runs here: the firmware will run on CPython.")
    elif found != (link := _OWN_BIN / "micropython"):
        link.unlink(missing_ok=True)
        link.symlink_to(found.resolve())
