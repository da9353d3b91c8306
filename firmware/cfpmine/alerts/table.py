"""From a stored baseline to its watch table. kernels/alerts/table.py has the layout."""

import binascii
import json
import struct

from micropython import const

from ..defaults import MOST_PER_LINE
from ..fields import fields_at
from ..limits import within
from ..memory.loading import load_kernels
from . import LEAST_RECENT, MOST_RECENT, VERSION
from .watch import Watch

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..limits import Limits
    from ..miner import Miner
    from . import Fields

_MOST_CHECKS = const(1000)


def install(miner: "Miner", baseline: "Fields | None") -> None:
    """Raises ValueError if it cannot be used. Installing the one that is in use does nothing.

    A board calls this deep in its stack, which holds under 30 calls. So few are added here, and
    the caller delivers the events.
    """
    if miner._watch is None:
        miner._watch = Watch(miner)
    watch, limits = miner._watch, miner._limits
    if baseline is None:
        _reserve(miner, 0)
    elif (about := _about(baseline, limits)) != watch.about:
        load_kernels(limits.form + "core", limits.form + "alerts")
        layout = _Layout(watch.kernels, baseline, limits.max_name)
        data = _reserve(miner, layout.size)
        layout.fill(data)
        watch.attach(about, data)
        restart(watch)


def _reserve(miner: "Miner", size: int) -> bytearray:
    """Drop the table, and take room for another out of the budget."""
    watch, engine, block = miner._watch, miner._engine, miner._engine.block
    freed, taken = _cost(len(watch.data)), _cost(size)
    if size and (lack := engine.smallest + taken - freed - block.budget) > 0:
        raise ValueError(f"the baseline needs {lack} bytes more memory")
    while watch.standing:
        watch.clear(watch.standing[0])
    watch.attach({}, bytearray())
    is_whole = block.size == block.budget
    block.budget += freed
    first = block.budget - taken if is_whole else min(block.size, block.budget - taken)
    # If the heap is in small pieces, the second try gives it a large one from the block's end.
    for target in first, max(first - taken, engine.smallest):
        if target < block.size and engine.room.regions.used() < target * 3 // 4:
            # Nothing has to be given up, and a new miner has nothing to pack either.
            if miner.last:
                engine.make_room(0, 0)
            engine.room.regions.partition(target)
            block.resize(target)
        elif target != block.size:
            engine.resize(target)
        try:
            data = bytearray(size)
        except MemoryError:
            continue
        block.budget -= taken
        return data
    raise ValueError("the heap has no room for the baseline: lower memory")


def _cost(size: int) -> int:
    """With a margin, since the heap rounds both the table and the block."""
    return size and size + 64 & -4


def _about(baseline: "Fields", limits: "Limits") -> "Fields":
    """The baseline's facts that are not in the table: its length, groups and digest."""
    try:
        return _checked(baseline, limits.sensors.spelled() if limits.sensors else {})
    except (AttributeError, KeyError, TypeError):
        raise ValueError("the baseline is damaged") from None


def _checked(baseline: "Fields", levels: "Fields") -> "Fields":
    """Kernels check no bounds, so this must."""
    if baseline["version"] != VERSION:
        raise ValueError("the baseline is of an unknown version")
    for name, edges in baseline["levels"].items():
        if levels.get(name) != edges:
            raise ValueError(f"the baseline was learnt with level.{name}={edges}")
    recent, items, checks = baseline["recent"], baseline["items"], baseline["checks"]
    within("recent", recent, LEAST_RECENT, MOST_RECENT)
    if any(items.count(name) > 1 for name in items) or [0, 0] in (each[:2] for each in checks):
        raise TypeError
    digest = 0
    for name in items:
        within("the length of a baseline's name", len(name.encode()), 1, MOST_PER_LINE)
        digest = binascii.crc32(name.encode() + b" ", digest)
    for check in checks + [[0, 0, 0, 0] + baseline["others"]]:
        if (
            [type(each) for each in check] != [int] * 6
            or not 0 <= check[0] <= len(items) >= abs(check[1])
            or not 0 <= check[2] <= check[3] <= check[4] <= check[5] <= recent
            or max(len(items), len(checks)) > _MOST_CHECKS
        ):
            raise TypeError
        digest = binascii.crc32(str(check).encode(), digest)
    about = {"transactions": baseline["transactions"], "recent": recent, "checks": len(checks)}
    groups = {str(sensor): str(group) for sensor, group in baseline["groups"].items()}
    return dict(about, groups=groups, digest=digest)


