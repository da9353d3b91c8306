"""The collector's pass over the lines. It can run alone, or while the rows are being packed."""

from kernels.layout import FIRST_REF, Line, Memory, line_words
from kernels.mining.lines import line_bucket, link_line
from kernels.records import kernel
from kernels.sequences import all_lines, backwards, fill, forwards
from kernels.width import CELL


@kernel
def pack_lines(memory: Memory, past: int) -> None:
    """Drop the lines that have left the window, close the gaps, and take `past` off stamps."""
    memory.newest_stamp -= past
    _plan_places(memory)
    slot = memory.window
    for ref in backwards(memory.ring, slot):
        slot -= 1
        if ref:
            memory.ring[slot] = memory.line(ref).same_hash
    buckets = memory.line_buckets
    fill(buckets, (memory.line_bucket_mask + 1) * CELL + buckets, 0)
    draft_ref = memory.draft_ref
    for ref, line in all_lines(memory, draft_ref + 1):
        if line.is_alive or ref == draft_ref:
            place = line.same_hash
            moved = memory.line(place)
            _move(memory, line, moved)
            if ref == draft_ref:
                memory.draft_ref = place
            else:
                if past and moved.stamp:
                    moved.stamp -= past
                bucket = line_bucket(memory, moved)
                link_line(memory, moved, place, bucket)


def _plan_places(memory: Memory) -> None:
    """Leave each line's new ref in its hash cell, which is about to be rebuilt anyway."""
    place = FIRST_REF
    for ref, line in all_lines(memory, memory.draft_ref + 1):
        line.same_hash = place
        if line.is_alive and ref != memory.draft_ref:
            size = 0
            for item in backwards(line.items, line.listed):
                size += int(memory.row(item).bit == 0)
            place += line_words(size)


def _move(memory: Memory, line: Line, moved: Line) -> None:
    """A listed item that has been given a bit moves to the mask, and a renumbered one changes."""
    mask, local_mask, weight = line.mask, line.local_mask, line.weight
    size = 0
    for item in forwards(line.items, line.listed):
        row = memory.row(item)
        if row.bit:
            mask |= 1 << row.bit
        else:
            moved.items[size] = row.mark or item
            size += 1
    moved.mask, moved.local_mask, moved.weight, moved.listed = mask, local_mask, weight, size
