"""A pass over the tree's closed itemsets that can stop at each one, and go on later."""

from kernels.layout import CFP_MINE, Memory, row_cells
from kernels.records import Cell, Cells, Inline, Record, kernel


class Path(Record):
    """Where a pass over the tree has got to. It starts with a depth of 0."""

    depth = Cell()
    links = Inline(Cells)


@kernel
def next_closed(memory: Memory, min_count: int, path: Path) -> int:
    """Move on to the next closed node that reaches `min_count`. Returns its count, or 0 at the end.

    Counts fall along a path, so nothing below a closed node that is too rare is visited.
    """
    depth = path.depth
    link = memory.node(path.links[depth - 1]).child if depth else 0
    item = memory.first_item  # The first whose top node has not been visited.
    while True:
        if link:
            node = memory.node(link)
            path.links[depth] = link
            depth += 1
            count = node.count if memory.mode == CFP_MINE else node.count_max
            if count >= min_count:
                path.depth = depth
                return count
            link = 0 if count else node.child
        elif depth:
            depth -= 1
            node = memory.node(path.links[depth])
            link = node.sibling
            if not depth:
                item = node.item + row_cells(memory.row(node.item).name_length)
        elif item != memory.next_item:
            link = memory.row(item).top
            item += row_cells(memory.row(item).name_length)
        else:
            return 0
