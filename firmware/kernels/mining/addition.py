"""Adding a line X, which makes Y ∩ X closed for every closed Y.

There are two ways to find those intersections, and this module picks one for each line.
"""

from kernels.layout import CFP_MINE, MASK_BITS, SETTLED, Line, Memory
from kernels.mining.loading import load, unload
from kernels.mining.projection import NO_NODES, TABLE_FULL, add_by_projection
from kernels.mining.walk import add_by_walk
from kernels.outcomes import DONE, TREE_FULL
from kernels.records import kernel

_SLOTS_A_NODE = 8  # Beyond so many slots of window to a node of tree, the walk is quicker.
_SPARSE = 8  # A line is sparse if it meets less than this part of the window.
_PATIENCE = 4  # So many sparse lines in a row are projected before any is walked.
_MOST_SPARSE = 14


@kernel
def add_line(memory: Memory, ref: int, stamp: int) -> int:
    """Let the tree know the line by `stamp`, and settle its balance.

    After TREE_FULL no count has changed, and the call can be made again once there is room. A
    line that the tree knows already needs no new node.
    """
    line = memory.line(ref)
    line.stamp = stamp
    load(memory, line, True)
    outcome = _add_loaded(memory, line)
    unload(memory)
    if outcome:
        line.stamp = 0
    else:
        line.balance = SETTLED
    return outcome


def _add_loaded(memory: Memory, line: Line) -> int:
    if not memory.loaded_size:
        return DONE
    met = TABLE_FULL
    if memory.walks_left:
        memory.walks_left -= 1
    elif _can_project(memory):
        met = add_by_projection(memory, line)
    if met == NO_NODES:
        return TREE_FULL
    if met != TABLE_FULL:
        _note_density(memory, met)
        return DONE
    outcome = add_by_walk(memory, line)
    memory.half_walked = outcome != DONE
    return outcome


def _can_project(memory: Memory) -> int:
    return (
        memory.mode == CFP_MINE
        and memory.table_size
        and not memory.half_walked
        and memory.loaded_size <= MASK_BITS
        and memory.held < memory.node_count * _SLOTS_A_NODE
    )


def _note_density(memory: Memory, met: int) -> None:
    """A line that meets few transactions meets few paths, so the walk is quicker.

    The longer lines stay sparse, the more of them are walked before the next is projected.
    """
    if met * _SPARSE >= memory.held:
        memory.sparse_projections = 0
    elif memory.sparse_projections != _MOST_SPARSE:
        memory.sparse_projections += 1
    memory.walks_left = 1 << memory.sparse_projections >> _PATIENCE
