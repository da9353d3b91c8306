"""Readings to levels: `temp=21.5` becomes `temp=low`, `temp=mid` or `temp=high`.

Numbers are compared as the decimals that they spell, never as floats, so that every board and
the host agree on a reading that lies on an edge.
"""

from kernels.layout import Memory
from kernels.parse.names import bytes_differ
from kernels.records import Bytes, Inline, Record, Word, Words, kernel

_DIGITS = 8  # The significant digits that a key holds.
_ZERO = 1 << 28  # Keys are stored about this value, so that none is negative.
_EXPONENT_LIMIT = 1 << 16
_LOW = len("low")

_PLUS = ord("+")
_MINUS = ord("-")
_POINT = ord(".")
_NOUGHT = ord("0")
_EXPONENT = ord("e")
_LOWER_CASE = 0x20


class Key(Record):
    """Two words that sort as a number does."""

    magnitude = Word()
    digits = Word()  # Twice the leading digits, plus one if more follow.


class Sensor(Record):
    """An entry of the level table, which ends with one whose first item is 0."""

    items = Inline(Words, 3)  # For low, mid and high.
    edges = Inline(Bytes, 2 * Key.SIZE)


@kernel
def level_item(memory: Memory, length: int, reading: Bytes) -> int:
    """The level's item if this is a reading of a sensor in the table, or else 0."""
    sensor = Sensor(memory.levels_at + memory)
    key = Key(memory.stack)
    while sensor.items[0]:
        low = memory.row(sensor.items[0])
        prefix = low.name_length - _LOW
        if prefix < length:
            differ = bytes_differ(low.name, reading, prefix)
            if not differ and number_key(prefix, length, reading, key):
                level = int(_above(key, Key(sensor.edges)))
                return sensor.items[level + int(_above(key, Key(sensor.edges + Key.SIZE)))]
        sensor = Sensor(sensor + Sensor.SIZE)
    return 0


def _above(key: Key, edge: Key) -> bool:
    return (key.magnitude - edge.magnitude or key.digits - edge.digits) > 0


@kernel
def number_key(start: int, stop: int, text: Bytes, key: Key) -> int:
    """Give `key` the value of text[start:stop], and return 0 if that is no number.

    text[stop] must be readable, and be no part of a number.
    """
    sign, at = _read_sign(Bytes(text + start))
    digits, magnitude, leading, at = _read_mantissa(at)
    if digits and at[0] | _LOWER_CASE == _EXPONENT:
        digits, exponent, at = _read_exponent(Bytes(at + 1))
        magnitude += exponent
    key.magnitude = _ZERO + (sign * magnitude if leading else 0)
    key.digits = _ZERO + sign * leading
    return digits if at == text + stop else 0


@kernel
def edge_key(length: int, text: Bytes, key: Key) -> int:
    """As number_key, for an edge. That may have no more digits than a key holds."""
    return number_key(0, length, text, key) and ~key.digits & 1


def _read_sign(at: Bytes) -> tuple[int, Bytes]:
    sign = -1 if at[0] == _MINUS else 1
    if at[0] == _MINUS or at[0] == _PLUS:
        at = Bytes(at + 1)
    return sign, at


def _is_digit(byte: int) -> int:
    return byte >= _NOUGHT and byte < _NOUGHT + 10


def _read_mantissa(at: Bytes) -> tuple[int, int, int, Bytes]:
    """How many digits there are, their order of magnitude, their key, and where they end."""
    digits = leading = more = 0
    places = _DIGITS
    magnitude = 2 * _EXPONENT_LIMIT
    whole = 1  # 0 once past the point.
    while _is_digit(at[0]) or (at[0] == _POINT and whole):
        digit = at[0] - _NOUGHT
        at = Bytes(at + 1)
        if digit < 0:
            whole = 0
            continue
        digits += 1
        magnitude += whole
        if not leading | digit:
            magnitude -= 1
        elif places:
            leading = leading * 10 + digit
            places -= 1
        elif digit:
            more = 1
    while places:
        leading *= 10
        places -= 1
    return digits, magnitude, leading * 2 + more, at


def _read_exponent(at: Bytes) -> tuple[int, int, Bytes]:
    sign, at = _read_sign(at)
    digits = exponent = 0
    while _is_digit(at[0]):
        if exponent < _EXPONENT_LIMIT // 10:
            exponent = exponent * 10 + at[0] - _NOUGHT
        digits += 1
        at = Bytes(at + 1)
    return digits, sign * exponent, at
