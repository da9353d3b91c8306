# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from .wide_core_apart import *
DONE = 0
DUE = 1
TREE_FULL = 2
LINES_FULL = 3
NAMES_FULL = 4
UNFINISHED = 5
COMMAND = 6
NOT_TEXT = 7
LONG_NAME = 8
MANY_ITEMS = 9
LONG_LINE = 10
PAUSED = 0
ENDED = -1
CFP_MINE = 0
LC_CLOSTREAM = 1
NO_TREE = 2
FIRST_REF = 1
RAW_SEEN = 1
RAW_EXPLAINED = 2
WIRE = b'\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x02\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01'
LISTED = b'\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00'
LF = 10
CELL = 4
HEADER = {'lines_at': 536870912, 'last_ref': 536870916, 'workspace_at': 536870920, 'table_size': 536870924, 'bucket_mask': 536870928, 'ring_at': 536870932, 'window': 536870936, 'stack_at': 536870940, 'name_buckets_at': 536870944, 'name_bucket_mask': 536870948, 'line_buckets_at': 536870952, 'line_bucket_mask': 536870956, 'line_bucket_shift': 536870960, 'hash_key': 536870964, 'least_word_text': 536870968, 'max_items': 536870972, 'max_line': 536870976, 'node_count': 536870984, 'held': 536870992, 'newest_stamp': 536870996, 'draft_ref': 536871000, 'draft_count': 536871004, 'longest': 536871008, 'quota': 536871012, 'cursor': 536871016, 'mode': 536871028, 'count_unit': 536871032, 'stepped': 536871036, 'last_item': 536871044, 'ranks_at': 536871048, 'touched_at': 536871052, 'first_item': 536871056, 'max_name': 536871060, 'levels_at': 536871064, 'next_item': 536871068, 'looks_raw': 536871080, 'unreadable': 536871084, 'first_link': 536871088, 'error': 536871100, 'span': 536871108}
HEADER_SIZE = 332
FRAME_SIZE = 8
NODE_SIZE = 20
LINE_SIZE = 20
ROW_SIZE = 24
ITEMSET_ITEMS = 3
LEAST_STACK = 512
ROW_SPACING = 3
BUCKET_SHARE = 3

