# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import narrow_core
from .narrow_core import find_line_end
from .narrow_core import read_lines
narrow_core.TABLE = {'takes_readings': 536870912, 'columns': 536870916, 'nameless_at': 536870920, 'sensor_at': 536870924, 'names_at': 536870928, 'full': 536870932, 'room': 536870936, 'length': 536870940, 'understood': 536870944, 'unreadable': 536870948, 'stepped': 536870952}
narrow_core.TABLE_SIZE = 840
narrow_core.TABLE_PARTS = ((330, b'\x02'), (333, b'\x01'), (577, b'\x06=below\x04=low  \x04=mid  \x05=high \x06=above\x01below\x02low\x03mid\x04high\x05above\x06on\x06true\x06yes\x07off\x07false\x07no\x08nan\x08ovf\x08inf\x08null\x08none\x08na\x08n/a\x08err\x08unknown\x08unavailable\tc\tf\tk\tv\tmv\ta\tma\tw\tkw\tkwh\tpa\thpa\tkpa\tbar\tmbar\tpsi\tppm\tppb\tlx\tlux\tm\tcm\tmm\tm/s\tkm/h\ts\tms\thz\trpm\tdb\tdbm\tg\tkg\tl\trh\tdeg\tdegrees'))
narrow_core.ROLES_AT = 64
narrow_core.SENSOR = {'next_at': 536870912, 'kind': 536870920, 'name_length': 536870924, 'edges': 536870928, 'top': 536870932, 'size': 536870936}
narrow_core.SENSOR_SIZE = 28
narrow_core.SENSOR_KINDS = {'text': 1, 'ignore': 2, None: 0}
narrow_core.PLACE = {'total': 536870912}
narrow_core.PLACE_SIZE = 8
narrow_core.EDGES_AT = 4
narrow_core.LEVELLED = 3
narrow_core.ROLES = (b'\r\n', b',;|{}', b' \t', b':=', b'"\'', b'0123456789', b':.-+/T', b'!%(*+-./<>?')
narrow_core.NO_TOTAL = 268435456
narrow_core.NO_DIGIT = 9
narrow_core.NO_POWER = 32768

@micropython.viper
def read_sensors(r1: int, r2: int, r3: int, text_buffer: ptr8, syntax_buffer: ptr8) -> int:
    memory = r1
    start = r2
    stop = r3
    text = int(text_buffer)
    syntax = int(syntax_buffer)
    r1 = ptr32(memory)[38] + memory
    ptr32(r1)[10] = ptr32(memory)[31]
    r2 = 0
    while start ^ stop and (not r2):
        end = int(find_line_end(start, stop, text))
        if not ptr32(memory)[25]:
            r2 = 1
        elif not end ^ stop:
            r2 = 5
        elif not ptr8(text)[start] ^ 33 and ptr8(syntax)[256]:
            r2 = 6
        elif end - start > ptr32(memory)[16]:
            r2 = 10
        elif not ptr32(r1)[5]:
            r2 = 4
        else:
            r3 = start
            draft = ptr32(memory)[22] * 4 + ptr32(memory)[0] + memory
            value = ptr32(draft)[0]
            value_2 = ptr16(draft)[6]
            value_3 = ptr32(memory)[23]
            while 1:
                r3 = int(translate(r1, r3, text, syntax))
                if not ptr32(r1)[13] | ptr32(r1)[8]:
                    r2 = 0
                    ptr32(r1)[12] = 1
                    break
                ptr32(memory)[31] = ptr32(r1)[10] | ptr32(r1)[13]
                r2 = int(read_lines(memory, 0, ptr32(r1)[7], ptr32(r1)[4] + r1, r1 + 320))
                ptr32(memory)[31] = ptr32(r1)[10]
                ptr32(r1)[12] = ptr32(memory)[26]
                if not ptr32(r1)[12] or not ptr32(r1)[13]:
                    break
            if not ptr32(r1)[12] or not ptr32(r1)[8]:
                ptr32(draft)[0] = value
                ptr16(draft)[6] = value_2
                ptr32(memory)[23] = value_3
            ptr32(r1)[13] = 0
            if ptr32(r1)[12]:
                if ptr32(r1)[9] and ptr32(memory)[43] < 536870912:
                    r2 = r2 or int(ptr32(memory)[43] == 0)
                    ptr32(memory)[43] = ptr32(memory)[43] + ptr32(r1)[9]
                if ptr32(r1)[10]:
                    sum_line(r1, start, text, syntax)
                start = end + 1
    ptr32(memory)[26] = start
    return r2
