"""Addition by projection, which is quicker than the walk where most of the tree meets X.

The closed itemsets inside X are the sets T ∩ X, for the lines T of the window, and all their
intersections. They are far fewer than the tree's nodes, and with a bit for each item of X, each is
one word. They are gathered in a hash table, the paper's waitingCIs, and then written to the tree.
"""

from collections.abc import Iterator

from kernels.layout import Line, Memory
from kernels.masks import lowest_bit
from kernels.mining.loading import loaded_rows
from kernels.mining.ring import known_lines
from kernels.mining.tree import closed_subsets, enter
from kernels.records import Cells, Half, Halves, Record, Word
from kernels.width import CELL

# Why a projection failed. No value in the tree has changed.
TABLE_FULL = -1
NO_NODES = -2

BUCKET_SHARE = 3  # The buckets take 2 to the minus this of the table.
_SCATTER = 0x2C92_77B5
_SHIFT = 21  # In the largest table, a bucket comes from the top ten bits of a 32-bit product.


class Entry(Record):
    itemset = Word()
    stamp = Half()
    weight = Half()  # The counted transactions T for which T ∩ X is this itemset.
    next_in_bucket = Half()
    next_weighted = Half()
    link = Word()  # Its node.


class Table(Record):
    """The buckets, and then the entries, which are known by their offsets in the table.

    Between projections every bucket is empty.
    """

    def entry(self, offset: int) -> Entry:
        return Entry(offset + self)


def _first_entry(memory: Memory) -> int:
    return memory.table_size >> BUCKET_SHARE


def _bucket(memory: Memory, table: Table, itemset: int) -> Halves:
    return Halves((itemset * _SCATTER >> _SHIFT & memory.bucket_mask) + table)


def _entries(memory: Memory, table: Table, end: int) -> Iterator[Entry]:
    first = table.entry(_first_entry(memory))
    entry = table.entry(end)
    while entry != first:
        entry = Entry(entry - Entry.SIZE)
        yield entry


def add_by_projection(memory: Memory, line: Line) -> int:
    """Add the loaded line. Returns how many transactions it meets, or else why it failed."""
    table = Table(memory.workspace_at + memory)
    _give_bits(memory, line)
    end = _gather(memory, table, line)
    overflowed = end == memory.table_size
    if not overflowed:
        _find_nodes(memory, table)
    for entry in _entries(memory, table, end):
        _bucket(memory, table, entry.itemset)[0] = 0
    if overflowed:
        return TABLE_FULL
    weighted = 0
    for entry in _entries(memory, table, end):
        if entry.weight:
            entry.next_weighted = weighted
            weighted = entry - table
        if not entry.link:
            link = enter(memory, True, entry.itemset)
            if not link:
                return NO_NODES
            entry.link = link
    return _write_values(memory, table, end, weighted, line)


def _give_bits(memory: Memory, line: Line) -> None:
    """Mark each item of X with a bit: its own if it has one, or else one that X does not use."""
    spare = 0
    for row in loaded_rows(memory):
        if row.bit:
            row.mark = row.bit
        else:
            spare += 1
            while line.mask >> spare & 1:
                spare += 1
            row.mark = spare


def _gather(memory: Memory, table: Table, x: Line) -> int:
    """Fill the table, and return where its entries end. At the table's end, it has overflowed.

    The lines come newest first, and the table is kept closed under intersection. So an itemset
    first appears at the latest line from which the rest of the window, with X, makes it closed.
    """
    end = _first_entry(memory)
    for line in known_lines(memory):
        itemset = _project(memory, line, x)
        if not itemset:
            continue
        offset = _find(memory, table, itemset)
        if not offset:
            offset = end
            end = _insert_with_intersections(memory, table, end, itemset, line.stamp)
            if end == memory.table_size:
                break
        table.entry(offset).weight += line.weight - line.owed
    return end


def _project(memory: Memory, line: Line, x: Line) -> int:
    itemset = line.mask & x.mask
    if x.listed:
        # Two items a turn, since most of the time goes here. An odd one out is taken first.
        pair = Cells(line.listed * CELL + line.items)
        if line.listed & 1:
            pair = Cells(pair - CELL)
            itemset |= _bit_of(memory, pair[0])
        first = line.items
        while pair != first:
            pair = Cells(pair - 2 * CELL)
            itemset = _bit_of(memory, pair[0]) | itemset
            itemset = _bit_of(memory, pair[1]) | itemset
        itemset &= ~1
    return itemset


def _bit_of(memory: Memory, item: int) -> int:
    return 1 << memory.row(item).mark


def _find(memory: Memory, table: Table, itemset: int) -> int:
    offset = _bucket(memory, table, itemset)[0]
    while offset and table.entry(offset).itemset != itemset:
        offset = table.entry(offset).next_in_bucket
    return offset


def _insert_with_intersections(
    memory: Memory, table: Table, end: int, itemset: int, stamp: int
) -> int:
    """Insert a new itemset, and then each new intersection of it with those before it."""
    first = table.entry(_first_entry(memory))
    partner = table.entry(end)
    if _has_every_subset(memory, table, itemset):
        partner = first
    new = itemset
    while new:
        _insert(memory, table, end, new, stamp)
        end += Entry.SIZE
        if end == memory.table_size:
            break
        new = 0
        while partner != first:
            partner = Entry(partner - Entry.SIZE)
            common = partner.itemset & itemset
            if common:
                if not _find(memory, table, common):
                    new = common
                    break
    return end


def _has_every_subset(memory: Memory, table: Table, itemset: int) -> int:
    """Whether the table has each subset with one item less. If so it has all the smaller ones too,
    since they are intersections of those.
    """
    untried = itemset
    while untried:
        bit = lowest_bit(untried)
        untried ^= bit
        if bit != itemset:
            if not _find(memory, table, itemset ^ bit):
                return False
    return True


def _insert(memory: Memory, table: Table, offset: int, itemset: int, stamp: int) -> None:
    entry = table.entry(offset)
    bucket = _bucket(memory, table, itemset)
    entry.itemset = itemset
    entry.stamp = stamp
    entry.weight = entry.link = 0
    entry.next_in_bucket = bucket[0]
    bucket[0] = offset


def _find_nodes(memory: Memory, table: Table) -> None:
    """Give their nodes to the entries that are closed already. Every such node has an entry."""
    for link, _node, itemset in closed_subsets(memory):
        offset = _find(memory, table, itemset)
        table.entry(offset).link = link


def _write_values(memory: Memory, table: Table, end: int, weighted: int, x: Line) -> int:
    met = 0
    for entry in _entries(memory, table, end):
        met += entry.weight
        node = memory.node(entry.link)
        count = node.count
        if not count:
            count = _count_holders(table, weighted, entry.itemset)
        node.count = count + x.owed
        # The intersection lasts only while X does too, unless it was to last longer without X.
        stamp = entry.stamp if entry.stamp < x.stamp else x.stamp
        if stamp > node.stamp:
            node.stamp = stamp
    return met


def _count_holders(table: Table, weighted: int, itemset: int) -> int:
    count = 0
    while weighted:
        entry = table.entry(weighted)
        count += int(entry.itemset & itemset == itemset) * entry.weight
        weighted = entry.next_weighted
    return count
