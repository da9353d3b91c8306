"""On the Unix port: run each input that comes as a line of hexadecimal, and print what was seen.

Viper checks no bounds, so here every buffer that the firmware makes lies between guard bytes.
A write outside it changes them; a read outside it is likely to upset the oracle.
"""

import gc
import json
import sys
from array import array

import fuzz_targets
import uctypes

GUARD = 64
PATTERN = b"\xa5" * GUARD

allocations = []


def guarded_bytes(content=0):
    if not content:  # nothing to guard, and it may be there to be extended
        return bytearray()
    whole = bytearray(PATTERN + bytes(content) + PATTERN)
    allocations.append(whole)
    return uctypes.bytearray_at(uctypes.addressof(whole) + GUARD, len(whole) - 2 * GUARD)


def guarded_array(code, values):
    margin = array(code, PATTERN)
    whole = margin + array(code, values) + margin
    allocations.append(whole)
    return memoryview(whole)[len(margin) : -len(margin)]


def guards_are_whole():
    return all(raw[:GUARD] == raw[-GUARD:] == PATTERN for raw in map(bytes, allocations))


class RoomyHeap:
    """A guarded block cannot be resized, so the engine must see no reason to."""

    collect = staticmethod(gc.collect)

    @staticmethod
    def mem_free():
        return (1 << 30) - 1


def main():
    sys.modules["cfpmine.mining.engine"].gc = RoomyHeap
    for name, module in sys.modules.items():
        if name.startswith("cfpmine"):
            module.bytearray, module.array = guarded_bytes, guarded_array
    for line in sys.stdin:
        allocations.clear()
        seen = fuzz_targets.observe(bytes.fromhex(line.strip()))
        assert allocations and guards_are_whole(), "a kernel wrote outside its buffer"
        print(json.dumps(seen))


if __name__ == "__main__":
    main()
