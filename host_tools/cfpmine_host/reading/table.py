"""Sheets with named columns, loaded as the text columns c0, c1... of DuckDB's table `cells`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import NO_VALUE, tidy, time_pattern
from cfpmine_host.reading.database import Database, Malformed
from cfpmine_host.reading.files import Scratch
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Row, Sheet, extent
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import folded, listed, quoted, shown

_ORDINARY = bytes(byte for byte in range(256) if byte not in b'"\n')
_AGGREGATES_AT_ONCE = 32


class Table(Database):
    """`rowid` gives the order of the files. Columns of the same name in several files are one."""

    def __init__(self, sheets: list[Sheet], options: Options, source: Source) -> None:
        self.notes = source.notes
        self._sheets = sheets
        self._types = count()
        named = [self._name_columns(sheet, options) for sheet in sheets]
        self.names = list(dict.fromkeys(name for names in named for name in names))
        super().__init__(source.scratch, len(self.names))
        self._missing = self.bind(["", *options.missing])
        columns = ", ".join(f"c{index} VARCHAR" for index in range(len(self.names)))
        self.run(f"CREATE TABLE cells ({columns})")
        for sheet, names in zip(sheets, named, strict=True):
            self._load(sheet, names, options, source.scratch)
        tests = defaultdict(list)
        for column, value, keep in options.conditions:
            tests[self.find(column)].append((value, keep))
        for name in tests:
            self._filter(name, tests[name])

    def find(self, name: str) -> str:
        """The column of that name; letter case, spaces and underscores count only in a tie."""
        for candidate in (name, *self.names):
            if candidate in self.names and _loosely(candidate) == _loosely(name):
                return candidate
        raise InputError(f"no column is named {quoted(name)}; there are {listed(self.names)}")

    def find_all(self, lists: Iterable[str | None]) -> list[str]:
        """The columns in options such as `a,b`; a name may itself hold a comma."""
        given = (text for text in lists if text is not None)
        names = ([text] if text in self.names else text.split(",") for text in given)
        return [self.find(name) for some in names for name in some]

    def aggregates(self, wanted: list[str], rows: str = "cells") -> list[Any]:
        """The value of each. In a wide table, planning a query for each would take the longest."""
        starts = range(0, len(wanted), _AGGREGATES_AT_ONCE)
        selects = (", ".join(wanted[at : at + _AGGREGATES_AT_ONCE]) for at in starts)
        return [value for some in selects for value in self.run(f"SELECT {some} FROM {rows}")[0]]

    def lookup(self, text: str, convert: Callable[[str], object], rows: str = "cells") -> str:
        """SQL for `convert` of a column's cells. Python sees each different cell only once."""
        enum = f"enum{next(self._types)}"
        cells = f"SELECT DISTINCT cell FROM (SELECT {text} AS cell FROM {rows}) WHERE cell NOT NULL"
        self.run(f"CREATE TABLE {enum}_cells AS {cells} ORDER BY cell")
        results = [convert(cell) for (cell,) in self.run(f"FROM {enum}_cells")]
        if not any(results):
            return "NULL::VARCHAR"
        self.run(f"CREATE TYPE {enum} AS ENUM (FROM {enum}_cells)")
        return f"{self.bind(results)}[enum_code(TRY_CAST({text} AS {enum}))::BIGINT + 1]"

    def key(self, text: str) -> str:
        """SQL that is the same for cells that name the same thing, such as 12 and 12.0."""
        is_blank = f"regexp_full_match(key, {self.bind(NO_VALUE)}) OR key IN {self._missing}"
        return f"list_filter([{_tidy(text)}], lambda key: NOT ({is_blank}))[1]"

    def refuse(self, condition: str, problem: str) -> None:
        """Name the line of the first row that meets `condition`, if one does."""
        for wanted in map(_filled, self.run(f"FROM cells WHERE {condition} LIMIT 1")):
            for sheet in self._sheets:
                for line, row in sheet.rows():
                    if line >= sheet.start and _filled(row[: len(self.names)]) == wanted:
                        raise sheet.file.refusal(line, problem)
            raise InputError(problem)

    def changes(self, time: str) -> tuple[int, int]:
        """The least and the most by which a row's time exceeds that of the row above it."""
        changes = f"SELECT t - lag(t) OVER () AS change FROM (SELECT {time} AS t FROM cells)"
        [(least, most)] = self.run(f"SELECT min(change), max(change) FROM ({changes})")
        return least or 0, most or 0

    def direction(self, time: str) -> str:
        """ASC or DESC if the rows are in that order of time, and otherwise nothing."""
        least, most = self.changes(time)
        return "ASC" if least >= 0 else "DESC" if most <= 0 else ""

    def _name_columns(self, sheet: Sheet, options: Options) -> Row:
        header = sheet.header
        if header and header.line > sheet.head[0][0]:
            self.notes.append(f"line {header.line} is the header; what is above it is skipped")
        if header and header.last_line > header.line:
            self.notes.append(f"line {header.last_line} holds units, and is skipped")
        if options.names:
            cells = [*map(tidy, ",".join(options.names).split(","))]
            if len(cells) > (found := max(map(len, sheet.body))):
                problem = f"--names gives {len(cells)} names, but the rows have {found} cells"
                raise sheet.file.refusal(sheet.start, f"{problem} ({listed(sheet.body[0], 6)})")
            self.notes.append(f"any cells after {shown(cells[-1])} have no name, and are left out")
        elif header:
            cells = header.cells[: extent(header.cells)]
            cells = ["row name", *cells] if _has_row_names(sheet.body, len(header.cells)) else cells
        else:
            row = sheet.body[0]
            raise sheet.file.refusal(
                sheet.start,
                f"no header row names the columns ({listed(row, 6)}). Give --names with "
                f"{extent(row)} names parted by commas, calling a sensor's column 'name' and its "
                "state's 'state'; or --kind lines or --kind baskets if every cell is an item",
            )
        names: dict[str, None] = {}
        for number, cell in enumerate(cells, 1):
            name = cell or f"column{number}"
            names[f"{name}.{number}" if name in names else name] = None
        return list(names)

    def _load(self, sheet: Sheet, names: Row, options: Options, scratch: Scratch) -> None:
        """Spare columns catch the cells that the header does not name."""
        columns = [f"c{self.names.index(name)}" for name in names]
        unnamed = max(max(map(len, sheet.body)) - len(names), 0) + (16 if options.names else 1)
        spare = [f"x{number}" for number in range(unnamed)]
        most = len(columns + spare) if options.names else len(names)
        heading = sheet.header.cells[: len(names)] if sheet.header and sheet.header.certain else []
        has_broken_cell = any(_has_open_quote(block) for _, block in sheet.file.blocks())
        if has_broken_cell:
            _refuse_malformed(sheet, most)
        try:
            self.run(f"""
                INSERT INTO cells BY NAME SELECT {", ".join(columns)}
                FROM read_csv({self.bind(str(scratch.write(_data_text(sheet))))}, header = false,
                    delim = {self.bind(sheet.separator)}, quote = '"', escape = '"',
                    columns = {self.bind(dict.fromkeys(columns + spare, "VARCHAR"))},
                    auto_detect = false, null_padding = true, parallel = {not has_broken_cell})
                WHERE CASE
                    WHEN {not options.names} AND trim(concat({", ".join(spare)})) != ''
                        THEN error('too many cells')
                    WHEN coalesce({columns[0]}, '') = {self.bind("".join(heading[:1]))}
                        THEN trim(concat({", ".join(columns)})) != {self.bind("".join(heading))}
                    ELSE true END""")
        except Malformed:
            _refuse_malformed(sheet, most)
            raise InputError(f"{sheet.file.label}: a quote is out of place") from None

    def _filter(self, name: str, tests: list[tuple[str, bool]]) -> None:
        """A row must be one of the column's `=` values, if any, and none of its `!=` values."""
        cell = f"coalesce(c{self.names.index(name)}, '')"
        examples = self.run(f"SELECT DISTINCT {cell} FROM cells ORDER BY 1 LIMIT 6")
        for keep in {keep for _, keep in tests}:
            given = (self.bind(value) for value, wanted in tests if wanted == keep)
            found, *values = (f"lower({_tidy(text)})" for text in (cell, *given))
            self.run(f"DELETE FROM cells WHERE ({found} IN ({', '.join(values)})) != {keep}")
        if examples and not self.run("FROM cells LIMIT 1"):
            some = listed(text for (text,) in examples)
            raise InputError(f"no row passes --where; {quoted(name)} has values such as {some}")


