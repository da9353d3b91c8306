# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython

@micropython.viper
def pack_lines(r1: int, r2: int):
    r3 = 0
    past = r2
    ptr32(r1)[21] = ptr32(r1)[21] - past
    place = 1
    end_ref = ptr32(r1)[22] + 1
    following = 1
    while following < end_ref:
        r3 = following
        r2 = r3 * 4 + ptr32(r1)[0] + r1
        following = (ptr32(r2)[4] * 4 + 23 >> 2) + following
        ptr32(r2)[3] = place
        if (ptr32(r2)[2] or ptr16(r2)[3] ^ 32768) and ptr32(r1)[22] ^ r3:
            r3 = 0
            cells = r2 + 20
            r2 = ptr32(r2)[4]
            while r2:
                r2 = r2 - 1
                r3 = int(ptr32(ptr32(cells)[r2] * 4 + r1)[1] & 31 == 0) + r3
            place = (r3 * 4 + 23 >> 2) + place
    r3 = ptr32(r1)[6]
    r2 = r3
    cells_2 = ptr32(r1)[5] + r1
    while r2:
        r2 = r2 - 1
        ref_4 = ptr32(cells_2)[r2]
        r3 = r3 - 1
        if ref_4:
            ptr32(ptr32(r1)[5] + r1)[r3] = ptr32(ref_4 * 4 + ptr32(r1)[0] + r1)[3]
    r3 = ptr32(r1)[10] + r1
    r2 = (ptr32(r1)[11] + 1) * 4 + r3
    while r2 ^ r3:
        r2 = r2 - 4
        ptr32(r2)[0] = 0
    draft_ref = ptr32(r1)[22]
    end_ref_2 = draft_ref + 1
    following_2 = 1
    while following_2 < end_ref_2:
        ref_4 = following_2
        line_3 = ref_4 * 4 + ptr32(r1)[0] + r1
        following_2 = (ptr32(line_3)[4] * 4 + 23 >> 2) + following_2
        if (ptr32(line_3)[2] or ptr16(line_3)[3] ^ 32768) or not ref_4 ^ draft_ref:
            place_2 = ptr32(line_3)[3]
            r3 = place_2 * 4 + ptr32(r1)[0] + r1
            value = ptr32(line_3)[0]
            value_2 = ptr32(line_3)[1]
            value_3 = ptr32(line_3)[2]
            size_2 = 0
            r2 = line_3 + 20
            end_2 = ptr32(line_3)[4] * 4 + r2
            while end_2 ^ r2:
                value_4 = ptr32(r2)[0]
                r2 = r2 + 4
                row = value_4 * 4 + r1
                if ptr32(row)[1] & 31:
                    value = 1 << (ptr32(row)[1] & 31) | value
                else:
                    ptr32(r3 + 20)[size_2] = ptr32(row)[0] or value_4
                    size_2 = size_2 + 1
            ptr32(r3)[0] = value
            ptr32(r3)[1] = value_2
            ptr32(r3)[2] = value_3
            ptr32(r3)[4] = size_2
            if not ref_4 ^ draft_ref:
                ptr32(r1)[22] = place_2
            else:
                if past and ptr16(r3)[2]:
                    ptr16(r3)[2] = ptr16(r3)[2] - past
                digest = ptr32(r3)[0]
                cells_4 = r3 + 20
                r2 = ptr32(r3)[4]
                while r2:
                    r2 = r2 - 1
                    item_3 = ptr32(cells_4)[r2]
                    digest = item_3 * item_3 + digest
                r2 = ptr32(r1)[13] * digest >> ptr32(r1)[12] & ptr32(r1)[11]
                ptr32(r3)[3] = ptr32(ptr32(r1)[10] + r1)[r2]
                ptr32(ptr32(r1)[10] + r1)[r2] = place_2

