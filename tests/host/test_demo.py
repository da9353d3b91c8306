"""The demo tells its story, and its sample is what its generator makes."""

import re
import subprocess
import sys

from cfpmine_host.demo import SAMPLE, simulate


def test_the_sample_is_the_generators():
    assert SAMPLE.read_text().splitlines(keepends=True)[1:] == list(simulate.week())


def test_the_demo_shows_patterns_a_squeeze_and_the_recovery_and_ends_verified():
    printed = subprocess.check_output(
        [sys.executable, "-m", "cfpmine_host.demo"], stderr=subprocess.STDOUT, text=True
    )
    story = [
        *("Tuesday", "Exact", "floor_lamp, sofa, tv"),
        *("adjusted", "switched to LC-CloStream", "party", "Approximate"),
        *("switched to CFP-Mine", "Sunday", "Exact", "floor_lamp, sofa, tv"),
    ]
    assert re.search(".*".join(story), printed, re.DOTALL), printed
    assert printed.splitlines()[-1].startswith("Verified")
