"""Failures that end a command with a message and an exit status, never a traceback."""


class CommandError(Exception):
    """The message names the cause and what to do about it."""

    exit_status: int


class VerificationError(CommandError):
    """An independent miner found a report to be wrong."""

    exit_status = 1


class InputError(CommandError):
    """The data or an option is at fault."""

    exit_status = 2


class TooMany(InputError):
    """An answer is larger than the limit."""


class DeviceError(CommandError):
    """A board, its link, the miner's memory or a disk has failed."""

    exit_status = 3
