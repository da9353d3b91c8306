import gc
import sys

from micropython import const

_SMALL_HEAP = const(1 << 20)
_ON_COMPUTER = hasattr(sys, "executable")

# Collecting often keeps the imports from leaving a small heap in pieces too small for the miner.
if gc.mem_free() < _SMALL_HEAP or not _ON_COMPUTER:  # type: ignore
    gc.threshold(4096)  # type: ignore
if _ON_COMPUTER:
    from cfpmine.board import unix

    gc.threshold(-1)  # type: ignore
    unix.main()
else:
    from cfpmine.board.loop import Loop

    gc.threshold(-1)  # type: ignore
    Loop().run()
