"""Tightening on viper code that is made to be awkward, and on what it must refuse."""

import random
from struct import pack

import pytest
import unicorn
from cfpmine_host.flashing.build import compile_module
from cfpmine_host.flashing.thumb import tighten
from cfpmine_host.flashing.thumb.decoding import decode
from cfpmine_host.flashing.thumb.encoding import encode
from cfpmine_host.flashing.thumb.instructions import Instruction, UnknownForm, jump, label, move
from cortex_m0 import DATA, NAME_ERROR, TYPE_ERROR, CortexM0, as_built_and_tightened

CONSTANTS = (0, 0, 1, 1, 2, 7, 8, 12, 31, 32, 255, 256, 257, 65535, 0x12345678, -1, -256, -70000)
COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")


@pytest.fixture
def load(tmp_path):
    def load(*functions):
        source = tmp_path / "module.py"
        source.write_text("".join(f"@micropython.viper\ndef {each}\n" for each in functions))
        return as_built_and_tightened(source)

    return load


class Author:
    """Writes a random function of the kinds of statement that kernels are made of."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.pick = self.dice.choice
        self.variables = "abcdefgh"[: self.dice.randint(2, 8)]

    def function(self, name, statements):
        lines = [f"{variable} = {self.pick(CONSTANTS)}" for variable in self.variables[2:]]
        lines += [*self.block(statements, 0), f"return {self.value(2)}"]
        return f"{name}(a: int, p: int, b: int) -> int:\n" + "".join(f" {x}\n" for x in lines)

    def block(self, statements, depth):
        return [line for _ in range(statements) for line in self.statement(depth)]

    def statement(self, depth):
        def inner():
            return [" " + line for line in self.block(self.dice.randint(1, 3), depth + 1)]

        match self.dice.randrange(9 if depth < 3 else 6):
            case 0 | 1 | 2 | 3:
                return [f"{self.pick(self.variables)} = {self.value(self.dice.randrange(4))}"]
            case 4:
                return [f"{self.cell(1)} = {self.value(2)}"]
            case 5:
                index, width = self.pick(self.variables), self.pick([8, 16, 32])
                return [f"{index} &= 63", f"ptr{width}(p)[{index}] = {self.value(0)}"]
            case 6:
                return [f"if {self.test(2)}:", *inner(), "else:", *inner()]
            case 7:
                return [f"if {self.test(2)}:", *inner(), *self.pick([[], [], [" return a"]])]
        turn = f"turn{depth}"
        loop = [f"{turn} = 3", f"while {turn}:", f" {turn} -= 1", *inner()]
        return [*loop, f" if {self.test(1)}: {self.pick(['break', 'continue'])}", *inner()]

    def cell(self, depth):
        index = self.pick([0, 0, 1, 31, 32, 70, 100, 400, f"{self.value(depth)} & 63"])
        base = self.pick(["p", "p", "p + 4", f"p + ({self.value(depth)} & 60)"])
        return f"ptr{self.pick([8, 16, 32])}({base})[{index}]"

    def test(self, depth):
        match self.dice.randrange(6 if depth else 3):
            case 0:
                return f"{self.pick(self.variables)} {self.pick('^-&')} {self.value(depth)}"
            case 1 | 2:
                kind = self.pick(["int", "int", "uint"])
                left, right = self.value(depth), self.value(depth)
                return f"{kind}({left}) {self.pick(COMPARISONS)} {kind}({right})"
            case 3:
                return f"not ({self.test(depth - 1)})"
        return f"({self.test(depth - 1)}) {self.pick(['and', 'or'])} ({self.test(depth - 1)})"

    def value(self, depth):
        if not depth:
            return self.pick([*self.variables, *[f"int({self.pick(CONSTANTS)})"] * 2])
        left, right = self.value(depth - 1), self.value(self.dice.randrange(depth))
        return self.pick(
            [f"({left} {operator} {right})" for operator in "++--*&|^"]
            + [f"({left} {self.pick(['<<', '>>'])} {self.pick([0, 1, 31, 32, right])})"]
            + [f"int(uint({left}) >> {self.pick([0, 5, right])})", f"({self.pick('-~')}{left})"]
            + [f"({left} {self.pick(['//', '%'])} ({right} | 1))", f"int(other({left}, {right}))"]
            + [f"int({left} < {right})", f"({left} if {self.test(0)} else {right})"]
            + [f"int({self.cell(depth - 1)})"]
        )


@pytest.mark.parametrize("seed", range(2))
def test_random_functions_do_what_they_did(load, seed):
    lengths = {f"f{number}": 20 if number == 0 else 4 for number in range(8)}
    functions = [Author(f"{seed}{name}").function(name, lengths[name]) for name in lengths]
    built, tightened = load("other(x: int, y: int) -> int: return x - 3 * y", *functions)
    dice = random.Random(seed)
    for name in [*lengths] * 8:
        call = name, [dice.choice(CONSTANTS), DATA, dice.choice(CONSTANTS)], dice.randbytes(2048)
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
    assert tighten(plain) == plain
    source.write_text("@micropython.viper\ndef f(): pass\n")
    with pytest.raises(UnknownForm, match="armv6m"):
        tighten(compile_module(source, "armv7m"))
