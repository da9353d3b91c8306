"""The demo tells its story, and its sample is what its generator makes."""

import re
import subprocess
import sys

from cfpmine_host.demo import SAMPLE, simulate


def test_the_sample_is_the_generators():
    assert SAMPLE.read_text().splitlines(keepends=True)[1:] == list(simulate.week())


def test_the_demo_catches_the_fault_shows_a_squeeze_and_ends_verified(tmp_path):
    command = [sys.executable, "-m", "cfpmine_host.demo"]
    printed = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, cwd=tmp_path)
    story = [
        *("Alert at 2026-03-05 Thu 10:[2-5]", "flow=low and pump", "Cleared at 2026-03-05 Thu 14:"),
        *("Summary", "flow=high, pump", "1 alert,", "Verified"),
        *("switched to LC-CloStream", "party", "Approximate"),
        *("switched to CFP-Mine", "Sunday", "Exact", "floor_lamp, sofa, tv"),
    ]
    assert re.search(".*".join(story), printed, re.DOTALL), printed
    assert printed.splitlines()[-1].startswith("Verified")
