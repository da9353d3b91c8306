"""A sheet with a header: named columns, and the rows that --where lets through."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import tidy
from cfpmine_host.reading.header import find_header
from cfpmine_host.reading.names import folded
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Row, Sheet, extent
from cfpmine_host.reading.text import listed, quoted, shown

_CHUNK_CELLS = 1 << 14


class BadCell(Exception):
    """A cell that its column cannot take. `Table.refusal` finds the line, so readers need not."""

    def __init__(self, column: int, cell: str, problem: str) -> None:
        self.column, self.cell, self.problem = column, cell, problem


class Table:
    def __init__(self, sheet: Sheet, options: Options) -> None:
        header = find_header(sheet, first_row=options.skip is not None)
        if header is None:
            raise InputError(
                "no header row names the columns ('# ' starts a comment); add one, or give "
                "--skip N if it follows N lines, or --kind baskets if every cell is an item"
            )
        self._sheet = sheet
        self._header = header
        self.names = _distinct(header.cells)
        self._filters = _filters(options.conditions, self.find)
        self.notes = []
        if header.line > sheet.head[0][0]:
            self.notes.append(f"line {header.line} is the header; what is above it is skipped")
        if header.last_line > header.line:
            self.notes.append(f"line {header.last_line} holds units, and is skipped")

    def find(self, name: str) -> int:
        """The column of that name; letter case, spaces and underscores count only in a tie."""
        if name in self.names:
            return self.names.index(name)
        for column, candidate in enumerate(self.names):
            if _loosely(candidate) == _loosely(name):
                return column
        raise InputError(f"no column is named {quoted(name)}; there are {listed(self.names)}")

    def find_all(self, lists: Iterable[str]) -> list[int]:
        """The columns in options such as `a,b`; a name may itself hold a comma."""
        names = (n for text in lists for n in ([text] if text in self.names else text.split(",")))
        return list(dict.fromkeys(map(self.find, names)))

    def chunks(self) -> Iterator[list[Row]]:
        """The rows, a few at a time so that whole columns can be handled at C speed."""
        size = _CHUNK_CELLS // len(self.names) + 1
        chunk = []
        for _, row in self._numbered_rows():
            chunk.append(row)
            if len(chunk) == size:
                yield chunk
                chunk = []
        if chunk:
            yield chunk

    def opening(self, column: int) -> list[str]:
        """A column's first cells, whatever the filters."""
        rows = (row for line, row in self._sheet.head if line > self._header.last_line)
        return [row[column] for row in rows if column < len(row)]

    def line_of(self, matches: Callable[[Row], bool]) -> int:
        return next(number for number, row in self._numbered_rows() if matches(row))

    def refusal(self, bad: BadCell) -> InputError:
        line = self.line_of(lambda row: tidy(row[bad.column]) == bad.cell)
        name = shown(self.names[bad.column])
        return InputError(f"line {line}: {quoted(bad.cell)} in column {name} {bad.problem}")

    def _numbered_rows(self) -> Iterator[tuple[int, Row]]:
        """Rows of exactly the header's width."""
        header, width, last_line = self._header.cells, len(self.names), self._header.last_line
        named = extent(header)
        for number, row in self._sheet.rows():
            if number <= last_line:
                continue
            if len(row) != width or (named < width and "".join(row[named:]).strip()):
                row = self._fitted(number, row)
            # A logger that restarts writes its header again.
            if row[0].strip() == header[0] and self._header.certain and [*map(tidy, row)] == header:
                continue
            for column, passes in self._filters:
                if not passes(row[column]):
                    break
            else:
                yield number, row

    def _fitted(self, number: int, row: Row) -> Row:
        named = extent(self._header.cells)
        if extent(row) > named:
            raise InputError(
                f"line {number} has {extent(row)} cells, but the header on line "
                f"{self._header.line} names {named}; quote any cell that holds "
                f"{quoted(self._sheet.separator)}, or check --separator and --skip"
            )
        return (row + [""] * len(self.names))[: len(self.names)]


def _distinct(header: Row) -> list[str]:
    """A name for every column: repeats are numbered, and so are columns without one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell or f"column{number}"
        while name in names:
            name = f"{name}.{number}"
        names[name] = None
    return list(names)


def _loosely(name: str) -> str:
    return folded(name.replace("_", " ")).replace(" ", "")


def _filters(
    conditions: Iterable[tuple[str, str, bool]], find: Callable[[str], int]
) -> list[tuple[int, Callable[[str], bool]]]:
    """A row must pass each column's test: be one of its `=` values and none of its `!=` values."""
    values: defaultdict[tuple[int, bool], set[str]] = defaultdict(set)
    for column, value, wanted in conditions:
        values[find(column), wanted].add(_comparable(value))

    def test(among: set[str], wanted: bool) -> Callable[[str], bool]:
        return lru_cache(maxsize=1 << 12)(lambda cell: (_comparable(cell) in among) == wanted)

    return [(column, test(among, wanted)) for (column, wanted), among in values.items()]


def _comparable(cell: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(cell))
