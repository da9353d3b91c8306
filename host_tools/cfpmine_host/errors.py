"""Failures that end a command with a message and an exit status, never a traceback."""


class CommandError(Exception):
    """The message names the cause and what to do about it."""

    exit_status: int


class VerificationError(CommandError):
    exit_status = 1


class InputError(CommandError):
    exit_status = 2


class DeviceError(CommandError):
    exit_status = 3
