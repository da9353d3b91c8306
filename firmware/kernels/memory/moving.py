"""Moving and clearing parts of the block."""

from kernels.layout import Memory
from kernels.records import WORD, Words, kernel
from kernels.sequences import fill


@kernel
def move_region(memory: Memory, to: int, start: int, size: int) -> None:
    """Move `size` bytes within the block, a word at a time. The two places may overlap."""
    distance = to - start
    step = WORD if distance < 0 else -WORD
    at = start + memory if distance < 0 else start + memory + size - WORD
    while size:
        Words(at + distance)[0] = Words(at)[0]
        at += step
        size -= WORD


@kernel
def clear_region(memory: Memory, start: int, size: int) -> None:
    fill(start + memory, start + memory + size, 0)
