"""Finding a table's header among titles, units and data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_low

from cfpmine_host.reading.cells import SWITCH_WORDS, is_number, is_unmeasured
from cfpmine_host.reading.sheet import Row, Sheet, extent
from cfpmine_host.reading.times import shape_of

_MOST_TITLE_ROWS = 40
_ROWS_TO_JUDGE = 100
_STARTS_AS_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)? ?[%°]|[+-]?\d+[.,]\d+ ?\w+$")


@dataclass(frozen=True)
class Header:
    """`certain` says that it stands above numbers, switches or times, and so is no data itself."""

    cells: Row
    line: int
    last_line: int
    certain: bool


def find_header(sheet: Sheet, *, first_row: bool = False) -> Header | None:
    """The fullest row of names above the data. None if the data starts without one."""
    head = sheet.head[:_ROWS_TO_JUDGE]
    if not head:
        return None
    rows = [row for _, row in head]
    usual = median_low(map(extent, rows[len(rows) // 2 :]))
    is_datum = _mark_of_data(rows)
    if first_row:
        above = rows[:1]
    elif is_datum:
        is_data = (any(map(is_datum, row)) and len(row) >= usual for row in rows)
        above = rows[: next((n for n, data in enumerate(is_data) if data), 0)]
        above = [[] if any(map(is_datum, row)) else row for row in above]
    else:
        above = rows[:_MOST_TITLE_ROWS]
    if not any(above):
        return None
    filled = [sum(map(bool, row)) for row in above]
    # A header may leave the name of its first column out, as pandas and R do.
    enough = max(filled) if is_datum else max(max(filled) - 1, min(2, max(filled)))
    at = next(n for n, count in enumerate(filled) if count >= enough)
    has_units = is_datum and _is_units_row(rows[at + 1 :])
    return Header(rows[at], head[at][0], head[at + bool(has_units)][0], certain=bool(is_datum))


def is_value(cell: str) -> bool:
    return cell.lower() in SWITCH_WORDS or is_number(cell) or bool(_STARTS_AS_NUMBER.match(cell))


def is_time(cell: str) -> bool:
    return shape_of(cell) is not None


def _mark_of_data(rows: Sequence[Row]) -> Callable[[str], bool] | None:
    """What most data rows have and a header lacks. Times come first: a sensor may be named 12."""
    later = rows[len(rows) // 2 :]
    for mark in (is_time, is_value):
        if sum(any(map(mark, row)) for row in later) * 2 > len(later):
            return mark
    return None


def _is_units_row(rows: Sequence[Row]) -> bool:
    """Whether the first row has only dashes, or words where the next row has numbers."""
    if len(rows) < 2 or any(is_time(cell) or is_value(cell) for cell in rows[0]):
        return False
    above_numbers = [cell for cell, below in zip(*rows[:2], strict=False) if is_number(below)]
    words = [cell for cell in above_numbers if not is_unmeasured(cell)]
    said = len(words) + above_numbers.count("-")
    return set(rows[0]) <= {"", "-"} or (bool(words) and said * 2 > len(above_numbers))
