"""The cfpmine command: run, flash, read and verify the firmware from a computer."""
