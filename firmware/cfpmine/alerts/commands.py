"""What `!baseline` does on a board. Only board/alerting.py calls this."""

import json
import os

from micropython import const

from ..board import hardware
from . import borrow_module

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..board.alerting import Alerting
    from ..board.station import Station
    from . import Fields

_UNUSED = const("baseline not used: ")
_LOAN = const(8 * 1024)
_STORING_MS = const(1000)  # What a Pico takes to install and store a baseline, once it is learnt.
_TOO_BUSY = const(
    "learning would lose sensor lines: try when they come more slowly, or use flash --baseline"
)


def obey(service: "Alerting", words: "list[str]", parts: str) -> "Fields":
    miner = service.station.miner
    if words in ([], ["off"]):
        baseline = None
        if not words:
            pause = _guard_link(service.station)
            baseline = borrow_module("learning").learn(miner, pause)
        borrow_module("table").install(miner, baseline)
        _store(service, baseline)
    elif words == ["try"]:
        service.is_stored = False
        borrow_module("table").install(miner, json.loads(parts))
    elif words != ["show"]:
        raise ValueError("try !baseline, alone or with off, show or alerts")
    about = miner._watch.about if miner._watch else {}
    reply = {key: about.get(key, 0) for key in ("transactions", "recent", "checks")}
    if about and words == ["show"]:
        reply["stored"] = json.loads(str(miner._watch.state()[1], "utf-8"))
    return dict(reply, type="baseline")


def _guard_link(station: "Station") -> "Callable[[], None]":
    """A pause for learning. It raises if lines come too fast to wait until all the work is done."""
    station.attend()
    link, time = station.link, hardware.time
    started = time.ticks_ms()

    def pause() -> None:
        station.attend()
        if link and not link.has_rts:
            waiting = link.sieve.end - link.start + link.uart.any()
            passed = max(time.ticks_diff(time.ticks_ms(), started), _STORING_MS // 4)
            if waiting * (passed + _STORING_MS) // passed > link.longest:
                raise ValueError(_TOO_BUSY)

    return pause


def apply_setting(service: "Alerting") -> None:
    """Give the miner the stored baseline, or none. One that will not do must not stop the board."""
    station = service.station
    service.is_stored = bool(station.values["baseline"])
    _forget_fault(service)
    try:
        _install_stored(service)
    except (MemoryError, OSError, ValueError) as error:
        borrow_module("table").install(station.miner, None)
        station.store.fault = _UNUSED + str(error)
        service.is_stored = False
        if hasattr(station, "own"):  # Until the station has booted, the loop tells of faults.
            service.console.refuse("baseline", station.store.fault)


def _install_stored(service: "Alerting") -> None:
    """If the free heap is all in scraps, the block lends a piece until its next heap check."""
    miner = service.station.miner
    for is_last_try in (False, True):
        try:
            borrow_module("table").install(miner, _load(service) if service.is_stored else None)
            return
        except MemoryError:
            if is_last_try:
                raise
        engine = miner._engine
        engine.resize(max(engine.block.size - _LOAN, engine.smallest))


def _path(service: "Alerting") -> str:
    return service.station.store.path.replace("cfpmine.json", "cfpmine_baseline.json")


def _load(service: "Alerting") -> "Fields":
    try:
        with open(_path(service), "rb") as file:
            return json.load(file) or {}
    except OSError:
        if not service.kept:
            raise ValueError("none is stored; learn one with !baseline") from None
        return service.kept


def _store(service: "Alerting", baseline: "Fields | None") -> None:
    """The other settings are not applied again, since that might cost the window."""
    station, store, path = service.station, service.station.store, _path(service)
    service.is_stored = baseline is not None
    setting = station.values["baseline"] = int(service.is_stored)
    station.own = dict(station.own, baseline=setting)
    _forget_fault(service)

    def write() -> None:
        if baseline and path:
            with open(path + ".new", "w") as file:
                json.dump(baseline, file)
            os.rename(path + ".new", path)
        elif baseline:
            service.kept = baseline
        store.save(dict(store.saved, baseline=setting))

    try:
        station.write_flash(write)
    except OSError as error:
        raise ValueError(f"in force, but not stored: {error}") from None


def _forget_fault(service: "Alerting") -> None:
    if service.station.store.fault.startswith(_UNUSED):
        service.station.store.fault = ""
