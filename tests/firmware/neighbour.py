"""The program beside the miner, which takes MicroPython's heap."""

import gc


def free_heap():
    gc.collect()
    return gc.mem_free()


class Neighbour:
    def __init__(self):
        self.blocks = None

    def eat_down_to(self, free):
        size = 1 << 20
        while size >= 64:
            try:
                if free_heap() - size < free:
                    raise MemoryError
                self.blocks = [self.blocks, bytearray(size)]
            except MemoryError:
                size //= 2

    def release(self):
        # Emptied one by one, since a stale pointer on the C stack would keep a whole list.
        while self.blocks:
            blocks = self.blocks
            self.blocks = blocks[0]
            blocks[0] = blocks[1] = None
