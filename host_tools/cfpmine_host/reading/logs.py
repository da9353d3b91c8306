"""Sensor logs: tables with a row a sample, and event logs cut into time steps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import NOTATIONS
from cfpmine_host.reading.items import ItemsOf, item_maker
from cfpmine_host.reading.levels import Levels
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, assign_roles
from cfpmine_host.reading.sheet import Row, Sheet
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.steps import merge_into_steps
from cfpmine_host.reading.survey import Column, survey
from cfpmine_host.reading.table import BadCell, Table
from cfpmine_host.reading.text import listed, shown
from cfpmine_host.reading.timeline import Moment, Timeline, find_moments, is_span
from cfpmine_host.reading.times import MICROSECOND


def read_log(sheet: Sheet, options: Options, source: Source, *, raw: bool) -> Iterator[bytes]:
    """Two passes: one to learn what the columns are, one to convert them."""
    if not sheet.head:
        return
    table = Table(sheet, options)
    try:
        yield from _read(table, options, source, raw)
    except BadCell as bad:
        raise table.refusal(bad) from None


def _read(table: Table, options: Options, source: Source, raw: bool) -> Iterator[bytes]:
    columns = survey(table, options)
    if not columns[0].sample:
        return
    roles = assign_roles(table, columns, options)
    moments = find_moments([column for column in columns if roles[column.index] is Role.TIME])
    if not options.step and not options.kind:
        _refuse_event_log(moments, roles, options)
    levels = _choose_levels(table, columns, roles, options)
    for index, its_levels in levels.items():
        source.add_levels(columns[index].name, its_levels)
    source.notes += table.notes + _describe(columns, roles, levels)

    makers = {
        index: item_maker(columns[index], role, None if raw else levels.get(index), source)
        for index, role in enumerate(roles)
        if role.gives_items or role is Role.ROW_NUMBER or (role is Role.TIME and not options.step)
    }
    if not (step := options.step_length):
        for rows in table.chunks():
            yield source.lines(_items(rows, makers), widest=len(makers))
        return
    timeline = Timeline(table, columns, moments, options)
    events = (
        zip(timeline.spans(rows), _items(rows, makers), strict=True) for rows in table.chunks()
    )
    yield from merge_into_steps(events, step // MICROSECOND, source, trim=options.trim)
    source.notes.append(f"rows are merged into time steps {timeline}, {source.length:,} in all")
    if timeline.unfinished:
        source.notes.append(f"rows with no end ({timeline.unfinished:,}) last to the final step")


def _items(rows: Sequence[Row], makers: Mapping[int, ItemsOf]) -> Iterator[tuple[bytes, ...]]:
    """Each row's wire names, made a column at a time."""
    columns = list(zip(*rows, strict=True))
    return zip(*(make(columns[index]) for index, make in makers.items()), strict=True)


def _refuse_event_log(moments: Sequence[Moment], roles: Sequence[Role], options: Options) -> None:
    """Read a row at a time, an event log would show nothing happening together."""
    giving = [role for role in roles if role.gives_items]
    if is_span(moments) or (moments and giving == [Role.TEXT] and not options.text):
        raise InputError(
            "this looks like an event log: give the length of a time step, such as --step 5m, "
            "or --kind table to take each row as a transaction"
        )


def _choose_levels(
    table: Table, columns: Sequence[Column], roles: Sequence[Role], options: Options
) -> dict[int, Levels]:
    given = {table.find(name): levels for name, levels in options.edges.items()}
    levels = {}
    for column in columns:
        if roles[column.index] is Role.READING:
            if not column.readings and not given.get(column.index):
                raise InputError(f"--level: column {shown(column.name)} holds no numbers")
            levels[column.index] = given.get(column.index) or Levels.fit(column.readings)
    return levels


def _describe(
    columns: Sequence[Column], roles: Sequence[Role], levels: Mapping[int, Levels]
) -> list[str]:
    """A line for each reading, and one for all the columns that share any other role."""
    alike = defaultdict(list)
    missing: set[str] = set()
    for column, role in zip(columns, roles, strict=True):
        alike[str(levels.get(column.index, role.value))].append(column.name)
        if role.gives_items:
            is_missing = column.is_blank if role in (Role.TEXT, Role.NAME) else column.is_unmeasured
            missing.update(filter(is_missing, column.values.union(column.sample)))
    notes = [f"{listed(names)}: {decision}" for decision, names in alike.items()]
    if words := sorted(missing - {""}):
        notes.append(f"taken as no value: {listed(words)}")
    if columns[0].notation is NOTATIONS["comma"]:
        notes.append("numbers have a decimal comma")
    return notes
