"""What is done to the tree as a whole: changing its algorithm, evicting from it, adjusting it."""

from micropython import const

from ..support import MILLION

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..memory.block import Block

# f + δ has 24 bits. It is at most span + error, and one eviction overshoots it by at most half.
_LONGEST = const(11_000_000)


class Tree:
    """Under LC-CloStream, `span` is how many transactions its table covers."""

    def __init__(self, block: "Block", epsilon: int) -> None:
        self._block = block
        self._kernels = block.kernels
        self._epsilon = epsilon
        self.begin_span(0)

    def is_lossy(self) -> bool:
        return bool(self._block.state.mode == self._kernels.LC_CLOSTREAM)

    def error(self) -> int:
        return self._block.state.error if self.is_lossy() else 0

    # Changing the algorithm

    def restart(self, mode: int) -> None:
        """Forget the tree. Unless the mode is NO_TREE, every line is then waiting to be added."""
        kernels, block = self._kernels, self._block
        if mode != kernels.NO_TREE or block.state.node_count:
            kernels.clear_tree(block.address)
        kernels.restart_lines(block.address, mode != kernels.NO_TREE)
        block.state.mode = mode
        block.state.count_unit = 1
        if mode == kernels.LC_CLOSTREAM:
            self._convert()

    def go_lossy(self) -> None:
        """Turn CFP-Mine's tree into LC-CloStream's table, with no error yet."""
        self.settle()
        self._convert()

    def _convert(self) -> None:
        kernels, state = self._kernels, self._block.state
        kernels.begin_lossy(self._block.address)
        state.mode, state.count_unit = kernels.LC_CLOSTREAM, kernels.LOSSY_UNIT
        self.begin_span(state.held)

    def settle(self) -> None:
        """Bring every count up to date."""
        self._kernels.settle_lines(self._block.address)

    # LC-CloStream

    def begin_span(self, span: int) -> None:
        self.span = 0
        self._allowed = self._millionths = 0  # ε × span, its whole part and its fraction.
        while self.span < span:
            self.advance(min(span - self.span, 1000))  # In steps, to stay a small int.

    def advance(self, transactions: int) -> None:
        self.span += transactions
        millionths = self._millionths + transactions * self._epsilon
        self._allowed += millionths // MILLION
        self._millionths = millionths % MILLION

    def until_elimination(self) -> int:
        return (MILLION - 1 - self._millionths) // self._epsilon + 1 if self._epsilon else MILLION

    def is_near_overflow(self) -> bool:
        return self.span + self.error() > _LONGEST

    def eliminate(self) -> None:
        """The paper's ε-elimination."""
        if self._allowed > self.error():
            self.prune(self._allowed)

    def evict(self) -> None:
        """Raise the error until an eighth of the nodes are gone."""
        state = self._block.state
        kept = state.node_count * 7 // 8
        start = state.error
        while state.node_count > kept:
            self.prune(state.error + (state.error - start) // 2 + 1)

    def prune(self, error: int) -> None:
        if self.is_lossy():
            self.settle()
        self._kernels.prune_tree(self._block.address, error)

    # Adjustment

    def adjust(self, wait: "Callable[[], object]") -> None:
        """Reorder a tree that has just been packed and partitioned. It ends no larger."""
        kernels, address = self._kernels, self._block.address
        for rank in range(1, kernels.begin_adjustment(address)):
            kernels.lift_item(address, rank)
            wait()
        kernels.end_adjustment(address)
