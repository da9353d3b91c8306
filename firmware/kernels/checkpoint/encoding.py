"""How a checkpoint's records are spelled. docs/checkpoints.md defines it, and it never changes.

A record starts with a number whose two lowest bits are its kind. The rest is its value.
"""

from kernels.records import Bytes

KIND_BITS = 2
NAME = 0  # So many bytes follow. The section's names are numbered as they come, from 1.
ITEMSET = 1  # So many numbers of names follow. In a table, the count and the count_max come first.
REPEAT = 2  # The same transaction as that so many places before, in the order of the file.
RUN = 3  # The transaction before, so many times more.

_DIGIT_BITS = 7
_MORE = 1 << _DIGIT_BITS
_LAST_SHIFT = 4 * _DIGIT_BITS
_LARGEST = (1 << 30) - 1


def put_number(at: Bytes, number: int) -> Bytes:
    """Seven bits to a byte, the lowest first. The top bit says that more follow."""
    while number >> _DIGIT_BITS:
        at[0] = number & _MORE - 1 | _MORE
        number >>= _DIGIT_BITS
        at = Bytes(at + 1)
    at[0] = number
    return Bytes(at + 1)


def take_number(at: Bytes) -> tuple[int, Bytes]:
    """Whatever the bytes are, it reads five at most, and gives a number that is not negative."""
    number = shift = 0
    while at[0] & _MORE and shift != _LAST_SHIFT:
        number |= (at[0] ^ _MORE) << shift
        shift += _DIGIT_BITS
        at = Bytes(at + 1)
    return (number | at[0] << shift) & _LARGEST, Bytes(at + 1)
