"""The running firmware, in a local process or on a board, behind one interface."""

from contextlib import AbstractContextManager

from cfpmine_host.device.console import TIMEOUT, Device, Settings
from cfpmine_host.device.unix_port import open_unix_port

__all__ = ["TIMEOUT", "Device", "Settings", "open_port", "open_unix_port"]


def open_port(url: str, timeout: float = TIMEOUT) -> AbstractContextManager[Device]:
    """Connect to the firmware at `url`, leaving its miner and settings as they are."""
    from cfpmine_host.device.board import connect  # a run without a board does not load pyserial

    return connect(url, timeout)
