"""Promises about memory and error, on the real streams and the Unix port."""

import json
import subprocess

import pytest
from cfpmine_host.bundle import FIRMWARE

from tests.soak import soak

SCRIPT = """
import json, micropython, sys
from cfpmine import Miner
text = open(sys.argv[1], "rb").read(1 << 22)
miner = Miner(**json.loads(sys.argv[2]))
micropython.heap_lock()
miner.feed(text)
micropython.heap_unlock()
print(json.dumps(miner.status()))
"""


@pytest.fixture
def status_after(micropython, data):
    """Every stream is fed with the heap locked, so any allocation fails the test."""

    def run(stream, kib, **settings):
        path = data / "streams" / f"{stream}.txt"
        settings = json.dumps(dict(settings, memory=kib * 1024))
        command = [micropython, "-X", "heapsize=20m", "-c", SCRIPT, path, settings]
        status = json.loads(subprocess.check_output(command, env={"MICROPYPATH": str(FIRMWARE)}))
        assert (status["last"], status["refused"]) == (len(path.read_bytes().splitlines()), 0)
        return status

    return run


@pytest.mark.parametrize(
    ("stream", "window", "kib"),
    [
        ("T10k_L5_N1k", 100, 20),
        ("T10k_L5_N1k", 1000, 112),
        ("T10k_L5_N50", 100, 20),
        ("T10k_L5_N50", 500, 88),
        ("retail", 100, 48),
        ("retail", 500, 200),
        ("mushroom", 50, 64),
        ("home", 500, 40),
        ("turbine", 1000, 64),
        ("pump", 200, 72),
        ("room", 100, 76),
    ],
)
def test_it_stays_in_cfp_mine_inside_the_budget(status_after, stream, window, kib):
    assert status_after(stream, kib, window=window)["switches"] == 0


@pytest.mark.parametrize(
    ("stream", "percent"),
    [("pump", 7), ("room", 26), ("retail", 1), ("home", 0.5), ("turbine", 0.5)],
)
def test_the_error_over_a_whole_stream_in_64_kib(status_after, stream, percent):
    status = status_after(stream, 64, algorithm="lc-clostream")
    assert status["first"] == 1
    assert status["error"] <= status["last"] * percent / 100


def test_the_node_limit_costs_a_large_budget_its_tree_but_not_its_window(status_after):
    status = status_after("mushroom", 2000, window=3000)
    assert (status["algorithm"], status["held"]) == ("lc-clostream", 3000)


def test_a_window_of_ten_thousand(status_after):
    status = status_after("turbine", 200, window=10_000)
    assert (status["algorithm"], status["held"]) == ("cfp-mine", status["last"])


@pytest.mark.parametrize(("window", "kib"), [(1, 8), (20, 8), (100, 24)])
def test_a_short_soak(micropython, window, kib):
    assert "verified" in soak(micropython, 100 * window + 2000, window, kib * 1024, seed=4)
