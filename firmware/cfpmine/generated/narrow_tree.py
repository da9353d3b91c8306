# Generated from firmware/kernels by `make kernels`. Read and change the source there, not this.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
import micropython
from .narrow_tree_apart import *
from . import narrow_core
narrow_core.LOSSY_UNIT = 256
narrow_core.add_line = add_line

@micropython.viper
def sweep_line(r1: int, r2: int, r3: int):
    memory = r1
    r1 = r2
    expired = r3
    line = r1 * 4 + ptr32(memory)[0] + memory
    change = (ptr16(line)[3] - 32768) * ptr32(memory)[30]
    ptr16(line)[3] = 32768
    size = 0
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
        ptr16(r3 * 2 + memory)[0] = 1
        ptr16(memory + 268)[size] = r3
        size = size + 1
    ptr32(memory)[32] = size
    cells = memory + 268
    count_2 = ptr32(memory)[32]
    while count_2:
        count_2 = count_2 - 1
        r2 = ptr16(cells)[count_2] * 2 + memory + 6
        r3 = ptr32(memory)[7] + memory
        bottom = r3
        while 1:
            r1 = ptr16(r2)[0]
            while r1:
                r1 = r1 * 12 + memory
                if not ptr16(ptr16(r1)[2] * 2 + memory)[0]:
                    r2 = r1 + 8
                else:
                    if ptr32(r1)[0]:
                        if ptr16(r1)[1] > expired:
                            ptr32(r1)[0] = ptr32(r1)[0] + change
                        else:
                            ptr32(r1)[0] = 0
                    if not ptr32(r1)[0] or ptr16(r1)[4]:
                        ptr32(r3)[0] = r2 - memory
                        r3 = r3 + 8
                    r2 = r1 + 6
                r1 = ptr16(r2)[0]
            if not bottom ^ r3:
                break
            r3 = r3 - 8
            r2 = ptr32(r3)[0] + memory
            r1 = ptr16(r2)[0] * 12 + memory
            if ptr32(r1)[0] | ptr16(r1)[3]:
                r2 = r1 + 8
            else:
                ptr16(r2)[0] = ptr16(r1)[4]
                ptr16(r1)[2] = 0
                ptr32(memory)[18] = ptr32(memory)[18] - 1
    r2 = memory + 268
    r1 = ptr32(memory)[32]
    while r1:
        r1 = r1 - 1
        ptr16(ptr16(r2)[r1] * 2 + memory)[0] = 0
narrow_core.sweep_line = sweep_line

@micropython.viper
def add_at_latest(r1: int, r2: int) -> int:
    r3 = 0
    ref = r2
    r3 = ptr32(r1)[21]
    if not ptr32(r1)[29]:
        r2 = ptr32(r1)[19]
        while 1:
            r2 = (r2 or ptr32(r1)[6]) - 1
            if not ptr16(ptr32(r1)[5] + r1)[r2] ^ ref:
                break
            r3 = r3 - 1
    return int(add_line(r1, ref, r3))
narrow_core.add_at_latest = add_at_latest

@micropython.viper
def next_to_add(r1: int, r2: int) -> int:
    r3 = 0
    r3 = r1
    r1 = r2
    while ptr32(r3)[22] ^ r1:
        r2 = r1 * 4 + ptr32(r3)[0] + r3
        if ptr16(r2)[3] - 32768 and (not ptr16(r2)[2]):
            return r1
        r1 = (ptr16(r2)[6] * 2 + 17 >> 2) + r1
    return 0
narrow_core.next_to_add = next_to_add

@micropython.viper
def settle_lines(r1: int):
    r2 = 0
    r3 = 0
    r2 = r1
    end_ref = ptr32(r2)[22]
    r3 = 1
    while end_ref > r3:
        ref = r3
        r1 = ref * 4 + ptr32(r2)[0] + r2
        r3 = (ptr16(r1)[6] * 2 + 17 >> 2) + r3
        if ptr16(r1)[3] - 32768 and ptr16(r1)[2]:
            sweep_line(r2, ref, -1)
narrow_core.settle_lines = settle_lines

