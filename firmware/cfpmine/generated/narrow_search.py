# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from . import narrow_core
narrow_core.SEARCH_SIZE = 1088
narrow_core.SEARCH_ITEM_SIZE = 16

@micropython.viper
def count_in_window(r1: int, r2: int, r3: int, wanted_buffer: ptr8) -> int:
    memory = r1
    min_size = r2
    listing = r3
    wanted = int(wanted_buffer)
    r2 = wanted + 12
    r1 = ptr32(wanted)[2]
    while r1:
        r1 = r1 - 1
        ptr16(ptr32(r2)[r1] * 2 + memory)[0] = 1
    count_3 = 0
    selected = 0
    end_ref = ptr32(memory)[22]
    following = 1
    while following < end_ref:
        ref = following
        line = ref * 4 + ptr32(memory)[0] + memory
        following = (ptr16(line)[6] * 2 + 17 >> 2) + following
        if ptr16(line)[4]:
            min_size_2 = min_size
            missing = ptr32(wanted)[2]
            if not missing and min_size_2 <= 1:
                r1 = 1
            else:
                r1 = ptr32(line)[0]
                r2 = ptr16(line)[6]
                while r1 or r2:
                    if r1:
                        r3 = -r1 & r1
                        r1 = r1 ^ r3
                        r3 = ptr16(memory + 204)[r3 * 125613361 >> 27 & 31]
                    else:
                        r2 = r2 - 1
                        r3 = ptr16(line + 14)[r2]
                    min_size_2 = min_size_2 - 1
                    missing = missing - ptr16(r3 * 2 + memory)[0]
                r1 = int(min_size_2 <= 0) & int(missing == 0)
            if r1:
                count_3 = ptr16(line)[4] + count_3
                if listing:
                    ptr16(ptr32(memory)[2] + memory)[selected] = ref
                    selected = selected + 1
    r2 = wanted + 12
    r1 = ptr32(wanted)[2]
    while r1:
        r1 = r1 - 1
        ptr16(ptr32(r2)[r1] * 2 + memory)[0] = 0
    if listing:
        ptr32(memory)[50] = selected
    return count_3
narrow_core.count_in_window = count_in_window

@micropython.viper
def begin_search(r1: int, r2: int, r3: int, search_buffer: ptr8, found_buffer: ptr8, wanted_buffer: ptr8) -> int:
    memory = r1
    min_count = r2
    min_size = r3
    search = int(search_buffer)
    found = int(found_buffer)
    r1 = int(wanted_buffer)
    count = int(count_in_window(memory, min_size, 1, r1))
    if count < min_count:
        return -1
    ranks = ptr32(memory)[34] + memory
    r2 = ptr32(memory)[36]
    while ptr32(memory)[39] ^ r2:
        r1 = r2
        r3 = r1 * 2 + memory
        r2 = ((ptr16(r3)[1] >> 5) + 15 >> 2) * 2 + r2
        ptr16(ranks)[r1 >> 3] = 1
    touched = int(count_items(memory, ptr32(memory)[50]))
    rank = 1
    least = count + 1
    while least ^ min_count:
        least = least - (least >> 3) - 1
        if least < min_count:
            least = min_count
        cells = ptr32(memory)[35] + memory
        r2 = touched
        while r2:
            r2 = r2 - 1
            r1 = ptr16(cells)[r2]
            r3 = r1 * 2 + memory
            if ptr16(r3)[0] >= least:
                ptr16(r3)[0] = 0
                ptr16(ranks)[r1 >> 3] = rank
                rank = rank + 1
    r2 = ptr32(memory)[35] + memory
    while touched:
        touched = touched - 1
        r1 = ptr16(r2)[touched]
        r3 = r1 * 2 + memory
        if ptr16(r3)[0]:
            ptr16(r3)[0] = 0
            ptr16(ranks)[r1 >> 3] = 0
    r1 = ptr32(memory)[50]
    count = int(visit(memory, min_count, min_size, r1, count, rank, search, found))
    ptr32(found)[0] = count
    ptr32(found)[1] = count
    return count
narrow_core.begin_search = begin_search

