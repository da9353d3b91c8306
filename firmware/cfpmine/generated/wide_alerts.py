# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import wide_core
from .wide_core import copy_bytes
wide_core.WATCH = {'recent': 536870912, 'wait': 536870916, 'names_at': 536870920, 'ring_at': 536870924, 'row_size': 536870928, 'end_at': 536870932, 'row_at': 536870936, 'blind': 536870940, 'backoff': 536870944, 'threshold': 536870948}
wide_core.WATCH_SIZE = 168
wide_core.BUCKETS_AT = 40
wide_core.CHECK = {'evidence': 536870912, 'level': 536870916, 'first': 268435468, 'second': 268435470, 'least': 268435472, 'mean': 268435474, 'most': 268435476, 'limit': 268435478, 'count': 268435480, 'hold_off': 268435482, 'threshold': 268435484, 'next_due_at': 268435486}
wide_core.CHECK_SIZE = 32
wide_core.NAME = {'next_at': 536870912, 'bit': 268435460, 'room': 268435462, 'length': 268435464}
wide_core.NAME_SIZE = 10
wide_core.UNLISTED = 24
wide_core.NAME_BUCKETS = 32
wide_core.STANDING = 65535

@micropython.viper
def watch_line(r1: int, r2: int, watch_buffer: ptr8) -> int:
    memory = r1
    watch = int(watch_buffer)
    if not ptr32(watch)[6] + ptr32(watch)[4] ^ ptr32(watch)[5]:
        ptr32(watch)[6] = ptr32(watch)[3]
    else:
        ptr32(watch)[6] = ptr32(watch)[6] + ptr32(watch)[4]
    row = ptr32(watch)[6] + watch
    r1 = ptr32(watch)[4]
    while r1:
        r1 = r1 - 1
        ptr8(row)[r1] = 0
    ptr8(row)[0] = 1
    ptr32(watch)[7] = ptr32(watch)[7] - int(ptr32(watch)[7] != 0)
    ptr32(watch)[8] = ptr32(watch)[8] - int(ptr32(watch)[8] != 0)
    r1 = ptr32(memory)[19] - r2
    if r1 < 0:
        r1 = ptr32(memory)[6] + r1
    line = ptr32(ptr32(memory)[5] + memory)[r1] * 4 + ptr32(memory)[0] + memory
    waiting = 2
    while waiting > 1:
        waiting = 0
        first = 0
        mask = ptr32(line)[0]
        listed = ptr32(line)[4]
        while mask or listed:
            if mask:
                r1 = -mask & mask
                mask = mask ^ r1
                item = ptr32(memory + 204)[r1 * 125613361 >> 27 & 31]
            else:
                listed = listed - 1
                item = ptr32(line + 20)[listed]
            item_3 = item * 4 + memory
            r2 = 0
            cells = item_3 + 24
            r1 = ptr32(item_3)[1] >> 5
            while r1:
                r1 = r1 - 1
                r2 = ptr8(cells)[r1] + r2
            r1 = ptr32(watch + 40)[r2 & 31]
            while r1:
                r2 = watch + r1
                if not ptr32(item_3)[1] >> 5 ^ ptr16(r2)[4]:
                    one = r2 + 10
                    other = item_3 + 24
                    r1 = ptr16(r2)[4]
                    while r1:
                        r1 = r1 - 1
                        if ptr8(one)[r1] ^ ptr8(other)[r1]:
                            r1 = 1
                            break
                    else:
                        r1 = 0
                    if not r1:
                        r1 = ptr16(r2)[2]
                        break
                r1 = ptr32(r2)[0]
            else:
                r1 = 0
            ptr8(row)[r1 >> 3] = ptr8(row)[r1 >> 3] | 1 << (r1 & 7)
            if not r1:
                item_4 = item * 4 + memory
                if not waiting:
                    r1 = 1
                else:
                    r2 = (ptr32(first)[1] >> 5) - (ptr32(item_4)[1] >> 5)
                    r1 = 0
                    while not r2:
                        r2 = ptr8(first + 24)[r1] - ptr8(item_4 + 24)[r1]
                        r1 = r1 + 1
                    r1 = int(r2 > 0)
                if r1:
                    first = item * 4 + memory
                waiting = waiting + 1
        if waiting:
            if not ptr32(watch)[6] ^ ptr32(watch)[3]:
                r1 = ptr32(watch)[5]
            else:
                r1 = ptr32(watch)[6]
            value = ptr32(watch)[6] + watch
            value_2 = watch + r1 - ptr32(watch)[4]
            r1 = 0
            value_4 = 65535
            r2 = watch + 168
            while watch + 936 ^ r2:
                bit_3 = ptr16(r2)[6]
                if ptr16(r2)[12] < value_4 and ptr16(r2)[13] ^ 65535:
                    if not (ptr8(value)[bit_3 >> 3] | ptr8(value_2)[bit_3 >> 3]) >> (bit_3 & 7) & 1:
                        r1 = bit_3
                        value_4 = ptr16(r2)[12]
                r2 = r2 + 32
            if not r1:
                ptr32(watch)[7] = ptr32(watch)[0]
                r1 = 0
            else:
                check_2 = (r1 - 1) * 32 + watch + 168
                ptr16(check_2)[13] = ptr32(watch)[7]
                if ptr16(check_2)[12]:
                    ptr32(watch)[7] = ptr32(watch)[0]
                    r2 = (ptr16(check_2)[6] >> 3) + ptr32(watch)[3]
                    while ptr32(watch)[5] > r2:
                        ptr8(watch + r2)[0] = ~(1 << (ptr16(check_2)[6] & 7)) & ptr8(watch + r2)[0]
                        r2 = ptr32(watch)[4] + r2
                    ptr16(check_2)[12] = 0
                r2 = ptr32(watch)[2] + watch
                r2 = (ptr16(r2)[3] + 10) * (r1 - 1) + r2
                ptr16(r2)[4] = ptr32(first)[1] >> 5
                copy_bytes(0, 0, ptr16(r2)[4], first + 24, r2 + 10)
            ptr8(row)[r1 >> 3] = ptr8(row)[r1 >> 3] | 1 << (r1 & 7)
            if not r1:
                waiting = 0
    leaving = (ptr32(watch)[3] if not ptr32(watch)[6] + ptr32(watch)[4] ^ ptr32(watch)[5] else ptr32(watch)[6] + ptr32(watch)[4]) + watch
    due_at = 0
    r1 = ptr32(watch)[2] + watch
    while watch + 168 ^ r1:
        r1 = r1 - 32
        value_5 = ptr8(row)[ptr16(r1)[6] >> 3] >> (ptr16(r1)[6] & 7) & 1
        value_6 = ptr8(row)[ptr16(r1)[7] >> 1 >> 3] >> (ptr16(r1)[7] >> 1 & 7) & 1 ^ ptr16(r1)[7] & 1
        ptr16(r1)[12] = (value_5 & value_6) - ((ptr8(leaving)[ptr16(r1)[7] >> 1 >> 3] >> (ptr16(r1)[7] >> 1 & 7) & 1 ^ ptr16(r1)[7] & 1) & (ptr8(leaving)[ptr16(r1)[6] >> 3] >> (ptr16(r1)[6] & 7) & 1)) + ptr16(r1)[12]
        if ptr16(r1)[6] and ptr16(r1)[7]:
            r2 = ptr32(watch)[1]
        else:
            r2 = 0
        if not ptr16(r1)[13] ^ 65535:
            unit = ptr32(watch)[0] * 2
            level = ptr32(r1)[1] >> 4
            evidence = (level if ptr16(r1)[11] < level else ptr16(r1)[11]) + (ptr32(r1)[0] + ptr16(r1)[9])
            if value_5 & value_6:
                evidence = evidence - unit
            elif value_5:
                ptr16(r1)[4] = ptr16(r1)[4] - int(ptr16(r1)[4] != 0)
            elif value_6:
                ptr16(r1)[5] = ptr16(r1)[5] - int(ptr16(r1)[5] != 0)
            if evidence <= 0:
                evidence = 0
                ptr32(r1)[1] = ptr16(r1)[12] - level + ptr32(r1)[1]
                ptr16(r1)[4] = r2
                ptr16(r1)[5] = r2
            if ptr16(r1)[14] * unit > evidence:
                ptr32(r1)[0] = evidence
                has_begun = 0
            else:
                ptr32(r1)[0] = ptr16(r1)[14] * unit
                has_begun = int(ptr16(r1)[4] | ptr16(r1)[5] == 0)
        else:
            has_begun = 0
            if ptr16(r1)[12] <= ptr16(r1)[11] and ptr16(r1)[13] <= r2:
                ptr16(r1)[13] = r2
            elif ptr16(r1)[13]:
                ptr16(r1)[13] = ptr16(r1)[13] - 1
            else:
                ptr32(r1)[0] = 0
                ptr32(r1)[1] = ptr16(r1)[12] << 4
                ptr16(r1)[4] = r2
                ptr16(r1)[5] = r2
                has_begun = 1
        if has_begun:
            ptr16(r1)[15] = due_at
            due_at = r1 - watch
    return due_at
wide_core.watch_line = watch_line