@micropython.viper
def number_rows(r1: int):
    r2 = 0
    r3 = 0
    end_ref = ptr32(r1)[22] + 1
    following = 1
    while following < end_ref:
        r2 = following
        line = r2 * 4 + ptr32(r1)[0] + r1
        following = (ptr32(line)[4] * 4 + 23 >> 2) + following
        if (ptr32(line)[2] or ptr16(line)[3] ^ 32768) or not ptr32(r1)[22] ^ r2:
            r2 = ptr32(line)[0]
            r3 = ptr32(line)[4]
            while r2 or r3:
                if r2:
                    bit = -r2 & r2
                    r2 = bit ^ r2
                    item = ptr32(r1 + 204)[bit * 125613361 >> 27 & 31]
                else:
                    r3 = r3 - 1
                    item = ptr32(line + 20)[r3]
                ptr32(r1)[item] = 1
    ptr32(r1)[40] = 0
    ptr32(r1)[41] = 0
    r3 = ptr32(r1)[36]
    following_2 = ptr32(r1)[36]
    while ptr32(r1)[39] ^ following_2:
        item_3 = following_2
        r2 = item_3 * 4 + r1
        following_2 = ((ptr32(r2)[1] >> 5) + 31 >> 3) * 2 + following_2
        if ptr32(r2)[0]:
            ptr32(r2)[0] = r3
            if ptr32(r2)[2] >= 127:
                ptr32(r2)[2] = (r3 >> 1) + 127
            if ptr32(r2)[1] & 31:
                bit_2 = ptr32(r2)[1] & 31
                ptr32(r1)[41] = ptr32(r1)[41] + 1
                ptr32(r1)[40] = 1 << bit_2 | ptr32(r1)[40]
                ptr32(r1 + 204)[(1 << bit_2) * 125613361 >> 27 & 31] = r3
            r3 = ((ptr32(r2)[1] >> 5) + 31 >> 3) * 2 + r3
    following_3 = ptr32(r1)[36]
    while ptr32(r1)[39] ^ following_3:
        item_3 = following_3
        r2 = item_3 * 4 + r1
        following_3 = ((ptr32(r2)[1] >> 5) + 31 >> 3) * 2 + following_3
        if ptr32(r2)[0] and (not ptr32(r2)[1] & 31):
            item_5 = ptr32(r2)[0]
            if ptr32(r1)[41] ^ 31:
                r3 = 1
                while ptr32(r1)[40] >> r3 & 1:
                    r3 = r3 + 1
                ptr32(r2)[1] = ptr32(r2)[1] >> 5 << 5 | r3
                ptr32(r1)[41] = ptr32(r1)[41] + 1
                ptr32(r1)[40] = 1 << r3 | ptr32(r1)[40]
                ptr32(r1 + 204)[(1 << r3) * 125613361 >> 27 & 31] = item_5

@micropython.viper
def pack_rows(r1: int):
    r2 = 0
    r3 = 0
    r3 = r1
    bucket = ptr32(r3)[9] + 1
    while bucket:
        bucket = bucket - 1
        r2 = ptr32(ptr32(r3)[8] + r3)[bucket]
        first = 0
        while r2:
            r1 = r2 * 4 + r3
            r2 = ptr32(r1)[5]
            if ptr32(r1)[0]:
                ptr32(r1)[5] = first
                first = ptr32(r1)[0]
        ptr32(ptr32(r3)[8] + r3)[bucket] = first
    end = ptr32(r3)[36]
    following = ptr32(r3)[36]
    while ptr32(r3)[39] ^ following:
        r1 = following
        r2 = r1 * 4 + r3
        following = ((ptr32(r2)[1] >> 5) + 31 >> 3) * 2 + following
        if ptr32(r2)[0]:
            target = ptr32(r2)[0] * 4 + r3
            size = ((ptr32(r2)[1] >> 5) + 31 >> 3) * 2
            end = ptr32(r2)[0] + size
            ptr32(r2)[0] = 0
            r1 = 0
            while size ^ r1:
                ptr32(target)[r1] = ptr32(r2)[r1]
                r1 = r1 + 1
    ptr32(r3)[39] = end

@micropython.viper
def move_region(r1: int, r2: int, r3: int, size_argument: int):
    memory = r1
    to = r2
    r1 = r3
    r2 = size_argument
    r3 = to - r1
    if r3 < 0:
        step = 4
    else:
        step = -4
    if r3 < 0:
        r1 = memory + r1
    else:
        r1 = memory + r1 + r2 - 4
    while r2:
        ptr32(r1 + r3)[0] = ptr32(r1)[0]
        r1 = step + r1
        r2 = r2 - 4

@micropython.viper
def clear_region(r1: int, r2: int, r3: int):
    start = r2
    r2 = start + r1
    r1 = start + r1 + r3
    while r1 ^ r2:
        r1 = r1 - 4
        ptr32(r1)[0] = 0

@micropython.viper
def copy_bytes(r1: int, r2: int, r3: int, source_buffer: ptr8, target_buffer: ptr8):
    to = r1
    r1 = r2
    end = r3
    r3 = int(source_buffer)
    r2 = int(target_buffer)
    r2 = to + r2 - r3 - r1
    r1 = r3 + r1
    r3 = end + r3
    while r1 ^ r3:
        ptr8(r1 + r2)[0] = ptr8(r1)[0]
        r1 = r1 + 1

@micropython.viper
def add_named(r1: int, r2: int, name_buffer: ptr8, itemset_buffer: ptr8) -> int:
    memory = r1
    length = r2
    name = int(name_buffer)
    itemset = int(itemset_buffer)
    r1 = name
    r2 = length
    digest = 0
    while r2:
        digest = (ptr8(r1)[0] + digest) * ptr32(memory)[13]
        r1 = r1 + 1
        r2 = r2 - 1
    item = ptr32(ptr32(memory)[8] + memory)[digest >> 16 & ptr32(memory)[9]]
    while item:
        row = item * 4 + memory
        if not ptr32(row)[1] >> 5 ^ length:
            r1 = row + 24
            if ptr32(memory)[14] > length:
                r2 = length
                while r2:
                    r2 = r2 - 1
                    if ptr8(name)[r2] ^ ptr8(r1)[r2]:
                        r1 = 1
                        break
                else:
                    r1 = 0
            else:
                distance = name - r1
                r2 = length + r1 - 4
                while r1 < r2:
                    if ptr32(distance + r1)[0] ^ ptr32(r1)[0]:
                        r1 = 1
                        break
                    r1 = r1 + 4
                else:
                    r1 = ptr32(distance + r2)[0] ^ ptr32(r2)[0]
            if not r1:
                break
        item = ptr32(row)[5]
    if item:
        ptr32(itemset + 12)[ptr32(itemset)[2]] = item
        ptr32(itemset)[2] = ptr32(itemset)[2] + 1
    return item

