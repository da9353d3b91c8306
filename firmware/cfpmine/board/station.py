"""What the settings in force describe: a miner, a sensor link, timers and services."""

import gc

from micropython import const

from .. import Miner, check_settings
from ..memory.loading import load_modules
from .budget import LARGEST_BUDGET, Budget
from .hardware import Timer, set_watchdog
from .link import Link
from .settings import DEFAULTS, LOWERED, SERVICES, WIRING, mining

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .console import Console
    from .service import Service
    from .settings import Store, Values

_COMMAND_ROOM = const(1024)  # However short the data lines are.


class Station:
    miner: Miner
    own: "Values"  # The user's settings that are in force,
    values: "Values"  # and the same with the defaults under them.
    until_report: int  # In transactions, or 0 for never.
    is_closed = is_falling_back = False

    def __init__(self, console: "Console", store: "Store") -> None:
        self.store = store
        self.link: Link | None = None
        self._console = console
        self.services: list[Service] = []
        self._budget = Budget(console, self)
        self.lost = 0
        self._watchdog: Any = None
        console.attend = self.attend
        # What the link and the miner were made with. Each is made anew only when that changes.
        self._wiring = [0]
        self.mining: Values | None = None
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

    def announce(self, event: "Values") -> None:
        for service in self.services:
            service.hear(event)
        self._console.send(event)

    def service(self, name: str) -> "Service":
        """The one that this setting or command belongs to, which is loaded if need be."""
        kind = load_modules("board.", SERVICES[name]).service
        for service in self.services:
            if type(service) is kind:
                return service
        self.services.append(kind(self._console, self))
        return self.services[-1]

    def count_lost(self) -> int:
        """The lines lost since the miner started. Those that are news are announced."""
        link = self.link
        if link and (lines := link.sieve.lost):
            self.announce({"type": "event", "event": "lost", "lines": lines})
            link.sieve.lost -= lines  # Sending drains the link, which may have lost more.
            self.lost += lines
        return self.lost

    def write_flash(self, write: "Callable[[], object]") -> None:
        """Call `write`, during which an RP2040's UART driver is deaf."""
        self.service("save").write_flash(write)  # type: ignore[attr-defined]

    def reset(self) -> None:
        self.count_lost()
        self.miner.reset()
        self.lost = 0
        self._build(self.own)  # For the timers.
        self.announce({"type": "event", "event": "reset"})

    def close(self) -> None:
        self.is_closed = True
        self._stop_services()
        self._watch(False)
        self._close_link()

    # Settings

    def apply(self, own: "Values") -> None:
        """Put the user's settings `own` in force, or raise and keep those that were."""
        self.is_falling_back = False
        try:
            (self._build if "memory" in own else self._fit)(own)
        except Exception as error:  # Drivers raise what they like.
            self.fall_back(self.own)
            raise ValueError(error) from None

    def fall_back(self, own: "Values") -> None:
        """Run with `own` if possible, or else with as many of the board's defaults as will work."""
        self.is_falling_back = True
        for values in (own, {}, {"memory": DEFAULTS["memory"]}):
            try:
                return self._fit(values)
            except Exception as error:
                self.store.fault = f"settings not used: {error}"
        self._build(DEFAULTS)

    def _fit(self, own: "Values") -> None:
        if self._budget.fit(self._build, own, self.store.in_force(own)["memory"]):
            self.store.fault = LOWERED

    def _build(self, own: "Values") -> None:
        try:
            return self._assemble(own)
        except MemoryError:  # New code or longer lines may need the old miner's room.
            if not self.mining:
                raise
        self.drop_miner()
        self._assemble(own)

    def _assemble(self, own: "Values") -> None:
        values = self.store.in_force(own)
        keywords = mining(values)
        keywords["memory"] = values["memory"] or LARGEST_BUDGET
        limits = check_settings(support=values["support"], **keywords)
        # Inboxes never shrink, since a heap that has been used may have no piece for a new one.
        max_line = max(limits.max_line, self._wiring[-1])
        wiring = [values[key] for key in WIRING] + [max_line]

        # The budget needs one piece of heap, and may take all that is left. So all that is
        # replaced goes first, and the miner comes last.
        if keywords != self.mining or not self._budget.suits(values):
            self.drop_miner()
        if wiring != self._wiring:
            self._close_link()
        gc.collect()
        self._console.reserve(max(max_line, _COMMAND_ROOM))
        if values["uart"] >= 0 and not self.link:
            self.link = Link(values)
            self._link_place = None
            gc.collect()
        if self.link:
            self.link.reserve(max_line)
        self._wiring = wiring
        is_new_miner = not self.mining
        # Saving comes first, so that the others find the miner restored.
        for name in ["save"] * bool(self.store.path) + [each for each in SERVICES if values[each]]:
            if is_new_miner:
                self._budget.make_room(SERVICES[name])
            self.service(name)
        if is_new_miner:
            self.miner = self._budget.new_miner(values, limits, keywords)
            self.miner.on_wait = self._console.attend
            self.mining, self.lost = keywords, 0
        values["memory"] = self._budget.size
        self._start(own, values, is_new_miner)

    def _start(self, own: "Values", values: "Values", is_new_miner: bool) -> None:
        self.values = values
        self._watch(values["watchdog"])
        for service in self.services:
            service.start(is_new_miner)
        every = values["every"]
        self.until_report = every and every - self.miner.last % every
        self.period = Timer(values["period"])
        self.step = Timer(values["step"])
        self.own = own

    def drop_miner(self) -> None:
        self._stop_services()
        if self.mining:
            self._budget.take_back(self.miner)
        # MicroPython's `del` would not free it.
        self.miner = self.mining = None  # type: ignore[assignment]

    def _stop_services(self) -> None:
        for service in self.services if self.mining else ():
            service.stop()

    def _close_link(self) -> None:
        if self.link:
            self.count_lost()
            self.link.uart.deinit()
            self._link_place = self.link.data  # The next link's inbox will need one.
        self.link = None

    def _watch(self, start: bool) -> None:
        if start != bool(self._watchdog):
            self._watchdog = set_watchdog(start)
