"""Putting a checkpoint into a miner, which may have other settings than the one that saved it.

The window is loaded with no tree. Then LC-CloStream's table is loaded, or else the tree is built
from the window, with the governor in charge as it is at any other time.
"""

import struct

from micropython import const

from ..defaults import MOST_TREE_WINDOW
from ..events import LAP
from ..fields import fields_at
from ..governor import LOSSY, LOSSY_ALONE
from ..limits import ON_BOARD
from ..memory.loading import load_kernels, load_modules
from ..memory.regions import LEAST_TEXT
from ..spelling import as_typed
from . import CEILING, ORDER, TABLE, WINDOW, BadCheckpoint
from .checking import Checkpoint

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from kernels.checkpoint.unpacking import Unpacker

    from ..miner import Miner

_NO_BASELINE = ("error", "baseline", "message")
_MOST_ON_BOARD = const(2048)  # Bytes of heap for the items of the names.
_LEAST_ROW = const(8)  # Cells.
_TRIES = const(12)  # At one record. By then its region has nearly all that is spare.


def load(miner: "Miner", file: "BinaryIO") -> None:
    checkpoint = Checkpoint(file)
    alerts = checkpoint.alerts()
    restore(miner, checkpoint)
    file.seek(checkpoint.end)
    if alerts:
        try:
            load_modules("", "alerts").restore(miner, *alerts)
        except ValueError as error:
            miner._log.note(_NO_BASELINE, str(error))
    miner._finish(False)


def restore(miner: "Miner", checkpoint: Checkpoint) -> None:
    """All but the alerts."""
    for name, saved in checkpoint.head.get("levels", {}).items():
        if _edges(miner._limits.levels.get(name, saved)) != _edges(saved):
            raise BadCheckpoint(f"the checkpoint is of other levels: {name} had {saved}")
    loader = _Loader(miner, checkpoint)
    miner.reset()
    try:
        loader.run()
    except BaseException:
        miner.reset()  # The file has failed us on its second reading, in the middle of the work.
        raise


def _edges(level: "Any") -> object:
    try:
        edges = level.split(",") if type(level) is str else level
        return [float(as_typed(edge)) for edge in edges]
    except ValueError:  # It is a word, such as text or ignore.
        return level


