"""Play a file's lines through the firmware, and collect its answers on the way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from cfpmine_host.device import Device, Settings, open_port
from cfpmine_host.errors import DeviceError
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
            with suppress(DeviceError):
                board.command("\n!reset\n!reload")  # the line end is for a replay cut short


def replay(
    device: Device,
    blocks: Iterable[bytes],
    every: int,
    commands: Sequence[str],
    on_progress: Callable[[int], None] = lambda sent: None,
) -> Iterator[Message]:
    """Send blocks of whole lines, running `commands` after every Nth line and after the last.

    Raises DeviceError rather than pass on a report that leaves out some of the lines.
    """
    sent = 0
    for piece in _pieces(blocks, every):
        if piece:
            device.send(piece)
            sent += piece.count(b"\n")
            on_progress(sent)
            yield from _unbroken(device.messages(), sent)
        else:
            # The caller hears of any error first, and need not wait for a report that is long.
            yield from _unbroken(device.command(""), sent)
            yield from _unbroken(device.command("\n".join(commands)), sent)


def _pieces(blocks: Iterable[bytes], every: int) -> Iterator[bytes]:
    """The bytes to send, with an empty piece wherever a report is due."""
    reported = False
    for run, report_due in _runs(blocks, every):
        for start in range(0, len(run), _PIECE_BYTES):
            yield run[start : start + _PIECE_BYTES]
        if reported := report_due:
            yield b""
    if not reported:
        yield b""


def _runs(blocks: Iterable[bytes], every: int) -> Iterator[tuple[bytes, bool]]:
    """Blocks, cut after every Nth line, each with whether it ends there. No loop is by line."""
    until_report = every
    for block in blocks:
        if not every:
            yield block, False
            continue
        lines = block.splitlines(keepends=True)
        start = 0
        while start < len(lines):
            run = lines[start : start + until_report]
            start += len(run)
            until_report = until_report - len(run) or every
            yield b"".join(run), until_report == every


def _unbroken(messages: Iterable[Message], sent: int) -> Iterator[Message]:
    for message in messages:
        match message:
            case Report(last=last) if last != sent:
                raise DeviceError(f"{sent:,} lines were sent, but {last:,} were mined")
            case {"event": "start"}:
                raise DeviceError("the board restarted in the middle of the file")
        yield message
