"""Building the firmware, and what `cfpmine flash` says when it cannot go on.

Flashing that succeeds is tested on emulated boards, in tests/boards.
"""

import json
import os
import pty
import re
from dataclasses import asdict
from importlib.metadata import requires

import pytest
import serial
from cfpmine_host.bundle import BOARDS
from cfpmine_host.errors import DeviceError
from cfpmine_host.flashing import ports
from cfpmine_host.flashing.boards import board_names, load_board
from cfpmine_host.flashing.build import build_package
from cfpmine_host.flashing.suitability import Interpreter, check
from packaging.requirements import Requirement
from serial.tools.list_ports_common import ListPortInfo

PICO = load_board("pico")
MPY_ARCHITECTURES = {"armv6m": 4, "xtensawin": 10, "rv32imc": 11}


@pytest.fixture
def silent_port():
    """A serial port with nothing at its other end."""
    ends = pty.openpty()
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


@pytest.fixture
def plug_in(monkeypatch):
    def plug(**vendors):
        found = [ListPortInfo(device, skip_link_detection=True) for device in vendors]
        for port in found:
            port.vid = vendors[port.device]
        monkeypatch.setattr(ports.list_ports, "comports", lambda: found)

    return plug


@pytest.mark.parametrize("name", ["pico", "esp32", "esp32c3"])
def test_the_firmware_builds_to_machine_code_for_each_board(name):
    architecture = load_board(name).architecture
    headers = {code[:3] for code in build_package(architecture).values()}
    native = bytes([ord("M"), 6, MPY_ARCHITECTURES[architecture] << 2 | 3])
    assert headers - {b"M\x06\x00"} == {native}


def test_the_firmware_stays_small_enough_for_a_picos_128_kib_budget():
    """What every board loads, which then takes 66 KiB of a Pico's heap."""
    files = build_package("armv6m")
    always = re.compile("cfpmine/__init__|loop|core|tree|search|inbox")
    assert sum(len(code) for path, code in files.items() if always.search(path)) <= 52 * 1024


@pytest.mark.parametrize("name", board_names())
def test_each_boards_wiring_shows_the_pin_that_it_reads(name):
    wiring = (BOARDS / name / "README.md").read_text()
    assert int(re.search(r"TX -+> GP(?:IO)?(\d+)", wiring)[1]) == load_board(name).settings["rx"]


def test_a_new_board_is_a_folder_and_no_code(cfpmine, tmp_path):
    (tmp_path / "board.json").write_text(json.dumps(asdict(PICO) | {"architecture": "armv7emsp"}))
    done = cfpmine("flash", "--board", tmp_path, "--mip", tmp_path / "out")
    assert done.returncode == 0 and "mpremote mip install" in done.stdout
    listed = json.loads((tmp_path / "out/package.json").read_text())["urls"]
    written = {f"lib/{target}": (tmp_path / "out" / url).read_bytes() for target, url in listed}
    assert written == build_package("armv7emsp", with_names=True)


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        (["--board", "uno"], 2, "choose esp32, esp32-wifi, esp32c3, "),
        (["--board", "broken"], 2, "does not describe a board"),
        (["--board", "pico", "--set", "window"], 2, "is not KEY=VALUE"),
        (["--board", "pico", "--set", "window=5\n!reset"], 2, "is not KEY=VALUE"),
        (["--board", "pico", "--levels-from", "absent.csv"], 2, "absent.csv"),
        (["--board", "pico", "--levels-from", "names.txt"], 2, "no readings"),
        (["--board", "pico", "--step", "5m"], 2, "--set step=5m"),
        (["--board", "pico", "--recent", "5"], 2, "needs a --baseline"),
        (["--board", "pico", "--mip", "out"], 2, "no option but --board"),
        (["--board", "pico"], 3, "does not exist. Plug the board in"),
        (["--board", "esp32", "--set", "wifi=home:a=b"], 3, "only --board esp32-wifi"),
    ],
)
def test_a_mistake_is_met_with_advice(cfpmine, tmp_path, words, status, advice):
    (tmp_path / "names.txt").write_text("door lamp\nlamp\n")
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/board.json").write_text('{"title": "Half a board"}')
    done = cfpmine("flash", *words, "--port", tmp_path / "no-port", cwd=tmp_path)
    assert done.returncode == status
    assert advice in done.stderr and "Traceback" not in done.stderr


def test_a_baseline_may_come_on_standard_input(cfpmine, tmp_path):
    words = ["--board", "pico", "--baseline", "-", "--port", tmp_path / "no-port"]
    done = cfpmine("flash", *words, stdin="door lamp\nlamp\n" * 100)
    assert "the baseline is 200 transactions" in done.stderr


def test_a_busy_port_says_what_to_close(cfpmine, silent_port):
    with serial.Serial(silent_port, exclusive=True):
        done = cfpmine("flash", "--board", "pico", "--port", silent_port)
    assert done.returncode == 3 and "is busy. Close the program" in done.stderr


def test_a_board_without_micropython_says_where_to_get_it(cfpmine, silent_port):
    done = cfpmine("flash", "--board", "pico", "--port", silent_port, "--timeout", 1)
    assert (done.returncode, done.stdout) == (3, "")
    assert "MicroPython does not answer" in done.stderr and PICO.micropython in done.stderr


def test_the_port_is_found_by_its_usb_vendor(plug_in):
    plug_in(built_in=None, arduino=0x2341, pico=0x2E8A)
    assert ports.find_port(PICO) == "pico"


def test_no_board_is_told_with_the_ports_that_there_are(plug_in):
    plug_in(built_in=None, arduino=0x2341)
    with pytest.raises(DeviceError, match=r"no Raspberry Pi Pico found \(.*: arduino\). Plug it"):
        ports.find_port(PICO)


def test_the_user_chooses_between_two_boards(plug_in):
    plug_in(left=0x2E8A, right=0x2E8A)
    with pytest.raises(DeviceError, match="left, right. Choose one with --port"):
        ports.find_port(PICO)


@pytest.mark.parametrize(
    ("board", "found", "advice"),
    [
        ("pico", Interpreter("ESP32", "1.25.0", 0x2B06), "Use --board esp32"),
        ("esp32", Interpreter("ESP32C6", "1.25.0", 0x2B06), "how to add it"),
        ("pico", Interpreter("RP2040", "1.22.2", 0x1206), "1.22.2 on this board cannot load"),
        ("pico", Interpreter("RP2040", "1.18.0", 0), "Install 1.29 from"),
        ("esp32c3", Interpreter("ESP32C3", "1.23.0", 0x0306), "Install 1.29 from"),
    ],
)
def test_an_unsuitable_chip_or_version_is_refused(board, found, advice):
    with pytest.raises(DeviceError, match=advice):
        check(found, load_board(board))


def test_only_the_series_of_mpremote_whose_internals_we_know_is_accepted():
    (wanted,) = (r for r in map(Requirement, requires("cfpmine")) if r.name == "mpremote")
    assert "1.29.1" in wanted.specifier and "1.30.0" not in wanted.specifier
