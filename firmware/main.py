import gc
import sys

if hasattr(sys, "executable"):
    from cfpmine.board import unix

    unix.main()
else:
    gc.threshold(4096)  # type: ignore  # garbage fragments the heap
    from cfpmine.board.loop import Loop

    gc.threshold(12288)  # type: ignore
    Loop().run()