class _Loader:
    """It gets all the heap that it needs when it is made, before the miner is touched."""

    def __init__(self, miner: "Miner", checkpoint: Checkpoint) -> None:
        self._checkpoint, self._head = checkpoint, checkpoint.head
        self._engine, self._limits, self._room = miner._engine, miner._limits, miner._room
        self._block, self._regions = miner._engine.block, miner._room.regions
        kernels = load_kernels(self._limits.form + "unpacking")
        self._kernels, self._unpack = self._block.kernels, kernels.unpack_records
        longest = max(checkpoint.longest.get(tag, 0) for tag in (ORDER, WINDOW, TABLE))
        self._memory = bytearray(kernels.UNPACKER_SIZE + longest + kernels.READ_SLACK)
        self._buffer = memoryview(self._memory)[kernels.UNPACKER_SIZE :]
        self._unpacker: Unpacker = fields_at(self._memory, 0, kernels.UNPACKER)
        most = _MOST_ON_BOARD if ON_BOARD else self._block.size
        self._items: Any = bytearray(min(self._head["names"] * self._kernels.CELL, most))

    def run(self) -> None:
        """The miner has just been reset, so its tree and governor are as its settings want."""
        room, head = self._room, self._head
        # A board's large int stays one however small it gets, and each sum with it allocates.
        log = self._engine.log
        log.laps, log.place = [int(str(part)) for part in divmod(head["last"], LAP)]
        mode, holds_window = self._block.state.mode, room.governor.holds_window()
        has_tree = mode != self._kernels.NO_TREE
        may_approximate = self._limits.algorithm in ("auto", "lc-clostream")
        has_table = may_approximate and "span" in head

        self._begin(borrows_ring=not holds_window and not has_table)
        if has_tree:
            self._read(ORDER)
        is_whole = (has_table and not holds_window) or self._read(WINDOW)
        spare = (self._limits.max_items + 2) * self._kernels.NODE_SIZE if has_tree else 0
        if may_approximate and not is_whole:  # With less, the governor would let the window go.
            spare += self._block.size // 4
        self._keep_spare(spare)

        if has_table:
            self._load_table()
            # The governor never lets a window of one go, and so could not bring it back.
            holds_window = holds_window and ("held" in head or self._limits.window == 1)
            if self._limits.algorithm == "auto":
                room.governor.state = LOSSY if holds_window else LOSSY_ALONE
                room.governor.until_retry = self._limits.window
        else:
            room.tree.restart(mode)
        self._end(holds_window, builds_tree=has_tree and not has_table)

    def _begin(self, borrows_ring: bool) -> None:
        """No search needs room yet. The text region lends some if the names are too many."""
        regions, size, cell = self._regions, self._block.size, self._kernels.CELL
        self._room.tree.restart(self._kernels.NO_TREE)
        regions.is_searched = False
        if borrows_ring:  # A table is to be made of the saved window.
            regions.slots = min(self._head.get("held", 0) + 1, size // (8 * cell), MOST_TREE_WINDOW)
        names = min(self._head["names"], max(regions.spare(size), 0) // (_LEAST_ROW * cell))
        if names * cell > len(self._items):
            regions.text_room = names * cell + 3 & -4
            self._items = memoryview(self._block.data)[size - regions.text_room :]
        regions.partition(size)
        self._unpacker.most_names = names

    def _read(self, tag: bytes) -> bool:
        """Returns whether the miner has taken all that it wants of the section."""
        unpacker, file = self._unpacker, self._checkpoint.file
        unpacker.names, self._ceiling = 0, 0
        for found, size in self._checkpoint.chunks(tag, CEILING):
            if found == CEILING:
                self._ceiling = struct.unpack("<I", file.read(4))[0]
                continue
            unpacker.start, unpacker.size = 0, size
            file.readinto(self._buffer[:size])  # type: ignore[attr-defined]
            if not self._take_chunk(1 if tag == ORDER else _TRIES):
                return tag == WINDOW and self._block.state.held == self._limits.window
        return True

    def _take_chunk(self, most_tries: int) -> bool:
        """What has been loaded has no garbage in it, so it can be partitioned without packing."""
        block, regions, unpacker = self._block, self._regions, self._unpacker
        tries = start = 0
        while outcome := self._unpack(block.address, self._memory, self._items):
            tries = tries + 1 if unpacker.start == start else 1
            start = unpacker.start
            is_full = tries == most_tries or regions.spare(block.size) < 0
            if is_full or outcome == self._kernels.ENDED:
                return False
            regions.partition(block.size, outcome)
            self._room.wait()
        self._room.wait()
        return True

    def _keep_spare(self, size: int) -> None:
        """Shorten the window until `size` bytes are spare."""
        regions, block = self._regions, self._block
        while regions.spare(block.size) < size and block.state.next_item > block.state.first_item:
            self._kernels.shorten_window(block.address, block.state.held * 15 // 16)
            regions.pack()

    def _load_table(self) -> None:
        """The error rises to the most that an itemset which was left out can have had."""
        tree, kernels, head = self._room.tree, self._kernels, self._head
        tree.restart(kernels.LC_CLOSTREAM)
        kernels.restart_lines(self._block.address, False)
        tree.begin_span(head["span"])
        tree.prune(head["error"])
        self._regions.partition(self._block.size, kernels.TREE_FULL)
        is_whole = self._read(TABLE)
        most = head["span"] + head["error"]
        tree.prune(max(head["error"], 0 if is_whole else min(self._ceiling or most, most)))

    def _end(self, holds_window: bool, builds_tree: bool) -> None:
        room, regions = self._room, self._regions
        regions.text_room, regions.is_searched = LEAST_TEXT, holds_window
        if not holds_window:
            room.empty_ring(1)
        if builds_tree:
            room.catch_up()
        else:
            room.spread()
        self._engine.attend(self._kernels.DUE)
