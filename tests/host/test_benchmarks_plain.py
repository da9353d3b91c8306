"""The plain CFP-Mine is a fair yardstick only if its answers are right."""

from itertools import islice
from random import Random

import pytest
from cfpmine_host.verifier.span import Span

from benchmarks.on_micropython.plain import PlainMiner
from benchmarks.simulate import uniform


@pytest.mark.parametrize("window", [1, 4, 15])
def test_plain_miner_agrees_with_the_verifier_after_every_slide(window):
    stream = [tuple(names) for names in islice(uniform(Random(window), items=10), 150)]
    miner = PlainMiner(window)
    for last, names in enumerate(stream, 1):
        miner.feed(" ".join(names) + "\n")
        found = {frozenset(items): count for items, count in miner.closed()}
        assert found == dict(Span(stream[:last][-window:]).closed(1))
