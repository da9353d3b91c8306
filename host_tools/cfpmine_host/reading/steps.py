"""Steps of time, which begin at multiples of their length. A row is in each that it overlaps."""

from cfpmine_host.errors import InputError
from cfpmine_host.reading.items import Items, sorted_line
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, Roles, having
from cfpmine_host.reading.source import MICROSECOND, Source
from cfpmine_host.reading.states import hold_states, states_by_step
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import listed
from cfpmine_host.reading.times import find_span, read_duration, read_span, remainder

_MOST_STEPS = 20_000_000
_LONG_TAIL = 100  # steps
# A row that ends just as a step begins is not in that step.
_FIRST_AND_LAST_MOMENT = ("start", "greatest(start, stop - 1)")
_EARLIER_ALIKE = (
    "PARTITION BY words ORDER BY start ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"
)


def by_step(table: Table, roles: Roles, items: Items, options: Options, source: Source) -> str:
    assert source.step
    length = source.step // MICROSECOND
    start, stop = _span(table, roles, options, source)
    begins, ends = (f"({t} - {remainder(t, length)}) // {length}" for t in _FIRST_AND_LAST_MOMENT)
    spans = f"SELECT {start} AS start, {stop or 'start'} AS stop"
    extent = f"SELECT min({begins}), max({begins}), max({ends}) FROM ({spans} FROM cells)"
    [(first, latest, last)] = table.run(extent)
    last = latest if options.trim else last
    _check_extent(first, latest, last, source)
    ends = f"CASE WHEN stop IS NULL THEN {last} ELSE least({ends}, {last}) END"
    if having(roles, Role.STATE):
        hold_states(roles, start, options, source)
        rows, line = states_by_step(begins, ends, length), sorted_line("item")
    else:
        rows, line = f"{spans}, {items.values()} FROM cells", items.merged_line()
        if stop and not items.readings:  # a step needs only one of the rows that say the same
            rows = f"SELECT *, max({ends}) OVER ({_EARLIER_ALIKE}) AS covered FROM ({rows})"
            begins = f"greatest({begins}, covered + 1)"
        rows = f"SELECT unnest(range({begins}, {ends} + 1)) AS step, * FROM ({rows})"
    table.run(f"CREATE TABLE steps AS SELECT step, {line} AS line FROM ({rows}) GROUP BY step")
    steps = f"range({first}, {last + 1}) AS every(step) LEFT JOIN steps USING (step)"
    # A step without events was quiet, whereas nothing is known of a step without samples.
    if not stop and having(roles, Role.SWITCH, Role.READING) and not having(roles, Role.NAME):
        steps = "steps"
        if gaps := last + 1 - first - table.run("SELECT count(*) FROM steps")[0][0]:
            source.notes.append(f"gaps with no sample are left out: {gaps:,} steps in all")
    return f"SELECT line, step * {length} FROM {steps} ORDER BY step"


def _span(table: Table, roles: Roles, options: Options, source: Source) -> tuple[str, str | None]:
    """SQL for each row's start and, if rows last, its end."""
    if not (found := having(roles, Role.TIME)):
        raise InputError(f"--step needs a time; give --time with one of {listed(table.names)}")
    columns = find_span(found, options)[: 1 if options.duration else 2]
    (start, source.epoch), *end = read_span(columns, options)
    names = listed(column.name for column in columns) + ("" if source.epoch else ", with no date")
    source.notes.append(f"rows are merged into steps of {options.step} by {names}")
    stop = end[0].sql if end else None
    for column in having(roles, Role.DURATION):
        stop = f"{start} + {read_duration(column)}"
    if stop:
        table.refuse(f"{stop} < {start}", "the row ends before it starts")
        if unfinished := table.run(f"SELECT count(*) - count({stop}) FROM cells")[0][0]:
            source.notes.append(f"rows with no end ({unfinished:,}) last to the final step")
    return start, stop


def _check_extent(first: int, latest: int, last: int, source: Source) -> None:
    """`latest` is the last step in which a row starts."""
    if last - latest > max(_LONG_TAIL, (last - first) // 10):
        advice = "if the log had ended by then, drop them with --trim"
        source.notes.append(f"no row starts in the last {last - latest:,} steps; {advice}")
    if last - first >= _MOST_STEPS:
        problem = f"the times span {last - first + 1:,} steps, and the most is {_MOST_STEPS:,}"
        raise InputError(f"{problem}; give a longer --step, or look for a row with a stray date")
