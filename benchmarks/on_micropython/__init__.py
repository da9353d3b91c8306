"""The parts that run on MicroPython. Each prints JSON Lines, as the firmware does."""
