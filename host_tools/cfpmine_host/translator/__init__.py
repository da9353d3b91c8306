"""Sensors' lines to lines of items, by the very code that a board runs, in a child process."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from cfpmine_host.bundle import FIRMWARE
from cfpmine_host.errors import InputError

if TYPE_CHECKING:
    from subprocess import Popen

END_OF_STEP = b"!\n"

_SCRIPT = Path(__file__).with_name("child.py")
_HEAP = 64 << 20
_LEADING_GAP = re.compile(rb"\n (?![#!])")  # which keeps a name from meaning anything else


@dataclass
class Sensors:
    """How a board is to read its sensors. Each field is the setting of that name."""

    input: str = "items"
    columns: str = ""
    levels: dict[str, str] = field(default_factory=dict)  # edges, "text" or "ignore", by wire name

    @property
    def settings(self) -> dict[str, object]:
        """Those that differ from the firmware's defaults."""
        found: dict[str, object] = {} if self.input == "items" else {"input": self.input}
        if self.columns:
            found["columns"] = self.columns
        return found | {f"level.{name}": level for name, level in self.levels.items()}


class Translator:
    """`others` is the level setting of the sensors that have none."""

    def __init__(self, sensors: Sensors, others: str | None = None) -> None:
        self._request = [sensors.input, sensors.levels.copy(), sensors.columns, others]
        self.unreadable = 0

    def lines(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """A block for each block and a line for each line, which is blank for no transaction."""
        for block in self._run(blocks, stepped=False):
            yield _LEADING_GAP.sub(b"\n", b"\n" + block.replace(b"\r", b" "))[1:]

    def steps(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """A line for each END_OF_STEP, of all that came since the one before."""
        rest = b""
        for block in self._run(blocks, stepped=True):
            *steps, rest = (rest + block).split(b"\f")
            for step in steps:
                names = b" ".join(name for name in dict.fromkeys(step.split()) if name != b"-")
                yield b" " * names.startswith((b"#", b"!")) + (names or b"-") + b"\n"

    def _run(self, blocks: Iterable[bytes], stepped: bool) -> Iterator[bytes]:
        from cfpmine_host.device.unix_port import start_script  # Plain lines do without it.

        request = json.dumps([*self._request, stepped], ensure_ascii=False).encode() + b"\n"
        with start_script(_HEAP, _SCRIPT, FIRMWARE) as process:
            for block in blocks:
                yield self._ask(process, b"%s%d\n%s" % (request, len(block), block))
                request = b""

    def _ask(self, process: "Popen[bytes]", question: bytes) -> bytes:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):  # Then its output says why.
            process.stdin.write(question)
            process.stdin.flush()
        heading = process.stdout.readline()
        if not heading[:1].isdigit():
            with suppress(BrokenPipeError):
                process.stdin.close()
            traceback = (heading + process.stdout.read()).decode(errors="replace")
            cause = traceback.strip().rpartition("\n")[2].removeprefix("ValueError: ")
            raise InputError(f"the firmware cannot read these sensors: {cause}")
        size, unreadable = map(int, heading.split())
        self.unreadable += unreadable
        return process.stdout.read(size)
