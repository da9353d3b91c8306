"""The fields of a line as a sketch prints it: name=value, name: value, flat JSON or bare columns.

Only `input=readings` loads this. docs/protocol.md gives the rules from a user's side.
"""

from kernels.characters import BACKSLASH, CLOSING_BRACE, EQUALS, OPENING_BRACE
from kernels.parse.sensors import (
    ASSIGNS,
    BLANK,
    COLUMNS,
    DELIMITER,
    DIGIT,
    END,
    JOINS,
    LOWER_CASE,
    QUOTE,
    SPACE,
    SPACED,
    SYMBOL,
    TIGHT,
    UNIT,
    Table,
    meaning_of,
    put_name,
    put_text,
)
from kernels.parse.values import take_value
from kernels.records import Bytes, kernel

_GAP = END | DELIMITER | BLANK
_STOP = _GAP | ASSIGNS
_SIGN_LEAD = 0xE2  # With that bit, the first byte of the signs for degree, micro and Celsius.


@kernel
def style_of(table: Table, at: Bytes) -> int:
    """It goes by the first `=` or `:` that follows a word. A line with none is of columns."""
    before = DELIMITER
    has_word = 0
    while not table.role(at) & END:
        role = table.role(at)
        if role & ASSIGNS and has_word:
            return TIGHT if at[0] == EQUALS and before != BLANK else SPACED
        if not role & ~JOINS and before & ~DIGIT:
            has_word = 1
        if role & DELIMITER:
            has_word = 0
        before = role
        at = Bytes(at + 1)
    return COLUMNS


@kernel
def read_field(table: Table, field: Bytes) -> int:
    """Translate a field, and return the bytes from it to the next."""
    at = field
    if table.style == COLUMNS:
        table.cells += 1
        table.sensor_at = table.sensor.next_at
        put_text(table, table.sensor.name_length, table.sensor.name)
        has_value = 1
    else:
        has_value, at = _read_name(table, at)
    if has_value:
        at = _read_value(table, at)
    at = _past(table, at, BLANK)
    if table.role(at) & DELIMITER:
        at = Bytes(at + 1)
    return at - field


def _past(table: Table, at: Bytes, roles: int) -> Bytes:
    while table.role(at) & roles:
        at = Bytes(at + 1)
    return at


def _read_name(table: Table, at: Bytes) -> tuple[int, Bytes]:
    """Whether a value follows, and where. A name with none is an item as it stands."""
    at = _past(table, at, DELIMITER | BLANK | ASSIGNS | SYMBOL)
    if table.role(at) & DIGIT:
        table.unreadable += 1
        while not table.role(at) & _GAP:
            at = Bytes(at + 1)
        return False, at
    length = text_length(table, table.style, at)
    quoted = int(table.role(at) == QUOTE)
    put_name(table, length - quoted, Bytes(at + quoted))
    at = Bytes(at + length)
    at = Bytes(at + int(table.role(at) == QUOTE))
    sign = assignment_at(table, at)
    return sign, Bytes(at + sign)


def _read_value(table: Table, at: Bytes) -> Bytes:
    at = _past(table, at, BLANK)
    length = text_length(table, table.style, at)
    quoted = int(table.role(at) == QUOTE)
    end = Bytes(at + length)
    if at[0] | LOWER_CASE == OPENING_BRACE:  # With that bit, a square bracket is one too.
        length = 0
        while end[0] | LOWER_CASE != CLOSING_BRACE and not table.role(end) & END:
            end = Bytes(end + 1)
        at = Bytes(end + int(table.role(end) != END))
    elif not table.role(at) & (QUOTE | DIGIT | SYMBOL) and assignment_at(table, end):
        # The next name is among these words. It is all of them, or all but the first.
        first = text_length(table, TIGHT, at)
        length = first if first != length else 0
    used = take_value(table, length - quoted, Bytes(at + quoted))
    if quoted:
        return Bytes(end + int(table.role(end) == QUOTE))
    return _past_units(table, Bytes(at + used))


def _past_units(table: Table, value_end: Bytes) -> Bytes:
    at = value_end
    while True:
        unit = Bytes(at + int(at[0] == SPACE))
        length = text_length(table, TIGHT, unit)
        end = Bytes(unit + length)
        if not length or assignment_at(table, end):
            break
        will_do = at == value_end and _stands_as_unit(table, at, end)
        if not (will_do or _is_sign(table, unit) or meaning_of(table, length, unit) == UNIT):
            break
        at = end
    return at


def _stands_as_unit(table: Table, gap: Bytes, end: Bytes) -> bool:
    """Any word is one if it touches the value or, where names hold spaces, if it ends the field."""
    return (
        gap[0] != SPACE
        if table.style != SPACED
        else end[0] != SPACE or table.roles[end[1]] & _STOP != 0
    )


def _is_sign(table: Table, at: Bytes) -> bool:
    return table.role(at) == SYMBOL or at[0] | LOWER_CASE == _SIGN_LEAD


@kernel
def text_length(table: Table, style: int, text: Bytes) -> int:
    """Up to the closing quote or the word's end. In the SPACED style, one space joins two words."""
    at = text
    if table.role(text) == QUOTE:
        at = Bytes(at + 1)
        while at[0] != text[0] and not table.role(at) & END:
            at = Bytes(at + 1 + int(at[0] == BACKSLASH and table.roles[at[1]] != END))
        return at - text
    stop = _GAP if table.style == COLUMNS else _STOP
    while not table.role(at) & stop or (
        at[0] == SPACE and style == SPACED and not table.roles[at[1]] & _STOP
    ):
        at = Bytes(at + 1)
    return at - text


@kernel
def assignment_at(table: Table, text: Bytes) -> int:
    """The bytes up to the far side of an `=` or a `:`, if only blanks come before it; or 0."""
    at = _past(table, text, BLANK)
    return at + 1 - text if table.role(at) & ASSIGNS and table.style != COLUMNS else 0
