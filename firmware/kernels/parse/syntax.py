"""What each byte of a line means."""

from kernels.characters import MINUS
from kernels.records import Bytes, Inline, Record

# A byte that is part of a name has the kind 0.
SEPARATOR = 1
LINE_END = 2

LF = ord("\n")
CR = ord("\r")
COMMENT_SIGN = ord("#")
COMMAND_SIGN = ord("!")
EMPTY_SIGN = MINUS
LIST_SEPARATOR = 0x1F


class Syntax(Record):
    kinds = Inline(Bytes, 256)
    has_signs = Inline(Bytes, 1)  # Whether the three signs above mean anything.


def _syntax(separators: bytes, has_signs: bool) -> bytes:
    kinds = dict.fromkeys(separators, SEPARATOR) | {LF: LINE_END, CR: LINE_END}
    return bytes([*(kinds.get(byte, 0) for byte in range(256)), has_signs])


WIRE = _syntax(b" \t,;", has_signs=True)
# For names that a program gives one by one, in which no printable character is special.
LISTED = _syntax(bytes([LIST_SEPARATOR]), has_signs=False)


def ends_line(byte: int) -> int:
    return byte == LF or byte == CR


def is_continuation(byte: int) -> int:
    """Whether this byte of UTF-8 is one of those that follow a character's first."""
    return byte >> 6 == 2
