"""Sifting bytes into lines. A line is kept whole, or is dropped whole and counted."""

from functools import reduce

from kernels.board.seal import SEAL_LENGTH, check_seal
from kernels.board.state import Sieve
from kernels.characters import CLOSING_BRACE, OPENING_BRACE
from kernels.parse.syntax import COMMAND_SIGN, LF, ends_line
from kernels.records import Bytes, kernel

ENQ = 5  # On the console it is no input, but asks for an acknowledgement.


def _digest(digest: int, byte: int) -> int:
    """It depends on the last seven bytes alone."""
    return (digest << 4) + byte & 0xFFF_FFFF


_OUR_OPENING = reduce(_digest, b'{"type"', 0)


@kernel
def sift(sieve: Sieve, count: int, keep: int, chunk: Bytes, data: Bytes) -> int:
    """Append chunk[:count] to the data, and return how many ENQs were in it.

    Each line that ends is kept or dropped. Without `keep`, it is always dropped.
    """
    end = Bytes(data + sieve.end)
    enquiries = 0
    stop = chunk + count
    while chunk != stop:
        byte = chunk[0]
        chunk = Bytes(chunk + 1)
        end[0] = byte
        if byte >> 4:  # No control byte, which is the way that every byte of a name takes.
            end = Bytes(end + 1)
        elif ends_line(byte):
            _end_line(sieve, data, end - data, keep)
            end = Bytes(data + sieve.ready)
        elif byte == ENQ and sieve.answers_enquiries:
            enquiries += 1
        else:
            end = Bytes(end + 1)
    sieve.end = end - data
    return enquiries


def _end_line(sieve: Sieve, data: Bytes, end: int, keep: int) -> None:
    if end != sieve.ready and not sieve.spoiled:
        if keep and sieve.is_checked:
            keep = check_seal(sieve, sieve.ready, end, data)
            end -= SEAL_LENGTH
        if not keep:
            _count_dropped(sieve)
        elif not _is_echo(sieve, data, end):
            data[end] = LF
            sieve.ready = end + 1
    sieve.spoiled = 0


def _is_echo(sieve: Sieve, data: Bytes, end: int) -> int:
    """Whether this is a line of our own output on the console, or the end of one.

    All such end in a brace, which has no partner or one that `"type"` follows.
    """
    at = sieve.ready
    if data[end - 1] != CLOSING_BRACE or not sieve.answers_enquiries or data[at] == COMMAND_SIGN:
        return False
    depth = digest = 0
    while at != end and digest != _OUR_OPENING:
        digest = _digest(digest, data[at])
        depth += int(data[at] == OPENING_BRACE) - int(data[at] == CLOSING_BRACE)
        at += 1
    return depth < 0 or at != end


@kernel
def spoil(sieve: Sieve) -> None:
    """Bytes may be missing here, so drop the unfinished line, up to the next line end."""
    if not sieve.spoiled:
        sieve.spoiled = 1
        _count_dropped(sieve)


def _count_dropped(sieve: Sieve) -> None:
    sieve.lost += 1
    sieve.dropped += 1
