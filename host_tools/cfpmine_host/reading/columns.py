"""What a column of a table holds, judged from a sample, and SQL that reads its numbers."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from cfpmine_host.reading import cells
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import quoted, shown

MOST_VALUES = 1000

_CELLS_TO_JUDGE = 200

_Facts = tuple[int, int | None, list[str] | None]  # of the filled cells: count, longest and sample


class Column:
    """`text` is the SQL for its cells, and `sample` has some of those that hold a measurement."""

    def __init__(self, table: Table, name: str, text: str, options: Options, facts: _Facts) -> None:
        self.table, self.name, self.text, self._missing = table, name, text, options.missing
        # The words of the name: `timeOn_2` has time, on and 2.
        self.words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower()
        self.decimal_comma = False
        self.parts = [self]  # or the date and the clock time that it joins
        self.filled, longest, some = facts
        self.longest = longest or 0
        self.sample = self.measured(map(cells.tidy, some or ())) or self.measured(self.values)

    def is_blank(self, cell: str) -> bool:
        return cell in self._missing or cells.is_blank(cell)

    def is_unmeasured(self, cell: str) -> bool:
        return cell in self._missing or cells.is_unmeasured(cell)

    def measured(self, some: Iterable[str]) -> list[str]:
        return [cell for cell in some if not self.is_unmeasured(cell)]

    def is_named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.words))

    def has_word(self, pattern: str) -> bool:
        return bool(re.search(rf"\b({pattern})\b", self.words))

    def is_among(self, lists: Iterable[str | None]) -> bool:
        return self.name in self.table.find_all(lists)

    def number(self, cell: str) -> str | None:
        plain = cells.plain_number(cell.removesuffix(self.unit).rstrip(), self.decimal_comma)
        return None if cell in self._missing else plain

    def checked_number(self, cell: str) -> str | None:
        """None if the cell holds no measurement; a refusal if it holds something else."""
        number = self.number(tidy := cells.tidy(cell))
        if number is None and not self.is_unmeasured(tidy):
            advice = f"correct it, or give --missing {quoted(tidy)} or --text {quoted(self.name)}"
            self.refuse(cell, f"is not a number, as the rest are; {advice}")
        return number

    def some_rows(self, most: int) -> str:
        """SQL for a random sample of the table, the same on every run, or all of a short one."""
        return f"cells WHERE hash(rowid) % {math.ceil(self.filled / most) or 1} = 0"

    def refuse(self, cell: str, problem: str) -> None:
        here = f"{self.text} = {self.table.bind(cell)}"
        self.table.refuse(here, f"{quoted(cell)} in column {shown(self.name)} {problem}")

    def refuse_unread(self, sql: str, problem: str) -> bool:
        """Refuse a cell that says something which `sql` does not read. True if some say nothing."""
        unread = self.table.run(f"SELECT DISTINCT {self.text} FROM cells WHERE {sql} IS NULL")
        for (cell,) in unread:
            if cell and not self.is_unmeasured(cells.tidy(cell)):
                self.refuse(cell, problem)
        return bool(unread)

    @property
    def is_whole(self) -> bool:
        return bool(self.numbers) and all(number.is_integer() for number in self.numbers)

    @cached_property
    def values(self) -> list[str]:
        """Every different cell, or more than MOST_VALUES of them."""
        found = f"SELECT DISTINCT {self.text} FROM cells LIMIT {MOST_VALUES + 2}"
        return sorted(cells.tidy(cell) for (cell,) in self.table.run(found) if cell)

    @cached_property
    def numbers(self) -> list[float]:
        """The sample's numbers, if it mostly holds numbers."""
        found = [*map(float, filter(None, map(self.number, self.sample)))]
        return found if len(found) * 2 > len(self.sample) else []

    @cached_property
    def opening(self) -> list[float]:
        """The first numbers, in the file's order."""
        first = self.table.run(f"SELECT {self.text} FROM cells LIMIT {_CELLS_TO_JUDGE}")
        return [float(number) for (cell,) in first if (number := self.number(cell or ""))]

    @cached_property
    def time_patterns(self) -> list[str]:
        """The sample's ways to write a time, commonest first, if it mostly holds times."""
        found = Counter(map(cells.time_pattern, () if self.numbers else self.sample))
        return [] if found[None] * 2 >= found.total() else [p for p, _ in found.most_common() if p]

    @cached_property
    def unit(self) -> str:
        """What follows the number in most cells, as in `21.5 °C`."""
        matches = (re.search(cells.UNIT, cell) for cell in self.sample if not cell[-1].isdigit())
        units = Counter(match[1] or match[2] for match in matches if match)
        return next((unit for unit, count in units.items() if count * 2 > len(self.sample)), "")

    def as_double(self) -> str:
        """SQL for each cell's number, which is NULL if it has none."""
        return f"TRY_CAST({number_texts([self], Column.number)[0]} AS DOUBLE)"

    @cached_property
    def bare_text(self) -> str:
        """SQL for a cell without its unit, and with a decimal point."""
        text = self.text
        text = f"replace({text}, {self.table.bind(self.unit)}, '')" if self.unit else text
        return f"replace(replace({text}, '.', '?'), ',', '.')" if self.decimal_comma else text

    @cached_property
    def is_odd(self) -> str:
        """SQL for whether DuckDB would read a cell's number otherwise than we do, or not at all."""
        text = self.bare_text
        odd = f"isfinite(TRY_CAST({text} AS DOUBLE)) IS NOT true OR contains({text}, '_')"
        if self._missing:
            odd += f" OR trim({self.text}) IN {self.table.bind([*self._missing])}"
        return f"({self.text} NOT NULL AND ({odd}))"


