"""State logs, whose rows each give a time, a name and the state that it takes then."""

import re

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import shortest, tidy
from cfpmine_host.reading.levels import are_counts, sample_size
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, Roles, having
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import listed

_ON = "(?i)on|true|yes|open|opened|active|present|detected"
_OFF = "(?i)off|false|no|closed?|inactive|absent|ok|normal|clear|return to normal"
_OFF += r"|(.*[ _])?(rtn|nr|cleared|recover(ed|y)?)"


def held_states(roles: Roles, start: str, options: Options, source: Source) -> str:
    """SQL for what each row gives, as in `merging`, from its `start` to its name's next row."""
    [state] = having(roles, Role.STATE)
    table, is_text = state.table, state.is_among(options.text)
    name = ", ".join(table.key(column.text) for column in having(roles, Role.SENSOR))
    table.run(f"""
        CREATE TABLE states AS SELECT concat_ws('.', {name}) AS name, {state.text} AS state,
            {"NULL::DOUBLE" if is_text else state.as_double()} AS number,
            {start} AS start, rowid AS row
        FROM cells ORDER BY name, start, row {table.direction(start)}""")
    switches = _fit_levels(table, options, source)

    def item(both: str) -> str | None:
        name, cell = map(tidy, both.split("\0"))
        source.item(name)  # even if never on, so that a note points out `Lamp` beside `lamp`
        if not is_text and (number := state.number(cell)):
            cell = shortest(number)
            cell = {"0": "off", "1": "on"}.get(cell, cell) if name in switches else cell
        if not name or state.is_unmeasured(cell) or re.fullmatch(_OFF, cell):
            return None
        return source.item(name) if re.fullmatch(_ON, cell) else source.pair(name, cell)

    places = {name: place for place, name in enumerate(source.levels, 1)}
    reading = f"{table.lookup('name', places.get, 'states')}::BIGINT"
    unlevelled = f"states WHERE number IS NULL OR {reading} IS NULL"
    words = table.lookup("name || chr(0) || state", item, unlevelled)
    # A window with no partitions streams the sorted rows, whereas one with them needs much memory.
    # The result is stored, or DuckDB would do each look-up again for the condition below.
    table.run(f"""
        CREATE TABLE held AS SELECT {words} AS words, {reading} AS reading, number, start,
            CASE WHEN lead(name) OVER () = name THEN lead(start) OVER () END AS stop
        FROM states""")
    table.run("DROP TABLE states")
    return "FROM held WHERE words NOT NULL OR (number NOT NULL AND reading NOT NULL)"


def _fit_levels(table: Table, options: Options, source: Source) -> set[str]:
    """Returns the names whose only numbers are 0 and 1."""
    numbers = "FROM states WHERE number NOT NULL AND name != '' GROUP BY name ORDER BY name"
    spans = {
        name: span for name, *span in table.run(f"SELECT name, min(number), max(number) {numbers}")
    }
    edges = options.edges
    if unknown := edges.keys() - spans.keys():
        raise InputError(f"--level: {listed(unknown)} has no numbers; there are {listed(spans)}")
    some = f"list_sort(arg_min([start, number], hash(row), {sample_size(len(spans))}))"
    samples = f"SELECT name, list_transform({some}, lambda pair: pair[2]) {numbers}"
    switches = set()
    for name, sample in table.run(samples):
        # The extremes count too, since a sample may miss a meter's few readings above zero.
        if name in edges or not are_counts(values := {*sample, *spans[name]}):
            source.add_levels(name, source.fit(sample, edges.get(name)))
        elif values <= {0, 1}:
            switches.add(name)
    return switches
