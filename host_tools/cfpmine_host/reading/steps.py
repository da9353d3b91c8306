"""Steps of time, which begin at multiples of their length. A row is in each that it overlaps."""

from collections.abc import Iterator

from cfpmine_host.errors import InputError
from cfpmine_host.reading.clock import DAY, MICROSECOND, MOST_STEPS
from cfpmine_host.reading.items import Items
from cfpmine_host.reading.merging import merged
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, Roles, having
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.states import held_states
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import listed
from cfpmine_host.reading.times import find_span, is_clock, read_duration, read_span, remainder

_LONG_TAIL = 100  # steps
# A row that ends just as a step begins is not in that step.
_FIRST_AND_LAST_MOMENT = ("start", "greatest(start, stop - 1)")


def by_step(
    table: Table, roles: Roles, items: Items, options: Options, source: Source
) -> Iterator[str]:
    assert source.step
    length = source.step // MICROSECOND
    start, stop = _span(table, roles, options, source)
    begins, ends = (f"({t} - {remainder(t, length)}) // {length}" for t in _FIRST_AND_LAST_MOMENT)
    span = f"{start} AS start, {stop or 'start'} AS stop"
    [(first, latest, last, sampled, unfinished, any_reversed)] = table.run(f"""
        SELECT min({begins}), max({begins}), max({ends}), count(DISTINCT {begins}),
            count(*) - count(stop), bool_or(stop < start)
        FROM (SELECT {span} FROM cells)""")
    if any_reversed:
        table.refuse(f"{stop} < {start}", "the row ends before it starts")
    if unfinished:
        source.notes.append(f"rows with no end ({unfinished:,}) last to the final step")
    last = latest if options.trim else last
    _check_extent(first, latest, last, source)
    ends = f"CASE WHEN stop IS NULL THEN {last} ELSE least({ends}, {last}) END"
    rows, parts = f"SELECT {span}, {items.values} FROM cells", items.parts
    if having(roles, Role.STATE):
        rows = held_states(roles, start, options, source)
        # A mean counts each number for as long as it held in the step.
        held = f"least(stop, time + {length}) - greatest(start, time)"
        parts = f"words, reading, number, greatest({held}, 1) AS weight"
    rows = f"SELECT *, {begins} AS first, {ends} AS last FROM ({rows})"
    # A step without events was quiet, whereas nothing is known of a step without samples.
    if stop or not _are_samples(roles):
        rows += f" UNION ALL BY NAME SELECT {first} AS first, {last} AS last"
    elif gaps := last + 1 - first - sampled:
        source.notes.append(f"gaps with no sample are left out: {gaps:,} steps in all")
    overlap = bool(stop) and not source.levels
    return merged(table, rows, f"place * {length} AS time, {parts}", source, overlap)


def _are_samples(roles: Roles) -> bool:
    return bool(having(roles, Role.SWITCH, Role.READING)) and not having(roles, Role.NAME)


def _span(table: Table, roles: Roles, options: Options, source: Source) -> tuple[str, str | None]:
    """SQL for each row's start and, if rows last, its end."""
    if not (found := having(roles, Role.TIME)):
        raise InputError(f"--step needs a time; give --time with one of {listed(table.names)}")
    columns = find_span(found, options)[: 1 if options.duration else 2]
    (start, source.epoch), *end = read_span(columns, options)
    names = listed(column.name for column in columns) + ("" if source.epoch else " (no date)")
    source.notes.append(f"rows are merged into steps of {options.step} by {names}")
    if not source.epoch:  # Sorting would mix two days, or two runs of a stopwatch.
        least, most = table.changes(start)
        is_shuffled = least < 0 < most and _are_samples(roles)
        passes_midnight = least < -DAY / 2 and is_clock(columns[0])
        if is_shuffled or passes_midnight:
            advice = "add a column of dates, or sort the rows if they are of one day or run"
            raise InputError(f"the time in {names} starts again; {advice}")
    if durations := having(roles, Role.DURATION):
        return start, f"{start} + {read_duration(durations[-1])}"
    return start, end[0].sql if end else None


def _check_extent(first: int, latest: int, last: int, source: Source) -> None:
    """`latest` is the last step in which a row starts."""
    if last - latest > max(_LONG_TAIL, (last - first) // 10):
        advice = "if the log had ended by then, drop them with --trim"
        source.notes.append(f"no row starts in the last {last - latest:,} steps; {advice}")
    if last - first >= MOST_STEPS:
        problem = f"the times span {last - first + 1:,} steps, and the most is {MOST_STEPS:,}"
        raise InputError(f"{problem}; give a longer --step, or look for a row with a stray date")
