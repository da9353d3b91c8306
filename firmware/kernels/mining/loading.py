"""The line in hand. The passes over the tree call it X, and know its items by their marks."""

from collections.abc import Iterator

from kernels.layout import Line, Memory, Row
from kernels.sequences import backwards, insert_sorted, items_of, set_marks


def ranks_before(row: Row, other: Row) -> int:
    return row.rank < other.rank


def load(memory: Memory, line: Line, in_order: int) -> None:
    """List and mark the line's items, `in_order` of rank if a path is to be made of them."""
    size = 0
    for item in items_of(memory, line):
        memory.row(item).mark = 1
        if in_order:
            insert_sorted(memory, memory.loaded, size, item, ranks_before)
        else:
            memory.loaded[size] = item
        size += 1
    memory.loaded_size = size


def unload(memory: Memory) -> None:
    set_marks(memory, memory.loaded, memory.loaded_size, 0)


def loaded_rows(memory: Memory) -> Iterator[Row]:
    for item in backwards(memory.loaded, memory.loaded_size):
        yield memory.row(item)
