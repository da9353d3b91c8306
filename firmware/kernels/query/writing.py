"""Writing an itemset as JSON, straight into the caller's buffer."""

from kernels.characters import BACKSLASH, COMMA, NOUGHT, QUOTATION_MARK
from kernels.layout import Itemset, Memory, Row
from kernels.records import Bytes, kernel
from kernels.sequences import backwards, insert_sorted

# A template is text that ends in a NUL, in which these bytes stand for the itemset's parts.
NAMES = 1
COUNT = 2
COUNT_MAX = 3

_LONGEST_TEMPLATE = 80  # With its numbers filled in.


@kernel
def write_itemset(
    memory: Memory, start: int, stop: int, itemset: Itemset, template: Bytes, text: Bytes
) -> int:
    """Write in text[start:stop], and return where that ends. Returns 0 if it might not fit."""
    most = start + _LONGEST_TEMPLATE
    for item in backwards(itemset.items, itemset.size):
        most += memory.row(item).name_length * 2 + 3
    if most > stop:
        return 0
    at = Bytes(text + start)
    while template[0]:
        byte = template[0]
        template = Bytes(template + 1)
        if byte > COUNT_MAX:
            at = _put(at, byte)
        elif byte == NAMES:
            at = _write_names(memory, at, itemset)
        else:
            at = _write_number(at, itemset.count if byte == COUNT else itemset.count_max)
    return at - text


def _put(at: Bytes, byte: int) -> Bytes:
    at[0] = byte
    return Bytes(at + 1)


def _write_names(memory: Memory, at: Bytes, itemset: Itemset) -> Bytes:
    """Names hold no control characters, so only a quote or a backslash needs an escape."""
    placed = 0
    while placed != itemset.size:
        insert_sorted(memory, itemset.items, placed, itemset.items[placed], _sorts_after)
        placed += 1
    for item in backwards(itemset.items, placed):
        row = memory.row(item)
        at = _put(at, QUOTATION_MARK)
        name = row.name
        end = name + row.name_length
        while name != end:
            byte = name[0]
            name = Bytes(name + 1)
            if byte == QUOTATION_MARK or byte == BACKSLASH:
                at = _put(at, BACKSLASH)
            at = _put(at, byte)
        at = _put(at, QUOTATION_MARK)
        at = _put(at, COMMA)
    return Bytes(at - 1) if placed else at


def _sorts_after(row: Row, other: Row) -> int:
    """In the order of bytes, which in UTF-8 is that of characters."""
    longer = row.name_length > other.name_length
    length = other.name_length if longer else row.name_length
    index = 0
    while index != length:
        difference = row.name[index] - other.name[index]
        if difference:
            return difference > 0
        index += 1
    return longer


def _write_number(at: Bytes, number: int) -> Bytes:
    end = Bytes(at + 1)
    rest = number
    while rest > 9:
        rest //= 10
        end = Bytes(end + 1)
    digit = end
    while digit != at:
        digit = Bytes(digit - 1)
        digit[0] = number % 10 + NOUGHT
        number //= 10
    return end
