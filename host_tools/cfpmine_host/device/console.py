"""Talk to the firmware's console, whatever carries the bytes."""

import itertools
import queue
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import TypeVar

from cfpmine_host.errors import CommandError, DeviceError, InputError, TooMany
from cfpmine_host.protocol import (
    TOO_MANY,
    Failure,
    InForce,
    Message,
    Notice,
    Status,
    Sync,
    assemble,
    decode,
)

Settings = Mapping[str, object]
Reply = TypeVar("Reply", bound=Notice)

TIMEOUT = 10.0
"""Seconds for which a board may be silent while we wait for it."""
POLL_SECONDS = 0.1
"""Between checks that the other end is still there."""


def reply_in(said: list[Message], reply_type: type[Reply]) -> Reply:
    for message in reversed(said):
        if isinstance(message, reply_type):
            return message
    raise DeviceError("the board's reply was damaged on its way here; try again")


class Device(ABC):
    """A thread listens all the time, so the firmware never waits for us and no output is lost.

    Every method raises DeviceError once the other end has gone.
    """

    max_itemsets = 1_000_000
    """In one report. A window of 30 lines can have a billion, so a longer answer is cut off."""
    lossless: bool
    """Whether the link is sure to deliver each byte as it was sent."""
    piece_bytes: int
    """How much to send at once, so that progress can be shown in between."""

    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._failure: CommandError | None = None
        # Each run starts at another token, so that a late reply to an earlier one is not ours.
        self._tokens = itertools.count(time.time_ns() // 1000 % 1_000_000)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Hand over `data`, no faster than the firmware takes it."""

    def command(self, line: str) -> list[Message]:
        """Run a command such as "!status", and return all that was said until it was done.

        Raises InputError, in the firmware's words, if it refuses the command.
        """
        token = str(next(self._tokens))
        self.send(f"{line}\n!sync {token}\n".encode())
        try:
            said = list(self._messages_until(token))
        except BaseException:
            self._abandon()
            raise
        for message in said:
            if isinstance(message, Failure) and message.kind == "command":
                raise InputError(message.message)
        return said

    def ask(self, line: str, reply_type: type[Reply]) -> Reply:
        """Run a command and return its one reply, dropping whatever else was said."""
        return reply_in(self.command(line), reply_type)

    def settings(self) -> InForce:
        return self.ask("!set", InForce)

    def status(self) -> Status:
        return self.ask("!status", Status)

    def try_settings(self, settings: Settings) -> InForce:
        """Apply settings without storing them, and return all the settings now in force."""
        pairs = (f"{key}={value}" for key, value in settings.items())
        return self.ask(" ".join(["!try", *pairs]), InForce)

    def messages(self, seconds: float = 0) -> Iterator[Message]:
        """What has been said so far, and what is said in the next `seconds`."""
        deadline = time.monotonic() + seconds
        while True:
            left = max(deadline - time.monotonic(), 0)
            if (message := self._receive(min(left, POLL_SECONDS))) is not None:
                yield message
            elif left <= POLL_SECONDS:
                return

    @abstractmethod
    def _output(self) -> Iterator[bytes]:
        """The firmware's output, in pieces of whole lines.

        It ends when we close, and raises DeviceError if it ends sooner.
        """

    @abstractmethod
    def _check_alive(self) -> None:
        """Called while an answer is awaited; raises DeviceError if none will come."""

    @abstractmethod
    def _abandon(self) -> None:
        """Called when we stop waiting for an answer that the firmware may still be writing."""

    def _deliver(self, message: Message) -> None:
        self._inbox.put(message)

    def _listen(self) -> None:
        parts = decode(self._output())
        try:
            for message in assemble(parts, self.lossless, lambda: self.max_itemsets):
                self._deliver(message)
        except CommandError as failure:
            self._failure = failure

    def _messages_until(self, token: str) -> Iterator[Message]:
        while True:
            match self._receive(POLL_SECONDS):
                case None:
                    self._check_alive()
                case Sync() as sync if sync.token == token:
                    return
                case Failure() as failure if failure.kind == TOO_MANY:
                    raise TooMany(f"{failure.message}; raise --support or --limit")
                case message:
                    yield message

    def _receive(self, seconds: float) -> Message | None:
        failure = self._failure  # read first: all that came before it is in the inbox by now
        try:
            return self._inbox.get(timeout=0 if failure else seconds)
        except queue.Empty:
            if failure:
                raise failure from None
            return None


class LineJoiner:
    """Turns bytes as they arrive into pieces of whole lines."""

    _LONGEST_LINE = 1 << 22  # of noise, which may never end

    def __init__(self) -> None:
        self._unfinished = b""

    def whole_lines(self, data: bytes) -> bytes:
        lines, line_end, rest = data.rpartition(b"\n")
        if not line_end:
            self._unfinished = self._unfinished[-self._LONGEST_LINE :] + data
            return b""
        lines, self._unfinished = b"".join((self._unfinished, lines, line_end)), rest
        return lines