def number_texts(columns: list[Column], read: Callable[[Column, str], str | None]) -> list[str]:
    """SQL for each column's numbers as a board would take them. `read` gets the odd cells."""
    table, texts = columns[0].table, []
    found = table.aggregates([f"bool_or({column.is_odd})" for column in columns])
    for column, has_odd_cells in zip(columns, found, strict=True):
        text = column.bare_text
        if has_odd_cells:
            odd = table.lookup(column.text, partial(read, column), f"cells WHERE {column.is_odd}")
            text = f"CASE WHEN {column.is_odd} THEN {odd} ELSE {text} END"
        texts.append(text)
    return texts


def sample_columns(table: Table, texts: dict[str, str], options: Options) -> list[Column]:
    """`texts` has the SQL for the cells of each, by its name."""
    wanted = [
        f"row(count({text}), max(strlen({text})), arg_min({text}, hash(rowid), {_CELLS_TO_JUDGE}))"
        for text in texts.values()
    ]
    found = zip(texts, table.aggregates(wanted), strict=True)
    return [Column(table, name, texts[name], options, facts) for name, facts in found]


def survey(table: Table, options: Options) -> list[Column]:
    texts = {name: f"c{index}" for index, name in enumerate(table.names)}
    columns = sample_columns(table, texts, options)
    has_commas = any("," in "".join(column.sample) for column in columns)
    if options.decimal == "comma" or (has_commas and not options.decimal and _is_comma(columns)):
        table.notes.append("numbers have a decimal comma")
        for column in columns:
            column.decimal_comma = True
    return columns


def _is_comma(columns: list[Column]) -> bool:
    """Whether more cells are numbers with a decimal comma than with a point."""
    lead, doubtful = 0, []
    for column in columns:
        for cell in column.sample:
            bare = cell.removesuffix(column.unit)
            point, comma = cells.plain_number(bare), cells.plain_number(bare, decimal_comma=True)
            lead += bool(comma) - bool(point)
            if point and comma and "," in cell:
                doubtful.append((column, cell, f"may be {point} or {comma}"))
    if doubtful and not lead:
        column, cell, problem = doubtful[0]
        column.refuse(cell, f"{problem}; give --decimal point or --decimal comma")
    return lead > 0
