import gc
import sys

if hasattr(sys, "executable"):
    from cfpmine.board import unix

    unix.main()
else:
    gc.threshold(4096)  # type: ignore
    from cfpmine.board.loop import Loop

    gc.threshold(-1)  # type: ignore
    Loop().run()
