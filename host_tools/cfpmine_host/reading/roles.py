"""Deciding what each column of a table is."""

import re
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import SWITCH_WORDS, are_counts, are_whole
from cfpmine_host.reading.kinds import ITEM_COLUMN
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.survey import MOST_VALUES, Column
from cfpmine_host.reading.table import Table
from cfpmine_host.reading.text import quoted
from cfpmine_host.reading.times import unix_unit

_TIME_WORDS = {"time", "timestamp", "datetime", "date", "epoch", "ts", "uptime", "elapsed"}
_TIME_WORDS |= {"millis", "micros"}
_TIME_NAME_WORDS = _TIME_WORDS | {"t", "s", "ms", "sec", "seconds", "unix", "utc", "stamp"}
_CALENDAR_NAMES = {"year", "month", "day", "hour", "minute", "second"}
_SPAN_WORDS = {"start", "begin", "end", "stop", "from", "to", "on", "off", "at"}
_ROW_NAME = re.compile(
    r"column1|unnamed: 0|#|n|(row|line|sample|record|seq)?[ _]?(id|no|nr|num)?\.?"
)
_ROW_WORDS = {"index", "idx", "row", "id", "sequence"}
_CODE_WORDS = {"id", "code", "num", "no", "nr", "type", "mode"}
_EVENT_NAMES = {"name", "event", "alarm", "fault", "error", "sensor", "device", "channel"}
_VALUE_NAMES = {"state", "status", "value", "reading"}
_CONVINCING_ROWS = 20


class Role(Enum):
    """The values are the words that the notes use."""

    TIME = "time, no item"
    ROW_NUMBER = "row number, no item"
    EMPTY = "empty"
    FREE_TEXT = "too many different values, left out unless named in --columns"
    LEFT_OUT = "left out"
    SWITCH = "switch, an item when on"
    WHOLE = "count or code, column=value"
    TEXT = "text, column=value"
    NAME = "each value is an item"
    READING = "reading"

    @property
    def gives_items(self) -> bool:
        return self in (Role.SWITCH, Role.WHOLE, Role.TEXT, Role.NAME, Role.READING)


def assign_roles(table: Table, columns: Sequence[Column], options: Options) -> list[Role]:
    times = table.find_all(filter(None, (options.time, options.end)))
    forced = dict.fromkeys(table.find_all(options.text), Role.TEXT)
    forced |= {table.find(name): Role.READING for name in options.edges}
    chosen = table.find_all(options.columns)
    ignored = table.find_all(options.ignore)
    # A column held to one value by --where would be in every transaction.
    pinned = [table.find(column) for column, _, wanted in options.conditions if wanted]

    def role(column: Column) -> Role:
        index = column.index
        asked_for = index in chosen or index in forced
        if index in times:
            return Role.TIME
        if index in ignored:
            return Role.LEFT_OUT
        natural = forced.get(index) or _natural_role(column, table, options, asked_for)
        if natural.gives_items and index not in chosen:
            if chosen or (pinned.count(index) == 1 and not asked_for):
                return Role.LEFT_OUT
        return natural

    roles = list(map(role, columns))
    giving = [index for index, role in enumerate(roles) if role.gives_items]
    if not giving:
        raise InputError("no column gives an item; choose some with --columns or --text")
    if options.step and not chosen:
        _refuse_name_and_value([columns[index] for index in giving if index not in pinned], roles)
    # The one column that names an event log's events needs no "column=" before them.
    naming = [index for index in giving if columns[index].name.lower() in _EVENT_NAMES] or giving
    if options.step and len(naming) == 1 and naming[0] not in forced:
        if roles[naming[0]] is Role.TEXT:
            roles[naming[0]] = Role.NAME
    return roles


def switch_state(column: Column, cell: str) -> bool | None:
    if cell.lower() in SWITCH_WORDS:
        return SWITCH_WORDS[cell.lower()]
    number = column.numbers.get(cell)
    return bool(number) if number in (0, 1) else None


def _refuse_name_and_value(giving: Sequence[Column], roles: Sequence[Role]) -> None:
    """In rows such as `door,off`, the name alone would count as an active door."""
    names = [column for column in giving if roles[column.index] is Role.TEXT]
    for value in giving:
        if len(giving) == 2 and names not in ([], [value]) and value.name.lower() in _VALUE_NAMES:
            name = next(column.name for column in names if column is not value)
            raise InputError(
                f"each row has a name and its {value.name}; keep the rows that count with "
                f"--where {value.name}=VALUE, or count them all with --columns {quoted(name)}"
            )


def _natural_role(column: Column, table: Table, options: Options, asked_for: bool) -> Role:
    if all(map(column.is_blank, column.values)):
        return Role.EMPTY
    if column.time_shape:
        return Role.TIME
    if not asked_for and column.is_numeric:
        has_calendar = {"year", "month"} <= set(map(str.lower, table.names))
        if _is_clock(column) or (has_calendar and column.name.lower() in _CALENDAR_NAMES):
            return Role.TIME
        if _is_row_number(column, table):
            return Role.ROW_NUMBER
    if column.measured and all(switch_state(column, cell) is not None for cell in column.measured):
        return Role.SWITCH
    if ITEM_COLUMN.fullmatch(column.name):
        return Role.NAME
    names_events = bool(options.step) and column.name.lower() in _EVENT_NAMES
    is_code = names_events or not _CODE_WORDS.isdisjoint(column.words[-1:])
    if not column.is_numeric or (is_code and len(column.numbers) < len(column.measured)):
        role = Role.TEXT
    elif is_code and are_whole(column.numbers.values()):
        role = Role.WHOLE
    else:
        return Role.WHOLE if are_counts(column.numbers.values()) else Role.READING
    return Role.FREE_TEXT if _is_free_text(column) and not (asked_for or names_events) else role


def _is_clock(column: Column) -> bool:
    """Whether numbers tell when a row was taken; `response_time` is a reading."""
    words = set(column.words)
    rises = len(column.numbers) > 2 and column.readings == sorted(column.readings)
    if unix_unit(column.readings):
        return rises or not words.isdisjoint(_TIME_NAME_WORDS | _SPAN_WORDS)
    if words and words <= _TIME_NAME_WORDS | _SPAN_WORDS:
        is_switch = set(column.numbers.values()) <= {0, 1}
        plainly = not words.isdisjoint(_TIME_WORDS)
        return plainly or (not is_switch and (rises or words <= _SPAN_WORDS))
    return rises and not words.isdisjoint(_TIME_WORDS)


def _is_row_number(column: Column, table: Table) -> bool:
    numbers = column.readings
    if not are_whole(numbers) or numbers != sorted(set(numbers)):
        return False
    if _ROW_NAME.fullmatch(column.name.lower()) or _ROW_WORDS.issuperset(column.words or [""]):
        return True
    opening = [int(cell) for cell in table.opening(column.index) if re.fullmatch(r"\d{1,18}", cell)]
    starts_the_table = column.index == 0 and len(opening) > 2 and opening[0] <= 1
    return (starts_the_table or len(opening) >= _CONVINCING_ROWS) and all(
        later == earlier + 1 for earlier, later in pairwise(opening)
    )


def _is_free_text(column: Column) -> bool:
    distinct = len(column.values)
    return distinct > MOST_VALUES or distinct == len(column.sample) >= _CONVINCING_ROWS
