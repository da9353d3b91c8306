"""Collecting garbage, and moving the regions of the block."""
