"""Letting go of a module that a board needs only now and then."""

import sys


def unload(name: str) -> None:
    """Its heap is free once its callers have finished with it. Its names stay for good."""
    package, _, last = name.rpartition(".")
    if sys.modules.pop(name, None):
        delattr(sys.modules[package], last)