narrow_core.read_sensors = read_sensors

@micropython.viper
def sum_line(r1: int, r2: int, text_buffer: ptr8, syntax_buffer: ptr8):
    text = int(text_buffer)
    syntax = int(syntax_buffer)
    ptr32(r1)[11] = ptr32(r1)[8]
    while ptr32(r1)[11]:
        r2 = int(translate(r1, r2, text, syntax))
        if not ptr32(r1)[13]:
            ptr32(r1)[11] = 0
narrow_core.sum_line = sum_line

@micropython.viper
def translate(r1: int, r2: int, text_buffer: ptr8, syntax_buffer: ptr8) -> int:
    table = r1
    r1 = r2
    text = int(text_buffer)
    r2 = int(syntax_buffer)
    r1 = text + r1
    if not ptr32(table)[13]:
        ptr32(table)[8] = 0
        ptr32(table)[9] = 0
        ptr32(table)[14] = 0
        ptr32(table)[3] = ptr32(table)[2]
        ptr32(table)[13] = 1
        if ptr8(r2)[256]:
            if not ptr8(r1)[0] ^ 35:
                while ptr8(r2)[ptr8(r1)[0]] ^ 2:
                    r1 = r1 + 1
            elif ptr32(table)[0] and (not (not ptr8(r1)[0] ^ 45 and (not ptr8(r2)[ptr8(r1)[1]] ^ 2))):
                ptr32(table)[13] = int(style_of(table, r1))
    ptr32(table)[7] = 0
    while ptr8(r2)[ptr8(r1)[0]] ^ 2 and ptr32(table)[7] < ptr32(table)[5]:
        ptr8(ptr32(table)[4] + table)[ptr32(table)[7]] = 13
        value = ptr32(table)[7] + 1
        ptr32(table)[7] = value
        ptr32(table)[15] = value
        if not ptr32(table)[13] ^ 1:
            if not ptr8(r2)[ptr8(r1)[0]] ^ 1:
                ptr32(table)[7] = ptr32(table)[7] - 1
                r1 = r1 + 1
            else:
                ptr32(table)[8] = 1
                value_2 = r1
                name = value_2
                while not ptr8(r2)[ptr8(r1)[0]]:
                    if not ptr8(r1)[0] ^ 61:
                        value_2 = r1
                    r1 = r1 + 1
                put_name(table, value_2 - name, name)
                if not value_2 ^ name or ptr32(ptr32(table)[3] + table)[2] < 2:
                    put_text(table, r1 - value_2, value_2)
                else:
                    r1 = int(take_value(table, r1 - value_2 - 1, value_2 + 1)) + value_2 + 1
                    while not ptr8(r2)[ptr8(r1)[0]]:
                        r1 = r1 + 1
        else:
            r1 = int(read_field(table, r1)) + r1
    if not ptr8(r2)[ptr8(r1)[0]] ^ 2:
        if not ptr32(table)[13] ^ 4 and ptr32(table)[14]:
            if ptr32(table)[14] ^ ptr32(table)[1] or not ptr32(table)[8]:
                ptr32(table)[8] = 0
                ptr32(table)[9] = 1
        ptr32(table)[13] = 0
    value_3 = ptr32(table)[4] + table
    value_4 = ptr32(table)[7]
    while value_4 and (not ptr8(value_3)[value_4 - 1] ^ 13):
        value_4 = value_4 - 1
    if value_4:
        ptr8(table)[576] = ptr8(r2)[256]
    else:
        ptr8(table)[576] = 1
    if not value_4:
        ptr8(value_3)[0] = 45
        value_4 = 1
    ptr8(value_3)[value_4] = 10
    ptr32(table)[7] = value_4 + 1
    return r1 - text
narrow_core.translate = translate

