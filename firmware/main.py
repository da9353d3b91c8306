"""On the Unix port: micropython main.py [KEY=VALUE ...]"""

import sys

if hasattr(sys, "executable"):
    from cfpmine.board.unix import main
else:
    from cfpmine.board.loop import main

main()
