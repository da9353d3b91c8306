"""What `!baseline` does on a board. Only board/alerting.py calls this."""

import json
import os

from micropython import const

from . import load_once

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from ..board.alerting import Alerting
    from . import Fields

_UNUSED = const("baseline not used: ")


def obey(service: "Alerting", words: "list[str]", parts: str) -> "Fields":
    miner = service.station.miner
    if words in ([], ["off"]):
        baseline = None if words else load_once("learning").learn(miner)
        load_once("table").install(miner, baseline)
        _store(service, baseline)
    elif words == ["try"]:
        service.is_stored = False
        load_once("table").install(miner, json.loads(parts))
    elif words != ["show"]:
        raise ValueError("try !baseline, alone or with off, show or alerts")
    about = miner._watch.about if miner._watch else {}
    reply = {key: about.get(key, 0) for key in ("transactions", "recent", "checks")}
    if about and words == ["show"]:
        reply["stored"] = json.loads(str(miner._watch.state()[1], "utf-8"))
    return dict(reply, type="baseline")


def apply_setting(service: "Alerting") -> None:
    """Give the miner the stored baseline, or none. One that will not do must not stop the board."""
    station = service.station
    service.is_stored = bool(station.values["baseline"])
    _forget_fault(service)
    try:
        load_once("table").install(station.miner, _load(service) if service.is_stored else None)
    except (MemoryError, OSError, ValueError) as error:
        load_once("table").install(station.miner, None)
        station.store.fault = _UNUSED + str(error)
        service.is_stored = False
        if hasattr(station, "own"):  # At boot, the loop tells of the fault.
            service.console.refuse("baseline", station.store.fault)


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