@micropython.viper
def take_value(r1: int, r2: int, text_buffer: ptr8) -> int:
    length = r2
    text = int(text_buffer)
    sensor = ptr32(r1)[3] + r1
    r2 = int(int(ptr8(text)[0] == 45) or int(ptr8(text)[0] == 43)) + text
    power = -1
    digits = 0
    truth = 0
    whole = 1
    while ptr8(r1 + 64)[ptr8(r2)[0]] & 32 or (not ptr8(r2)[0] ^ 46 and whole):
        if not ptr8(r2)[0] ^ 46:
            whole = 0
        else:
            digits = 1
            power = power + whole
            if ptr8(r2)[0] ^ 48 or (truth and whole):
                if truth or whole + 48 ^ ptr8(r2)[0]:
                    truth = 2
                else:
                    truth = 1
        r2 = r2 + 1
    if not digits:
        r2 = text
        result_2 = 0
        truth = 0
    else:
        exponent_2 = 0
        if not (ptr8(r2)[0] | 32) ^ 101:
            sign = r2 + 1
            value = int(int(ptr8(sign)[0] == 45) or int(ptr8(sign)[0] == 43)) + sign
            exponent_2 = 0
            while ptr8(r1 + 64)[ptr8(value)[0]] & 32:
                if exponent_2 < 65536:
                    exponent_2 = exponent_2 * 10 + ptr8(value)[0] - 48
                value = value + 1
                r2 = value
            if not ptr8(sign)[0] ^ 45:
                exponent_2 = -exponent_2
        if truth and (exponent_2 or not ptr8(text)[0] ^ 45):
            truth = 2
        result_2 = power + exponent_2
    if not text ^ r2 or not length:
        meaning_3 = int(meaning_of(r1, length, text))
        if not ptr32(sensor)[2] ^ 3:
            if not meaning_3 or meaning_3 >= 6:
                meaning_3 = 8
        elif not length or ptr8(r1 + 64)[ptr8(text)[0]] & 128:
            meaning_3 = 8
        elif meaning_3 < 6 or meaning_3 > 8:
            meaning_3 = 0
        if meaning_3 ^ 8 and (meaning_3 or ptr32(r1)[13] ^ 4):
            ptr32(r1)[8] = 1
    else:
        at_3 = r2
        while ptr8(r1 + 64)[ptr8(at_3)[0]] & 32 or ((ptr8(r1 + 64)[ptr8(at_3)[0]] & 64 or (not ptr8(at_3)[0] ^ 44 and ptr32(r1)[13] ^ 4)) and ptr8(r1 + 64)[ptr8(at_3)[1]] & 32):
            at_3 = at_3 + 1
        meaning_3 = 8
        if ptr8(r2)[0] ^ 120 and (ptr32(r1)[13] ^ 1 or at_3 - text >= length):
            length = at_3 - text
            if not at_3 ^ r2:
                if not ptr32(sensor)[2] and (not truth ^ 2):
                    meaning_3 = 8
                else:
                    if not ptr32(sensor)[2] ^ 3:
                        meaning_3 = 7
                        if not ptr32(r1)[11] ^ ptr32(r1)[10]:
                            at_4 = text
                            if ptr32(sensor)[1] ^ 8388608:
                                ptr32(sensor)[1] = ptr32(sensor)[1] + 1
                                if not ptr8(at_4)[0] ^ 45:
                                    sign_2 = -1
                                else:
                                    sign_2 = 1
                                offset = (ptr32(sensor)[5] - result_2 - 32768) * 8
                                while at_4 ^ r2 and (ptr8(at_4)[0] | 32) ^ 101:
                                    digit = ptr8(at_4)[0] - 48
                                    at_4 = at_4 + 1
                                    if digit > 0:
                                        last = ptr32(sensor)[6] - 8
                                        if offset > last:
                                            nearest = last
                                        elif offset > 0:
                                            nearest = offset
                                        else:
                                            nearest = 0
                                        ptr32(sensor + nearest)[7] = ptr32(sensor + nearest)[7] + sign_2 * digit
                                        if offset < 0 or not nearest ^ last:
                                            break
                                    if digit >= 0:
                                        offset = offset + 8
                        if not ptr32(r1)[10]:
                            meaning_3 = int(take_level(sensor))
                    elif not ptr32(sensor)[2] ^ 1:
                        meaning_3 = 0
                    else:
                        meaning_3 = 0 - truth + 7
                    ptr32(r1)[8] = 1
    if not ptr32(sensor)[2] ^ 2:
        meaning_3 = 7
    length_2 = length
    if meaning_3 > 6:
        ptr32(r1)[7] = ptr32(r1)[15] - 1
        ptr32(r1)[9] = ptr32(r1)[9] + meaning_3 - 7
    elif meaning_3 ^ 6:
        if meaning_3:
            r2 = (meaning_3 - 1) * 7 + r1 + 577
            length_2 = ptr8(r2)[0]
            text = r2 + 1
        else:
            put_text(r1, 1, r1 + 578)
        put_text(r1, length_2, text)
    return length
