"""The passes over the window from which a baseline is learnt."""

from kernels.layout import Line, Memory
from kernels.mining.ring import slot_before
from kernels.records import Record, Shared, Words, kernel
from kernels.sequences import all_lines, all_rows, backwards, items_of

CARRY_BITS = 28


class Series(Record):
    """The transactions that have one item and that have, or lack, a second. Item 0 means any."""

    first = Shared()
    second = Shared()
    lacks = Shared()
    span = Shared()
    middle = Shared()  # The expected count in a span.

    total = Shared()
    starts = Shared()  # How many runs of such transactions there are.
    # Of its counts in each `span` transactions in a row:
    least = Shared()
    most = Shared()
    squares = Shared()  # The sum of their squared distances from `middle`, below CARRY_BITS,
    carries = Shared()  # and above.


@kernel
def count_with(memory: Memory, wanted: int, counts: Words) -> None:
    """List every item, and after each how many transactions have it together with `wanted`."""
    for _ref, line in all_lines(memory, memory.draft_ref):
        if _has(memory, line, wanted):
            for item in items_of(memory, line):
                memory.row(item).mark += line.weight
    index = 0
    for item, row in all_rows(memory):
        counts[index] = item
        counts[index + 1] = row.mark
        row.mark = 0
        index += 2


@kernel
def measure_series(memory: Memory, series: Series) -> None:
    series.total = series.starts = series.most = series.squares = series.carries = 0
    series.least = series.span
    count = before = 0
    age = memory.held
    while age:
        now = _is_in(memory, series, age)
        series.total += now
        series.starts += now & ~before
        before = now
        count += now
        if age + series.span - 1 <= memory.held:
            _note_count(series, count)
            leaving = _is_in(memory, series, age + series.span - 1)
            count -= leaving
        age -= 1


def _note_count(series: Series, count: int) -> None:
    if count < series.least:
        series.least = count
    if count > series.most:
        series.most = count
    squares = series.squares + (count - series.middle) * (count - series.middle)
    series.carries += squares >> CARRY_BITS
    series.squares = squares & (1 << CARRY_BITS) - 1


def _is_in(memory: Memory, series: Series, age: int) -> int:
    slot = slot_before(memory, age)
    line = memory.line(memory.ring[slot])
    first = _has(memory, line, series.first)
    second = _has(memory, line, series.second)
    return first & (second ^ series.lacks)


def _has(memory: Memory, line: Line, wanted: int) -> int:
    if not wanted:
        return 1
    if memory.row(wanted).bit:
        return line.mask >> memory.row(wanted).bit & 1
    for item in backwards(line.items, line.listed):
        if item == wanted:
            return 1
    return 0