@micropython.viper
def begin_adjustment(r1: int) -> int:
    r2 = 0
    r3 = 0
    r2 = r1
    path = ptr32(r2)[7] + r2
    ptr16(path)[0] = 0
    r3 = int(next_closed(r2, 1, path))
    while r3:
        if r3 >> 15:
            r3 = (r3 >> 9) + 32768
        cells = path + 2
        r1 = ptr16(path)[0]
        while r1:
            r1 = r1 - 1
            row = ptr16(ptr16(cells)[r1] * 12 + r2)[2] * 2 + r2
            if ptr16(row)[0] < r3:
                ptr16(row)[0] = r3
        r3 = int(next_closed(r2, 1, path))
    listed = 0
    following = ptr32(r2)[36]
    while ptr32(r2)[39] ^ following:
        item = following
        r1 = item * 2 + r2
        following = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + following
        items = ptr32(r2)[7] + r2
        r1 = listed
        row_3 = item * 2 + r2
        while r1:
            r3 = ptr16(items)[r1 - 1]
            if not ptr16(r3 * 2 + r2)[2] > ptr16(row_3)[2]:
                break
            ptr16(items)[r1] = r3
            r1 = r1 - 1
        ptr16(items)[r1] = item
        listed = int(listed < 127) + listed
    r3 = listed
    cells_2 = ptr32(r2)[7] + r2
    r1 = listed
    while r1:
        r1 = r1 - 1
        item = ptr16(cells_2)[r1]
        r3 = r3 - 1
        ptr16(item * 2 + r2)[2] = r3
    return listed
narrow_core.begin_adjustment = begin_adjustment

@micropython.viper
def lift_item(r1: int, r2: int):
    r3 = 0
    order = ptr32(r1)[7] + r1
    best = r2
    fewest = ptr32(r1)[18]
    while r2 and ptr16(r1)[ptr16(order)[r2 - 1]] < ptr16(r1)[ptr16(order)[r2]]:
        r3 = ptr32(r1)[45] - ptr32(r1)[44] - ptr32(r1)[18]
        if ptr32(r1)[18] > r3 and int(swap_items(r1, r2, 1)) > r3:
            break
        int(swap_items(r1, r2, 0))
        r2 = r2 - 1
        if ptr32(r1)[18] <= fewest:
            fewest = ptr32(r1)[18]
            best = r2
    while best ^ r2:
        r2 = r2 + 1
        int(swap_items(r1, r2, 0))
narrow_core.lift_item = lift_item

@micropython.viper
def end_adjustment(r1: int):
    r2 = 0
    r3 = 0
    r3 = r1
    r1 = ptr32(r3)[36]
    while ptr32(r3)[39] ^ r1:
        item = r1
        r2 = item * 2 + r3
        r1 = ((ptr16(r2)[1] >> 5) + 15 >> 2) * 2 + r1
        ptr16(r2)[0] = 0
narrow_core.end_adjustment = end_adjustment

