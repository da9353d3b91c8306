"""Real streams through the command, every report verified. `pytest -m slow` runs the rest."""

import json

import pytest

# Supports that keep a report on 200 lines to a sensible size.
SUPPORTS = {
    "home": "2%",
    "turbine": "2%",
    "pump": "10%",
    "room": "30%",
    "retail": "2%",
    "mushroom": "40%",
    "T10k_L5_N1k": "1%",
    "T10k_L5_N50": "3%",
}
QUICK = {("home", "16k"), ("pump", "16k"), ("retail", "32k"), ("turbine", "64k")}


def verified(cfpmine, data, stream, options):
    """The headers of the reports on a stream, and the notes."""
    path = data / "streams" / f"{stream}.txt"
    run = cfpmine("mine", path, "--verify", "--format", "jsonl", *options.split())
    assert run.returncode == 0 and "Verified" in run.stderr, run.stderr
    headers = [json.loads(line) for line in run.stdout.splitlines() if '"type":"report"' in line]
    assert headers[-1]["last"] == len(path.read_bytes().splitlines())
    return headers, run.stderr


@pytest.mark.parametrize("stream", SUPPORTS)
def test_every_closed_itemset_of_a_small_window(cfpmine, data, stream):
    options = "--window 100 --memory 200k --support 1 --every 500"
    headers, _ = verified(cfpmine, data, stream, options)
    assert all(header["exact"] for header in headers)


@pytest.mark.parametrize("kind", ["", "--approximate"])
@pytest.mark.parametrize(
    "stream, memory",
    [
        pytest.param(stream, memory, marks=() if (stream, memory) in QUICK else pytest.mark.slow)
        for stream in SUPPORTS
        for memory in ("16k", "32k", "64k")
    ],
)
def test_a_tight_budget_keeps_every_promise(cfpmine, data, stream, memory, kind):
    options = f"--window 200 --every 250 --memory {memory} --support {SUPPORTS[stream]} {kind}"
    verified(cfpmine, data, stream, options)


@pytest.mark.parametrize("narrowing", ["--support 1%", "--top 15 --min-size 3"])
def test_the_whole_stream_in_a_fixed_table(cfpmine, data, narrowing):
    options = f"--algorithm lc-clostream --memory 32k --epsilon 0 {narrowing}"
    (header,), _ = verified(cfpmine, data, "turbine", options)
    assert header["first"] == 1 and header["error"] > 0
