"""The seeds on both interpreters, seeded mutations of them, and proof that the checks can fail."""

import socket
import subprocess
import sys
from pathlib import Path

import fuzz_oracle
import pytest
from cfpmine_host.runtime import find_micropython
from fuzz_mutations import mutations
from fuzz_replay import faults_on_port
from fuzz_seeds import SEEDS, WITH_ALERTS
from fuzz_targets import TARGETS, observe


@pytest.fixture(scope="module")
def micropython():
    return find_micropython() or pytest.skip("this machine has no Unix port with viper")


def an_input(target, text):
    return bytes([[name for name, _ in TARGETS].index(target), 15]) + text


def test_the_seeds_and_their_mutations_pass_on_cpython():
    for data in [*SEEDS, *mutations(SEEDS, 1, 150)]:
        fuzz_oracle.check(data, observe(data))


def test_the_seeds_and_their_mutations_pass_on_the_unix_port(micropython):
    assert not [*faults_on_port(micropython, [*SEEDS, *mutations(SEEDS, 2, 2000)])]


@pytest.mark.parametrize(
    ("target", "text", "other"),
    [
        ("feed", b"a b", b"ab"),
        ("checkpoint", WITH_ALERTS, WITH_ALERTS.replace(b"\x04b", b"\x04c")),
        ("broker", b"mqtt://a:b@c", b"mqtt://a@c"),
    ],
)
def test_the_oracle_notices_an_input_read_wrongly(target, text, other):
    seen = observe(an_input(target, other))
    with pytest.raises(AssertionError):
        fuzz_oracle.check(an_input(target, text), seen)


def test_no_setting_makes_a_target_use_the_network(monkeypatch):
    calls = []
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *arguments: calls.append(arguments))
    seen = observe(an_input("console", b"!try mqtt=mqtt://localhost/pump\n!mqtt"))
    assert b"connecting" in bytes.fromhex(seen["turns"][-1]["said"]) and not calls


def test_both_stages_start(tmp_path, micropython):
    """The guided one runs only the seeds, because libFuzzer's own inputs differ from run to run."""
    pytest.importorskip("atheris")
    options = ["--guided", "1", "--inputs", "20", "--seed", "1", "--corpus", tmp_path]
    command = [sys.executable, Path(__file__).with_name("run.py"), *options]
    run = subprocess.run(command, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout + run.stderr[-4000:]
    assert "guided inputs passed" in run.stdout and "and 20 mutations" in run.stdout
