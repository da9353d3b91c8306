"""Sets of up to 31 items in one word."""

from collections.abc import Iterator

from kernels.records import Cells

# Multiplying by a de Bruijn sequence leaves a different five bits on top for each power of two.
_DE_BRUIJN = 0x077C_B531


def lowest_bit(mask: int) -> int:
    return -mask & mask


def place_of(bit: int) -> int:
    """Where a table of owners keeps the item for `bit`, which is a power of two."""
    return bit * _DE_BRUIJN >> 27 & 31


def items_in_mask(owners: Cells, mask: int) -> Iterator[int]:
    while mask:
        bit = lowest_bit(mask)
        mask ^= bit
        yield owners[place_of(bit)]