class _Layout:
    """A name's bit is its place among the names, counted from 1."""

    def __init__(self, kernels: "Any", baseline: "Fields", max_name: int) -> None:
        self._kernels, self._baseline = kernels, baseline
        self._text = json.dumps(baseline, separators=(",", ":")).encode()
        names = self._names = [b""] * kernels.UNLISTED + [n.encode() for n in baseline["items"]]
        self._sizes = [kernels.NAME_SIZE + (len(name) or max_name) + 3 & -4 for name in names]
        checks = kernels.UNLISTED + len(baseline["checks"])
        self._names_at = kernels.WATCH_SIZE + checks * kernels.CHECK_SIZE
        self._ring_at, self._row_size = self._names_at + sum(self._sizes), len(names) // 8 + 1
        self._end_at = self._ring_at + (baseline["recent"] + 1) * self._row_size
        self.size = self._end_at + len(self._text)

    def fill(self, data: bytearray) -> None:
        table = fields_at(data, 0, self._kernels.WATCH)
        table.recent, table.wait = self._baseline["recent"], self._baseline["recent"] // 4
        table.names_at, table.ring_at = self._names_at, self._ring_at
        table.row_size, table.end_at = self._row_size, self._end_at
        self._put_checks(data)
        self._put_names(data)
        data[self._end_at :] = self._text

    def _put_checks(self, data: bytearray) -> None:
        kernels, baseline = self._kernels, self._baseline
        at, unlisted = kernels.WATCH_SIZE, kernels.UNLISTED
        for index in range(-unlisted, len(baseline["checks"])):
            check = fields_at(data, at, kernels.CHECK)
            if index < 0:
                check.first = index + unlisted + 1
                check.most, check.limit = baseline["others"]
            else:
                first, second, *counts = baseline["checks"][index]
                check.least, check.mean, check.most, check.limit = counts
                check.first = first and first + unlisted
                check.second = second and 2 * (abs(second) + unlisted) + (second < 0)
            at += kernels.CHECK_SIZE

    def _put_names(self, data: bytearray) -> None:
        kernels, at = self._kernels, self._names_at
        buckets = [0] * kernels.NAME_BUCKETS
        for index, text in enumerate(self._names):
            name = fields_at(data, at, kernels.NAME)
            name.bit, name.length = index + 1, len(text)
            name.room = self._sizes[index] - kernels.NAME_SIZE
            data[at + kernels.NAME_SIZE : at + kernels.NAME_SIZE + len(text)] = text
            bucket = sum(text) % len(buckets)
            name.next_at, buckets[bucket] = buckets[bucket], at
            if index < kernels.UNLISTED:
                buckets = [at] * len(buckets)
            at += self._sizes[index]
        struct.pack_into(f"<{len(buckets)}I", data, kernels.BUCKETS_AT, *buckets)


def restart(watch: Watch) -> None:
    """Forget the recent transactions. Nothing is decided until there are enough again."""
    kernels, table = watch.kernels, watch.table
    table.row_at, table.blind, table.backoff = table.ring_at, table.recent, 0
    for at in range(table.ring_at, table.end_at):
        watch.data[at] = 0
    for at in range(kernels.WATCH_SIZE, table.names_at, kernels.CHECK_SIZE):
        check = watch.check(at)
        check.count, check.hold_off = 0, table.recent - 1
