"""Keeping the tree and the window going, whatever room there is."""
