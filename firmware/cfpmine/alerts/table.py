"""From a stored baseline to its watch table. kernels/alerts/table.py has the layout."""

import binascii
import struct

import uctypes
from micropython import const

from ..limits import within
from ..memory.loading import load_kernels
from . import VERSION, Watch, fields_at

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..miner import Miner
    from . import Fields

LEAST_RECENT = const(4)
MOST_RECENT = const(10_000)
_MOST_CHECKS = const(1000)


def install(miner: "Miner", baseline: "Fields | None") -> None:
    """One that cannot be used raises ValueError. The one that is in use changes nothing."""
    if baseline is None:
        _reserve(miner, 0)
        return
    try:
        about = _checked(baseline, miner._limits.levels)
    except (AttributeError, KeyError, TypeError):
        raise ValueError("the baseline is damaged") from None
    if not miner._watch or miner._watch.about != about:
        data = _lay_out(miner, baseline)
        miner._watch.attach(about, data)


def restore(miner: "Miner", header: "Fields", data: "bytes | bytearray") -> None:
    if header["version"] != VERSION:
        raise ValueError("the alerts are of an unknown version")
    load(miner, "alerts")
    table = _reserve(miner, len(data))
    table[:] = data
    miner._watch.attach(header["about"], table)
    miner._watch.standing, miner._watch.fading = map(list, header["alerts"])


def load(miner: "Miner", name: str) -> "Any":
    form = "wide_" if miner._limits.is_wide else "narrow_"
    return load_kernels(form + "core", form + name)


def _reserve(miner: "Miner", size: int) -> bytearray:
    """Drop the table, and take room for another out of the budget, by shrinking the block."""
    if miner._watch is None:
        miner._watch = Watch(miner)
    watch, engine, block = miner._watch, miner._engine, miner._engine.block
    before, budget = block.budget, block.budget + len(watch.data) - size
    if size and budget < engine.smallest:
        raise ValueError(f"the baseline needs {engine.smallest - budget} bytes more memory")
    while watch.standing:
        watch.clear(watch.standing[0])
    block.budget += len(watch.data)
    watch.attach({}, bytearray())
    waiting = engine.log.waiting
    if block.size > budget or block.size == before != budget:  # The heap may be keeping it small.
        engine.resize(budget)
    if not engine.log.position():
        engine.log.waiting = waiting  # It is no news that an empty block has been resized.
    data = bytearray(size)
    block.budget = budget
    return data


def _checked(baseline: "Fields", levels: "Fields") -> "Fields":
    """Returns what the table will not say of it. Kernels check no bounds, so this must."""
    if baseline["version"] != VERSION:
        raise ValueError("the baseline is of an unknown version")
    for name, edges in baseline["levels"].items():
        if spelled(levels.get(name, "")) != edges:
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


def spelled(edges: "Any") -> str:
    return edges if type(edges) is str else ",".join(map(str, edges))


def _lay_out(miner: "Miner", baseline: "Fields") -> bytearray:
    """A name's bit is its place in `names`, counted from 1."""
    kernels, max_name = load(miner, "alerts"), miner._limits.max_name
    strangers, recent = kernels.STRANGERS, baseline["recent"]
    names = [b""] * strangers + [name.encode() for name in baseline["items"]]
    names_at = kernels.WATCH_SIZE + (strangers + len(baseline["checks"])) * kernels.CHECK_SIZE
    sizes = [kernels.NAME_SIZE + (len(name) or max_name) + 3 & -4 for name in names]
    ring_at, row_size = names_at + sum(sizes), len(names) // 8 + 1
    end_at = ring_at + (recent + 1) * row_size
    data = _reserve(miner, end_at + 3 & -4)
    table = fields_at(data, 0, kernels.WATCH)
    table.recent, table.wait, table.names_at = recent, recent // 4, names_at
    table.ring_at, table.row_size, table.end_at = ring_at, row_size, end_at
    _put_names(kernels, data, names, sizes, names_at)

    at = kernels.WATCH_SIZE
    for index in range(-strangers, len(baseline["checks"])):
        check = fields_at(data, at, kernels.CHECK)
        if index < 0:
            check.first = index + strangers + 1
            check.most, check.limit = baseline["others"]
        else:
            first, second, check.least, check.mean, check.most, check.limit = baseline["checks"][
                index
            ]
            check.first = first and first + strangers
            check.second = second and 2 * (abs(second) + strangers) + (second < 0)
        at += kernels.CHECK_SIZE
    restart(kernels, data)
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
        if index < kernels.STRANGERS:
            buckets = [at] * len(buckets)
        at += sizes[index]
    struct.pack_into(f"<{len(buckets)}I", data, kernels.BUCKETS_AT, *buckets)


def restart(kernels: "Any", data: bytearray) -> None:
    """Forget the recent transactions. Nothing is decided until there are enough again."""
    table = fields_at(data, 0, kernels.WATCH)
    table.row_at, table.blind, table.relapse = table.ring_at, 0, 0
    kernels.clear_region(uctypes.addressof(data), table.ring_at, len(data) - table.ring_at)
    for at in range(kernels.WATCH_SIZE, table.names_at, kernels.CHECK_SIZE):
        check = fields_at(data, at, kernels.CHECK)
        check.count, check.hold = 0, table.recent - 1
