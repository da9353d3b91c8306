"""The loops that many kernels need: over cells, rows, lines and the items of a line."""

from collections.abc import Callable, Iterator

from kernels.layout import FIRST_REF, Itemset, Line, Memory, Row, line_words, row_cells
from kernels.masks import lowest_bit, place_of
from kernels.records import WORD, Array, Cells, Words
from kernels.width import CELL


def forwards(cells: Cells, count: int) -> Iterator[int]:
    end = count * CELL + cells
    while cells != end:
        value = cells[0]
        cells = Cells(cells + CELL)
        yield value


def backwards(cells: Array, count: int) -> Iterator[int]:
    """A little quicker than forwards, so it is the one to use where order does not matter."""
    while count:
        count -= 1
        yield cells[count]


def all_rows(memory: Memory) -> Iterator[tuple[int, Row]]:
    following = memory.first_item
    while following != memory.next_item:
        item = following
        row = memory.row(item)
        following += row_cells(row.name_length)
        yield item, row


def all_lines(memory: Memory, end_ref: int) -> Iterator[tuple[int, Line]]:
    """Every line that starts before `end_ref`, garbage included."""
    following = FIRST_REF
    while following < end_ref:
        ref = following
        line = memory.line(ref)
        following += line_words(line.listed)
        yield ref, line


def items_of(memory: Memory, line: Line) -> Iterator[int]:
    """The items in the line's mask, and then those in its list."""
    mask = line.mask
    listed = line.listed
    while mask or listed:
        if mask:
            bit = lowest_bit(mask)
            mask ^= bit
            item = memory.bit_items[place_of(bit)]
        else:
            listed -= 1
            item = line.items[listed]
        yield item


def set_marks(memory: Memory, items: Array, count: int, mark: int) -> None:
    for item in backwards(items, count):
        memory.row(item).mark = mark


def append(itemset: Itemset, item: int) -> None:
    itemset.items[itemset.size] = item
    itemset.size += 1


def insert_sorted(
    memory: Memory, items: Array, count: int, item: int, precedes: Callable[[Row, Row], int]
) -> None:
    """Put `item` among the `count` sorted items. It is quickest if it belongs near the end."""
    row = memory.row(item)
    while count:
        before = items[count - 1]
        if not precedes(row, memory.row(before)):
            break
        items[count] = before
        count -= 1
    items[count] = item


def fill(start: int, end: int, word: int) -> None:
    """Set every word from the address `start` to `end`."""
    while end != start:
        end -= WORD
        Words(end)[0] = word
