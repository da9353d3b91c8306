"""The item that a cell gives, by its column's role."""

import re
from collections.abc import Callable
from functools import lru_cache

from cfpmine_host.reading.cells import are_whole, tidy
from cfpmine_host.reading.levels import Levels
from cfpmine_host.reading.roles import Role, switch_state
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.survey import Column
from cfpmine_host.reading.table import BadCell

ItemOf = Callable[[str], bytes]
"""From a cell to a wire name, which is empty if the cell gives no item."""

_DIGIT = re.compile(r"\d")
_REMEMBERED_CELLS = 2048


def item_maker(column: Column, role: Role, levels: Levels | None, source: Source) -> ItemOf | None:
    """A reading without `levels` stays raw. None for a column that need not be looked at."""
    sensor = source.names.enter(column.name)

    @lru_cache(maxsize=_REMEMBERED_CELLS)
    def pair(value: str) -> bytes:
        return source.item(f"{column.name}={value}", f"{sensor}={value}")

    def nothing(cell: str) -> bytes:
        if not _DIGIT.search(cell) and not column.is_unmeasured(cell):
            what = "time" if role is Role.TIME else "row number"
            raise BadCell(column.index, cell, f"is no {what}; delete any row of totals or remarks")
        return b""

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

    makers = {
        Role.TIME: nothing,
        Role.ROW_NUMBER: nothing,
        Role.SWITCH: switch,
        Role.WHOLE: whole,
        Role.TEXT: text,
        Role.NAME: name,
        Role.READING: reading,
    }
    if role not in makers:
        return None
    make = makers[role]
    return lru_cache(maxsize=_REMEMBERED_CELLS)(lambda cell: make(tidy(cell)))
