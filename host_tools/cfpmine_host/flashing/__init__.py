"""Putting the firmware on a board: board descriptions, building, finding the port, copying."""
