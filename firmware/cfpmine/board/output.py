"""JSON Lines out. A terminal that nobody reads loses lines; it does not stop the miner."""

import json

from micropython import const

from .hardware import Terminal, Timer

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The line before may have been cut short, so this begins a new one.
_UNREAD = const(b'\n{"type":"event","event":"unread"}\n')


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


class Output:
    def __init__(self, terminal: Terminal, on_wait: "Callable[[], None]") -> None:
        self._terminal = terminal
        self._on_wait = on_wait
        self._patience = Timer(0.5)
        self._unread = False

    def send(self, message: "dict[str, Any]") -> bool:
        """Write an object, with its type first: MicroPython's dicts keep no order."""
        kind = message.pop("type")
        return self.write(f'{{"type":"{kind}",{to_json(message)[1:]}\n'.encode())

    def write(self, line: bytes) -> bool:
        """Whether the line went out. Once the terminal has kept us waiting, it is not awaited."""
        terminal = self._terminal
        self._patience.restart()
        self._on_wait()
        while not terminal.writable():
            if self._unread or self._patience.due():
                self._unread = True
                return False
            self._on_wait()
        sent = (not self._unread or terminal.write(_UNREAD)) and terminal.write(line)
        self._unread = not sent
        return sent
