"""Everything that the settings decide: the miner, the link, the timers and the watchdog."""

import gc

from micropython import const

from .. import Miner, check_settings
from . import hardware
from .hardware import Timer
from .inbox import CONSOLE, Inbox
from .link import Link
from .output import Output
from .settings import DEFAULTS, WIRING, mining

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .settings import Store, Values

_COMMAND_ROOM = const(1024)  # however short the data lines are


class Station:
    def __init__(self, terminal: "Any", store: "Store") -> None:
        self.output = Output(terminal, self.attend)
        self.store = store
        self.console = Inbox(CONSOLE, terminal.chunk_size)
        self.link: Link | None = None
        self._watchdog: Any = None
        # What the link and the miner were made with. Each is made anew only when that changes.
        self._wiring: list[int] | None = None
        self._mining: Values | None = None
        self.fall_back(store.saved)

    def apply(self, own: "Values") -> None:
        """Put the user's settings `own` in force, or raise and keep those that were."""
        try:
            self._build(own)
        except Exception as error:  # drivers raise what they like
            self.fall_back(self.own)
            raise ValueError(str(error)) from None

    def fall_back(self, own: "Values") -> None:
        """Run with `own` if possible, else with the board's defaults, else with ours."""
        for candidate in (own, {}):
            try:
                return self._build(candidate)
            except Exception as error:
                self.store.fault = f"running on defaults: {error}"
        self._build(DEFAULTS)

    def reset(self) -> None:
        self.miner.reset()
        self._begin()
        self.left = self.values["every"]

    def close(self) -> None:
        self._set_watchdog(False)
        self._close_link()

    def attend(self) -> None:
        """What cannot wait. Also called in the middle of long work, so it leaves the miner be."""
        if self.link:
            self.link.drain()
        if self._watchdog:
            self._watchdog.feed()

    def count_lost(self) -> int:
        """The lines lost since the miner started. Those that are news are announced."""
        lines = self.link.inbox.take_lost() if self.link else 0
        if lines:
            self._lost += lines
            self.output.send({"type": "event", "event": "lost", "lines": lines})
        return self._lost

    def write_flash(self, write: "Callable[[], object]") -> None:
        """Call `write`, during which an RP2040 is deaf, and fuse no lines over it."""
        self.attend()
        try:
            write()
        finally:
            if self.link:
                self.link.distrust()

    def _build(self, own: "Values") -> None:
        values = dict(self.store.defaults, **own)
        keywords = mining(values)
        check_settings(support=values["support"], **keywords)

        wiring = [values[name] for name in WIRING]
        if wiring != self._wiring:
            self._close_link()
            if values["uart"] >= 0:
                self.link = Link(values)
            self._wiring = wiring
        self._set_watchdog(values["watchdog"])

        fresh = keywords != self._mining or values["step"] != self.values["step"]
        if fresh:
            self._make_miner(keywords)
        self.console.reserve(max(self.miner.max_line, _COMMAND_ROOM))
        if self.link:
            self.link.inbox.reserve(self.miner.max_line)

        self.own, self.values = own, values
        if fresh:
            self._begin()
        every = values["every"]
        self.left = every and every - self.miner.last % every  # until the next report; 0: never
        self.period = Timer(values["period"])

    def _make_miner(self, keywords: "Values") -> None:
        if self._mining:
            gc.collect()
            most = gc.mem_free() + self._mining["memory"]  # type: ignore[attr-defined]
            if keywords["memory"] > most:  # known now, so a slip of the finger costs no window
                raise ValueError(f"memory is more than the heap has; try memory={most // 2048}k")
            self._mining = None
            del self.miner  # there may be room for only one
        gc.collect()
        self.miner: Miner = Miner(on_event=self.output.send, **keywords)
        self.miner.on_wait = self.attend
        self._mining = keywords

    def _begin(self) -> None:
        self._lost = 0
        self.step = Timer(self.values["step"])

    def _close_link(self) -> None:
        if self.link:
            self.count_lost()
            self.link.uart.deinit()
        self.link = self._wiring = None

    def _set_watchdog(self, on: bool) -> None:
        if on and not self._watchdog:
            self._watchdog = hardware.start_watchdog()
        elif self._watchdog and not on:
            hardware.stop_watchdog()
            self._watchdog = None
