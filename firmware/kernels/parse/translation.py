"""Lines with sensors' values are translated into lines of plain names, which text.py then reads.

A miner that has levels or readings calls read_sensors in the place of read_lines. The host calls
translate on a capture, so that it gets the transactions that a board would.
"""

from kernels.characters import EQUALS
from kernels.layout import Memory
from kernels.outcomes import COMMAND, DONE, DUE, LONG_LINE, NAMES_FULL, UNFINISHED
from kernels.parse.readings import read_field, style_of
from kernels.parse.sensors import (
    COLUMNS,
    IGNORED,
    ITEMS,
    NAME_GAP,
    Table,
    put_name,
    put_text,
)
from kernels.parse.syntax import (
    COMMAND_SIGN,
    COMMENT_SIGN,
    EMPTY_SIGN,
    LF,
    LINE_END,
    SEPARATOR,
    Syntax,
)
from kernels.parse.text import find_line_end, read_lines
from kernels.parse.values import take_value
from kernels.records import Bytes, kernel

_MOST_COUNTED = 1 << 29


@kernel
def read_sensors(memory: Memory, start: int, stop: int, text: Bytes, syntax: Syntax) -> int:
    """As read_lines. It also stops, with DUE, after the first value that cannot be read."""
    table = Table(memory.levels_at + memory)
    table.stepped = memory.stepped
    outcome = DONE
    while start != stop and not outcome:
        end = find_line_end(start, stop, text)
        if not memory.quota:
            outcome = DUE
        elif end == stop:
            outcome = UNFINISHED
        elif text[start] == COMMAND_SIGN and syntax.has_signs[0]:
            outcome = COMMAND
        elif end - start > memory.max_line:
            outcome = LONG_LINE
        elif not table.full:  # The heap had no room to make the table again after a reset.
            outcome = NAMES_FULL
        else:
            outcome = _read_translation(memory, table, start, text, syntax)
            if table.is_taken:
                if table.unreadable and memory.unreadable < _MOST_COUNTED:
                    outcome = outcome or int(memory.unreadable == 0) * DUE
                    memory.unreadable += table.unreadable
                if table.stepped:
                    sum_line(table, start, text, syntax)
                start = end + 1
    memory.cursor = start
    return outcome


def _read_translation(memory: Memory, table: Table, at: int, text: Bytes, syntax: Syntax) -> int:
    """A long one gathers in the draft, part by part. If a part is not taken, none of them is."""
    draft = memory.draft
    mask, size, count = draft.mask, draft.listed, memory.draft_count
    while True:
        at = translate(table, at, text, syntax)
        if not table.style | table.understood:
            outcome = DONE
            table.is_taken = 1
            break
        memory.stepped = table.stepped | table.style
        outcome = read_lines(memory, 0, table.length, table.names, table.syntax)
        memory.stepped = table.stepped
        table.is_taken = memory.cursor
        if not table.is_taken or not table.style:
            break
    if not table.is_taken or not table.understood:
        draft.mask, draft.listed, memory.draft_count = mask, size, count
    table.style = 0
    return outcome


@kernel
def sum_line(table: Table, start: int, text: Bytes, syntax: Syntax) -> None:
    """Add the readings of a line that has been translated and accepted to the step's means."""
    table.is_summing = table.understood
    while table.is_summing:
        start = translate(table, start, text, syntax)
        if not table.style:
            table.is_summing = 0


@kernel
def translate(table: Table, start: int, text: Bytes, syntax: Syntax) -> int:
    """Write a line of names for the line at text[start], and return where in `text` it stopped.

    If the table filled up first, its style is not 0, and the next call is to go on from there.
    """
    at = Bytes(text + start)
    if not table.style:
        at = _begin_line(table, at, syntax)
    table.length = 0
    while syntax.kinds[at[0]] != LINE_END and table.length < table.full:
        table.names[table.length] = NAME_GAP
        table.length = table.name_at = table.length + 1
        if table.style == ITEMS:
            at = _read_item(table, at, syntax)
        else:
            at = Bytes(at + read_field(table, at))
    if syntax.kinds[at[0]] == LINE_END:
        _end_line(table)
    _end_translation(table, syntax)
    return at - text


def _begin_line(table: Table, at: Bytes, syntax: Syntax) -> Bytes:
    table.understood = table.unreadable = table.cells = 0
    table.sensor_at = table.nameless_at
    table.style = ITEMS
    if syntax.has_signs[0]:
        if at[0] == COMMENT_SIGN:
            while syntax.kinds[at[0]] != LINE_END:
                at = Bytes(at + 1)
        elif table.takes_readings and not (at[0] == EMPTY_SIGN and syntax.kinds[at[1]] == LINE_END):
            table.style = style_of(table, at)
    return at


def _read_item(table: Table, at: Bytes, syntax: Syntax) -> Bytes:
    """A name stays as it is, unless its part before the last `=` is a sensor's that has edges."""
    if syntax.kinds[at[0]] == SEPARATOR:
        table.length -= 1
        return Bytes(at + 1)
    table.understood = 1
    name = sign = at
    while not syntax.kinds[at[0]]:
        if at[0] == EQUALS:
            sign = at
        at = Bytes(at + 1)
    put_name(table, sign - name, name)
    if sign == name or table.sensor.kind < IGNORED:
        put_text(table, at - sign, sign)
        return at
    at = Bytes(sign + 1 + take_value(table, at - sign - 1, Bytes(sign + 1)))
    while not syntax.kinds[at[0]]:
        at = Bytes(at + 1)
    return at


def _end_line(table: Table) -> None:
    """With a cell too few or too many, nobody can tell which value is whose."""
    if table.style == COLUMNS and table.cells:
        if table.cells != table.columns or not table.understood:
            table.understood = 0
            table.unreadable = 1
    table.style = 0


def _end_translation(table: Table, syntax: Syntax) -> None:
    """One with no names is `-`, since a blank line would be no transaction."""
    names, length = table.names, table.length
    while length and names[length - 1] == NAME_GAP:
        length -= 1
    table.syntax.has_signs[0] = syntax.has_signs[0] if length else 1
    if not length:
        names[0] = EMPTY_SIGN
        length = 1
    names[length] = LF
    table.length = length + 1
