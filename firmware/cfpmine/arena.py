"""The miner's memory: one block, shared among nodes, names and window as the data demands.

Each region fills its share. When one is full, all are packed and the spare bytes are dealt
out again, with the most for the region that ran short. So there is no split to choose.
"""

import random
from array import array

import uctypes
from micropython import const

from .collect import copy, free_nodes, pack_nodes, pack_rows
from .levels import ENTRY_WORDS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .limits import Limits

# From layout.py
_NODE_SIZE = const(12)
_NAME_LENGTH = const(1)
_FIRST_ITEM = const(2)
_LENGTH = const(3)
_HEADER = const(8)
_BASE_HIGH = const(0)
_BASE_LOW = const(1)
_ROWS = const(2)
_NODE_COUNT = const(4)
_ROW_TOP = const(5)
_OLDEST = const(6)
_NEWEST = const(7)
_UNMINED = const(8)
_DRAFT = const(9)
_DRAFT_ROOM = const(10)
_OLDEST_STAMP = const(15)
_MODE = const(17)
_MAX_ITEMS = const(27)
_MAX_LINE = const(28)
_BUCKETS = const(29)
_BUCKET_MASK = const(30)
_MULTIPLIER = const(31)
_MAX_NAME = const(38)
_ROW_ROOM = const(40)
_TABLE = const(41)
_TABLE_SIZE = const(42)
_TABLE_CLEAR = const(43)
_LEVELS = const(47)
_SCRATCH = const(49)
_CFP_MINE = const(0)
_DONE = const(0)
_TREE_FULL = const(1)
_WINDOW_FULL = const(2)
_NAMES_FULL = const(3)

# The reach of a 16-bit link and of a 16-bit item.
_MOST_NODE_BYTES = const(65536 * _NODE_SIZE)
_MOST_ROW_BYTES = const(65534 * 2)

_TEXT_ROOM = const(128)  # at the least; it grows to suit the lines that arrive in pieces
_TRAILER = const(b"\0\0\0\0")  # the block's unused end, which a resize writes to


def part_of(size: int, parts: int) -> int:
    """One of so many parts of a block; of a large one, no more than links and items can use."""
    return min(size, 2 * _MOST_ROW_BYTES) // parts


