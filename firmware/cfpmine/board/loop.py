"""The loop: takes lines from the link and the console, and reports when it is time.

While lines are only being mined, a turn allocates nothing.
"""

from micropython import const

from .. import __version__
from . import commands
from .hardware import Terminal, Timer
from .settings import Store
from .station import Station

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from .inbox import Inbox

_LF = const(10)
_BANG = const(33)
_IDLE_MS = const(5)

_ACK = const(b'{"type":"ack"}\n')
_NO_MEMORY = const(b'{"type":"error","error":"memory","message":"out of heap; try again"}\n')


class Loop:
    """Call run(). Or call poll() from your own program, and station.close() at its end."""

    def __init__(self, terminal: "Any" = None, store: "Store | None" = None) -> None:
        self._terminal = terminal or Terminal()
        self._second = Timer(1)
        self.ended = False  # the console's input has ended, and all of it is dealt with
        self.station = station = Station(self._terminal, store or Store())
        station.output.send({"type": "event", "event": "start", "version": __version__})
        if station.store.fault:
            self._refuse("settings", station.store.fault)

    def run(self) -> None:
        """Until Ctrl-C or the end of input. A crash leaves the watchdog to restart the board."""
        try:
            while not self.ended:
                self.poll(_IDLE_MS)
        except KeyboardInterrupt:
            pass
        self.station.close()

    def poll(self, wait_ms: int = 0) -> bool:
        """Do one short turn of work, or wait up to `wait_ms` for some. Was there any?"""
        station = self.station
        try:
            station.attend()
            link = station.link
            busy = link is not None and self._take(link.inbox)
            busy = self._take(station.console) or self._listen(0 if busy else wait_ms) or busy
            if station.step.due():
                station.miner.end_step()
                self._count(1)
            if station.period.due():
                while station.period.due():  # a late report stands for all that were missed
                    pass
                self._report()
            if link and self._second.due():
                self._second.restart()
                station.count_lost()
                station.miner.check_heap()  # others may need heap while the sensors are quiet
        except MemoryError:
            station.output.write(_NO_MEMORY)
            return True
        return busy

    def _listen(self, wait_ms: int) -> bool:
        console = self.station.console
        count = self._terminal.read(console.chunk, wait_ms)
        if count < 0:
            console.chunk[0] = _LF  # the last line may lack its end
            console.put(1)
            self.ended = not console.ready()
        elif count:
            for _ in range(console.put(count)):
                self.station.output.write(_ACK)
        return bool(count)

    def _take(self, inbox: "Inbox") -> bool:
        """Deal with some of the whole lines in `inbox`. Were there any?"""
        ready = inbox.ready()
        if not ready:
            return False
        station, data, start = self.station, inbox.data, inbox.start
        is_console = inbox is station.console
        if is_console and data[start] == _BANG:
            end = data.find(b"\n", start)
            inbox.start = end + 1
            try:
                if end - start >= inbox.longest:
                    raise ValueError("the command is too long")
                commands.run(station, bytes(data[start + 1 : end]))
            except ValueError as error:
                self._refuse("command", str(error))
        else:
            inbox.start = station.miner.take(data, start, ready, station.left, is_console)
            self._count(station.miner.taken)
        return True

    def _count(self, transactions: int) -> None:
        station = self.station
        if station.left:
            station.left -= transactions
            if not station.left:
                station.left = station.values["every"]
                self._report()

    def _report(self) -> None:
        commands.report(self.station, ["top=" + str(self.station.values["top"])])

    def _refuse(self, kind: str, message: str) -> None:
        self.station.output.send({"type": "error", "error": kind, "message": message})
