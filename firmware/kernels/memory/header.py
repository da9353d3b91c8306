"""Starting afresh."""

from kernels.layout import FIRST_REF, Memory
from kernels.parse.names import all_bits
from kernels.records import kernel


@kernel
def start_empty(memory: Memory) -> None:
    """Set what is not 0 in a miner with no names and no lines."""
    memory.next_item = memory.first_item
    memory.free_bits = all_bits()
    memory.draft_ref = FIRST_REF
    memory.newest_stamp = 1
