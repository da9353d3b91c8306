"""Checkpoints as files: those that were stored once, and the format that the docs define.

The files in checkpoints/ were written by the first release that had them. Never write them anew.
"""

import io
import json
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from cfpmine import Miner
from cfpmine_host.bundle import FIRMWARE
from invariants import check_invariants
from oracle import Dice, as_text, check
from pump_streams import pump_lines, told

STORED = Path(__file__).with_name("checkpoints")


def loaded(name, *sizes, **settings):
    miner = Miner(*sizes, **settings)
    with (STORED / name).open("rb") as file:
        miner.load(file)
    return miner


@pytest.fixture
def run(micropython):
    def run(lines, *settings, status=0):
        command = [micropython, FIRMWARE / "main.py", *settings]
        done = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=60)
        assert done.returncode == status, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()][1:]

    return run


@pytest.mark.parametrize("memory", [8192, 4 << 20])
def test_a_stored_window_and_table_open_whole(memory):
    stream = [*Dice(2).transactions(50, 9, 60), *[["温度=高"]] * 3, [], ["s1"], []]
    miner = loaded("table_v1.checkpoint", 45, memory)
    assert list(miner.transactions()) == stream[-45:]
    table = miner.report(approximate=True)
    assert (table.first, table.error) == (1, 4)
    check(table, stream)


def test_a_stored_alert_stands_until_the_fault_has_passed():
    events = []
    miner = loaded("alerts_v1.checkpoint", 60, 16_000, events.append, algorithm="window")
    assert told(miner.alerts()) == ["raised less mains"]
    miner.feed(as_text(pump_lines(4, 60)))
    assert told(events) == ["cleared less mains"]


def test_a_boards_stored_checkpoint_opens_with_its_gaps(run, tmp_path):
    shutil.copy(STORED / "board_v1.checkpoint", tmp_path / "cfpmine.checkpoint")
    restored, header, *rest = run("!report window\n", f"state={tmp_path}", "level.t=10,15")
    assert (restored["event"], restored["at"], header["gaps"]) == ("restored", 5, [3, 5])
    window = [each["items"] for each in rest if each["type"] == "transaction"]
    assert window == [["door", "t=low"], ["door"], ["t=high"], [], ["door"]]


def test_the_bytes_are_those_of_the_docs():
    miner, file = Miner(5, algorithm="window"), io.BytesIO()
    miner.feed("a\nb\na\na\na\n")
    miner.save(file)
    data = file.getvalue()
    assert data.startswith(b"cfpmine\0\1\0\0\0head")
    [size] = struct.unpack("<I", data[16:20])
    assert json.loads(data[20:][:size]) == {"last": 5, "held": 5, "names": 2, "levels": {}}
    assert data[20 + size : -12] == b"wind\x0a\0\0\0" + bytes.fromhex("0461 0501 0B 0462 0502 0A")
    assert data[-12:] == b"csum" + struct.pack("<II", 4, zlib.crc32(data[:-12]))


def test_the_unix_port_makes_its_folder_and_saves_at_the_end_of_its_input(run, tmp_path):
    state = f"state={tmp_path / 'state'}"
    assert run("door hall\n", state) == []
    restored, support = run("door\n!support door\n", state)
    assert (restored["at"], support["count"]) == (1, 2)


@pytest.mark.parametrize("setting", ["save=5m", "state=no/such/folder"])
def test_the_unix_port_refuses_to_run_with_nowhere_to_save(run, setting):
    [error] = run("", setting, status=2)
    assert "state" in error["message"]


@pytest.mark.parametrize("memory", [6000, 40_000])
def test_a_board_numbers_very_many_names_inside_its_block(monkeypatch, memory):
    monkeypatch.setattr("cfpmine.checkpoint.load.ON_BOARD", True)
    stream = [[f"{line}-{item}" for item in range(10)] for line in range(110)]
    miner, twin, file = Miner(110, 40_000, algorithm="window"), Miner(110, memory), io.BytesIO()
    miner.feed(as_text(stream))
    miner.save(file)
    file.seek(0)
    twin.load(file)
    check_invariants(twin)
    window = list(twin.transactions())
    assert len(window) >= 8 and window == stream[-len(window) :]


@pytest.mark.parametrize("seed", range(12))
def test_any_miner_loads_into_any_other_and_goes_on_truly(seed):
    dice = Dice(seed)

    def pick(*choices):
        return choices[dice.below(len(choices))]

    def any_miner():
        algorithm = pick("auto", "auto", "window", "lc-clostream")
        sizes = pick(1, 10, 30), pick(3600, 5000, 16_000)
        return Miner(*sizes, algorithm=algorithm, epsilon=pick(0, 0.05))

    stream = dice.transactions(60, *pick((5, 50), (8, 60), (100, 3)))
    first, second = any_miner(), any_miner()
    for miner, start, end in ((first, 0, 45), (second, 45, 60)):
        text = as_text(stream[start:end])
        taken = 0
        while taken < len(text):
            taken = miner.take(text, taken, len(text))
        file = io.BytesIO()
        miner.save(file)
        file.seek(0)
        second.load(file)
        for each in (miner, second):
            check_invariants(each)
            check(each.report(2, approximate=True), stream[:end])