@micropython.viper
def next_in_window(r1: int, r2: int, r3: int, search_buffer: ptr8, found_buffer: ptr8, _wanted_buffer: ptr8) -> int:
    memory = r1
    min_count = r2
    min_size = r3
    r3 = int(search_buffer)
    found = int(found_buffer)
    r1 = int(_wanted_buffer)
    work = 0
    while work < 2000:
        if ptr32(r3)[1]:
            level = ptr32(r3)[1] + r3 + 160
            if not ptr32(level)[2]:
                ptr32(r3)[1] = ptr32(r3)[1] - 16
                r2 = 0
                value_14 = 0
            else:
                bit = -ptr32(level)[2] & ptr32(level)[2]
                ptr32(level)[2] = ptr32(level)[2] ^ bit
                r2 = ptr32(level)[0]
                value = ptr32(memory)[2] + memory
                r1 = value
                stop = r2 * 2 + r1
                r2 = 0
                value_2 = -1
                closure = value_2
                lines = ptr32(memory)[0] + memory
                while stop ^ r1:
                    line = ptr16(r1)[0] * 4 + lines
                    if ptr32(line)[1] & bit:
                        closure = ptr32(line)[1] & closure
                        value_2 = ptr16(line)[5] & value_2
                        r2 = ptr16(line)[4] + r2
                        value_3 = ptr16(value)[0]
                        value_4 = ptr16(r1)[0]
                        ptr16(r1)[0] = value_3
                        ptr16(value)[0] = value_4
                        value = value + 2
                    r1 = r1 + 2
                result_3 = value - (ptr32(memory)[2] + memory) >> 1
                if min_count > r2:
                    r2 = 0
                    value_14 = ptr32(level)[0]
                else:
                    candidates = ~closure & ptr32(level)[3]
                    ptr32(level)[3] = ptr32(level)[3] | bit
                    if value_2 or -bit & (ptr32(level)[1] ^ closure) ^ bit:
                        r2 = 0
                        value_14 = ptr32(level)[0]
                    else:
                        ptr32(found)[2] = 0
                        r1 = ptr32(r3)[0] + r3 + 688
                        while r3 + 688 ^ r1:
                            r1 = r1 - 8
                            if ptr16(r1)[0]:
                                ptr32(found + 12)[ptr32(found)[2]] = ptr16(r1)[0]
                                ptr32(found)[2] = ptr32(found)[2] + 1
                        owners = r3 + 112
                        r1 = closure
                        while r1:
                            bit_2 = -r1 & r1
                            r1 = bit_2 ^ r1
                            ptr32(found + 12)[ptr32(found)[2]] = ptr16(owners)[bit_2 * 125613361 >> 27 & 31]
                            ptr32(found)[2] = ptr32(found)[2] + 1
                        size = ptr32(found)[2]
                        r1 = candidates
                        while size < min_size and r1:
                            r1 = -r1 & r1 ^ r1
                            size = size + 1
                        if int(size >= min_size):
                            r1 = ptr32(r3)[1] + r3 + 176
                            ptr32(r1)[0] = result_3
                            ptr32(r1)[1] = closure
                            ptr32(r1)[2] = candidates
                            ptr32(r1)[3] = 0
                            ptr32(r3)[1] = ptr32(r3)[1] + 16
                        if not ptr32(found)[2] >= min_size:
                            r2 = 0
                        value_14 = ptr32(level)[0]
        elif ptr32(r3)[0]:
            ptr32(r3)[0] = ptr32(r3)[0] - 8
            r1 = ptr32(r3)[0] + r3 + 688
            value_14 = ptr16(r1)[1]
            value_15 = ptr16(r1)[2]
            value_16 = ptr16(r1)[3]
            if ptr16(r1)[0]:
                ptr16(ptr32(memory)[34] + memory)[ptr16(r1)[0] >> 3] = value_15
                ptr32(r3)[3] = ptr32(r3)[3] - 1
                r2 = 0
                value_14 = 0
            else:
                ptr32(r3)[2] = ptr32(r3)[2] - 1
                mask_2 = 0
                owners_2 = memory + 204
                r1 = ptr32(memory)[40]
                while r1:
                    r2 = -r1 & r1
                    r1 = r1 ^ r2
                    r2 = ptr16(owners_2)[r2 * 125613361 >> 27 & 31]
                    rank = ptr16(ptr32(memory)[34] + memory)[r2 >> 3]
                    if int(rank - value_15 | value_16 - rank >= 0):
                        mask_2 = 1 << (ptr16(r2 * 2 + memory)[1] & 31) | mask_2
                ranks_2 = ptr32(memory)[34] + memory
                value_17 = ptr32(memory)[2] + memory
                at_2 = value_17
                stop_2 = value_14 * 2 + at_2
                kept = 0
                count_4 = 0
                while at_2 ^ stop_2:
                    line_2 = ptr16(at_2)[0] * 4 + ptr32(memory)[0] + memory
                    if ptr32(line_2)[0] & mask_2:
                        r1 = 1
                    else:
                        cells = line_2 + 14
                        r1 = ptr16(line_2)[6]
                        while r1:
                            r1 = r1 - 1
                            r2 = ptr16(ranks_2)[ptr16(cells)[r1] >> 3]
                            if int(r2 - value_15 | value_16 - r2 >= 0):
                                r1 = 1
                                break
                        else:
                            r1 = 0
                    if r1:
                        r1 = ptr16(value_17)[0]
                        r2 = ptr16(at_2)[0]
                        ptr16(at_2)[0] = r1
                        ptr16(value_17)[0] = r2
                        value_17 = value_17 + 2
                        kept = kept + 1
                        count_4 = ptr16(line_2)[4] + count_4
                    at_2 = at_2 + 2
                if count_4 < min_count:
                    r2 = 0
                elif not value_15 ^ value_16:
                    r2 = int(visit(memory, min_count, min_size, kept, count_4, value_15, r3, found))
                else:
                    if ptr32(r3)[2] < 48:
                        r2 = value_15 + value_16 >> 1
                    else:
                        r2 = value_15
                    low_2 = r2 + 1
                    r1 = ptr32(r3)[0] + r3 + 688
                    ptr16(r1)[0] = 0
                    ptr16(r1)[1] = kept
                    ptr16(r1)[2] = low_2
                    ptr16(r1)[3] = value_16
                    ptr32(r3)[0] = ptr32(r3)[0] + 8
                    ptr32(r3)[2] = ptr32(r3)[2] + 1
                    r1 = ptr32(r3)[0] + r3 + 688
                    ptr16(r1)[0] = 0
                    ptr16(r1)[1] = kept
                    ptr16(r1)[2] = value_15
                    ptr16(r1)[3] = r2
                    ptr32(r3)[0] = ptr32(r3)[0] + 8
                    ptr32(r3)[2] = ptr32(r3)[2] + 1
                    r2 = 0
        else:
            return -1
        if r2:
            ptr32(found)[0] = r2
            ptr32(found)[1] = r2
            return r2
        work = work + value_14 + 8
    return 0
