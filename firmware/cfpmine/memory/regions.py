"""Sharing the block among names, nodes and lines as the data demands.

Each region fills its share. When one is full, all are packed, and the spare bytes are shared out
again with more for the region that ran short. So there is no split for the user to choose.
"""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .block import Block

LEAST_TEXT = const(128)  # The text region grows from this to suit the lines that come in pieces.

_LARGEST_TABLE = const(16384)
_SMALLEST_TABLE = const(512)
_NARROW_REACH = const(65_534)  # What a 16-bit cell can name.
_WIDE_REACH = const(1 << 29)


class Regions:
    """A partition applies what has been set since the last one:

    slots         the size of the ring
    is_searched   whether the window gives answers, and so needs a search's arrays
    text_room     the size of the text region, of which `text_length` bytes are worth keeping
    """

    def __init__(self, block: "Block") -> None:
        self._block = block
        kernels = self._kernels = block.kernels
        self._cell: int = kernels.CELL
        self._reach = _NARROW_REACH if self._cell == 2 else _WIDE_REACH
        # The spare bytes go to the regions in these proportions, which always add up to about 64.
        self._shares = {kernels.TREE_FULL: 22, kernels.LINES_FULL: 14, kernels.NAMES_FULL: 28}
        self._moves = [[0, 0, 0] for _ in range(4)]

    def clear(self, slots: int, is_searched: bool) -> None:
        """Start with no names and no lines. The block must be partitioned before it is used."""
        block = self._block
        block.clear()
        state = block.state
        state.lines_at = state.first_item * self._cell
        self._kernels.clear_region(block.address, state.lines_at, self._line_bytes(0) + 4)
        self.slots, self.is_searched = slots, is_searched
        self.text_room, self.text_length = LEAST_TEXT, 0
        self.text_at = block.size

    # What is in use

    def used(self) -> int:
        """However full the block, it keeps room for one transaction's line and path."""
        rows, lines = self._row_bytes(), self._lines_needed()
        fixed = self.ring_bytes() + self.text_room
        return rows + self._nodes_needed() + lines + self._search_bytes(rows, lines) + fixed

    def ring_bytes(self) -> int:
        return self.slots * self._cell + 3 & -4

    def node_bytes(self) -> int:
        return int(self._block.state.node_count * self._kernels.NODE_SIZE)

    def spare(self, size: int) -> int:
        """The bytes that every region could grow by, in a packed block of this size."""
        rows, reach = self._row_bytes(), self._reach
        return min(
            size - self.used(),
            reach * self._cell - rows,
            reach * 4 - self._lines_needed(),
            self._link_room(),
        )

    def _link_room(self) -> int:
        """Links count from the start of the block, so the rows use up their reach too."""
        return self._reach * int(self._kernels.NODE_SIZE) - self._row_bytes() - self._nodes_needed()

    def part(self, size: int, parts: int) -> int:
        """One of so many parts of a block. Of a large one, it counts only what cells can reach."""
        return min(size, 4 * self._reach) // parts

    def _row_bytes(self) -> int:
        return self._block.state.next_item * self._cell

    def _line_bytes(self, items: int) -> int:
        return int(self._kernels.LINE_SIZE + items * self._cell + 3 & -4)

    def _draft_bytes(self) -> int:
        """The longest line, and the start of the next."""
        return self._line_bytes(self._block.state.max_items) + self._line_bytes(0)

    def _lines_needed(self) -> int:
        draft = self._draft_bytes()
        return max(self._block.state.draft_ref * 4, draft) + draft

    def _nodes_needed(self) -> int:
        state = self._block.state
        if state.mode == self._kernels.NO_TREE:
            return 0
        return int((max(state.node_count, state.max_items) + 2) * self._kernels.NODE_SIZE)

    def _search_bytes(self, rows_end: int, lines: int) -> int:
        """A search of the window needs a cell for each line and two for each item."""
        state = self._block.state
        if state.mode == self._kernels.CFP_MINE or not self.is_searched:
            return 0
        cells = lines // self._line_bytes(0) + 2 * self._item_cells(rows_end)
        return cells * self._cell + 7 & -4

    def _item_cells(self, rows_end: int) -> int:
        rows = rows_end // self._cell - self._block.state.first_item
        return int(rows >> self._kernels.ROW_SPACING) + 2

    # Collecting

    def pack_lines(self) -> bool:
        """Collect the lines alone, which is quick. Returns whether that freed half their region."""
        block = self._block
        self._kernels.pack_lines(block.address, 0)
        return block.state.draft_ref * 2 <= block.state.last_ref

    def pack(self) -> None:
        """Collect all the garbage. Nothing can be added until the next partition."""
        kernels, address, state = self._kernels, self._block.address, self._block.state
        has_nodes = state.mode != kernels.NO_TREE
        past = state.newest_stamp - state.held - 1 if state.mode == kernels.CFP_MINE else 0
        if has_nodes:
            kernels.pack_nodes(address, past)
        kernels.number_rows(address)
        if has_nodes:
            kernels.renumber_nodes(address)
        kernels.pack_lines(address, past)
        kernels.pack_rows(address)

    # Sharing out

    def partition(self, size: int, short: int = 0, need: int = 0) -> None:
        """Spread the packed regions over `size` bytes, with `need` more for names.

        A region's share of the spare bytes grows each time that it is the one to run `short`.
        """
        kernels, shares, state = self._kernels, self._shares, self._block.state
        if short in shares:
            for region in shares:
                shares[region] += (16 if region == short else 0) - shares[region] // 4
        spare = size - self.used() - need - need // 4
        table = _LARGEST_TABLE if state.mode == kernels.CFP_MINE else 0
        while table and table > spare * 3 // 8:
            table = table // 2 if table > _SMALLEST_TABLE else 0
        parts = shares[kernels.LINES_FULL] + shares[kernels.NAMES_FULL]
        if state.mode != kernels.CFP_MINE:
            parts += parts // 4 + 1  # The search's arrays grow with the lines and the rows.
        if state.mode != kernels.NO_TREE:
            parts += shares[kernels.TREE_FULL]
        share = max(spare - table, 0) // parts
        more_rows = min(share * shares[kernels.NAMES_FULL], self._link_room() // 2)
        rows_end = self._row_bytes() + need + more_rows
        lines = self._lines_needed() + share * shares[kernels.LINES_FULL]
        reach = self._reach
        self._set_borders(
            size, min(rows_end, reach * self._cell), min(lines, reach * 4) & -4, table
        )

    def _set_borders(self, size: int, rows_end: int, lines: int, table: int) -> None:
        kernels, address, state = self._kernels, self._block.address, self._block.state
        cell, node = self._cell, kernels.NODE_SIZE
        ring = self.ring_bytes()
        text_at = size - self.text_room
        ring_at = text_at - ring
        workspace_at = ring_at - table - self._search_bytes(rows_end, lines)
        lines_at = workspace_at - lines
        first_link = (rows_end + node - 1) // node

        kept_ring = ring if state.window == self.slots else 0  # Only an empty ring changes size.
        self._plan_move(0, state.first_link * node, first_link * node, self.node_bytes())
        draft_end = state.draft_ref * 4 + self._line_bytes(state.draft_count)
        self._plan_move(1, state.lines_at, lines_at, draft_end)
        self._plan_move(2, state.ring_at, ring_at, kept_ring)
        self._plan_move(3, self.text_at, text_at, self.text_length + 3 & -4)
        self._move_all()
        kernels.clear_region(address, ring_at, ring - kept_ring)

        self.text_at = text_at
        state.ring_at, state.window = ring_at, self.slots
        state.lines_at, state.last_ref = lines_at, (lines - self._draft_bytes()) // 4
        state.last_item = rows_end // cell
        self._set_workspace(workspace_at, table, rows_end)
        if state.mode != kernels.NO_TREE:
            most = first_link + 8 * state.node_count + _NARROW_REACH  # More would only be slower.
            kernels.link_nodes(address, first_link, min(lines_at // node, self._reach, most))

    def _set_workspace(self, at: int, table: int, rows_end: int) -> None:
        kernels, state, cell = self._kernels, self._block.state, self._cell
        state.workspace_at, state.table_size = at, table
        buckets = table >> kernels.BUCKET_SHARE
        kernels.clear_region(self._block.address, at, buckets)
        state.bucket_mask = max(buckets - 2, 0)
        items = self._item_cells(rows_end) * cell
        state.touched_at = state.ring_at - items
        # The ranks are indexed as if the rows began at the start of the block.
        state.ranks_at = state.touched_at - items - (state.first_item >> kernels.ROW_SPACING) * cell

    def _plan_move(self, region: int, start: int, to: int, size: int) -> None:
        move = self._moves[region]
        move[0], move[1], move[2] = to, start, size

    def _move_all(self) -> None:
        """A region moves only once the neighbour that it moves toward is out of its way."""
        for to, start, size in self._moves:
            if to < start:
                self._kernels.move_region(self._block.address, to, start, size)
        for region in range(len(self._moves) - 1, -1, -1):
            to, start, size = self._moves[region]
            if to > start:
                self._kernels.move_region(self._block.address, to, start, size)
