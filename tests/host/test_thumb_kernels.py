"""Every kernel that goes on a Pico does the same after tightening, on calls that a miner made."""

import random
from collections import Counter, defaultdict
from importlib import import_module

import pytest
import uctypes
from cfpmine import Miner, OutOfRoom
from cfpmine_host.expander.modules import GENERATED
from cortex_m0 import DATA, as_built_and_tightened
from fake_board import Board, sealed
from oracle import as_text
from test_checkpoints import CALM, DENSE, fed, loaded, saved
from test_kernel_source import life, life_with_alerts, life_with_readings

SOURCES = [path for path in sorted(GENERATED.glob("*.py")) if not path.name.startswith("wide_")]
EARLY_CALLS = 40  # of each kernel are all kept, and later ones ever more rarely


def snapshot(arguments):
    """The arguments and the buffers that they point into, laid out from DATA."""
    data, places, numbers = b"", {}, []
    for argument in arguments:
        buffer, offset = divmod(argument, uctypes._SPAN)
        if buffer > 0:
            view = uctypes._bytes[buffer]
            if id(view.obj) not in places:
                places[id(view.obj)] = DATA + len(data)
                data += bytes(view) + bytes(16 - len(view) % 4)
            argument = places[id(view.obj)] + offset
        numbers.append(argument)
    return numbers, data


def record(monkeypatch, names):
    """From now on, notes the input of calls of the kernels, and what CPython made of it."""
    calls = defaultdict(list)
    counts, dice = Counter(), random.Random(1)

    def recording(name, kernel):
        def call(*arguments):
            counts[name] += 1
            if dice.randrange(counts[name]) >= EARLY_CALLS:
                return kernel(*arguments)
            with uctypes.lent(arguments) as addresses:
                before = snapshot(addresses)
                result = kernel(*addresses)
                calls[name].append((*before, result, snapshot(addresses)[1]))
            return result

        return call

    for module in [import_module(f"cfpmine.generated.{path.stem}") for path in SOURCES]:
        for name in names & vars(module).keys():
            monkeypatch.setattr(module, name, recording(name, getattr(module, name)))
    return calls


def live_a_varied_life():
    life("auto", 7000, 14)
    life("auto", 20_000, 14)
    life("lc-clostream", 7000, 14)
    life("window", 8000, 14)
    life_with_readings()
    life_with_alerts()
    loaded(saved(fed(DENSE + CALM, 45, 5000)), 40, 4500)
    loaded(saved(fed(DENSE, 45, 5000)), 45, 5000)
    miner = Miner(100, 6000, algorithm="window")
    with pytest.raises(OutOfRoom):
        miner.feed(as_text([f"{line}-{item}" for item in range(20)] for line in range(30)))
    board = Board()
    board.setUp()
    try:
        board.boot(uart=1, checked=1)
        board.receive(sealed(b"a b", 0) + b"junk\r\n" + sealed(b"c", 5))
        board.receive(b"x" * 20_000 + b"\n")
        board.type(b'd\x05 e\n2}\n{"type":1}\n{a}\n!report 1 window\n')
    finally:
        board.tearDown()


def test_every_kernel_does_what_it_did(monkeypatch):
    monkeypatch.setattr("gc.collect", lambda: 0)
    built, tightened = as_built_and_tightened(*SOURCES)
    calls = record(monkeypatch, built.functions.keys())
    live_a_varied_life()
    assert calls.keys() == built.functions.keys(), "the life must call every kernel"
    for name, made in calls.items():
        for arguments, data, result, data_after in made:
            outcome = built.call(name, arguments, data)
            assert tightened.call(name, arguments, data) == outcome, name
            assert outcome.data == data_after and result in (None, outcome.result), name
    assert tightened.code_size < 0.55 * built.code_size
