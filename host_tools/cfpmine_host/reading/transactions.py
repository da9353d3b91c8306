"""Making transactions of a table: one for each row, each group of rows, or each step of time."""

import mmap
from array import array
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

from cfpmine_host.errors import InputError
from cfpmine_host.reading.columns import survey
from cfpmine_host.reading.files import File
from cfpmine_host.reading.items import Items, find_items
from cfpmine_host.reading.merging import merged
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.roles import Role, Roles, assign_roles, having, refuse_other_logs
from cfpmine_host.reading.sheet import Sheet
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.steps import by_step
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.times import find_span, read_span

_UNTIMED = "NULL::BIGINT", ""


def read_tables(files: list[File], options: Options, source: Source) -> Iterator[bytes]:
    """Each kind of transaction is queries for the wire lines and their times, in order."""
    if not (sheets := [sheet for sheet in (Sheet(file, options) for file in files) if sheet.body]):
        return
    table = Table(sheets, options, source)
    roles = assign_roles(survey(table, options), options)
    if not (options.kind or options.step or options.group):
        refuse_other_logs(roles, options)
    items = find_items(roles, options, source)
    if options.step:
        queries: Iterable[str] = by_step(table, roles, items, options, source)
    else:
        _refuse_totals(roles)
        time, order = _time_and_order(roles, options, source)
        queries = [f"SELECT {items.line}, {time} FROM cells {order}"]
        if options.group:
            groups = _groups(table, roles, items, time)
            queries = merged(table, groups, f"time, {items.parts}", source)
    with TemporaryFile() as times:  # in memory, these would grow with the log
        for rows in (rows for query in queries for rows in table.batches(query)):
            lines, moments = zip(*rows, strict=True)
            times.write(array("q", () if moments[0] is None else moments))
            yield "\n".join([line or "-" for line in lines] + [""]).encode()
        if times.seek(0, 2):
            source.times = memoryview(mmap.mmap(times.fileno(), 0)).cast("q")
    table.close()


def _groups(table: Table, roles: Roles, items: Items, time: str) -> str:
    """SQL for the rows, each with the place and time of its group's first row."""
    key = ", ".join(table.key(column.text) for column in having(roles, Role.GROUP))
    table.refuse(f"concat({key}) = ''", "the row has nothing to --group by; drop it with --where")
    table.run(f"""
        CREATE TABLE groups AS SELECT [{key}]::TEXT AS key, min({time}) AS time
        FROM cells GROUP BY key ORDER BY time, min(rowid)""")
    return f"""
        SELECT groups.rowid AS first, first AS last, time, {items.values}
        FROM cells JOIN groups ON key = [{key}]::TEXT"""


def _refuse_totals(roles: Roles) -> None:
    for column in having(roles, Role.TIME, Role.ROW_NUMBER):
        if column.numbers or column.time_patterns:
            digit = f"nullif(regexp_matches({column.text}, '[0-9]'), false)"
            column.refuse_unread(digit, "has no digit; delete any row of totals or remarks")


def _time_and_order(roles: Roles, options: Options, source: Source) -> tuple[str, str]:
    """SQL for each row's time, and for the rows' order. Without steps, rows can do without."""
    if not (columns := having(roles, Role.TIME)):
        return _UNTIMED
    try:
        [(time, source.epoch)] = read_span(find_span(columns, options)[:1], options)
    except InputError as reason:
        if options.time or options.time_format:
            raise
        source.notes.append(f"the rows keep their order and have no times, as {reason}")
        return _UNTIMED
    if (direction := columns[0].table.direction(time)) == "ASC":
        return time, ""
    if not direction and not source.epoch:  # A clock passed midnight, or a stopwatch restarted.
        return _UNTIMED
    source.notes.append("the rows are put in order of time, oldest first")
    return time, f"ORDER BY {time}, rowid {direction}"
