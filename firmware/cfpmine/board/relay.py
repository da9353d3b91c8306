"""Stands in for the console, so that a status or a report goes to the broker instead."""

from micropython import const

from ..network.topics import REPORT, REPORT_START, report_end, report_entry

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from ..network.topics import Outbox
    from .console import Console
    from .settings import Values

_TOP_ROOM = const(12)  # For the `top` that a header gains when its report is cut.


class Relay:
    """Each report is made in the same `size` bytes, so the last must not be on its way meanwhile.

    A heap that has been used may have no piece so large, and an ESP32 would then take the
    memory that its network needs.
    """

    outbox: "Outbox"

    def __init__(self, console: "Console", size: int) -> None:
        self.attend, self.refuse = console.attend, console.refuse
        self.is_told_to_stop = console.is_told_to_stop
        self._text: Any = memoryview(bytearray(size))

    def send(self, message: "Values") -> bool:
        if message["type"] == "report":
            self.outbox.withdraw(REPORT)
            self._header, self._length, self._count = message, 0, 0
            self._room = len(self._text) - len(report_end(message)) - _TOP_ROOM
            self._append(REPORT_START)
        elif message["type"] == "end":
            self._append(report_end(self._header))
            self.outbox.put(REPORT, self._text[: self._length])
        else:
            self.outbox.add(message)
        return True

    def write(self, lines: bytes, size: "int | None" = None) -> bool:
        """The best itemsets come first, so a report that is too long becomes a shorter one."""
        start = 0
        while end := lines.find(b"\n", start, size or len(lines)) + 1:
            entry = b"," * (self._count > 0) + report_entry(bytes(lines[start : end - 1]))
            if self._length + len(entry) > self._room:
                if self._count:
                    self._header["top" if "top" in self._header else "summary"] = self._count
                    self.send({"type": "end"})
                return False
            self._append(entry)
            self._count += 1
            start = end
        return True

    def _append(self, text: bytes) -> None:
        start, self._length = self._length, self._length + len(text)
        self._text[start : self._length] = text