@micropython.viper
def read_lines(r1: int, r2: int, r3: int, text_buffer: ptr8, syntax_buffer: ptr8) -> int:
    memory = r1
    r1 = r2
    stop = r3
    text = int(text_buffer)
    syntax = int(syntax_buffer)
    r1 = text + r1
    end = text + stop
    while end ^ r1 and (not (not ptr8(end - 1)[0] ^ 10 or not ptr8(end - 1)[0] ^ 13)):
        end = end - 1
    result_14 = 0
    ref_3 = 0
    period = 0
    while end ^ r1 and ptr32(memory)[25] and (not result_14):
        if not period or end - r1 < period:
            r2 = 0
        else:
            r2 = r1
            other = r1 - period
            if ptr32(memory)[14] > period:
                r3 = period
                while r3:
                    r3 = r3 - 1
                    if ptr8(other)[r3] ^ ptr8(r2)[r3]:
                        r2 = 1
                        break
                else:
                    r2 = 0
            else:
                distance = other - r2
                r3 = period + r2 - 4
                while r2 < r3:
                    if ptr32(distance + r2)[0] ^ ptr32(r2)[0]:
                        r2 = 1
                        break
                    r2 = r2 + 4
                else:
                    r2 = ptr32(distance + r3)[0] ^ ptr32(r3)[0]
            r2 = int(r2 == 0)
        if not r2:
            line_start = r1
            if not ptr8(r1)[0] ^ 35 and ptr8(syntax)[256]:
                while ptr8(syntax)[ptr8(r1)[0]] ^ 2:
                    r1 = r1 + 1
            while not ptr8(syntax)[ptr8(r1)[0]] ^ 1:
                r1 = r1 + 1
            if not ptr8(syntax)[ptr8(r1)[0]] ^ 2 and r1 - line_start <= ptr32(memory)[16]:
                r1 = r1 + 1
                period = (r1 - line_start if period else 0) + period
                continue
            r3 = r1
            if ptr32(memory)[22] > ptr32(memory)[1]:
                result_14 = 3
                r1 = line_start
                ref_3 = 0
            elif not ptr8(line_start)[0] ^ 33 and ptr8(syntax)[256]:
                result_14 = 6
                r1 = line_start
                ref_3 = 0
            else:
                if not ptr8(r3)[0] ^ 45 and ptr8(syntax)[256]:
                    r1 = r3 + 1
                    while not ptr8(syntax)[ptr8(r1)[0]] ^ 1:
                        r1 = r1 + 1
                    if not ptr8(syntax)[ptr8(r1)[0]] ^ 2:
                        r3 = r1
                draft = ptr32(memory)[22] * 4 + ptr32(memory)[0] + memory
                value = ptr32(draft)[0]
                value_2 = ptr32(draft)[4]
                value_3 = ptr32(memory)[23]
                r2 = draft + 20
                r1 = value_2
                while r1:
                    r1 = r1 - 1
                    ptr32(ptr32(r2)[r1] * 4 + memory)[0] = 1
                while ptr8(syntax)[ptr8(r3)[0]] ^ 2:
                    name = r3
                    r1 = 0
                    while not ptr8(syntax)[ptr8(r3)[0]]:
                        r1 = (ptr8(r3)[0] + r1) * ptr32(memory)[13]
                        r3 = r3 + 1
                    length_2 = r3 - name
                    item_2 = ptr32(ptr32(memory)[8] + memory)[r1 >> 16 & ptr32(memory)[9]]
                    while item_2:
                        row = item_2 * 4 + memory
                        if not ptr32(row)[1] >> 5 ^ length_2:
                            r1 = row + 24
                            if ptr32(memory)[14] > length_2:
                                r2 = length_2
                                while r2:
                                    r2 = r2 - 1
                                    if ptr8(name)[r2] ^ ptr8(r1)[r2]:
                                        r1 = 1
                                        break
                                else:
                                    r1 = 0
                            else:
                                distance_2 = name - r1
                                r2 = length_2 + r1 - 4
                                while r1 < r2:
                                    if ptr32(distance_2 + r1)[0] ^ ptr32(r1)[0]:
                                        r1 = 1
                                        break
                                    r1 = r1 + 4
                                else:
                                    r1 = ptr32(distance_2 + r2)[0] ^ ptr32(r2)[0]
                            if not r1:
                                break
                        item_2 = ptr32(row)[5]
                    if not item_2:
                        item_2 = int(new_item(memory, r3 - name, name))
                        if item_2 < 0:
                            result_14 = -item_2
                            break
                    r1 = item_2 * 4 + memory
                    r2 = ptr32(r1)[1] & 31
                    if r2:
                        ptr32(memory)[23] = (~ptr32(draft)[0] >> r2 & 1) + ptr32(memory)[23]
                        ptr32(draft)[0] = 1 << r2 | ptr32(draft)[0]
                    elif not ptr32(r1)[0]:
                        ptr32(r1)[0] = 1
                        ptr32(draft + 20)[ptr32(draft)[4]] = item_2
                        ptr32(draft)[4] = ptr32(draft)[4] + 1
                        ptr32(memory)[23] = ptr32(memory)[23] + 1
                    if ptr32(memory)[23] > ptr32(memory)[15]:
                        result_14 = 9
                        break
                    while not ptr8(syntax)[ptr8(r3)[0]] ^ 1:
                        r3 = r3 + 1
                else:
                    result_14 = 0
                if r3 - line_start > ptr32(memory)[16]:
                    result_14 = 10
                ref_3 = 0
                if not result_14 and (not ptr32(memory)[31]):
                    draft_2 = draft
                    digest_2 = ptr32(draft_2)[0]
                    cells = draft_2 + 20
                    r1 = ptr32(draft_2)[4]
                    while r1:
                        r1 = r1 - 1
                        r2 = ptr32(cells)[r1]
                        digest_2 = r2 * r2 + digest_2
                    bucket = ptr32(memory)[13] * digest_2 >> ptr32(memory)[12] & ptr32(memory)[11]
                    ref_3 = ptr32(ptr32(memory)[10] + memory)[bucket]
                    while ref_3:
                        r2 = ref_3 * 4 + ptr32(memory)[0] + memory
                        if not ptr32(draft_2)[0] ^ ptr32(r2)[0] | ptr32(draft_2)[4] ^ ptr32(r2)[4]:
                            cells_2 = r2 + 20
                            r1 = ptr32(r2)[4]
                            while r1:
                                r1 = r1 - 1
                                if not ptr32(ptr32(cells_2)[r1] * 4 + memory)[0]:
                                    r1 = 0
                                    break
                            else:
                                r1 = 1
                            if r1:
                                break
                        ref_3 = ptr32(r2)[3]
                    r2 = draft_2 + 20
                    r1 = ptr32(draft_2)[4]
                    while r1:
                        r1 = r1 - 1
                        ptr32(ptr32(r2)[r1] * 4 + memory)[0] = 0
                    if not ref_3:
                        ref_3 = ptr32(memory)[22]
                        ptr16(draft_2)[2] = 0
                        ptr32(draft_2)[2] = 0
                        ptr16(draft_2)[3] = 32768
                        ptr32(draft_2)[3] = ptr32(ptr32(memory)[10] + memory)[bucket]
                        ptr32(ptr32(memory)[10] + memory)[bucket] = ref_3
                        ptr32(memory)[22] = (ptr32(draft_2)[4] * 4 + 23 >> 2) + ref_3
                        if ptr32(memory)[23] > ptr32(memory)[24]:
                            ptr32(memory)[24] = ptr32(memory)[23]
                        draft_2 = ptr32(memory)[22] * 4 + ptr32(memory)[0] + memory
                    ptr32(draft_2)[0] = 0
                    ptr32(draft_2)[4] = 0
                    ptr32(memory)[23] = 0
                else:
                    r2 = draft + 20
                    r1 = ptr32(draft)[4]
                    while r1:
                        r1 = r1 - 1
                        ptr32(ptr32(r2)[r1] * 4 + memory)[0] = 0
                if result_14:
                    ptr32(draft)[0] = value
                    ptr32(draft)[4] = value_2
                    ptr32(memory)[23] = value_3
                    r1 = line_start
                    ref_3 = 0
                else:
                    result_14 = 0
                    r1 = r3 + 1
            if result_14 or ptr32(memory)[31]:
                continue
            period = r1 - line_start
        else:
            r1 = period + r1
        ptr32(memory)[25] = ptr32(memory)[25] - 1
        line_2 = ref_3 * 4 + ptr32(memory)[0] + memory
        ptr32(line_2)[2] = ptr32(line_2)[2] + 1
        r3 = ptr32(memory)[19]
        r2 = ptr32(ptr32(memory)[5] + memory)[r3]
        ptr32(ptr32(memory)[5] + memory)[r3] = ref_3
        if r3 + 1 ^ ptr32(memory)[6]:
            ptr32(memory)[19] = r3 + 1
        else:
            ptr32(memory)[19] = 0
        if r2:
            ptr32(r2 * 4 + ptr32(memory)[0] + memory)[2] = ptr32(r2 * 4 + ptr32(memory)[0] + memory)[2] - 1
        else:
            ptr32(memory)[20] = ptr32(memory)[20] + 1
        if not ptr32(memory)[29] ^ 2:
            result_14 = 0
        else:
            ptr16(line_2)[3] = ptr16(line_2)[3] + 1
            if not ptr32(memory)[29]:
                ptr32(memory)[21] = ptr32(memory)[21] + 1
                if r2:
                    r3 = r2 * 4 + ptr32(memory)[0] + memory
                    ptr16(r3)[3] = ptr16(r3)[3] - 1
                    if not ptr32(memory)[21] - ptr32(memory)[6] ^ ptr16(r3)[2]:
                        if not ptr32(r3)[2]:
                            sweep_line(memory, r2, ptr16(r3)[2])
                            ptr16(r3)[2] = 0
                        elif not ptr32(ptr32(memory)[5] + memory)[ptr32(memory)[19]] ^ r2:
                            ptr16(r3)[2] = ptr16(r3)[2] + 1
                        else:
                            int(add_at_latest(memory, r2))
            if ptr16(line_2)[2]:
                result_14 = 0
            else:
                result_14 = int(add_line(memory, ref_3, ptr32(memory)[21]))
    ptr32(memory)[26] = r1 - text
    if result_14:
        return result_14
    if not ptr32(memory)[25] or not ptr32(memory)[42] ^ 1:
        return 1
    return 0 if not text + stop ^ r1 else 5

