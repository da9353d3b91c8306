"""Find MicroPython's Unix port: on the PATH, or else from conda-forge.

Run as a module, it links the port into the present virtual environment.
"""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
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
    if _conda_has_viper():
        fetched = user_cache_path("cfpmine") / f"micropython-{_VERSION}" / "bin" / "micropython"
        if not (os.access(fetched, os.X_OK) and fetched.stat().st_size):
            _fetch(fetched.parents[1])
        yield fetched


def _conda_has_viper() -> bool:
    """conda-forge has no build for Windows, and its builds for Arm have no native emitter."""
    return sys.platform in ("linux", "darwin") and os.uname().machine == "x86_64"


def _has_viper(micropython: Path) -> bool:
    """The file that last passed is remembered, so that only a new or changed one is tried."""
    record = user_cache_path("cfpmine") / "probed"
    try:
        stat = micropython.stat()
        identity = f"{_VERSION} {stat.st_dev} {stat.st_ino} {stat.st_size} {stat.st_mtime_ns}"
        with suppress(OSError):
            if record.read_bytes() == identity.encode():
                return True
        subprocess.run([micropython, "-c", _PROBE], capture_output=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return False
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(identity.encode())
    return True


def _fetch(prefix: Path) -> None:
    """Install conda-forge's MicroPython, in the place of whatever is left of an earlier copy."""
    import tempfile

    cache = prefix.parent
    print(f"Fetching MicroPython {_VERSION} from conda-forge into {cache}", file=sys.stderr)
    try:
        shutil.rmtree(prefix, ignore_errors=True)
        cache.mkdir(parents=True, exist_ok=True)
        # Built aside and renamed, so that an interrupted run leaves no half of an install.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _install(Path(scratch, "prefix"), Path(scratch, "downloads"))
            Path(scratch, "prefix").rename(prefix)
    except Exception as error:  # rattler's errors have no common base
        if not prefix.exists():  # else another run got there first
            print(f"That failed: {error}", file=sys.stderr)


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
