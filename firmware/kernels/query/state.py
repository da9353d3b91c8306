"""What a search of the window keeps between its steps.

Its own stacks are in a buffer that the caller provides. Its arrays are in the workspace, which has
room for a cell a line and two cells an item whenever the window may be searched.
"""

from collections.abc import Iterator

from kernels.layout import MASK_BITS, Itemset, Memory
from kernels.records import Bytes, Cell, Cells, Inline, Record, Word
from kernels.sequences import append
from kernels.width import CELL

# The items that the inner search can follow: those of a local mask, and of its overflow.
LOCAL_ITEMS = MASK_BITS + 8 * CELL
ROW_SPACING = 3  # Rows start at least 2 to this power of cells apart.


class Task(Record):
    """An entry of the outer stack.

    With no item, it says: extend the present itemset, whose lines are the first `end` of the order,
    by each item of a rank from `low` to `high`. With an item, it records that this item is in the
    present itemset, and so has no rank for now. Popping it gives the item back its rank, `low`.
    """

    item = Cell()
    end = Cell()
    low = Cell()
    high = Cell()


class Level(Record):
    """An entry of the inner stack: an itemset, and the bits that may extend it."""

    end = Word()
    closure = Word()
    untried = Word()
    frequent = Word()  # Those of the tried bits that reached the support.


class Search(Record):
    tasks_size = Word()  # In bytes, as is the next.
    levels_size = Word()
    intervals = Word()  # The tasks that have no item.
    size = Word()  # The tasks that have one.
    local_items = Inline(Cells, LOCAL_ITEMS + 1)  # Those of the inner search, lowest bit first.
    owners = Inline(Cells, MASK_BITS + 1)  # The candidates among them, for items_in_mask.
    levels = Inline(Bytes, (MASK_BITS + 1) * Level.SIZE)
    tasks = Inline(Bytes)


def order_of(memory: Memory) -> Cells:
    """Refs of lines. Those that hold the present itemset come first."""
    return Cells(memory.workspace_at + memory)


def swap_to_front(at: Cells, front: Cells) -> None:
    at[0], front[0] = front[0], at[0]


def ranks_of(memory: Memory) -> Cells:
    """Each item's rank in the search, at `rank_index`. It is 0 while the item is of no interest."""
    return Cells(memory.ranks_at + memory)


def rank_index(item: int) -> int:
    return item >> ROW_SPACING


def touched_of(memory: Memory) -> Cells:
    return Cells(memory.touched_at + memory)


def push_task(search: Search, item: int, end: int, low: int, high: int) -> None:
    task = Task(search.tasks + search.tasks_size)
    task.item, task.end, task.low, task.high = item, end, low, high
    search.tasks_size += Task.SIZE


def push_level(search: Search, end: int, closure: int, untried: int) -> None:
    level = Level(search.levels + search.levels_size)
    level.end, level.closure, level.untried, level.frequent = end, closure, untried, 0
    search.levels_size += Level.SIZE


def list_outer_items(search: Search, found: Itemset) -> None:
    """Start `found` with the items that are on the outer stack."""
    found.size = 0
    for task in _tasks(search):
        if task.item:
            append(found, task.item)


def _tasks(search: Search) -> Iterator[Task]:
    task = Task(search.tasks + search.tasks_size)
    while task != Task(search.tasks):
        task = Task(task - Task.SIZE)
        yield task
