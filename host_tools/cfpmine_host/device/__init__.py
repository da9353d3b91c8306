"""The running firmware, in a local process or on a board, behind one interface."""

from cfpmine_host.device.board import PATIENCE, open_port
from cfpmine_host.device.console import Device, Settings
from cfpmine_host.device.unix_port import open_unix_port

__all__ = ["PATIENCE", "Device", "Settings", "open_port", "open_unix_port"]
