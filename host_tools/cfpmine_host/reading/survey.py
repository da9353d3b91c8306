"""One pass over a table, in bounded memory, to learn what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import NOTATIONS, Notation, is_blank, is_unmeasured, tidy
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sample import SAMPLE_SIZE, Sample
from cfpmine_host.reading.sheet import Row
from cfpmine_host.reading.table import BadCell, Table
from cfpmine_host.reading.text import listed, quoted
from cfpmine_host.reading.times import Shape, shape_of

MOST_VALUES = 1000
_SAMPLE_CELLS = 1 << 20
_CELLS_TO_JUDGE = 200
_UNIT = re.compile(r"\d(\s?[%°].?|\s[^\W\d][^\s\d]{0,5}[23]?)$|[.,]\d+([^\W\d]{1,4})$")


@dataclass
class Column:
    """`sample` is in file order; `values` has every distinct cell if those are few enough."""

    index: int
    name: str
    sample: list[str]
    values: set[str]
    missing: Sequence[str]
    notation: Notation = NOTATIONS["point"]

    def is_blank(self, cell: str) -> bool:
        return cell in self.missing or is_blank(cell)

    def is_unmeasured(self, cell: str) -> bool:
        return cell in self.missing or is_unmeasured(cell)

    def number(self, cell: str) -> Decimal | None:
        """None if the cell holds no measurement; BadCell if it holds something else."""
        number = None if cell in self.missing else self._read(cell)
        if number is None and not self.is_unmeasured(cell):
            raise BadCell(
                self.index,
                cell,
                f"is not a number, as the rest are; correct it, or give --missing {quoted(cell)} "
                f"or --text {quoted(self.name)}",
            )
        return number

    @cached_property
    def words(self) -> list[str]:
        """The words in the name: `timeOn_2` has time, on and 2."""
        return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", self.name)]

    @cached_property
    def measured(self) -> set[str]:
        return {cell for cell in self.values.union(self.sample) if not self.is_unmeasured(cell)}

    @cached_property
    def typical(self) -> list[str]:
        """A few measured cells from all over the sample."""
        cells = [cell for cell in self.sample if cell in self.measured] or sorted(self.measured)
        return cells[:: len(cells) // _CELLS_TO_JUDGE + 1]

    @cached_property
    def numbers(self) -> dict[str, Decimal]:
        read = ((cell, self._read(cell)) for cell in self.measured)
        return {cell: number for cell, number in read if number is not None}

    @cached_property
    def readings(self) -> list[Decimal]:
        """The sample's numbers, in file order."""
        sampled = [self.numbers[cell] for cell in self.sample if cell in self.numbers]
        return sampled or sorted(self.numbers.values())

    @cached_property
    def is_numeric(self) -> bool:
        return sum(cell in self.numbers for cell in self.typical) * 2 > len(self.typical)

    @cached_property
    def time_shape(self) -> Shape | None:
        shapes = Counter(filter(None, map(shape_of, self.typical)))
        if shapes.total() * 2 <= len(self.typical):
            return None
        # Some programs leave the clock out at midnight.
        return Shape.MOMENT if Shape.MOMENT in shapes else shapes.most_common(1)[0][0]

    @cached_property
    def unit(self) -> str:
        """What follows the number in most cells, as in `21.5 °C`."""
        units = Counter(m[1] or m[2] for m in map(_UNIT.search, self.typical) if m)
        return next((unit for unit, count in units.items() if count * 2 > len(self.typical)), "")

    def _read(self, cell: str) -> Decimal | None:
        return self.notation.read(cell.removesuffix(self.unit))


def survey(table: Table, options: Options) -> list[Column]:
    width = len(table.names)
    sample: Sample[Row] = Sample(min(SAMPLE_SIZE, _SAMPLE_CELLS // width + 1))
    values: list[set[str]] = [set() for _ in range(width)]
    for chunk in table.chunks():
        sample.extend(chunk)
        for seen, cells in zip(values, zip(*chunk, strict=True), strict=True):
            if len(seen) <= MOST_VALUES:
                seen.update(cells)
    if options.where and table.opening(0) and not sample.values:
        raise InputError(_no_row_passes(table, options))
    columns = [
        Column(
            index,
            name,
            [tidy(row[index]) for row in sample.values],
            set(map(tidy, values[index])),
            options.missing,
        )
        for index, name in enumerate(table.names)
    ]
    notation = NOTATIONS[options.decimal or _decimal_mark(columns)]
    for column in columns:
        column.notation = notation
    return columns


def _decimal_mark(columns: Sequence[Column]) -> str:
    """The mark under which more cells are numbers. With no evidence, 1.234 has a decimal point."""
    lead = 0
    doubtful = None
    for column in columns:
        for cell in column.typical:
            point, comma = (n.read(cell.removesuffix(column.unit)) for n in NOTATIONS.values())
            lead += (point is not None) - (comma is not None)
            if "," in cell and point is not None and comma is not None:
                doubtful = doubtful or BadCell(
                    column.index,
                    cell,
                    f"may be {point} or {comma}; give --decimal point or --decimal comma",
                )
    if doubtful and not lead:
        raise doubtful
    return "comma" if lead < 0 else "point"


def _no_row_passes(table: Table, options: Options) -> str:
    columns = dict.fromkeys(table.find(column) for column, _, _ in options.conditions)
    examples = "; ".join(
        f"{quoted(table.names[column])} has {listed(dict.fromkeys(table.opening(column)), 6)}"
        for column in columns
    )
    return f"no row passes --where; in the first rows, {examples}"