narrow_core.take_value = take_value

@micropython.viper
def take_level(r1: int) -> int:
    r2 = 0
    r3 = 0
    sensor = r1
    r3 = ptr32(sensor)[1]
    if not r3:
        return 0
    edge = ptr32(sensor)[4]
    level = 0 - (edge >> 1) + 3
    while edge:
        edge = edge - 1
        r2 = 0
        r1 = sensor + 28
        value_2 = ptr32(sensor)[6] + sensor + 28
        while value_2 ^ r1 and r3 * 2 >= r2 and (r3 * -2 <= r2):
            r2 = r2 * 10 + ptr32(r1)[0] - (ptr8(r1 + 4)[edge] - 9) * r3 - 268435456
            r1 = r1 + 8
        level = int(r2 > 0) + level
    ptr32(sensor)[1] = 0
    r1 = sensor + 28
    while ptr32(sensor)[6] + sensor + 28 ^ r1:
        ptr32(r1)[0] = 268435456
        r1 = r1 + 8
    return level
narrow_core.take_level = take_level

@micropython.viper
def put_text(r1: int, r2: int, text_buffer: ptr8):
    length = r2
    r2 = int(text_buffer)
    if not ptr32(r1)[13] ^ 1:
        replaced = 0
    else:
        replaced = 6
    while length and ptr32(r1)[7] ^ ptr32(r1)[6]:
        if ptr8(r1 + 64)[ptr8(r2)[0]] & replaced:
            ptr8(ptr32(r1)[4] + r1)[ptr32(r1)[7]] = 95
        else:
            ptr8(ptr32(r1)[4] + r1)[ptr32(r1)[7]] = ptr8(r2)[0]
        ptr32(r1)[7] = ptr32(r1)[7] + 1
        r2 = r2 + 1
        length = length - 1
narrow_core.put_text = put_text

@micropython.viper
def put_name(r1: int, r2: int, text_buffer: ptr8):
    table = r1
    r1 = int(text_buffer)
    put_text(table, r2, r1)
    name = ptr32(table)[4] + table + ptr32(table)[15]
    first = ptr32(table)[3]
    while 1:
        r2 = ptr32(table)[3] + table
        if not ptr32(table)[7] - ptr32(table)[15] ^ ptr32(r2)[3]:
            one = ptr32(r2)[6] + r2 + 28
            r1 = ptr32(r2)[3]
            while r1:
                r1 = r1 - 1
                if ptr8(one)[r1] ^ ptr8(name)[r1]:
                    r1 = 1
                    break
            else:
                r1 = 0
            if not r1:
                return
        ptr32(table)[3] = ptr32(r2)[0]
        if not ptr32(table)[3] ^ first:
            ptr32(table)[3] = ptr32(table)[2]
            return
narrow_core.put_name = put_name

@micropython.viper
def meaning_of(r1: int, r2: int, text_buffer: ptr8) -> int:
    length = r2
    text = int(text_buffer)
    r2 = r1 + 612
    while ptr8(r2)[0]:
        meaning = ptr8(r2)[0]
        r1 = 0
        r2 = r2 + 1
        while length ^ r1 and (not (ptr8(text)[r1] | 32) ^ ptr8(r2)[r1]):
            r1 = r1 + 1
        if ptr8(r2)[r1] < 32 and (not length ^ r1 or not ptr8(text)[r1] ^ 32):
            return meaning
        while ptr8(r2)[0] > 32:
            r2 = r2 + 1
    return 0
narrow_core.meaning_of = meaning_of
