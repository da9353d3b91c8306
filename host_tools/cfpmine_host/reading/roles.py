"""Deciding what each column of a table is. The patterns match the words of a column's name."""

import re
from enum import Enum
from itertools import pairwise

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import SWITCH_WORDS, list_items
from cfpmine_host.reading.columns import MOST_VALUES, Column
from cfpmine_host.reading.kinds import CONVINCING_ROWS, ITEM_COLUMN
from cfpmine_host.reading.levels import are_counts
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.text import quoted
from cfpmine_host.reading.times import END, is_time

_ORDER = r"(order|transaction|invoice|basket|receipt|bill|cart|tid)( ?(id|no|nr|num|number))?"
_PRODUCT = r"(item|product|article)( ?(id|name|description))?|description"
_SENSOR = r"((entity|sensor|tag|device|channel|topic|point|signal|metric|field|event|alarm|item)"
_SENSOR += r"( ?(id|name))?|name|fault|error)"
_STATES = ("(new )?state", "condition", "status", "value", "reading")
_ROW = r"column 1|unnamed 0|n|(row|line|sample|record|seq|sequence|index|idx)? ?(id|no|nr|num)?"
_CODE = r"(.* )?(id|code|num|no|nr|type|mode|warning|alarm|fault)s?"


class Role(Enum):
    """The values are the words that the notes use."""

    TIME = "time, no item"
    ROW_NUMBER = "row number, no item"
    DURATION = "how long a row lasts"
    GROUP = "rows that agree here are one transaction"
    EMPTY = "empty"
    FREE_TEXT = "too many different values, left out unless named in --columns"
    LEFT_OUT = "left out"
    SENSOR = "names what changes its state"
    STATE = "each state holds until the next row of that name"
    SWITCH = "switch, an item when on"
    WHOLE = "count or code, column=value"
    TEXT = "text, column=value"
    NAME = "each value is an item"
    LIST = "each cell lists items"
    READING = "reading"


GIVE_ITEMS = (Role.SWITCH, Role.WHOLE, Role.TEXT, Role.NAME, Role.LIST, Role.READING)
Roles = dict[Column, Role]


def having(roles: Roles, *wanted: Role) -> list[Column]:
    return [column for column, role in roles.items() if role in wanted]


def assign_roles(columns: list[Column], options: Options) -> Roles:
    def named(*lists: str | None) -> list[Column]:
        names = columns[0].table.find_all(lists)
        return [column for name in names for column in columns if column.name == name]

    chosen = named(*options.columns)
    forced = dict.fromkeys(named(*options.text), Role.TEXT)
    forced |= dict.fromkeys(named(*options.ignore), Role.LEFT_OUT)
    forced |= dict.fromkeys(named(options.time, options.end), Role.TIME)
    forced |= dict.fromkeys(named(options.duration), Role.DURATION)
    forced |= dict.fromkeys(named(*options.group), Role.GROUP)
    roles = {c: forced.get(c) or _natural_role(c, columns, options, c in chosen) for c in columns}
    # A column held to one value by --where would be in every transaction.
    wanted = named(*(name for name, _, keep in options.conditions if keep))
    for column in having(roles, *GIVE_ITEMS, Role.FREE_TEXT):
        pinned = wanted.count(column) == 1 and column not in forced
        if column not in chosen and (chosen or pinned):
            roles[column] = Role.LEFT_OUT
    if options.step and not options.end and (states := _state_roles(roles, wanted)):
        return states
    forced = dict.fromkeys(named(*options.edges), Role.READING) | forced
    roles |= {column: role for column, role in forced.items() if role is Role.READING}
    if options.step or options.group:
        _find_names(roles, forced, options)
    if not having(roles, *GIVE_ITEMS):
        raise InputError("no column gives an item; choose some with --columns or --text")
    return roles


def refuse_other_logs(roles: Roles, options: Options) -> None:
    """Read a row at a time, these would show nothing happening together."""
    giving, times = having(roles, *GIVE_ITEMS), having(roles, Role.TIME)
    otherwise = "or --kind table to take each row as a transaction"
    for order in (c for c in roles if c.is_named(_ORDER) and len(c.values) < c.filled):
        if len({*giving} - {order}) == 1 or any(column.is_named(_PRODUCT) for column in roles):
            advice = f"give --group {quoted(order.name)}, {otherwise}"
            raise InputError(f"this looks like a row for each item of a basket: {advice}")
    lone_text = [roles[column] for column in giving] == [Role.TEXT] and not options.text
    has_end = len({column.has_word(END) for column in times}) == 2
    if times and (lone_text or has_end or (len(giving) == 2 and _state_roles(roles, []))):
        advice = f"give the length of a time step, such as --step 5m, {otherwise}"
        raise InputError(f"this looks like a log of events or states: {advice}")


