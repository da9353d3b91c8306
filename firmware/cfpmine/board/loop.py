"""The loop: it feeds the miner lines, runs commands, and reports when it is time.

While lines are only being mined, a turn allocates nothing. That includes frames: MicroPython puts
one of more than 11 words on the heap, at 0.4 ms a call on a Pico, so the functions that every turn
calls have few locals.
"""

from micropython import const

from .. import __version__
from .commands import run_command
from .console import Console
from .hardware import Terminal, Timer
from .reports import send_periodic
from .settings import Store
from .station import Station

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .. import Miner
    from .inbox import Inbox

IDLE_MS = const(5)

_NO_MEMORY = const(b'{"type":"error","error":"memory","message":"out of heap; try again"}\n')


class Loop:
    """Call run(). Or call poll() from your own program, and close() at its end."""

    def __init__(self, terminal: "Any" = None, store: "Store | None" = None) -> None:
        console = self._console = Console(terminal or Terminal())
        station = self.station = Station(console, store or Store())
        self._second = Timer(1)
        self._is_at_command = False
        console.send({"type": "event", "event": "start", "version": __version__})
        if station.store.fault:
            console.refuse("settings", station.store.fault)
        self._serve()  # The miner is restored before it takes a line.

    @property
    def miner(self) -> "Miner":
        """A change of settings may replace it, so do not keep it."""
        return self.station.miner

    def write_flash(self, write: "Callable[[], object]") -> None:
        self.station.write_flash(write)

    def run(self) -> None:
        """Until Ctrl-C. A crash leaves the watchdog to restart the board."""
        try:
            while True:
                self.poll(IDLE_MS)
        except KeyboardInterrupt:
            self.close()

    def poll(self, timeout: int = 0) -> bool:
        """Do one short turn of work, or wait up to `timeout` ms for some. Was there any?"""
        try:
            busy = self._take_input(timeout)
            if self._is_at_command:  # It runs from here, as it may need most of a Pico's stack.
                self._obey()
            return self._keep_time(busy)
        except MemoryError:
            self._console.write(_NO_MEMORY)
            return True

    def close(self) -> None:
        self.station.close()

    def _take_input(self, timeout: int) -> bool:
        station = self.station
        station.attend()
        busy = station.link is not None and self._take(station.link)
        return self._take(self._console) or self._console.listen(0 if busy else timeout) or busy

    def _keep_time(self, busy: bool) -> bool:
        station = self.station
        if station.step.due():
            station.miner.end_step()
            self._count(1)
            busy = True
        if station.period.due():
            while station.period.due():  # A late report stands for all that were missed.
                pass
            self._report()
        if self._second.due() and station.link:
            station.count_lost()
            if not busy:  # Others may need heap while the sensors are quiet.
                station.miner.check_heap()
        self._serve()
        return busy

    def _serve(self) -> None:
        for service in self.station.services:
            service.turn()

    def _take(self, inbox: "Inbox") -> bool:
        """Deal with some of the whole lines in `inbox`. Were there any?"""
        ready = inbox.ready()
        if not ready:
            return False
        if inbox is self._console and self._console.is_at_command():
            self._is_at_command = True
        else:
            inbox.start = self.station.miner.take(
                inbox.data, inbox.start, ready, self.station.until_report, inbox is self._console
            )
            self._count(self.station.miner.taken)
        return True

    def _obey(self) -> None:
        self._is_at_command = False
        console = self._console
        console.attend()
        console.terminal.collect()
        console.attend()
        start = console.start
        end = console.data.find(b"\n", start)
        console.start = end + 1  # First, so that a command that fails is not tried for ever.
        if end - start >= console.longest:
            console.refuse("command", "too long")
        else:
            run_command(console, self.station, bytes(console.data[start + 1 : end]))

    def _count(self, taken: int) -> None:
        station = self.station
        if station.until_report:
            station.until_report -= taken
            if not station.until_report:
                station.until_report = station.values["every"]
                self._report()

    def _report(self) -> None:
        link = self.station.link
        if link:  # The lines that have been mined make way for those that will have to wait.
            link.move_to(link.data)
        send_periodic(self._console, self.station)