narrow_core.next_in_window = next_in_window

@micropython.viper
def count_items(r1: int, r2: int) -> int:
    r3 = 0
    end = r2
    high = ptr32(r1)[39]
    mask = 0
    owners = r1 + 204
    r2 = ptr32(r1)[40]
    while r2:
        r3 = -r2 & r2
        r2 = r2 ^ r3
        r3 = ptr16(owners)[r3 * 125613361 >> 27 & 31]
        rank = ptr16(ptr32(r1)[34] + r1)[r3 >> 3]
        if int(high - rank | rank - 1 >= 0):
            mask = 1 << (ptr16(r3 * 2 + r1)[1] & 31) | mask
    r3 = 0
    cells = ptr32(r1)[2] + r1
    while end:
        end = end - 1
        line = ptr16(cells)[end] * 4 + ptr32(r1)[0] + r1
        weight = ptr16(line)[4]
        owners_2 = r1 + 204
        mask_3 = ptr32(line)[0] & mask
        while mask_3:
            r2 = -mask_3 & mask_3
            mask_3 = mask_3 ^ r2
            r2 = ptr16(owners_2)[r2 * 125613361 >> 27 & 31]
            if not ptr16(r1)[r2]:
                ptr16(ptr32(r1)[35] + r1)[r3] = r2
                r3 = r3 + 1
            ptr16(r1)[r2] = ptr16(r1)[r2] + weight
        cells_2 = line + 14
        count_2 = ptr16(line)[6]
        while count_2:
            count_2 = count_2 - 1
            r2 = ptr16(cells_2)[count_2]
            if not ptr16(r1)[r2]:
                ptr16(ptr32(r1)[35] + r1)[r3] = r2
                r3 = r3 + 1
            ptr16(r1)[r2] = ptr16(r1)[r2] + weight
    return r3
narrow_core.count_items = count_items

