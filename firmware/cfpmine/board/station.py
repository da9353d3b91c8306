"""What the settings in force describe: a miner, a sensor link, timers and a watchdog."""

import gc
import sys

from micropython import const

from .. import Miner, check_settings
from ..memory.loading import load_kernels
from .hardware import Timer, claim_heap, set_watchdog
from .link import Link
from .settings import DEFAULTS, WIRING, mining

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .console import Console
    from .settings import Store, Values

_COMMAND_ROOM = const(1024)  # However short the data lines are.
_LEAST_WORTH_LOWERING = const(4096)  # Below this, it is the code that does not fit.

# A garbage collection makes the loop deaf for about 30 ms, so by default rxbuf holds 90 ms.
_BAUD_A_BYTE = const(110)
_FAST_RXBUF = const(8192)


class Station:
    miner: Miner
    own: "Values"  # The user's settings that are in force,
    values: "Values"  # and the same with the defaults under them.
    until_report: int  # In transactions, or 0 for never.

    def __init__(self, console: "Console", store: "Store") -> None:
        self.store = store
        self.link: Link | None = None
        self._console = console
        self._foothold = claim_heap(dict(store.defaults, **store.saved)["memory"])
        # Once the heap of a plain ESP32 has grown, no memory is left that can run code.
        if sys.platform == "esp32" and sys.implementation._machine.endswith("ESP32"):
            load_kernels("narrow_core", "narrow_readings")
        self._lost = 0
        self._watchdog: Any = None
        console.attend = self.attend
        # What the link and the miner were made with. Each is made anew only when that changes.
        self._wiring: list[int] | None = None
        self._mining: Values | None = None
        self.fall_back(store.saved)

    def attend(self) -> bool:
        """Do what cannot wait. It is called in the middle of long work, so it leaves the miner be.

        Returns whether that work should end, because sensor lines are about to be lost.
        """
        if self._watchdog:
            self._watchdog.feed()
        if not self.link:
            return False
        self.link.drain()
        return self.link.is_filling()

    def count_lost(self) -> int:
        """The lines lost since the miner started. Those that are news are announced."""
        link = self.link
        if link and (lines := link.sieve.lost):
            self._console.send({"type": "event", "event": "lost", "lines": lines})
            link.sieve.lost -= lines  # Sending drains the link, which may have lost more.
            self._lost += lines
        return self._lost

    def write_flash(self, write: "Callable[[], object]") -> None:
        """Call `write`, during which an RP2040 is deaf, and join no two half lines across it."""
        if self.link:
            self.link.drain(True)
        try:
            write()
        finally:
            if self.link:
                self.link.drop_after_gap()

    def reset(self) -> None:
        self.count_lost()
        self.miner.reset()
        self._lost = 0
        self._build(self.own)  # For the timers.

    def close(self) -> None:
        self._watch(False)
        self._close_link()

    # Settings

    def apply(self, own: "Values") -> None:
        """Put the user's settings `own` in force, or raise and keep those that were."""
        try:
            (self._build if "memory" in own else self._fit)(own)
        except Exception as error:  # Drivers raise what they like.
            self.fall_back(self.own)
            raise ValueError(error) from None

    def fall_back(self, own: "Values") -> None:
        """Run with `own` if possible, or else with as many of the board's defaults as will work."""
        for values in (own, {}, {"memory": DEFAULTS["memory"]}):
            try:
                return self._fit(values)
            except Exception as error:
                self.store.fault = f"settings not used: {error}"
        self._build(DEFAULTS)

    def _fit(self, own: "Values") -> None:
        """Run with `own`, but in less memory if the heap has too little."""
        memory = wanted = dict(self.store.defaults, **own)["memory"]
        while True:
            try:
                self._build(own)
                break
            except Exception as error:
                # A MemoryError and the miner's refusal of a large budget both begin so.
                if not str(error).startswith("memory ") or memory < _LEAST_WORTH_LOWERING:
                    raise
            memory = memory * 7 // 8 & -4
            own = dict(own, memory=memory)
        if memory < wanted:
            self.store.fault = "memory was lowered to fit the heap"

    def _build(self, own: "Values") -> None:
        values = dict(self.store.defaults, **own)
        if "rxbuf" not in own:
            values["rxbuf"] = max(values["rxbuf"], min(values["baud"] // _BAUD_A_BYTE, _FAST_RXBUF))
        keywords = mining(values)
        # Loading this code beside a miner would grow an ESP32's heap into the kernels' memory.
        is_new_code = self._mining and self._mining["input"] != values["input"] == "readings"
        if is_new_code and sys.platform == "esp32":
            self.miner = self._mining = None  # type: ignore[assignment]
        try:
            max_line = check_settings(support=values["support"], **keywords).max_line
        except MemoryError:  # They may load code, for which the old miner leaves no room.
            self.miner = self._mining = None  # type: ignore[assignment]
            max_line = check_settings(support=values["support"], **keywords).max_line
        wiring = [values[key] for key in WIRING] + [max_line]

        # The budget needs one piece of heap, so all that is replaced goes first. The UART's
        # driver precedes the miner, for on an ESP32 the growing heap would take its memory.
        if keywords != self._mining:  # MicroPython's `del` would not free the miner.
            self.miner = self._mining = None  # type: ignore[assignment]
        if wiring != self._wiring:
            self._close_link()
        gc.collect()
        self._console.reserve(max(max_line, _COMMAND_ROOM))
        if values["uart"] >= 0 and not self.link:
            self.link = Link(values)
        self._wiring = wiring
        if not self._mining:
            self.miner = Miner(on_event=self._console.send, **keywords)
            self.miner.on_wait = self._console.attend
            self._mining, self._lost = keywords, 0
        if self.link:
            self.link.reserve(max_line)

        every = values["every"]
        self.until_report = every and every - self.miner.last % every
        self.period = Timer(values["period"])
        self.step = Timer(values["step"])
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
