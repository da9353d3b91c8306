"""A main.py for an ESP32: beside the loop, it takes the system heap when told, as Wi-Fi would.

A line of input that names `take` opens a UART with a large buffer, which its driver allocates
there. After each line, the system heap's free bytes are sent as a `sync`.
"""

import gc

gc.threshold(4096)  # as in main.py
from cfpmine.board.loop import Loop  # noqa: E402

gc.threshold(-1)

import esp32  # noqa: E402
import machine  # noqa: E402


def free_bytes():
    return sum(region[1] for region in esp32.idf_heap_info(esp32.HEAP_DATA))


def largest_piece():
    return max(region[2] for region in esp32.idf_heap_info(esp32.HEAP_DATA))


loop = Loop()
while True:
    loop.poll(5)
    if loop.miner.last:
        if loop.miner.support(["take"]).count:
            machine.UART(1, tx=4, rx=5, rxbuf=largest_piece() - 4096)
        loop.miner.reset()
        print(f'{{"type":"sync","token":"system {free_bytes()}"}}')
