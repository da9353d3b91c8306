"""Holding each transaction against the baseline. Plain Python hears only of a check that is due."""

from kernels.alerts.table import (
    NAME_BUCKETS,
    STANDING,
    UNLISTED,
    Check,
    Name,
    Watch,
    bit_of,
)
from kernels.copying import copy_bytes
from kernels.layout import Line, Memory, Row
from kernels.mining.ring import slot_before
from kernels.parse.names import bytes_differ
from kernels.records import Bytes, kernel
from kernels.sequences import backwards, items_of

_LEVEL_BITS = 4


@kernel
def watch_line(memory: Memory, age: int, watch: Watch) -> int:
    """Count the transaction of this `age`, 1 for the newest. Returns the first due check, or 0."""
    watch.row_at = watch.row_after(watch.row_at)
    row = Bytes(watch + watch.row_at)
    size = watch.row_size
    while size:
        size -= 1
        row[size] = 0
    row[0] = 1
    watch.blind -= int(watch.blind != 0)
    watch.backoff -= int(watch.backoff != 0)
    slot = slot_before(memory, age)
    _fill_row(memory, watch, memory.line(memory.ring[slot]), row)
    return _count(watch, row, Bytes(watch + watch.row_after(watch.row_at)))


def _fill_row(memory: Memory, watch: Watch, line: Line, row: Bytes) -> None:
    """New items are admitted in the order of their names, which is the same on every miner."""
    waiting = 2  # The items that have no bit yet. Each pass admits one.
    while waiting > 1:
        waiting = 0
        first = Row(0)
        for item in items_of(memory, line):
            bit = _find_bit(watch, memory.row(item))
            row[bit >> 3] |= 1 << (bit & 7)
            if not bit:
                if _precedes(memory.row(item), first, waiting):
                    first = memory.row(item)
                waiting += 1
        if waiting:
            bit = _admit(watch, first)
            row[bit >> 3] |= 1 << (bit & 7)
            waiting = waiting if bit else 0


def _precedes(item: Row, other: Row, has_other: int) -> int:
    """The shorter name comes first, and any comes before none."""
    if not has_other:
        return 1
    order = other.name_length - item.name_length
    index = 0
    while not order:
        order = other.name[index] - item.name[index]
        index += 1
    return int(order > 0)


def _find_bit(watch: Watch, item: Row) -> int:
    digest = 0
    for byte in backwards(item.name, item.name_length):
        digest += byte
    name_at = watch.buckets[digest & NAME_BUCKETS - 1]
    while name_at:
        name = Name(watch + name_at)
        if name.length == item.name_length:
            if not bytes_differ(name.text, item.name, name.length):
                return name.bit
        name_at = name.next_at
    return 0


def _admit(watch: Watch, item: Row) -> int:
    """Give a new unlisted item the place of the rarest one, or else return 0."""
    bit = _rarest_unlisted(watch)
    if not bit:
        watch.blind = watch.recent
        return 0
    check = Check(watch.checks + (bit - 1) * Check.SIZE)
    check.hold_off = watch.blind
    if check.count:
        watch.blind = watch.recent
        _forget(watch, check)
    name = Name(watch + watch.names_at)
    name = Name(name + (bit - 1) * (Name.SIZE + name.room))
    name.length = item.name_length
    copy_bytes(0, 0, name.length, item.name, name.text)
    return bit


def _rarest_unlisted(watch: Watch) -> int:
    """Those of the last two transactions stay, or a crowd of new items would oust one another."""
    before_at = watch.end_at if watch.row_at == watch.ring_at else watch.row_at
    row, before = Bytes(watch + watch.row_at), Bytes(watch + before_at - watch.row_size)
    rarest, least = 0, STANDING
    check = watch.checks
    while check != watch.checks + UNLISTED * Check.SIZE:
        bit = check.first
        if check.count < least and check.hold_off != STANDING:
            if not (row[bit >> 3] | before[bit >> 3]) >> (bit & 7) & 1:
                rarest, least = bit, check.count
        check = Check(check + Check.SIZE)
    return rarest


def _forget(watch: Watch, check: Check) -> None:
    at = watch.ring_at + (check.first >> 3)
    while at < watch.end_at:
        Bytes(watch + at)[0] &= ~(1 << (check.first & 7))
        at += watch.row_size
    check.count = 0


def _count(watch: Watch, row: Bytes, leaving: Bytes) -> int:
    due_at = 0
    check = Check(watch + watch.names_at)
    while check != watch.checks:
        check = Check(check - Check.SIZE)
        first, second = bit_of(row, check.first), _meets_second(check, row)
        check.count += (first & second) - (
            bit_of(leaving, check.first) & _meets_second(check, leaving)
        )
        wait = watch.wait if check.first and check.second else 0
        if check.hold_off == STANDING:
            is_due = _is_over(watch, check, first, second, wait)
        else:
            is_due = _has_begun(check, wait)
        if is_due:
            check.next_due_at = due_at
            due_at = check - watch
    return due_at


def _meets_second(check: Check, row: Bytes) -> int:
    return bit_of(row, check.second >> 1) ^ check.second & 1


def _has_begun(check: Check, wait: int) -> int:
    has_begun = 0
    if check.count <= check.limit and check.hold_off <= wait:
        check.hold_off = wait
    elif check.hold_off:
        check.hold_off -= 1
    else:
        check.evidence = 0
        check.level = check.count << _LEVEL_BITS
        check.first_wanted = check.second_wanted = wait
        has_begun = 1
    return has_begun


def _is_over(watch: Watch, check: Check, first: int, second: int, wait: int) -> int:
    """A CUSUM test. Evidence grows while the count is nearer to its usual mean than to its level.

    So a stark change is soon known to be over, and a slight one takes longer. A pair must also show
    each condition without the other, since a pump that is off says nothing about its flow.
    """
    unit = 2 * watch.recent
    level = check.level >> _LEVEL_BITS
    evidence = check.evidence + check.mean + (level if level > check.limit else check.limit)
    if first & second:
        evidence -= unit
    elif first:
        check.first_wanted -= int(check.first_wanted != 0)
    elif second:
        check.second_wanted -= int(check.second_wanted != 0)
    if evidence <= 0:
        evidence = 0
        check.level += check.count - level
        check.first_wanted = check.second_wanted = wait
    if evidence < check.threshold * unit:
        check.evidence = evidence
        return False
    check.evidence = check.threshold * unit
    return int(check.first_wanted | check.second_wanted == 0)
