"""Run inputs on the Unix port, between guard bytes, and judge them as on CPython."""

import json
import os
import subprocess
import tempfile
import traceback
from pathlib import Path

import fuzz_oracle
from cfpmine_host.bundle import FIRMWARE

HERE = Path(__file__).resolve().parent
PATIENCE = 120  # Seconds for one process, after which an input is taken to hang.

# Most are loaded only when they are used, which would be too late to guard their buffers.
MODULES = [
    ".".join(path.relative_to(FIRMWARE).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(FIRMWARE.glob("cfpmine/**/*.py"))
    if path.parent.name != "generated" and path.stem != "esp32"
]


def run_guarded(micropython, inputs):
    """A line for each input that ran to its end, and what stopped the next."""
    with tempfile.TemporaryDirectory() as folder:
        # The stand-in board is also the base of a TestCase; no more of unittest is needed.
        Path(folder, "unittest.py").write_text("class TestCase: pass\n")
        file = Path(folder, "inputs")
        file.write_text("".join(data.hex() + "\n" for data in inputs))
        try:
            run = subprocess.run(
                [micropython, "-X", "heapsize=32m", HERE / "replay_guarded.py", file, *MODULES],
                env={**os.environ, "MICROPYPATH": f"{FIRMWARE}:{HERE.parent}/firmware:{folder}"},
                capture_output=True,
                timeout=PATIENCE,
            )
        except subprocess.TimeoutExpired as late:
            return (late.stdout or b"").split(b"\n")[:-1], "it hangs"
    output, _, trace = run.stdout.partition(b"Traceback (most recent call last):\n")
    ending = (trace + run.stderr).decode(errors="replace") or f"status {run.returncode}"
    return output.split(b"\n")[:-1], ending


def faults_on_port(micropython, inputs):
    """Each input that fails, with the reason."""
    while inputs:
        lines, ending = run_guarded(micropython, inputs)
        for data, line in zip(inputs, lines, strict=False):
            try:
                fuzz_oracle.check(data, json.loads(line))
            except Exception:
                yield data, traceback.format_exc()
        if len(lines) < len(inputs):
            yield inputs[len(lines)], ending
        inputs = inputs[len(lines) + 1 :]
