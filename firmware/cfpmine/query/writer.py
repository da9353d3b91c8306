"""Itemsets as text, a buffer at a time. The kernel writes them, so nothing is allocated for one."""

import time

from micropython import const

from ..limits import ON_BOARD

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..memory.block import Block
    from .cursor import Found

    Check = Callable[[], None]

_SLICE_MS = const(10)
_LARGEST_TEXT = 1024 if ON_BOARD else 16384  # It doubles up to this, or to hold an itemset.
_now, _elapsed = time.ticks_ms, time.ticks_diff  # type: ignore[attr-defined]


class Writer:
    """Iterating fills `text` again and again, and gives the number of bytes in it each time.

    Those are whole itemsets, each written by the template, in which the bytes 1, 2 and 3 stand for
    its names, its count and its count_max. A long search gives what it has, if only 0 bytes, about
    every 10 ms.
    """

    def __init__(self, block: "Block", template: bytes, found: "Found", check: "Check") -> None:
        self._block, self._found, self._check = block, found, check
        self._template = template + b"\0"
        self.text = bytearray(512)
        self.count = 0  # The itemsets so far, once it has finished.
        self.is_finished = False

    def __iter__(self) -> "Iterator[int]":
        self._check()
        address, write = self._block.address, self._block.kernels.write_itemset
        template, text = self._template, self.text
        size = count = 0
        since = _now()
        for itemset in self._found:
            while itemset:
                if end := write(address, size, len(text), itemset, template, text):
                    size = end
                    count += 1
                    break
                if size:
                    yield size
                    self._check()
                if not size or len(text) < _LARGEST_TEXT:
                    text = self.text = bytearray(2 * len(text))
                size, since = 0, _now()
            else:
                if _elapsed(_now(), since) >= _SLICE_MS:
                    yield size
                    self._check()
                    size, since = 0, _now()
        self.count, self.is_finished = count, True
        yield size
