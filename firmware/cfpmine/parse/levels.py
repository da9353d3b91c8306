"""Sensors whose readings are cut into levels. Only a miner that has some loads this."""

from array import array

from micropython import const

from ..defaults import LEVELS, MOST_PER_LINE
from ..limits import within
from ..memory.loading import load_kernels

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from ..memory.block import Block

_ROW_BYTES = const(15)  # Besides its name, at the most.


class Sensor:
    """Raises ValueError for a name or edges that cannot work."""

    def __init__(self, name: str, edges: "tuple[str, str]", max_name: int) -> None:
        if any(each < " " or "\x7f" <= each < "\xa0" for each in name):
            raise ValueError("a sensor's name cannot hold a control character")
        self.name = name
        self._names = [f"{name}={level}".encode() for level in LEVELS]
        longest = max(map(len, self._names))
        within(f"max_name, for {name},", max_name, longest, MOST_PER_LINE)
        kernels = load_kernels("narrow_core", "narrow_levels")
        self.size: int = len(LEVELS) * (longest + _ROW_BYTES) + kernels.SENSOR_SIZE

        keys = []
        key = array("I", (0, 0))
        for edge in edges:
            text = str(edge).encode()
            if kernels.edge_key(len(text), text + b" ", key):
                keys.append(list(key))
        if len(edges) != 2 or len(keys) != 2 or keys[0] > keys[1]:
            raise ValueError(
                f"{name} needs two rising edges of at most 8 digits each, such as 18.5,22"
            )
        self._keys = keys[0] + keys[1]

    def pin(self, block: "Block", index: int) -> None:
        """Give the levels' names rows that are never collected, and enter them in the table."""
        kernels, state = block.kernels, block.state
        items = [kernels.new_item(block.address, len(name), name) for name in self._names]
        state.pinned_below = state.next_item
        size = kernels.SENSOR_SIZE
        entry = array("I", items + self._keys)
        kernels.copy_bytes(state.levels_at + index * size, 0, size, entry, block.data)
