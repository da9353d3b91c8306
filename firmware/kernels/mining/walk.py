"""Addition by walking the tree, which is quick where few paths meet X.

The walk raises the value of the node for Y ∩ X to that of Y, for each closed Y. Only then is X
counted. Raising twice does no harm, so a walk that runs out of nodes can simply be made again.
"""

from micropython import uint

from kernels.layout import CFP_MINE, DELTA_BITS, VISITED, Line, Memory, Node
from kernels.mining.tree import EVERY_ITEM, closed_subsets, enter, free, pop, push, step_down
from kernels.outcomes import DONE, TREE_FULL
from kernels.sequences import forwards


def add_by_walk(memory: Memory, line: Line) -> int:
    outcome = DONE
    if not _has_intersections(memory):
        outcome = _raise_intersections(memory, line.stamp)
    link = 0
    if not outcome:
        link = enter(memory, False, EVERY_ITEM)
    if not link:
        return TREE_FULL
    own = memory.node(link)
    if memory.mode == CFP_MINE:
        if own.stamp < line.stamp:
            own.stamp = line.stamp
    elif not own.value:
        own.value = memory.error << DELTA_BITS | memory.error_code
    change = line.owed * memory.count_unit
    for _link, node, _itemset in closed_subsets(memory):
        node.value += change
    return DONE


def _has_intersections(memory: Memory) -> int:
    """If LC-CloStream's table has X, it has X's intersections too, so none needs raising."""
    if memory.mode == CFP_MINE or memory.half_walked:
        return False
    link = memory.row(memory.loaded[0]).top
    value = 0
    for item in forwards(memory.loaded, memory.loaded_size):
        while link and memory.node(link).item != item:
            link = memory.node(link).sibling
        if not link:
            return False
        value = memory.node(link).value
        link = memory.node(link).child
    return value


def _raise_intersections(memory: Memory, stamp: int) -> int:
    """Walk down from each node at which a path first meets X.

    X's items are taken in order of rank, and a walk flags the nodes of later ones that it passes.
    So the nodes in an item's chain that have no flag are just those with no item of X above them.
    """
    outcome = DONE
    for item in forwards(memory.loaded, memory.loaded_size):
        slot = memory.row(item).chain_slot
        while slot.link:
            link = slot.link
            node = memory.node(link)
            if node.item:
                slot = node.chain_slot
                if not node.item & VISITED and not outcome:
                    outcome = _walk_down(memory, link, stamp)
                node.item = item  # This clears the flag.
            else:
                slot.link = node.next_in_chain
                free(memory, node, link)
    return outcome


def _walk_down(memory: Memory, link: int, stamp: int) -> int:
    """Visit the node at `link` and all below it. `target` is the node for (the path so far ∩ X)."""
    bottom = top = memory.stack
    sibling = parent_target = 0
    while True:
        node = memory.node(link)
        item = node.item & ~VISITED
        target = parent_target
        if memory.row(item).mark:
            node.item = item | VISITED
            target = step_down(memory, parent_target, item, VISITED)
            if not target:
                return TREE_FULL
        if node.value:
            _raise(memory, memory.node(target), node, stamp)
        if node.child:
            if sibling:
                top = push(top, sibling, parent_target)
            link, parent_target = node.child, target
        elif sibling:
            link = sibling
        elif top != bottom:
            top = pop(top)
            link, parent_target = top.link, top.context
        else:
            return DONE
        sibling = memory.node(link).sibling


def _raise(memory: Memory, target: Node, source: Node, latest: int) -> None:
    """The intersection lasts while both `source` and X do, and X's stamp is `latest`."""
    if memory.mode == CFP_MINE:
        stamp = source.stamp if source.stamp < latest else latest
        if stamp > target.stamp:
            target.stamp = stamp
        if source.count > target.count:
            target.count = source.count
    elif uint(source.value) > uint(target.value):
        target.value = source.value
