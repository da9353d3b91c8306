# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import narrow_core
narrow_core.SENSOR_SIZE = 28

@micropython.viper
def level_item(r1: int, r2: int, reading_buffer: ptr8) -> int:
    memory = r1
    length = r2
    reading = int(reading_buffer)
    r2 = ptr32(memory)[38] + memory
    key = ptr32(memory)[7] + memory
    while ptr32(r2)[0]:
        r1 = ptr32(r2)[0] * 2 + memory
        prefix = (ptr16(r1)[1] >> 5) - 3
        if prefix < length:
            one = r1 + 12
            r1 = prefix
            while r1:
                r1 = r1 - 1
                if ptr8(one)[r1] ^ ptr8(reading)[r1]:
                    r1 = 1
                    break
            else:
                r1 = 0
            if not r1 and int(number_key(prefix, length, reading, key)):
                return ptr32(r2)[int((ptr32(key)[0] - ptr32(r2)[5] or ptr32(key)[1] - ptr32(r2)[6]) > 0) + int((ptr32(key)[0] - ptr32(r2)[3] or ptr32(key)[1] - ptr32(r2)[4]) > 0)]
        r2 = r2 + 28
    return 0
narrow_core.level_item = level_item

@micropython.viper
def number_key(r1: int, r2: int, text_buffer: ptr8, key_buffer: ptr8) -> int:
    stop = r2
    text = int(text_buffer)
    key = int(key_buffer)
    r1 = text + r1
    if not ptr8(r1)[0] ^ 45:
        sign = -1
    else:
        sign = 1
    if not ptr8(r1)[0] ^ 45 or not ptr8(r1)[0] ^ 43:
        r1 = r1 + 1
    digits = 0
    leading = 0
    more = 0
    r2 = 8
    magnitude = 131072
    whole = 1
    while ptr8(r1)[0] >= 48 and ptr8(r1)[0] < 58 or (not ptr8(r1)[0] ^ 46 and whole):
        digit = ptr8(r1)[0] - 48
        r1 = r1 + 1
        if digit < 0:
            whole = 0
            continue
        digits = digits + 1
        magnitude = magnitude + whole
        if not leading | digit:
            magnitude = magnitude - 1
        elif r2:
            leading = leading * 10 + digit
            r2 = r2 - 1
        elif digit:
            more = 1
    while r2:
        leading = leading * 10
        r2 = r2 - 1
    result_5 = leading * 2 + more
    if digits and (not (ptr8(r1)[0] | 32) ^ 101):
        r1 = r1 + 1
        if not ptr8(r1)[0] ^ 45:
            sign_3 = -1
        else:
            sign_3 = 1
        if not ptr8(r1)[0] ^ 45 or not ptr8(r1)[0] ^ 43:
            r1 = r1 + 1
        digits = 0
        r2 = 0
        while ptr8(r1)[0] >= 48 and ptr8(r1)[0] < 58:
            if r2 < 6553:
                r2 = r2 * 10 + ptr8(r1)[0] - 48
            digits = digits + 1
            r1 = r1 + 1
        r2 = sign_3 * r2
        magnitude = magnitude + r2
    ptr32(key)[0] = (sign * magnitude if result_5 else 0) + 268435456
    ptr32(key)[1] = sign * result_5 + 268435456
    return digits if not text + stop ^ r1 else 0
narrow_core.number_key = number_key

@micropython.viper
def edge_key(r1: int, text_buffer: ptr8, key_buffer: ptr8) -> int:
    length = r1
    text = int(text_buffer)
    r1 = int(key_buffer)
    return int(number_key(0, length, text, r1)) and ~ptr32(r1)[1] & 1
narrow_core.edge_key = edge_key
