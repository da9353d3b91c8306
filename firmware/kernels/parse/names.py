"""The ItemTable: from a name to its item, and a new row for a name that has none."""

from kernels.characters import COLON, OPENING_BRACE, POINT
from kernels.layout import MASK_BITS, RAW_SEEN, Memory, Row, arrival_rank, row_cells, shape_of
from kernels.masks import place_of
from kernels.outcomes import LONG_NAME, NAMES_FULL, NOT_TEXT
from kernels.parse.syntax import is_continuation
from kernels.records import WORD, Bytes, Words, kernel

_FIRST_PRINTABLE = 0x20
_DELETE = 0x7F
_PAST_CONTROLS = 0xA0
_SURROGATES = 0xD800
_LAST_PLANE = 0x10


def hash_step(digest: int, byte: int, key: int) -> int:
    return (digest + byte) * key


def name_bucket(memory: Memory, digest: int) -> int:
    return digest >> 16 & memory.name_bucket_mask


def hash_name(memory: Memory, name: Bytes, length: int) -> int:
    digest = 0
    while length:
        digest = hash_step(digest, name[0], memory.hash_key)
        name = Bytes(name + 1)
        length -= 1
    return digest


def bytes_differ(one: Bytes, other: Bytes, length: int) -> int:
    """Not 0 if the first `length` bytes differ. Sensors' names differ most often at their ends."""
    while length:
        length -= 1
        if one[length] != other[length]:
            return 1
    return 0


def text_differs(memory: Memory, one: Bytes, other: Bytes, length: int) -> int:
    """As bytes_differ, but a word at a time on a processor that can load one from any address."""
    if length < memory.least_word_text:
        return bytes_differ(one, other, length)
    distance = other - one
    last = one + length - WORD
    while one < last:
        if Words(one)[0] != Words(one + distance)[0]:
            return 1
        one = Bytes(one + WORD)
    return Words(last)[0] ^ Words(last + distance)[0]


def find_item(memory: Memory, name: Bytes, length: int, digest: int) -> int:
    item = memory.name_buckets[name_bucket(memory, digest)]
    while item:
        row = memory.row(item)
        if row.name_length == length:
            if not text_differs(memory, row.name, name, length):
                break
        item = row.same_hash
    return item


@kernel
def new_item(memory: Memory, length: int, name: Bytes) -> int:
    """Give a new name the next row, and return its item, or minus the reason why not.

    Only here is text checked, since a name that has a row has passed already.
    """
    item = memory.next_item
    if length > memory.max_name:
        return -LONG_NAME
    if not _is_text(name, length):
        return -NOT_TEXT
    if item + row_cells(length) > memory.last_item:
        return -NAMES_FULL
    memory.next_item = item + row_cells(length)
    row = memory.row(item)
    row.mark = row.top = row.chain = 0
    row.shape = shape_of(length, 0)
    row.rank = arrival_rank(item)
    grant_bit(memory, row, item)
    digest = hash_name(memory, name, length)
    bucket = name_bucket(memory, digest)
    row.same_hash = memory.name_buckets[bucket]
    memory.name_buckets[bucket] = item
    while length:
        length -= 1
        row.name[length] = name[length]
        if _looks_raw(Bytes(name + length)):
            memory.looks_raw |= RAW_SEEN
    return item


def _looks_raw(at: Bytes) -> int:
    """As `t:2`, `t: 2`, `2.5` and `{"t"` do. Digits, spaces and quotes all precede the colon."""
    return at[1] < COLON and (
        at[0] == COLON or at[0] == OPENING_BRACE or (at[0] == POINT and at[1] > POINT)
    )


def grant_bit(memory: Memory, row: Row, item: int) -> None:
    """Give the item the lowest free bit of the lines' masks, if one is left."""
    if memory.bit_owners != MASK_BITS:
        bit = 1
        while memory.used_bits >> bit & 1:
            bit += 1
        row.shape = shape_of(row.name_length, bit)
        own_bit(memory, bit, item)


def own_bit(memory: Memory, bit: int, item: int) -> None:
    memory.bit_owners += 1
    memory.used_bits |= 1 << bit
    memory.bit_items[place_of(1 << bit)] = item


def _is_text(name: Bytes, length: int) -> int:
    """Whether the name is well-formed UTF-8 with no control character."""
    owed = 0  # The continuation bytes that the character in hand still needs.
    code = least = 0  # A code below the least is a control character, or is spelled too long.
    while length:
        byte = name[0]
        name = Bytes(name + 1)
        length -= 1
        if owed:
            code = code << 6 | byte & 0x3F
            owed -= 1
            if not is_continuation(byte) or (not owed and not _is_character(code, least)):
                return False
        elif byte >= 0xC0:
            owed = 1 + int(byte >= 0xE0) + int(byte >= 0xF0)
            code = byte & 0x7F >> owed
            least = _PAST_CONTROLS if owed == 1 else 2 << 5 * owed
        elif byte < _FIRST_PRINTABLE or byte >= _DELETE:
            return False
    return owed == 0


def _is_character(code: int, least: int) -> int:
    return code >= least and code >> 11 != _SURROGATES >> 11 and code >> 16 <= _LAST_PLANE