@micropython.viper
def list_transaction(r1: int, r2: int, found_buffer: ptr8):
    memory = r1
    r1 = r2
    r2 = int(found_buffer)
    r1 = ptr32(memory)[19] - r1
    if r1 < 0:
        r1 = ptr32(memory)[6] + r1
    ptr32(r2)[2] = 0
    line = ptr32(ptr32(memory)[5] + memory)[r1] * 4 + ptr32(memory)[0] + memory
    r1 = ptr32(line)[0]
    listed = ptr32(line)[4]
    while r1 or listed:
        if r1:
            bit = -r1 & r1
            r1 = bit ^ r1
            item = ptr32(memory + 204)[bit * 125613361 >> 27 & 31]
        else:
            listed = listed - 1
            item = ptr32(line + 20)[listed]
        ptr32(r2 + 12)[ptr32(r2)[2]] = item
        ptr32(r2)[2] = ptr32(r2)[2] + 1

@micropython.viper
def count_names(r1: int) -> int:
    r2 = 0
    r3 = 0
    r3 = r1
    r2 = 0
    r1 = ptr32(r3)[36]
    while ptr32(r3)[39] ^ r1:
        item = r1
        row = item * 4 + r3
        r1 = ((ptr32(row)[1] >> 5) + 31 >> 3) * 2 + r1
        r2 = r2 + 1
    return r2

@micropython.viper
def name_length(r1: int, r2: int) -> int:
    return ptr32(r2 * 4 + r1)[1] >> 5

@micropython.viper
def write_itemset(r1: int, r2: int, r3: int, itemset_buffer: ptr8, template_buffer: ptr8, text_buffer: ptr8) -> int:
    memory = r1
    start = r2
    stop = r3
    itemset = int(itemset_buffer)
    template = int(template_buffer)
    text = int(text_buffer)
    r2 = start + 80
    r3 = itemset + 12
    r1 = ptr32(itemset)[2]
    while r1:
        r1 = r1 - 1
        r2 = (ptr32(ptr32(r3)[r1] * 4 + memory)[1] >> 5) * 2 + r2 + 3
    if stop < r2:
        return 0
    r3 = text + start
    while ptr8(template)[0]:
        r1 = ptr8(template)[0]
        template = template + 1
        if r1 > 3:
            ptr8(r3)[0] = r1
            r3 = r3 + 1
        elif not r1 ^ 1:
            placed = 0
            while ptr32(itemset)[2] ^ placed:
                items = itemset + 12
                count_2 = placed
                item_2 = ptr32(itemset + 12)[placed]
                row = item_2 * 4 + memory
                while count_2:
                    before = ptr32(items)[count_2 - 1]
                    other = before * 4 + memory
                    longer = int(ptr32(row)[1] >> 5 > ptr32(other)[1] >> 5)
                    if longer:
                        length = ptr32(other)[1] >> 5
                    else:
                        length = ptr32(row)[1] >> 5
                    r1 = 0
                    while length ^ r1:
                        r2 = ptr8(row + 24)[r1] - ptr8(other + 24)[r1]
                        if r2:
                            longer = int(r2 > 0)
                            break
                        r1 = r1 + 1
                    if not longer:
                        break
                    ptr32(items)[count_2] = before
                    count_2 = count_2 - 1
                ptr32(items)[count_2] = item_2
                placed = placed + 1
            cells_2 = itemset + 12
            count_3 = placed
            while count_3:
                count_3 = count_3 - 1
                r2 = ptr32(cells_2)[count_3] * 4 + memory
                ptr8(r3)[0] = 34
                r3 = r3 + 1
                r1 = r2 + 24
                end = (ptr32(r2)[1] >> 5) + r1
                while end ^ r1:
                    r2 = ptr8(r1)[0]
                    r1 = r1 + 1
                    if not r2 ^ 34 or not r2 ^ 92:
                        ptr8(r3)[0] = 92
                        r3 = r3 + 1
                    ptr8(r3)[0] = r2
                    r3 = r3 + 1
                ptr8(r3)[0] = 34
                r3 = r3 + 1
                ptr8(r3)[0] = 44
                r3 = r3 + 1
            if placed:
                r3 = r3 - 1
        else:
            if not r1 ^ 2:
                r2 = ptr32(itemset)[0]
            else:
                r2 = ptr32(itemset)[1]
            end_2 = r3 + 1
            r1 = r2
            while r1 > 9:
                r1 = r1 // 10
                end_2 = end_2 + 1
            r1 = end_2
            while r1 ^ r3:
                r1 = r1 - 1
                ptr8(r1)[0] = r2 % 10 + 48
                r2 = r2 // 10
            r3 = end_2
    return r3 - text
