"""Telling what kind of file this is. Where it could be either of two, the user decides."""

import re
from itertools import zip_longest

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import SWITCH_WORDS, is_blank, is_value, time_pattern
from cfpmine_host.reading.files import File
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.prints import is_raw_capture
from cfpmine_host.reading.sheet import Row, Sheet, extent, most_have
from cfpmine_host.reading.text import listed

ITEM_COLUMN = r"(item|product|article)[ _]?\d+"
CONVINCING_ROWS = 20

# A separator, a decimal number, a time, a switch, or a line of words above lines of numbers.
_HINT_OF_CELLS = rb"[\t,;|]|[ \n]-?\d+[-.:/]\d| (?i:off|false)\b|\A\D*\n[\d \n]+\Z"


def find_kind(file: File, options: Options, notes: list[str]) -> str:
    """Any table is valid wire lines too, so a file is lines unless named or shown otherwise."""
    if is_raw_capture(file, options):
        return "readings"
    choices = (options.columns, options.ignore, options.where, options.text, options.names)
    if options.kind or any((*choices, options.group, options.step, options.time, file.has_header)):
        return options.kind or "table"
    opening = file.opening()[: 1 << 13]
    if file.suffix == ".spmf" or re.search(rb"(?m)^@(CONVERTED_FROM_|ITEM=\d+=)", opening):
        return "spmf"
    if file.suffix in (".csv", ".tsv", ".tab") or options.separator or options.skip:
        return _kind_of_sheet(Sheet(file, options), options)
    try:
        if re.search(_HINT_OF_CELLS, opening):
            return _kind_of_text(Sheet(File(file.label, lambda: [file.opening()]), options), notes)
    except InputError:
        pass  # what is no sheet may still be lines
    return "lines"


def _kind_of_text(sheet: Sheet, notes: list[str]) -> str:
    header, body = sheet.header, sheet.body
    if most_have(_is_measured, body):
        return "table"
    if header and header.certain and _fit_under(header.cells, body):
        if all(map(set(header.cells).isdisjoint, body)) and any(map(_is_no_basket, body)):
            return "table"
        notes.append(f"read as lines of items; if line {header.line} is a header, add --kind table")
    elif any(row[1:] and re.search("[a-z] [a-z]", ",".join(row)) for row in body):
        notes.append("spaces part items here too; --kind baskets keeps names that hold a space")
    return "lines"


def _kind_of_sheet(sheet: Sheet, options: Options) -> str:
    header, body = sheet.header, sheet.body
    if header is None:
        return "table" if any(map(_is_no_basket, body)) else "baskets"
    top = header.cells
    surely_a_column = f"(?i)timestamp|datetime|time|items|{ITEM_COLUMN}"
    if options.level or options.decimal or any(re.fullmatch(surely_a_column, n) for n in top):
        return "table"
    if header.certain:
        names = {name for name in top if not is_blank(name)}
        data = [row for row in body if row != top]
        heads_them = _fit_under(top, data) and all(map(names.isdisjoint, data))
        return "table" if data and (heads_them or any(map(_is_no_basket, data))) else "baskets"
    if max(map(extent, [top, *body])) == 1:
        if any(" " in row[0] for row in [top, *body]):
            problem = "a line may be several items parted by spaces, or one item"
            raise InputError(f"{sheet.file.label}: {problem}; give --kind lines or --kind baskets")
        return "baskets"
    if kind := _kind_of_words(top, body):
        return kind
    problem = f"{listed(filter(None, top), 4)} may name a table's columns or be a basket of items"
    raise sheet.file.refusal(header.line, f"{problem}; give --kind table or --kind baskets")


def _kind_of_words(top: Row, body: list[Row]) -> str | None:
    """A header's names never come again, and its rows are full; baskets are the reverse."""
    columns = [[*filter(None, column)] for column in zip_longest(*body, fillvalue="")]
    values = set().union(*columns)
    if not values.isdisjoint(top) or not _fit_under(top, body):
        return "baskets"
    short = sum(extent(row) < extent(top) for row in body)
    if short * 4 > len(body) + 1 and not any("" in row[: extent(row)] for row in body):
        wander = sum(len(set(column)) for column in columns) > len(values)
        ragged = len({*map(len, [top, *body])}) > 1 or len({*map(extent, [top, *body])}) > 2
        return "baskets" if wander or ragged else None
    repeat = len(body) > 2 and all(len(set(column)) < len(column) for column in columns if column)
    return "table" if repeat or len(body) >= CONVINCING_ROWS else None


def _fit_under(header: Row, body: list[Row]) -> bool:
    """Whether nearly every row has a name above each of its cells."""
    return sum(extent(row) > extent(header) for row in body) * 10 <= len(body)


def _is_measured(cell: str) -> bool:
    return bool(re.fullmatch(r"[+-]?\d+\.\d+(e[+-]?\d+)?", cell) or time_pattern(cell))


def _is_no_basket(row: Row) -> bool:
    """Baskets hold no times, measurements or switches, and no value twice."""
    values = [cell for cell in row if is_value(cell)]
    if any(cell.lower() in SWITCH_WORDS or not re.fullmatch(r"\d+(\.0)?", cell) for cell in values):
        return True
    return any(map(time_pattern, row)) or (len(values) > 2 and set(values) <= {"0", "1"})
