"""The service behind `!baseline`: it learns one, stores it, and gives it to each new miner."""

import json
import os

from micropython import const

from ..limits import ON_BOARD
from ..memory.loading import load_modules
from .service import Service

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from .console import Console
    from .settings import Values
    from .station import Station

_UNUSED = const("baseline not used: ")


class Alerting(Service):
    def __init__(self, console: "Console", station: "Station") -> None:
        Service.__init__(self, console, station)
        if ON_BOARD:  # Before the miner takes the heap.
            load_modules("", "alerts", "generated.narrow_alerts")
        self._path = station.store.path.replace("cfpmine.json", "cfpmine_baseline.json")
        self._kept: "Values | None" = None  # It takes the file's place where there are no files.
        self._parts: list[str] = []
        self._is_stored = False  # Whether the miner has the stored baseline.

    def start(self, is_new_miner: bool) -> None:
        station = self.station
        is_on = bool(station.values["baseline"])
        if is_on and self._is_stored and not is_new_miner:
            return
        self._forget_fault()
        try:
            station.miner.use_baseline(self._load() if is_on else None)
            self._is_stored = is_on
        except (MemoryError, OSError, ValueError) as error:
            station.miner.use_baseline(None)
            station.store.fault = _UNUSED + str(error)
            self._is_stored = False
            if hasattr(station, "own"):  # At boot, the loop tells of the fault.
                self.console.refuse("baseline", station.store.fault)

    def command(self, words: "list[str]") -> "Values | None":
        miner, word = self.station.miner, words[0] if words else ""
        if word == "part":
            self._parts += words[1:]
            return None
        parts, self._parts = self._parts, []
        if words == ["alerts"]:
            return {"type": "alerts", "standing": miner.alerts()}
        if not words:
            self._store(miner.learn_baseline())
        elif words == ["off"]:
            miner.use_baseline(None)
            self._store(None)
        elif words == ["try"]:
            self._is_stored = False
            miner.use_baseline(json.loads("".join(parts)))
        elif words != ["show"]:
            raise ValueError("try !baseline, alone or with off, show or alerts")
        about = miner._watch.about if miner._watch else {}
        reply = {key: about.get(key, 0) for key in ("transactions", "recent", "checks")}
        if words == ["show"] and self._is_stored:
            reply["stored"] = self._load()
        return dict(reply, type="baseline")

    def _load(self) -> "Values":
        try:
            if self._path:
                with open(self._path, "rb") as file:
                    return json.load(file) or {}
        except OSError:
            pass
        if not self._kept:
            raise ValueError("none is stored; learn one with !baseline")
        return self._kept

    def _store(self, baseline: "Values | None") -> None:
        """The other settings are not applied again, since that might cost the window."""
        station, store = self.station, self.station.store
        is_on = self._is_stored = baseline is not None
        station.own = dict(station.own, baseline=int(is_on))
        station.values["baseline"] = int(is_on)
        self._forget_fault()

        def write() -> None:
            if is_on and self._path:
                with open(self._path + ".new", "w") as file:
                    json.dump(baseline, file)
                os.rename(self._path + ".new", self._path)
            elif is_on:
                self._kept = baseline
            store.save(dict(store.saved, baseline=int(is_on)))

        try:
            station.write_flash(write)
        except OSError as error:
            raise ValueError(f"in force, but not stored: {error}") from None

    def _forget_fault(self) -> None:
        if self.station.store.fault.startswith(_UNUSED):
            self.station.store.fault = ""


service = Alerting
