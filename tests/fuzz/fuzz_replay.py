"""Replay inputs on the Unix port, between guard bytes, and judge them as on CPython."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import fuzz_oracle
from cfpmine_host.bundle import FIRMWARE

HERE = Path(__file__).resolve().parent


def replay(micropython, inputs):
    with tempfile.TemporaryDirectory() as folder:
        # The stand-in board is also the base of a TestCase; no more of unittest is needed.
        Path(folder, "unittest.py").write_text("class TestCase: pass\n")
        run = subprocess.run(
            [micropython, "-X", "heapsize=64m", HERE / "replay_guarded.py"],
            env={**os.environ, "MICROPYPATH": f"{FIRMWARE}:{HERE.parent / 'firmware'}:{folder}"},
            input="".join(data.hex() + "\n" for data in inputs).encode(),
            capture_output=True,
        )
    lines = run.stdout.splitlines()
    assert not run.returncode, f"{inputs[len(lines)]!r} ended it: {run.returncode} {run.stderr}"
    for data, line in zip(inputs, lines, strict=True):
        try:
            fuzz_oracle.check(data, json.loads(line))
        except Exception as error:
            error.add_note(f"on the Unix port, with the input {data!r}")
            raise
