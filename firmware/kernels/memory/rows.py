"""The collector's passes over the rows.

Nothing counts references while mining. An item is alive if the tree, the window or the draft has
it. While the rows are being packed, a live row's mark holds the item that it is going to be.
"""

from kernels.layout import SORTED_ITEMS, Memory, arrival_rank, row_cells
from kernels.parse.names import grant_bit, own_bit
from kernels.records import Cells, kernel
from kernels.sequences import all_lines, all_rows, items_of


@kernel
def number_rows(memory: Memory) -> None:
    """Give each live row its new item. The tree's items must be marked already.

    The bits of dead items go to the oldest live ones that have none.
    """
    for ref, line in all_lines(memory, memory.draft_ref + 1):
        if line.is_alive or ref == memory.draft_ref:
            for item in items_of(memory, line):
                memory.row(item).mark = 1
    memory.used_bits = memory.bit_owners = 0
    place = memory.first_item
    for _item, row in all_rows(memory):
        if row.mark:
            row.mark = place
            if row.rank >= SORTED_ITEMS:
                row.rank = arrival_rank(place)
            if row.bit:
                own_bit(memory, row.bit, place)
            place += row_cells(row.name_length)
    for _item, row in all_rows(memory):
        if row.mark and not row.bit:
            grant_bit(memory, row, row.mark)


@kernel
def pack_rows(memory: Memory) -> None:
    """Move the numbered rows to their new places."""
    _renumber_buckets(memory)
    end = memory.first_item
    for _item, row in all_rows(memory):
        if row.mark:
            target = Cells(memory.row(row.mark))
            size = row_cells(row.name_length)
            end = row.mark + size
            row.mark = index = 0
            while index != size:
                target[index] = Cells(row)[index]
                index += 1
    memory.next_item = end


def _renumber_buckets(memory: Memory) -> None:
    bucket = memory.name_bucket_mask + 1
    while bucket:
        bucket -= 1
        item = memory.name_buckets[bucket]
        first = 0
        while item:
            row = memory.row(item)
            item = row.same_hash
            if row.mark:
                row.same_hash = first
                first = row.mark
        memory.name_buckets[bucket] = first
