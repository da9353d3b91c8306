"""Writing a checkpoint. It goes through one small buffer, since a board has no room for a copy."""

import binascii
import json
import struct

from micropython import const

from ..fields import fields_at
from ..memory.loading import load_kernels
from ..query.cursor import itemsets, new_itemset
from ..support import COUNTER_MASK
from . import ALERTS, BASELINE, CEILING, CHECKSUM, CHUNK, HEAD, MAGIC, ORDER, TABLE, VERSION, WINDOW

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from kernels.checkpoint.packing import Packer

    from ..miner import Miner

_LONGEST_NUMBER = const(5)


def save(miner: "Miner", file: "BinaryIO", **notes: object) -> int:
    """Returns the bytes written. The `notes` go into the head, beside the miner's own facts."""
    engine = miner._engine
    engine.end_search()
    room, block = engine.room, engine.block
    head = dict(notes, last=miner.last, names=block.kernels.count_names(block.address))
    head["levels"] = sensors.spelled() if (sensors := miner._limits.sensors) else {}
    if room.governor.holds_window():
        head["held"] = block.state.held
    if room.tree.is_lossy():
        room.tree.settle()
        head.update(span=room.tree.span, error=room.tree.error())

    output = _Output(miner, file)
    output.chunk(HEAD, json.dumps(head).encode())
    output.write_sections("held" in head)
    if miner._watch:
        alerts, baseline = miner._watch.state()
        output.chunk(ALERTS, json.dumps(alerts).encode())
        output.chunk(BASELINE, baseline)
    output.chunk(CHECKSUM, struct.pack("<I", output.checksum))
    return output.size


class _Output:
    def __init__(self, miner: "Miner", file: "BinaryIO") -> None:
        self._file, self._room = file, miner._room
        block = self._block = miner._engine.block
        kernels = load_kernels(miner._limits.form + "packing")
        longest = max(block.state.max_name, block.state.longest * _LONGEST_NUMBER)
        size = kernels.PACKER_SIZE + kernels.FULL_BUFFER + longest + 3 * _LONGEST_NUMBER
        self._kernels, self._memory = kernels, bytearray(size)
        self._buffer = memoryview(self._memory)[kernels.PACKER_SIZE :]
        self._packer: Packer = fields_at(self._memory, 0, kernels.PACKER)
        self.checksum = self.size = 0
        self._write(MAGIC + VERSION)

    def write_sections(self, has_window: bool) -> None:
        kernels, block = self._kernels, self._block
        try:
            if block.state.mode != block.kernels.NO_TREE:
                self._begin(ORDER)
                self._pack(kernels.pack_order)
                self._flush()
            if has_window:
                self._begin(WINDOW)
                self._pack(kernels.pack_window, new_itemset(block))
                self._flush()
            if self._room.tree.is_lossy():
                self._begin(TABLE)
                self._write_table()
        finally:
            kernels.clear_numbers(block.address)
            block.kernels.pack_lines(block.address, 0)

    def _write_table(self) -> None:
        """In tiers of falling count, so that a smaller table can keep the first of them."""
        block, tree = self._block, self._room.tree
        block.state.span = COUNTER_MASK  # A report cuts each count_max down to this, and we do not.
        ceiling, anything = tree.span + tree.error(), new_itemset(block)
        pack, address, memory = self._kernels.pack_itemset, block.address, self._memory
        while ceiling > tree.error():
            floor = ceiling * 3 // 4
            self.chunk(CEILING, struct.pack("<I", ceiling))
            for itemset in itemsets(block, False, floor + 1, 1, anything, 0):
                while itemset and itemset[1] <= ceiling:  # As _pack, but it allocates nothing.
                    if pack(address, True, itemset, memory):
                        break
                    self._flush()
            self._flush()
            ceiling = floor

    def _begin(self, tag: bytes) -> None:
        self._tag, self._packer.names = tag, 0
        self._kernels.clear_numbers(self._block.address)

    def _pack(self, kernel: "Any", *arguments: object) -> None:
        arguments = (self._block.address,) + arguments + (self._memory,)
        while not kernel(*arguments):
            self._flush()

    def _flush(self) -> None:
        if self._packer.size:
            self.chunk(self._tag, self._buffer[: self._packer.size])
            self._packer.size = 0

    def chunk(self, tag: bytes, data: "Any") -> None:
        self._write(struct.pack(CHUNK, tag, len(data)))
        self._write(data)
        self._room.wait()

    def _write(self, data: "Any") -> None:
        self._file.write(data)
        self.checksum = binascii.crc32(data, self.checksum)
        self.size += len(data)
