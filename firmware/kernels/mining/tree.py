"""The CFP-Tree, which CFP-Mine and LC-CloStream share: making paths, and passing over them.

An itemset is a path of its items in order of rank. Each item's nodes also form a chain. A node
that leaves the tree cannot reach its place in that chain, so it waits there, with no item, until
a walk or the collector frees it.
"""

from collections.abc import Iterator

from kernels.layout import Frame, Memory, Node, Row, Slot
from kernels.mining.loading import loaded_rows
from kernels.sequences import forwards

EVERY_ITEM = 0  # For `enter`, in place of an itemset.


def push(top: Frame, link: int, context: int) -> Frame:
    top.link = link
    top.context = context
    return Frame(top + Frame.SIZE)


def pop(top: Frame) -> Frame:
    return Frame(top - Frame.SIZE)


def take_free_node(memory: Memory, row: Row) -> int:
    """Move a node from the free list to the row's chain. Returns 0 if none is free."""
    link = memory.free_link
    if link:
        node = memory.node(link)
        memory.free_link = node.next_in_chain
        memory.node_count += 1
        chain(row, node, link)
    return link


def chain(row: Row, node: Node, link: int) -> None:
    node.next_in_chain = row.chain
    row.chain = link


def free(memory: Memory, node: Node, link: int) -> None:
    """The node must have no value, no item and no child."""
    node.next_in_chain = memory.free_link
    memory.free_link = link


def retire(memory: Memory, node: Node) -> None:
    node.item = 0
    memory.node_count -= 1


def step_down(memory: Memory, parent: int, item: int, flag: int) -> int:
    """The child of `parent` that has this item, made if need be. Returns 0 if no node is free.

    With no parent, it is the item's top node. Nodes may carry `flag` on their items, and a new
    child does.
    """
    row = memory.row(item)
    slot = memory.node(parent).child_slot if parent else row.top_slot
    link = slot.link
    while link:
        node = memory.node(link)
        other = node.item & ~flag if flag else node.item
        if other == item:
            return link
        if memory.row(other).rank > row.rank:
            link = 0
        else:
            slot = node.sibling_slot
            link = slot.link
    link = take_free_node(memory, row)
    if link:
        node = memory.node(link)
        node.item = item | flag if flag and parent else item
        node.sibling = slot.link
        slot.link = link
    return link


def enter(memory: Memory, some_items: int, itemset: int) -> int:
    """The node at the end of X's path, or with `some_items` of the path for `itemset`.

    An itemset has the bit of each of its items' marks. Returns 0 if the nodes run out.
    """
    link = 0
    for item in forwards(memory.loaded, memory.loaded_size):
        if not some_items or itemset >> memory.row(item).mark & 1:
            link = step_down(memory, link, item, 0)
            if not link:
                break
    return link


def closed_subsets(memory: Memory) -> Iterator[tuple[int, Node, int]]:
    """The link, the node and the itemset, as `enter` takes it, of each closed itemset inside X."""
    bottom = top = memory.stack
    for row in loaded_rows(memory):
        link = row.top
        itemset = 0
        while link:
            node = memory.node(link)
            mark = memory.row(node.item).mark
            if mark:
                if node.sibling:
                    top = push(top, node.sibling, itemset)
                itemset |= 1 << mark
                if node.value:
                    yield link, node, itemset
                link = node.child
            else:
                link = node.sibling
            if not link and top != bottom:
                top = pop(top)
                link, itemset = top.link, top.context


def pruning_pass(memory: Memory, slot: Slot, marked_only: int) -> Iterator[Node]:
    """Each node from `slot` down, or with `marked_only` each one whose path is inside X.

    The caller may clear a node's value. On the way back up, a node that is left with no value and
    no child leaves the tree.
    """
    bottom = top = memory.stack
    while True:
        link = slot.link
        while link:
            node = memory.node(link)
            if marked_only and not memory.row(node.item).mark:
                slot = node.sibling_slot
            else:
                yield node
                if not node.value or node.sibling:  # Otherwise there is nothing to come back for.
                    top.link = slot - memory
                    top = Frame(top + Frame.SIZE)
                slot = node.child_slot
            link = slot.link
        if top == bottom:
            break
        top = pop(top)
        slot = Slot(top.link + memory)
        node = memory.node(slot.link)
        if node.value | node.child:
            slot = node.sibling_slot
        else:
            slot.link = node.sibling
            retire(memory, node)
