"""Merging events, in any order, into consecutive time steps."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing

from cfpmine_host.errors import InputError
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.times import DAY, EPOCH, MICROSECOND

Event = tuple[tuple[int, int | None], Iterable[bytes]]
"""A start and an end (None: to the end of the log), and the names that are active between."""

_MOST_STEPS = 20_000_000
_YEAR_1971 = 365 * DAY
_LONG_TAIL = 100  # steps
_BLOCK_BYTES = 1 << 16


def merge_into_steps(
    chunks: Iterable[Iterable[Event]], step: int, source: Source, *, trim: bool
) -> Iterator[bytes]:
    """Steps begin at multiples of `step`; an event is in each that it overlaps.

    SQLite's nameless database lives in a temporary file, so it sorts any amount in a small cache.
    """
    with closing(sqlite3.connect("")) as spans:
        spans.execute("CREATE TABLE spans (first INTEGER, last INTEGER, names BLOB)")
        for events in chunks:
            spans.executemany("INSERT INTO spans VALUES (?, ?, ?)", _spans(events, step))
        first, last_start, last = spans.execute(
            "SELECT min(first), max(first), max(coalesce(last, first)) FROM spans"
        ).fetchone()
        if trim:
            last = last_start
        elif last - last_start > max(_LONG_TAIL, (last - first) // 10):
            source.notes.append(
                f"no row starts in the last {last - last_start:,} steps; "
                "if the log had ended by then, drop them with --trim"
            )
        if last - first >= _MOST_STEPS:
            raise InputError(
                f"the times span {last - first + 1:,} steps, and the most is {_MOST_STEPS:,}; "
                "give a longer --step, or look for a row with a stray date"
            )
        if first * step > _YEAR_1971:  # earlier times are a stopwatch's, not a calendar's
            source.start = EPOCH + first * step * MICROSECOND
            source.notes.append(f"the first step begins at {source.start}")
        ordered = spans.execute(
            "SELECT first, coalesce(last, ?), names FROM spans ORDER BY first", [last]
        )
        yield from _sweep(ordered, first, last, source)


def _spans(events: Iterable[Event], step: int) -> Iterator[tuple[int, int | None, bytes]]:
    """Events in whole steps; those that share their steps become one."""
    names: defaultdict[tuple[int, int | None], set[bytes]] = defaultdict(set)
    for (start, end), active in events:
        # An event that ends just as a step begins is not in that step.
        last = None if end is None else max(start, end - 1) // step
        names[start // step, last].update(active)
    return ((first, last, b" ".join(active)) for (first, last), active in names.items())


def _sweep(
    ordered: Iterable[tuple[int, int, bytes]], first: int, last: int, source: Source
) -> Iterator[bytes]:
    active_until: dict[bytes, int] = {}
    now = first

    def advance(to: int) -> Iterator[bytes]:
        """Write the steps before `to`, a run of equal ones at a time."""
        nonlocal now, active_until
        while now < to:
            try:
                line = source.line(sorted(active_until))
            except InputError as error:
                raise InputError(f"{error}; give a shorter --step or fewer --columns") from None
            change = min(active_until.values(), default=to) + 1
            count = min(min(to, change) - now, _BLOCK_BYTES // len(line) + 1)
            yield line * count
            now += count
            active_until = {name: until for name, until in active_until.items() if until >= now}

    for start, end, names in ordered:
        if start > now:
            yield from advance(start)
        for name in names.split():
            active_until[name] = max(end, active_until.get(name, end))
    yield from advance(last + 1)
