"""Tightening on viper code that is made to be awkward, and on what it must refuse."""

import random
from struct import pack

import pytest
import unicorn
from cfpmine_host.flashing.build import compile_module
from cfpmine_host.flashing.tightening import tighten
from cfpmine_host.flashing.tightening.instructions import (
    Instruction,
    UnknownForm,
    jump,
    label,
    move,
)
from cfpmine_host.flashing.tightening.thumb.decoding import decode
from cfpmine_host.flashing.tightening.thumb.encoding import encode
from cortex_m0 import DATA, NAME_ERROR, TYPE_ERROR, CortexM0, as_built_and_tightened
from viper_author import CONSTANTS, Author


@pytest.fixture
def load(tmp_path):
    def load(*functions):
        source = tmp_path / "module.py"
        source.write_text("".join(f"@micropython.viper\ndef {each}\n" for each in functions))
        return as_built_and_tightened(source)

    return load


@pytest.mark.parametrize("seed", range(2))
def test_random_functions_do_what_they_did(load, seed):
    lengths = {f"f{number}": 20 if number == 0 else 4 for number in range(8)}
    functions = [Author(f"{seed}{name}").function(name, lengths[name]) for name in lengths]
    built, tightened = load("other(x: int, y: int) -> int: return x - 3 * y", *functions)
    dice = random.Random(seed)
    for name in [*lengths] * 8:
        call = name, [dice.choice(CONSTANTS), DATA, dice.choice(CONSTANTS)], dice.randbytes(2560)
        assert tightened.call(*call) == built.call(*call), name


def test_an_address_can_be_stored_at_itself(load):
    for cpu in load("f(p: int, b: int) -> int:\n b = p + b\n ptr32(b)[0] = b\n return 0"):
        assert cpu.call("f", [DATA, 4], bytes(8)).data == pack("<2I", 0, DATA + 4)


def test_an_exception_unwinds_through_a_kernel(load):
    for cpu in load(
        "outer(a: int, b: int, c: int) -> int: return int(inner(a + b)) * c + int(inner(a, b))",
        "inner(a: int) -> int: return int(missing()) if a else 5",
    ):
        assert cpu.call("outer", [1, 2, 3]).raised == NAME_ERROR
        assert cpu.call("outer", [0, 0, 3]).raised == TYPE_ERROR
        assert cpu.call("inner", [0]).result == 5


@pytest.mark.parametrize("width", [16, 32])
def test_the_emulator_faults_on_an_unaligned_access(load, width):
    for cpu in load(f"peek(p: int) -> int: return ptr{width}(p)[0]"):
        assert cpu.call("peek", [DATA], b"\7\0\0\0").result == 7
        with pytest.raises(unicorn.UcError):
            cpu.call("peek", [DATA + 1])


def run(code, argument):
    """Runs instructions that find the argument in r1 and leave a small int in r0."""
    cpu = CortexM0()
    cpu.add("f", encode([Instruction("enter", "", (0x10,)), *code]))
    return cpu.call("f", [0] * argument).result


ZERO = move("r0", 1)
COUNT = Instruction("add", "r0", ("r0", 2))
RETURN = Instruction("return", "", (0x10, "r0"))


@pytest.mark.parametrize(
    ("op", "gap", "halfwords"),
    [("eq", 128, 2), ("eq", 129, 3), ("eq", 1024, 3), ("eq", 1025, 4)]
    + [("jump", 1024, 1), ("jump", 1025, 2)],
)
def test_a_forward_branch_is_the_shortest_that_reaches(op, gap, halfwords):
    branch = jump(1) if op == "jump" else Instruction(op, "", ("r1", 0), 1)
    code = [ZERO, branch, *[COUNT] * gap, label(1), COUNT, RETURN]
    assert len(encode(code)) == 2 * (3 + gap + halfwords)
    assert (run(code, 0), run(code, 1)) == (1, 1 if op == "jump" else gap + 1)


@pytest.mark.parametrize(("gap", "halfwords"), [(125, 1), (126, 2), (1020, 2), (1021, 3)])
def test_a_backward_branch_is_the_shortest_that_reaches(gap, halfwords):
    again = [Instruction("sub", "r1", ("r1", 1)), Instruction("ne", "", ("r1", 0), 1)]
    code = [ZERO, label(1), *[COUNT] * gap, *again, RETURN]
    assert len(encode(code)) == 2 * (3 + gap + halfwords)
    assert run(code, 3) == 3 * gap


@pytest.mark.parametrize(
    "halfwords",
    [(0xDF00,), (0xF240, 0), (0x4680,), (0x0800,), (0xB403,), (0x2000, 0xD0FD), (0x4800, 0, 0, 0)],
    ids=["svc", "movw", "high register", "shift by 32", "push of two", "no cmp", "stray word"],
)
def test_an_unknown_instruction_is_refused(halfwords):
    with pytest.raises(UnknownForm):
        decode(pack(f"<{len(halfwords)}H", *halfwords))


@pytest.mark.parametrize("body", ["return [a]", "try: g()\n except: pass"])
def test_viper_that_is_no_kernel_is_refused(load, body):
    with pytest.raises(UnknownForm):
        load(f"f(a):\n {body}")


def test_only_viper_code_for_armv6m_is_touched(tmp_path):
    source = tmp_path / "module.py"
    source.write_text("A = (1.5, b'', 'é' * 99, 1 << 99, (None, ...))\ndef f(): return lambda: A\n")
    plain = compile_module(source, "armv6m")
    assert tighten(plain, "armv6m") == plain
    source.write_text("@micropython.viper\ndef f(): pass\n")
    with pytest.raises(UnknownForm, match="architecture"):
        tighten(compile_module(source, "armv7m"), "armv6m")