class Arena:
    def __init__(self, limits: "Limits") -> None:
        bucket_words = 16
        while bucket_words < 2048 and bucket_words * 256 <= limits.memory:
            bucket_words *= 2
        buckets = _SCRATCH + max(2 * limits.max_items + 2, 128)
        levels = buckets + bucket_words
        words = levels + ENTRY_WORDS * len(limits.levels) + 1
        self.budget = self.size = limits.memory - 4 * words - len(_TRAILER) & -4
        try:
            self.block: Any = bytearray(self.size + len(_TRAILER))
            self.state: Any = array("i", range(words))
        except MemoryError:
            self.block = None
            raise ValueError(
                f"memory is more than the heap has: {_advice(limits.memory)}"
            ) from None
        state = self.state
        for word in range(words):
            state[word] = 0
        state[_MAX_ITEMS] = limits.max_items
        state[_MAX_NAME] = limits.max_name
        state[_MAX_LINE] = limits.max_line
        state[_OLDEST_STAMP] = 1
        state[_BUCKETS] = 2 * buckets
        state[_BUCKET_MASK] = 2 * bucket_words - 1
        state[_LEVELS] = levels
        state[_MULTIPLIER] = random.getrandbits(27) << 3 | 3
        state[_ROW_TOP] = _FIRST_ITEM
        state[_ROWS] = _NODE_SIZE
        for field in (_OLDEST, _NEWEST, _UNMINED, _DRAFT):
            state[field] = _NODE_SIZE + 2 * _FIRST_ITEM
        self._draft_room = 2 * (_HEADER + limits.max_items)  # a full draft, and the next header
        self.text_room = _TEXT_ROOM
        self.text_at = self.size  # where the text region starts,
        self.text_length = 0  # and how much of it holds an unfinished line
        self._spent: bytearray | None = bytearray()
        self._shares = [0, 22, 14, 28]  # by the region's name for being full; always about 64
        self._locate()
        self.deal(self.size)

    def pack(self) -> None:
        """Collect the garbage. No node or name can be added until the next deal()."""
        pack_nodes(self.state)
        pack_rows(self.state)

    def used(self) -> int:
        """However full the block, it keeps room for one transaction's path and record."""
        nodes = max(self.node_bytes(), _NODE_SIZE * (self.state[_MAX_ITEMS] + 1))
        return int(nodes + 2 * self.state[_ROW_TOP] + self._window_bytes() + self.text_room)

    def _window_bytes(self) -> int:
        records = self.state[_DRAFT] - self.state[_OLDEST]
        return int(max(records, self._draft_room) + self._draft_room)

    def node_bytes(self) -> int:
        return int(self.state[_NODE_COUNT] + 1) * _NODE_SIZE

    def spare(self, size: int) -> int:
        """The bytes that every region could grow by, in a packed block of this size."""
        return min(
            size - self.used(),
            _MOST_NODE_BYTES - self.node_bytes(),
            _MOST_ROW_BYTES - 2 * int(self.state[_ROW_TOP]),
        )

    def has_spare(self, size: int, parts: int, need: int = 0) -> bool:
        """Whether one part in `parts` is spare, beyond `need`."""
        return self.spare(size) >= need + part_of(size, parts)

    def add_text(self, data: "Any", start: int, end: int) -> None:
        copy(self.block, self.text_at + self.text_length, data, start, end)
        self.text_length += end - start

    def release_text(self) -> None:
        """Drop the unfinished line and the room that it took. The block must then be dealt."""
        self.text_length = 0
        self.text_room = _TEXT_ROOM

    def deal(self, size: int, short: int = _DONE, need: int = 0) -> None:
        """Spread the packed regions over `size` bytes, with `need` more for names.

        A region's share of the spare bytes grows each time that it is the one to run `short`.
        """
        state, block, shares = self.state, self.block, self._shares
        if short:
            for region in range(_TREE_FULL, _NAMES_FULL + 1):
                shares[region] += (16 if region == short else 0) - shares[region] // 4
        spare = size - self.used() - need
        table = 16384 if state[_MODE] == _CFP_MINE else 0
        while table > spare * 3 // 8:
            table = table // 2 if table > 512 else 0
        share = (spare - table) // sum(shares)
        row_bytes = 2 * state[_ROW_TOP]
        row_room = min(row_bytes + need + share * shares[_NAMES_FULL], _MOST_ROW_BYTES) & -4
        text_at = size - self.text_room
        window_at = text_at - table - self._window_bytes() - share * shares[_WINDOW_FULL]
        rows = min(window_at - row_room & -4, _MOST_NODE_BYTES)

        # The window's neighbours move before it if away from it, and after it if toward it.
        old_rows, old_text = state[_ROWS], self.text_at
        if rows < old_rows:
            copy(block, rows, block, old_rows, old_rows + row_bytes)
        if text_at > old_text:
            copy(block, text_at, block, old_text, old_text + self.text_length)
        self._move_window(rows + row_room)
        if text_at < old_text:
            copy(block, text_at, block, old_text, old_text + self.text_length)
        if rows > old_rows:
            copy(block, rows, block, old_rows, old_rows + row_bytes)

        self.text_at = text_at
        state[_ROWS] = rows
        state[_ROW_ROOM] = row_room // 2
        state[_TABLE] = text_at - table
        state[_TABLE_SIZE] = table
        state[_TABLE_CLEAR] = 0
        state[_DRAFT_ROOM] = text_at - table - self._draft_room
        free_nodes(state, rows // _NODE_SIZE - 1)

    def rewind_window(self) -> bool:
        """Move the window back to its region's start, if that frees half of the region."""
        state = self.state
        start = state[_ROWS] + 2 * state[_ROW_ROOM]
        if state[_OLDEST] - start < state[_DRAFT] - state[_OLDEST] + self._draft_room:
            return False
        self._move_window(start)
        return True

    def _move_window(self, to: int) -> None:
        state = self.state
        start = state[_OLDEST]
        end = state[_DRAFT] + _HEADER + 2 * self.cell(state[_DRAFT], _LENGTH)
        copy(self.block, to, self.block, start, end)
        for field in range(_OLDEST, _DRAFT + 1):
            state[field] += to - start

    def resize(self, size: int) -> None:
        """Take from the heap or hand back to it, toward `size`. The block must be packed."""
        try:
            if size < self.size:
                self.deal(size)
                self._cut(size)
            else:
                self._cut(self.size)
                self._spent = bytearray()  # the old one would dangle if the block moved
                filling = memoryview(self.state)  # any words at hand will do
                while len(self.block) - len(_TRAILER) < size:
                    self.block.extend(filling[: (size + len(_TRAILER) - len(self.block)) // 4])
        except MemoryError:
            pass  # keep what was had; the governor will try again
        self.size = len(self.block) - len(_TRAILER)
        self._locate()
        self.pack()
        self.deal(self.size)

    def _cut(self, size: int) -> None:
        # No MicroPython call shrinks a buffer. But extend() reallocates one to its new length,
        # and a shorter alias of the block can be extended: the heap takes back the rest in
        # place. The spent object is kept, so that a full heap has room for the next alias.
        self._spent = None
        alias = uctypes.bytearray_at(uctypes.addressof(self.block), size)
        alias.extend(_TRAILER)
        self._spent = self.block
        self.block = alias

    def _locate(self) -> None:
        address = uctypes.addressof(self.block)
        self.state[_BASE_HIGH] = address >> 16
        self.state[_BASE_LOW] = address & 0xFFFF

    def cell(self, at: int, index: int) -> int:
        """The 16-bit cell `index` of the row or record at offset `at`."""
        at += 2 * index
        return int(self.block[at] | self.block[at + 1] << 8)

    def set_cell(self, at: int, index: int, value: int) -> None:
        at += 2 * index
        self.block[at], self.block[at + 1] = value & 0xFF, value >> 8

    def name(self, item: int) -> str:
        at = self.state[_ROWS] + 2 * item
        length = self.cell(at, _NAME_LENGTH)
        return str(self.block[at + _NODE_SIZE : at + _NODE_SIZE + length], "utf-8")

    def items(self) -> "Iterator[int]":
        item = _FIRST_ITEM
        while item < self.state[_ROW_TOP]:
            yield item
            item += (self.cell(self.state[_ROWS], item + _NAME_LENGTH) + _NODE_SIZE + 3 >> 2) * 2


def _advice(memory: int) -> str:
    """Names a budget, in whole KiB, that the heap has in one piece with some to spare."""
    while memory > 8192:
        memory = memory * 7 // 8 & -1024
        try:
            bytearray(memory)
            return f"try {memory * 7 // 8 & -1024}"
        except MemoryError:
            pass
    return "free some first"
