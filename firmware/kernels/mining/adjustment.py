"""Adjustment: bring frequent items toward the top, so that more paths share their nodes.

As in the paper, the order is sorted by swapping neighbouring items, in place. Children are in
order of rank, so a swap needs no parent link. All that it touches is a node, its first child and
its next sibling.
"""

from kernels.layout import SORTED_ITEMS, Memory, Row
from kernels.mining.loading import ranks_before
from kernels.mining.paths import Path, next_closed
from kernels.mining.tree import chain, free, retire, take_free_node
from kernels.records import Cells, kernel
from kernels.sequences import all_rows, backwards, insert_sorted


def _order(memory: Memory) -> Cells:
    """The sorted items, each at the index that is its rank."""
    return Cells(memory.stack)


@kernel
def begin_adjustment(memory: Memory) -> int:
    """Mark each item with its support, and list the first ones. Returns how many are listed."""
    _mark_supports(memory)
    listed = 0
    for item, _row in all_rows(memory):
        insert_sorted(memory, _order(memory), listed, item, ranks_before)
        listed += int(listed < SORTED_ITEMS)
    rank = listed
    for item in backwards(_order(memory), listed):
        rank -= 1
        memory.row(item).rank = rank
    return listed


def _mark_supports(memory: Memory) -> None:
    path = Path(memory.stack)
    path.depth = 0
    support = next_closed(memory, 1, path)
    while support:
        if support >> 15:  # Only the order matters, so a long stream's counts are squeezed.
            support = (support >> 9) + (1 << 15)
        for link in backwards(path.links, path.depth):
            row = memory.row(memory.node(link).item)
            if row.mark < support:
                row.mark = support
        support = next_closed(memory, 1, path)


@kernel
def lift_item(memory: Memory, rank: int) -> None:
    """Swap the item of this rank up past the rarer ones, then back to where the tree was least.

    Going back retraces trees that have been built already, so it always finds room.
    """
    order = _order(memory)
    best = rank
    fewest = memory.node_count
    while rank and memory.row(order[rank - 1]).mark < memory.row(order[rank]).mark:
        spare = memory.end_link - memory.first_link - memory.node_count
        if spare < memory.node_count and spare < swap_items(memory, rank, True):
            break
        swap_items(memory, rank, False)
        rank -= 1
        if memory.node_count <= fewest:
            fewest = memory.node_count
            best = rank
    while rank != best:
        rank += 1
        swap_items(memory, rank, False)


@kernel
def end_adjustment(memory: Memory) -> None:
    for _item, row in all_rows(memory):
        row.mark = 0


@kernel
def swap_items(memory: Memory, rank: int, dry_run: int) -> int:
    """Swap the item b of this rank with a, the one before it. A dry run counts the new nodes."""
    order = _order(memory)
    a, b = order[rank - 1], order[rank]
    a_row, b_row = memory.row(a), memory.row(b)
    needed = changed = 0
    link = a_row.chain
    while link:
        node = memory.node(link)
        below = _if_item(memory, node.child, b)
        beside = b_row.top if link == a_row.top else _if_item(memory, node.sibling, b)
        other_children = memory.node(below).sibling if below else node.child
        if dry_run:
            if below and not beside and node.value | other_children:
                needed += 1
        elif below | beside:
            changed = 1
            _swap_nodes(memory, link, below, beside, other_children, a, b)
        link = node.next_in_chain
    if not dry_run:
        order[rank - 1], order[rank] = b, a
        a_row.rank, b_row.rank = rank, rank - 1
        if changed:
            _rechain(memory, a_row, b_row)
    return needed


def _if_item(memory: Memory, link: int, item: int) -> int:
    return link if link and memory.node(link).item == item else 0


def _swap_nodes(
    memory: Memory, link: int, below: int, beside: int, other_children: int, a: int, b: int
) -> None:
    """Turn one a-node into a b-node. Its b-child `below`, or its b-sibling `beside`, may be 0.

        a ──── b'         b' ──── a       a' keeps the value and the children of b.
        │      │          │       │       An a-node that is left with no value and no
        b─ P   Q     →    a'─ Q   P       children goes. Where there was no b', an
        │                 │               empty one is made.
        R                 R

    The two nodes on top trade contents, not places, so no link to them changes.
    """
    node = memory.node(link)
    a_value = node.value
    node.item = b
    node.value = node.child = 0
    following = node.sibling
    if beside:
        other = memory.node(beside)
        node.value, node.child, following = other.value, other.child, other.sibling
    if below:
        child = memory.node(below)
        child.item, child.sibling = a, node.child
        node.child = below
    if a_value | other_children and not beside:
        beside = take_free_node(memory, memory.row(b))
    if beside:
        following = _refill(memory, beside, a, a_value, other_children, following)
    if link == memory.row(a).top:
        memory.row(b).top, memory.row(a).top = link, following
    else:
        node.sibling = following


def _refill(memory: Memory, link: int, item: int, value: int, child: int, sibling: int) -> int:
    """Give a node new contents, or retire it if they are empty. Returns what takes its place."""
    node = memory.node(link)
    node.value, node.item, node.child, node.sibling = value, item, child, sibling
    if value | child:
        return link
    retire(memory, node)
    return sibling


def _rechain(memory: Memory, a_row: Row, b_row: Row) -> None:
    """Put each node of the two items' chains in the chain of the item that it has now."""
    link, waiting = a_row.chain, b_row.chain
    a_row.chain = b_row.chain = 0
    while link | waiting:
        if not link:
            link, waiting = waiting, 0
        node = memory.node(link)
        following = node.next_in_chain
        if node.item:
            chain(memory.row(node.item), node, link)
        else:
            free(memory, node, link)
        link = following
