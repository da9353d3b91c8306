"""The kernels' source and the code that is generated from it must mean the same."""

import ast
import random
from types import SimpleNamespace

import pytest
import uctypes
from cfpmine import Miner, OutOfRoom, limits
from cfpmine.board import inbox, link
from cfpmine.memory import block
from cfpmine.parse import sensors
from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.expander.modules import GENERATED, generate
from fake_board import Board, sealed
from invariants import check_invariants, source_of
from micropython import ptr16, ptr32
from oracle import Dice, as_text, check
from pump_streams import pump_lines
from sketch_lines import DESCRIPTION, LONG, SAME, VARIED

SOURCES = [path for path in FIRMWARE.rglob("*.py") if GENERATED not in path.parents]


def test_the_generated_modules_are_up_to_date():
    on_disk = {path.name: path.read_text(encoding="utf-8") for path in GENERATED.glob("*.py")}
    assert on_disk == generate(), "run `make kernels`"


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(FIRMWARE)))
def test_no_function_is_fifty_lines_long(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.FunctionDef):
            assert node.end_lineno - node.lineno + 1 < 50, node.name


def unexpanded(*names):
    """In place of load_kernels: the source itself, under the names that the generated code has."""
    modules = source_of("wide" if names[0].startswith("wide") else "narrow").MODULES
    kernels = {kernel.__name__: kernel for module in modules for kernel in module.kernels}
    constants = {name: value for module in modules for name, value in module.constants.items()}
    return SimpleNamespace(**kernels, **constants)


def use_the_source(monkeypatch):
    for module in (block, sensors, inbox, link):
        monkeypatch.setattr(module, "load_kernels", unexpanded)


def life(algorithm, memory, window):
    """All that a miner says in a varied life, and its bytes at the end of each stage."""
    random.seed(1)
    dice = Dice(3)
    said, stream = [], []
    miner = Miner(window, memory, said.append, algorithm=algorithm, levels={"t": ("-1.5", "2e1")})
    calm = [line for line in dice.transactions(20, 4, 50) for _ in range(1 + dice.below(3))]
    wide = dice.transactions(3, 36, 90) + dice.transactions(14, 80, 4)
    for stage in (calm, wide, dice.transactions(14, 9, 70), [["é", 'a"b']] * 3, calm):
        stream += stage
        try:
            miner.feed(as_text(stage) + b"# note\n\xff\n")
        except OutOfRoom:
            said.append("out of room")
        miner.adjust()
        check_invariants(miner)
        check(miner.report(3), stream)
        said += miner.report(approximate=True, top=5, min_size=2, containing=["s1"])
        said += [miner.support(["s2"]).count, *miner.transactions(), miner.status()]
        said.append(bytes(miner._engine.block.data))
    if algorithm != "lc-clostream":
        miner.feed(b"x y z\n-\n" * window)
        said += [*miner.report(summary=2), bytes(miner._engine.block.data)]
    miner.reset()
    miner.add(["t=-1.50", "t=+0.021e3", "t=x"])
    return [*said, *miner.transactions()]


@pytest.mark.parametrize(
    ("algorithm", "memory", "wide"),
    [
        ("auto", 7000, False),
        ("auto", 20_000, False),
        ("auto", 14_000, True),
        ("lc-clostream", 7000, False),
        ("window", 8000, False),
        ("window", 16_000, True),
    ],
)
def test_a_miner_is_the_same_to_the_byte_in_both_forms(monkeypatch, algorithm, memory, wide):
    monkeypatch.setattr("gc.collect", lambda: 0)
    if wide:
        monkeypatch.setattr(limits, "_WIDE_MEMORY", 0)
    expanded = life(algorithm, memory, 14)
    use_the_source(monkeypatch)
    assert life(algorithm, memory, 14) == expanded


def life_with_readings():
    """What a miner makes of every style of line, first one by one and then in steps."""
    random.seed(1)
    said = []
    for stepped in (False, True):
        miner = Miner(99, 9000, said.append, algorithm="window", stepped=stepped, **DESCRIPTION)
        for line in [*SAME, *(line for line, *_ in VARIED), LONG]:
            miner.feed(f"{line}\ntemp=-1e3\n")
            miner.end_step()
        said += [*miner.transactions(), miner.status(), bytes(miner._engine.block.data)]
    return said


def test_readings_are_the_same_to_the_byte_in_both_forms(monkeypatch):
    expanded = life_with_readings()
    use_the_source(monkeypatch)
    assert life_with_readings() == expanded
    assert ["door", "temp=mid"] in expanded


def life_with_alerts():
    """A baseline is learnt. Then a pairing breaks, among more new items than there is room for."""
    random.seed(1)
    said = []
    miner = Miner(64, 30_000, said.append, algorithm="window", recent=8)
    miner.feed(as_text([[f"rare{number}" for number in range(32)], *pump_lines(1, 63)]))
    said.append(miner.learn_baseline())
    for number, line in enumerate(pump_lines(2, 16, "reversed") + pump_lines(3, 24)):
        miner.add(line + [f"id{number}-{part}" for part in range(number % 9 * 2)])
    return [*said, bytes(miner._watch.data)]


def test_alerts_are_the_same_to_the_byte_in_both_forms(monkeypatch):
    expanded = life_with_alerts()
    use_the_source(monkeypatch)
    for module in ("learning", "table"):
        monkeypatch.setattr(f"cfpmine.alerts.{module}.load_kernels", unexpanded)
    assert life_with_alerts() == expanded
    assert [each["state"] for each in expanded[:-1] if "state" in each] == ["raised", "cleared"]


def test_the_inbox_is_the_same_in_both_forms(monkeypatch):
    def run():
        board = Board()
        board.setUp()
        try:
            board.boot(uart=1, checked=1)
            said = board.receive(sealed(b"a b", 0) + b"junk\r\n" + sealed(b"c", 5))
            return said + board.type(b'd\x05 e\n2}\n{"type":1}\n{a}\n!report 1 window\n')
        finally:
            board.tearDown()

    expanded = run()
    use_the_source(monkeypatch)
    assert run() == expanded
    assert {"type": "event", "event": "lost", "lines": 4} in expanded


def test_the_stand_in_pointers_catch_what_viper_would_not():
    buffer = bytearray(16)
    address = uctypes.addressof(buffer)
    ptr32(address + 4)[2] = 1
    assert buffer[12] == 1
    for pointer, offset, index in ((ptr16, 1, 0), (ptr32, 2, 0), (ptr32, 4, 3), (ptr16, -2, 0)):
        with pytest.raises(IndexError):
            pointer(address + offset)[index]
    with pytest.raises(ValueError):
        ptr16(address)[0] = 1 << 16
