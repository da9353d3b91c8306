"""Run the firmware's main.py, on MicroPython or CPython, in a process that ends with its parent.

A parent that is killed outright cannot stop its child, and a search may write nothing for hours.
"""

import sys

_SET_PARENT_DEATH_SIGNAL = 1
_SIGKILL = 9

if sys.platform == "linux":
    if sys.implementation.name == "micropython":
        prctl = __import__("ffi").open(None).func("i", "prctl", "iL")
    else:
        prctl = __import__("ctypes").CDLL(None).prctl
    prctl(_SET_PARENT_DEATH_SIGNAL, _SIGKILL)

sys.path[0] = sys.argv.pop()[: -len("/main.py")]
__import__("main")
