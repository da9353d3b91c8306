"""The seeds on both interpreters, seeded mutations of them, and proof that the checks can fail."""

import random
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


@pytest.mark.parametrize("seed", range(4))
def test_spliced_seeds_pass(seed):
    chance = random.Random(seed)
    for _ in range(100):
        data = bytearray(chance.choice(SEEDS)[:128])
        for _ in range(chance.randint(1, 4)):
            donor = chance.choice(SEEDS)
            at, start = chance.randint(2, len(data)), chance.randrange(len(donor))
            data[at : at + chance.randint(0, 4)] = donor[start : start + chance.randint(0, 6)]
        fuzz_oracle.check(bytes(data), observe(bytes(data)))


def test_the_guided_fuzzer_starts(tmp_path):
    """It runs only the seeds, because libFuzzer's own inputs differ from run to run."""
    pytest.importorskip("atheris")
    options = ["--inputs", str(len(SEEDS)), "--corpus", tmp_path]
    command = [sys.executable, Path(__file__).with_name("run.py"), *options]
    run = subprocess.run(command, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout + run.stderr[-4000:]
    assert f"{len(SEEDS)} inputs passed" in run.stdout
