"""Checked lines, which end in *SSSSCCCC: a sequence number and a CRC, in hexadecimal."""

from kernels.board.state import Sieve
from kernels.records import Bytes, kernel

SEAL_LENGTH = 9
_DIGITS = 4
_LAST = 0xFFFF


@kernel
def check_seal(sieve: Sieve, start: int, end: int, data: Bytes) -> int:
    """Whether the line data[start:end] is sound. If so, the lines missed before it are counted."""
    if end - start < SEAL_LENGTH:
        return False
    crc_at = Bytes(data + end - _DIGITS)
    crc = _crc(Bytes(data + start), crc_at)
    stated = _hexadecimal(crc_at)
    if crc != stated:
        return False
    sequence = _hexadecimal(Bytes(crc_at - _DIGITS))
    _count_gap(sieve, sequence)
    return True


def _crc(at: Bytes, end: Bytes) -> int:
    """CRC-16/CCITT, a byte at a time without a table."""
    crc = _LAST
    while at != end:
        mix = at[0] ^ crc >> 8
        mix ^= mix >> 4
        crc = (crc << 8 ^ mix << 12 ^ mix << 5 ^ mix) & _LAST
        at = Bytes(at + 1)
    return crc


def _hexadecimal(at: Bytes) -> int:
    value = index = 0
    while index != _DIGITS:
        value = value << 4 | at[index] + (at[index] >> 6) * 9 & 15
        index += 1
    return value


def _count_gap(sieve: Sieve, sequence: int) -> None:
    """Count the lines that should have come before this one, less those that we dropped."""
    gap = sequence + 1 - sieve.expected & _LAST
    if gap and (not sequence or gap >> 15):
        gap = 1  # The sender has restarted, after a break of unknown length.
    if sieve.expected and gap > sieve.dropped:
        sieve.lost += gap - sieve.dropped
    sieve.dropped = 0
    sieve.expected = sequence + 2
