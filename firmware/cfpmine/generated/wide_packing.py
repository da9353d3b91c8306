# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
PACKER = {'size': 536870912, 'names': 536870916, 'age': 536870920}
PACKER_SIZE = 12
FULL_BUFFER = 512

@micropython.viper
def clear_numbers(r1: int):
    r2 = 0
    r3 = 0
    r2 = ptr32(r1)[36]
    while ptr32(r1)[39] ^ r2:
        item = r2
        r3 = item * 4 + r1
        r2 = ((ptr32(r3)[1] >> 5) + 31 >> 3) * 2 + r2
        ptr32(r3)[0] = 0
    end_ref = ptr32(r1)[22]
    r2 = 1
    while end_ref > r2:
        ref = r2
        r3 = ref * 4 + ptr32(r1)[0] + r1
        r2 = (ptr32(r3)[4] * 4 + 23 >> 2) + r2
        ptr32(r3)[3] = 0

@micropython.viper
def pack_name(r1: int, r2: int, packer_buffer: ptr8) -> int:
    packer = int(packer_buffer)
    if ptr32(packer)[0] >= 512:
        return 0
    row = r2 * 4 + r1
    ptr32(packer)[1] = ptr32(packer)[1] + 1
    ptr32(row)[0] = ptr32(packer)[1]
    r1 = ptr32(row)[1] >> 5
    at = ptr32(packer)[0] + packer + 12
    r2 = r1 << 2
    while r2 >> 7:
        ptr8(at)[0] = r2 & 127 | 128
        r2 = r2 >> 7
        at = at + 1
    ptr8(at)[0] = r2
    r2 = at + 1
    ptr32(packer)[0] = r2 + r1 - packer - 12
    while r1:
        r1 = r1 - 1
        ptr8(r2)[r1] = ptr8(row + 24)[r1]
    return 1

@micropython.viper
def pack_order(r1: int, packer_buffer: ptr8) -> int:
    r3 = 0
    memory = r1
    packer = int(packer_buffer)
    r3 = ptr32(memory)[7] + memory
    listed = 0
    following = ptr32(memory)[36]
    while ptr32(memory)[39] ^ following:
        item = following
        r1 = item * 4 + memory
        following = ((ptr32(r1)[1] >> 5) + 31 >> 3) * 2 + following
        r1 = listed
        row_2 = item * 4 + memory
        while r1:
            before = ptr32(r3)[r1 - 1]
            if not ptr32(before * 4 + memory)[2] > ptr32(row_2)[2]:
                break
            ptr32(r3)[r1] = before
            r1 = r1 - 1
        ptr32(r3)[r1] = item
        listed = int(listed < 127) + listed
    r1 = listed * 4 + r3
    while r3 ^ r1:
        item = ptr32(r3)[0]
        r3 = r3 + 4
        if not ptr32(item * 4 + memory)[0]:
            if not int(pack_name(memory, item, packer)):
                return 0
    return 1

@micropython.viper
def pack_itemset(r1: int, r2: int, itemset_buffer: ptr8, packer_buffer: ptr8) -> int:
    memory = r1
    has_counts = r2
    itemset = int(itemset_buffer)
    packer = int(packer_buffer)
    cells = itemset + 12
    r1 = ptr32(itemset)[2]
    while r1:
        r1 = r1 - 1
        r2 = ptr32(cells)[r1]
        if not ptr32(r2 * 4 + memory)[0]:
            int(pack_name(memory, r2, packer))
    if ptr32(packer)[0] >= 512:
        return 0
    r2 = ptr32(packer)[0] + packer + 12
    r1 = ptr32(itemset)[2] << 2 | 1
    while r1 >> 7:
        ptr8(r2)[0] = r1 & 127 | 128
        r1 = r1 >> 7
        r2 = r2 + 1
    ptr8(r2)[0] = r1
    r1 = r2 + 1
    if has_counts:
        r2 = ptr32(itemset)[0]
        while r2 >> 7:
            ptr8(r1)[0] = r2 & 127 | 128
            r2 = r2 >> 7
            r1 = r1 + 1
        ptr8(r1)[0] = r2
        r1 = r1 + 1
        r2 = ptr32(itemset)[1]
        while r2 >> 7:
            ptr8(r1)[0] = r2 & 127 | 128
            r2 = r2 >> 7
            r1 = r1 + 1
        ptr8(r1)[0] = r2
        r1 = r1 + 1
    cells_2 = itemset + 12
    count_2 = ptr32(itemset)[2]
    while count_2:
        count_2 = count_2 - 1
        r2 = ptr32(cells_2)[count_2]
        r2 = ptr32(r2 * 4 + memory)[0]
        while r2 >> 7:
            ptr8(r1)[0] = r2 & 127 | 128
            r2 = r2 >> 7
            r1 = r1 + 1
        ptr8(r1)[0] = r2
        r1 = r1 + 1
    ptr32(packer)[0] = r1 - packer - 12
    return 1

@micropython.viper
def pack_window(r1: int, scratch_buffer: ptr8, packer_buffer: ptr8) -> int:
    scratch = int(scratch_buffer)
    packer = int(packer_buffer)
    while ptr32(packer)[2] ^ ptr32(r1)[20]:
        if ptr32(packer)[0] >= 512:
            return 0
        age_2 = ptr32(packer)[2] + 1
        slot = ptr32(r1)[19] - age_2
        if slot < 0:
            slot = ptr32(r1)[6] + slot
        line = ptr32(ptr32(r1)[5] + r1)[slot] * 4 + ptr32(r1)[0] + r1
        if ptr32(line)[3]:
            head = age_2 - ptr32(line)[3] << 2 | 2
            if not ptr32(line)[3] ^ ptr32(packer)[2]:
                ref = ptr32(ptr32(r1)[5] + r1)[slot]
                while ptr32(r1)[20] ^ age_2:
                    slot = (slot or ptr32(r1)[6]) - 1
                    if ptr32(ptr32(r1)[5] + r1)[slot] ^ ref:
                        break
                    age_2 = age_2 + 1
                head = age_2 - ptr32(packer)[2] << 2 | 3
            at = ptr32(packer)[0] + packer + 12
            while head >> 7:
                ptr8(at)[0] = head & 127 | 128
                head = head >> 7
                at = at + 1
            ptr8(at)[0] = head
            ptr32(packer)[0] = at - packer - 11
        else:
            ptr32(scratch)[2] = 0
            mask = ptr32(line)[0]
            listed = ptr32(line)[4]
            while mask or listed:
                if mask:
                    bit = -mask & mask
                    mask = mask ^ bit
                    item = ptr32(r1 + 204)[bit * 125613361 >> 27 & 31]
                else:
                    listed = listed - 1
                    item = ptr32(line + 20)[listed]
                ptr32(scratch + 12)[ptr32(scratch)[2]] = item
                ptr32(scratch)[2] = ptr32(scratch)[2] + 1
            if not int(pack_itemset(r1, 0, scratch, packer)):
                return 0
        ptr32(line)[3] = age_2
        ptr32(packer)[2] = age_2
    return 1
