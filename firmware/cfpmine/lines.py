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
_LIST = const(6)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_ROW_TOP = const(5)
_NEWEST = const(7)
_DRAFT = const(9)
_ARRIVAL = const(24)
_RUN_OPEN = const(25)
_QUOTA = const(26)
_MAX_ITEMS = const(27)
_MAX_LINE = const(28)
_BUCKETS = const(29)
_BUCKET_MASK = const(30)
_MULTIPLIER = const(31)
_STEPPED = const(35)
_STOP = const(36)
_CURSOR = const(37)
_MAX_NAME = const(38)
_ROW_ROOM = const(40)
_LEVELS = const(47)
_NEW = const(1 << 16)
_DONE = const(0)
_NAMES_FULL = const(3)
_COMMAND = const(5)
_NOT_TEXT = const(6)
_LONG_NAME = const(7)
_MANY_ITEMS = const(8)
_LONG_LINE = const(9)

# What a byte means, as bits. Only the first two kinds end a name.
_SEPARATOR = const(1)
_LINE_END = const(2)
_PARTING = const(3)
_COMMENT = const(4)
_BANG = const(8)
_DASH = const(16)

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
def read_lines(at: int, text: ptr8, kinds: ptr8, state: ptr32) -> int:
    """Mine the lines of text from `at` to _STOP, until the quota is met or something is amiss.

    A line's items go to the draft, all or none; marks keep out those that it has already.
    _CURSOR is left at the first line not yet taken. A call a name would double the time, so
    the look-up is in here too.
    """
    nodes = state[_BASE_HIGH] << 16 | state[_BASE_LOW]
    rows = state[_ROWS] + nodes
    stop = state[_STOP]
    slide_on = slide  # looked up once
    multiplier = state[_MULTIPLIER]
    outcome = _DONE
    state[_CURSOR] = at
    period = 0  # bytes back to the latest line that was a transaction, if any
    while stop - at and state[_QUOTA] and not outcome:
        if period:
            # Text that repeats what is a period before it needs no reading.
            start = at
            end = state[_QUOTA] * period + at
            if end > stop:
                end = stop
            while at ^ end and not text[at - period] ^ text[at]:
                at += 1
            repeats = 0
            while at - start >= period:
                start += period
                repeats += 1
            at = start
            if repeats:
                state[_CURSOR] = at
                state[_QUOTA] = state[_QUOTA] - repeats
                state[_ARRIVAL] = repeats
                outcome = int(slide_on(state))
                continue

        draft = ptr16(state[_DRAFT] + nodes + _LIST)
        size = cell = draft[0]
        while cell:
            ptr16(draft[cell] * 2 + rows)[_MARK] = 1
            cell -= 1
        blank = 1
        kind = kinds[text[at]]
        if kind & _BANG:
            outcome = _COMMAND
        elif kind & _COMMENT:
            while not kinds[text[at]] & _LINE_END:
                at += 1
        while not outcome:
            # Find the next name, hashing it on the way. A lone dash is no name.
            while kinds[text[at]] & _SEPARATOR:
                at += 1
            if kinds[text[at]] & _LINE_END:
                break
            start = at
            if blank and kinds[text[at]] & _DASH:
                at += 1
                while kinds[text[at]] & _SEPARATOR:
                    at += 1
                if kinds[text[at]] & _LINE_END:
                    blank = 0
                    break
                at = start
            digest = 0
            while not kinds[text[at]] & _PARTING:
                digest = (text[at] + digest) * multiplier
                at += 1
            length = at - start
            blank = 0

            # Look it up. A new one may be a reading, or else gets a row.
            bucket = (digest >> 16 & state[_BUCKET_MASK]) + state[_BUCKETS]
            item = ptr16(state)[bucket]
            before = start - 1
            while item:
                row = ptr16(item * 2 + rows)
                if not row[_NAME_LENGTH] - length:
                    name = ptr8(item * 2 + rows + _NODE_SIZE - 1)
                    at = length  # borrowed for its register
                    while at and not text[at + before] ^ name[at]:
                        at -= 1
                    if not at:
                        break
                item = row[_SAME_HASH]
            else:
                if state[state[_LEVELS]]:
                    item = int(level_item(state, text, start, start + length))
                if not item:
                    item = state[_ROW_TOP]
                    outcome = int(_add_row(state, text, start, length))
                    if outcome:
                        break
                    ptr16(item * 2 + rows)[_SAME_HASH] = ptr16(state)[bucket]
                    ptr16(state)[bucket] = item
                row = ptr16(item * 2 + rows)
            at = start + length
            if not row[_MARK]:
                if not state[_MAX_ITEMS] - size:
                    outcome = _MANY_ITEMS
                    break
                row[_MARK] = 1
                size += 1
                draft[size] = item

        # The line is over. Tell a repeat while the marks are still there, then slide.
        newest = ptr16(state[_NEWEST] + nodes + _LIST)
        arrival = _NEW
        if not newest[0] - size and state[_RUN_OPEN]:
            cell = size
            while cell and ptr16(newest[cell] * 2 + rows)[_MARK]:
                cell -= 1
            if not cell:
                arrival = 1  # the same items, however they were spelled
        cell = size
        while cell:
            ptr16(draft[cell] * 2 + rows)[_MARK] = 0
            cell -= 1
        if at - state[_CURSOR] > state[_MAX_LINE]:
            outcome = _LONG_LINE
        if not outcome:
            at += 1
            length = at - state[_CURSOR]
            state[_CURSOR] = at
            if period:
                period += length
            if not blank:
                draft[0] = size
                if not state[_STEPPED]:
                    period = length
                    state[_QUOTA] = state[_QUOTA] - 1
                    state[_ARRIVAL] = arrival
                    outcome = int(slide_on(state))
    return outcome


