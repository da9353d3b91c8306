"""The miner's side of soak.py, on the Unix port. Each line that it reads gets one answer."""

import gc
import json
import sys

from cfpmine import Miner
from neighbour import Neighbour

chunk = memoryview(bytearray(1000))
neighbour = Neighbour()
events = {"type": "events", "adjust": 0, "switch": 0}


def hear(event):
    assert event["type"] != "error", event
    if event["type"] == "alert":
        print(json.dumps(event))
    elif event["event"] in events:
        events[event["event"]] += 1


def new_miner():
    return Miner(on_event=hear, **json.loads(sys.argv[1]))


def feed():
    with open("lines", "rb") as file:
        while size := file.readinto(chunk):
            miner.feed(chunk[:size])


def send(answer):
    print(json.dumps(answer.header()))
    count = 0
    for each in answer:
        line = {"type": "itemset", "items": each.items, "count": each.count}
        more = "expected" if hasattr(each, "expected") else "count_max"
        print(json.dumps(dict(line, **{more: getattr(each, more)})))
        count += 1
    return {"type": "end", "itemsets": count}


def status():
    gc.collect()
    return miner.status()


def learn():
    miner.learn_baseline()


def save():
    with open("checkpoint", "wb") as file:
        miner.save(file)


def restart():
    """The heap is the same one, so that what an old miner leaves behind would show."""
    global miner
    miner = None
    neighbour.release()
    gc.collect()
    miner = new_miner()
    with open("checkpoint", "rb") as file:
        miner.load(file)


ORDERS = {
    "feed": feed,
    "report": lambda percent, exact: send(miner.report(f"{percent}%", approximate=not exact)),
    "summary": lambda most: send(miner.report(summary=most)),
    "status": status,
    "alerts": lambda: {"type": "alerts", "standing": miner.alerts()},
    "events": lambda: events,
    "learn": learn,
    "save": save,
    "restart": restart,
    "eat": neighbour.eat_down_to,
    "release": neighbour.release,
}
miner = new_miner()
try:
    while order := sys.stdin.readline().split():
        print(json.dumps(ORDERS[order[0]](*map(int, order[1:])) or {"type": "ack"}))
except Exception as error:
    sys.print_exception(error, sys.stderr)
