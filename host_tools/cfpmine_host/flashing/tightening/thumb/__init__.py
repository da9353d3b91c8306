"""ARMv6-M, as on a Raspberry Pi Pico. It also runs on every later Cortex-M."""

from ..instructions import Code, Instruction
from .decoding import decode
from .encoding import encode, halfwords
from .forms import REGISTERS


class Thumb:
    number = 4
    registers = REGISTERS

    def decode(self, machine_code: bytes) -> Code:
        return decode(machine_code)

    def encode(self, code: Code) -> bytes:
        return encode(code)

    def size(self, instruction: Instruction) -> float:
        body = halfwords(instruction)
        return float("inf") if body is None else 2 * len(body)
