"""The program around the miner. Each of these layers knows only those below it.

loop
commands, reports
services            each loaded only when it is on; see service.py
station, budget     the miner, the link and the timers that the settings describe
console, link       the two inboxes
hardware, settings
"""

import sys

if sys.platform == "esp32":  # Before the loop's code fills the heap that it starts with.
    from .esp32 import reserve

    reserve(65 * 1024)  # For the rest of the code, the inboxes, and some to spare.
