"""The miner's side of soak.py: obeys one order a line of standard input, on the Unix port."""

import gc
import json
import sys

from cfpmine import Miner
from neighbour import Neighbour

read = sys.stdin.buffer
chunk = memoryview(bytearray(1000))
neighbour = Neighbour()
miner = Miner(**json.loads(sys.argv[1]))


def feed(size):
    while size:
        piece = chunk[: min(size, len(chunk))]
        size -= read.readinto(piece)
        miner.feed(piece)


def report(percent, exact):
    answer = miner.report(f"{percent}%", approximate=not exact)
    print(json.dumps(answer.header()))
    count = 0
    for items, least, most in answer:
        print(json.dumps({"type": "itemset", "items": items, "count": least, "count_max": most}))
        count += 1
    print(json.dumps({"type": "end", "itemsets": count}))


def status():
    gc.collect()
    print(json.dumps(miner.status()))


ORDERS = {
    "feed": feed,
    "report": report,
    "status": status,
    "eat": neighbour.eat_down_to,
    "release": neighbour.release,
}
while order := read.readline().decode().split():
    ORDERS[order[0]](*map(int, order[1:]))
