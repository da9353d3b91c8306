# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import wide_levels
from .wide_levels import meaning_of
from .wide_levels import put_name
from .wide_levels import put_text
from .wide_levels import take_value

@micropython.viper
def style_of(r1: int, at_buffer: ptr8) -> int:
    r3 = 0
    table = r1
    r1 = int(at_buffer)
    before = 2
    has_word = 0
    while not ptr8(table + 64)[ptr8(r1)[0]] & 1:
        r3 = ptr8(table + 64)[ptr8(r1)[0]]
        if r3 & 8 and has_word:
            return 2 if not ptr8(r1)[0] ^ 61 and before ^ 4 else 3
        if not r3 & -65 and before & -33:
            has_word = 1
        if r3 & 2:
            has_word = 0
        before = r3
        r1 = r1 + 1
    return 4
wide_levels.style_of = style_of

@micropython.viper
def read_field(r1: int, field_buffer: ptr8) -> int:
    r3 = 0
    field = int(field_buffer)
    r3 = field
    if not ptr32(r1)[13] ^ 4:
        ptr32(r1)[14] = ptr32(r1)[14] + 1
        ptr32(r1)[3] = ptr32(ptr32(r1)[3] + r1)[0]
        put_text(r1, ptr32(ptr32(r1)[3] + r1)[3], ptr32(ptr32(r1)[3] + r1)[6] + (ptr32(r1)[3] + r1) + 28)
        sign = 1
    else:
        roles = 142
        while ptr8(r1 + 64)[ptr8(r3)[0]] & roles:
            r3 = r3 + 1
        if ptr8(r1 + 64)[ptr8(r3)[0]] & 32:
            ptr32(r1)[9] = ptr32(r1)[9] + 1
            while not ptr8(r1 + 64)[ptr8(r3)[0]] & 7:
                r3 = r3 + 1
            sign = 0
        else:
            length = int(text_length(r1, ptr32(r1)[13], r3))
            quoted = int(ptr8(r1 + 64)[ptr8(r3)[0]] == 16)
            put_name(r1, length - quoted, quoted + r3)
            r3 = length + r3
            r3 = int(ptr8(r1 + 64)[ptr8(r3)[0]] == 16) + r3
            sign = int(assignment_at(r1, r3))
            r3 = sign + r3
    if sign:
        at_5 = r3
        while ptr8(r1 + 64)[ptr8(at_5)[0]] & 4:
            at_5 = at_5 + 1
        length_2 = int(text_length(r1, ptr32(r1)[13], at_5))
        quoted_2 = int(ptr8(r1 + 64)[ptr8(at_5)[0]] == 16)
        r3 = at_5 + length_2
        if not (ptr8(at_5)[0] | 32) ^ 123:
            length_2 = 0
            while (ptr8(r3)[0] | 32) ^ 125 and (not ptr8(r1 + 64)[ptr8(r3)[0]] & 1):
                r3 = r3 + 1
            at_5 = int(ptr8(r1 + 64)[ptr8(r3)[0]] != 1) + r3
        elif not ptr8(r1 + 64)[ptr8(at_5)[0]] & 176 and int(assignment_at(r1, r3)):
            first = int(text_length(r1, 2, at_5))
            if first ^ length_2:
                length_2 = first
            else:
                length_2 = 0
        used = int(take_value(r1, length_2 - quoted_2, at_5 + quoted_2))
        if quoted_2:
            r3 = int(ptr8(r1 + 64)[ptr8(r3)[0]] == 16) + r3
        else:
            value_end = at_5 + used
            r3 = value_end
            while 1:
                unit = int(ptr8(r3)[0] == 32) + r3
                length_3 = int(text_length(r1, 2, unit))
                end_2 = unit + length_3
                if not length_3 or int(assignment_at(r1, end_2)):
                    break
                will_do = int(value_end == r3) and (int(ptr8(r3)[0] != 32) if ptr32(r1)[13] ^ 3 else int(ptr8(end_2)[0] != 32) or int(ptr8(r1 + 64)[ptr8(end_2)[1]] & 15 != 0))
                if not (will_do or (not ptr8(r1 + 64)[ptr8(unit)[0]] ^ 128 or not (ptr8(unit)[0] | 32) ^ 226) or (not int(meaning_of(r1, length_3, unit)) ^ 9)):
                    break
                r3 = end_2
    while ptr8(r1 + 64)[ptr8(r3)[0]] & 4:
        r3 = r3 + 1
    if ptr8(r1 + 64)[ptr8(r3)[0]] & 2:
        r3 = r3 + 1
    return r3 - field
wide_levels.read_field = read_field

@micropython.viper
def text_length(r1: int, r2: int, text_buffer: ptr8) -> int:
    table = r1
    style = r2
    r2 = int(text_buffer)
    r1 = r2
    if not ptr8(table + 64)[ptr8(r2)[0]] ^ 16:
        r1 = r1 + 1
        while ptr8(r1)[0] ^ ptr8(r2)[0] and (not ptr8(table + 64)[ptr8(r1)[0]] & 1):
            r1 = int(int(ptr8(r1)[0] == 92) and int(ptr8(table + 64)[ptr8(r1)[1]] != 1)) + r1 + 1
        return r1 - r2
    if not ptr32(table)[13] ^ 4:
        stop = 7
    else:
        stop = 15
    while not ptr8(table + 64)[ptr8(r1)[0]] & stop or (not ptr8(r1)[0] ^ 32 and (not style ^ 3) and (not ptr8(table + 64)[ptr8(r1)[1]] & 15)):
        r1 = r1 + 1
    return r1 - r2
wide_levels.text_length = text_length

@micropython.viper
def assignment_at(r1: int, text_buffer: ptr8) -> int:
    r3 = 0
    r3 = r1
    text = int(text_buffer)
    r1 = text
    while ptr8(r3 + 64)[ptr8(r1)[0]] & 4:
        r1 = r1 + 1
    return r1 - text + 1 if ptr8(r3 + 64)[ptr8(r1)[0]] & 8 and ptr32(r3)[13] ^ 4 else 0
wide_levels.assignment_at = assignment_at
