"""The passes of a summary, which covers the window's lines with a few itemsets.

cfpmine/query/summary.py decides what to do. These kernels need no memory of their own. Between
`lend_fields` and `restore_fields` they borrow each line's stamp, balance and hash link, and each
row's hash link. No other kernel may run meanwhile.

An item is *covered* in a line once a pattern has explained it there. A line's `flags` has the bit
of each covered item of its mask. A line is *kept* while it has the whole of the growing itemset.
"""

from kernels.layout import SETTLED, Itemset, Line, Memory, row_cells
from kernels.masks import items_in_mask
from kernels.memory.lines import pack_lines
from kernels.parse.names import hash_name, name_bucket
from kernels.records import WORD, kernel
from kernels.sequences import all_lines, all_rows, backwards, fill

_COVERED = 1  # Items are even, so a line can flag one that it lists in the lowest bit.
_KEPT = 1  # The bit of a mask that no item has.

# What a pass does about covered items. These are used as bits: SKIP equals _COVERED.
SEE = 0
SKIP = 1
COVER = 2  # It sees them, and covers the item that it looks for.

NAT = 1024  # Logarithms are natural and in fixed point, where this stands for 1.
_LOG_OF_TWO = 710
GAIN_UNIT = 16  # A gain of 1, which is coarser so that gains fit a word.
_GAIN_SHIFT = 6  # From NAT to GAIN_UNIT.
_MOST_GAIN = 0x3FFF_FFFF  # No itemset of a board's window reaches it.

# Where plain Python finds these in an itemset.
GAIN_WORD = Itemset.gain.offset // WORD
PROMISE_WORD = Itemset.promise.offset // WORD
SIZE_WORD = Itemset.size.offset // WORD


@kernel
def lend_fields(memory: Memory) -> int:
    """Start with nothing covered. The balances must be settled. Returns the number of items."""
    for _ref, line in all_lines(memory, memory.draft_ref):
        line.own_stamp = line.stamp
        line.flags = int(line.weight != 0) * _KEPT
    count_kept(memory, SEE)
    items = 0
    for _item, row in all_rows(memory):
        row.total = row.mark
        items += int(row.mark != 0)
    return items


@kernel
def restore_fields(memory: Memory) -> None:
    for _ref, line in all_lines(memory, memory.draft_ref):
        line.stamp, line.balance = line.own_stamp, SETTLED
        index = line.listed
        while index:
            index -= 1
            line.items[index] &= ~_COVERED
    buckets = memory.name_buckets
    fill(buckets, memory.line_buckets, 0)
    for item, row in all_rows(memory):
        digest = hash_name(memory, row.name, row.name_length)
        bucket = name_bucket(memory, digest)
        row.mark, row.same_hash = 0, buckets[bucket]
        buckets[bucket] = item
    pack_lines(memory, 0)  # Which hashes them anew.


@kernel
def keep_lines(memory: Memory, item: int, afresh: int, how: int) -> int:
    """Keep the lines that have this item: of those kept so far, or `afresh` of all.

    Returns how many transactions they are.
    """
    bit = 1 << memory.row(item).bit & ~_KEPT
    hidden = -(how & SKIP)  # All ones if covered items are skipped, or else 0.
    covering = how >> 1
    count = 0
    for _ref, line in all_lines(memory, memory.draft_ref):
        if (line.flags | afresh) & _KEPT:
            if bit:
                has = line.mask & bit & ~(line.flags & hidden)
            else:
                has = _find_listed(line, item, hidden | ~_COVERED, covering)
            if has:
                line.flags |= bit * covering | _KEPT
                count += line.weight
            else:
                line.flags &= ~_KEPT
    return count


def _find_listed(line: Line, item: int, compared: int, covering: int) -> int:
    """The item's place in the line's list, from 1, or else 0.

    Cells are compared under the mask `compared`, and the one that is found gets `covering` set.
    """
    place = line.listed
    while place:
        if line.items[place - 1] & compared == item:
            line.items[place - 1] |= covering
            break
        place -= 1
    return place


@kernel
def count_kept(memory: Memory, how: int) -> None:
    """Mark every item with its count in the lines that are kept."""
    for _item, row in all_rows(memory):
        row.mark = 0
    hidden = -how
    for _ref, line in all_lines(memory, memory.draft_ref):
        if line.flags & _KEPT:
            weight = line.weight
            for item in items_in_mask(memory.bit_items, line.mask & ~(line.flags & hidden)):
                memory.row(item).mark += weight
            for item in backwards(line.items, line.listed):
                if not item & how:
                    memory.row(item & ~_COVERED).mark += weight


@kernel
def next_marked(memory: Memory, item: int, least: int) -> int:
    """The next item after `item`, or after 0 the first, that is counted `least` times; or 0."""
    item = item + row_cells(memory.row(item).name_length) if item else memory.first_item
    while item != memory.next_item:
        row = memory.row(item)
        if row.mark >= least:
            return item
        item += row_cells(row.name_length)
    return 0


@kernel
def total_of(memory: Memory, item: int) -> int:
    return memory.row(item).total


@kernel
def lower_total(memory: Memory, item: int) -> None:
    """The item has just been covered as often as it is marked.

    Its `total` becomes the count that the window would have, at its rate in the other lines.
    """
    row = memory.row(item)
    row.total -= row.mark * (memory.held - row.total) // (memory.held - row.mark)


@kernel
def best_item(memory: Memory, min_count: int, charge: int, itemset: Itemset) -> int:
    """Of the items just counted, the one with which the itemset gains most, or 0 if none gains.

    `charge` is the least gain that pays for one more item. Besides the best gain, this notes a
    promise, to which every item adds what it would gain beyond the charge.
    """
    cost = best = most = promise = 0
    for item in backwards(itemset.items, itemset.size):
        row = memory.row(item)
        row.mark = 0
        own_cost = _log_of_ratio(memory.held, row.total or 1)
        cost += own_cost
    for item, row in all_rows(memory):
        count = row.mark
        if count >= min_count:
            fall = _log_of_ratio(row.total, count)  # How much rarer the itemset is than the item.
            if cost > fall:
                gain = _gain(count, cost - fall)
                gain = _capped(gain)
                if gain > charge:
                    promise = _capped(promise + gain - charge)
                if gain > most:
                    best, most = item, gain
    itemset.gain, itemset.promise = most, _capped(most + promise)
    return best


def _capped(gain: int) -> int:
    return gain if gain < _MOST_GAIN else _MOST_GAIN


def _gain(count: int, log_lift: int) -> int:
    """count * x² / (x + 2), which is near the deviance of a count that is e^x times its mean.

    It multiplies in two parts, so that on a board neither passes 30 bits.
    """
    each = log_lift - 2 * NAT + 4 * NAT * NAT // (log_lift + 2 * NAT)
    return (each >> _GAIN_SHIFT) * count + ((each & (1 << _GAIN_SHIFT) - 1) * count >> _GAIN_SHIFT)


def _log_of_ratio(larger: int, smaller: int) -> int:
    """By the first two terms of the series for 2 artanh, within 0.003."""
    log = 0
    while smaller << 1 <= larger:
        smaller <<= 1
        log += _LOG_OF_TWO
    first = (larger - smaller) * 2 * NAT // (larger + smaller)
    # The second term is first³ / (12 × NAT²), and 21 / 2¹⁸ is about 1 / (12 × NAT).
    return log + first + ((first * first * first >> 10) * 21 >> 18)
