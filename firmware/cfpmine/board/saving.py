"""When a board writes and reads its checkpoint.

Every board loads this, so it only decides. The work is in storing.py and restoring.py. A board
loads one of those for each piece of work, and then lets it go with all that it imported.
"""

import gc
import os
import sys

from micropython import const

from ..limits import ON_BOARD
from ..memory.loading import load_modules
from ..memory.unloading import unload
from . import hardware
from .hardware import Timer
from .service import Service
from .settings import DEFAULTS, WIRING

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .console import Console
    from .settings import Values
    from .station import Station

_HEAP_STEP = const(1024)  # Added to min_free each time that the work runs out of heap.
_MOST_STEPS = const(8)
_LISTENING_MS = const(30)
_LOADING_MS = const(300)  # At most, for loading the work, during which nothing drains the UART.
_PUT_OFF = const("a checkpoint could not be written without risk to sensor lines")

_REPORTING = const(("support", "top", "summary", "every", "period"))

# The modules that come and go. An ESP32 never frees machine code, so it keeps the last two.
_PASSING = const(
    "checkpoint.save checkpoint.load checkpoint.checking checkpoint board.storing board.restoring "
    "board.reception generated.narrow_packing generated.narrow_unpacking"
)


class Saving(Service):
    def __init__(self, console: "Console", station: "Station") -> None:
        Service.__init__(self, console, station)
        self.path = station.store.path[: -len("json")] + "checkpoint"
        self.seconds = -1  # The `save` setting, or -1 until the first start.
        self.saved_at = -1  # The position in the checkpoint, or -1 until a new miner's first turn.
        self.gaps: list[int] = []  # The transactions after which the board was off.
        self.bearable_seconds = 0  # Between saves of the latest size, for the sake of the flash.
        self.is_refused = False  # Whether the file is one that could not be loaded.
        self._is_handed_over = False  # Whether the file is of the miner that has only just gone.
        self._is_suspended = False  # Whether `!try save=0` has put the file out of reach.
        self._is_to_restore = False
        self._timer = Timer(0)
        # A module's names stay in the heap for good. Later they would split the miner's place.
        for work, kernels in (("storing", "packing"), ("restoring", "unpacking")) * ON_BOARD:
            passing = _absent()
            load_modules("", "board." + work, "generated.narrow_" + kernels)
            _let_go(passing)

    def prepare(self, own: "Values") -> None:
        """If the miner may have to go, save it now: a Pico's stack is too short for that later."""
        before = self.station.own
        for name in dict(before, **own):
            if own.get(name) != before.get(name) and name not in WIRING and name not in _REPORTING:
                if self.seconds > 0 and 0 <= self.saved_at != self.station.miner.last:
                    self._save(may_wait=False, is_asked=False)
                return

    def start(self, is_new_miner: bool) -> None:
        station, before = self.station, self.seconds
        seconds = station.values["save"]
        if not station.store.path or (seconds == before and not is_new_miner):
            return
        if is_new_miner or self._is_suspended and not station.miner.last:
            self._is_to_restore = self._is_to_restore or before < 0 or seconds > 0
            self.saved_at = -1
        elif not seconds:  # A last checkpoint, to come back to after a trial.
            self.stop()
            self._is_handed_over = False
        self._is_suspended = not seconds and (self._is_suspended or before > 0)
        self.seconds, self._timer = seconds, Timer(seconds)

    def _take_on_miner(self) -> None:
        """It waits for the turn, since a Pico's stack has no room for it inside a command."""
        station = self.station
        limits = station.miner._limits
        min_free = limits.min_free
        if self._is_to_restore and self.has_file():
            self._restore()
        self.saved_at = station.miner.last
        self.gaps = self.gaps[:] if self.saved_at else []  # Out of the room that the work took.
        self._is_to_restore = self._is_handed_over = False
        every = station.values["every"]
        station.until_report = every and every - self.saved_at % every
        if limits.min_free != min_free:  # It is restored only once, so it gets that heap back.
            limits.min_free = min_free
            station.miner.check_heap()

    def _restore(self) -> None:
        station, alerts = self.station, None
        lost = station.lost + station.miner.last
        try:
            news, alerts = self._insist("restoring", "restore", self._is_handed_over, lost)
            self.is_refused = False
        except Exception as error:  # Whatever the file holds, the board must run.
            news = failure(f"{self.path} was not loaded, and is kept: {error}")
            self.is_refused = True
        if alerts and station.miner._watch:
            try:
                load_modules("", "alerts").restore(station.miner, *alerts)
            except MemoryError:
                station.announce(failure("the heap had no room for the alerts that stood"))
            except Exception:  # The baseline's service tells of any other fault.
                pass
            station.service("baseline").start(True)  # Another may have been stored since.
        if news:
            station.announce(news)
        else:
            self._forget()

    def stop(self) -> None:
        """Not on closing, since Ctrl-C may have left the miner in the middle of something."""
        station = self.station
        if self.seconds > 0 and self.saved_at >= 0 and not station.is_closed:
            if self.saved_at != station.miner.last:
                self._save(may_wait=False, is_asked=False)
            self._is_handed_over = self.saved_at == station.miner.last and not self.is_refused

    def turn(self) -> None:
        if self.saved_at < 0 <= self.seconds:
            self._take_on_miner()
        store = self.station.store
        if self._is_suspended and not store.saved.get("save", store.defaults["save"]):
            self._forget()  # It is no trial: the stored setting is 0 too.
        if self._timer.due() and self.saved_at != self.station.miner.last:
            self._save(may_wait=True, is_asked=False)

    def hear(self, event: "Values") -> None:
        if event["type"] == "report":
            if gaps := [gap for gap in self.gaps if event["first"] <= gap <= event["last"]]:
                event["gaps"] = gaps
        elif event.get("event") == "reset":
            self.gaps.clear()
            self.saved_at = 0
            if self.seconds >= 0 and not self._is_suspended:
                self._forget()

    def command(self, words: "list[str]") -> "Values | None":
        if words:
            return Service.command(self, words)
        if self.seconds < 0:
            raise ValueError("there is nowhere to save: start with state=FOLDER")
        self._save(may_wait=True, is_asked=True)
        return None

    def _save(self, may_wait: bool, is_asked: bool) -> None:
        """One that nobody asked for says nothing unless it fails."""
        is_put_off = may_wait and self._is_link_busy()
        outcome = None if is_put_off else self._insist("storing", "save", may_wait)
        self._timer = Timer(max(self.seconds, self.bearable_seconds if self._is_default() else 0))
        if not outcome:
            outcome = {"type": "event", "event": "save-put-off", "message": _PUT_OFF}
        if is_asked or "bytes" not in outcome:
            self.station.announce(outcome)

    def _is_default(self) -> bool:
        return self.seconds == DEFAULTS["save"] and "save" not in self.station.own

    def _is_link_busy(self) -> bool:
        """Whether the driver's buffer would fill while the work is being loaded."""
        link = self.station.link
        if not link or link.has_rts:
            return False
        link.drain(True)
        hardware.time.sleep_ms(_LISTENING_MS)
        return bool(link.uart.any() * _LOADING_MS > self.station.values["rxbuf"] * _LISTENING_MS)

    def write_flash(self, write: "Callable[[], object]") -> None:
        self._work("reception", "write_flash", write)

    def has_file(self, suffix: str = "") -> bool:
        try:
            return bool(os.stat(self.path + suffix))
        except OSError:
            return False

    def input(self) -> "Values":
        """The settings that decide which transactions the lines make."""
        mining: Any = self.station.mining
        return {name: mining[name] for name in ("input", "columns", "levels", "stepped")}

    def _forget(self) -> None:
        if self.has_file():
            self._insist("storing", "remove")
        self.saved_at, self._is_suspended = 0, False

    def _insist(self, module: str, function: str, *arguments: object) -> "Any":
        """If the heap is too short for the work, the miner leaves more of it free from now on."""
        miner = self.station.miner
        for _ in range(_MOST_STEPS):
            try:
                return self._work(module, function, *arguments)
            except MemoryError:
                limits = miner._limits
            limits.min_free = max(limits.min_free, miner._engine.free_heap() + _HEAP_STEP)
            miner.check_heap()
        return self._work(module, function, *arguments)

    def _work(self, module: str, function: str, *arguments: object) -> "Any":
        passing = _absent()
        try:
            return getattr(load_modules("board.", module), function)(self, *arguments)
        finally:
            _let_go(passing)


def failure(message: str) -> "Values":
    return {"type": "error", "error": "checkpoint", "message": message}


def _absent() -> "list[str]":
    """The modules to let go afterwards, which leaves out any that the user's program has loaded."""
    names = _PASSING.split()[: -2 if sys.platform == "esp32" else None] if ON_BOARD else []
    return [name for name in names if "cfpmine." + name not in sys.modules]


def _let_go(names: "list[str]") -> None:
    """It collects, so that the objects which are made next do not land in the miner's place."""
    for name in names:
        unload("cfpmine." + name)
    if names:
        gc.collect()


service = Saving
