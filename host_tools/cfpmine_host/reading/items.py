"""SQL for the wire names that a table's cells give, by their columns' roles."""

import re
from decimal import Decimal

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import list_items, tidy
from cfpmine_host.reading.columns import Column
from cfpmine_host.reading.levels import SAMPLE_SIZE, Levels
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import GIVE_ITEMS, Role, Roles, having, switch_state
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import listed, quoted, shown

_SAMPLE_CELLS = 1 << 20
_EXACT_DIGITS = 15  # that a double always keeps
_MOST_CODES = 20


class Items:
    """What each column gives, which the notes then tell."""

    def __init__(self, roles: Roles, options: Options, source: Source) -> None:
        self._words: dict[Column, str] = {}
        self.readings: dict[Column, _Reading] = {}
        for column, role in roles.items():
            if role is Role.READING:
                given = (edges for n, edges in options.edges.items() if column.is_among([n]))
                self.readings[column] = _Reading(column, next(given, None), source)
            elif role in GIVE_ITEMS:
                self._words[column] = _word(column, role, source)
            if role is not Role.READING and column is having(roles, role)[0]:
                source.notes.append(f"{listed(c.name for c in having(roles, role))}: {role.value}")
        self._columns = having(roles, *GIVE_ITEMS)

    def line(self, raw: bool) -> str:
        """A row's wire line."""
        items = self._words | {c: r.raw if raw else r.level() for c, r in self.readings.items()}
        return f"concat_ws(' ', {', '.join(items[column] for column in self._columns)})"

    def values(self) -> str:
        """What `merged_line` needs of each row."""
        numbers = [f"{r.number} AS reading_{c.text}" for c, r in self.readings.items()]
        words = ", ".join(["NULL", *self._words.values()])
        return ", ".join([f"concat_ws(' ', {words}) AS words", *numbers])

    def merged_line(self) -> str:
        """The wire line of several rows, in which a reading has the level of its mean."""
        levels = [r.level_of(f"avg(reading_{c.text})") for c, r in self.readings.items()]
        return f"trim(concat_ws(' ', {', '.join([sorted_line('words'), *levels])}))"


def sorted_line(words: str) -> str:
    distinct = f"list_sort(list_distinct(string_split(string_agg({words}, ' '), ' ')))"
    return f"trim(array_to_string({distinct}, ' '))"


def level_of_mean(mean: str, names: str, edges: list[str]) -> str:
    """The margin keeps the mean of readings that are all on an edge from rounding past it."""
    return _level(names, [f"{mean} > {edge} + abs({edge}) * 1e-12" for edge in edges])


def _level(names: str, is_above: list[str]) -> str:
    return f"{names}[1 + ({is_above[0]})::INTEGER + ({is_above[1]})::INTEGER]"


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
            text = f"{float(number):.15g}"
        return source.item(text) if role is Role.NAME else source.pair(column.name, text)

    return column.table.lookup(column.text, item)


class _Reading:
    def __init__(self, column: Column, given: Levels | None, source: Source) -> None:
        self._column, self._bind = column, column.table.bind
        if not column.numbers and not given:
            raise InputError(f"--level: column {shown(column.name)} holds no numbers")
        self._text = column.number_text(column.checked_number)
        self.number = f"TRY_CAST({self._text} AS DOUBLE)"
        self.raw = f"{self._bind(source.item(column.name) + '=')} || trim({self._text})"
        self._levels = given or Levels.fit(self._sample())
        self._names = self._bind(source.add_levels(column.name, self._levels))
        if not given and column.is_whole and len(set(column.numbers)) <= _MOST_CODES:
            source.notes[-1] += f"; if these are codes, give --text {quoted(column.name)}"

    def level(self) -> str:
        return _level(self._names, [*map(self._is_above, self._levels)])

    def level_of(self, mean: str) -> str:
        return level_of_mean(mean, self._names, [self._bind(float(e)) for e in self._levels])

    def _sample(self) -> list[float]:
        table = self._column.table
        rows = self._column.some_rows(min(SAMPLE_SIZE, _SAMPLE_CELLS // len(table.names)))
        sample = f"SELECT list(n) FROM (SELECT {self.number} AS n FROM {rows}) WHERE n NOT NULL"
        return table.run(sample)[0][0] or self._column.numbers

    def _is_above(self, edge: Decimal) -> str:
        """A reading with many digits may round onto an edge, so then its own digits decide."""
        number, bound = self.number, self._bind(float(edge))
        if self._column.longest <= _EXACT_DIGITS:
            return f"{number} > {bound}"
        digits = f"trim(regexp_replace({self._text}, '[eE].*|[^0-9]', '', 'g'), '0')"
        own = self._bind(re.sub(r"\D", "", f"{edge:f}").strip("0"))
        beyond = f"{digits} != {own} AND starts_with({digits}, {own}) = {edge >= 0}"
        return f"CASE WHEN {number} = {bound} THEN {beyond} ELSE {number} > {bound} END"
