"""The items that a column's cells give, by its role."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import filterfalse, repeat
from math import inf

from cfpmine_host.reading.cells import NOTATIONS, are_whole, tidy
from cfpmine_host.reading.levels import Levels
from cfpmine_host.reading.roles import Role, switch_state
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.survey import Column
from cfpmine_host.reading.table import BadCell

ItemsOf = Callable[[Sequence[str]], Iterable[bytes]]
"""From cells to as many wire names, empty where a cell gives no item."""

_DIGIT = re.compile(r"\d")
_REMEMBERED_CELLS = 2048


def item_maker(column: Column, role: Role, levels: Levels | None, source: Source) -> ItemsOf:
    """A reading without `levels` stays raw."""
    if not role.gives_items:
        return partial(_no_items, column, role)
    sensor = source.spellings.enter(column.name)

    def pair(value: str) -> bytes:
        return source.item(f"{column.name}={value}", f"{sensor}={value}")

    def switch(cell: str) -> bytes:
        return source.item(column.name) if switch_state(column, cell) else b""

    def whole(cell: str) -> bytes:
        number = column.number(cell)
        if number is None:
            return b""
        # 2.0 is 2, but the code 007 is not 7.
        return pair(cell if cell.isdigit() or not are_whole([number]) else str(int(number)))

    def text(cell: str) -> bytes:
        return b"" if column.is_blank(cell) else pair(cell)

    def name(cell: str) -> bytes:
        return b"" if column.is_blank(cell) else source.item(cell)

    def reading(cell: str) -> bytes:
        number = column.number(cell)
        if number is None:
            return b""
        if levels:
            return pair(levels.of(number))
        return source.allow_name(f"{sensor}={str(number).lower()}".encode())

    by_role = {Role.SWITCH: switch, Role.WHOLE: whole, Role.TEXT: text, Role.NAME: name}
    make = by_role.get(role, reading)

    def item(cell: str) -> bytes:
        return make(tidy(cell))

    quick = _by_floats(column, levels, pair, item) if levels else item
    return partial(map, lru_cache(maxsize=_REMEMBERED_CELLS)(quick))


def _by_floats(
    column: Column, levels: Levels, pair: Callable[[str], bytes], exactly: Callable[[str], bytes]
) -> Callable[[str], bytes]:
    """A short cut for readings: rounding to a float never carries one across an edge.

    It may carry one onto an edge, so those, and whatever is no plain number, go the exact way.
    """
    low_edge, mid_edge = map(float, levels)
    low, mid, high = map(pair, ("low", "mid", "high"))
    to_point = str.maketrans(",.", ".,") if column.notation is NOTATIONS["comma"] else None
    missing = column.missing

    def item(cell: str) -> bytes:
        if missing and tidy(cell) in missing:
            return b""
        try:
            value = float(cell.translate(to_point) if to_point else cell)
        except ValueError:
            return exactly(cell)
        if -inf < value < low_edge:
            return low
        if low_edge < value < mid_edge:
            return mid
        return high if mid_edge < value < inf else exactly(cell)

    return item


def _no_items(column: Column, role: Role, cells: Sequence[str]) -> Iterable[bytes]:
    """Times and row numbers are not read, but a word among them marks a row that is no sample."""
    for cell in map(tidy, filterfalse(_DIGIT.search, cells)):
        if not column.is_unmeasured(cell):
            what = "time" if role is Role.TIME else "row number"
            raise BadCell(column.index, cell, f"is no {what}; delete any row of totals or remarks")
    return repeat(b"", len(cells))
