# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
UNPACKER = {'start': 536870912, 'size': 536870916, 'most_names': 536870920, 'names': 536870924}
UNPACKER_SIZE = 16
READ_SLACK = 16

@micropython.viper
def unpack_records(r1: int, unpacker_buffer: ptr8, items_buffer: ptr8) -> int:
    unpacker = int(unpacker_buffer)
    items = int(items_buffer)
    result_29 = 0
    while not result_29 and ptr32(unpacker)[0] < ptr32(unpacker)[1]:
        at = ptr32(unpacker)[0] + unpacker + 16
        number = 0
        shift = 0
        while ptr8(at)[0] & 128 and shift ^ 28:
            number = (ptr8(at)[0] ^ 128) << shift | number
            shift = shift + 7
            at = at + 1
        result = (ptr8(at)[0] << shift | number) & 1073741823
        result_2 = at + 1
        value_3 = result & 3
        value_4 = result >> 2
        if not value_3:
            if not value_4 or ptr32(unpacker)[1] + unpacker - result_2 + 16 < value_4 or (not ptr32(unpacker)[3] ^ ptr32(unpacker)[2]):
                result_29 = -1
            else:
                name = result_2
                length = value_4
                digest = 0
                while length:
                    digest = (ptr8(name)[0] + digest) * ptr32(r1)[13]
                    name = name + 1
                    length = length - 1
                item = ptr32(ptr32(r1)[8] + r1)[digest >> 16 & ptr32(r1)[9]]
                while item:
                    row = item * 4 + r1
                    if not ptr32(row)[1] >> 5 ^ value_4:
                        one = row + 24
                        if ptr32(r1)[14] > value_4:
                            length_2 = value_4
                            while length_2:
                                length_2 = length_2 - 1
                                if ptr8(one)[length_2] ^ ptr8(result_2)[length_2]:
                                    result_5 = 1
                                    break
                            else:
                                result_5 = 0
                        else:
                            distance = result_2 - one
                            last = one + value_4 - 4
                            while one < last:
                                if ptr32(one + distance)[0] ^ ptr32(one)[0]:
                                    result_5 = 1
                                    break
                                one = one + 4
                            else:
                                result_5 = ptr32(last + distance)[0] ^ ptr32(last)[0]
                        if not result_5:
                            break
                    item = ptr32(row)[5]
                if not item:
                    item = int(new_item(r1, value_4, result_2))
                if not item ^ -4:
                    result_29 = 4
                else:
                    if item > 0:
                        ptr32(items)[ptr32(unpacker)[3]] = item
                    else:
                        ptr32(items)[ptr32(unpacker)[3]] = 0
                    ptr32(unpacker)[3] = ptr32(unpacker)[3] + 1
                    result_29 = 0
            result_2 = result_2 + value_4
        elif not value_3 ^ 1:
            if ptr32(r1)[15] < value_4:
                result_29 = -1
            elif ptr32(r1)[22] > ptr32(r1)[1]:
                result_29 = 3
            else:
                result_10 = 0
                result_12 = 0
                if ptr32(r1)[29] ^ 2:
                    at_4 = result_2
                    number_2 = 0
                    shift_2 = 0
                    while ptr8(at_4)[0] & 128 and shift_2 ^ 28:
                        number_2 = (ptr8(at_4)[0] ^ 128) << shift_2 | number_2
                        shift_2 = shift_2 + 7
                        at_4 = at_4 + 1
                    result_10 = (ptr8(at_4)[0] << shift_2 | number_2) & 1073741823
                    result_2 = at_4 + 1
                    at_5 = result_2
                    number_3 = 0
                    shift_3 = 0
                    while ptr8(at_5)[0] & 128 and shift_3 ^ 28:
                        number_3 = (ptr8(at_5)[0] ^ 128) << shift_3 | number_3
                        shift_3 = shift_3 + 7
                        at_5 = at_5 + 1
                    result_12 = (ptr8(at_5)[0] << shift_3 | number_3) & 1073741823
                    result_2 = at_5 + 1
                draft = ptr32(r1)[22] * 4 + ptr32(r1)[0] + r1
                while value_4:
                    at_7 = result_2
                    number_4 = 0
                    shift_4 = 0
                    while ptr8(at_7)[0] & 128 and shift_4 ^ 28:
                        number_4 = (ptr8(at_7)[0] ^ 128) << shift_4 | number_4
                        shift_4 = shift_4 + 7
                        at_7 = at_7 + 1
                    result_14 = (ptr8(at_7)[0] << shift_4 | number_4) & 1073741823
                    result_2 = at_7 + 1
                    if not result_14 or ptr32(unpacker)[3] < result_14 or ptr32(unpacker)[1] + unpacker + 16 < result_2:
                        result_29 = -1
                        break
                    item_3 = ptr32(items)[result_14 - 1]
                    if not item_3:
                        result_29 = -1
                        break
                    row_2 = item_3 * 4 + r1
                    bit = ptr32(row_2)[1] & 31
                    if bit:
                        ptr32(r1)[23] = (~ptr32(draft)[0] >> bit & 1) + ptr32(r1)[23]
                        ptr32(draft)[0] = 1 << bit | ptr32(draft)[0]
                    elif not ptr32(row_2)[0]:
                        ptr32(row_2)[0] = 1
                        ptr32(draft + 20)[ptr32(draft)[4]] = item_3
                        ptr32(draft)[4] = ptr32(draft)[4] + 1
                        ptr32(r1)[23] = ptr32(r1)[23] + 1
                    value_4 = value_4 - 1
                else:
                    result_29 = 0
                if not result_29 and (not ptr32(r1)[29] ^ 2):
                    digest_3 = ptr32(draft)[0]
                    cells = draft + 20
                    count_2 = ptr32(draft)[4]
                    while count_2:
                        count_2 = count_2 - 1
                        item_4 = ptr32(cells)[count_2]
                        digest_3 = item_4 * item_4 + digest_3
                    bucket = ptr32(r1)[13] * digest_3 >> ptr32(r1)[12] & ptr32(r1)[11]
                    ref = ptr32(ptr32(r1)[10] + r1)[bucket]
                    while ref:
                        line = ref * 4 + ptr32(r1)[0] + r1
                        if not ptr32(line)[0] ^ ptr32(draft)[0] | ptr32(line)[4] ^ ptr32(draft)[4]:
                            cells_2 = line + 20
                            count_3 = ptr32(line)[4]
                            while count_3:
                                count_3 = count_3 - 1
                                if not ptr32(r1)[ptr32(cells_2)[count_3]]:
                                    result_19 = 0
                                    break
                            else:
                                result_19 = 1
                            if result_19:
                                break
                        ref = ptr32(line)[3]
                    items_2 = draft + 20
                    count_5 = ptr32(draft)[4]
                    while count_5:
                        count_5 = count_5 - 1
                        ptr32(r1)[ptr32(items_2)[count_5]] = 0
                    if not ref:
                        ref = ptr32(r1)[22]
                        ptr16(draft)[2] = 0
                        ptr32(draft)[2] = 0
                        ptr16(draft)[3] = 32768
                        ptr32(draft)[3] = ptr32(ptr32(r1)[10] + r1)[bucket]
                        ptr32(ptr32(r1)[10] + r1)[bucket] = ref
                        ptr32(r1)[22] = (ptr32(draft)[4] * 4 + 23 >> 2) + ref
                        if ptr32(r1)[23] > ptr32(r1)[24]:
                            ptr32(r1)[24] = ptr32(r1)[23]
                        draft = ptr32(r1)[22] * 4 + ptr32(r1)[0] + r1
                    ptr32(draft)[0] = 0
                    ptr32(draft)[4] = 0
                    ptr32(r1)[23] = 0
                    times = 1
                    line_2 = ref * 4 + ptr32(r1)[0] + r1
                    while times:
                        if not ptr32(r1)[20] ^ ptr32(r1)[6]:
                            result_29 = -1
                            break
                        ptr32(r1)[20] = ptr32(r1)[20] + 1
                        ptr32(ptr32(r1)[5] + r1)[ptr32(r1)[6] - ptr32(r1)[20]] = ref
                        ptr32(line_2)[2] = ptr32(line_2)[2] + 1
                        times = times - 1
                    else:
                        result_29 = 0
                else:
                    items_3 = draft + 20
                    count_7 = ptr32(draft)[4]
                    while count_7:
                        count_7 = count_7 - 1
                        ptr32(r1)[ptr32(items_3)[count_7]] = 0
                    if not result_29:
                        delta = result_12 - result_10
                        if not ptr32(r1)[23] or delta < 0 or ptr32(r1)[47] < delta or result_12 >> 24:
                            result_29 = -1
                        else:
                            size_2 = 0
                            mask = ptr32(draft)[0]
                            listed = ptr32(draft)[4]
                            while mask or listed:
                                if mask:
                                    bit_2 = -mask & mask
                                    mask = mask ^ bit_2
                                    item_8 = ptr32(r1 + 204)[bit_2 * 125613361 >> 27 & 31]
                                else:
                                    listed = listed - 1
                                    item_8 = ptr32(draft + 20)[listed]
                                ptr32(r1)[item_8] = 1
                                items_4 = r1 + 332
                                count_8 = size_2
                                row_3 = item_8 * 4 + r1
                                while count_8:
                                    before = ptr32(items_4)[count_8 - 1]
                                    if not ptr32(before * 4 + r1)[2] > ptr32(row_3)[2]:
                                        break
                                    ptr32(items_4)[count_8] = before
                                    count_8 = count_8 - 1
                                ptr32(items_4)[count_8] = item_8
                                size_2 = size_2 + 1
                            ptr32(r1)[32] = size_2
                            link_3 = 0
                            cells_3 = r1 + 332
                            end = ptr32(r1)[32] * 4 + cells_3
                            while cells_3 ^ end:
                                value_14 = ptr32(cells_3)[0]
                                cells_3 = cells_3 + 4
                                row_4 = value_14 * 4 + r1
                                if link_3:
                                    slot = link_3 * 20 + r1 + 8
                                else:
                                    slot = row_4 + 12
                                link_3 = ptr32(slot)[0]
                                while link_3:
                                    node = link_3 * 20 + r1
                                    other = ptr32(node)[1]
                                    if not other ^ value_14:
                                        break
                                    if ptr32(other * 4 + r1)[2] > ptr32(row_4)[2]:
                                        link_3 = 0
                                    else:
                                        slot = node + 12
                                        link_3 = ptr32(slot)[0]
                                else:
                                    link_3 = ptr32(r1)[17]
                                    if link_3:
                                        node_2 = link_3 * 20 + r1
                                        ptr32(r1)[17] = ptr32(node_2)[4]
                                        ptr32(r1)[18] = ptr32(r1)[18] + 1
                                        ptr32(node_2)[4] = ptr32(row_4)[4]
                                        ptr32(row_4)[4] = link_3
                                    if link_3:
                                        node = link_3 * 20 + r1
                                        ptr32(node)[1] = value_14
                                        ptr32(node)[3] = ptr32(slot)[0]
                                        ptr32(slot)[0] = link_3
                                if not link_3:
                                    break
                            items_5 = r1 + 332
                            count_11 = ptr32(r1)[32]
                            while count_11:
                                count_11 = count_11 - 1
                                ptr32(r1)[ptr32(items_5)[count_11]] = 0
                            if not link_3:
                                result_29 = 2
                            else:
                                code = 1
                                while 1:
                                    code_2 = code
                                    code_2 = code_2 - 1
                                    if not code_2 < 16:
                                        code_2 = (code_2 & 7 | 8) << (code_2 >> 3) - 1
                                    if not ptr32(r1)[47] > code_2:
                                        code_2 = ptr32(r1)[47]
                                    if code_2 >= delta:
                                        break
                                    code = code + 1
                                ptr32(link_3 * 20 + r1)[0] = result_12 << 8 | code
                                if ptr32(r1)[23] > ptr32(r1)[24]:
                                    ptr32(r1)[24] = ptr32(r1)[23]
                                result_29 = 0
                    ptr32(draft)[0] = 0
                    ptr32(draft)[4] = 0
                    ptr32(r1)[23] = 0
        else:
            if not value_3 ^ 3:
                distance_2 = 1
            else:
                distance_2 = value_4
            if value_3 ^ 3:
                value_4 = 1
            if not distance_2 or ptr32(r1)[20] < distance_2 or ptr32(r1)[29] ^ 2:
                result_29 = -1
            else:
                ref_4 = ptr32(ptr32(r1)[5] + r1)[ptr32(r1)[6] - ptr32(r1)[20] + distance_2 - 1]
                line_3 = ref_4 * 4 + ptr32(r1)[0] + r1
                while value_4:
                    if not ptr32(r1)[20] ^ ptr32(r1)[6]:
                        result_29 = -1
                        break
                    ptr32(r1)[20] = ptr32(r1)[20] + 1
                    ptr32(ptr32(r1)[5] + r1)[ptr32(r1)[6] - ptr32(r1)[20]] = ref_4
                    ptr32(line_3)[2] = ptr32(line_3)[2] + 1
                    value_4 = value_4 - 1
                else:
                    result_29 = 0
        if not result_29:
            ptr32(unpacker)[0] = result_2 - unpacker - 16
    return result_29

