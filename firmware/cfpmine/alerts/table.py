"""From a stored baseline to its watch table. kernels/alerts/table.py has the layout."""

import binascii
import json
import struct

from micropython import const

from ..fields import fields_at
from ..limits import within
from ..memory.loading import load_kernels
from . import LEAST_RECENT, MOST_RECENT, VERSION
from .watch import Watch

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner
    from . import Fields

_MOST_CHECKS = const(1000)


def install(miner: "Miner", baseline: "Fields | None") -> None:
    """One that cannot be used raises ValueError. The one that is in use changes nothing."""
    if baseline is None:
        _reserve(miner, 0)
        return
    try:
        about = _checked(baseline, sensors.spelled() if (sensors := miner._limits.sensors) else {})
    except (AttributeError, KeyError, TypeError):
        raise ValueError("the baseline is damaged") from None
    if not miner._watch or miner._watch.about != about:
        data = _lay_out(miner, baseline)
        miner._watch.attach(about, data)
        restart(miner._watch)


def _reserve(miner: "Miner", size: int) -> bytearray:
    """Drop the table, and take room for another out of the budget."""
    if miner._watch is None:
        miner._watch = Watch(miner)
    watch, engine, block = miner._watch, miner._engine, miner._engine.block
    freed, taken = _cost(len(watch.data)), _cost(size)
    if size and (lack := engine.smallest + taken - freed - block.budget) > 0:
        raise ValueError(f"the baseline needs {lack} bytes more memory")
    while watch.standing:
        watch.clear(watch.standing[0])
    watch.attach({}, bytearray())
    is_whole, waiting = block.size == block.budget, engine.log.waiting
    block.budget += freed
    if block.size > block.budget - taken or is_whole and freed > taken:
        engine.resize(block.budget - taken)
    try:
        data = bytearray(size)
    except MemoryError:  # The heap is in small pieces, but the block's end is a large one.
        engine.resize(max(block.size - taken, engine.smallest))
        data = bytearray(size)
    block.budget -= taken
    if not engine.log.position():
        engine.log.waiting = waiting  # It is no news that an empty block has been resized.
    return data


def _cost(size: int) -> int:
    """With a margin, since the heap rounds both the table and the block."""
    return size and size + 64 & -4


def _checked(baseline: "Fields", levels: "Fields") -> "Fields":
    """Returns what the table will not say of it. Kernels check no bounds, so this must."""
    if baseline["version"] != VERSION:
        raise ValueError("the baseline is of an unknown version")
    for name, edges in baseline["levels"].items():
        if levels.get(name) != edges:
            raise ValueError(f"the baseline was learnt with level.{name}={edges}")
    recent, items, checks = baseline["recent"], baseline["items"], baseline["checks"]
    within("recent", recent, LEAST_RECENT, MOST_RECENT)
    digest = 0
    for name in items:
        within("the length of a baseline's name", len(name.encode()), 1, _MOST_CHECKS)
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


def _lay_out(miner: "Miner", baseline: "Fields") -> bytearray:
    """A name's bit is its place in `names`, counted from 1."""
    max_name, form = miner._limits.max_name, miner._limits.form
    kernels = load_kernels(form + "core", form + "alerts")
    text = json.dumps(baseline, separators=(",", ":")).encode()
    unlisted, recent = kernels.UNLISTED, baseline["recent"]
    names = [b""] * unlisted + [name.encode() for name in baseline["items"]]
    names_at = kernels.WATCH_SIZE + (unlisted + len(baseline["checks"])) * kernels.CHECK_SIZE
    sizes = [kernels.NAME_SIZE + (len(name) or max_name) + 3 & -4 for name in names]
    ring_at, row_size = names_at + sum(sizes), len(names) // 8 + 1
    end_at = ring_at + (recent + 1) * row_size
    data = _reserve(miner, end_at + len(text))
    data[end_at:] = text
    table = fields_at(data, 0, kernels.WATCH)
    table.recent, table.wait, table.names_at = recent, recent // 4, names_at
    table.ring_at, table.row_size, table.end_at = ring_at, row_size, end_at
    _put_names(kernels, data, names, sizes, names_at)

    at = kernels.WATCH_SIZE
    for index in range(-unlisted, len(baseline["checks"])):
        check = fields_at(data, at, kernels.CHECK)
        if index < 0:
            check.first = index + unlisted + 1
            check.most, check.limit = baseline["others"]
        else:
            first, second, check.least, check.mean, check.most, check.limit = baseline["checks"][
                index
            ]
            check.first = first and first + unlisted
            check.second = second and 2 * (abs(second) + unlisted) + (second < 0)
        at += kernels.CHECK_SIZE
    return data


def _put_names(
    kernels: "Any", data: bytearray, names: "list[bytes]", sizes: "list[int]", at: int
) -> None:
    buckets = [0] * kernels.NAME_BUCKETS
    for index, text in enumerate(names):
        name = fields_at(data, at, kernels.NAME)
        name.bit, name.room, name.length = index + 1, sizes[index] - kernels.NAME_SIZE, len(text)
        data[at + kernels.NAME_SIZE : at + kernels.NAME_SIZE + len(text)] = text
        bucket = sum(text) % len(buckets)
        name.next_at, buckets[bucket] = buckets[bucket], at
        if index < kernels.UNLISTED:
            buckets = [at] * len(buckets)
        at += sizes[index]
    struct.pack_into(f"<{len(buckets)}I", data, kernels.BUCKETS_AT, *buckets)


def restart(watch: Watch) -> None:
    """Forget the recent transactions. Nothing is decided until there are enough again."""
    kernels, table = watch.kernels, watch.table
    table.row_at, table.blind, table.backoff = table.ring_at, 0, 0
    for at in range(table.ring_at, table.end_at):
        watch.data[at] = 0
    for at in range(kernels.WATCH_SIZE, table.names_at, kernels.CHECK_SIZE):
        check = watch.check(at)
        check.count, check.hold_off = 0, table.recent - 1