@micropython.viper
def swap_items(r1: int, r2: int, r3: int) -> int:
    rank = r2
    dry_run = r3
    order = ptr32(r1)[7] + r1
    value = ptr16(order)[rank - 1]
    value_2 = ptr16(order)[rank]
    value_3 = value * 2 + r1
    value_4 = value_2 * 2 + r1
    needed = 0
    changed = 0
    link = ptr16(value_3)[4]
    while link:
        node = link * 12 + r1
        if ptr16(node)[3] and (not ptr16(ptr16(node)[3] * 12 + r1)[2] ^ value_2):
            below = ptr16(node)[3]
        else:
            below = 0
        if not ptr16(value_3)[3] ^ link:
            r2 = ptr16(value_4)[3]
        elif ptr16(node)[4] and (not ptr16(ptr16(node)[4] * 12 + r1)[2] ^ value_2):
            r2 = ptr16(node)[4]
        else:
            r2 = 0
        if below:
            other_children = ptr16(below * 12 + r1)[4]
        else:
            other_children = ptr16(node)[3]
        if dry_run:
            if below and (not r2) and ptr32(node)[0] | other_children:
                needed = needed + 1
        elif below | r2:
            changed = 1
            r3 = link * 12 + r1
            a_value = ptr32(r3)[0]
            ptr16(r3)[2] = value_2
            ptr32(r3)[0] = 0
            ptr16(r3)[3] = 0
            value_7 = ptr16(r3)[4]
            if r2:
                other = r2 * 12 + r1
                value_5 = ptr32(other)[0]
                value_6 = ptr16(other)[3]
                value_7 = ptr16(other)[4]
                ptr32(r3)[0] = value_5
                ptr16(r3)[3] = value_6
            if below:
                child = below * 12 + r1
                value_9 = ptr16(r3)[3]
                ptr16(child)[2] = value
                ptr16(child)[4] = value_9
                ptr16(r3)[3] = below
            if a_value | other_children and (not r2):
                row = value_2 * 2 + r1
                r2 = ptr32(r1)[17]
                if r2:
                    node_3 = r2 * 12 + r1
                    ptr32(r1)[17] = ptr16(node_3)[5]
                    ptr32(r1)[18] = ptr32(r1)[18] + 1
                    ptr16(node_3)[5] = ptr16(row)[4]
                    ptr16(row)[4] = r2
            if r2:
                node_4 = r2 * 12 + r1
                value_13 = value_7
                ptr32(node_4)[0] = a_value
                ptr16(node_4)[2] = value
                ptr16(node_4)[3] = other_children
                ptr16(node_4)[4] = value_13
                if a_value | other_children:
                    value_7 = r2
                else:
                    ptr16(node_4)[2] = 0
                    ptr32(r1)[18] = ptr32(r1)[18] - 1
            if not ptr16(value * 2 + r1)[3] ^ link:
                ptr16(value_2 * 2 + r1)[3] = link
                ptr16(value * 2 + r1)[3] = value_7
            else:
                ptr16(r3)[4] = value_7
        link = ptr16(node)[5]
    if not dry_run:
        ptr16(order)[rank - 1] = value_2
        ptr16(order)[rank] = value
        r2 = rank - 1
        ptr16(value_3)[2] = rank
        ptr16(value_4)[2] = r2
        if changed:
            r3 = ptr16(value_3)[4]
            value_21 = ptr16(value_4)[4]
            ptr16(value_3)[4] = 0
            ptr16(value_4)[4] = 0
            while value_21 | r3:
                if not r3:
                    r3 = value_21
                    value_21 = 0
                r2 = r3 * 12 + r1
                following_2 = ptr16(r2)[5]
                if ptr16(r2)[2]:
                    row_2 = ptr16(r2)[2] * 2 + r1
                    ptr16(r2)[5] = ptr16(row_2)[4]
                    ptr16(row_2)[4] = r3
                else:
                    ptr16(r2)[5] = ptr32(r1)[17]
                    ptr32(r1)[17] = r3
                r3 = following_2
    return needed
narrow_core.swap_items = swap_items

@micropython.viper
def begin_lossy(r1: int):
    r2 = 0
    r3 = 0
    r3 = r1
    ptr32(r3)[47] = 0
    ptr32(r3)[48] = 1
    r1 = ptr32(r3)[44]
    while ptr32(r3)[45] ^ r1:
        r2 = r1 * 12 + r3
        if ptr32(r2)[0]:
            ptr32(r2)[0] = ptr16(r2)[0] << 8 | 1
        r1 = r1 + 1
narrow_core.begin_lossy = begin_lossy

@micropython.viper
def prune_tree(r1: int, r2: int):
    r3 = 0
    memory = r1
    error = r2
    is_lossy = int(ptr32(memory)[29] != 0)
    following = ptr32(memory)[36]
    while ptr32(memory)[39] ^ following:
        r2 = following
        r1 = r2 * 2 + memory
        following = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + following
        r2 = r1 + 6
        r3 = ptr32(memory)[7] + memory
        bottom = r3
        while 1:
            r1 = ptr16(r2)[0]
            while r1:
                r1 = r1 * 12 + memory
                if is_lossy and ptr16(r1)[1] << 8 | ptr16(r1)[0] >> 8 <= error:
                    ptr32(r1)[0] = 0
                if not ptr32(r1)[0] or ptr16(r1)[4]:
                    ptr32(r3)[0] = r2 - memory
                    r3 = r3 + 8
                r2 = r1 + 6
                r1 = ptr16(r2)[0]
            if not bottom ^ r3:
                break
            r3 = r3 - 8
            r2 = ptr32(r3)[0] + memory
            r1 = ptr16(r2)[0] * 12 + memory
            if ptr32(r1)[0] | ptr16(r1)[3]:
                r2 = r1 + 8
            else:
                ptr16(r2)[0] = ptr16(r1)[4]
                ptr16(r1)[2] = 0
                ptr32(memory)[18] = ptr32(memory)[18] - 1
    if is_lossy:
        ptr32(memory)[47] = error
        while 1:
            r1 = ptr32(memory)[48]
            r1 = r1 - 1
            if not r1 < 16:
                r1 = (r1 & 7 | 8) << (r1 >> 3) - 1
            if not ptr32(memory)[47] > r1:
                r1 = ptr32(memory)[47]
            if not error ^ r1:
                break
            ptr32(memory)[48] = ptr32(memory)[48] + 1
        r3 = ptr32(memory)[22]
        r1 = 1
        while r1 < r3:
            ref = r1
            r2 = ref * 4 + ptr32(memory)[0] + memory
            r1 = (ptr16(r2)[6] * 2 + 17 >> 2) + r1
            ptr16(r2)[2] = 0
