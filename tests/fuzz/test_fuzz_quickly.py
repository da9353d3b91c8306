"""The seeds on both interpreters, a short guided run, and proof that the checks can fail."""

import subprocess
import sys
from pathlib import Path

import fuzz_oracle
import pytest
from cfpmine_host.runtime import find_micropython
from fuzz_replay import replay
from fuzz_seeds import SEEDS
from fuzz_targets import observe


def test_the_seeds_pass_on_cpython():
    for data in SEEDS:
        fuzz_oracle.check(data, observe(data))


def test_the_seeds_pass_on_the_unix_port_between_guard_bytes():
    replay(find_micropython() or pytest.skip("this machine has no Unix port with viper"), SEEDS)


def test_the_oracle_notices_a_line_read_wrongly():
    with pytest.raises(AssertionError):
        fuzz_oracle.check(b"\0\0a b\n", observe(b"\0\0ab\n"))


def test_a_short_guided_run_finds_nothing(tmp_path):
    pytest.importorskip("atheris")
    options = ["--inputs", "500", "--seed", "1", "--corpus", tmp_path]
    command = [sys.executable, Path(__file__).with_name("run.py"), *options]
    run = subprocess.run(command, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout + run.stderr[-4000:]
    assert "500 inputs passed" in run.stdout
