"""Telling what kind of file this is. Where it could be either of two, the user decides."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from cfpmine_host.errors import InputError
from cfpmine_host.reading import spmf
from cfpmine_host.reading.cells import is_blank, is_number
from cfpmine_host.reading.header import find_header, is_time, is_value
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Row, Sheet, extent
from cfpmine_host.reading.text import TextFile, listed
from cfpmine_host.reading.times import Shape, shape_of

ITEM_COLUMN = re.compile(r"(item|product|article)[ _]?\d+", re.IGNORECASE)

_SURELY_A_COLUMN = re.compile(rf"timestamp|datetime|time|{ITEM_COLUMN.pattern}", re.IGNORECASE)
_SHEET_SUFFIXES = (".csv", ".tsv", ".tab")
_FOREIGN_SUFFIXES = (".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet", ".gz", ".zip")
_CAPTURE = re.compile(r'^\{"type": ?"(report|event|status|itemset)"', re.MULTILINE)
_OPENING_CHARACTERS = 1 << 14
_CONVINCING_ROWS = 20


def find_kind(file: TextFile, options: Options, notes: list[str]) -> str:
    """Any table is valid wire lines too, so a file is lines unless named or shown otherwise."""
    suffix = file.path.suffix.lower()
    if options.kind:
        return options.kind
    with file.open(errors="replace") as text:
        opening = text.read(_OPENING_CHARACTERS)
    if _CAPTURE.search(opening):
        raise InputError("this is the firmware's output, not its input; use `cfpmine show`")
    if suffix in _FOREIGN_SUFFIXES:
        raise InputError(f"{suffix} files cannot be read; unpack it, or save it as CSV")
    if options.imply_table:
        return "table"
    if suffix == ".spmf" or spmf.SIGNATURE.search(opening):
        return "spmf"
    if suffix in _SHEET_SUFFIXES or options.separator or options.decimal or options.skip:
        return _kind_of_sheet(Sheet(file, options), options)
    return _kind_of_text(file, opening, options, notes)


def _kind_of_text(file: TextFile, opening: str, options: Options, notes: list[str]) -> str:
    data = re.sub(r"(?m)^#.*", "", opening)
    if not re.search(r"[\t,;|]", data):
        return "lines"
    try:
        sheet = Sheet(file, options)
    except InputError:
        return "lines"
    header = find_header(sheet)
    body = [row for number, row in sheet.head if header and number > header.last_line]
    if header and header.certain and len(body) > 1 and _fit_under(header.cells, body):
        if all({Shape.MOMENT, Shape.DATE} & set(map(shape_of, row)) for row in body):
            return "table"
        notes.append(f"read as lines of items; if line {header.line} is a header, add --kind table")
    elif re.search(r"[^\W\d] [^\W\d]", data):
        notes.append("spaces part items here too; --kind baskets keeps names that hold a space")
    return "lines"


def _kind_of_sheet(sheet: Sheet, options: Options) -> str:
    rows = [row for _, row in sheet.head]
    if not rows:
        return "baskets"
    header = find_header(sheet, first_row=options.skip is not None)
    if options.level or (header and any(map(_SURELY_A_COLUMN.fullmatch, header.cells))):
        return "table"
    if header is None:
        return "table" if any(map(_is_no_basket, rows)) else "baskets"
    body = [row for number, row in sheet.head if number > header.last_line]
    if max(map(extent, rows)) == 1 and not header.certain:
        if any(" " in row[0] for row in rows):
            raise InputError(
                "a line may be several items parted by spaces, or one item; "
                "give --kind lines or --kind baskets"
            )
        return "baskets"
    if header.certain:
        names = {name for name in header.cells if not is_blank(name)}
        data = [row for row in body if row != header.cells]
        heads_them = _fit_under(header.cells, data) and all(map(names.isdisjoint, data))
        return "table" if data and (heads_them or any(map(_is_no_basket, data))) else "baskets"
    if kind := _kind_of_words(header.cells, body, rows):
        return kind
    raise InputError(
        f"line {header.line} ({listed(filter(None, header.cells), 4)}) may name a table's "
        "columns or be a basket of items; give --kind table or --kind baskets"
    )


def _kind_of_words(top: Row, body: Sequence[Row], rows: Sequence[Row]) -> str | None:
    """A header's names never come again, and its rows are full; baskets are the reverse."""
    columns = [
        [cell for cell in column if not is_blank(cell)]
        for column in zip_longest(*body, fillvalue="")
    ]
    values = set().union(*columns)
    if not values.isdisjoint(top) or not _fit_under(top, body):
        return "baskets"
    short = sum(extent(row) < extent(top) for row in rows)
    has_holes = any("" in row[: extent(row)] for row in body)
    wander = sum(len(set(column)) for column in columns) > len(values)
    if short * 4 > len(rows) and not has_holes:
        ragged = len(set(map(len, rows))) > 1 or len(set(map(extent, rows))) > 2
        return "baskets" if wander or ragged else None
    repeat = len(body) > 2 and all(len(set(column)) < len(column) for column in columns if column)
    return "table" if repeat or len(body) >= _CONVINCING_ROWS else None


def _fit_under(header: Row, body: Sequence[Row]) -> bool:
    """Whether nearly every row has a name above each of its cells."""
    return sum(extent(row) > extent(header) for row in body) * 10 <= len(body)


def _is_no_basket(row: Row) -> bool:
    """Baskets hold no times or measurements, and no value twice."""
    values = [cell for cell in row if is_value(cell)]
    return (
        any(map(is_time, row))
        or any(is_number(cell) and not re.fullmatch(r"\d+(\.0)?", cell) for cell in values)
        or (len(values) > 2 and set(values) <= {"0", "1"})
    )
