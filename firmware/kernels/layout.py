"""What is where in a miner's memory. It is one block, whose borders move as the data demands:

    | header | rows | nodes | lines | workspace | ring | text |

Things refer to one another by numbers that fit a cell, and 0 always means none:

    an item   is the place of its row, in cells from the start of the block
    a link    is the place of a node, in nodes from the start of the block
    a ref     is the place of a line, in words from the start of the lines

A field whose name ends in `_at` is a place in bytes from the start of the block.
"""

from kernels.records import (
    LOG_CELL,
    LOG_WORD,
    WORD,
    Bytes,
    Cell,
    Cells,
    Half,
    Inline,
    Record,
    Shared,
    Word,
    Words,
)
from kernels.width import CELL

# What the tree holds.
CFP_MINE = 0
LC_CLOSTREAM = 1
NO_TREE = 2

# A mask is a word with a bit for each of up to 31 items. Bit 0 stands for no item, so that
# `1 << bit` needs no test for an item that has none.
MASK_BITS = 31
_BIT_FIELD = 5

VISITED = 1  # Items are even, so the walk can flag a node in the lowest bit of its item.
DELTA_BITS = 8
SETTLED = 0x8000  # The balance of a line that owes the tree nothing.
FIRST_REF = 1

# Whether a name has looked like a raw reading, which suggests that `input` is set wrongly.
RAW_SEEN = 1
RAW_EXPLAINED = 2


class Slot(Record):
    """Any cell that holds a link. Lists are edited through slots, so that a head is not special."""

    link = Cell()


class Node(Record):
    """A node of the tree. Its value is 0 unless the path that leads to it is a closed itemset.

    Under CFP-Mine the value is a count and a stamp. Under LC-CloStream it is f + δ, the most that
    the count can be, above a code of DELTA_BITS for δ.
    """

    value = Word()
    count = Half(within=value)
    stamp = Half(within=value, skip=2)
    item = Cell()  # 0 once the node has left the tree
    child = Cell()  # The first one. Children are in order of rank.
    sibling = Cell()
    next_in_chain = Cell()  # The next node of the same item, or of the free list.

    @property
    def count_max(self) -> int:
        return self.stamp << 16 - DELTA_BITS | self.count >> DELTA_BITS

    @property
    def child_slot(self) -> Slot:
        return Slot(self + Node.child.offset)

    @property
    def sibling_slot(self) -> Slot:
        return Slot(self + Node.sibling.offset)

    @property
    def chain_slot(self) -> Slot:
        return Slot(self + Node.next_in_chain.offset)


class Row(Record):
    """An item's row of the ItemTable. Its name follows, padded to an even number of cells."""

    mark = Cell()  # A note on the item. Whatever operation sets it leaves it 0 at its end.
    shape = Cell()  # The name's length and the item's bit; see shape_of.
    rank = Cell()  # The item's place in the order of paths.
    top = Cell()  # The item's node at the top of the tree, which has no root.
    chain = Cell()  # The first of all the item's nodes.
    same_hash = Cell()
    total = Cell(within=same_hash)  # A summary borrows that for the item's count in the window.
    name = Inline(Bytes)

    @property
    def name_length(self) -> int:
        return self.shape >> _BIT_FIELD

    @property
    def bit(self) -> int:
        """The number of the item's bit in the mask of a line, or 0 if lines have to list it."""
        return self.shape & (1 << _BIT_FIELD) - 1

    @property
    def top_slot(self) -> Slot:
        return Slot(self + Row.top.offset)

    @property
    def chain_slot(self) -> Slot:
        return Slot(self + Row.chain.offset)


def shape_of(name_length: int, bit: int) -> int:
    return name_length << _BIT_FIELD | bit


def row_cells(name_length: int) -> int:
    return (name_length + Row.SIZE + 2 * CELL - 1 >> LOG_CELL + 1) * 2


# Adjustment sorts only the first items of the order, which bounds its work. They are the oldest
# ones alive, so on sparse data the frequent items are among them.
SORTED_ITEMS = 127


def arrival_rank(item: int) -> int:
    """Until an adjustment ranks it, an item follows the sorted ones, in order of arrival."""
    return (item >> 1) + SORTED_ITEMS


class Line(Record):
    """A distinct transaction, stored once however often it occurs: a mask, and a list of the rest.

    The tree does not hear of each arrival and departure of a line that it has already. They add
    up in `balance`, and are settled when the line next reaches the tree or a report is asked for.
    """

    mask = Word()
    local_mask = Word()  # A search of the window borrows the two fields below for this.
    stamp = Half(within=local_mask)  # The occurrence by which the tree knows the line; 0 for none.
    balance = Half(within=local_mask, skip=2)
    weight = Cell()  # How often it occurs in the window.
    same_hash = Cell()
    local_overflow = Cell(within=same_hash)  # A search borrows that too, for more local bits.
    flags = Word(within=local_mask)  # A summary borrows the same two; see query/cover.py.
    own_stamp = Cell(within=same_hash)
    written_age = Cell(within=same_hash)  # A checkpoint borrows it; see checkpoint/packing.py.
    listed = Cell()  # The items that have no bit, and so follow here.
    items = Inline(Cells)

    @property
    def owed(self) -> int:
        """What the tree has yet to add to the counts of the itemsets inside this line."""
        return self.balance - SETTLED

    @property
    def is_alive(self) -> int:
        return self.weight or self.balance != SETTLED


