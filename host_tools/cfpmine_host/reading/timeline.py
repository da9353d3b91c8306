"""Which columns say when a row of an event log starts and ends, and reading them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from cfpmine_host.errors import InputError
from cfpmine_host.reading import times
from cfpmine_host.reading.cells import tidy
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Row
from cfpmine_host.reading.survey import Column
from cfpmine_host.reading.table import BadCell, Table
from cfpmine_host.reading.text import listed, shown
from cfpmine_host.reading.times import Shape

Moment = list[Column]
"""One column, or a date column and a clock column."""

_END_WORDS = {"end", "ended", "stop", "stopped", "off", "to", "until", "finish", "cleared"}
_DATE_ORDERS = ("dmy", "mdy", "ymd")


def find_moments(columns: Sequence[Column]) -> list[Moment]:
    """The points in time that a table's time columns give, with any ends last."""
    columns = [c for c in columns if c.time_shape is not Shape.DURATION]
    columns = [c for c in columns if "duration" not in c.words]
    dates = [column for column in columns if column.time_shape is Shape.DATE]
    moments = []
    for column in columns:
        if column.time_shape is Shape.CLOCK and dates:
            alike = [date for date in dates if is_end([date]) == is_end([column])]
            moments.append([(alike or dates)[0], column])
        elif column.time_shape is not Shape.DATE:
            moments.append([column])
    return sorted(moments or [[date] for date in dates], key=is_end)


def is_end(moment: Moment) -> bool:
    return not _END_WORDS.isdisjoint(moment[-1].words)


def is_span(moments: Sequence[Moment]) -> bool:
    return [is_end(moment) for moment in moments] == [False, True]


class Timeline:
    def __init__(
        self, table: Table, columns: Sequence[Column], found: Sequence[Moment], options: Options
    ) -> None:
        self._table = table
        self._start, self._end = _choose(table, columns, found, options)
        used = self._start + self._end
        self._order = options.time_format or ""
        if self._order not in _DATE_ORDERS:
            self._order = times.date_order(cell for column in used for cell in column.measured)
        self._units = {c.index: _unit(c, options) for c in used if c.is_numeric}
        self._readers = {column.index: self._reader(column) for column in used}
        # An end with no date of its own, such as 00:10 after 23:50, is on the next day.
        self._end_wraps = bool(self._end) and (
            self._end[0].time_shape is Shape.CLOCK or self._end[0] is self._start[0]
        )
        self.unfinished = 0

    def spans(self, rows: Sequence[Row]) -> Iterator[tuple[int, int | None]]:
        """Each row's start and end. An instant ends as it starts; None is an end not yet come."""
        starts = self._read(self._start, rows)
        ends = self._read(self._end, rows) if self._end else starts
        for row, start, end in zip(rows, starts, ends, strict=True):
            if start is None:
                raise self._refusal(row, f"has no time in {_named(self._start)}")
            if end is None:
                self.unfinished += 1
            elif end < start:
                if not self._end_wraps:
                    raise self._refusal(row, "ends before it starts")
                end += times.DAY
            yield start, end

    def __str__(self) -> str:
        text = f"from {_named(self._start)} to {_named(self._end)}"
        text = text if self._end else f"by {_named(self._start)}"
        if self._start[0].time_shape is Shape.CLOCK:
            text += ", all on one day"
        return text + "".join(f", in {unit}" for unit in sorted(set(self._units.values())))

    def _read(self, moment: Moment, rows: Sequence[Row]) -> list[int | None]:
        parts = [self._read_column(column, rows) for column in moment]
        if len(parts) == 1:
            return parts[0]
        pairs = zip(*parts, strict=True)
        return [None if day is None or clock is None else day + clock for day, clock in pairs]

    def _read_column(self, column: Column, rows: Sequence[Row]) -> list[int | None]:
        cells = [row[column.index] for row in rows]
        if column.index not in self._units:
            with suppress(ValueError):
                return times.from_iso(cells)
        return list(map(self._readers[column.index], cells))

    def _reader(self, column: Column) -> Callable[[str], int | None]:
        from_text = times.text_reader(self._order)
        unit = self._units.get(column.index)

        @lru_cache(maxsize=1 << 12)
        def read(cell: str) -> int | None:
            cell = tidy(cell)
            if column.is_unmeasured(cell):
                return None
            try:
                number = column.notation.read(cell) if unit else None
                return from_text(cell) if number is None else times.from_number(number, unit or "")
            except ValueError:
                problem = "is not a time that can be read; correct it, or check --time-format"
                raise BadCell(column.index, cell, problem) from None

        return read

    def _refusal(self, row: Row, problem: str) -> InputError:
        return InputError(f"line {self._table.line_of(row.__eq__)} {problem}")


def _choose(
    table: Table, columns: Sequence[Column], found: Sequence[Moment], options: Options
) -> tuple[Moment, Moment]:
    start, end = (
        [columns[index] for index in table.find_all([names] if names else [])]
        for names in (options.time, options.end)
    )
    if len(start) > 2 or len(end) > 2:
        raise InputError("--time and --end each take one column, or a date and a clock column")
    if start:
        return start, end
    found = [moment for moment in found if not end or moment[-1] is not end[-1]]
    if len(found) == 1:
        return found[0], end
    if is_span(found) and not end:
        return found[0], found[1]
    if found:
        names = listed(map(_named, found))
        raise InputError(f"there are several times ({names}); choose with --time and --end")
    raise InputError(f"--step needs a time; give --time with one of {listed(table.names)}")


def _unit(column: Column, options: Options) -> str:
    if options.time_format and options.time_format not in _DATE_ORDERS:
        return options.time_format
    return times.number_unit(column.readings, column.words)


def _named(moment: Moment) -> str:
    return " and ".join(shown(column.name) for column in moment)
