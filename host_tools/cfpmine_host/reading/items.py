"""SQL for the wire names that a table's cells give, by their columns' roles."""

from decimal import Decimal
from typing import NamedTuple

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import list_items, shortest, tidy
from cfpmine_host.reading.columns import Column
from cfpmine_host.reading.levels import sample_size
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


def find_items(roles: Roles, options: Options, source: Source, raw: bool) -> Items:
    """Also writes the notes that say what each column gives."""
    items, numbers = {}, {}
    source.columns = {column.name: role in GIVE_ITEMS for column, role in roles.items()}
    for column, role in roles.items():
        if role is Role.READING:
            items[column], numbers[column] = _reading(column, options, source, raw)
        elif role in GIVE_ITEMS:
            items[column] = _word(column, role, source)
        if role is not Role.READING and column is having(roles, role)[0]:
            source.notes.append(f"{listed(c.name for c in having(roles, role))}: {role.value}")
    words = _spaced([item for column, item in items.items() if column not in numbers])
    values = [f"{words} AS said", *(f"{sql} AS n{c.text}" for c, sql in numbers.items())]
    # Unnesting pads a short list with NULL, so the words and each number get a row of their own.
    parts = f"""unnest([said]) AS words, unnest(range({len(values)})) AS reading, 1 AS weight,
        unnest([NULL::DOUBLE, {", ".join(f"n{column.text}" for column in numbers)}]) AS number"""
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


def _reading(column: Column, options: Options, source: Source, raw: bool) -> tuple[str, str]:
    """SQL for a reading's item and for its number."""
    table = column.table
    given = next((edges for name, edges in options.edges.items() if column.is_among([name])), None)
    if not column.numbers and not given:
        raise InputError(f"--level: column {shown(column.name)} holds no numbers")
    text = column.number_text(column.checked_number)
    number = f"TRY_CAST({text} AS DOUBLE)"
    rows = column.some_rows(sample_size(len(table.names)))
    sample = (
        f"SELECT list(n ORDER BY i) FROM (SELECT {number} n, rowid i FROM {rows}) WHERE n NOT NULL"
    )
    levels = options.levels_for(table.run(sample)[0][0] or column.numbers, given)
    names = source.add_levels(column.name, levels)
    if not given and column.is_whole and len(set(column.numbers)) <= _MOST_CODES:
        source.notes[-1] += f"; if these are codes, give --text {quoted(column.name)}"
    if raw:
        return f"{table.bind(source.item(column.name) + '=')} || trim({text})", number
    edges = [table.bind(float(edge)) for edge in levels]
    item = f"{table.bind(names)}[1 + {' + '.join(f'({number} > {edge})::INT' for edge in edges)}]"
    if column.longest > _EXACT_DIGITS:  # such a reading may round onto an edge
        close = f"cells WHERE {number} IN ({', '.join(edges)})"
        exact = table.lookup(text, lambda n: source.pair(column.name, levels.of(Decimal(n))), close)
        item = f"coalesce({exact}, {item})"
    return item, number
