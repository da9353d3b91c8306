"""From instructions to machine code. It holds no data words, so nothing in it needs aligning."""

from functools import cache
from struct import pack

from ..flow import lay_out
from ..instructions import COMMUTATIVE, CONDITIONS, Code, Instruction, move, opposite
from .forms import FORMS, REGISTERS

Halfwords = tuple[int, ...]

_SHIFTS = ("lsl", "lsr", "asr")
_SETS_ZERO_FLAG = (*COMMUTATIVE, *_SHIFTS, "sub", "neg", "not")


def encode(code: Code) -> bytes:
    def piece(index: int, distance: int) -> bytes:
        op, _, _, target = code[index]
        body = _body(code[index - 1], code[index])
        if target is not None and op != "label":
            body += _branch(op, distance // 2 - len(body))
        return pack(f"<{len(body)}H", *body)

    return lay_out(code, piece)


def _body(previous: Instruction, instruction: Instruction) -> Halfwords:
    """A test for zero needs no comparison just after the arithmetic that made the value."""
    tests_result = instruction.op in ("eq", "ne") and instruction.operands == (previous.to, 0)
    if tests_result and previous.op in _SETS_ZERO_FLAG:
        return ()
    body = halfwords(instruction)
    assert body is not None, instruction
    return body


def _branch(op: str, distance: int) -> Halfwords:
    """The distance is in halfwords, from the branch's own start."""
    offset = distance - 2
    if op != "jump":
        if -128 <= offset < 128:
            return (0xD000 | CONDITIONS.index(op) << 8 | offset & 0xFF,)
        far = _branch("jump", distance - 1)
        return _branch(opposite(op), 1 + len(far)) + far
    if -1024 <= offset < 1024:
        return (0xE000 | offset & 0x7FF,)
    # This is bl. It overwrites lr, which every function has pushed.
    return (0xF000 | offset >> 11 & 0x7FF, 0xF800 | offset & 0x7FF)


@cache
def halfwords(instruction: Instruction) -> Halfwords | None:
    """The code for all of an instruction but its branching, or None if there is none."""
    op, to, operands, _ = instruction
    if op in ("label", "jump") or instruction == move(to, to):
        return ()
    if op in CONDITIONS:
        return halfwords(Instruction("cmp", "", operands))
    if op == "call":
        load = Instruction("load32", "r3", (operands[1], operands[0]))
        return _joined(load, Instruction("blx", "", ("r3",)))
    if op in ("push", "pop", "return"):
        instruction = Instruction(op, "", operands[:1])
    for form in FORMS:
        if form.op == op and (halfword := form.write(instruction)) is not None:
            return (halfword,)
    return _in_steps(instruction) if to in REGISTERS else None


def _in_steps(instruction: Instruction) -> Halfwords | None:
    op, to, operands, _ = instruction
    match operands:
        case (int(value),) if op == "mov":
            return _constant(to, value)
        case (base, int(offset)) if op.startswith("load") and base != to:
            return _joined(move(to, offset), Instruction(op, to, (base, to)))
        case (left, right) if op in COMMUTATIVE and left != to == right:
            return halfwords(Instruction(op, to, (right, left)))
        case (str(left), right) if op in _SETS_ZERO_FLAG and to not in operands:
            return _joined(move(to, left), Instruction(op, to, (to, right)))
    return None


def _constant(to: str, value: int) -> Halfwords | None:
    if value >> 24 == 0xFF:
        return _joined(move(to, value ^ 0xFFFF_FFFF), Instruction("not", to, (to,)))
    if value & 0xFF:
        return _joined(move(to, value & ~0xFF), Instruction("add", to, (to, value & 0xFF)))
    zeros = (value & -value).bit_length() - 1
    return _joined(move(to, value >> zeros), Instruction("lsl", to, (to, zeros)))


def _joined(first: Instruction, second: Instruction) -> Halfwords | None:
    head, tail = halfwords(first), halfwords(second)
    return None if head is None or tail is None else head + tail
