"""Which MicroPython is chosen. Nothing here downloads."""

import os
import shutil
import sys
from types import SimpleNamespace

import pytest
from cfpmine_host import runtime


@pytest.fixture
def find(monkeypatch, tmp_path):
    """Search on a machine with nothing on the PATH but tmp_path, and an empty cache."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(machine="x86_64"))
    monkeypatch.setattr(runtime, "_OWN_BIN", tmp_path / "venv")
    monkeypatch.setattr(runtime, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(runtime, "_install", lambda *_: pytest.fail("a needless download"))
    return runtime.find_micropython.__wrapped__


def test_a_port_on_the_path_is_used(micropython, find, tmp_path):
    (tmp_path / "micropython").symlink_to(micropython)
    assert find() == tmp_path / "micropython"


def test_one_without_viper_is_passed_over_for_a_download(micropython, find, monkeypatch, tmp_path):
    (tmp_path / "micropython").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "micropython").chmod(0o755)
    installs = []

    def install(prefix, downloads):
        installs.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin/micropython").symlink_to(micropython)

    monkeypatch.setattr(runtime, "_install", install)
    assert find() == find() == tmp_path / "cache/micropython-1.29/bin/micropython"
    assert len(installs) == 1


def test_a_failed_download_is_told_and_leaves_nothing(find, monkeypatch, tmp_path, capsys):
    def install(prefix, downloads):
        prefix.mkdir()
        raise RuntimeError("no network")

    monkeypatch.setattr(runtime, "_install", install)
    assert find() is None
    assert "no network" in capsys.readouterr().err
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.parametrize("remains", [None, b""])
def test_a_cache_without_its_binary_is_fetched_again(
    micropython, find, monkeypatch, tmp_path, remains
):
    binary = tmp_path / "cache/micropython-1.29/bin/micropython"
    binary.parent.mkdir(parents=True)
    if remains is not None:
        binary.touch(mode=0o755)

    def install(prefix, downloads):
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin/micropython").symlink_to(micropython)

    monkeypatch.setattr(runtime, "_install", install)
    assert find() == binary and binary.samefile(micropython)


@pytest.mark.parametrize(
    ("platform", "machine"), [("win32", "AMD64"), ("linux", "aarch64"), ("darwin", "arm64")]
)
def test_nothing_is_fetched_where_conda_forge_has_no_viper(find, monkeypatch, platform, machine):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(machine=machine))
    assert find() is None


def test_a_port_is_probed_once_and_again_only_if_it_changes(find, tmp_path):
    port = tmp_path / "micropython"
    port.write_text(f"#!/bin/sh\necho >> {tmp_path}/probes\n")
    port.chmod(0o755)
    assert find() == find() == port and (tmp_path / "probes").read_text() == "\n"
    port.write_text(port.read_text() + "# another version\n")
    assert find() == port and (tmp_path / "probes").read_text() == "\n\n"
