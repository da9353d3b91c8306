"""The page's time axis, and the counts that are drawn along it."""

import random
from datetime import datetime, timedelta
from itertools import accumulate, pairwise

import pytest
from cfpmine_host import reading
from cfpmine_host.output.timeline import ClockTimeline, Timeline
from cfpmine_host.output.tracks import Track, count_in
from cfpmine_host.protocol import Itemset

EPOCH = datetime(2024, 3, 14, 9, 50)
SECOND = 1_000_000


@pytest.mark.parametrize("seed", range(40))
def test_slices_take_each_transaction_once_and_in_order(seed):
    chance = random.Random(seed)
    step = 10 ** chance.randrange(14)
    pauses = [0, step, step, step, chance.randrange(step * 3)] * 30 + [step * 500] * (seed % 4)
    times = list(accumulate([step, step, *chance.choices(pauses, k=chance.randrange(600))]))
    time = ClockTimeline(times, EPOCH)
    slices = time.slices(50)
    assert sum(each.transactions for each in slices) == len(times)
    edges = [edge for each in slices for edge in (each.left, each.right)]
    assert edges == sorted(edges) and (edges[0], edges[-1]) == (0, 100)
    places = [tick.place for tick in time.ticks(5)]
    assert places and 0 <= places[0] and places[-1] <= 100
    assert all(right - left >= 16 for left, right in pairwise(places))


@pytest.mark.parametrize(
    ("step", "labels"),
    [
        (timedelta(seconds=1), ["09:50:00 Thu 14 Mar", "09:50:30", "09:51:00", "09:51:30"]),
        (timedelta(minutes=10), ["12:00 Thu 14 Mar", "18:00", "00:00 Fri 15 Mar"]),
        (timedelta(hours=2), ["Sat 16 Mar 2024", "Mon 18", "Wed 20", "Fri 22"]),
        (timedelta(days=4), ["Apr 2024", "Jul", "Oct", "Jan 2025", "Apr"]),
    ],
)
def test_ticks_fall_on_round_times(step, labels):
    time = ClockTimeline([n * int(step.total_seconds()) * SECOND for n in range(100)], EPOCH)
    assert [f"{tick.label} {tick.below}".strip() for tick in time.ticks(5)] == labels


def test_only_long_pauses_are_cut_out():
    seconds = [*range(1000), *range(1020, 2000), *range(90_000, 91_000)]
    (gap,) = ClockTimeline([each * SECOND for each in seconds], EPOCH).gaps
    assert (gap.start - EPOCH, gap.end - EPOCH) == (timedelta(0, 2000), timedelta(0, 90_000))


def test_a_pattern_is_counted_by_its_whole_names():
    lists = [["a", "whole milk"], ["aa", "whole milk"], ["whole milk", "b", "a"], ["a", "milk"]]
    track = Track(Itemset(("a", "whole milk"), 2, 2))
    with reading.open_source(lists, reading.Options()) as source:
        count_in(source, [track], Timeline(0, 4))
    assert track.at_least == [(0, 25, 1), (25, 50, 0), (50, 75, 1), (75, 100, 0)]
