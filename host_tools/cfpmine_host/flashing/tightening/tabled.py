"""A machine whose branches compare for themselves, so that a table of forms describes it."""

from collections.abc import Iterator
from functools import cache
from itertools import count

from .calls import runtime_call
from .flow import drop_unused_labels, lay_out, replace_runs
from .forms import Form
from .instructions import (
    COMMUTATIVE,
    CONDITIONS,
    WORD,
    Code,
    Instruction,
    Operand,
    UnknownForm,
    jump,
    label,
    move,
    opposite,
    signed,
)

SPARE = "x"  # a register that viper leaves alone, for a constant that no form has room for
_new_labels = count(-1, -1)


class Tabled:
    """The last operand of a form for a branch is the distance from the branch's start."""

    forms: tuple[Form, ...]  # The first that fits is read, and the shortest is written.
    results: tuple[str, ...]  # the registers that the caller reads after a return

    def __init__(self) -> None:
        self._read = cache(self._first_form)
        self._write = cache(self._shortest_form)
        self._body = cache(self._in_fewest_steps)

    def idiom(self, run: Code) -> tuple[int, Code] | None:
        """A rule for replace_runs, which puts viper's set phrases plainly."""
        raise NotImplementedError

    def decode(self, machine_code: bytes) -> Code:
        code = drop_unused_labels(list(self.instructions(machine_code)))
        plain: Code = []
        for each in replace_runs(replace_runs(code, _far_load), self.idiom):
            if SPARE in (each.to, *each.operands):
                raise UnknownForm("viper has used the register that we need for constants")
            match each:
                case ("call", _, (int(offset), table), _):
                    each = runtime_call(offset, table, plain)
                case ("return", _, frame, _):
                    each = each._replace(operands=frame + self.results)
            plain.append(each)
        return plain

    def instructions(self, machine_code: bytes, address: int = 0) -> Iterator[Instruction]:
        """Each instruction, after a label that is its address."""
        while address < len(machine_code):
            instruction, length = self._read(machine_code[address : address + 8])
            if instruction.op in ("jump", *CONDITIONS):
                target = address + signed(int(instruction.operands[-1]), 32)
                instruction = Instruction(instruction.op, "", instruction.operands[:-1], target)
            yield from (label(address), instruction)
            address += length

    def _first_form(self, ahead: bytes) -> tuple[Instruction, int]:
        for form in self.forms:
            word = int.from_bytes(ahead[: form.length], "little")
            if form.length <= len(ahead) and (instruction := form.read(word)):
                return instruction, form.length
        raise UnknownForm(f"{ahead.hex()} begins with no instruction that viper is known to use")

    def encode(self, code: Code) -> bytes:
        return lay_out(code, lambda index, distance: self._piece(code[index], distance))

    def size(self, instruction: Instruction) -> float:
        body = self._body(instruction._replace(label=None), 8)  # as if a branch went a short way
        return float("inf") if body is None else len(body)

    def _piece(self, instruction: Instruction, distance: int) -> bytes:
        op, _, operands, _ = instruction
        if (body := self._body(instruction._replace(label=None), distance)) is not None:
            return body
        assert op in CONDITIONS, instruction
        around = Instruction(opposite(op), "", operands)
        length = int(self.size(around))
        far = self._piece(jump(None), distance - length)
        return self._piece(around, length + len(far)) + far

    def _in_fewest_steps(self, instruction: Instruction, distance: int) -> bytes | None:
        op, to, operands, _ = instruction
        if op == "label" or instruction == move(to, to):
            return b""
        if op in ("call", "return"):  # Their forms do not name all that they read.
            named = len(operands) - len(self.results) if op == "return" else 2
            return self._write(Instruction(op, to, operands[:named]))
        for steps in self._ways(instruction):
            if (head := self._joined(steps[:-1])) is not None:
                last = steps[-1]
                if op in ("jump", *CONDITIONS):
                    last = last._replace(operands=(*last.operands, distance - len(head) & WORD))
                if (tail := self._write(last)) is not None:
                    return head + tail
        return None

    def _ways(self, instruction: Instruction) -> Iterator[Code]:
        """Sequences that do the same, shortest first. The last of each has to fit a form."""
        op, to, operands, _ = instruction
        swapped = instruction._replace(operands=operands[::-1])
        if op in COMMUTATIVE and operands[1] == to:
            yield [swapped]
        yield [instruction]
        match operands:
            case (int(value),) if op == "mov" and not to.startswith("s"):
                yield from _constant(to, value)
            case (left, int(value)) if op == "sub":
                yield from self._ways(Instruction("add", to, (left, -value & WORD)))
            case (str(base), int(offset), *stored) if op.startswith(("load", "store")):
                if SPARE not in operands:
                    access = Instruction(op, to, (SPARE, 0, *stored))
                    yield [move(SPARE, offset), Instruction("add", SPARE, (SPARE, base)), access]
            case _ if SPARE not in (to, *operands):
                for value in (each for each in operands if isinstance(each, int)):
                    yield [move(SPARE, value), instruction.reading(value, SPARE)]

    def _joined(self, steps: Code) -> bytes | None:
        bodies = [self._body(step, 0) for step in steps]
        return None if None in bodies else b"".join(filter(None, bodies))

    def _shortest_form(self, instruction: Instruction) -> bytes | None:
        found = [
            word.to_bytes(form.length, "little")
            for form in self.forms
            if form.op == instruction.op and (word := form.write(instruction)) is not None
        ]
        return min(found, key=len, default=None)


def set_if(to: str, condition: str, operands: tuple[Operand, ...]) -> Code:
    """A truth value, made by branching, as the rules for jumps can then do without it."""
    true, end = next(_new_labels), next(_new_labels)
    test = Instruction(condition, "", operands, true)
    return [test, move(to, 0), jump(end), label(true), move(to, 1), label(end)]


def _constant(to: str, value: int) -> Iterator[Code]:
    for bits in (12, 8):
        if (low := signed(value, bits)) and low & WORD != value:
            yield [move(to, value - low & WORD), Instruction("add", to, (to, low & WORD))]
    if not value & 0xFF:
        zeros = (value & -value).bit_length() - 1
        yield [move(to, signed(value, 32) >> zeros & WORD), Instruction("lsl", to, (to, zeros))]


def _far_load(run: Code) -> tuple[int, Code] | None:
    """Viper puts a far offset where the result will go, even if the base was there."""
    match run:
        case [("mov", to, (int(far),), _), ("add", _, (left, right), _) as add, load, *_] if (
            load.op.startswith("load") and to == add.to == load.to == load.operands[0]
        ) and to in (left, right):
            offset = far + int(load.operands[1]) & WORD
            return 3, [load._replace(operands=(right if left == to else left, offset))]
    return None
