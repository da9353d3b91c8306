"""The dictionary of distinct transactions, found by a hash that ignores the order of items."""

from kernels.layout import SETTLED, Line, Memory, line_words
from kernels.sequences import backwards, set_marks


def line_bucket(memory: Memory, line: Line) -> int:
    digest = line.mask
    for item in backwards(line.items, line.listed):
        digest += item * item
    return digest * memory.hash_key >> memory.line_bucket_shift & memory.line_bucket_mask


def store_draft(memory: Memory, draft: Line) -> int:
    """The ref of the line that equals the draft, which becomes that line if there is none.

    The draft's listed items come marked. Afterwards no item is, and the draft is empty.
    """
    bucket = line_bucket(memory, draft)
    ref = _find_line(memory, draft, bucket)
    set_marks(memory, draft.items, draft.listed, 0)
    if not ref:
        ref = memory.draft_ref
        draft.stamp = draft.weight = 0
        draft.balance = SETTLED
        link_line(memory, draft, ref, bucket)
        memory.draft_ref = ref + line_words(draft.listed)
        if memory.draft_count > memory.longest:
            memory.longest = memory.draft_count
        draft = memory.draft
    draft.mask = draft.listed = memory.draft_count = 0
    return ref


def link_line(memory: Memory, line: Line, ref: int, bucket: int) -> None:
    line.same_hash = memory.line_buckets[bucket]
    memory.line_buckets[bucket] = ref


def _find_line(memory: Memory, draft: Line, bucket: int) -> int:
    ref = memory.line_buckets[bucket]
    while ref:
        line = memory.line(ref)
        if not line.mask ^ draft.mask | line.listed ^ draft.listed:
            if _all_marked(memory, line):
                break
        ref = line.same_hash
    return ref


def _all_marked(memory: Memory, line: Line) -> int:
    for item in backwards(line.items, line.listed):
        if not memory.row(item).mark:
            return False
    return True
