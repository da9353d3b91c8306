"""State logs, whose rows each give a time, a name and the state that it takes then."""

import re

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import tidy
from cfpmine_host.reading.items import level_of_mean
from cfpmine_host.reading.levels import SAMPLE_SIZE, Levels, are_counts
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, Roles, having
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import listed

_ON = "(?i)on|true|yes|open|opened|active|present|detected"
_OFF = "(?i)off|false|no|closed?|inactive|absent|ok|normal|clear|return to normal"
_OFF += r"|(.*[ _])?(rtn|nr|cleared|recover(ed|y)?)"


def hold_states(roles: Roles, start: str, options: Options, source: Source) -> None:
    """Make the table `states`, and the `levels` and `items` that its rows give."""
    [state] = having(roles, Role.STATE)
    table = state.table
    name = ", ".join(column.key() for column in having(roles, Role.SENSOR))
    number = "NULL" if state.is_among(options.text) else state.number_text(state.number)
    order = f"start, rowid {table.direction(start)}"
    table.run(f"""
        CREATE TABLE states AS SELECT concat_ws('.', {name}) AS name, {state.text} AS state,
            TRY_CAST({number} AS DOUBLE) AS number, hash(rowid) AS lot,
            {start} AS start, lead(start) OVER (PARTITION BY name ORDER BY {order}) AS stop
        FROM cells WHERE length(name) > 0""")
    samples = f"SELECT name, arg_min(number, lot, {SAMPLE_SIZE}) FROM states WHERE number NOT NULL"
    numbers = dict(table.run(f"{samples} GROUP BY name ORDER BY name"))
    _fit_levels(table, numbers, options, source)
    switches = {name for name, sample in numbers.items() if set(sample) <= {0, 1}}

    def item(name: str, cell: str, number: float | None) -> str | None:
        source.item(name)  # even if never on, so that a note points out `Lamp` beside `lamp`
        if name in switches and number in (0, 1):
            cell = "on" if number else "off"
        if state.is_unmeasured(cell) or re.fullmatch(_OFF, cell):
            return None
        text = cell if number is None else f"{number:.15g}"
        return source.item(name) if re.fullmatch(_ON, cell) else source.pair(name, text)

    unlevelled = "state NOT NULL AND (number IS NULL OR name NOT IN (SELECT name FROM levels))"
    found = table.run(f"SELECT DISTINCT name, state, number FROM states WHERE {unlevelled}")
    rows = [[name, cell, item(name, tidy(cell), number)] for name, cell, number in sorted(found)]
    table.run(f"""
        CREATE TABLE items AS SELECT row[1] AS name, row[2] AS state, row[3] AS item
        FROM unnest({table.bind(rows)}::TEXT[][]) AS found(row)""")


def states_by_step(begins: str, ends: str, length: int) -> str:
    """SQL for each step's items. A mean counts each number for as long as it held in the step."""
    held = f"greatest(least(stop, (step + 1) * {length}) - greatest(start, step * {length}), 1)"
    level = level_of_mean("mean", "names", ["low", "mid"])
    return f"""
        SELECT step, concat_ws(' ', words, {level}) AS item FROM (
            SELECT step, name, string_agg(item, ' ') AS words, weighted_avg(number, {held}) AS mean
            FROM (
                SELECT unnest(range({begins}, {ends} + 1)) AS step, *
                FROM states LEFT JOIN items USING (name, state)
                WHERE item NOT NULL OR number NOT NULL
            ) GROUP BY step, name
        ) LEFT JOIN levels USING (name)"""


def _fit_levels(
    table: Table, numbers: dict[str, list[float]], options: Options, source: Source
) -> None:
    if unknown := options.edges.keys() - numbers.keys():
        raise InputError(f"--level: {listed(unknown)} has no numbers; there are {listed(numbers)}")
    table.run("CREATE TABLE levels (name TEXT, low DOUBLE, mid DOUBLE, names TEXT[])")
    for name, sample in numbers.items():
        if name in options.edges or not are_counts(set(sample)):
            levels = options.edges.get(name) or Levels.fit(sample)
            row = [name, *map(float, levels), source.add_levels(name, levels)]
            table.run(f"INSERT INTO levels VALUES ({', '.join(map(table.bind, row))})")