@micropython.viper
def find_line_end(r1: int, r2: int, text_buffer: ptr8) -> int:
    stop = r2
    r2 = int(text_buffer)
    while stop ^ r1 and (not (not ptr8(r2)[r1] ^ 10 or not ptr8(r2)[r1] ^ 13)):
        r1 = r1 + 1
    return r1

@micropython.viper
def list_name(r1: int, r2: int, r3: int, name_buffer: ptr8, text_buffer: ptr8) -> int:
    at = r1
    stop = r2
    r2 = r3
    r3 = int(name_buffer)
    text = int(text_buffer)
    while r2 >= 0:
        r1 = ptr8(r3)[0]
        r3 = r3 + 1
        if r1 >> 6 ^ 2:
            r2 = r2 - 1
        if r2 < 0:
            r1 = 31
        elif r1 <= 31:
            r1 = 1
        if at < stop:
            ptr8(text)[at] = r1
        at = at + 1
    return at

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

@micropython.viper
def restart_lines(r1: int, r2: int):
    r3 = 0
    r3 = r1
    owed = r2
    end_ref = ptr32(r3)[22]
    r2 = 1
    while end_ref > r2:
        ref = r2
        r1 = ref * 4 + ptr32(r3)[0] + r3
        r2 = (ptr32(r1)[4] * 4 + 23 >> 2) + r2
        ptr16(r1)[2] = 0
        ptr16(r1)[3] = ptr32(r1)[2] * owed + 32768
    ptr32(r3)[21] = ptr32(r3)[20] + 1

@micropython.viper
def shorten_window(r1: int, r2: int):
    r3 = 0
    r3 = r2
    while ptr32(r1)[20] > r3:
        r2 = ptr32(r1)[19] - ptr32(r1)[20]
        if r2 < 0:
            r2 = ptr32(r1)[6] + r2
        ptr32(ptr32(ptr32(r1)[5] + r1)[r2] * 4 + ptr32(r1)[0] + r1)[2] = ptr32(ptr32(ptr32(r1)[5] + r1)[r2] * 4 + ptr32(r1)[0] + r1)[2] - 1
        ptr32(ptr32(r1)[5] + r1)[r2] = 0
        ptr32(r1)[20] = ptr32(r1)[20] - 1
    if not r3:
        ptr32(r1)[19] = 0
