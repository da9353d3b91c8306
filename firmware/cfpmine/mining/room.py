"""Finding room: the steps from collecting garbage to letting the window go, and the way back.

A full region of the block and a short heap are met with the same steps in the same order, and the
first that makes enough room is the last. The governor chooses among those that give something up.
Nothing here allocates, except to resize the block.
"""

from micropython import const

from .. import events, governor
from ..memory.regions import Regions
from ..support import COUNTER_MASK
from .tree import Tree

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..limits import Limits
    from ..memory.block import Block

# Spare room, in parts of the block. Between FULL and EASED a full block would only thrash.
_FULL = const(32)
_EASED = const(16)
_ROOMY = const(8)


class Room:
    def __init__(self, block: "Block", limits: "Limits", log: events.Events) -> None:
        self._block, self._limits, self._log = block, limits, log
        self._kernels = block.kernels
        self.regions = Regions(block)
        self.tree = Tree(block, limits.epsilon)
        self.on_wait: Callable[[], object] | None = None
        self._wait = self.wait  # Bound once, since binding allocates.
        self.collections = 0

    def reset(self) -> None:
        kernels, limits = self._kernels, self._limits
        rules = self.governor = governor.Governor(limits.algorithm, limits.window)
        self.adjustments = self.switches = 0
        self.out_of_room = False  # Whether the caller is owed an error.
        self._is_adding = self._has_adjusted = False
        self.regions.clear(limits.window if rules.holds_window() else 1, rules.holds_window())
        mode = kernels.CFP_MINE if rules.state == governor.CFP_MINE else kernels.NO_TREE
        self.tree.restart(kernels.LC_CLOSTREAM if rules.is_lossy() else mode)
        self.spread()

    def algorithm(self) -> str:
        if self.governor.is_lossy():
            return "lc-clostream"
        return "window" if self._limits.algorithm == "window" else "cfp-mine"

    def wait(self) -> None:
        if self.on_wait:
            self.on_wait()

    # The two signals

    def make(self, short: int = 0, need: int = 0) -> bool:
        """Make room in the region that is `short`, with `need` bytes for names, if possible."""
        regions, size = self.regions, self._block.size
        self._settle_garbage()
        if short == self._kernels.LINES_FULL and regions.pack_lines():
            return True
        self._pack()
        if not self._has_spare(size, _FULL, need):
            reason = self._shortage()
            has_tree = self._block.state.mode == self._kernels.CFP_MINE
            if has_tree and regions.used() <= size and not self._has_adjusted:
                self.adjust(reason)
            self._shed(size, need, reason)
        enough = self._has_spare(size, 0, need)
        regions.partition(size, short, need if enough else 0)
        return enough

    def resize(self, size: int) -> None:
        """Hand memory back to the heap, or take it again, toward a block of `size` bytes."""
        block, before = self._block, self._block.size
        if size < before:
            self.adjust("heap")
            self._shed(size, 0, "heap")
            size = min(max(size, self.regions.used() * 17 // 16 & -4), before)
            self.regions.partition(size)
        block.resize(size)
        self.spread()
        if block.size != before:
            self._log.note(events.RESIZE, "heap", before, block.size)
        if block.size > before:
            self.governor.on_growth()

    # The steps, from the mildest

    def _settle_garbage(self) -> None:
        """Under LC-CloStream a line that has left the window stays until it has been counted."""
        if self.tree.is_lossy():
            self.tree.settle()

    def _pack(self) -> None:
        self.collections = self.collections + 1 & COUNTER_MASK
        self._settle_garbage()
        self.regions.pack()
        self.wait()

    def spread(self) -> None:
        """Pack and partition, giving something up only if the regions would overlap.

        They would if the latest line took the room kept for the next, or a new ring is too large.
        """
        size = self._block.size
        self._pack()
        if self.regions.used() > size:
            self._shed(size, 0, self._shortage())
        self.regions.partition(size)

    def _shortage(self) -> str:
        regions, size = self.regions, self._block.size
        if regions.spare(size) < size - regions.used():
            return "limit"  # That of what a cell can name, which no budget raises.
        return "heap" if size < self._block.budget else "memory"

    def _has_spare(self, size: int, parts: int, need: int = 0) -> bool:
        """Whether one part in `parts` is spare, beyond `need` bytes of names and their arrays.

        The ring is left out of the whole, since no line or node that goes makes it smaller.
        """
        regions = self.regions
        margin = parts and regions.part(size - regions.ring_bytes(), parts)
        return regions.spare(size) >= need + need // 4 + margin

    def adjust(self, reason: str) -> bool:
        """Returns whether the tree shrank by a useful part."""
        state = self._block.state
        if self._is_adding:
            # The addition's unfinished paths would lead nowhere in another order. Dropping them
            # undoes its progress, so this is done only once for each addition.
            self.tree.prune(self.tree.error())
            self._has_adjusted = True
        self.spread()
        before = state.node_count
        if before:
            self.tree.adjust(self._wait)
        self.adjustments = self.adjustments + 1 & COUNTER_MASK
        self._log.note(events.ADJUST, reason, before, state.node_count)
        return state.node_count < before - before // 16

    def _shed(self, size: int, need: int, reason: str) -> None:
        """Give up the least that leaves working room in `size` bytes. Leaves the block packed."""
        regions, state = self.regions, self._block.state
        while True:
            self._pack()
            if self._has_spare(size, _EASED, need):
                return
            before = self.governor.state
            is_small = regions.node_bytes() <= regions.part(size, _ROOMY)
            action = self.governor.on_shortage(state.node_count, is_small, state.held)
            if action == governor.NOTHING:
                return
            self._give_up(action, before, reason)

    def _give_up(self, action: int, before: int, reason: str) -> None:
        """`before` is the governor's state when it chose the action."""
        held = self._block.state.held
        if action == governor.GO_LOSSY:
            self.tree.go_lossy()
            if before != governor.REBUILDING:
                self._note_switch(reason)
        elif action == governor.EVICT:
            self.tree.evict()
        elif action == governor.DROP_WINDOW:
            self.empty_ring(1)
            if before != governor.REFILLING:
                self._log.note(events.WINDOW, reason, False, held)
        elif action == governor.DROP_TREE:
            self.tree.restart(self._kernels.NO_TREE)
            self.out_of_room = True
        elif action == governor.SHORTEN_WINDOW:
            self._kernels.shorten_window(self._block.address, held * 7 // 8)
            self.out_of_room = True

    def empty_ring(self, slots: int) -> None:
        self._kernels.shorten_window(self._block.address, 0)
        self.regions.slots, self.regions.is_searched = slots, slots > 1

    def _note_switch(self, reason: str) -> None:
        self.switches = self.switches + 1 & COUNTER_MASK
        self._log.note(events.SWITCH, reason, self.algorithm(), self._block.state.node_count)

    # The way back

    def retry(self) -> None:
        """Refill the window, or else build CFP-Mine's tree from it, if the governor says so."""
        rules = self.governor
        was_held = rules.holds_window()
        action = rules.on_retry()
        if action == governor.REFILL_WINDOW:
            self.empty_ring(self._limits.window)
            self.make()
        elif action == governor.REBUILD_TREE:
            if not was_held:
                self._log.note(events.WINDOW, "room", True, self._block.state.held)
            self.rebuild(self._kernels.CFP_MINE)
            self._pack()
            before = rules.state
            self._give_up(rules.on_rebuilt(self._has_spare(self._block.size, _ROOMY)), before, "")
            self.make()
            if rules.is_lossy():
                self._log.note(events.SPAN, "retry", self.tree.span, self.tree.error())
            elif rules.state == governor.CFP_MINE and self._limits.algorithm == "auto":
                self._note_switch("room")

    def rebuild(self, mode: int) -> None:
        self.tree.restart(mode)
        self.catch_up()

    def catch_up(self) -> None:
        """Make room in the tree, and add to it each line that is waiting."""
        kernels, block = self._kernels, self._block
        self._is_adding = is_full = True
        ref = kernels.FIRST_REF
        while ref:
            if is_full:
                self.make(kernels.TREE_FULL)
                ref = kernels.FIRST_REF  # The lines have moved.
            ref = block.state.mode != kernels.NO_TREE and kernels.next_to_add(block.address, ref)
            is_full = ref and kernels.add_at_latest(block.address, ref)
            self._has_adjusted = self._has_adjusted and is_full
            self.wait()
        self._is_adding = False
