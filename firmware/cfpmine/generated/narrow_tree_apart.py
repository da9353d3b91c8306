# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython

@micropython.viper
def add_line(r1: int, r2: int, r3: int) -> int:
    line = r2 * 4 + ptr32(r1)[0] + r1
    ptr16(line)[2] = r3
    size = 0
    mask = ptr32(line)[0]
    listed = ptr16(line)[6]
    while mask or listed:
        if mask:
            r2 = -mask & mask
            mask = mask ^ r2
            item = ptr16(r1 + 204)[r2 * 125613361 >> 27 & 31]
        else:
            listed = listed - 1
            item = ptr16(line + 14)[listed]
        ptr16(r1)[item] = 1
        items = r1 + 268
        r2 = size
        row = item * 2 + r1
        while r2:
            r3 = ptr16(items)[r2 - 1]
            if not ptr16(r3 * 2 + r1)[2] > ptr16(row)[2]:
                break
            ptr16(items)[r2] = r3
            r2 = r2 - 1
        ptr16(items)[r2] = item
        size = size + 1
    ptr32(r1)[32] = size
    if not ptr32(r1)[32]:
        r3 = 0
    else:
        met_2 = -1
        if ptr32(r1)[27]:
            ptr32(r1)[27] = ptr32(r1)[27] - 1
        elif not ptr32(r1)[29] and ptr32(r1)[3] and (not ptr32(r1)[28]) and (ptr32(r1)[32] <= 31) and (ptr32(r1)[18] * 8 > ptr32(r1)[20]):
            r3 = ptr32(r1)[2] + r1
            r2 = 0
            cells = r1 + 268
            count_2 = ptr32(r1)[32]
            while count_2:
                count_2 = count_2 - 1
                row_2 = ptr16(cells)[count_2] * 2 + r1
                if ptr16(row_2)[1] & 31:
                    ptr16(row_2)[0] = ptr16(row_2)[1] & 31
                else:
                    r2 = r2 + 1
                    while ptr32(line)[0] >> r2 & 1:
                        r2 = r2 + 1
                    ptr16(row_2)[0] = r2
            end_2 = ptr32(r1)[3] >> 3
            start = ptr32(r1)[5] + r1
            at = ptr32(r1)[19] * 2 + start
            stamp_2 = ptr32(r1)[21] + 1
            oldest = stamp_2 - ptr32(r1)[20]
            while stamp_2 ^ oldest:
                if not at ^ start:
                    at = ptr32(r1)[6] * 2 + at
                at = at - 2
                stamp_2 = stamp_2 - 1
                line_2 = ptr16(at)[0] * 4 + ptr32(r1)[0] + r1
                if not ptr16(line_2)[2] ^ stamp_2:
                    itemset = ptr32(line_2)[0] & ptr32(line)[0]
                    if ptr16(line)[6]:
                        r2 = ptr16(line_2)[6] * 2 + line_2 + 14
                        if ptr16(line_2)[6] & 1:
                            r2 = r2 - 2
                            itemset = 1 << ptr16(r1)[ptr16(r2)[0]] | itemset
                        first = line_2 + 14
                        while first ^ r2:
                            r2 = r2 - 4
                            itemset = 1 << ptr16(r1)[ptr16(r2)[0]] | itemset
                            itemset = 1 << ptr16(r1)[ptr16(r2)[1]] | itemset
                        itemset = itemset & -2
                    if not itemset:
                        continue
                    offset = ptr16((itemset * 747796405 >> 21 & ptr32(r1)[4]) + r3)[0]
                    while offset and ptr32(offset + r3)[0] ^ itemset:
                        offset = ptr16(offset + r3)[4]
                    if not offset:
                        offset = end_2
                        stamp_3 = ptr16(line_2)[2]
                        first_2 = (ptr32(r1)[3] >> 3) + r3
                        partner = end_2 + r3
                        untried = itemset
                        while untried:
                            r2 = -untried & untried
                            untried = untried ^ r2
                            if itemset ^ r2:
                                itemset_3 = itemset ^ r2
                                r2 = ptr16((itemset_3 * 747796405 >> 21 & ptr32(r1)[4]) + r3)[0]
                                while r2 and ptr32(r2 + r3)[0] ^ itemset_3:
                                    r2 = ptr16(r2 + r3)[4]
                                if not r2:
                                    r2 = 0
                                    break
                        else:
                            r2 = 1
                        if r2:
                            partner = first_2
                        new = itemset
                        while new:
                            r2 = end_2 + r3
                            bucket = (new * 747796405 >> 21 & ptr32(r1)[4]) + r3
                            ptr32(r2)[0] = new
                            ptr16(r2)[2] = stamp_3
                            ptr16(r2)[3] = 0
                            ptr32(r2)[3] = 0
                            ptr16(r2)[4] = ptr16(bucket)[0]
                            ptr16(bucket)[0] = end_2
                            end_2 = end_2 + 16
                            if not ptr32(r1)[3] ^ end_2:
                                break
                            new = 0
                            while partner ^ first_2:
                                partner = partner - 16
                                common = ptr32(partner)[0] & itemset
                                if common:
                                    r2 = ptr16((common * 747796405 >> 21 & ptr32(r1)[4]) + r3)[0]
                                    while r2 and ptr32(r2 + r3)[0] ^ common:
                                        r2 = ptr16(r2 + r3)[4]
                                    if not r2:
                                        new = common
                                        break
                        if not ptr32(r1)[3] ^ end_2:
                            break
                    ptr16(offset + r3)[3] = ptr16(line_2)[4] - ptr16(line_2)[3] + ptr16(offset + r3)[3] + 32768
            overflowed = int(ptr32(r1)[3] == end_2)
            if not overflowed:
                value = ptr32(r1)[7] + r1
                bottom = value
                cells_2 = r1 + 268
                count_3 = ptr32(r1)[32]
                while count_3:
                    count_3 = count_3 - 1
                    r2 = ptr16(ptr16(cells_2)[count_3] * 2 + r1)[3]
                    value_3 = 0
                    while r2:
                        node = r2 * 12 + r1
                        mark = ptr16(r1)[ptr16(node)[2]]
                        if mark:
                            if ptr16(node)[4]:
                                ptr32(value)[0] = ptr16(node)[4]
                                ptr32(value)[1] = value_3
                                value = value + 8
                            value_3 = 1 << mark | value_3
                            if ptr32(node)[0]:
                                link_3 = r2
                                itemset_5 = value_3
                                r2 = ptr16((itemset_5 * 747796405 >> 21 & ptr32(r1)[4]) + r3)[0]
                                while r2 and ptr32(r2 + r3)[0] ^ itemset_5:
                                    r2 = ptr16(r2 + r3)[4]
                                ptr32(r2 + r3)[3] = link_3
                            r2 = ptr16(node)[3]
                        else:
                            r2 = ptr16(node)[4]
                        if not r2 and value ^ bottom:
                            value = value - 8
                            r2 = ptr32(value)[0]
                            value_3 = ptr32(value)[1]
            r2 = (ptr32(r1)[3] >> 3) + r3
            entry_2 = end_2 + r3
            while entry_2 ^ r2:
                entry_2 = entry_2 - 16
                ptr16((ptr32(entry_2)[0] * 747796405 >> 21 & ptr32(r1)[4]) + r3)[0] = 0
            if overflowed:
                met_2 = -1
            else:
                weighted = 0
                first_4 = (ptr32(r1)[3] >> 3) + r3
                entry_2 = end_2 + r3
                while entry_2 ^ first_4:
                    entry_2 = entry_2 - 16
                    if ptr16(entry_2)[3]:
                        ptr16(entry_2)[5] = weighted
                        weighted = entry_2 - r3
                    if not ptr32(entry_2)[3]:
                        itemset_6 = ptr32(entry_2)[0]
                        r2 = 0
                        cells_3 = r1 + 268
                        end_4 = ptr32(r1)[32] * 2 + cells_3
                        while cells_3 ^ end_4:
                            value_4 = ptr16(cells_3)[0]
                            cells_3 = cells_3 + 2
                            if itemset_6 >> ptr16(r1)[value_4] & 1:
                                row_4 = value_4 * 2 + r1
                                if r2:
                                    slot = r2 * 12 + r1 + 6
                                else:
                                    slot = row_4 + 6
                                r2 = ptr16(slot)[0]
                                while r2:
                                    node_2 = r2 * 12 + r1
                                    other = ptr16(node_2)[2]
                                    if not other ^ value_4:
                                        break
                                    if ptr16(other * 2 + r1)[2] > ptr16(row_4)[2]:
                                        r2 = 0
                                    else:
                                        slot = node_2 + 8
                                        r2 = ptr16(slot)[0]
                                else:
                                    r2 = ptr32(r1)[17]
                                    if r2:
                                        node_3 = r2 * 12 + r1
                                        ptr32(r1)[17] = ptr16(node_3)[5]
                                        ptr32(r1)[18] = ptr32(r1)[18] + 1
                                        ptr16(node_3)[5] = ptr16(row_4)[4]
                                        ptr16(row_4)[4] = r2
                                    if r2:
                                        node_2 = r2 * 12 + r1
                                        ptr16(node_2)[2] = value_4
                                        ptr16(node_2)[4] = ptr16(slot)[0]
                                        ptr16(slot)[0] = r2
                                if not r2:
                                    break
                        if not r2:
                            met_2 = -2
                            break
                        ptr32(entry_2)[3] = r2
                else:
                    met_2 = 0
                    first_5 = (ptr32(r1)[3] >> 3) + r3
                    entry_5 = end_2 + r3
                    while entry_5 ^ first_5:
                        entry_5 = entry_5 - 16
                        met_2 = ptr16(entry_5)[3] + met_2
                        node_4 = ptr32(entry_5)[3] * 12 + r1
                        count_6 = ptr16(node_4)[0]
                        if not count_6:
                            r2 = weighted
                            itemset_7 = ptr32(entry_5)[0]
                            count_6 = 0
                            while r2:
                                r2 = r2 + r3
                                count_6 = int(ptr32(r2)[0] & itemset_7 == itemset_7) * ptr16(r2)[3] + count_6
                                r2 = ptr16(r2)[5]
                        ptr16(node_4)[0] = ptr16(line)[3] + count_6 - 32768
                        if ptr16(entry_5)[2] < ptr16(line)[2]:
                            r2 = ptr16(entry_5)[2]
                        else:
                            r2 = ptr16(line)[2]
                        if ptr16(node_4)[1] < r2:
                            ptr16(node_4)[1] = r2
        if not met_2 ^ -2:
            r3 = 2
        elif met_2 ^ -1:
            if met_2 * 8 >= ptr32(r1)[20]:
                ptr32(r1)[46] = 0
            elif ptr32(r1)[46] ^ 14:
                ptr32(r1)[46] = ptr32(r1)[46] + 1
            ptr32(r1)[27] = 1 << ptr32(r1)[46] >> 4
            r3 = 0
        else:
            r2 = 0
            if not ptr32(r1)[29] or ptr32(r1)[28]:
                value_5 = 0
            else:
                r3 = ptr16(ptr16(r1)[134] * 2 + r1)[3]
                value_5 = 0
                cells_4 = r1 + 268
                end_5 = ptr32(r1)[32] * 2 + cells_4
                while cells_4 ^ end_5:
                    value_6 = ptr16(cells_4)[0]
                    cells_4 = cells_4 + 2
                    while r3 and ptr16(r3 * 12 + r1)[2] ^ value_6:
                        r3 = ptr16(r3 * 12 + r1)[4]
                    if not r3:
                        value_5 = 0
                        break
                    value_5 = ptr32(r3 * 12 + r1)[0]
                    r3 = ptr16(r3 * 12 + r1)[3]
            if not value_5:
                stamp_5 = ptr16(line)[2]
                r2 = 0
                cells_5 = r1 + 268
                end_6 = ptr32(r1)[32] * 2 + cells_5
                while cells_5 ^ end_6:
                    value_7 = ptr16(cells_5)[0]
                    cells_5 = cells_5 + 2
                    slot_2 = value_7 * 2 + r1 + 8
                    while ptr16(slot_2)[0]:
                        r3 = ptr16(slot_2)[0]
                        node_5 = r3 * 12 + r1
                        if ptr16(node_5)[2]:
                            slot_2 = node_5 + 10
                            if not ptr16(node_5)[2] & 1 and (not r2):
                                value_8 = ptr32(r1)[7] + r1
                                bottom_2 = value_8
                                sibling = 0
                                value_12 = 0
                                while 1:
                                    node_6 = r3 * 12 + r1
                                    item_8 = ptr16(node_6)[2] & -2
                                    r2 = value_12
                                    if ptr16(r1)[item_8]:
                                        ptr16(node_6)[2] = item_8 | 1
                                        row_5 = item_8 * 2 + r1
                                        if value_12:
                                            slot_3 = value_12 * 12 + r1 + 6
                                        else:
                                            slot_3 = row_5 + 6
                                        r2 = ptr16(slot_3)[0]
                                        while r2:
                                            r3 = r2 * 12 + r1
                                            other_2 = ptr16(r3)[2] & -2
                                            if not other_2 ^ item_8:
                                                break
                                            if ptr16(other_2 * 2 + r1)[2] > ptr16(row_5)[2]:
                                                r2 = 0
                                            else:
                                                slot_3 = r3 + 8
                                                r2 = ptr16(slot_3)[0]
                                        else:
                                            r2 = ptr32(r1)[17]
                                            if r2:
                                                r3 = r2 * 12 + r1
                                                ptr32(r1)[17] = ptr16(r3)[5]
                                                ptr32(r1)[18] = ptr32(r1)[18] + 1
                                                ptr16(r3)[5] = ptr16(row_5)[4]
                                                ptr16(row_5)[4] = r2
                                            if r2:
                                                r3 = r2 * 12 + r1
                                                if value_12:
                                                    ptr16(r3)[2] = item_8 | 1
                                                else:
                                                    ptr16(r3)[2] = item_8
                                                ptr16(r3)[4] = ptr16(slot_3)[0]
                                                ptr16(slot_3)[0] = r2
                                        if not r2:
                                            r2 = 2
                                            break
                                    if ptr32(node_6)[0]:
                                        r3 = r2 * 12 + r1
                                        if not ptr32(r1)[29]:
                                            if ptr16(node_6)[1] < stamp_5:
                                                stamp_6 = ptr16(node_6)[1]
                                            else:
                                                stamp_6 = stamp_5
                                            if ptr16(r3)[1] < stamp_6:
                                                ptr16(r3)[1] = stamp_6
                                            if ptr16(node_6)[0] > ptr16(r3)[0]:
                                                ptr16(r3)[0] = ptr16(node_6)[0]
                                        elif uint(ptr32(node_6)[0]) > uint(ptr32(r3)[0]):
                                            ptr32(r3)[0] = ptr32(node_6)[0]
                                    if ptr16(node_6)[3]:
                                        if sibling:
                                            ptr32(value_8)[0] = sibling
                                            ptr32(value_8)[1] = value_12
                                            value_8 = value_8 + 8
                                        r3 = ptr16(node_6)[3]
                                        value_12 = r2
                                    elif sibling:
                                        r3 = sibling
                                    elif value_8 ^ bottom_2:
                                        value_8 = value_8 - 8
                                        r3 = ptr32(value_8)[0]
                                        value_12 = ptr32(value_8)[1]
                                    else:
                                        r2 = 0
                                        break
                                    sibling = ptr16(r3 * 12 + r1)[4]
                            ptr16(node_5)[2] = value_7
                        else:
                            ptr16(slot_2)[0] = ptr16(node_5)[5]
                            ptr16(node_5)[5] = ptr32(r1)[17]
                            ptr32(r1)[17] = r3
            r3 = 0
            if not r2:
                r3 = 0
                cells_6 = r1 + 268
                end_7 = ptr32(r1)[32] * 2 + cells_6
                while cells_6 ^ end_7:
                    value_13 = ptr16(cells_6)[0]
                    cells_6 = cells_6 + 2
                    row_6 = value_13 * 2 + r1
                    if r3:
                        slot_4 = r3 * 12 + r1 + 6
                    else:
                        slot_4 = row_6 + 6
                    r3 = ptr16(slot_4)[0]
                    while r3:
                        r2 = r3 * 12 + r1
                        other_3 = ptr16(r2)[2]
                        if not other_3 ^ value_13:
                            break
                        if ptr16(other_3 * 2 + r1)[2] > ptr16(row_6)[2]:
                            r3 = 0
                        else:
                            slot_4 = r2 + 8
                            r3 = ptr16(slot_4)[0]
                    else:
                        r3 = ptr32(r1)[17]
                        if r3:
                            r2 = r3 * 12 + r1
                            ptr32(r1)[17] = ptr16(r2)[5]
                            ptr32(r1)[18] = ptr32(r1)[18] + 1
                            ptr16(r2)[5] = ptr16(row_6)[4]
                            ptr16(row_6)[4] = r3
                        if r3:
                            r2 = r3 * 12 + r1
                            ptr16(r2)[2] = value_13
                            ptr16(r2)[4] = ptr16(slot_4)[0]
                            ptr16(slot_4)[0] = r3
                    if not r3:
                        break
            if not r3:
                r3 = 2
            else:
                r2 = r3 * 12 + r1
                if not ptr32(r1)[29]:
                    if ptr16(line)[2] > ptr16(r2)[1]:
                        ptr16(r2)[1] = ptr16(line)[2]
                elif not ptr32(r2)[0]:
                    ptr32(r2)[0] = ptr32(r1)[47] << 8 | ptr32(r1)[48]
                change = (ptr16(line)[3] - 32768) * ptr32(r1)[30]
                r2 = ptr32(r1)[7] + r1
                bottom_3 = r2
                cells_7 = r1 + 268
                count_10 = ptr32(r1)[32]
                while count_10:
                    count_10 = count_10 - 1
                    value_15 = ptr16(ptr16(cells_7)[count_10] * 2 + r1)[3]
                    value_16 = 0
                    while value_15:
                        r3 = value_15 * 12 + r1
                        mark_2 = ptr16(r1)[ptr16(r3)[2]]
                        if mark_2:
                            if ptr16(r3)[4]:
                                ptr32(r2)[0] = ptr16(r3)[4]
                                ptr32(r2)[1] = value_16
                                r2 = r2 + 8
                            value_16 = 1 << mark_2 | value_16
                            if ptr32(r3)[0]:
                                _link = value_15
                                _itemset = value_16
                                ptr32(r3)[0] = ptr32(r3)[0] + change
                            value_15 = ptr16(r3)[3]
                        else:
                            value_15 = ptr16(r3)[4]
                        if not value_15 and bottom_3 ^ r2:
                            r2 = r2 - 8
                            value_15 = ptr32(r2)[0]
                            value_16 = ptr32(r2)[1]
                r3 = 0
            ptr32(r1)[28] = int(r3 != 0)
    items_2 = r1 + 268
    r2 = ptr32(r1)[32]
    while r2:
        r2 = r2 - 1
        ptr16(r1)[ptr16(items_2)[r2]] = 0
    if r3:
        ptr16(line)[2] = 0
    else:
        ptr16(line)[3] = 32768
    return r3
