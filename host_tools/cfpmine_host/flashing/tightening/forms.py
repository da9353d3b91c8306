"""An encoding of an instruction, written as its bits, which serves for reading and for writing."""

from collections.abc import Sequence
from typing import NamedTuple

from .instructions import WORD, Instruction, Operand, signed

_REGISTER_LETTERS = ("a", "b", "c", "d")


class Form(NamedTuple):
    """In `bits`, highest first, a to d stand for registers, s for a slot and i for a constant.

    `to` and each of `operands` is such a letter, or else the one value that the form allows.
    """

    op: str
    to: str
    operands: Sequence[Operand]
    bits: str
    constants: Sequence[int] = range(1 << 16)  # what i stands for as it counts up from `first`
    first: int = 0
    order: Sequence[int] = ()  # which bit of its number each i or s is, if they are shuffled
    registers: Sequence[Operand | None] = ()  # by number

    @property
    def length(self) -> int:
        return len(self.bits.replace(" ", "")) // 8

    def read(self, word: int) -> Instruction | None:
        bits = self.bits.replace(" ", "")
        digits = f"{word:0{len(bits)}b}"
        if any(bit in "01" and bit != digit for bit, digit in zip(bits, digits, strict=True)):
            return None
        found: list[Operand] = []
        for letter in (self.to, *self.operands):
            if places := self._places(letter):
                field = sum((word >> place & 1) << bit for place, bit in places)
                if (operand := self._operand(letter, field, 1 << len(places))) is None:
                    return None
                letter = operand
            found.append(letter)
        return Instruction(self.op, str(found[0]), tuple(found[1:]))

    def write(self, instruction: Instruction) -> int | None:
        word = int("".join("1" if bit == "1" else "0" for bit in self.bits.replace(" ", "")), 2)
        given = (instruction.to, *instruction.operands)
        for letter, operand in zip((self.to, *self.operands), given, strict=True):
            if places := self._places(letter):
                if (field := self._field(letter, operand)) is None:
                    return None
                word |= sum((field >> bit & 1) << place for place, bit in places)
        # Reading it back shows whether each operand fitted, and was the same where it came twice.
        return word if self.read(word) == instruction else None

    def _places(self, letter: Operand) -> list[tuple[int, int]]:
        """For each bit of the letter's field, its place in the word and its place in the field."""
        bits = self.bits.replace(" ", "")
        places = [len(bits) - 1 - index for index, bit in enumerate(bits) if bit == letter]
        is_shuffled = places and self.order and letter not in _REGISTER_LETTERS
        order = self.order if is_shuffled else range(len(places))[::-1]
        return list(zip(places, order, strict=True))

    def _operand(self, letter: Operand, field: int, fields: int) -> Operand | None:
        if letter == "i":
            index = (field - self.first) % fields
            return self.constants[index] & WORD if index < len(self.constants) else None
        return f"s{field}" if letter == "s" else self.registers[field]

    def _field(self, letter: Operand, operand: Operand) -> int | None:
        if letter in _REGISTER_LETTERS:
            return self.registers.index(operand) if operand in self.registers else None
        if isinstance(operand, str):
            return int(operand[1:]) if letter == operand[0] == "s" else None
        value = signed(operand, 32)
        return self.constants.index(value) + self.first if value in self.constants else None


def around(bits: int, unit: int = 1, middle: int = 0) -> tuple[range, int]:
    """The `constants` and `first` of a signed field."""
    half = 1 << bits - 1
    return range(middle - half * unit, middle + half * unit, unit), -half
