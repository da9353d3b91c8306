# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import narrow_core
from .narrow_core import pack_lines
narrow_core.SEE = 0
narrow_core.SKIP = 1
narrow_core.COVER = 2
narrow_core.GAIN_UNIT = 16
narrow_core.GAIN_WORD = 0
narrow_core.PROMISE_WORD = 1
narrow_core.SIZE_WORD = 2

@micropython.viper
def lend_fields(r1: int) -> int:
    r2 = 0
    r3 = 0
    r2 = r1
    end_ref = ptr32(r2)[22]
    r3 = 1
    while end_ref > r3:
        ref = r3
        r1 = ref * 4 + ptr32(r2)[0] + r2
        r3 = (ptr16(r1)[6] * 2 + 17 >> 2) + r3
        ptr16(r1)[5] = ptr16(r1)[2]
        ptr32(r1)[1] = int(ptr16(r1)[4] != 0)
    count_kept(r2, 0)
    items = 0
    r3 = ptr32(r2)[36]
    while ptr32(r2)[39] ^ r3:
        item = r3
        r1 = item * 2 + r2
        r3 = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + r3
        ptr16(r1)[5] = ptr16(r1)[0]
        items = int(ptr16(r1)[0] != 0) + items
    return items
narrow_core.lend_fields = lend_fields

@micropython.viper
def restore_fields(r1: int):
    r2 = 0
    r3 = 0
    r3 = r1
    end_ref = ptr32(r3)[22]
    following = 1
    while following < end_ref:
        r1 = following
        r2 = r1 * 4 + ptr32(r3)[0] + r3
        following = (ptr16(r2)[6] * 2 + 17 >> 2) + following
        ptr16(r2)[2] = ptr16(r2)[5]
        ptr16(r2)[3] = 32768
        r1 = ptr16(r2)[6]
        while r1:
            r1 = r1 - 1
            ptr16(r2 + 14)[r1] = ptr16(r2 + 14)[r1] & -2
    buckets = ptr32(r3)[8] + r3
    r1 = ptr32(r3)[10] + r3
    while buckets ^ r1:
        r1 = r1 - 4
        ptr32(r1)[0] = 0
    following_2 = ptr32(r3)[36]
    while ptr32(r3)[39] ^ following_2:
        item = following_2
        row = item * 2 + r3
        following_2 = ((ptr16(row)[1] >> 5) + 15 >> 2) * 2 + following_2
        r1 = row + 12
        r2 = ptr16(row)[1] >> 5
        digest = 0
        while r2:
            digest = (ptr8(r1)[0] + digest) * ptr32(r3)[13]
            r1 = r1 + 1
            r2 = r2 - 1
        r1 = digest >> 16 & ptr32(r3)[9]
        r2 = ptr16(buckets)[r1]
        ptr16(row)[0] = 0
        ptr16(row)[5] = r2
        ptr16(buckets)[r1] = item
    pack_lines(r3, 0)
narrow_core.restore_fields = restore_fields

@micropython.viper
def keep_lines(r1: int, r2: int, r3: int, how_argument: int) -> int:
    memory = r1
    item = r2
    afresh = r3
    r1 = how_argument
    bit = 1 << (ptr16(item * 2 + memory)[1] & 31) & -2
    hidden = -(r1 & 1)
    r3 = r1 >> 1
    count = 0
    end_ref = ptr32(memory)[22]
    following = 1
    while following < end_ref:
        r1 = following
        r2 = r1 * 4 + ptr32(memory)[0] + memory
        following = (ptr16(r2)[6] * 2 + 17 >> 2) + following
        if (ptr32(r2)[1] | afresh) & 1:
            if bit:
                r1 = ~(ptr32(r2)[1] & hidden) & (ptr32(r2)[0] & bit)
            else:
                compared = hidden | -2
                r1 = ptr16(r2)[6]
                while r1:
                    if not ptr16(r2 + 14)[r1 - 1] & compared ^ item:
                        ptr16(r2 + 14)[r1 - 1] = ptr16(r2 + 14)[r1 - 1] | r3
                        break
                    r1 = r1 - 1
            if r1:
                ptr32(r2)[1] = bit * r3 | 1 | ptr32(r2)[1]
                count = ptr16(r2)[4] + count
            else:
                ptr32(r2)[1] = ptr32(r2)[1] & -2
    return count
narrow_core.keep_lines = keep_lines