@micropython.viper
def new_item(r1: int, r2: int, name_buffer: ptr8) -> int:
    memory = r1
    r1 = r2
    name = int(name_buffer)
    item = ptr32(memory)[39]
    if ptr32(memory)[37] < r1:
        return -8
    name_2 = name
    length_2 = r1
    owed = 0
    code = 0
    least = 0
    while length_2:
        r2 = ptr8(name_2)[0]
        name_2 = name_2 + 1
        length_2 = length_2 - 1
        if owed:
            code = code << 6 | r2 & 63
            owed = owed - 1
            if r2 >> 6 ^ 2 or (not owed and (not (code >= least and code >> 11 ^ 27 and (code >> 16 <= 16)))):
                r2 = 0
                break
        elif r2 >= 192:
            owed = int(r2 >= 224) + int(r2 >= 240) + 1
            code = 127 >> owed & r2
            if not owed ^ 1:
                least = 160
            else:
                least = 2 << owed * 5
        elif r2 < 32 or r2 >= 127:
            r2 = 0
            break
    else:
        r2 = int(owed == 0)
    if not r2:
        return -7
    if (r1 + 31 >> 3) * 2 + item > ptr32(memory)[33]:
        return -4
    ptr32(memory)[39] = (r1 + 31 >> 3) * 2 + item
    row = item * 4 + memory
    ptr32(row)[0] = 0
    ptr32(row)[3] = 0
    ptr32(row)[4] = 0
    ptr32(row)[1] = r1 << 5
    ptr32(row)[2] = (item >> 1) + 127
    if ptr32(memory)[41] ^ 31:
        r2 = 1
        while ptr32(memory)[40] >> r2 & 1:
            r2 = r2 + 1
        ptr32(row)[1] = ptr32(row)[1] >> 5 << 5 | r2
        ptr32(memory)[41] = ptr32(memory)[41] + 1
        ptr32(memory)[40] = 1 << r2 | ptr32(memory)[40]
        ptr32(memory + 204)[(1 << r2) * 125613361 >> 27 & 31] = item
    r2 = name
    length_3 = r1
    digest = 0
    while length_3:
        digest = (ptr8(r2)[0] + digest) * ptr32(memory)[13]
        r2 = r2 + 1
        length_3 = length_3 - 1
    r2 = digest >> 16 & ptr32(memory)[9]
    ptr32(row)[5] = ptr32(ptr32(memory)[8] + memory)[r2]
    ptr32(ptr32(memory)[8] + memory)[r2] = item
    while r1:
        r1 = r1 - 1
        ptr8(row + 24)[r1] = ptr8(name)[r1]
        if ptr8(name + r1)[1] < 58 and (not ptr8(name + r1)[0] ^ 58 or not ptr8(name + r1)[0] ^ 123 or (not ptr8(name + r1)[0] ^ 46 and ptr8(name + r1)[1] > 46)):
            ptr32(memory)[42] = ptr32(memory)[42] | 1
    return item
