"""Play a file's lines through the firmware, and collect its answers on the way."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from cfpmine_host.device import Device, Settings, open_port
from cfpmine_host.errors import CommandError, DeviceError
from cfpmine_host.protocol import Message, Report

_PIECE_BYTES = 1 << 14  # small enough for the progress bar to move on a serial link

# With these, a board mines nothing but the replay, as it is, and speaks only when asked.
_UNDISTURBED = {"uart": -1, "every": 0, "period": 0, "step": 0}


@contextmanager
def borrow_board(url: str, patience: float, settings: Settings) -> Iterator[Device]:
    """A board for a replay. Afterwards it starts afresh, on its sensors and stored settings."""
    with open_port(url, patience) as board:
        # If these settings are refused, the board has lost nothing and needs no restoring.
        in_force = board.try_settings({**_UNDISTURBED, **settings})
        try:
            for key in in_force:
                if key.startswith("level."):
                    board.try_settings({key: ""})
            board.command("!reset")
            yield board
        finally:
            if not _restore(board):
                print("The board is not back on its own settings: restart it.", file=sys.stderr)


def _restore(board: Device) -> bool:
    try:
        # The first line end is for a replay that was cut short inside a line.
        return "warning" not in board.ask("\n!reset\n!reload", "settings")
    except CommandError:
        return False


def replay(
    device: Device,
    blocks: Iterable[bytes],
    every: int,
    commands: Sequence[str],
    on_progress: Callable[[int], None] = lambda sent: None,
    interim_commands: Sequence[str] = (),
) -> Iterator[Message]:
    """Send blocks of whole lines, running `commands` after every Nth line and after the last.

    `interim_commands`, if given, take their place everywhere but after the last.
    Raises DeviceError rather than pass on a report that leaves out some of the lines.
    """
    sent = 0
    for run in _runs(blocks, every):
        if every and sent and not sent % every:
            yield from _run_commands(device, interim_commands or commands, sent)
        for start in range(0, len(run), _PIECE_BYTES):
            piece = run[start : start + _PIECE_BYTES]
            device.send(piece)
            sent += piece.count(b"\n")
            on_progress(sent)
            yield from _unbroken(device.messages(), sent)
    yield from _run_commands(device, commands, sent)


def _runs(blocks: Iterable[bytes], every: int) -> Iterator[bytes]:
    """The blocks, cut after every Nth line. No loop here goes line by line."""
    if not every:
        yield from blocks
        return
    until_cut = every
    for block in blocks:
        lines = block.splitlines(keepends=True)
        start = 0
        while run := lines[start : start + until_cut]:
            start += len(run)
            until_cut = until_cut - len(run) or every
            yield b"".join(run)


def _run_commands(device: Device, commands: Sequence[str], sent: int) -> Iterator[Message]:
    # The caller hears of any error first, and need not wait for a report that may be long.
    yield from _unbroken(device.command(""), sent)
    yield from _unbroken(device.command("\n".join(commands)), sent)


def _unbroken(messages: Iterable[Message], sent: int) -> Iterator[Message]:
    for message in messages:
        match message:
            case Report(last=last) if last != sent:
                raise DeviceError(f"{sent:,} lines were sent, but {last:,} were mined")
            case {"event": "start"}:
                raise DeviceError("the board restarted in the middle of the file")
        yield message
