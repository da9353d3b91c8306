"""Rules that do less to reach the same values."""

from itertools import count

from .flow import live_after
from .instructions import COMMUTATIVE, TIED_TO_PLACES, Code, Instruction, Machine, Operand, move

_UNCHANGED_BY_ZERO = ("add", "sub", "or", "xor", "lsl", "lsr", "asr")


def propagate(code: Code, machine: Machine) -> Code:
    """Until a label lets another path in, a copy equals its source, so either can be read."""
    unknowns = count(-1, -1)  # Constants are never negative, so these stand for other values.
    values: dict[Operand, int] = {}
    result = []
    for instruction in code:
        if instruction.op == "label":
            values.clear()
        for place in instruction.operands:
            if isinstance(place, str) and instruction.op not in TIED_TO_PLACES:
                values.setdefault(place, next(unknowns))
        value = next(unknowns)
        if instruction.op == "mov":
            source = instruction.operands[0]
            value = source if isinstance(source, int) else values[source]
            if values.get(instruction.to) == value:
                continue
        if instruction.op not in TIED_TO_PLACES:
            for place in reversed(instruction.operands):
                if isinstance(place, str):
                    instruction = _best_source(instruction, place, values, machine)
        result.append(instruction)
        for place in instruction.written:
            values[place] = value if instruction.to else next(unknowns)
    return result


def _best_source(
    instruction: Instruction, place: str, values: dict[Operand, int], machine: Machine
) -> Instruction:
    """A constant is best. Then comes the highest register, since the low ones are scratch."""
    value, size = values[place], machine.size
    if value >= 0:
        immediate = _simplified(instruction.reading(place, value))
        if size(immediate) <= size(instruction):
            return immediate
    for register in reversed(machine.registers):
        if values.get(register) == value:
            if size(copy := instruction.reading(place, register)) <= size(instruction) + 2:
                return copy
    return instruction


def _simplified(instruction: Instruction) -> Instruction:
    """The same arithmetic, with its constant where an encoding can hold it."""
    op, to, operands, _ = instruction
    match operands:
        case (int(left), str(right)) if op in (*COMMUTATIVE, "eq", "ne"):
            return _simplified(instruction._replace(operands=(right, left)))
        case (left, 0) if op in _UNCHANGED_BY_ZERO:
            return move(to, left)
        case (left, int(factor)) if op == "mul" and factor.bit_count() == 1:
            return _simplified(Instruction("lsl", to, (left, factor.bit_length() - 1)))
    return instruction


def drop_dead(code: Code) -> Code:
    """A result that nothing reads need not be made: kernels load from plain memory only."""
    return [
        each
        for each, live in zip(code, live_after(code), strict=True)
        if not each.to or each.op == "pop" or each.to in live and each != move(each.to, each.to)
    ]


def fuse_pairs(code: Code, machine: Machine) -> Code:
    """A result that only the next instruction reads need not be kept, if that one can make it."""
    result: Code = []
    for second, live in zip(code, live_after(code), strict=True):
        if result and (result[-1].to not in live or result[-1].to == second.to):
            fused = _fused(result[-1], second)
            if fused and machine.size(fused) <= machine.size(second) + 1:
                result[-1] = fused
                continue
        result.append(second)
    return result


def _fused(first: Instruction, second: Instruction) -> Instruction | None:
    """A difference is zero when its sides are equal, and an access can add up its own address.

    Xtensa can also scale an index as it adds.
    """
    match first, second.op, [each for each in second.operands if each != first.to]:
        case ("lsl", _, (index, 1 | 2 as shift), _), "add", [base]:
            return Instruction(f"add_times_{1 << shift}", second.to, (index, base))
    if second.operands[:2] != (first.to, 0) or first.to in second.operands[2:]:
        return None
    is_comparison = first.op in ("xor", "sub") and second.op in ("eq", "ne")
    is_address = first.op == "add" and second.op.startswith(("load", "store"))
    if is_comparison or is_address:
        return second._replace(operands=first.operands + second.operands[2:])
    return None
