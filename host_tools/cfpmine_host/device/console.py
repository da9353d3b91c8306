"""Talk to the firmware's console, whatever carries the bytes."""

import itertools
import queue
import random
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

from cfpmine_host.errors import CommandError, InputError
from cfpmine_host.protocol import Message, Notice, assemble, decode

Settings = Mapping[str, object]

GLANCE = 0.1
"""Seconds between looks at whether the other end is still there."""


class Device(ABC):
    """A thread listens all the time, so the firmware never waits for us and no output is lost.

    Every method raises DeviceError once the other end has gone.
    """

    max_itemsets = 1_000_000
    """In one report. A window of 30 lines can have a billion, so a longer answer is cut off."""

    def __init__(self) -> None:
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._failure: CommandError | None = None
        # A random start, so that a late reply to an earlier run is not taken for ours.
        self._tokens = itertools.count(random.randrange(1_000_000))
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
        said: list[Message] = []
        while not (said and _is_sync(said[-1], token)):
            if (message := self._receive(GLANCE)) is None:
                self._check_alive()
            else:
                said.append(message)
        for message in said:
            if isinstance(message, dict) and message.get("error") == "command":
                raise InputError(message["message"])
        return said[:-1]

    def ask(self, line: str, reply_type: str) -> Notice:
        """Run a command and return its one reply, dropping whatever else was said."""
        said = self.command(line)
        return [m for m in said if isinstance(m, dict) and m["type"] == reply_type][-1]

    def try_settings(self, settings: Settings) -> Notice:
        """Apply settings without storing them, and return all the settings now in force."""
        pairs = (f"{key}={value}" for key, value in settings.items())
        return self.ask(" ".join(["!try", *pairs]), "settings")

    def messages(self, seconds: float = 0) -> Iterator[Message]:
        """What has been said so far, and what is said in the next `seconds`."""
        deadline = time.monotonic() + seconds
        while True:
            left = max(deadline - time.monotonic(), 0)
            if (message := self._receive(min(left, GLANCE))) is not None:
                yield message
            elif left <= GLANCE:
                return

    @abstractmethod
    def _lines(self) -> Iterator[bytes]:
        """The firmware's output. Ends when we close, and raises DeviceError if it ends sooner."""

    @abstractmethod
    def _check_alive(self) -> None:
        """Called while an answer is awaited; raises DeviceError if none will come."""

    def _deliver(self, message: Message) -> None:
        self._inbox.put(message)

    def _listen(self) -> None:
        try:
            for message in assemble(self._bounded(decode(self._lines()))):
                self._deliver(message)
        except CommandError as failure:
            self._failure = failure

    def _bounded(self, objects: Iterator[Notice]) -> Iterator[Notice]:
        itemsets = 0
        for line in objects:
            itemsets = itemsets + 1 if line["type"] == "itemset" else 0
            if itemsets > self.max_itemsets:
                raise InputError(
                    f"the answer has more than {self.max_itemsets:,} itemsets; "
                    "raise --support, ask for the best with --top, or raise --limit"
                )
            yield line

    def _receive(self, seconds: float) -> Message | None:
        failure = self._failure  # read first: all that came before it is in the inbox by now
        try:
            return self._inbox.get(timeout=0 if failure else seconds)
        except queue.Empty:
            if failure:
                raise failure from None
            return None


def _is_sync(message: Message, token: str) -> bool:
    return isinstance(message, dict) and message["type"] == "sync" and message["token"] == token