@micropython.viper
def count_kept(r1: int, r2: int):
    r3 = 0
    r3 = r1
    how = r2
    r1 = ptr32(r3)[36]
    while ptr32(r3)[39] ^ r1:
        item = r1
        r2 = item * 2 + r3
        r1 = ((ptr16(r2)[1] >> 5) + 15 >> 2) * 2 + r1
        ptr16(r2)[0] = 0
    hidden = -how
    end_ref = ptr32(r3)[22]
    following_2 = 1
    while following_2 < end_ref:
        r1 = following_2
        line = r1 * 4 + ptr32(r3)[0] + r3
        following_2 = (ptr16(line)[6] * 2 + 17 >> 2) + following_2
        if ptr32(line)[1] & 1:
            weight = ptr16(line)[4]
            owners = r3 + 204
            r2 = ~(ptr32(line)[1] & hidden) & ptr32(line)[0]
            while r2:
                r1 = -r2 & r2
                r2 = r2 ^ r1
                r1 = ptr16(owners)[r1 * 125613361 >> 27 & 31]
                ptr16(r3)[r1] = ptr16(r3)[r1] + weight
            cells = line + 14
            r2 = ptr16(line)[6]
            while r2:
                r2 = r2 - 1
                r1 = ptr16(cells)[r2]
                if not how & r1:
                    ptr16(r3)[r1 & -2] = ptr16(r3)[r1 & -2] + weight
narrow_core.count_kept = count_kept

@micropython.viper
def next_marked(r1: int, r2: int, r3: int) -> int:
    memory = r1
    r1 = r2
    if r1:
        r1 = ((ptr16(r1 * 2 + memory)[1] >> 5) + 15 >> 2) * 2 + r1
    else:
        r1 = ptr32(memory)[36]
    while ptr32(memory)[39] ^ r1:
        r2 = r1 * 2 + memory
        if ptr16(r2)[0] >= r3:
            return r1
        r1 = ((ptr16(r2)[1] >> 5) + 15 >> 2) * 2 + r1
    return 0
narrow_core.next_marked = next_marked

@micropython.viper
def total_of(r1: int, r2: int) -> int:
    return ptr16(r2 * 2 + r1)[5]
narrow_core.total_of = total_of

@micropython.viper
def lower_total(r1: int, r2: int):
    r3 = 0
    r3 = r1
    r1 = r2
    r1 = r1 * 2 + r3
    ptr16(r1)[5] = ptr16(r1)[5] - (ptr32(r3)[20] - ptr16(r1)[5]) * ptr16(r1)[0] // (ptr32(r3)[20] - ptr16(r1)[0])
narrow_core.lower_total = lower_total

@micropython.viper
def best_item(r1: int, r2: int, r3: int, itemset_buffer: ptr8) -> int:
    memory = r1
    min_count = r2
    charge = r3
    itemset = int(itemset_buffer)
    cost = 0
    value = 0
    value_2 = 0
    promise = 0
    cells = itemset + 12
    count = ptr32(itemset)[2]
    while count:
        count = count - 1
        item_2 = ptr32(cells)[count]
        r1 = item_2 * 2 + memory
        ptr16(r1)[0] = 0
        r3 = ptr32(memory)[20]
        r1 = ptr16(r1)[5] or 1
        r2 = 0
        while r1 << 1 <= r3:
            r1 = r1 << 1
            r2 = r2 + 710
        r1 = (r3 - r1) * 2 * 1024 // (r3 + r1)
        cost = ((r1 * r1 * r1 >> 10) * 21 >> 18) + (r2 + r1) + cost
    following = ptr32(memory)[36]
    while ptr32(memory)[39] ^ following:
        item_2 = following
        r1 = item_2 * 2 + memory
        following = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + following
        count_2 = ptr16(r1)[0]
        if count_2 >= min_count:
            r3 = ptr16(r1)[5]
            r1 = count_2
            r2 = 0
            while r1 << 1 <= r3:
                r1 = r1 << 1
                r2 = r2 + 710
            r1 = (r3 - r1) * 2 * 1024 // (r3 + r1)
            r1 = ((r1 * r1 * r1 >> 10) * 21 >> 18) + (r2 + r1)
            if cost > r1:
                r1 = cost - r1
                r1 = 4194304 // (r1 + 2048) + r1 - 2048
                r1 = ((r1 & 63) * count_2 >> 6) + (r1 >> 6) * count_2
                if not r1 < 1073741823:
                    r1 = 1073741823
                if charge < r1:
                    if promise + r1 - charge < 1073741823:
                        promise = promise + r1 - charge
                    else:
                        promise = 1073741823
                if value_2 < r1:
                    value = item_2
                    value_2 = r1
    if value_2 + promise < 1073741823:
        r1 = value_2 + promise
    else:
        r1 = 1073741823
    ptr32(itemset)[0] = value_2
    ptr32(itemset)[1] = r1
    return value
narrow_core.best_item = best_item
