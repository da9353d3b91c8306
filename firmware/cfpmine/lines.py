"""From lines of text to transactions of items.

A line is read only once it is whole, so its end bounds every loop, and a line that
finds no room for a new name is simply read again.
"""

import micropython
from micropython import const

from .levels import level_item
from .window import slide

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr8, ptr16, ptr32

# From layout.py
_CHILD = const(3)
_NEXT = const(5)
_NODE_SIZE = const(12)
_MARK = const(0)
_NAME_LENGTH = const(1)
_RANK = const(2)
_SAME_HASH = const(4)
_UNRANKED = const(0x8000)
_LENGTH = const(0)
_HEADER = const(3)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_ROW_TOP = const(6)
_ROW_ROOM = const(7)
_DRAFT = const(11)
_CURSOR = const(22)
_QUOTA = const(23)
_MAX_ITEMS = const(24)
_MAX_NAME = const(25)
_MAX_LINE = const(26)
_MULTIPLIER = const(27)
_BUCKETS = const(28)
_BUCKET_MASK = const(29)
_STEPPED = const(30)
_LEVELS = const(31)
_DONE = const(0)
_NAMES_FULL = const(3)
_SKIPPED = const(4)
_COMMAND = const(5)
_NOT_TEXT = const(6)
_LONG_NAME = const(7)
_MANY_ITEMS = const(8)
_LONG_LINE = const(9)

# What a byte means. Only the first two kinds end a name.
_SEPARATOR = const(1)
_LINE_END = const(2)
_PARTING = const(3)
_COMMENT = const(4)
_BANG = const(8)
_DASH = const(12)

_LIST_SEPARATOR = const(0x1F)
_BAD_BYTE = const(1)


def _syntax(*meanings: tuple[bytes, int]) -> bytearray:
    kinds = bytearray(256)
    for characters, kind in meanings:
        for character in characters:
            kinds[character] = kind
    return kinds


WIRE = _syntax(
    (b" \t,;", _SEPARATOR), (b"\r\n", _LINE_END), (b"#", _COMMENT), (b"!", _BANG), (b"-", _DASH)
)
# For names given one by one, in which no printable character is special.
LISTED = _syntax((b"\x1f", _SEPARATOR), (b"\n", _LINE_END))


@micropython.viper
def read_lines(state: ptr32, text: ptr8, kinds: ptr8, stop: int) -> int:
    """Mine lines from the cursor up to `stop`, until the quota is met or something is amiss.

    The cursor is left at the first line not yet taken.
    """
    while state[_CURSOR] < stop and state[_QUOTA]:
        outcome = int(_read_line(text, kinds, state))
        if outcome == _DONE and not state[_STEPPED]:
            state[_QUOTA] -= 1
            outcome = int(slide(state))
        if outcome and outcome != _SKIPPED:
            return outcome
    return _DONE


