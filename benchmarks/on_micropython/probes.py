"""Stopwatches around the library's calls. Each prints its answer, and then its figures."""

import gc
import json
from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

from cfpmine import Miner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from cfpmine.query.report import Itemset

_WHOLE = 4 << 20  # bytes: more than any of the workloads


def feed(
    path: str, piece: int = _WHOLE, buffer: int = _WHOLE, top: int = 0, **settings: "Any"
) -> None:
    """Time each call of feed, on whole lines: `piece` bytes or as many as `buffer` holds."""
    calls: list[int] = []
    sizes: list[int] = []
    events = []
    miner = Miner(on_event=lambda event: events.append((len(calls), event)), **settings)
    for text in _pieces(path, piece, bytearray(buffer)):
        start = ticks_us()
        miner.feed(text)
        calls.append(ticks_diff(ticks_us(), start))
        sizes.append(len(text))
    conclude(miner, top, micros=sum(calls), calls=calls, sizes=sizes, events=events)


def add(path: str, **settings: "Any") -> None:
    with open(path) as file:
        transactions = [line.split() for line in file.read().splitlines()]
    miner = Miner(**settings)
    gc.collect()
    start = ticks_us()
    for names in transactions:
        miner.add(names)
    conclude(miner, micros=ticks_diff(ticks_us(), start))


def report(path: str, support: str = "1", top: int = 0, **settings: "Any") -> None:
    """Time the reading of a report, after the last line."""
    miner = Miner(**settings)
    for text in _pieces(path, _WHOLE, bytearray(_WHOLE)):
        miner.feed(text)
    gc.collect()
    start = ticks_us()
    answer = miner.report(support, top=top)
    for _ in answer:
        pass
    micros = ticks_diff(ticks_us(), start)
    say_report(dict(answer.header(), top=top), answer)
    say("figures", micros=micros)


def summary(path: str, **settings: "Any") -> None:
    """Time a summary of ten, with the loading of its code."""
    miner = Miner(**settings)
    for text in _pieces(path, _WHOLE, bytearray(4096)):
        miner.feed(text)
    start = ticks_us()
    answer = miner.report(summary=10)
    itemsets: "list[Any]" = list(answer)
    micros = ticks_diff(ticks_us(), start)
    print(json.dumps(answer.header()))
    for each in itemsets:
        say("itemset", items=each.items, count=each.count, expected=each.expected)
    say("end", itemsets=len(itemsets))
    say("figures", micros=micros)


def answers(path: str, stops: list[int], **settings: "Any") -> None:
    """The mean time to have every closed itemset in a list, after each of these lines."""
    miner = Miner(**settings)
    micros = 0
    with open(path, "rb") as file:
        for line in file:
            miner.feed(line)
            if miner.last in stops:
                gc.collect()
                start = ticks_us()
                list(miner.report())
                micros += ticks_diff(ticks_us(), start)
    conclude(miner, micros=micros / len(stops))


def say(kind: str, **fields: object) -> None:
    print(json.dumps(dict(fields, type=kind)))


def say_report(header: dict[str, object], itemsets: "Iterable[Itemset]") -> None:
    print(json.dumps(header))
    said = 0
    for itemset in itemsets:
        say("itemset", items=itemset.items, count=itemset.count, count_max=itemset.count_max)
        said += 1
    say("end", itemsets=said)


def conclude(miner: Miner, top: int = 0, **figures: object) -> None:
    """Report all that the miner can vouch for, or the `top` of it."""
    status: Any = miner.status()
    start = ticks_us()
    answer = miner.report(1 if status["held"] else status["error"] + 1, top=top)
    itemsets = list(answer)
    reading = ticks_diff(ticks_us(), start)
    say_report(dict(answer.header(), top=top), itemsets)
    say("figures", status=status, reading=reading, **figures)


def _pieces(path: str, piece: int, buffer: bytearray) -> "Iterator[memoryview]":
    view = memoryview(buffer)
    left_over = 0
    with open(path, "rb") as file:
        # A board's flash holds a long stream only if it is compressed.
        source = __import__("deflate").DeflateIO(file) if path.endswith(".z") else file
        while more := source.readinto(view[left_over:]):
            size = left_over + more
            start, end = 0, buffer.rfind(b"\n", 0, size) + 1
            while start < end:
                stop = buffer.find(b"\n", min(start + piece, end) - 1, end) + 1
                yield view[start:stop]
                start = stop
            left_over = size - end
            buffer[:left_over] = buffer[end:size]