narrow_core.prune_tree = prune_tree

@micropython.viper
def next_closed(r1: int, r2: int, path_buffer: ptr8) -> int:
    memory = r1
    min_count = r2
    path = int(path_buffer)
    r1 = ptr16(path)[0]
    if r1:
        link = ptr16(ptr16(path + 2)[r1 - 1] * 12 + memory)[3]
    else:
        link = 0
    item = ptr32(memory)[36]
    while 1:
        if link:
            r2 = link * 12 + memory
            ptr16(path + 2)[r1] = link
            r1 = r1 + 1
            if not ptr32(memory)[29]:
                count = ptr16(r2)[0]
            else:
                count = ptr16(r2)[1] << 8 | ptr16(r2)[0] >> 8
            if count >= min_count:
                ptr16(path)[0] = r1
                return count
            if count:
                link = 0
            else:
                link = ptr16(r2)[3]
        elif r1:
            r1 = r1 - 1
            r2 = ptr16(path + 2)[r1] * 12 + memory
            link = ptr16(r2)[4]
            if not r1:
                item = ((ptr16(ptr16(r2)[2] * 2 + memory)[1] >> 5) + 15 >> 2) * 2 + ptr16(r2)[2]
        elif ptr32(memory)[39] ^ item:
            link = ptr16(item * 2 + memory)[3]
            item = ((ptr16(item * 2 + memory)[1] >> 5) + 15 >> 2) * 2 + item
        else:
            return 0
narrow_core.next_closed = next_closed

@micropython.viper
def pack_nodes(r1: int, r2: int):
    r3 = 0
    r3 = r1
    past = r2
    end = ptr32(r3)[44] + ptr32(r3)[18]
    r1 = ptr32(r3)[44]
    end_2 = ptr32(r3)[45]
    while end_2 ^ end:
        end_2 = end_2 - 1
        r2 = end_2 * 12 + r3
        if ptr16(r2)[2]:
            while ptr16(r1 * 12 + r3)[2]:
                r1 = r1 + 1
            moved = r1 * 12 + r3
            value = ptr32(r2)[0]
            value_2 = ptr16(r2)[2]
            ptr32(moved)[0] = value
            ptr16(moved)[2] = value_2
            value_3 = ptr16(r2)[3]
            value_4 = ptr16(r2)[4]
            ptr16(moved)[3] = value_3
            ptr16(moved)[4] = value_4
            ptr16(r2)[5] = r1
    r2 = ptr32(r3)[36]
    while ptr32(r3)[39] ^ r2:
        item = r2
        r1 = item * 2 + r3
        r2 = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + r2
        if ptr16(r1)[3] < end:
            ptr16(r1)[3] = ptr16(r1)[3]
        else:
            ptr16(r1)[3] = ptr16(ptr16(r1)[3] * 12 + r3)[5]
    first = ptr32(r3)[44]
    r2 = end
    while first ^ r2:
        r2 = r2 - 1
        r1 = r2 * 12 + r3
        if ptr16(r1)[3] < end:
            ptr16(r1)[3] = ptr16(r1)[3]
        else:
            ptr16(r1)[3] = ptr16(ptr16(r1)[3] * 12 + r3)[5]
        if ptr16(r1)[4] < end:
            ptr16(r1)[4] = ptr16(r1)[4]
        else:
            ptr16(r1)[4] = ptr16(ptr16(r1)[4] * 12 + r3)[5]
        ptr16(r3)[ptr16(r1)[2]] = 1
        if past and ptr16(r1)[1]:
            if ptr16(r1)[1] > past:
                ptr16(r1)[1] = ptr16(r1)[1] - past
            else:
                ptr16(r1)[1] = 1
    ptr32(r3)[45] = end
narrow_core.pack_nodes = pack_nodes

