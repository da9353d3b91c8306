"""The examples, and the sender in docs/protocol.md, really work."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cfpmine_host.bundle import FIRMWARE

ROOT = Path(__file__).resolve().parents[2]

# Three seconds of the node, with its UART wired to a miner's checked link.
NODE_TO_MINER = """
import sys
from cfpmine.board.commands import run_command
from cfpmine.board.loop import Loop
from cfpmine.board.settings import Store
from cfpmine.board.unix import Pipe

wire = bytearray()
seconds = [(10, 11), (), (12,)]

class machine:
    class UART:
        RTS = CTS = 0
        def __init__(self, *arguments, **keywords): pass
        def write(self, data): wire.extend(data)
        def any(self): return len(wire)
        def deinit(self): pass
        def readinto(self, chunk, count):
            chunk[:count], wire[:] = wire[:count], wire[count:]
            return count
    class Pin:
        IN = PULL_UP = 0
        def __init__(self, number, *arguments): self.number = number
        def value(self): return self.number not in seconds[0]

class time:
    def sleep(_):
        seconds.pop(0)
        if not seconds:
            raise KeyboardInterrupt

sys.modules["machine"] = machine
loop = Loop(Pipe(), Store(None))
loop.station.apply({"uart": 1, "checked": 1})
import sensor_node
sensor_node.time = time
try:
    sensor_node.main()
except KeyboardInterrupt:
    loop.poll()
    run_command(loop._console, loop.station, b"report window")
"""

ASYNCIO_ON_A_PIPE = """
import asyncio, in_asyncio
from cfpmine.board.loop import Loop
from cfpmine.board.settings import Store
from cfpmine.board.unix import Pipe
class PipeThatEnds(Pipe):
    def read(self, chunk, timeout):
        if self.has_ended:
            raise EOFError
        return super().read(chunk, timeout)
try:
    asyncio.run(in_asyncio.main(Loop(PipeThatEnds(), Store(None)), 0.01))
except EOFError:
    pass
"""

ARDUINO_STAND_IN = """
#include <cstdint>
#include <cstdio>
#include <string>
using String = std::string;
struct { void print(String s) { fputs(s.c_str(), stdout); }
         void println(String s) { print(s + "\\r\\n"); } } Serial1;
%s
int main() { for (int i = 0; i <= 42; i++) sendLine("door hall"); }
"""


def start(micropython, program):
    return subprocess.Popen(
        [micropython, "-c", program],
        env={**os.environ, "MICROPYPATH": f".frozen:{FIRMWARE}:{ROOT / 'examples'}"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def test_the_sensor_nodes_lines_pass_the_miners_check(micropython):
    output, _ = start(micropython, NODE_TO_MINER).communicate(timeout=60)
    said = [json.loads(line) for line in output.splitlines()]
    window = [sorted(m["items"]) for m in said if m["type"] == "transaction"]
    assert window == [["door", "hall_pir"], [], ["kettle"]]
    assert "lost" not in output


def test_the_loop_shares_an_asyncio_program(micropython):
    with start(micropython, ASYNCIO_ON_A_PIPE) as process:
        process.stdout.readline()
        for lines, habit in (("door hall\n", "door + hall"), ("cup tea\n" * 2, "cup + tea")):
            print(lines, end="", file=process.stdin, flush=True)
            assert process.stdout.readline() == f"commonest: {habit}\n"
    assert process.returncode == 0


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_the_arduino_code_sends_the_line_that_the_manual_shows(tmp_path):
    manual = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```cpp\n(.*?)```", manual, re.DOTALL)
    source, program = tmp_path / "sender.cpp", tmp_path / "sender"
    source.write_text(ARDUINO_STAND_IN % code)
    subprocess.run(["c++", source, "-o", program], check=True)
    last_line = subprocess.check_output(program, text=True).splitlines()[-1]
    assert last_line == "door hall *002A17D3"
    assert last_line in manual
