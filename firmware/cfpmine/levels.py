"""Readings to levels: `temp=21.5` becomes `temp=low`, `temp=mid` or `temp=high`.

Numbers are compared as the decimals that they spell, never as floats, so every board and
the host agree on a reading that lies on an edge.

The level table has an entry a sensor, then a 0. An entry is the sensor's three items
and the keys of its two edges.
"""

import micropython
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from micropython import ptr8, ptr16, ptr32

# From layout.py
_NODE_SIZE = const(12)
_NAME_LENGTH = const(1)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_LEVELS = const(47)
_SCRATCH = const(49)

LEVELS = ("low", "mid", "high")
_EDGES = const(3)
ENTRY_WORDS = const(7)

_DIGITS = const(8)  # of a number's significant digits, those that its key holds
_ZERO = const(1 << 28)  # keys are stored about this, so that none is negative
_EXPONENT_LIMIT = const(1 << 16)


@micropython.viper
def level_item(state: ptr32, text: ptr8, start: int, end: int) -> int:
    """The level's item if text[start:end] is a reading of a sensor in the table, or else 0."""
    rows = (state[_BASE_HIGH] << 16 | state[_BASE_LOW]) + state[_ROWS]
    entry = state[_LEVELS]
    while state[entry]:
        low = rows + state[entry] * 2
        length = ptr16(low)[_NAME_LENGTH] - 3  # of "temp=", without "low"
        name = ptr8(low + _NODE_SIZE)
        same = 0
        while same < length and name[same] == text[start + same]:
            same += 1
        if same == length and int(number_key(state, text, start + length, end)):
            edge = entry + _EDGES
            last = entry + ENTRY_WORDS
            while last - edge:
                if (state[_SCRATCH] - state[edge] or state[_SCRATCH + 1] - state[edge + 1]) > 0:
                    entry += 1
                edge += 2
            return state[entry]
        entry += ENTRY_WORDS
    return 0


@micropython.viper
def number_key(state: ptr32, text: ptr8, at: int, end: int) -> int:
    """Leave in the scratch two words that sort as the number text[at:end] does.

    They are its order of magnitude, and twice its leading digits, plus one if more follow.
    Returns 0 if the text is no number. text[end] must be readable, and no part of a number.
    """
    sign = 1
    if text[at] == 43 or text[at] == 45:  # + -
        sign = 44 - text[at]
        at += 1
    leading = 0
    places = _DIGITS
    more = 0
    magnitude = 2 * _EXPONENT_LIMIT
    whole = 1  # 0 once past the point
    digits = 0
    while True:
        digit = text[at] - 48
        if digit == 46 - 48 and whole:  # .
            whole = 0
        elif digit < 0 or digit > 9:
            break
        else:
            digits += 1
            if leading | digit:
                magnitude += whole
                if places:
                    leading = leading * 10 + digit
                    places -= 1
                elif digit:
                    more = 1
            else:
                magnitude += whole - 1
        at += 1
    if digits and text[at] | 32 == 101:  # e E
        at += 1
        direction = 1
        if text[at] == 43 or text[at] == 45:
            direction = 44 - text[at]
            at += 1
        exponent = 0
        digits = 0
        while text[at] >= 48 and text[at] <= 57:
            if exponent < _EXPONENT_LIMIT // 10:
                exponent = exponent * 10 + text[at] - 48
            digits += 1
            at += 1
        magnitude += direction * exponent
    while places:
        leading *= 10
        places -= 1
    state[_SCRATCH] = _ZERO + (sign * magnitude if leading else 0)
    state[_SCRATCH + 1] = _ZERO + sign * (leading * 2 + more)
    return digits if at == end else 0


def edge_keys(state: ptr32, sensor: str, edges: "tuple[str, str]") -> list[int]:
    """The four words of a sensor's edges. Uses only the scratch of `state`."""
    keys = []
    for edge in edges:
        text: ptr8 = str(edge).encode() + b" "  # type: ignore[assignment]
        if number_key(state, text, 0, len(str(edge))) and not state[_SCRATCH + 1] & 1:
            keys += [state[_SCRATCH], state[_SCRATCH + 1]]
    if len(edges) != 2 or len(keys) != 4 or keys[:2] > keys[2:]:
        raise ValueError(
            f"{sensor} needs two rising edges of at most 8 digits each, such as 18.5,22"
        )
    return keys
