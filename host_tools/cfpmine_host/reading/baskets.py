"""Data whose names may hold spaces: basket files, SPMF files, and lists from a program."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import is_blank, tidy
from cfpmine_host.reading.files import File
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Sheet, extent, text_lines
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import quoted


def read_baskets(file: File, options: Options, source: Source) -> Iterator[bytes]:
    @cache
    def item(cell: str) -> str:
        name = tidy(cell)
        return "" if is_blank(name) or name in options.missing else source.item(name)

    sheet = Sheet(file, options)
    source.notes.append("read as baskets: each row is a transaction, each cell an item")
    rows = sheet.rows()
    if options.skip is None and len(sheet.head) > 1:
        (line, top), *rest = sheet.head
        cells = {cell for _, row in rest for cell in row}
        if rest[0][0] > line + 1 and extent(top) == 1 and top[0] not in cells:
            advice = f"give --skip {line} to drop it or --skip 0 to keep it"
            raise file.refusal(line, f"{quoted(top[0])} may be a title or a basket; {advice}")
        if top == [*map(str, range(len(top)))] and not any(map(str.isdigit, cells)):
            source.notes.append(f"line {next(rows)[0]} only numbers the columns, and is skipped")
    return (_line(map(item, row)) for _, row in rows)


def read_spmf(file: File, options: Options, source: Source) -> Iterator[bytes]:
    named = (re.match(r"@ITEM=([0-9]+)=\s*(\S.*)", line) for line in text_lines(file))
    names = {match[1]: match[2].strip() for match in named if match}
    source.notes.append(f"read as SPMF, with {len(names):,} named items")
    for number, line in enumerate(text_lines(file), 1):
        if line.lstrip()[:1] not in "@#%":
            if odd := next((word for word in line.split() if not word.isdigit()), None):
                problem = "is not an item's number; sequence and utility files cannot be read"
                raise file.refusal(number, f"{quoted(odd)} {problem}")
            yield _line(source.item(names.get(word, word)) for word in line.split())


def read_lists(lists: Iterable[Any], source: Source) -> Iterator[bytes]:
    source.kind = "baskets"
    for number, names in enumerate(lists, 1):
        if isinstance(names, str | bytes) or not isinstance(names, Iterable):
            raise InputError(f"transaction {number} is {quoted(str(names))}, not a list of names")
        present = _active(names) if isinstance(names, Mapping) else filter(_is_given, names)
        yield _line(source.item(spelling) for spelling in map(str, present) if spelling)


def _active(states: Mapping[object, object]) -> Iterator[object]:
    """As in the firmware's `add`: a name whose value is true or 1, and name=value for others."""
    for name, value in states.items():
        if _is_given(value) and value not in (0, ""):
            yield name if value == 1 else f"{name}={value}"


def _is_given(value: object) -> bool:
    """None, NaN and pandas' NA pad the short rows of an array. NaN is not equal to itself."""
    try:
        return value is not None and bool(value == value)
    except TypeError:  # NA refuses to say.
        return False


def _line(names: Iterable[str]) -> bytes:
    return f"{' '.join(dict.fromkeys(filter(None, names))) or '-'}\n".encode()