@micropython.viper
def _read_line(text: ptr8, kinds: ptr8, state: ptr32) -> int:
    """Add the items of the line at the cursor to the draft: all of them, or none."""
    at = state[_CURSOR]
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = nodes + state[_ROWS]
    marks = ptr16(rows)
    draft = ptr16(nodes + state[_DRAFT])
    end = _HEADER + draft[_LENGTH]
    for cell in range(_HEADER, end):
        marks[draft[cell]] = 1
    multiplier = state[_MULTIPLIER]
    names = 0
    start = at
    length = 0
    outcome = _DONE
    if kinds[text[at]] == _BANG:
        outcome = _COMMAND
    elif kinds[text[at]] == _COMMENT:
        while kinds[text[at]] != _LINE_END:
            at += 1
    while not outcome:
        while kinds[text[at]] & _SEPARATOR:
            at += 1
        if kinds[text[at]] & _LINE_END:
            break
        start = at
        digest = 0
        while not kinds[text[at]] & _PARTING:
            digest = (digest + text[at]) * multiplier
            at += 1
        length = at - start
        names += 1
        bucket = state[_BUCKETS] + (digest >> 16 & state[_BUCKET_MASK])
        item = ptr16(state)[bucket]
        while item:
            row = ptr16(rows + item * 2)
            if row[_NAME_LENGTH] == length:
                name = ptr8(rows + item * 2 + _NODE_SIZE)
                left = length
                while left and not name[left - 1] ^ text[start + left - 1]:
                    left -= 1
                if not left:
                    break
            item = row[_SAME_HASH]
        if not item:
            if state[state[_LEVELS]]:
                item = int(level_item(state, text, start, at))
            if not item:
                item = state[_ROW_TOP]
                outcome = int(_add_row(state, text, start, length))
                if outcome:
                    break
                marks[item + _SAME_HASH] = ptr16(state)[bucket]
                ptr16(state)[bucket] = item
        if not marks[item]:
            if end - _HEADER == state[_MAX_ITEMS]:
                outcome = _MANY_ITEMS
                break
            marks[item] = 1
            draft[end] = item
            end += 1
    for cell in range(_HEADER, end):
        marks[draft[cell]] = 0
    if outcome:
        return outcome
    if at - state[_CURSOR] > state[_MAX_LINE]:
        return _LONG_LINE
    state[_CURSOR] = at + 1
    if not names:
        return _SKIPPED
    if names + length != 2 or kinds[text[start]] != _DASH:
        draft[_LENGTH] = end - _HEADER
    return _DONE


@micropython.viper
def _add_row(state: ptr32, text: ptr8, start: int, length: int) -> int:
    """Give a new name the next row. Only here is text checked: a bad name never has a row."""
    if length > state[_MAX_NAME]:
        return _LONG_NAME
    item = state[_ROW_TOP]
    top = item + (length + _NODE_SIZE + 3 >> 2) * 2
    owed = 0  # continuation bytes that the UTF-8 character in hand still needs
    code = 0
    least = 0  # a code below this is a control character, or is spelled too long
    for index in range(length):
        byte = text[start + index]
        if owed:
            if byte >> 6 != 2:
                return _NOT_TEXT
            code = code << 6 | byte & 0x3F
            owed -= 1
        elif byte < 0x7F:
            code = byte
            least = 0x20
        elif byte < 0xC0:
            return _NOT_TEXT
        else:
            owed = 1 if byte < 0xE0 else 2 if byte < 0xF0 else 3
            code = byte & 0x7F >> owed
            least = 0xA0 if owed == 1 else 2 << 5 * owed
        if not owed and (code < least or code >> 11 == 0xD800 >> 11 or code >> 16 > 0x10):
            return _NOT_TEXT
    if owed:
        return _NOT_TEXT
    if top > state[_ROW_ROOM]:
        return _NAMES_FULL
    address = (state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS] + item * 2
    row = ptr16(address)
    row[_MARK] = 0
    row[_NAME_LENGTH] = length
    row[_RANK] = _UNRANKED | item >> 1
    row[_CHILD] = 0
    row[_NEXT] = 0
    name = ptr8(address + _NODE_SIZE)
    for index in range(length):
        name[index] = text[start + index]
    state[_ROW_TOP] = top
    return _DONE


@micropython.viper
def seek_line_end(text: ptr8, at: int, stop: int, step: int) -> int:
    """The index of the first CR or LF met going from `at` by `step`, or else `stop`."""
    while at != stop and text[at] != 10 and text[at] != 13:
        at += step
    return at


@micropython.viper
def list_name(text: ptr8, at: int, end: int, name: ptr8, characters: int) -> int:
    """Write what fits of a str and a separator in text[at:end]; return where they would end.

    Encoding the name would allocate, so this reads the str's own UTF-8, which ends in a NUL.
    """
    index = 0
    while True:
        byte = name[index]
        if byte >> 6 != 2:
            characters -= 1
        if characters < 0:
            byte = _LIST_SEPARATOR
        elif byte < 0x20:
            byte = _BAD_BYTE
        if at + index < end:
            text[at + index] = byte
        index += 1
        if characters < 0:
            return at + index
