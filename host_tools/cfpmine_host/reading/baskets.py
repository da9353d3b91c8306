"""Basket files: a row is a transaction and a cell is an item, which may hold spaces."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import is_blank, tidy
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sheet import Sheet, extent
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import quoted


def read_baskets(sheet: Sheet, options: Options, source: Source) -> Iterator[bytes]:
    @cache
    def item(cell: str) -> bytes:
        name = tidy(cell)
        return b"" if is_blank(name) or name in options.missing else source.item(name)

    source.notes.append("read as baskets: each row is a transaction, each cell an item")
    if options.skip is None:
        _refuse_title(sheet)
    numbered = options.skip is None and _numbers_its_columns(sheet)
    if numbered:
        source.notes.append(f"line {sheet.head[0][0]} only numbers the columns, and is skipped")
    for number, row in islice(sheet.rows(), numbered, None):
        try:
            yield source.line(map(item, row))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None


def _refuse_title(sheet: Sheet) -> None:
    """A lone cell that never comes again, set off by an empty row, may be either."""
    if len(sheet.head) < 2:
        return
    (line, first), *rest = sheet.head
    set_off = rest[0][0] > line + 1
    if set_off and extent(first) == 1 and not any(first[0] in row for _, row in rest):
        raise InputError(
            f"line {line}: {quoted(first[0])} may be a title or a basket; "
            f"give --skip {line} to drop it or --skip 0 to keep it"
        )


def _numbers_its_columns(sheet: Sheet) -> bool:
    """pandas writes 0,1,2 above baskets of words."""
    rows = [row for _, row in sheet.head]
    return (
        len(rows) > 1
        and rows[0] == [str(number) for number in range(max(map(len, rows)))]
        and not any(cell.isdigit() for row in rows[1:] for cell in row)
    )
