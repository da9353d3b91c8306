"""A board for the loop to run on: a UART that loses bytes as real ones do, a clock, a terminal."""

import gc
import json
import os
import random
import sys
import unittest

import micropython  # noqa: F401  (on CPython, this completes `time` and `gc`)
from cfpmine.board import hardware
from cfpmine.board.loop import Loop
from cfpmine.board.settings import Store, changed

FIFO = 32
LAST_TICK = 0x3FFFFFFF
SMALL = {"window": 100, "memory": 8192, "min_free": 0, "max_name": 31, "max_items": 16}


def sealed(line, sequence):
    """`line` in the checked form, with the CRC worked out bit by bit."""
    body = line + b" *" + f"{sequence & 0xFFFF:04X}".encode()
    crc = 0xFFFF
    for byte in body:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return body + f"{crc:04X}\n".encode()


class Clock:
    """Stands still until told. It starts just before it wraps, so every test crosses that."""

    def __init__(self):
        self.now = LAST_TICK - 150

    def sleep_ms(self, ms):
        self.now = self.ticks_add(self.now, ms)

    def sleep_us(self, us):
        pass

    def ticks_ms(self):
        return self.now

    def ticks_add(self, ticks, ms):
        room = LAST_TICK - ticks
        return ticks + ms if ms <= room else ms - room - 1

    def ticks_diff(self, late, early):
        return (late - early) & LAST_TICK


class Uart:
    """A driver's buffer behind a FIFO. What fits in neither vanishes without a sign."""

    RTS, CTS = 2, 1
    at_power_up = b""

    def __init__(self, number, baud, rxbuf, flow, **pins):
        if number > 1:
            raise ValueError(f"UART({number}) doesn't exist")
        self.baud, self.rxbuf, self.flow, self.pins = baud, rxbuf, flow, pins
        self.waiting = Uart.at_power_up
        self.open = True

    def arrive(self, data):
        self.waiting += data
        if not self.flow & Uart.RTS:
            self.waiting = self.waiting[: self.rxbuf + FIFO]

    def arrive_with_interrupts_off(self, data):
        self.arrive(data if self.flow & Uart.RTS else data[:FIFO])

    def any(self):
        return min(len(self.waiting), self.rxbuf)

    def readinto(self, buffer, count):
        assert 0 < count <= self.any(), "an RP2040 would wait for the rest"
        buffer[:count] = self.waiting[:count]
        self.waiting = self.waiting[count:]
        return count

    def deinit(self):
        self.open = False


class Watchdog:
    def __init__(self, timeout):
        self.timeout = timeout
        self.feeds = 0
        sys.modules["machine"].watchdog = self

    def feed(self):
        self.feeds += 1


class Registers(dict):
    def __getitem__(self, address):
        return self.get(address, 0)


class Machine:
    def __init__(self):
        self.UART, self.WDT = Uart, Watchdog
        self.watchdog = None
        self.mem32 = Registers()


class Rp2:
    def DMA(self):
        raise OSError(16)  # Every channel is in use.


class Poll:
    def register(self, console, event):
        self.is_ready = console.is_readable if event == Console.POLLIN else console.is_writable

    def ipoll(self, timeout):
        return (True,) if self.is_ready() else ()


class Console:
    """Stands in for a Pico's `sys` and `select`, with a terminal at the other end."""

    POLLIN, POLLOUT = 1, 4
    poll = Poll
    modules = sys.modules

    def __init__(self, clock):
        self.stdin = self.stdout = self.buffer = self.implementation = self
        self.platform, self._machine = "rp2", "Raspberry Pi Pico with RP2040"
        self.clock = clock
        self.typed = self.shown = b""
        self.room = None  # how many more bytes it takes before nobody reads it
        self.on_write = None

    def is_readable(self):
        return self.typed

    def readinto(self, buffer):
        assert len(buffer) <= len(self.typed), "a board would block here"
        buffer[:] = self.typed[: len(buffer)]
        self.typed = self.typed[len(buffer) :]

    def is_writable(self):
        if self.room == 0:
            self.clock.sleep_ms(10)
        return self.room != 0

    def write(self, data, size=None):
        data = bytes(data[:size])
        if self.on_write:
            self.on_write(data)
        taken = data[: self.room]
        self.shown += taken
        if self.room:
            self.room -= len(taken)
        if taken != data:
            self.clock.sleep_ms(500)  # the USB driver's own timeout
        return len(taken)


class Board:
    """Between setUp and tearDown, the firmware's hardware module sees only these stand-ins."""

    def setUp(self):
        self.real_collect = gc.collect
        if sys.implementation.name == "cpython":  # where it is slow, and frees nothing that matters
            gc.collect = lambda: 0
        self.real = hardware.time, hardware.sys, hardware.select
        hardware.time = self.clock = Clock()
        sys.modules["machine"] = self.machine = Machine()
        sys.modules["rp2"] = Rp2()
        Uart.at_power_up = b""
        self.folder = None

    def tearDown(self):
        hardware.time, hardware.sys, hardware.select = self.real
        if gc.collect is not self.real_collect:
            gc.collect = self.real_collect
        del sys.modules["machine"], sys.modules["rp2"]
        self.loop = self.terminal = None
        if self.folder:
            for name in os.listdir(self.folder):
                os.remove(f"{self.folder}/{name}")
            os.rmdir(self.folder)

    def make_folder(self):
        root = "/tmp" if hasattr(sys, "executable") else ""
        self.folder = f"{root}/cfpmine-{random.getrandbits(30)}-{id(self)}"
        os.mkdir(self.folder)

    def boot(self, **defaults):
        """Start the loop, and return what it said."""
        self.loop = None
        gc.collect()
        store = Store(self.folder)
        store.defaults = changed(store.defaults, dict(SMALL, **defaults))
        hardware.sys = hardware.select = self.terminal = Console(self.clock)
        self.loop = Loop(store=store)
        return self.settle()

    @property
    def uart(self):
        return self.loop.station.link.uart

    def run_until_idle(self):
        while self.loop.poll():
            pass

    def settle(self):
        """Run until there is nothing to do, and return what was said."""
        self.run_until_idle()
        return self.said()

    def said(self):
        lines, self.terminal.shown = self.terminal.shown.split(b"\n"), b""
        return [json.loads(line) for line in lines if line]

    def type(self, data):
        self.terminal.typed += data
        while self.loop.poll():  # A Pico's stack has no room for settle's two frames.
            pass
        return self.said()

    def ask(self, command):
        return self.type(command.encode() + b"\n")[-1]

    def receive(self, data):
        self.uart.arrive(data)
        return self.settle()

    def wait(self, ms):
        self.clock.sleep_ms(ms)
        self.loop.poll()
        return self.settle()

    def window(self):
        return [" ".join(sorted(names)) for names in self.loop.miner.transactions()]


class BoardTest(Board, unittest.TestCase):
    pass


def of_type(kind, messages):
    return [message for message in messages if message["type"] == kind]


def counts(messages):
    return {" ".join(sorted(m["items"])): m["count"] for m in of_type("itemset", messages)}
