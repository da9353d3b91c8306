"""On the Unix port: run each input that comes as a line of hexadecimal, and print what was seen.

Viper checks no bounds, so here every buffer that the firmware makes lies between guard bytes.
A write outside it changes them; a read outside it is likely to upset the oracle.
"""

import json
import sys
from array import array

import fuzz_targets
import uctypes
from cfpmine.memory.block import Block

GUARD = 64
PATTERN = b"\xa5" * GUARD

allocations = []


def guarded_bytes(content=0):
    if not content:  # nothing to guard, and it may be there to be extended
        return bytearray()
    size = content if type(content) is int else len(content)
    whole = bytearray(size + 2 * GUARD)
    whole[:GUARD] = whole[-GUARD:] = PATTERN
    if type(content) is not int:
        whole[GUARD:-GUARD] = content
    allocations.append(whole)
    return uctypes.bytearray_at(uctypes.addressof(whole) + GUARD, len(whole) - 2 * GUARD)


def guarded_array(code, values):
    margin = array(code, PATTERN)
    whole = margin + array(code, values) + margin
    allocations.append(whole)
    return memoryview(whole)[len(margin) : -len(margin)]


def guards_are_whole():
    for whole in allocations:
        margin = GUARD if type(whole) is bytearray else GUARD // 4
        if not bytes(whole[:margin]) == bytes(whole[-margin:]) == PATTERN:
            return False
    return True


def resize(block, size):
    """A guarded block cannot be resized in its place, so it moves."""
    data, kept = guarded_bytes(size + 4), min(size, block.size)
    data[:kept] = block.data[:kept]
    block.data, block.size = data, size
    block._locate()


class RoomyHeap:
    """It is never short, and collects only when it is full, which saves most of the time."""

    collect = threshold = staticmethod(lambda *_: 0)
    mem_free = staticmethod(lambda: (1 << 30) - 1)


def guard_the_firmware(names):
    for name in names:
        __import__(name)
        module = sys.modules[name]
        module.bytearray, module.array, module.gc = guarded_bytes, guarded_array, RoomyHeap
    sys.modules["fake_board"].gc = RoomyHeap
    Block.resize = resize


def main():
    """The arguments are a file of inputs, and all the firmware's plain modules."""
    guard_the_firmware(sys.argv[2:])
    for line in open(sys.argv[1]):
        allocations.clear()
        seen = fuzz_targets.observe(bytes.fromhex(line.strip()))
        assert guards_are_whole(), "a kernel wrote outside its buffer"
        sys.stdout.write(json.dumps(seen) + "\n")


if __name__ == "__main__":
    main()
