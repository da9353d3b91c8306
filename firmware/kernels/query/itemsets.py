"""Filling a caller's itemset with named items, or with a transaction of the window."""

from kernels.layout import Itemset, Memory
from kernels.mining.ring import slot_before
from kernels.parse.names import find_item, hash_name
from kernels.records import Bytes, kernel
from kernels.sequences import all_rows, append, items_of


@kernel
def add_named(memory: Memory, length: int, name: Bytes, itemset: Itemset) -> int:
    """Add the item that has this name, and return it. If there is none, return 0."""
    digest = hash_name(memory, name, length)
    item = find_item(memory, name, length, digest)
    if item:
        append(itemset, item)
    return item


@kernel
def list_transaction(memory: Memory, age: int, found: Itemset) -> None:
    """Put in `found` the transaction of the window that is `age` old, where the newest is 1."""
    slot = slot_before(memory, age)
    found.size = 0
    for item in items_of(memory, memory.line(memory.ring[slot])):
        append(found, item)


@kernel
def count_names(memory: Memory) -> int:
    names = 0
    for _item, _row in all_rows(memory):
        names += 1
    return names


@kernel
def name_length(memory: Memory, item: int) -> int:
    return memory.row(item).name_length