def _state_roles(roles: Roles, pinned: list[Column]) -> Roles | None:
    """The roles in a log whose rows each give a time, a name and its state, if this is one."""
    giving = having(roles, *GIVE_ITEMS, Role.FREE_TEXT)
    state = next((c for name in _STATES for c in giving if c.is_named(name)), None)
    others = [column for column in giving if column is not state]
    sensors = [column for column in dict.fromkeys(others + pinned) if column.is_named(_SENSOR)]
    if not sensors and len(others) == 1 and roles[others[0]] is Role.TEXT:
        sensors = others
    # Home Assistant adds columns for some entities' attributes; other readings make a wide table.
    wide = any(roles[c] is Role.READING for c in others if c not in sensors)
    if not state or not sensors or (wide and not sensors[0].is_named("entity id")):
        return None
    if having(roles, Role.DURATION) or any(c.has_word(END) for c in having(roles, Role.TIME)):
        return None
    left_out = dict.fromkeys(others, Role.LEFT_OUT)
    return roles | left_out | dict.fromkeys(sensors, Role.SENSOR) | {state: Role.STATE}


def switch_state(column: Column, cell: str) -> bool | None:
    number = column.number(cell)
    return {0.0: False, 1.0: True}.get(float(number)) if number else SWITCH_WORDS.get(cell.lower())


def _find_names(roles: Roles, forced: Roles, options: Options) -> None:
    """The one column that names a log's events or a group's items needs no `column=`."""
    giving = having(roles, *GIVE_ITEMS, Role.FREE_TEXT)
    pattern = _PRODUCT if options.group else "name|event|alarm|fault|error|sensor|device|channel"
    naming = [column for column in giving if column.is_named(pattern)] or having(roles, *GIVE_ITEMS)
    naming = naming or giving
    if len(naming) == 1 and naming[0] not in forced:
        [column] = naming
        is_code = options.group and roles[column] in (Role.WHOLE, Role.READING)
        if is_code or roles[column] in (Role.TEXT, Role.FREE_TEXT):
            roles[column] = Role.NAME


def _natural_role(column: Column, columns: list[Column], options: Options, chosen: bool) -> Role:
    if not column.sample and all(map(column.is_blank, column.values)):
        return Role.EMPTY
    if is_time(column, columns) and not (chosen and column.numbers):
        return Role.TIME
    if not chosen and _is_row_number(column, columns):
        return Role.ROW_NUMBER
    if column.sample and all(switch_state(column, cell) is not None for cell in column.sample):
        if all(switch_state(column, cell) is not None for cell in column.measured(column.values)):
            return Role.SWITCH
    # pandas numbers the columns of baskets from 0.
    is_numbered = columns[0].name == "0" and column.name.isdigit() and not column.numbers
    if column.is_named(ITEM_COLUMN) or is_numbered:
        return Role.NAME
    if not column.numbers and _holds_lists(column):
        return Role.LIST
    role = _role_of_numbers(column, options) if column.numbers else Role.TEXT
    if role is not Role.READING and not chosen:
        distinct = len(column.values)
        if distinct > MOST_VALUES or distinct == column.filled >= CONVINCING_ROWS:
            return Role.FREE_TEXT
    return role


def _role_of_numbers(column: Column, options: Options) -> Role:
    is_code = column.is_named(_CODE) or bool(options.step and column.is_named(_SENSOR))
    if not is_code and not are_counts(set(column.numbers)):
        return Role.READING
    every = [column.number(cell) for cell in column.measured(column.values)]
    if is_code and (column.is_whole or not all(every)):
        return Role.WHOLE if all(every) else Role.TEXT
    return Role.WHOLE if are_counts({*map(float, filter(None, every))}) else Role.READING


def _holds_lists(column: Column) -> bool:
    """Brackets show a list; so do parts that recur more than whole cells do."""
    cells = set(column.sample)
    if not cells or any(re.match(r"\[?\{.*:", cell) for cell in cells):  # records, not names
        return False
    if all(re.fullmatch(r"\[.*\]|\{.*\}|\('.*\)|frozenset.*|set\(\)", cell) for cell in cells):
        return True
    if column.is_named("(item|product|tag|sensor|alarm|event|name)s|basket|itemset"):
        return True
    parts = {name for cell in cells for name in list_items(cell)}
    has_two = any(re.search(r"[^,;|\s]\s*[,;|]\s*[^,;|\s]", cell) for cell in cells)
    return has_two and len(parts) <= len(cells)


def _is_row_number(column: Column, columns: list[Column]) -> bool:
    if column.name == "row name":
        return True
    if not column.is_whole:
        return False
    rises = {later - earlier for earlier, later in pairwise(column.opening)}
    if column.is_named(_ROW) and (column.words or column.name == "#"):
        return min(rises, default=1) > 0 or max(rises) < 0
    starts_the_table = column is columns[0] and len(column.opening) > 2 and column.opening[0] <= 1
    return rises == {1} and (starts_the_table or len(column.opening) >= CONVINCING_ROWS)
