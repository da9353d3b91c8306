# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import narrow_core
narrow_core.SERIES = {'first': 536870912, 'second': 536870916, 'lacks': 536870920, 'span': 536870924, 'middle': 536870928, 'total': 536870932, 'starts': 536870936, 'least': 536870940, 'most': 536870944, 'squares': 536870948, 'carries': 536870952}
narrow_core.SERIES_SIZE = 44
narrow_core.CARRY_BITS = 28

@micropython.viper
def count_with(r1: int, r2: int, counts_buffer: ptr8):
    memory = r1
    wanted = r2
    counts = int(counts_buffer)
    end_ref = ptr32(memory)[22]
    following = 1
    while following < end_ref:
        r1 = following
        line = r1 * 4 + ptr32(memory)[0] + memory
        following = (ptr16(line)[6] * 2 + 17 >> 2) + following
        if not wanted:
            r1 = 1
        elif ptr16(wanted * 2 + memory)[1] & 31:
            r1 = ptr32(line)[0] >> (ptr16(wanted * 2 + memory)[1] & 31) & 1
        else:
            r2 = line + 14
            r1 = ptr16(line)[6]
            while r1:
                r1 = r1 - 1
                if not ptr16(r2)[r1] ^ wanted:
                    r1 = 1
                    break
            else:
                r1 = 0
        if r1:
            r1 = ptr32(line)[0]
            listed = ptr16(line)[6]
            while r1 or listed:
                if r1:
                    r2 = -r1 & r1
                    r1 = r1 ^ r2
                    r2 = ptr16(memory + 204)[r2 * 125613361 >> 27 & 31]
                else:
                    listed = listed - 1
                    r2 = ptr16(line + 14)[listed]
                ptr16(r2 * 2 + memory)[0] = ptr16(r2 * 2 + memory)[0] + ptr16(line)[4]
    r1 = 0
    following_2 = ptr32(memory)[36]
    while ptr32(memory)[39] ^ following_2:
        r2 = following_2
        row = r2 * 2 + memory
        following_2 = ((ptr16(row)[1] >> 5) + 15 >> 2) * 2 + following_2
        ptr32(counts)[r1] = r2
        ptr32(counts)[r1 + 1] = ptr16(row)[0]
        ptr16(row)[0] = 0
        r1 = r1 + 2
narrow_core.count_with = count_with

@micropython.viper
def measure_series(r1: int, series_buffer: ptr8):
    r3 = 0
    r3 = r1
    r1 = int(series_buffer)
    ptr32(r1)[5] = 0
    ptr32(r1)[6] = 0
    ptr32(r1)[8] = 0
    ptr32(r1)[9] = 0
    ptr32(r1)[10] = 0
    ptr32(r1)[7] = ptr32(r1)[3]
    count = 0
    before = 0
    age = ptr32(r3)[20]
    while age:
        slot = ptr32(r3)[19] - age
        if slot < 0:
            slot = ptr32(r3)[6] + slot
        line = ptr16(ptr32(r3)[5] + r3)[slot] * 4 + ptr32(r3)[0] + r3
        wanted = ptr32(r1)[0]
        if not wanted:
            result_2 = 1
        elif ptr16(wanted * 2 + r3)[1] & 31:
            result_2 = ptr32(line)[0] >> (ptr16(wanted * 2 + r3)[1] & 31) & 1
        else:
            cells = line + 14
            count_2 = ptr16(line)[6]
            while count_2:
                count_2 = count_2 - 1
                if not ptr16(cells)[count_2] ^ wanted:
                    result_2 = 1
                    break
            else:
                result_2 = 0
        wanted_2 = ptr32(r1)[1]
        if not wanted_2:
            result_3 = 1
        elif ptr16(wanted_2 * 2 + r3)[1] & 31:
            result_3 = ptr32(line)[0] >> (ptr16(wanted_2 * 2 + r3)[1] & 31) & 1
        else:
            cells_2 = line + 14
            count_3 = ptr16(line)[6]
            while count_3:
                count_3 = count_3 - 1
                if not ptr16(cells_2)[count_3] ^ wanted_2:
                    result_3 = 1
                    break
            else:
                result_3 = 0
        now = (ptr32(r1)[2] ^ result_3) & result_2
        ptr32(r1)[5] = ptr32(r1)[5] + now
        ptr32(r1)[6] = (~before & now) + ptr32(r1)[6]
        before = now
        count = count + now
        if ptr32(r1)[3] + age - 1 <= ptr32(r3)[20]:
            if ptr32(r1)[7] > count:
                ptr32(r1)[7] = count
            if ptr32(r1)[8] < count:
                ptr32(r1)[8] = count
            squares = (count - ptr32(r1)[4]) * (count - ptr32(r1)[4]) + ptr32(r1)[9]
            ptr32(r1)[10] = (squares >> 28) + ptr32(r1)[10]
            ptr32(r1)[9] = squares & 268435455
            slot_3 = ptr32(r3)[19] - (ptr32(r1)[3] + age) + 1
            if slot_3 < 0:
                slot_3 = ptr32(r3)[6] + slot_3
            line_2 = ptr16(ptr32(r3)[5] + r3)[slot_3] * 4 + ptr32(r3)[0] + r3
            wanted_3 = ptr32(r1)[0]
            if not wanted_3:
                result_6 = 1
            elif ptr16(wanted_3 * 2 + r3)[1] & 31:
                result_6 = ptr32(line_2)[0] >> (ptr16(wanted_3 * 2 + r3)[1] & 31) & 1
            else:
                cells_3 = line_2 + 14
                count_4 = ptr16(line_2)[6]
                while count_4:
                    count_4 = count_4 - 1
                    if not ptr16(cells_3)[count_4] ^ wanted_3:
                        result_6 = 1
                        break
                else:
                    result_6 = 0
            wanted_4 = ptr32(r1)[1]
            if not wanted_4:
                result_7 = 1
            elif ptr16(wanted_4 * 2 + r3)[1] & 31:
                result_7 = ptr32(line_2)[0] >> (ptr16(wanted_4 * 2 + r3)[1] & 31) & 1
            else:
                cells_4 = line_2 + 14
                count_5 = ptr16(line_2)[6]
                while count_5:
                    count_5 = count_5 - 1
                    if not ptr16(cells_4)[count_5] ^ wanted_4:
                        result_7 = 1
                        break
                else:
                    result_7 = 0
            count = count - ((ptr32(r1)[2] ^ result_7) & result_6)
        age = age - 1
narrow_core.measure_series = measure_series
