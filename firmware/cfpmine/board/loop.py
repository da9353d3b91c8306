"""The loop: runs what the settings describe, feeds it lines, and reports when it is time.

While lines are only being mined, a turn allocates nothing. That includes frames: MicroPython
puts one of more than 11 words on the heap, at 0.4 ms a call on a Pico, so the functions that
every turn calls have few locals.
"""

import gc

from micropython import const

from .. import Miner, __version__, check_settings
from . import commands
from .hardware import Terminal, Timer, claim_heap, set_watchdog
from .inbox import Inbox, Link
from .settings import DEFAULTS, WIRING, Store, mining

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .settings import Values

_BANG = const(33)
_IDLE_MS = const(5)
_SMALL_BUDGET = const(32768)
_COMMAND_ROOM = const(1024)  # however short the data lines are

_ACK = const(b'{"type":"ack"}\n')
_NO_MEMORY = const(b'{"type":"error","error":"memory","message":"out of heap; try again"}\n')


class Loop:
    """Call run(). Or call poll() from your own program, and close() at its end."""

    miner: Miner
    own: "Values"  # the user's settings that are in force,
    values: "Values"  # and those with the defaults under them
    _left: int  # transactions until the next report; 0 for never

    def __init__(self, terminal: "Any" = None, store: "Store | None" = None) -> None:
        self.terminal: Terminal = terminal or Terminal()
        self.store = store = store or Store()
        self.link: Link | None = None
        self._foothold = claim_heap(dict(store.defaults, **store.saved)["memory"])
        self._console = Inbox(self.terminal.size)
        self._second = Timer(1)
        self._lost = 0
        self._watchdog: Any = None
        self._on_wait = self._attend  # bound once, since binding allocates
        # What the link and the miner were made with. Each is made anew only when that changes.
        self._wiring: list[int] | None = None
        self._mining: Values | None = None
        self.fall_back(store.saved)
        self.send({"type": "event", "event": "start", "version": __version__})
        if store.fault:
            self._refuse("settings", store.fault)

    # Turns

    def run(self) -> None:
        """Until Ctrl-C. A crash leaves the watchdog to restart the board."""
        try:
            while True:
                self.poll(_IDLE_MS)
        except KeyboardInterrupt:
            self.close()

    def poll(self, timeout: int = 0) -> bool:
        """Do one short turn of work, or wait up to `timeout` ms for some. Was there any?"""
        try:
            return self._turn(timeout)
        except MemoryError:
            self.write(_NO_MEMORY)
            return True

    def close(self) -> None:
        self._watch(False)
        self._close_link()

    def _turn(self, timeout: int) -> bool:
        self._attend()
        busy = self.link is not None and self._take(self.link)
        busy = self._take(self._console) or self._listen(0 if busy else timeout) or busy
        if self._step.due():
            self.miner.end_step()
            self._count(1)
            busy = True
        if self._period.due():
            while self._period.due():  # a late report stands for all that were missed
                pass
            self._report()
        if self._second.due() and self.link:
            self.count_lost()
            if not busy:  # others may need heap while the sensors are quiet
                self.miner.check_heap()
        return busy

    def _attend(self) -> None:
        """What cannot wait. Also called in the middle of long work, so it leaves the miner be."""
        if self.link:
            self.link.drain()
        if self._watchdog:
            self._watchdog.feed()

    def _listen(self, timeout: int) -> bool:
        count = self.terminal.read(self._console.chunk, timeout)
        for _ in range(count and self._console.put(count)):
            self.write(_ACK)
        return count > 0

    def _take(self, inbox: Inbox) -> bool:
        """Deal with some of the whole lines in `inbox`. Were there any?"""
        ready = inbox.ready()
        if not ready:
            return False
        if inbox is self._console and inbox.data[inbox.start] == _BANG:
            self.terminal.collect()
            self._obey(inbox)
        else:
            inbox.start = self.miner.take(
                inbox.data, inbox.start, ready, self._left, inbox is self._console
            )
            self._count(self.miner.taken)
        return True

    def _obey(self, inbox: Inbox) -> None:
        start = inbox.start
        end = inbox.data.find(b"\n", start)
        inbox.start = end + 1  # first, so that a command that fails is not tried for ever
        try:
            if end - start >= inbox.longest:
                raise ValueError("too long")
            commands.run(self, bytes(inbox.data[start + 1 : end]))
        except ValueError as error:
            self._refuse("command", str(error))

    def _count(self, taken: int) -> None:
        if self._left:
            self._left -= taken
            if not self._left:
                self._left = self.values["every"]
                self._report()

    def _report(self) -> None:
        commands.report(self, ["top=" + str(self.values["top"])])

    # Output

    def write(self, data: bytes) -> bool:
        """Whether the line went out."""
        self._attend()
        return self.terminal.write(data, self._on_wait)

    def send(self, message: "Values") -> bool:
        """Write an object, with its type first: MicroPython's dicts keep no order."""
        kind = message.pop("type")
        return self.write(f'{{"type":"{kind}",{commands.to_json(message)[1:]}\n'.encode())

    def count_lost(self) -> int:
        """The lines lost since the miner started. Those that are news are announced."""
        lines = self.link.take_lost() if self.link else 0
        if lines:
            self._lost += lines
            self.send({"type": "event", "event": "lost", "lines": lines})
        return self._lost

    def _refuse(self, kind: str, message: str) -> None:
        self.send({"type": "error", "error": kind, "message": message})

    # Settings

    def apply(self, own: "Values") -> None:
        """Put the user's settings `own` in force, or raise and keep those that were."""
        try:
            self._build(own)
        except Exception as error:  # drivers raise what they like
            self.fall_back(self.own)
            raise ValueError(error) from None

    def fall_back(self, own: "Values") -> None:
        """Run with `own` if possible, else with as many of the board's defaults as will work."""
        for values in (own, {}, {"memory": _SMALL_BUDGET}):
            try:
                return self._build(values)
            except Exception as error:
                self.store.fault = f"settings not used: {error}"
        self._build(DEFAULTS)

    def write_flash(self, write: "Callable[[], object]") -> None:
        """Call `write`, during which an RP2040 is deaf, and fuse no lines over it."""
        if self.link:
            self.link.drain(True)
        try:
            write()
        finally:
            if self.link:
                self.link.distrust()

    def reset(self) -> None:
        self.count_lost()
        self.miner.reset()
        self._lost = 0
        self._build(self.own)  # for the timers

    def _build(self, own: "Values") -> None:
        values = dict(self.store.defaults, **own)
        keywords = mining(values)
        max_line = check_settings(support=values["support"], **keywords).max_line
        wiring = [values[key] for key in WIRING] + [max_line]

        # The budget needs one piece of heap, so all that is replaced goes first. The UART's
        # driver precedes the miner, for on an ESP32 the growing heap would take its memory.
        if keywords != self._mining:  # MicroPython's `del` would not free the miner
            self.miner = self._mining = None  # type: ignore[assignment]
        if wiring != self._wiring:
            self._close_link()
        gc.collect()
        self._console.reserve(max(max_line, _COMMAND_ROOM))
        if values["uart"] >= 0 and not self.link:
            self.link = Link(values)
        self._wiring = wiring
        if not self._mining:
            self.miner = Miner(on_event=self.send, **keywords)
            self.miner.on_wait = self._on_wait
            self._mining, self._lost = keywords, 0
        if self.link:
            self.link.reserve(max_line)

        every = values["every"]
        self._left = every and every - self.miner.last % every
        self._period = Timer(values["period"])
        self._step = Timer(values["step"])
        self._watch(values["watchdog"])
        self.own, self.values = own, values

    def _close_link(self) -> None:
        if self.link:
            self.count_lost()
            self.link.uart.deinit()
        self.link = None

    def _watch(self, start: bool) -> None:
        if start != bool(self._watchdog):
            self._watchdog = set_watchdog(start)
