"""Run the firmware's translator as a filter, on MicroPython or CPython.

Its input is a line of JSON, and then blocks of lines, each under a line that gives its size.
"""

# ruff: noqa: E402
import json
import sys

sys.path[0] = sys.argv.pop()

import uctypes
from cfpmine.parse.sensors import Sensors

_LONGEST = 1 << 16  # of a translation; no board takes such a line
_LF, _COMMAND_SIGN = b"\n!"


class Filter:
    def __init__(self, request: str) -> None:
        style, levels, columns, others, stepped = json.loads(request)
        self.sensors = Sensors(style, levels, columns, 1000)
        self.kernels = self.sensors.kernels
        self.data = self.sensors.table(_LONGEST, others)
        self.address = uctypes.addressof(self.data)
        self.table = uctypes.struct(self.address, self.kernels.TABLE)
        self.table.stepped = stepped

    def translate(self, block: bytes) -> tuple[bytearray, int]:
        """A line for each line, blank if it is no transaction; and the values left out."""
        table, address, wire = self.table, self.address, self.kernels.WIRE
        translate, stepped = self.kernels.translate, table.stepped
        names = memoryview(self.data)[table.names_at :]
        output, unreadable, start = bytearray(), 0, 0
        while start < len(block):
            if block[start] == _COMMAND_SIGN:
                end = block.find(b"\n", start)
                levels = self.sensors.step_levels(address) if stepped else ()
                output.extend(" ".join(levels).encode() + b"\f" if stepped else b"!\n")
            elif (end := translate(address, start, block, wire)) and block[end] != _LF:
                while block[end] != _LF:
                    end = translate(address, end, block, wire)
                output.extend(b"\0\n")
            else:
                output.extend(names[: table.length] if table.understood else b"\n")
                unreadable += table.unreadable
                if stepped:
                    self.kernels.sum_line(address, start, block, wire)
            start = end + 1
        return output, unreadable


if __name__ == "__main__":
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    running = Filter(source.readline().decode())
    while size := source.readline():
        lines, count = running.translate(source.read(int(size.decode())))
        sink.write(f"{len(lines)} {count}\n".encode())
        sink.write(lines)
        if sys.implementation.name != "micropython":  # which has no buffer to flush
            sink.flush()