def line_words(listed: int) -> int:
    return listed * CELL + Line.SIZE + WORD - 1 >> LOG_WORD


class Itemset(Record):
    """One that a query has found, or the items that it wants. Python holds it as an array("I")."""

    count = Word()
    count_max = Word()
    gain = Word(within=count)  # An itemset that a summary is growing has these in their place.
    promise = Word(within=count_max)
    size = Word()
    items = Inline(Words)


class Frame(Record):
    """A place that a pass over the tree has yet to come back to."""

    link = Word()
    context = Word()  # What the pass knew about the path above that place.


class Memory(Record):
    """The header of the block. Each group of fields names the part of the firmware that writes it.

    An RP2040 reaches the first 32 words in one instruction, so those are the busiest.
    """

    # cfpmine/memory/regions.py: the borders of the regions.
    lines_at = Shared()
    last_ref = Shared()  # Once the draft starts beyond this, the lines need more room.
    workspace_at = Shared()  # Projection's table, or the arrays of a search of the window.
    table_size = Shared()  # A power of two, or 0 if there is no room for a table.
    bucket_mask = Shared()  # For the offset of a bucket in the table.
    ring_at = Shared()
    window = Shared()  # The slots in the ring.

    # cfpmine/memory/block.py: what never changes.
    stack_at = Shared()
    name_buckets_at = Shared()
    name_bucket_mask = Shared()
    line_buckets_at = Shared()
    line_bucket_mask = Shared()
    line_bucket_shift = Shared()
    hash_key = Shared()  # Odd and random, so that nobody can prepare names that collide.
    least_word_text = Shared()  # The shortest text that may be compared by unaligned words.
    max_items = Shared()
    max_line = Shared()

    # mining/tree.py, and the collector when it moves the nodes.
    free_link = Word()
    node_count = Shared()

    # mining/window.py.
    next_slot = Word()
    held = Shared()  # The transactions in the window.
    newest_stamp = Shared()

    # The draft: parse/text.py fills it, mining/lines.py stores it, and the collector moves it.
    draft_ref = Shared()  # The line being read, which follows the last one.
    draft_count = Shared()  # Its items, in the mask and in the list together.
    longest = Shared()  # The most items that any line has had.

    # parse/text.py. The engine grants the quota, and reading uses it up.
    quota = Shared()  # The transactions that may pass before the engine must hear of them.
    cursor = Shared()  # The first line of the caller's text that has not been taken.

    # mining/addition.py.
    walks_left = Word()  # Additions to make by the walk before projection is tried again.
    half_walked = Word()  # Whether a walk ran out of nodes, and left some values half raised.

    # cfpmine/mining/tree.py.
    mode = Shared()
    count_unit = Shared()  # What one transaction adds to a node's value.

    # cfpmine/parse/reader.py. parse/translation.py raises it while a long line gathers.
    stepped = Shared()  # Whether lines gather in the draft, rather than being transactions.

    # mining/loading.py.
    loaded_size = Word()

    # From here on, the fields are not needed for every line. They have the same owners:
    # cfpmine/memory/regions.py,
    last_item = Shared()  # No row may end beyond this.
    ranks_at = Shared()
    touched_at = Shared()
    # cfpmine/memory/block.py,
    first_item = Shared()
    max_name = Shared()
    levels_at = Shared()  # The sensor table, if there are levels or readings.
    # parse/names.py and the collector,
    next_item = Shared()
    used_bits = Word()
    bit_owners = Word()  # How many items have a bit.
    looks_raw = Shared()  # RAW_SEEN, with RAW_EXPLAINED once the user need not be told.
    # parse/translation.py,
    unreadable = Shared()  # The values that were left out.
    # the collector,
    first_link = Shared()
    end_link = Word()
    # mining/addition.py,
    sparse_projections = Word()  # How many in a row met few transactions.
    # mining/lossy.py,
    error = Shared()
    error_code = Word()
    # cfpmine/query/report.py,
    span = Shared()  # The transactions that a report from LC-CloStream's table covers.
    # and query/search.py.
    selected = Word()  # The lines that a search has listed in the workspace.

    bit_items = Inline(Cells, MASK_BITS + 1)  # The owner of each bit; see masks.py.
    loaded = Inline(Cells)  # The items of the line that the tree is being told of.

    def node(self, link: int) -> Node:
        return Node(link * Node.SIZE + self)

    def row(self, item: int) -> Row:
        return Row(item * CELL + self)

    def line(self, ref: int) -> Line:
        return Line(ref * WORD + self.lines_at + self)

    @property
    def draft(self) -> Line:
        return self.line(self.draft_ref)

    @property
    def ring(self) -> Cells:
        """The window: a ref for each transaction, or 0. The oldest is at `next_slot` once full."""
        return Cells(self.ring_at + self)

    @property
    def stack(self) -> Frame:
        return Frame(self.stack_at + self)

    @property
    def name_buckets(self) -> Cells:
        return Cells(self.name_buckets_at + self)

    @property
    def line_buckets(self) -> Cells:
        return Cells(self.line_buckets_at + self)
