"""Play a file's lines through the firmware, and collect its answers on the way."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cfpmine_host.device import Device, Settings, open_port
from cfpmine_host.errors import CommandError, DeviceError
from cfpmine_host.output.words import warning
from cfpmine_host.protocol import Event, InForce, Message, Report

# With these, a board mines nothing but the replay, as it is, and speaks only when asked.
_REPLAY_ONLY = {"uart": -1, "every": 0, "period": 0, "step": 0, "input": "items"}
_SERVICES_OFF = {"baseline": 0, "mqtt": "", "save": 0}  # Earlier firmware has none of them.


@contextmanager
def board_for_replay(
    url: str, timeout: float, settings: Settings, warn: Callable[[str], None]
) -> Iterator[Device]:
    """Afterwards the board goes on with its window, its sensors and its stored settings."""
    with open_port(url, timeout) as board:
        known = board.settings().fields
        off = {key: value for key, value in _SERVICES_OFF.items() if key in known}
        # If these settings are refused, the board has lost nothing and needs no restoring.
        in_force = board.try_settings({**_REPLAY_ONLY, **off, **settings})
        try:
            for sensor in in_force.levels:
                board.try_settings({f"level.{sensor}": ""})
            board.command("!reset")
            yield board
        finally:
            _restore(board, warn)


def _restore(board: Device, warn: Callable[[str], None]) -> None:
    advice = "the board is not back on its own settings: restart it"
    try:
        # The first line end is for a replay that was cut short inside a line.
        if fault := board.ask("\n!reset\n!reload", InForce).warning:
            warn(f"{advice}, unless it gave this warning before too: {warning(fault)}")
    except CommandError:
        warn(advice)


def replay(
    device: Device,
    blocks: Iterable[bytes],
    every: int,
    commands: Callable[[int], str],
    on_progress: Callable[[int], None] = lambda sent: None,
    live: bool = False,
) -> Iterator[Message]:
    """Send blocks of whole lines, and run `commands(lines sent)` after every Nth and the last.

    The next block of a `live` stream may be long in coming, so each one's alerts are waited for.
    Raises DeviceError rather than pass on a report that leaves out some of the lines.
    """
    sent, asked = 0, False
    for run in _runs(blocks, every):
        for start in range(0, len(run), device.piece_bytes):
            piece = run[start : start + device.piece_bytes]
            device.send(piece)
            sent += piece.count(b"\n")
            on_progress(sent)
            yield from _checked(device.command("") if live else device.messages(), sent)
        if asked := bool(every) and not sent % every:
            yield from _run_commands(device, commands(sent), sent)
    if not asked:
        yield from _run_commands(device, commands(sent), sent)


def _runs(blocks: Iterable[bytes], every: int) -> Iterator[bytes]:
    """The blocks, cut after every Nth line. No loop here goes line by line."""
    until_cut = every
    for block in filter(None, blocks):
        if b"}" in block:  # A console takes a line that ends in a brace for its own echo.
            block = block.replace(b"}\n", b"} \n")
        if not every:
            yield block
        elif (count := block.count(b"\n")) < until_cut:
            until_cut -= count
            yield block
        else:
            lines = block.splitlines(keepends=True)
            start = 0
            while run := lines[start : start + until_cut]:
                start += len(run)
                until_cut = until_cut - len(run) or every
                yield b"".join(run)


def _run_commands(device: Device, commands: str, sent: int) -> Iterator[Message]:
    # The caller learns of any error first, and need not wait for a report that may be long.
    yield from _checked(device.command(""), sent)
    if commands:
        yield from _checked(device.command(commands), sent)


def _checked(messages: Iterable[Message], sent: int) -> Iterator[Message]:
    for message in messages:
        match message:
            case Report(last=last) if last != sent:
                raise DeviceError(f"{sent:,} lines were sent, but {last:,} were mined")
            case Event(kind="start"):
                raise DeviceError("the board restarted in the middle of the file")
            case Event(kind="raw-readings"):
                continue  # Its advice is for live sensors. Reading the file has given its own.
        yield message
