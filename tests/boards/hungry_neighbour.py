"""A main.py for the tests: beside the loop, it takes the heap for a while, as TLS might."""

import gc

gc.threshold(4096)  # as in main.py
from cfpmine.board.loop import Loop  # noqa: E402

gc.threshold(-1)

LEFT = 10 * 1024  # under min_free, and enough to write a report

loop = Loop()
miner = loop.miner


def mine_until(last):
    while miner.last < last:
        loop.poll(5)


mine_until(200)
hoard = None
while miner.algorithm == "cfp-mine":
    gc.collect()
    for _ in range((gc.mem_free() - LEFT) // 288):  # what each of these takes
        hoard = (hoard, bytearray(256))
    miner.check_heap()
mine_until(400)
hoard = None
loop.run()
