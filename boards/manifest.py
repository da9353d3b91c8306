# ruff: noqa: F821
"""Freezes cfpmine into a MicroPython image of your own, so that its code stays in flash.

`cfpmine flash --board NAME --mip FOLDER` puts a copy beside the modules that it compiles for that
board. Give that copy as FROZEN_MANIFEST. docs/boards.md says what it frees.
"""

import glob

try:
    include("$(BOARD_DIR)/manifest.py")
except Exception as error:  # A board that has none of its own takes its port's.
    if "No such file" not in str(error):
        raise
    include("$(PORT_DIR)/boards/manifest.py")

freeze_mpy(".", sorted(glob.glob("cfpmine/**/*.mpy", recursive=True)))
