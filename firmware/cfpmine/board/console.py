"""The console: lines and commands in, JSON Lines out."""

import json

from micropython import const

from .inbox import Inbox

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from .hardware import Terminal
    from .settings import Values

_ACK = const(b'{"type":"ack"}\n')
_STOP = const(b"\n!stop")
_SHORT_LINE = const(1024)


class Console(Inbox):
    """`attend` is called around each write, and gives a true value if we must not wait any more."""

    attend: "Callable[[], object]"

    def __init__(self, terminal: "Terminal") -> None:
        super().__init__(terminal.size)
        self.terminal = terminal
        self.sieve.answers_enquiries = True
        self._longest_wanted = _SHORT_LINE
        Inbox.reserve(self, _SHORT_LINE)

    def reserve(self, size: int) -> None:
        """Few consoles ever get a long line, so its room is taken only when one comes."""
        self._longest_wanted = size

    def listen(self, timeout: int) -> bool:
        """Read what has come, waiting up to `timeout` ms for it. Was there anything?"""
        if self.sieve.end - self.sieve.ready + len(self.chunk) > self.longest:
            try:
                Inbox.reserve(self, self._longest_wanted)
            except MemoryError:
                self.put(0, False)  # It is dropped. Cut short, it might pass for a whole line.
                raise
        count = self.terminal.read(self.chunk, timeout)
        for _ in range(count and self.put(count)):
            self.write(_ACK)
        return count > 0

    def is_at_command(self) -> bool:
        return self.data[self.start] == self._kernels.COMMAND_SIGN  # type: ignore[no-any-return]

    def is_told_to_stop(self) -> bool:
        """Whether a `!stop` is among the lines that wait, or among those that have just come."""
        self.ready()
        if self.has_room():
            self.listen(0)
        data, start, end = self.data, self.start, self.sieve.ready
        first = data.find(b"!stop", start, min(start + len(_STOP) - 1, end))
        return bool(first >= 0 or data.find(_STOP, start, end) >= 0)

    def write(self, data: "bytes | bytearray", size: int = -1) -> bool:
        """Write whole lines: `data`, or `size` bytes of it. Returns whether they went out."""
        self.attend()
        return self.terminal.write(data, len(data) if size < 0 else size, self.attend)

    def send(self, message: "Values") -> bool:
        """Write an object, with its type first, since MicroPython's dicts keep no order."""
        kind = message.pop("type")
        fields = json.dumps(message, separators=(",", ":"))[1:]
        return self.write(f'{{"type":"{kind}",{fields}\n'.encode())

    def refuse(self, kind: str, message: str) -> None:
        self.send({"type": "error", "error": kind, "message": message})
