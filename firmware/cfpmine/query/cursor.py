"""Finding a report's itemsets, in the tree or in the window, one at a time."""

import heapq
from array import array

from micropython import const

from ..spelling import as_typed

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..memory.block import Block

    Words = array[int]  # An itemset, as the kernels' layout has it.
    # Each holds an itemset until the next is asked for, or is None for a pause.
    Found = Iterable[Words | None]

_AT_ONCE = const(8)  # Itemsets that a search for the top makes room for, and ranks between pauses.


def new_itemset(block: "Block", items: int = 0) -> "Words":
    """An empty one, with room for so many items, or for those of the longest line."""
    return array("I", bytes(4 * (block.kernels.ITEMSET_ITEMS + (items or block.state.longest))))


def names_of(items: "Iterable[object] | str | bytes") -> tuple[str, ...]:
    """Names as `add` takes them, sorted, and each once. A lone name may stand for a list."""
    return tuple(sorted(set(map(as_typed, (items,) if isinstance(items, (str, bytes)) else items))))


def find_named(block: "Block", names: "tuple[str, ...]") -> "Words | None":
    """The itemset that has these names, or None if one of them is no item."""
    itemset = new_itemset(block, len(names) + 1)
    for name in names:
        encoded = name.encode()
        if not block.kernels.add_named(block.address, len(encoded), encoded, itemset):
            return None
    return itemset


def name_of(block: "Block", item: int) -> str:
    length = block.kernels.name_length(block.address, item)
    # Now the name's place. With one more local the frame would go on the heap, which is slow.
    item = item * block.kernels.CELL + block.kernels.ROW_SIZE
    return str(block.data[item : item + length], "utf-8")


def transactions(block: "Block") -> "Found":
    found = new_itemset(block)
    for age in range(block.state.held, 0, -1):
        block.kernels.list_transaction(block.address, age, found)
        yield found


def itemsets(
    block: "Block", in_window: bool, min_count: int, min_size: int, wanted: "Words", top: int
) -> "Found":
    """The closed itemsets that have `min_count`, `min_size` and all the `wanted` items.

    With `top`, only so many of the most frequent, in order. The search then skips whatever can no
    longer be among them.
    """
    kernels, address, longest = block.kernels, block.address, block.state.longest
    if in_window:
        step, later_step = kernels.begin_search, kernels.next_in_window
        state = bytearray(kernels.SEARCH_SIZE + longest * kernels.SEARCH_ITEM_SIZE)
    else:
        step = later_step = kernels.next_in_tree
        state = bytearray((longest + 1) * kernels.CELL)
    # Each of the best so far has a place in `kept`. The heap holds count * places - place for it.
    kept: list[Any] = []
    heap: list[int] = []
    words, places, place, ranked = kernels.ITEMSET_ITEMS + longest, top + 1, 0, 0
    while True:
        if place == len(kept):
            # Several share a buffer, since a board is slow to find room for one.
            buffer = memoryview(array("I", bytes(4 * words * min(places - place, _AT_ONCE))))
            for start in range(len(buffer) // words):
                kept.append(buffer[start * words : start * words + words])
        count = step(address, min_count, min_size, state, kept[place], wanted)
        step = later_step
        if count == kernels.ENDED:
            break
        if count and top:
            heapq.heappush(heap, count * places - place)
            place = -heapq.heappop(heap) % places if len(heap) > top else len(heap)
            if len(heap) == top:
                min_count = (heap[0] + top) // places + 1
            ranked += 1
            if ranked % _AT_ONCE:
                continue
        yield kept[0] if count and not top else None
    heap.sort()
    while heap:
        yield kept[-heap.pop() % places]
