"""What `cfpmine plan` advises holds over the sample, and a little more does not."""

import json
import random
import re
import shlex

import pytest
from cfpmine_host.device import open_unix_port

REAL_STREAMS = ["home", "turbine", "pump", "room", "retail", "mushroom"]


def advice(cfpmine, path, *words):
    """The settings to flash; the longest window, the longest tree, and the bytes needed."""
    done = cfpmine("plan", path, *words)
    assert done.returncode == 0, done.stderr
    flash = shlex.split(done.stdout.splitlines()[-1])
    assert flash[:3] + flash[4:5] == ["cfpmine", "flash", "--board", "--set"]
    figures = re.search(r"answers: +([\d,]+).*fits: +([\d,]+).*It needs (\d+)", done.stdout, re.S)
    window, tree, kib = (int(figure.replace(",", "")) for figure in figures.groups())
    return dict(word.split("=") for word in flash[5:]), window, tree, kib * 1024


def holds(cfpmine, path, algorithm, window, memory):
    """Whether the miner keeps its whole window, and under `auto` its tree."""
    done = cfpmine(
        *("mine", path, "--window", window, "--memory", memory, "--support", "90%"),
        *("--algorithm", algorithm, "--format", "jsonl"),
    )
    said = map(json.loads, done.stdout.splitlines())
    return not done.returncode and not any(line.get("event") == "switch" for line in said)


@pytest.fixture
def busy_in_the_middle(tmp_path):
    """Simulated: only some of the lines decide what fits."""
    draw = random.Random(1)
    busy = [" ".join(draw.sample("abcdefghijklmnopqrstuvwxyz", 7)) for _ in range(3000)]
    path = tmp_path / "lines.txt"
    path.write_text("\n".join(["a b"] * 3000 + busy + ["c"] * 3000))
    return path


def test_the_longest_windows_are_those_that_the_budget_holds(cfpmine, busy_in_the_middle):
    _, window, tree, _ = advice(cfpmine, busy_in_the_middle, "--board", "pico", "--memory", "16k")
    assert 0 < tree < window < 9000
    for algorithm, longest in (("window", window), ("auto", tree)):
        assert holds(cfpmine, busy_in_the_middle, algorithm, int(0.95 * longest), "16k")
        assert not holds(cfpmine, busy_in_the_middle, algorithm, int(1.05 * longest) + 1, "16k")


@pytest.mark.parametrize(("window", "algorithm"), [(30, "auto"), (1500, "window")])
def test_the_memory_is_what_the_window_needs_and_a_margin(
    cfpmine, busy_in_the_middle, window, algorithm
):
    settings, *_, needed = advice(cfpmine, busy_in_the_middle, "--board=esp32", "--window", window)
    assert (settings["window"], settings["algorithm"]) == (str(window), algorithm)
    assert 1.25 * needed <= int(settings["memory"]) < 1.25 * needed + 1024 < 80 * 1024
    assert holds(cfpmine, busy_in_the_middle, algorithm, window, settings["memory"])
    assert not holds(cfpmine, busy_in_the_middle, algorithm, window, int(0.9 * needed))


@pytest.mark.parametrize("memory", ["16k", "16500"])
def test_the_findings_are_all_in_one_unit(cfpmine, busy_in_the_middle, memory):
    done = cfpmine("plan", busy_in_the_middle, "--board=pico", "--memory", memory)
    assert done.stdout.count(" KiB") == 3 and "bytes" not in done.stdout


def test_a_window_that_does_not_fit_is_said_not_to(cfpmine, busy_in_the_middle):
    done = cfpmine("plan", busy_in_the_middle, "--board=pico", "--memory=16k", "--window=8000")
    assert "A window of 8,000 does not fit" in done.stdout


def test_the_settings_carry_levels_and_step_and_the_firmware_takes_them(cfpmine, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("time,air temp\n10:00,-1.5\n10:05,2.5\n10:10,9.5\n")
    settings, *_ = advice(cfpmine, path, "--board", "pico", "--step", "5m", "--window", "10m")
    assert settings.items() >= {"window": "2", "level.air_temp": "-1.5,2.5", "step": "300"}.items()
    with open_unix_port(settings) as device:
        assert device.settings().step == 300


@pytest.mark.parametrize(
    ("words", "stdin", "status", "message"),
    [
        (["--board", "uno"], "a\n", 2, "pico"),
        (["--board", "esp32-wifi"], "t: 1.5\nt: 2.5\nt: 3.5\n", 2, "no room for levels"),
        (["--board", "pico"], "", 2, "no transactions"),
        (["--board", "pico", "--window", "0"], "a\n", 2, "above 0"),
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
def test_the_advice_holds_on_a_real_stream(cfpmine, data, name):
    path = data / "streams" / f"{name}.txt"
    settings, longest, tree, _ = advice(cfpmine, path, "--board", "pico")
    assert longest >= int(settings["window"]) > tree / 2 >= 25
    assert holds(cfpmine, path, settings["algorithm"], settings["window"], settings["memory"])


def test_a_board_with_leaner_defaults_gets_no_tree_and_the_limits_that_it_lacks(cfpmine, tmp_path):
    path = tmp_path / "wide.txt"
    path.write_text((" ".join(f"s{number}" for number in range(30)) + "\n") * 50)
    lean, usual = (advice(cfpmine, path, "--board", name)[0] for name in ("esp32-wifi", "esp32"))
    assert (lean["algorithm"], lean["max_items"]) == ("window", "30")
    assert usual["algorithm"] == "auto" and "max_items" not in usual
