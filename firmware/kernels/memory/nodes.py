"""The collector's passes over the nodes. Between pack_nodes and link_nodes there are no chains."""

from collections.abc import Iterator

from kernels.layout import Memory, Node
from kernels.mining.tree import chain, free
from kernels.records import kernel
from kernels.sequences import all_rows


def _nodes_between(memory: Memory, first: int, end: int) -> Iterator[tuple[int, Node]]:
    while end != first:
        end -= 1
        yield end, memory.node(end)


@kernel
def pack_nodes(memory: Memory, past: int) -> None:
    """Move the nodes to the start of their region, mark their items, and take `past` off stamps."""
    end = memory.first_link + memory.node_count
    _fill_holes(memory, end)
    for _item, row in all_rows(memory):
        row.top = _forwarded(memory, row.top, end)
    for _link, node in _nodes_between(memory, memory.first_link, end):
        node.child = _forwarded(memory, node.child, end)
        node.sibling = _forwarded(memory, node.sibling, end)
        memory.row(node.item).mark = 1
        if past and node.stamp:
            # A stamp from before the window is that of a line whose run goes on into it.
            node.stamp = node.stamp - past if node.stamp > past else 1
    memory.end_link = end


def _fill_holes(memory: Memory, end: int) -> None:
    """Move each node from `end` on into a hole before it. Its chain cell keeps its new link."""
    hole = memory.first_link
    for _link, node in _nodes_between(memory, end, memory.end_link):
        if node.item:
            while memory.node(hole).item:
                hole += 1
            moved = memory.node(hole)
            moved.value, moved.item = node.value, node.item
            moved.child, moved.sibling = node.child, node.sibling
            node.next_in_chain = hole


def _forwarded(memory: Memory, link: int, end: int) -> int:
    return link if link < end else memory.node(link).next_in_chain


@kernel
def renumber_nodes(memory: Memory) -> None:
    """Give each packed node the item that its row's mark holds."""
    for _link, node in _nodes_between(memory, memory.first_link, memory.end_link):
        node.item = memory.row(node.item).mark


@kernel
def link_nodes(memory: Memory, first: int, end: int) -> None:
    """The packed nodes now start at the link `first`. Chain them, and free the rest up to `end`."""
    distance = first - memory.first_link
    memory.first_link, memory.end_link = first, end
    for _item, row in all_rows(memory):
        row.top = _shifted(row.top, distance)
        row.chain = 0
    for link, node in _nodes_between(memory, first, first + memory.node_count):
        node.child = _shifted(node.child, distance)
        node.sibling = _shifted(node.sibling, distance)
        chain(memory.row(node.item), node, link)
    memory.free_link = 0
    for link, node in _nodes_between(memory, first + memory.node_count, end):
        node.value = node.item = node.child = 0
        free(memory, node, link)


def _shifted(link: int, distance: int) -> int:
    return link + distance if link else 0


@kernel
def clear_tree(memory: Memory) -> None:
    """Forget every node. The block must be packed and partitioned before one is added."""
    for _item, row in all_rows(memory):
        row.top = 0
    memory.end_link = memory.first_link
    memory.node_count = memory.half_walked = 0
