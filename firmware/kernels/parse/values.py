"""What a sensor's value makes of its name: `door`, `mode=eco`, `temp=mid`, or no item at all."""

from kernels.characters import COMMA, LETTER_X
from kernels.parse.levels import NEITHER, add_reading, scan_number, take_level
from kernels.parse.sensors import (
    COLUMNS,
    DIGIT,
    ENDING_SIZE,
    IGNORED,
    ITEMS,
    JOINS,
    LEVELLED,
    NO_VALUE,
    OFF,
    ON,
    SWITCH,
    SYMBOL,
    TEXT,
    Sensor,
    Table,
    meaning_of,
    put_text,
)
from kernels.records import Bytes, kernel

# What becomes of a value, besides the meanings of words.
_AS_WRITTEN = 0
_NO_ITEM = OFF


@kernel
def take_value(table: Table, length: int, text: Bytes) -> int:
    """Finish the item whose name has been put, or take that back. Returns the bytes used.

    A number may use fewer than `length`, and leave its unit; or more, if it runs on past a comma.
    """
    sensor = table.sensor
    end, power, truth = scan_number(table, text)
    if end == text or not length:
        meaning = _word(table, sensor, length, text)
    else:
        rest = _past_joined_digits(table, end)
        meaning = NO_VALUE
        if end[0] != LETTER_X and (table.style != ITEMS or rest - text >= length):
            length = rest - text
            if rest == end:
                meaning = _number(table, sensor, text, end, power, truth)
    _finish_item(table, _NO_ITEM if sensor.kind == IGNORED else meaning, length, text)
    return length


def _past_joined_digits(table: Table, at: Bytes) -> Bytes:
    """Past the rest of 10:30, 1.2.3 or 21,5. Among columns, a comma parts two numbers."""
    while table.role(at) & DIGIT or (_may_join(table, at) and table.roles[at[1]] & DIGIT):
        at = Bytes(at + 1)
    return at


def _may_join(table: Table, at: Bytes) -> int:
    return table.role(at) & JOINS or (at[0] == COMMA and table.style != COLUMNS)


def _word(table: Table, sensor: Sensor, length: int, text: Bytes) -> int:
    meaning = meaning_of(table, length, text)
    if sensor.kind == LEVELLED:
        if not meaning or meaning >= ON:
            meaning = NO_VALUE
    elif not length or table.role(text) & SYMBOL:
        meaning = NO_VALUE
    elif meaning < ON or meaning > NO_VALUE:
        meaning = _AS_WRITTEN
    # Words alone do not make a line of columns, or a header would be one.
    if meaning != NO_VALUE and (meaning or table.style != COLUMNS):
        table.understood = 1
    return meaning


def _number(table: Table, sensor: Sensor, text: Bytes, end: Bytes, power: int, truth: int) -> int:
    if sensor.kind == SWITCH and truth == NEITHER:
        return NO_VALUE
    if sensor.kind == LEVELLED:
        meaning = _NO_ITEM
        if table.is_summing == table.stepped:
            add_reading(sensor, text, end, power)
        if not table.stepped:
            meaning = take_level(sensor)
    elif sensor.kind == TEXT:
        meaning = _AS_WRITTEN
    else:
        meaning = OFF - truth  # ON comes just before OFF.
    table.understood = 1
    return meaning


def _finish_item(table: Table, meaning: int, length: int, text: Bytes) -> None:
    if meaning > ON:
        table.length = table.name_at - 1
        table.unreadable += meaning - _NO_ITEM
    elif meaning != ON:
        if meaning:
            ending = Bytes(table.endings + (meaning - 1) * ENDING_SIZE)
            length = ending[0]
            text = Bytes(ending + 1)
        else:
            put_text(table, 1, Bytes(table.endings + 1))
        put_text(table, length, text)
