"""SQL for the wire names that a table's cells give, by their columns' roles."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import list_items, shortest, tidy
from cfpmine_host.reading.columns import Column, number_texts
from cfpmine_host.reading.levels import Fit, Levels, sample_size
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import GIVE_ITEMS, Role, Roles, having, switch_state
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import listed, quoted, shown

_EXACT_DIGITS = 15  # that a double always keeps
_MOST_CODES = 20


class Items(NamedTuple):
    """A row's wire `line`; or the `values` that it has to keep to be merged, and their `parts`."""

    line: str
    values: str
    parts: str


class _Reading(NamedTuple):
    text: str  # SQL for a cell's number, as it is written
    number: str  # SQL for the same as a double
    levels: Levels
    is_fitted: bool


def find_items(roles: Roles, options: Options, source: Source) -> Items:
    """Also writes the notes that say what each column gives."""
    items, measured = {}, having(roles, Role.READING)
    readings = dict(_readings(measured, options, source.fit)) if measured else {}
    source.columns = {column.name: role in GIVE_ITEMS for column, role in roles.items()}
    for column, role in roles.items():
        if role is Role.READING:
            items[column] = _level(column, readings[column], source)
        elif role in GIVE_ITEMS:
            items[column] = _word(column, role, source)
        if role is not Role.READING and column is having(roles, role)[0]:
            source.notes.append(f"{listed(c.name for c in having(roles, role))}: {role.value}")
    words = _spaced([item for column, item in items.items() if column not in readings])
    values = [f"{words} AS said", *(f"{r.number} AS n{c.text}" for c, r in readings.items())]
    # Unnesting pads a short list with NULL, so the words and each number get a row of their own.
    parts = f"""unnest([said]) AS words, unnest(range({len(values)})) AS reading, 1 AS weight,
        unnest([NULL::DOUBLE, {", ".join(f"n{column.text}" for column in readings)}]) AS number"""
    return Items(_spaced([*items.values()]), ", ".join(values), parts)


def _spaced(names: list[str]) -> str:
    return f"concat_ws(' ', {', '.join(names) or 'NULL'})"


def _word(column: Column, role: Role, source: Source) -> str:
    def item(cell: str) -> str | None:
        if column.is_blank(text := tidy(cell)):
            return None
        if role is Role.SWITCH:
            return source.item(column.name) if switch_state(column, text) else None
        if role is Role.LIST:
            return " ".join(map(source.item, list_items(text))) or None
        if role is Role.WHOLE and not text.isdigit():  # 2.0 is 2, but the code 007 is not 7
            if not (number := column.checked_number(cell)):
                return None
            text = shortest(number)
        return source.item(text) if role is Role.NAME else source.pair(column.name, text)

    return column.table.lookup(column.text, item)


def _readings(
    columns: list[Column], options: Options, fit: Fit
) -> Iterator[tuple[Column, _Reading]]:
    """Neighbours that are sampled from the same rows share their queries."""
    table = columns[0].table
    edges = {name: given for key, given in options.edges.items() for name in table.find_all([key])}
    for column in columns:
        if not column.numbers and not edges.get(column.name):
            raise InputError(f"--level: column {shown(column.name)} holds no numbers")
    size = sample_size(len(table.names))
    for rows, group in groupby(columns, lambda column: column.some_rows(size)):
        texts = number_texts(some := list(group), Column.checked_number)
        numbers = [f"TRY_CAST({text} AS DOUBLE)" for text in texts]
        lists = [f"list({number} ORDER BY rowid) FILTER ({number} NOT NULL)" for number in numbers]
        samples = table.aggregates(lists, rows)
        for column, text, number, sample in zip(some, texts, numbers, samples, strict=True):
            given = edges.get(column.name)
            levels = fit(sample or column.numbers, given)
            yield column, _Reading(text, number, levels, is_fitted=not given)


def _level(column: Column, reading: _Reading, source: Source) -> str:
    """SQL for a reading's item."""
    table = column.table
    text, number, levels, is_fitted = reading
    names = source.add_levels(column.name, levels)
    if is_fitted and column.is_whole and len(set(column.numbers)) <= _MOST_CODES:
        source.notes[-1] += f"; if these are codes, give --text {quoted(column.name)}"
    if source.raw:
        return f"{table.bind(source.item(column.name) + '=')} || trim({text})"
    edges = [table.bind(float(edge)) for edge in levels]
    item = f"{table.bind(names)}[1 + {' + '.join(f'({number} > {edge})::INT' for edge in edges)}]"
    if column.longest > _EXACT_DIGITS:  # such a reading may round onto an edge
        close = f"cells WHERE {number} IN ({', '.join(edges)})"
        exact = table.lookup(text, lambda n: source.pair(column.name, levels.of(Decimal(n))), close)
        item = f"coalesce({exact}, {item})"
    return item
