"""Finding a report's itemsets, in the tree or in the window, one at a time."""

from array import array

from micropython import const

from ..parse.reader import as_name

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..memory.block import Block

    Words = array[int]  # An itemset, as the kernels' layout has it.
    # Each holds an itemset until the next is asked for, or is None for a pause.
    Found = Iterable[Words | None]


def new_itemset(block: "Block", items: int = 0) -> "Words":
    """An empty one, with room for so many items, or for those of the longest line."""
    itemset = array("I", range(block.kernels.ITEMSET_ITEMS + (items or block.state.longest)))
    itemset[block.kernels.ITEMSET_ITEMS - 1] = 0
    return itemset


def names_of(items: "Iterable[object] | str | bytes") -> tuple[str, ...]:
    """Names as `add` takes them, sorted, and each once. A lone name may stand for a list."""
    return tuple(sorted(set(map(as_name, (items,) if isinstance(items, (str, bytes)) else items))))


def find_named(block: "Block", names: "tuple[str, ...]") -> "Words | None":
    """The itemset that has these names, or None if one of them is no item."""
    itemset = new_itemset(block, len(names))
    for name in names:
        encoded = name.encode()
        if not block.kernels.add_named(block.address, len(encoded), encoded, itemset):
            return None
    return itemset


def name_of(block: "Block", item: int) -> str:
    kernels = block.kernels
    start = item * kernels.CELL + kernels.ROW_SIZE
    return str(block.data[start : start + kernels.name_length(block.address, item)], "utf-8")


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
    found, ended = new_itemset(block), kernels.ENDED
    counts: list[int] = []
    ranking: list[Words] = []
    while (count := step(address, min_count, min_size, state, found, wanted)) != ended:
        step = later_step
        if count and top:
            place = _place_among(counts, count)
            counts.insert(place, count)
            ranking.insert(place, found)
            found = ranking.pop() if len(ranking) > top else new_itemset(block)
            if len(ranking) == top:
                del counts[top:]
                min_count = counts[-1] + 1
        yield found if count and not top else None
    yield from ranking


def _place_among(counts: list[int], count: int) -> int:
    """Where `count` goes among falling counts, after its equals."""
    low, high = 0, len(counts)
    while low < high:
        middle = (low + high) // 2
        if counts[middle] < count:
            high = middle
        else:
            low = middle + 1
    return low