@micropython.viper
def _add_row(state: ptr32, text: ptr8, start: int, length: int) -> int:
    """Give a new name the next row. Only here is text checked: a bad name never has a row."""
    if length > state[_MAX_NAME]:
        return _LONG_NAME
    item = state[_ROW_TOP]
    top = item + (length + _NODE_SIZE + 3 >> 2) * 2
    if top > state[_ROW_ROOM]:
        return _NAMES_FULL
    address = item * 2 + state[_ROWS] + (state[_BASE_HIGH] << 16 | state[_BASE_LOW])
    name = ptr8(address + _NODE_SIZE)
    owed = 0  # continuation bytes that the UTF-8 character in hand still needs
    code = least = 0  # a code below the least is a control character, or is spelled too long
    index = 0
    while length - index:
        byte = text[start + index]
        name[index] = byte
        index += 1
        if owed:
            if byte >> 6 != 2:
                return _NOT_TEXT
            code = code << 6 | byte & 0x3F
            owed -= 1
            if not owed and (code < least or code >> 11 == 0xD800 >> 11 or code >> 16 > 0x10):
                return _NOT_TEXT
        elif byte < 0x20 or byte >= 0x7F:
            if byte < 0xC0:
                return _NOT_TEXT
            owed = 1 + int(byte >= 0xE0) + int(byte >= 0xF0)
            code = byte & 0x7F >> owed
            least = 2 << 5 * owed if owed - 1 else 0xA0
    if owed:
        return _NOT_TEXT
    row = ptr16(address)
    row[_MARK] = row[_CHILD] = row[_NEXT] = 0
    row[_NAME_LENGTH] = length
    row[_RANK] = item >> 1 | _UNRANKED
    state[_ROW_TOP] = top
    return _DONE


@micropython.viper
def seek_line_end(text: ptr8, at: int, stop: int, step: int) -> int:
    """The index of the first CR or LF met going from `at` by `step`, or else `stop`."""
    while at != stop and text[at] != 10 and text[at] != 13:
        at += step
    return at


@micropython.viper
def list_names(text: ptr8, at: int, end: int, names: object) -> int:
    """Write what fits of `names` in text[at:end], in the LISTED syntax; return where they end.

    Encoding a str would allocate, so this reads its own UTF-8, which ends in a NUL.
    """
    for name in names:  # type: ignore[attr-defined]
        if type(name) is not str:
            name = _as_text(name)
        encoded = ptr8(name)
        characters = int(len(name)) or -1  # an empty name is none
        index = 0
        while characters >= 0:
            byte = encoded[index]
            if byte >> 6 != 2:
                characters -= 1
            if characters < 0:
                byte = _LIST_SEPARATOR
            elif byte < 0x20:
                byte = _BAD_BYTE
            if at < end:
                text[at] = byte
            at += 1
            index += 1
    return at


def _as_text(name: object) -> str:
    return name.decode() if isinstance(name, bytes) else str(name)
