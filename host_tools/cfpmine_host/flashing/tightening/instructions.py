"""Three-address instructions, in which registers and stack slots are both just places.

There are no flags: a branch holds its own comparison.
"""

from typing import NamedTuple, Protocol

Operand = str | int  # a place, such as register "r4" or stack slot "s12", or a constant

WORD = 0xFFFF_FFFF  # A constant is an unsigned word.
# On every machine a call takes these, and spoils those called t too. It keeps those from r4 on.
ARGUMENTS = ("r0", "r1", "r2", "r3")
_SPOILT = ARGUMENTS + tuple(f"t{number}" for number in range(7))
_KEPT = tuple(f"r{number}" for number in range(4, 10))
# In the order of their codes, so that each is next to its opposite.
CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le")
COMMUTATIVE = ("add", "mul", "and", "or", "xor")
# The calling convention fixes the places that these read and write.
CONVENTIONAL = ("enter", "call", "return")
TIED_TO_PLACES = (*CONVENTIONAL, "push", "pop")  # No rule may give these other places.


class UnknownForm(ValueError):
    """mpy-cross wrote something that this package cannot be sure to keep right."""


class Instruction(NamedTuple):
    op: str
    to: str = ""
    operands: tuple[Operand, ...] = ()
    label: int | None = None  # what a "label" is called, or where a jump or a branch goes

    @property
    def written(self) -> tuple[str, ...]:
        if self.op in CONVENTIONAL:
            return _SPOILT + _KEPT if self.op == "enter" else _SPOILT
        return (self.to,) if self.to else ()

    def reading(self, old: Operand, new: Operand) -> "Instruction":
        operands = tuple(new if each == old else each for each in self.operands)
        return Instruction(self.op, self.to, operands, self.label)


Code = list[Instruction]


class Machine(Protocol):
    @property
    def number(self) -> int:
        """Of the architecture, in an .mpy file."""

    @property
    def registers(self) -> tuple[str, ...]:
        """Those that may hold a value, with the ones that calls spoil first."""

    def decode(self, machine_code: bytes) -> Code: ...

    def encode(self, code: Code) -> bytes: ...

    def size(self, instruction: Instruction) -> float:
        """In bytes, and infinite if it has no code."""


def move(to: str, source: Operand) -> Instruction:
    return Instruction("mov", to, (source,))


def jump(target: int | None) -> Instruction:
    return Instruction("jump", label=target)


def label(name: int | None) -> Instruction:
    return Instruction("label", label=name)


def opposite(condition: str) -> str:
    return CONDITIONS[CONDITIONS.index(condition) ^ 1]


def signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
