"""What `cfpmine plan` advises stays exact, and a little more does not."""

import json
import random
import re
import shlex

import pytest
from cfpmine_host.device import open_unix_port

REAL_STREAMS = ["home", "turbine", "pump", "room", "retail", "mushroom"]


def advice(cfpmine, path, *words):
    done = cfpmine("plan", path, *words)
    assert done.returncode == 0, done.stderr
    flash = shlex.split(done.stdout.splitlines()[-1])
    assert flash[:3] + flash[4:5] == ["cfpmine", "flash", "--board", "--set"]
    needed = int(re.search(r"It needs (\d+) KiB", done.stdout)[1]) * 1024
    return dict(word.split("=") for word in flash[5:]), needed


def stays_exact(cfpmine, path, window, memory):
    done = cfpmine(
        *("mine", path, "--window", window, "--memory", memory, "--support", "90%"),
        *("--format", "jsonl"),
    )
    assert done.returncode == 0, done.stderr
    said = [json.loads(line) for line in done.stdout.splitlines()]
    reports = [line for line in said if line["type"] == "report"]
    return reports[-1]["exact"] and not any(line.get("event") == "switch" for line in said)


@pytest.fixture
def busy_at_the_end(tmp_path):
    """Simulated: only the last lines decide what fits."""
    draw = random.Random(1)
    lines = ["a b"] * 300 + [" ".join(draw.sample("abcdefghijklmnop", 7)) for _ in range(200)]
    path = tmp_path / "lines.txt"
    path.write_text("\n".join(lines))
    return path


def test_the_window_is_the_largest_that_stays_exact(cfpmine, busy_at_the_end):
    settings, needed = advice(cfpmine, busy_at_the_end, "--board", "pico", "--memory", "16k")
    window = int(settings["window"])
    assert needed <= int(settings["memory"]) == 16 * 1024
    assert stays_exact(cfpmine, busy_at_the_end, window, needed)
    assert not stays_exact(cfpmine, busy_at_the_end, window + 1, settings["memory"])


def test_the_memory_is_the_least_for_a_window(cfpmine, busy_at_the_end):
    settings, needed = advice(cfpmine, busy_at_the_end, "--board", "esp32", "--window", 30)
    assert settings["window"] == "30"
    assert stays_exact(cfpmine, busy_at_the_end, 30, needed)
    assert not stays_exact(cfpmine, busy_at_the_end, 30, needed - 1024)


def test_the_settings_carry_levels_and_step_and_the_firmware_takes_them(cfpmine, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("time,air temp\n10:00,-1.5\n10:05,2.5\n10:10,9.5\n")
    settings, _ = advice(cfpmine, path, "--board", "pico", "--step", "5m")
    expected = {"window": "3", "memory": "131072", "level.air_temp": "-1.5,2.5", "step": "300"}
    assert settings == expected
    with open_unix_port(settings) as device:
        assert device.settings().step == 300


@pytest.mark.parametrize(
    ("words", "stdin", "status", "message"),
    [
        (["--board", "uno"], "a\n", 2, "pico"),
        (["--board", "pico"], "", 2, "no transactions"),
        (["--board", "pico", "--memory", "1m"], "a\n", 2, "has room for"),
        (["--board", "pico", "--memory", "1k"], "a\n", 3, "raise --memory"),
    ],
)
def test_what_cannot_be_planned_is_refused(cfpmine, words, stdin, status, message):
    done = cfpmine("plan", "-", *words, stdin=stdin)
    assert done.returncode == status
    assert message in done.stderr


@pytest.mark.parametrize(
    "name", [REAL_STREAMS[0], *(pytest.param(n, marks=pytest.mark.slow) for n in REAL_STREAMS[1:])]
)
def test_the_advice_stays_exact_on_a_real_stream(cfpmine, data, name):
    path = data / "streams" / f"{name}.txt"
    settings, _ = advice(cfpmine, path, "--board", "pico")
    assert int(settings["window"]) >= 50
    assert stays_exact(cfpmine, path, settings["window"], settings["memory"])
