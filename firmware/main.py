"""Runs at boot on a board. On the Unix port: micropython main.py [KEY=VALUE ...]"""

import sys

if hasattr(sys, "executable"):  # only a process has one
    from cfpmine.board.unix import main

    sys.exit(main(sys.argv[1:]))

from cfpmine.board.loop import Loop

Loop().run()