@micropython.viper
def renumber_nodes(r1: int):
    r2 = 0
    r3 = 0
    r3 = r1
    first = ptr32(r3)[44]
    r1 = ptr32(r3)[45]
    while first ^ r1:
        r1 = r1 - 1
        r2 = r1 * 12 + r3
        ptr16(r2)[2] = ptr16(r3)[ptr16(r2)[2]]
narrow_core.renumber_nodes = renumber_nodes

@micropython.viper
def link_nodes(r1: int, r2: int, r3: int):
    memory = r1
    first = r2
    end = r3
    r3 = first - ptr32(memory)[44]
    ptr32(memory)[44] = first
    ptr32(memory)[45] = end
    r2 = ptr32(memory)[36]
    while ptr32(memory)[39] ^ r2:
        item = r2
        r1 = item * 2 + memory
        r2 = ((ptr16(r1)[1] >> 5) + 15 >> 2) * 2 + r2
        if ptr16(r1)[3]:
            ptr16(r1)[3] = ptr16(r1)[3] + r3
        else:
            ptr16(r1)[3] = 0
        ptr16(r1)[4] = 0
    r2 = ptr32(memory)[18] + first
    while first ^ r2:
        r2 = r2 - 1
        r1 = r2 * 12 + memory
        if ptr16(r1)[3]:
            ptr16(r1)[3] = ptr16(r1)[3] + r3
        else:
            ptr16(r1)[3] = 0
        if ptr16(r1)[4]:
            ptr16(r1)[4] = ptr16(r1)[4] + r3
        else:
            ptr16(r1)[4] = 0
        row_3 = ptr16(r1)[2] * 2 + memory
        ptr16(r1)[5] = ptr16(row_3)[4]
        ptr16(row_3)[4] = r2
    ptr32(memory)[17] = 0
    r3 = ptr32(memory)[18] + first
    r2 = end
    while r2 ^ r3:
        r2 = r2 - 1
        r1 = r2 * 12 + memory
        ptr32(r1)[0] = 0
        ptr16(r1)[2] = 0
        ptr16(r1)[3] = 0
        ptr16(r1)[5] = ptr32(memory)[17]
        ptr32(memory)[17] = r2
narrow_core.link_nodes = link_nodes

@micropython.viper
def clear_tree(r1: int):
    r2 = 0
    r3 = 0
    r2 = ptr32(r1)[36]
    while ptr32(r1)[39] ^ r2:
        item = r2
        r3 = item * 2 + r1
        r2 = ((ptr16(r3)[1] >> 5) + 15 >> 2) * 2 + r2
        ptr16(r3)[3] = 0
    ptr32(r1)[45] = ptr32(r1)[44]
    ptr32(r1)[18] = 0
    ptr32(r1)[28] = 0
narrow_core.clear_tree = clear_tree

@micropython.viper
def next_in_tree(r1: int, r2: int, r3: int, path_buffer: ptr8, found_buffer: ptr8, wanted_buffer: ptr8) -> int:
    memory = r1
    min_count = r2
    min_size = r3
    path = int(path_buffer)
    found = int(found_buffer)
    wanted = int(wanted_buffer)
    while 1:
        count_max = int(next_closed(memory, min_count, path))
        if not count_max:
            return -1
        if ptr16(path)[0] >= min_size:
            ptr32(found)[2] = 0
            r2 = 0
            cells = path + 2
            count = ptr16(path)[0]
            while count:
                count = count - 1
                r3 = ptr16(ptr16(cells)[count] * 12 + memory)[2]
                ptr32(found + 12)[ptr32(found)[2]] = r3
                ptr32(found)[2] = ptr32(found)[2] + 1
                cells_2 = wanted + 12
                r1 = ptr32(wanted)[2]
                while r1:
                    r1 = r1 - 1
                    r2 = int(ptr32(cells_2)[r1] == r3) + r2
            if not ptr32(wanted)[2] ^ r2:
                break
    ptr32(found)[0] = count_max
    ptr32(found)[1] = count_max
    if ptr32(memory)[29]:
        r1 = ptr16(ptr16(path + 2)[ptr16(path)[0] - 1] * 12 + memory)[0] & 255
        r1 = r1 - 1
        if not r1 < 16:
            r1 = (r1 & 7 | 8) << (r1 >> 3) - 1
        if not ptr32(memory)[47] > r1:
            r1 = ptr32(memory)[47]
        ptr32(found)[0] = count_max - r1
        if ptr32(memory)[49] < count_max:
            ptr32(found)[1] = ptr32(memory)[49]
    return count_max
narrow_core.next_in_tree = next_in_tree
