"""Run tests/firmware on the Unix port: on_unix_port.py FOLDER_OF_MICROPYTHON_UNITTEST

Each module gets a process of its own, so that a crash in a kernel fails that module by name.
"""

import os
import subprocess
import sys
from pathlib import Path

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.runtime import find_micropython

SUITE = Path(__file__).resolve().parent / "firmware"

# unittest.main exits with a bool, and MicroPython takes even False for a failure.
RUNNER = """
import sys, unittest
try:
    unittest.main({!r})
except SystemExit as failed:
    sys.exit(int(failed.value))
"""


def passes(micropython, module, library):
    run = subprocess.run(
        [micropython, "-X", "heapsize=8m", "-c", RUNNER.format(module)],
        env={**os.environ, "MICROPYPATH": f"{FIRMWARE}:{SUITE}:{library}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=300,
    )
    if run.returncode:
        print(f"{run.stdout}\n{module}: FAILED with status {run.returncode}")
    else:
        summary = run.stdout[run.stdout.rindex("Ran ") :]
        print(f"{module}:", *summary.split())
    return run.returncode == 0


if __name__ == "__main__":
    if micropython := find_micropython():
        modules = sorted(path.stem for path in SUITE.glob("test_*.py"))
        results = [passes(micropython, module, Path(sys.argv[1]).resolve()) for module in modules]
        sys.exit(not results or not all(results))
    print("Skipped: this machine has no Unix port with viper. pytest runs the suite on CPython.")
