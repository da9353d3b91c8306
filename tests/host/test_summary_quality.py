"""A summary finds what was planted, invents nothing, and copes with the extremes of size."""

import json
import subprocess
from random import Random

import numpy
import pytest
from cfpmine_host import mine
from cfpmine_host.bundle import FIRMWARE, defaults
from kernels.query import cover

from benchmarks.summary import NOISES, SHARES, trial

pytestmark = pytest.mark.usefixtures("micropython")

LONG_WINDOW = """
import json
from cfpmine import Miner
miner = Miner(10_000_000, 50_000_000, algorithm="window")
line = " ".join(chr(code) for code in range(192, 280)).encode() + b"\\n"
for text in (line * 1000, b"-\\n" * 1000, b"x1 x2\\n" * 500):
    for _ in range(4000):
        miner.feed(text)
print(json.dumps([(len(each.items), each.count) for each in miner.report(summary=5)]))
"""


def test_it_finds_planted_patterns_and_little_else():
    dice = Random(1)
    trials = [trial(*noise, SHARES, dice) for noise in [*NOISES.values()] * 3]
    found, others = zip(*trials, strict=True)
    assert sum(found) >= 0.95 * len(SHARES) * len(found) and sum(others) <= 2


@pytest.mark.parametrize("noise", NOISES)
def test_noise_gives_none(noise):
    assert trial(*NOISES[noise], (), Random(2)) == (0, 0)


def test_a_pattern_is_found_among_a_hundred_thousand_names():
    dice = Random(3)
    lines = [[f"n{line}-{n}" for n in range(10)] for line in range(10_000)]
    for line in dice.sample(lines, 20):
        line += ["a", "b", "c"]
    assert [(each.items, each.count) for each in mine(lines, summary=10)] == [(("a", "b", "c"), 20)]


def test_rows_of_500_readings_give_their_states_and_a_count_by_chance_of_nothing():
    lines = [[f"c{n}={state}" for n in range(500)] for state in "aabbbc" * 50]
    found = [(len(each.items), each.count, each.expected) for each in mine(lines, summary=10)]
    assert sorted(found) == [(500, 50, 0), (500, 100, 0), (500, 150, 0)]


def test_the_pumps_log_shows_low_flow_with_the_anomaly(data):
    found = [each.items for each in mine(data / "logs/pump.csv", summary=10)]
    assert ("Volume Flow RateRMS=low", "anomaly") in found[:3]


def test_the_greatest_gain_on_a_board_is_worked_out_in_32_bits():
    """A count gains most if it is 1/e of the window, and then each item costs one nat."""
    count = int(defaults.MOST_BOARD_WINDOW / numpy.e)
    nats = defaults.MOST_PER_LINE - 1
    with numpy.errstate(over="raise"):
        gain = cover._gain(numpy.int32(count), numpy.int32(nats * cover.NAT))
    assert gain / cover.GAIN_UNIT == pytest.approx(count * nats**2 / (nats + 2), rel=1e-4)
    assert gain < cover._MOST_GAIN


def test_a_gain_beyond_a_word_does_no_harm(micropython):
    command = [micropython, "-X", "heapsize=64m", "-c", LONG_WINDOW]
    printed = subprocess.check_output(command, env={"MICROPYPATH": str(FIRMWARE)})
    assert json.loads(printed) == [[88, 4_000_000], [2, 2_000_000]]
