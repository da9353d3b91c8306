"""From lines of text to transactions.

A line is read only once it is whole, so its line end bounds every loop. A line that finds no
room for a new name is simply read again.
"""

from kernels.layout import RAW_SEEN, Line, Memory
from kernels.mining.lines import store_draft
from kernels.mining.window import slide
from kernels.outcomes import COMMAND, DONE, DUE, LINES_FULL, LONG_LINE, MANY_ITEMS, UNFINISHED
from kernels.parse.names import find_item, hash_step, new_item, text_differs
from kernels.parse.syntax import (
    COMMAND_SIGN,
    COMMENT_SIGN,
    EMPTY_SIGN,
    LINE_END,
    LIST_SEPARATOR,
    SEPARATOR,
    Syntax,
    ends_line,
    is_continuation,
)
from kernels.records import Bytes, kernel
from kernels.sequences import set_marks

_BAD_BYTE = 1  # A control character that means nothing in any syntax.


@kernel
def read_lines(memory: Memory, start: int, stop: int, text: Bytes, syntax: Syntax) -> int:
    """Mine text[start:stop] until it ends, the quota is used up or something is amiss."""
    at = Bytes(text + start)
    end = _after_last_line_end(at, Bytes(text + stop))
    outcome = ref = 0
    period = 0  # The bytes back to the line that became the latest transaction, if it is in `text`.
    while at != end and memory.quota and not outcome:
        if not _repeats(memory, at, period, end):
            line_start = at
            at = _skip_to_names(at, syntax)
            if syntax.kinds[at[0]] == LINE_END and at - line_start <= memory.max_line:
                at = Bytes(at + 1)
                period += at - line_start if period else 0
                continue
            outcome, at, ref = _read_line(memory, line_start, at, syntax)
            if outcome or memory.stepped:
                continue
            period = at - line_start
        else:
            at = Bytes(at + period)
        memory.quota -= 1
        outcome = slide(memory, ref)
    memory.cursor = at - text
    if outcome:
        return outcome
    if not memory.quota or memory.looks_raw == RAW_SEEN:
        return DUE
    return DONE if at == text + stop else UNFINISHED


def _after_last_line_end(start: Bytes, end: Bytes) -> Bytes:
    while end != start and not ends_line(Bytes(end - 1)[0]):
        end = Bytes(end - 1)
    return end


def _repeats(memory: Memory, at: Bytes, period: int, end: Bytes) -> int:
    """Whether the next `period` bytes are the same as the last, and so need no reading."""
    if not period or end - at < period:
        return False
    differs = text_differs(memory, at, Bytes(at - period), period)
    return differs == 0


def _skip_to_names(at: Bytes, syntax: Syntax) -> Bytes:
    """Where the line's first name is. For a blank line or a comment, where its line end is."""
    if at[0] == COMMENT_SIGN and syntax.has_signs[0]:
        while syntax.kinds[at[0]] != LINE_END:
            at = Bytes(at + 1)
    return _skip_separators(at, syntax)


def _skip_separators(at: Bytes, syntax: Syntax) -> Bytes:
    while syntax.kinds[at[0]] == SEPARATOR:
        at = Bytes(at + 1)
    return at


def _read_line(memory: Memory, start: Bytes, at: Bytes, syntax: Syntax) -> tuple[int, Bytes, int]:
    """Add the names from `at` to the draft, all or none, and store it unless lines are stepped.

    Returns the outcome, where to read on, and the stored line's ref.
    """
    if memory.draft_ref > memory.last_ref:
        return LINES_FULL, start, 0
    if start[0] == COMMAND_SIGN and syntax.has_signs[0]:
        return COMMAND, start, 0
    if at[0] == EMPTY_SIGN and syntax.has_signs[0]:
        after = _skip_separators(Bytes(at + 1), syntax)
        if syntax.kinds[after[0]] == LINE_END:
            at = after
    draft = memory.draft
    mask, size, count = draft.mask, draft.listed, memory.draft_count
    set_marks(memory, draft.items, size, 1)
    outcome, at = _read_names(memory, draft, at, syntax)
    if at - start > memory.max_line:
        outcome = LONG_LINE
    ref = 0
    if not outcome and not memory.stepped:
        ref = store_draft(memory, draft)
    else:
        set_marks(memory, draft.items, draft.listed, 0)
    if outcome:
        draft.mask, draft.listed, memory.draft_count = mask, size, count
        return outcome, start, 0
    return DONE, Bytes(at + 1), ref


def _read_names(memory: Memory, draft: Line, at: Bytes, syntax: Syntax) -> tuple[int, Bytes]:
    while syntax.kinds[at[0]] != LINE_END:
        name = at
        digest = 0
        while not syntax.kinds[at[0]]:
            digest = hash_step(digest, at[0], memory.hash_key)
            at = Bytes(at + 1)
        item = find_item(memory, name, at - name, digest)
        if not item:
            item = new_item(memory, at - name, name)
            if item < 0:
                return -item, at
        add_to_draft(memory, draft, item)
        if memory.draft_count > memory.max_items:
            return MANY_ITEMS, at
        at = _skip_separators(at, syntax)
    return DONE, at


def add_to_draft(memory: Memory, draft: Line, item: int) -> None:
    """An item counts once. The mask shows a repeat of one that has a bit, and a mark of another."""
    row = memory.row(item)
    bit = row.bit
    if bit:
        memory.draft_count += ~draft.mask >> bit & 1
        draft.mask |= 1 << bit
    elif not row.mark:
        row.mark = 1
        draft.items[draft.listed] = item
        draft.listed += 1
        memory.draft_count += 1


@kernel
def find_line_end(start: int, stop: int, text: Bytes) -> int:
    """The index of the first line end in text[start:stop], or else `stop`."""
    while start != stop and not ends_line(text[start]):
        start += 1
    return start


@kernel
def list_name(at: int, stop: int, characters: int, name: Bytes, text: Bytes) -> int:
    """Write what fits of a str and a separator in text[at:stop]; return where they would end.

    Encoding a str would allocate, so this reads MicroPython's own UTF-8, which ends in a NUL.
    """
    while characters >= 0:
        byte = name[0]
        name = Bytes(name + 1)
        if not is_continuation(byte):
            characters -= 1
        if characters < 0:
            byte = LIST_SEPARATOR
        elif byte <= LIST_SEPARATOR:
            byte = _BAD_BYTE
        if at < stop:
            text[at] = byte
        at += 1
    return at