def _data_text(sheet: Sheet) -> Iterator[bytes]:
    above = sheet.start - sheet.file.first_line
    for block in sheet.text():
        yield block.split(b"\n", above)[-1]
        above = max(above - block.count(b"\n"), 0) if above else 0


def _has_open_quote(block: bytes) -> bool:
    return b'"' in block and b'"' in block.translate(None, _ORDINARY).replace(b'""', b"")


def _refuse_malformed(sheet: Sheet, most: int) -> None:
    """DuckDB does not count lines as an editor does, so a fault is looked for a second time."""
    for line, row in sheet.rows():
        if line >= sheet.start and extent(row) > most:
            advice = f"quote any cell that holds {sheet.separator!r}, or check --separator"
            raise sheet.file.refusal(line, f"{extent(row)} cells for {most} columns; {advice}")


def _has_row_names(body: list[Row], named: int) -> bool:
    """R writes a different name before each row, and nothing above them."""
    firsts = {row[0] for row in body if len(row) == named + 1 and not time_pattern(row[0])}
    return len(firsts) == len(body) and any(row[-1] for row in body)


def _filled(cells: Iterable[str | None]) -> Counter[str]:
    return Counter(cell.strip() for cell in cells if cell and cell.strip())


def _loosely(name: str) -> str:
    return folded(name.replace("_", " ")).replace(" ", "")


def _tidy(text: str) -> str:
    """As `cells.tidy`, in SQL, and without a whole number's zeros. But 1,000 may be a thousand."""
    spaced = rf"regexp_replace(nfc_normalize({text}), '[\s\pZ\x{{200b}}\x{{feff}}]+', ' ', 'g')"
    return rf"regexp_replace(trim({spaced}), '^(-?\d+)(\.0+|,00?)$', '\1')"