@micropython.viper
def visit(r1: int, r2: int, r3: int, end_argument: int, count_argument: int, rank_argument: int, search_buffer: ptr8, found_buffer: ptr8) -> int:
    min_count = r2
    min_size = r3
    end = end_argument
    count = count_argument
    rank = rank_argument
    search = int(search_buffer)
    found = int(found_buffer)
    touched = int(count_items(r1, end))
    latest = 0
    cells = ptr32(r1)[35] + r1
    count_2 = touched
    while count_2:
        count_2 = count_2 - 1
        r2 = ptr16(cells)[count_2]
        row = r2 * 2 + r1
        rank_2 = ptr16(ptr32(r1)[34] + r1)[r2 >> 3]
        if not rank_2:
            ptr16(row)[0] = 0
        elif not ptr16(row)[0] ^ count:
            r3 = ptr32(search)[0] + search + 688
            ptr16(r3)[0] = r2
            ptr16(r3)[1] = 0
            ptr16(r3)[2] = rank_2
            ptr16(r3)[3] = 0
            ptr32(search)[0] = ptr32(search)[0] + 8
            ptr32(search)[3] = ptr32(search)[3] + 1
            ptr16(row)[0] = 0
            ptr16(ptr32(r1)[34] + r1)[r2 >> 3] = 0
            if rank_2 > latest:
                latest = rank_2
    frequent = 0
    candidates = 0
    cells_2 = ptr32(r1)[35] + r1
    while touched:
        touched = touched - 1
        item_2 = ptr16(cells_2)[touched]
        r2 = item_2 * 2 + r1
        if ptr16(r2)[0] < min_count:
            ptr16(r2)[0] = 0
            continue
        if ptr16(ptr32(r1)[34] + r1)[item_2 >> 3] < rank:
            candidates = candidates + 1
        else:
            ptr16(r2)[0] = 0
        if frequent < 47:
            items = search + 16
            r2 = frequent
            row_3 = item_2 * 2 + r1
            while r2:
                r3 = ptr16(items)[r2 - 1]
                if not ptr16(r1)[r3] < ptr16(row_3)[0]:
                    break
                ptr16(items)[r2] = r3
                r2 = r2 - 1
            ptr16(items)[r2] = item_2
        else:
            ptr16(r2)[0] = 0
        frequent = frequent + 1
    if frequent < 47:
        listed = frequent
    else:
        listed = 47
    r3 = search + 16
    r2 = listed
    while r2:
        r2 = r2 - 1
        ptr16(r1)[ptr16(r3)[r2]] = 0
    if latest > rank:
        return 0
    if candidates and ptr32(search)[3] + candidates >= min_size:
        if not frequent ^ listed and candidates <= 31:
            r3 = listed
            cells_3 = search + 16
            r2 = listed
            while r2:
                r2 = r2 - 1
                item_5 = ptr16(cells_3)[r2]
                ptr16(r1)[item_5] = r3
                if candidates >= r3:
                    ptr16(search + 112)[(1 << r3) * 125613361 >> 27 & 31] = item_5
                r3 = r3 - 1
            cells_4 = ptr32(r1)[2] + r1
            count_7 = end
            while count_7:
                count_7 = count_7 - 1
                line = ptr16(cells_4)[count_7] * 4 + ptr32(r1)[0] + r1
                mask = 0
                overflow = 0
                r2 = ptr32(line)[0]
                listed_2 = ptr16(line)[6]
                while r2 or listed_2:
                    if r2:
                        r3 = -r2 & r2
                        r2 = r2 ^ r3
                        item_5 = ptr16(r1 + 204)[r3 * 125613361 >> 27 & 31]
                    else:
                        listed_2 = listed_2 - 1
                        item_5 = ptr16(line + 14)[listed_2]
                    r3 = ptr16(r1)[item_5]
                    bit_2 = 1 << (r3 & 31)
                    r3 = r3 >> 5
                    overflow = bit_2 * r3 | overflow
                    mask = (r3 ^ 1) * bit_2 | mask
                r2 = mask & -2
                ptr32(line)[1] = r2
                ptr16(line)[5] = overflow
            r2 = search + 16
            while listed:
                listed = listed - 1
                ptr16(r1)[ptr16(r2)[listed]] = 0
            r2 = (2 << candidates) - 2
            r1 = ptr32(search)[1] + search + 176
            ptr32(r1)[0] = end
            ptr32(r1)[1] = 0
            ptr32(r1)[2] = r2
            ptr32(r1)[3] = 0
            ptr32(search)[1] = ptr32(search)[1] + 16
        else:
            r2 = rank - 1
            r1 = ptr32(search)[0] + search + 688
            ptr16(r1)[0] = 0
            ptr16(r1)[1] = end
            ptr16(r1)[2] = 1
            ptr16(r1)[3] = r2
            ptr32(search)[0] = ptr32(search)[0] + 8
            ptr32(search)[2] = ptr32(search)[2] + 1
    ptr32(found)[2] = 0
    r1 = ptr32(search)[0] + search + 688
    while search + 688 ^ r1:
        r1 = r1 - 8
        if ptr16(r1)[0]:
            ptr32(found + 12)[ptr32(found)[2]] = ptr16(r1)[0]
            ptr32(found)[2] = ptr32(found)[2] + 1
    return count if ptr32(search)[3] >= min_size else 0
narrow_core.visit = visit
